"""Made-up working days, as the ledgers that they would leave."""

import random

from timeaware.runtime import calls
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.state import State
from timeaware.runtime.core.step import Decision, HandledEvent
from timeaware.runtime.core.waits import Wait
from timeaware.runtime.handling import recording
from timeaware.runtime.store import sessions

from .sandbox import MONDAY

MORNING = MONDAY - 14 * HOUR  # 08:50 in Los Angeles
TASKS = {"make check": 400, "git commit": 70, "pytest": 25, "npm run build": 45, "ls": 0.1}


class Recorder:
    """Each method moves the clock on by its seconds."""

    def __init__(self, state_folder, name, folder, now):
        self.session = sessions.Session(str(state_folder), sessions.session_name("claude", name))
        self.name, self.folder, self.now, self.events = name, str(folder), now, []

    def event(self, kind, seconds=0, waits=(), **fields):
        self.now += seconds
        event = Event(
            agent="claude", kind=kind, session=self.name, human=kind == "prompt", **fields
        )
        self.events.append(HandledEvent(at=self.now, event=event, ended_waits=list(waits)))

    def call(self, command, seconds, thought=0, approval=0):
        asked = self.now + thought
        waits = [Wait(subagent="", began=asked, ended=asked + approval)] if approval else []
        call = calls.describe("Bash", {"command": command}, duration_ms=seconds * 1000, exit_code=0)
        self.event("call", thought + approval + seconds, waits, call=call)

    def save(self):
        self.session.ledger.append(recording.rows(Decision(events=self.events, note="")))
        started = self.events[0].at
        state = State(agent="claude", session=self.name, folder=self.folder, started=started)
        state.repository = self.folder
        self.session.save(state, self.now)


def fill(state_folder, projects, count):
    """Sessions over the week from MORNING, in which `git commit` grows slower."""
    chance = random.Random(0)
    for number in range(count):
        day = number * 5 // count
        now = MORNING + day * DAY + chance.uniform(0, 8 * HOUR)
        session = Recorder(state_folder, f"s{number:07}", chance.choice(projects), now)
        for _ in range(chance.randint(2, 6)):
            session.event("prompt", chance.uniform(20, 400))
            for task in chance.choices(list(TASKS), [1, 2, 4, 1, 12], k=chance.randint(2, 12)):
                slowing = 1 + day / 3 if task == "git commit" else 1
                seconds = TASKS[task] * slowing * chance.uniform(0.85, 1.15)
                approval = chance.uniform(5, 200) if chance.random() < 0.1 else 0
                session.call(task, seconds, chance.uniform(3, 60), approval)
            session.event("turn_end", chance.uniform(5, 30))
        session.save()
