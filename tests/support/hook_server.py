"""A script that imports the runtime once, and then forks to run each hook that it is asked for.

`forked_hooks.py` starts it, with files as the standard streams that each hook inherits.
"""

import gc
import json
import os
import signal
import sys
import time
from importlib import import_module

# What only some events need is left for each hook to import, as a real one must.
PRELOADED = (
    *("argparse", "datetime", "zoneinfo"),
    *("timeaware.runtime.hook", "timeaware.runtime.calls", "timeaware.runtime.store.upkeep"),
)
LONGEST_HOOK = 300


def fork_for_each(requests, exit_codes):
    """Returns only in a fork, with that fork's request."""
    for line in requests:
        if not (child := os.fork()):
            return json.loads(line)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), file=exit_codes, flush=True)
    sys.exit()


def become_hook(request):
    signal.alarm(LONGEST_HOOK)
    os.chdir(request["folder"])
    os.umask(request["umask"])
    os.environ.clear()
    os.environ.update(request["environ"])
    time.tzset()
    os.getppid = lambda: request["parent"]  # A hook looks for its agent among its ancestors.
    code, *arguments = request["code_and_arguments"]
    sys.argv = ["-c", *arguments]
    exec(code, {"__name__": "__main__"})


def main(sources, requests_descriptor, exit_codes_descriptor):
    sys.path.append(sources)
    for name in PRELOADED:
        import_module(name)
    list(import_module("timeaware.runtime.core.facts").tellers())
    gc.freeze()  # Or each fork's collector would touch, and so copy, all of this memory.
    with open(int(requests_descriptor)) as requests, open(int(exit_codes_descriptor), "w") as codes:
        request = fork_for_each(requests, codes)
    become_hook(request)


if __name__ == "__main__":
    main(*sys.argv[1:])
