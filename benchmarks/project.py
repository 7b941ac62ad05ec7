"""The hook in a project with 1,000 tasks and 20 live sessions, against an empty project."""

import json

from tests.support.sandbox import MONDAY, payload
from timeaware.runtime import calls
from timeaware.runtime.core.event import Event

from .hook import call
from .measure import NUMBERS, in_process, medians, seconds


def act(folder, session, now, tool, arguments, took=0):
    described = calls.describe(tool, arguments, duration_ms=took * 1000, success=True)
    event = Event(agent="codex", kind="call", session=session, folder=str(folder), call=described)
    in_process(event, now)


def run(box):
    box.timeaware("setup", "claude", "--yes")
    box.git("init", empty := box.folder / "empty")
    box.git("init", busy := box.folder / "busy")
    for number in range(3000):
        command, session = {"command": f"make part{number % 1000}"}, f"live{number % 20}"
        act(busy, session, MONDAY - 3000 + number, "Bash", command, took=30 + number % 100)
        act(busy, session, MONDAY - 3000 + number, "Edit", {"path": f"src/file{number % 500}.py"})

    def hook(sent, folder, now):
        stdin = json.dumps({**sent, "cwd": str(folder)}).encode()
        return seconds(["sh", box.launcher, "claude"], stdin, TIMEAWARE_NOW=str(now))

    def first_prompt(folder, session=None):
        session = session or f"new{next(NUMBERS)}"
        return hook(payload("claude/UserPromptSubmit", session_id=session), folder, MONDAY)

    def later(folder, sent):
        """In the busy project, another session has just edited a file."""
        if folder == busy:
            act(busy, "live0", MONDAY + 1, "Edit", {"path": f"src/new{next(NUMBERS)}.py"})
        return hook({**sent, "session_id": folder.name}, folder, MONDAY + 2)

    def prompt():
        return payload("claude/UserPromptSubmit", prompt=str(next(NUMBERS)))

    trials = {}
    for folder in empty, busy:
        first_prompt(folder, folder.name)
        trials[f"a quiet call {folder.name}"] = lambda f=folder: later(f, call(box, ""))
        trials[f"a prompt {folder.name}"] = lambda f=folder: later(f, prompt())
        trials[f"a first prompt {folder.name}"] = lambda f=folder: first_prompt(f)
    time = medians(100, **trials)
    for what in "a quiet call", "a prompt", "a first prompt":
        yield f"{what} in a busy project", time[f"{what} busy"] / time[f"{what} empty"], 1.15
