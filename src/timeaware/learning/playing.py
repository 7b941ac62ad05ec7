"""Plays a transcript through the core, in memory. Nothing is stored, so a worker can do this."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from timeaware.learning.readers import logs
from timeaware.runtime import settings
from timeaware.runtime.base import clock, paths, project
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.core.context import Surroundings
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.facts import repeat
from timeaware.runtime.core.state import State
from timeaware.runtime.core.step import Decision, HandledEvent, step
from timeaware.runtime.core.waits import QUICKEST_PERSON, Wait
from timeaware.runtime.handling import projects, recording
from timeaware.runtime.handling.screening import Screen

from . import sources
from .sources import Transcript

if TYPE_CHECKING:
    from timeaware.runtime.core.figure import Run
    from timeaware.runtime.store.formats.ledger_rows import Row

UNREADABLE = "files that cannot be read"
SHAPE_ROWS = (repeat.tell,)  # The other facts only write notes, and none is sent.
LONGEST_JOB = DAY  # in a session where nothing else happens
LONGEST_PAUSE = HOUR  # between an answer that looks like the last of its turn, and the next


class Lesson(NamedTuple):
    """A row for the ledger, with the waits and the run that are stored only together with it."""

    row: "Row"
    waits: list["Row"]  # the waits that this row's event ended
    run: tuple[str, str, str, "Run"] | None  # (repository, task, form, run)


@dataclass
class Played:
    state: State  # as the hook would leave it, had the session ended with no note sent
    lessons: list[Lesson]
    unsettled_from: float  # From this moment on, the rest of the turn may change the rows.


@dataclass
class Reading:
    transcript: Transcript
    sessions: list[Played] = field(default_factory=list)  # A fork also holds its parent's past.
    passed_over: Counter[str] = field(default_factory=Counter)


def read(transcript: Transcript, install: str) -> Reading:
    """Plays one transcript. An unreadable file is counted as passed over, and raises nothing."""
    try:
        return _read(transcript, install)
    except logs.LineTooLong:
        return Reading(transcript, passed_over=Counter([logs.TOO_LONG]))
    except (OSError, MemoryError, RecursionError):
        return Reading(transcript, passed_over=Counter([UNREADABLE]))


def _read(transcript: Transcript, install: str) -> Reading:
    reading = Reading(transcript)
    events = sources.events(transcript, reading.passed_over)
    screen = Screen(transcript.agent, install, settings.load(transcript.agent, install))
    by_session: dict[str, list[Event]] = {}
    for event in events:
        if event.agent == transcript.agent:  # Pi and oh-my-pi may share a folder.
            by_session.setdefault(event.session, []).append(event)
    reading.sessions = [_played(own, screen) for own in by_session.values()]
    return reading


def _played(events: list[Event], screen: Screen) -> Played:
    player = _Player(screen)
    lessons = [lesson for event in events for lesson in player.play(event)]
    state, last = player.state, events[-1]
    if clock.now() - (last.at or 0) > LONGEST_JOB:
        end = Event(agent=last.agent, kind="session_end", session=last.session, at=last.at)
        lessons += [lesson for lesson in player.play(end) if lesson.row["kind"] == "call_end"]
    over = State(
        agent=state.agent,
        session=state.session,
        folder=state.folder,
        repository=state.repository,
        tree=state.tree,
        started=state.started,
        last_activity=state.last_activity,
        last_prompt=state.last_prompt,
        turns=state.turns,
    )
    return Played(over, lessons, _unsettled_from(events, clock.now()))


def _unsettled_from(events: list[Event], now: float) -> float:
    """When a turn that may still go on seemed to end, or left a call running. Else infinity."""
    moment = inf
    if now - (events[-1].at or 0) > LONGEST_JOB:
        return moment
    for event in events:
        at = (event.at or 0) - 0.001  # A row's time is rounded to the millisecond.
        if event.subagent:
            continue
        if event.kind == "turn_end":
            moment = at if now - at < LONGEST_PAUSE else inf
        elif event.kind == "prompt" and not event.joins_turn:
            moment = inf
        elif event.finished_call and event.finished_call.outcome == "running":
            moment = min(moment, at)
    return moment


class _Player:
    def __init__(self, screen: Screen) -> None:
        self.state, self._screen = State(), screen
        self._settings = settings.resolve([])  # Settings only shape notes, and none is sent.
        self._zone = clock.Zone("UTC")
        self._trees: dict[str, str] = {}
        self._count = 0

    def play(self, event: Event) -> Iterator[Lesson]:
        if logs.is_unexplained(event):
            at = event.at or 0
            yield from _lessons(
                HandledEvent(at=at, event=event, ended_waits=[_inexact_wait(event, at)])
            )
            return
        self._count += 1
        event.can_speak = False
        surroundings = Surroundings(
            now=event.at or 0, zone=self._zone, payload_hash=str(self._count)
        )
        if not paths.could_be_one(event.folder):
            event.folder = ""
        self._locate(event, surroundings)
        self._screen.admit(event, self.state.folder_after(event), surroundings.tree)
        decision = step(event, self.state, self._settings, surroundings, only=SHAPE_ROWS)
        for handled in decision.events if decision else ():
            yield from _lessons(handled)

    def _locate(self, event: Event, surroundings: Surroundings) -> None:
        folder = self.state.folder_after(event)
        if not os.path.isabs(folder):  # The folder is another operating system's.
            surroundings.repository = folder
            return
        if event.folder not in self._trees:
            self._trees[event.folder] = projects.tree_of(event, self.state)
        surroundings.tree = self._trees[event.folder]
        surroundings.repository = self.state.repository or project.repository(folder)


def _inexact_wait(event: Event, now: float) -> Wait:
    """An inexact wait over the event's time, which would otherwise count as the model's."""
    return Wait(subagent=event.subagent, began=event.began(now), ended=now, is_exact=False)


def _lessons(handled: HandledEvent) -> Iterator[Lesson]:
    call, now = handled.event.finished_call, handled.at
    is_unaccounted = (
        call and call.duration_unreliable and not (call.delegates or handled.ended_waits)
    )
    if is_unaccounted and now - handled.event.began(now) >= QUICKEST_PERSON:
        handled.ended_waits = [_inexact_wait(handled.event, now)]
    decision = Decision(events=[handled], note="")
    rows, runs = recording.rows(decision), projects.runs_in(decision)
    waits = [row for row in rows if row["kind"] == "wait"]
    others = [row for row in rows if row["kind"] != "wait"]
    for row in others:
        run = next(runs, None) if row.get("counts") else None
        yield Lesson(row, waits if row is others[-1] else [], run)
    if not others:
        yield from (Lesson(wait, [], None) for wait in waits)
