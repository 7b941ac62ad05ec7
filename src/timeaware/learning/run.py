"""One run of `timeaware learn`: what to read, what may be kept, and what came of it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass, field

from timeaware.install.agents import manifest
from timeaware.install.machine import Machine
from timeaware.learning.readers import logs
from timeaware.runtime import settings
from timeaware.runtime.base import clock, files, paths
from timeaware.runtime.base.errors import TimeawareError, explained
from timeaware.runtime.core.state import State
from timeaware.runtime.handling import permission
from timeaware.runtime.handling.permission import Permission
from timeaware.runtime.store import sessions, upkeep
from timeaware.runtime.store.formats.key import Key

from . import playing, sources, workers
from .keeping import Keeper
from .playing import Lesson, Played, Reading
from .removed_folders import KnownProjects, is_removed
from .sources import Transcript

Progress = Callable[[Sequence[Transcript], str], Iterable[Transcript]]
ROWS_AT_ONCE = 10_000
NOT_UNDERSTOOD = "files in which nothing was understood"
NOT_RECORDED = "sessions where the settings forbid a ledger"
RAN_UNRECORDED = "sessions that ran while timeaware or its ledger was off"
MAY_BE_FORBIDDEN = "sessions in a removed folder, which may be of a project that forbids a ledger"
LEFT_FOR_LATER = "sessions whose latest turn may still go on"
NOT_STORED = "sessions whose own files are damaged or newer"


@dataclass
class Result:
    """What was learnt for one agent. The fields are those of `--json`."""

    agent: str
    files: int = 0  # transcripts in the time that was asked for
    files_read: int = 0
    sessions: int = 0  # sessions in which something was new
    calls: int = 0
    calls_without_duration: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)


def learn(
    agents: list[str], install: str, since: float | None, progress: Progress, *, dry_run: bool
) -> list[Result]:
    results = [Result(agent) for agent in agents]
    projects = KnownProjects(install)
    for result in results:
        try:
            _AgentRun(result, install, since, projects, dry_run=dry_run).learn(progress)
        except (OSError, TimeawareError) as error:
            result.errors.append(str(explained(error)))
    return results


def is_new(agent: str, install: str) -> bool:
    """Whether an agent has past sessions that may be learnt, and none has been learnt yet."""
    chosen = settings.load(agent, install)
    if not permission.is_on(chosen) or os.path.exists(
        sources.bookmarks_file(chosen.state_folder, agent)
    ):
        return False
    earliest = _earliest(None, chosen, clock.now())
    return any(each.modified >= earliest for each in sources.transcripts(agent, Machine.current()))


def _earliest(since: float | None, chosen: settings.Settings, now: float) -> float:
    return now - min((limit for limit in (since, chosen.retention) if limit), default=now)


class _AgentRun:
    def __init__(
        self,
        result: Result,
        install: str,
        since: float | None,
        projects: KnownProjects,
        *,
        dry_run: bool,
    ) -> None:
        self.result, agent = result, result.agent
        self._agent, self._install, self._dry_run = agent, install, dry_run
        self._settings, now = _usable_settings(agent, install), clock.now()
        self._earliest = _earliest(since, self._settings, now)
        self._keeper = Keeper(agent, self._settings, now)
        self._present = sources.transcripts(agent, Machine.current())
        self._bookmarks = sources.Bookmarks(self._settings.state_folder, agent, self._present)
        self._sessions: set[str] = set()
        self._permission, self._projects = Permission(agent, install, self._settings), projects

    def learn(self, progress: Progress) -> None:
        recent = [each for each in self._present if each.modified >= self._earliest]
        unread = [each for each in recent if not self._bookmarks.has(each, self._earliest)]
        self.result.files = len(recent)
        if unread and not permission.is_on(self._settings):
            self.result.passed_over[NOT_RECORDED] += len(unread)
        elif unread:
            with ExitStack() as held:
                if not self._dry_run:
                    _lock_out_other_runs(held, self._settings.state_folder, self._agent)
                    Key(self._settings.state_folder).create_if_missing()
                    upkeep.finish_migration(self._settings.state_folder)
                self._learn(unread, progress)

    def _learn(self, unread: list[Transcript], progress: Progress) -> None:
        not_understood: list[Transcript] = []
        in_removed_folders: list[Reading] = []
        any_understood = False
        name = manifest.load(self._agent).name
        shown = progress(unread, f"Reading sessions of {name}")
        for reading in _readings(unread, self._install, shown):
            self.result.files_read += 1
            self.result.passed_over += reading.passed_over
            any_understood |= bool(reading.sessions)
            if _is_not_understood(reading):
                not_understood.append(reading.transcript)
            elif any(is_removed(played.state.folder) for played in reading.sessions):
                in_removed_folders.append(reading)  # Later transcripts may show their project.
            else:
                self._take(reading)
            if self._keeper.rows_pending >= ROWS_AT_ONCE:
                self._store()
        for reading in in_removed_folders:
            self._take(reading)
        self.result.passed_over += Counter({NOT_UNDERSTOOD: len(not_understood)})
        if not_understood and not any_understood:
            problem = "nothing in it was understood, so the agent may have changed its format"
            self._fail(TimeawareError(problem, "Upgrade timeaware.", not_understood[-1].path))
        else:
            for transcript in not_understood:
                self._bookmarks.add(transcript, 0)
        self._store()

    def _take(self, reading: Reading) -> None:
        read_from = [self._take_session(played) for played in reading.sessions]
        if None not in read_from and playing.UNREADABLE not in reading.passed_over:
            self._bookmarks.add(reading.transcript, max(filter(None, read_from), default=0))

    def _take_session(self, played: Played) -> float | None:
        """Returns the time from which the session is wholly learnt, or None to read it again."""
        result = self.result
        chosen = settings.load(self._agent, self._install, played.state.folder)
        for error in chosen.unreadable:
            self._fail(error)
        if reason := self._why_not_learnt(played.state):
            result.passed_over[reason] += 1
            return None
        try:
            news = self._keeper.take(played, self._earliest)
        except (OSError, TimeawareError) as error:
            result.passed_over[NOT_STORED] += 1
            self._fail(explained(error))
            return None
        if self._dry_run:
            self._count(news.lessons)
        if news.has_later:
            result.passed_over[LEFT_FOR_LATER] += 1
            return None
        return self._earliest if news.has_earlier else 0

    def _why_not_learnt(self, state: State) -> str | None:
        if not is_removed(state.folder):
            self._projects.add(state.folder)
        if not self._permission.in_session(state.folder, state.repository):
            return NOT_RECORDED
        if not self._permission.to_learn(sessions.session_name(self._agent, state.session)):
            return RAN_UNRECORDED
        if is_removed(state.folder) and not self._projects.all_allow(
            state.folder, self._permission
        ):
            return MAY_BE_FORBIDDEN
        return None

    def _store(self) -> None:
        if not self._dry_run:
            for lessons in self._keeper.store():
                self._count(lessons)
            self._bookmarks.save(has_learnt=bool(self._sessions))

    def _count(self, lessons: list[Lesson]) -> None:
        calls = [lesson.row for lesson in lessons if lesson.row["kind"] == "call"]
        self._sessions.update(lesson.row["session"] for lesson in lessons)
        self.result.sessions = len(self._sessions)
        self.result.calls += len(calls)
        self.result.calls_without_duration += sum(row["duration_ms"] is None for row in calls)

    def _fail(self, error: TimeawareError) -> None:
        if str(error) not in self.result.errors:
            self.result.errors.append(str(error))


def _readings(
    unread: list[Transcript], install: str, shown: Iterable[Transcript]
) -> Iterator[Reading]:
    try:
        for _, reading in zip(shown, workers.readings(unread, install), strict=True):
            yield reading
    except BrokenProcessPool:
        problem = "a process that read transcripts was killed, perhaps for want of memory"
        raise TimeawareError(problem, "Run this again to go on.") from None


def _usable_settings(agent: str, install: str) -> settings.Settings:
    chosen = settings.load(agent, install)
    for error in chosen.unreadable:
        problem = f"{error.problem}, so nothing may be recorded"
        raise TimeawareError(problem, error.fix, error.path)
    if paths.in_foreign_home(chosen.state_folder):
        raise TimeawareError("is another user's home", "Run this as that user.", paths.home())
    return chosen


def _lock_out_other_runs(held: ExitStack, state_folder: str, agent: str) -> None:
    path = os.path.join(state_folder, "agents", f"{agent}.learning")
    os.makedirs(state_folder, 0o700, exist_ok=True)
    try:
        held.enter_context(files.Lock(path, wait=0, temporary=True))
    except TimeoutError:
        raise TimeawareError("another `timeaware learn` is running", "Let it finish.") from None


def _is_not_understood(reading: Reading) -> bool:
    """Whether nothing in a transcript was understood. One odd row may be a session just begun."""
    odd_rows = reading.passed_over.total() - reading.passed_over[logs.UNTOLD]
    return not reading.sessions and odd_rows > 1
