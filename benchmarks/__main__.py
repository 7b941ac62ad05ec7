import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from tests.support.sandbox import Sandbox

NAMES = ("hook", "ledger", "manager", "edits", "timeline", "day")


def main(names):
    missed = False
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve() / "box"
            folder.mkdir()
            box = Sandbox(folder)
            os.environ.clear()
            os.environ.update(box.first_environment())
            os.chdir(box.project)
            for what, figure, most in import_module(f"benchmarks.{name}").run(box):
                missed |= figure > most
                verdict = "ok  " if figure <= most else "MISS"
                print(f"{figure:8.2f}  {verdict}  at most {most:<5}  {what}", flush=True)
    return int(missed)


sys.exit(main(sys.argv[1:] or NAMES))
