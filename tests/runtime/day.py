"""Plays events through the core, with no files."""

from datetime import datetime
from itertools import count

from tests.support.sandbox import MONDAY, ZONE
from timeaware.runtime import calls, settings
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.core.context import Surroundings
from timeaware.runtime.core.event import Abilities, Event
from timeaware.runtime.core.state import State
from timeaware.runtime.core.step import step


def moment(iso):
    return datetime.fromisoformat(iso).timestamp()


class Day:
    """Each method moves the clock by `after` seconds, and returns the note without its label."""

    def __init__(self, start=MONDAY, zone=ZONE, deadline="", **values):
        self.settings = settings.resolve([("test", "", values)])
        assert not self.settings.ignored
        self.now, self.zone, self.deadline = start, Zone(zone), deadline
        self.state = State(folder="/project")
        self.payloads = count()

    def event(self, kind, after=0, **fields):
        self.now += after
        outside = {key: fields.pop(key) for key in Surroundings.__annotations__ if key in fields}
        surroundings = Surroundings(
            now=self.now,
            zone=self.zone,
            payload_hash=str(next(self.payloads)),
            **{"deadline": self.deadline, **outside},
        )
        able = {key: fields.pop(key) for key in Abilities.__annotations__ if key in fields}
        fields = {
            "abilities": Abilities(**able),
            "agent": "test",
            "session": "s1",
            "can_speak": kind in ("prompt", "call"),
            **fields,
        }
        note = step(Event(kind=kind, **fields), self.state, self.settings, surroundings).note
        assert not note or note.startswith("[timeaware] ")
        return note.removeprefix("[timeaware] ")

    def prompt(self, after=0, human=True, **fields):
        return self.event("prompt", after, human=human, **fields)

    def call(self, after=0, command="ls", took=0, error=None, tool="Bash", **fields):
        outcome = {"duration_ms": took * 1000, "success": error is None, "output": error}
        outcome.update((key, fields.pop(key, None)) for key in ("cut_short", "job"))
        return self.event(
            "call", after, call=calls.describe(tool, {"command": command}, **outcome), **fields
        )


def begun(*arguments, **values):
    day = Day(*arguments, **values)
    day.prompt()
    return day
