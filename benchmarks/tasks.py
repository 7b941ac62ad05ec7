"""How many slow shell calls get a task: `python -m benchmarks.tasks FILE`.

FILE has a JSON object on each line, with a call's `command` and the `seconds` that it took.
"""

import argparse
import json
from collections import Counter

from timeaware.runtime.calls import describe

SLOW_SECONDS = 10
LEAST_SHARE = 0.95


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=argparse.FileType(encoding="utf-8-sig"))
    calls = [json.loads(line) for line in parser.parse_args().file if line.strip()]
    slow = [call["command"] for call in calls if call["seconds"] >= SLOW_SECONDS]
    if not slow:
        parser.error(f"no call in the file took {SLOW_SECONDS} s or more")
    found = [describe("Bash", {"command": command}, exit_code=0).task for command in slow]
    names = Counter(filter(None, found))
    for name, count in names.most_common():
        print(f"{count:8}  {name}")
    share = names.total() / len(slow)
    print(f"{share:8.1%}  of {len(slow)} calls of {SLOW_SECONDS} s or more have a task")
    return int(share < LEAST_SHARE)


if __name__ == "__main__":
    raise SystemExit(main())
