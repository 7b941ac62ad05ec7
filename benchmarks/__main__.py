import sys
from importlib import import_module

from .measure import sandbox

NAMES = (
    "hook",
    "plugin",
    "alerts",
    "project",
    "ledger",
    "bounds",
    "views",
    "manager",
    "edits",
    "timeline",
    "day",
    "learn",
)


def main(names):
    missed = False
    for name in names:
        with sandbox() as box:
            for what, figure, most in import_module(f"benchmarks.{name}").run(box):
                missed |= figure > most
                verdict = "ok  " if figure <= most else "MISS"
                print(f"{figure:8.2f}  {verdict}  at most {most:<5}  {what}", flush=True)
    return int(missed)


sys.exit(main(sys.argv[1:] or NAMES))
