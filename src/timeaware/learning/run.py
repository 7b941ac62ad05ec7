"""One run of `timeaware learn`: what to read, what may be kept, and what came of it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial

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

from . import playing, regrouping, sources, workers
from .keeping import Keeper
from .playing import Lesson, Played, Reading
from .removed_folders import KnownProjects
from .sources import Transcript

Progress = Callable[[Sequence[Transcript], str], AbstractContextManager[Iterable[Transcript]]]
ROWS_AT_ONCE = 10_000
NOT_UNDERSTOOD = "files in which nothing was understood"
NOT_RECORDED = "sessions where the settings forbid a ledger"
RAN_UNRECORDED = "sessions that ran while timeaware or its ledger was off"
MAY_BE_FORBIDDEN = "sessions in a removed folder, which may be of a project that forbids a ledger"
EXCLUDED = "sessions on a platform that the settings exclude"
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
    limited_to_seconds: float | None = None  # the retention, if shorter than the time asked for


def learn(
    agents: list[str], install: str, since: float | None, progress: Progress, *, dry_run: bool
) -> list[Result]:
    results = [Result(agent) for agent in agents]
    projects = KnownProjects(install)
    runs = []
    with ExitStack() as locks:
        for result in results:
            with _errors_into(result):
                run = _AgentRun(result, install, since, projects, dry_run=dry_run)
                run.learn(progress, locks)
                runs.append(run)
        # Any agent's transcripts may show the repository of a removed folder.
        for run in runs if any(result.files_read for result in results) else ():
            with _errors_into(run.result):
                run.learn_removed_folders()
    return results


@contextmanager
def _errors_into(result: Result) -> Iterator[None]:
    try:
        yield
    except (OSError, TimeawareError) as error:
        result.errors.append(str(explained(error)))


def is_new(agent: str, install: str) -> bool:
    """Whether an agent has past sessions that may be learnt, and none has been learnt yet."""
    chosen = settings.load(agent, install)
    if not permission.is_on(chosen) or os.path.exists(
        sources.bookmarks_file(chosen.state_folder, agent)
    ):
        return False
    earliest = _earliest(None, chosen, clock.now())
    found = sources.transcripts(agent, Machine.current())
    return any(each.modified >= earliest and not _is_excluded(each, chosen) for each in found)


def _is_excluded(transcript: Transcript, chosen: settings.Settings) -> bool:
    session = transcript.session
    return session is not None and session.platform.lower() in chosen.exclude_platforms


def _earliest(since: float | None, chosen: settings.Settings, now: float) -> float:
    return now - min(now if since is None else since, chosen.retention or now)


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
        self._settings_in = cache(partial(settings.load, agent, install))
        self._sessions: set[str] = set()
        self._in_removed_folders: list[Reading] = []
        if since and self._settings.retention and since > self._settings.retention:
            result.limited_to_seconds = self._settings.retention
        self._permission, self._projects = Permission(agent, install, self._settings), projects

    def learn(self, progress: Progress, locks: ExitStack) -> None:
        """Learns all but the sessions in removed folders."""
        recent = [each for each in self._present if each.modified >= self._earliest]
        wanted = [each for each in recent if not _is_excluded(each, self._settings)]
        unread = [each for each in wanted if not self._bookmarks.has(each, self._earliest)]
        self.result.files = len(recent)
        self.result.passed_over += Counter({EXCLUDED: len(recent) - len(wanted)})
        if unread and not permission.is_on(self._settings):
            self.result.passed_over[NOT_RECORDED] += len(unread)
        elif unread:
            if not self._dry_run:
                _lock_out_other_runs(locks, self._settings.state_folder, self._agent)
                Key(self._settings.state_folder).create_if_missing()
                upkeep.finish_migration(self._settings.state_folder)
            label = f"Reading sessions of {manifest.load(self._agent).name}"
            with progress(unread, label) as shown:
                self._learn(unread, shown)

    def learn_removed_folders(self) -> None:
        for reading in self._in_removed_folders:
            self._take(reading)
        if self._in_removed_folders:
            self._store()
        if not self._dry_run:
            regrouping.regroup(self._agent, self._settings, self._projects, self._permission)

    def _learn(self, unread: list[Transcript], shown: Iterable[Transcript]) -> None:
        not_understood: list[Transcript] = []
        any_understood = False
        for reading in _readings(unread, self._agent, self._install, shown):
            self.result.files_read += 1
            self.result.passed_over += reading.passed_over
            any_understood |= bool(reading.sessions)
            if _is_not_understood(reading):
                not_understood.append(reading.transcript)
            elif self._add_projects(reading):
                self._in_removed_folders.append(reading)
            else:
                self._take(reading)
            if self._keeper.rows_pending >= ROWS_AT_ONCE:
                self._store()
        self.result.passed_over += Counter({NOT_UNDERSTOOD: len(not_understood)})
        if not_understood and not any_understood:
            problem = "nothing in it was understood, so the agent may have changed its format"
            self._fail(TimeawareError(problem, "Upgrade timeaware.", not_understood[-1].path))
        else:
            for transcript in not_understood:
                self._bookmarks.add(transcript, 0)
        self._store()

    def _add_projects(self, reading: Reading) -> bool:
        """Makes the reading's folders known. Returns whether any of them is removed."""
        folders = {played.state.folder for played in reading.sessions}
        removed = set(filter(self._projects.is_removed, folders))
        for folder in folders:
            origin = sources.origin(reading.transcript, folder) if folder in removed else ""
            self._projects.add(folder, origin)
        return bool(removed)

    def _take(self, reading: Reading) -> None:
        read_from = [self._take_session(played) for played in reading.sessions]
        if None not in read_from and playing.UNREADABLE not in reading.passed_over:
            self._bookmarks.add(reading.transcript, max(filter(None, read_from), default=0))

    def _take_session(self, played: Played) -> float | None:
        """Returns the time from which the session is wholly learnt, or None to read it again."""
        result = self.result
        chosen = self._settings_in(played.state.folder)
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
        is_gone = self._projects.is_removed(state.folder)
        placed = (self._projects.repository_of(state.folder) if is_gone else None) or ""
        if not self._permission.in_session(state.folder, placed or state.repository):
            return NOT_RECORDED
        if not self._permission.to_learn(sessions.session_name(self._agent, state.session)):
            return RAN_UNRECORDED
        has_settings = not is_gone or bool(placed and os.path.exists(os.path.join(placed, ".git")))
        is_allowed = has_settings or self._projects.all_allow(state.folder, self._permission)
        return None if is_allowed else MAY_BE_FORBIDDEN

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
    unread: list[Transcript], agent: str, install: str, shown: Iterable[Transcript]
) -> Iterator[Reading]:
    try:
        # In this order, the workers start before the progress bar's thread does.
        for reading, _ in zip(workers.readings(unread, agent, install), shown, strict=True):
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
