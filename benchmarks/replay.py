"""How well the first note foretells slow calls: `python -m benchmarks.replay FILE`.

FILE has a JSON object on each line, oldest first, for each shell call of one project: its
`session`, `command`, `seconds`, when it `ended`, and its `exit`: zero, failed or background.
"""

import argparse
import json
import re

from tests.support.sandbox import MONDAY
from timeaware.runtime import calls
from timeaware.runtime.base import durations
from timeaware.runtime.core.event import Event

from .measure import in_process, sandbox

LEAST_NAMED, LEAST_WITHIN = 0.58, 0.85


def longest_told(note):
    """By task, from the note's own words."""
    listed = re.search(r"Usually here: ([^.]*)\.", note)
    found = re.findall(r"(?:^|, )(.+?) (?:\w+ to )?(\d\w+)(?=, |$)", listed[1] if listed else "")
    return {task: durations.parse(figure) for task, figure in found}


def replay(box, rows):
    """For each call of a minute or more: its length, and the longest figure told, if one was."""
    told = {}
    for row in rows:
        ended = MONDAY + row["ended"]
        whose = {"agent": "claude", "session": str(row["session"]), "folder": str(box.project)}
        if row["session"] not in told:
            prompt = Event(kind="prompt", human=True, can_speak=True, **whose)
            told[row["session"]] = longest_told(in_process(prompt, ended - row["seconds"]))
        call = calls.describe(
            "Bash",
            {"command": row["command"]},
            duration_ms=row["seconds"] * 1000,
            success=row["exit"] != "failed",
            cut_short="running" if row["exit"] == "background" else None,
        )
        in_process(Event(kind="call", call=call, can_speak=True, **whose), ended)
        if row["seconds"] >= durations.MINUTE:
            yield row["seconds"], told[row["session"]].get(call.task)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=argparse.FileType(encoding="utf-8-sig"))
    rows = [json.loads(line) for line in parser.parse_args().file if line.strip()]
    with sandbox() as box:
        slow = list(replay(box, rows))
    named = [(seconds, figure) for seconds, figure in slow if figure]
    if not named:
        parser.exit(1, f"None of {len(slow)} calls of a minute or more was named.\n")
    within = sum(seconds <= 1.5 * figure for seconds, figure in named) / len(named)
    print(f"{len(named) / len(slow):8.1%}  of {len(slow)} calls of a minute or more were named")
    print(f"{within:8.1%}  of those ended within 1.5 times the longest figure told")
    return int(len(named) / len(slow) < LEAST_NAMED or within < LEAST_WITHIN)


if __name__ == "__main__":
    raise SystemExit(main())
