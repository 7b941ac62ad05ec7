"""A clock that tests move, for hooks that a real agent starts.

Setup is given a stand-in interpreter that reads the time from a file. The agent's clock stays real.
"""

import shlex
import sys

from tests.support.sandbox import MONDAY

STRETCH_TRANSCRIPT = """
import json, pathlib, re, sys
step, payload = pathlib.Path(sys.argv[1]), json.load(sys.stdin)
if payload["hook_event_name"] == "PostToolUse":
    transcript, copy = pathlib.Path(payload["transcript_path"]), step.with_name("stretched.jsonl")
    seconds = int(step.read_text()) // 1000
    copy.write_text(re.sub('"secs":[0-9]+', f'"secs":{seconds}', transcript.read_text()))
    payload["transcript_path"] = str(copy)
print(json.dumps(payload))
"""


class Clock:
    def __init__(self, box):
        self._now, self._step = box.folder / "now", box.folder / "step"
        self._box = box
        self.python = self._interpreter("")
        self.reset()

    def reset(self):
        self.time = MONDAY
        self.advance(0)

    def advance(self, seconds):
        self.time += seconds
        self._now.write_text(str(self.time))
        self._step.write_text(str(round(seconds * 1000)))

    def stretch_calls(self):
        """Claude Code times a call itself, so its figure is replaced by this clock's."""
        step = f"$(cat {shlex.quote(str(self._step))})"
        self._interpreter(f'sed "s/\\"duration_ms\\":[0-9]*/\\"duration_ms\\":{step}/" |')

    def stretch_codex_calls(self):
        """Its figure is in its transcript, so the hook is given a copy with this clock's."""
        stretch = self._box.write(self._box.folder / "stretch.py", STRETCH_TRANSCRIPT)
        self._interpreter(shlex.join([sys.executable, str(stretch), str(self._step)]) + " |")

    def _interpreter(self, filter):
        now, python = shlex.quote(str(self._now)), shlex.quote(sys.executable)
        return self._box.program(
            "clocked-python", f'export TIMEAWARE_NOW=$(cat {now})\n{filter} exec {python} "$@"'
        )
