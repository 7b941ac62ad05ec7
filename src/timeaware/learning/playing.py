"""Plays a transcript through the core, in memory. Nothing is stored, so a worker can do this."""

import os
from collections import Counter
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
from timeaware.runtime.core.step import HandledEvent, step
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


def screen_for(agent: str, install: str) -> Screen:
    """One screen serves all of an agent's transcripts, so that each folder is looked up once."""
    return Screen(agent, install, settings.load(agent, install))


def read(transcript: Transcript, screen: Screen) -> Reading:
    """Plays one transcript. An unreadable file is counted as passed over, and raises nothing."""
    try:
        return _read(transcript, screen)
    except logs.LineTooLong:
        return Reading(transcript, passed_over=Counter([logs.TOO_LONG]))
    except (OSError, MemoryError, RecursionError):
        return Reading(transcript, passed_over=Counter([UNREADABLE]))


def _read(transcript: Transcript, screen: Screen) -> Reading:
    reading = Reading(transcript)
    events = sources.events(transcript, reading.passed_over)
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
        self._trees: dict[tuple[str, str], str] = {}  # by the event's folder and the session's
        self._count = 0

    def play(self, event: Event) -> list[Lesson]:
        at = event.at or 0
        if logs.is_unexplained(event):
            return _lessons(
                HandledEvent(at=at, event=event, ended_waits=[_inexact_wait(event, at)])
            )
        self._count += 1
        event.can_speak = False
        if event.folder != self.state.folder and not paths.could_be_one(event.folder):
            event.folder = ""
        folder = self.state.folder_after(event)
        tree, repository = self._place(event, folder)
        self._screen.admit(event, folder, tree)
        surroundings = Surroundings(
            now=at, zone=self._zone, payload_hash=str(self._count), tree=tree, repository=repository
        )
        decision = step(event, self.state, self._settings, surroundings, only=SHAPE_ROWS)
        lessons = []
        for handled in decision.events if decision else ():
            lessons += _lessons(handled)
        return lessons

    def _place(self, event: Event, folder: str) -> tuple[str, str]:
        """The working tree that the event is in, and the repository of the session's `folder`."""
        if (event.folder, folder) not in self._trees:
            is_of_this_system = os.path.isabs(folder)
            tree = projects.tree_of(event, self.state) if is_of_this_system else ""
            self._trees[event.folder, folder] = tree
        if tree := self._trees[event.folder, folder]:
            return tree, self.state.repository or project.repository(folder)
        return "", folder


def _inexact_wait(event: Event, now: float) -> Wait:
    """An inexact wait over the event's time, which would otherwise count as the model's."""
    return Wait(subagent=event.subagent, began=event.began(now), ended=now, is_exact=False)


def _lessons(handled: HandledEvent) -> list[Lesson]:
    call, now = handled.event.finished_call, handled.at
    is_unaccounted = (
        call and call.duration_unreliable and not (call.delegates or handled.ended_waits)
    )
    if is_unaccounted and now - handled.event.began(now) >= QUICKEST_PERSON:
        handled.ended_waits = [_inexact_wait(handled.event, now)]
    rows, runs = recording.rows_of(handled), projects.runs_of(handled)
    waits, others = rows[: len(handled.ended_waits)], rows[len(handled.ended_waits) :]
    if not others:
        return [Lesson(wait, [], None) for wait in waits]
    lessons = []
    for row in others:
        run = next(runs, None) if row.get("counts") else None
        lessons.append(Lesson(row, waits if row is others[-1] else [], run))
    return lessons
