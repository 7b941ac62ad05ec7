"""What the sessions of one project share, as it is stored. A damaged file is started afresh.

Each task has a file, so that a call reads and writes little however many tasks there are. A writer
that cannot get the lock leaves its addition in `waiting/`. Readers see it there, and the next
writer of that file takes it in.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator

from ...base import files
from ...base.values import digest, json_bytes, members, seconds, text
from ...core.context import FileEdit, Hang
from ...core.figure import Run
from ...core.usual_time import Forms
from ..names import PROJECT, PROJECTS
from . import read_object
from .key import Key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


Index = dict[str, tuple[float, float, int]]  # by task: last run's time, weight, count of runs

VERSION = 1
FILE = r"(?:task-[0-9a-f]{12}|notable|edits|hangs|forgotten|costly)\.json"
INDEX, EDITS, HANGS, FORGOTTEN = "notable.json", "edits.json", "hangs.json", "forgotten.json"
EARLIER_INDEX = "costly.json"  # the index of version 0.2, which ranked by other rules
EVERY_TASK = "all"
LARGEST = 2**20
LOCK_WAIT = 0.1


def of(state_folder: str, project: str) -> ProjectFiles:
    return ProjectFiles(state_folder, digest(os.path.normcase(project)))


def every(state_folder: str) -> list[ProjectFiles]:
    projects = os.path.join(state_folder, PROJECTS)
    names = [name for name in files.names_in(projects) if re.fullmatch(PROJECT, name)]
    return [ProjectFiles(state_folder, name) for name in sorted(names)]


class ProjectFiles:
    """One project's files. `save_*` needs the lock, and `leave_*` is for when the lock is busy."""

    def __init__(self, state_folder: str, name: str) -> None:
        self.folder = os.path.join(state_folder, PROJECTS, name)
        self._key = Key(state_folder)
        self._waiting = os.path.join(self.folder, "waiting")
        self._seen_waiting: dict[str, list[str]] = {}  # waiting files, by the file that they add to

    def lock(self, wait: float = LOCK_WAIT, *, temporary: bool = False) -> files.Lock:
        return files.Lock(os.path.join(self.folder, "lock"), wait, temporary=temporary)

    def runs(self, task: str) -> Forms:
        return self._task(_file_of(task))[1]

    def tasks(self) -> Iterator[tuple[str, Forms]]:
        found = (self._task(name) for name in self._names() if name.startswith("task-"))
        return ((task, forms) for task, forms in found if task and forms)

    def save_runs(self, task: str, forms: Forms, now: float) -> None:
        self._save(_file_of(task), {"task": task, "runs": forms} if forms else {}, now)

    def leave_runs(self, task: str, forms: Forms) -> None:
        self._leave(_file_of(task), {"task": task, "runs": forms})

    def make_room(self, most: int, spare: int, keep: set[str]) -> None:
        """With more than `most` tasks, remove the `spare` that ran longest ago."""
        names = {name for name in files.names_in(self.folder) if name.startswith("task-")}
        if len(names) > most:
            paths = (os.path.join(self.folder, name) for name in names - set(map(_file_of, keep)))
            for path in sorted(paths, key=os.path.getmtime)[:spare]:
                files.remove(path)

    def index(self) -> Index | None:
        """The index of tasks worth telling, or None if it must be rebuilt from the tasks' files."""
        listed = self._records(INDEX)[0].get("tasks")
        if not isinstance(listed, dict):
            return None
        figures = {task: list(map(seconds, _items(saved))) for task, saved in listed.items()}
        return {
            task: (found[0] or 0, found[1] or 0, int(found[2] or 0))
            for task, found in figures.items()
            if len(found) == 3
        }

    def save_index(self, index: Index | None, now: float) -> None:
        self._save(INDEX, {} if index is None else {"tasks": index}, now)

    def forgotten_until(self, task: str | None) -> float:
        """When the person last had this task forgotten, or all of them."""
        moments = self._forgotten()
        names = EVERY_TASK, self._forgotten_name(task)
        return max(seconds(moments.get(name)) or 0 for name in names)

    def forget(self, task: str | None, now: float) -> None:
        """Forgets a task and its name, or every task for None. Needs the lock."""
        self._key.create_if_missing()
        moments = self._forgotten() if task else {}
        self._save(FORGOTTEN, {"until": {**moments, self._forgotten_name(task): now}}, now)
        self.remove(task)

    def remove(self, task: str | None) -> None:
        """Removes a task's runs, or every task's for None. Needs the lock."""
        for name in self._names():
            is_its_own = name == _file_of(task) if task else name.startswith("task-")
            if is_its_own or name in (INDEX, EARLIER_INDEX):
                self._records(name)
                self._save(name, {}, 0)
        self.save_hangs([hang for hang in self.hangs() if task not in (None, hang.task)])

    def remove_named(self, pattern: re.Pattern[str]) -> None:
        """Needs the lock. Removes each task, form, hang and edit whose name holds the pattern."""
        for task, forms in self.tasks():
            names = {key: f"{task} {key.partition(' ')[2]}" for key in forms}
            kept = {key: runs for key, runs in forms.items() if not pattern.search(names[key])}
            if kept != forms:
                self.save_runs(task, kept, max(runs[-1][0] for runs in forms.values()))
                self.save_index(None, 0)
                self._save(EARLIER_INDEX, {}, 0)
        self.save_hangs([hang for hang in self.hangs() if not pattern.search(hang.key)])
        self.save_edits([edit for edit in self.edits() if not pattern.search(edit.path)])

    def key_hashes(self) -> None:
        """Saves each file again, since reading keys any plain hashes. Needs the lock."""
        for name in self._names():
            changed = files.modified(os.path.join(self.folder, name)) or time.time()
            if name == FORGOTTEN:
                self._save(name, {"until": self._forgotten()}, changed)
            elif name == EARLIER_INDEX:
                self._save(name, {}, changed)
            elif name.startswith("task-"):
                task, forms = self._task(name)
                self._save(name, {"task": task, "runs": forms} if forms else {}, changed)

    def may_have_edits(self, since: float) -> bool:
        changed = files.modified(os.path.join(self.folder, EDITS)) or 0
        return changed >= since - 1 or os.path.exists(self._waiting)

    def edits(self) -> list[FileEdit]:
        return [
            FileEdit(
                path=text(fields.get("path")),
                at=seconds(fields.get("at")) or 0,
                session=text(fields.get("session")),
                agent_name=text(fields.get("agent_name")),
            )
            for record in self._records(EDITS)
            for fields in map(members, _items(record.get("edits")))
        ]

    def save_edits(self, edits: list[FileEdit]) -> None:
        last = max((edit.at for edit in edits), default=0)
        self._save(EDITS, {"edits": edits} if edits else {}, last)

    def leave_edits(self, edits: list[FileEdit]) -> None:
        self._leave(EDITS, {"edits": edits})

    def hangs(self) -> list[Hang]:
        return [
            Hang(
                task=text(fields.get("task")),
                form=text(fields.get("form")),
                scope=text(fields.get("scope")),
                at=seconds(fields.get("at")) or 0,
                seconds=seconds(fields.get("seconds")) or 0,
                session=text(fields.get("session")),
                is_over=fields.get("is_over") is True,
            )
            for record in self._records(HANGS)
            for fields in map(members, _items(record.get("hangs")))
        ]

    def save_hangs(self, hangs: list[Hang]) -> None:
        last = max((hang.at for hang in hangs), default=0)
        self._save(HANGS, {"hangs": hangs} if hangs else {}, last)

    def leave_hangs(self, hangs: list[Hang]) -> None:
        self._leave(HANGS, {"hangs": hangs})

    def drop_older(self, is_expired: Callable[[float], bool]) -> None:
        """Drops expired runs and edits, and removes files left empty. Needs the lock."""
        for name in self._names():
            changed = files.modified(os.path.join(self.folder, name)) or 0
            if name == EDITS:
                self.save_edits([edit for edit in self.edits() if not is_expired(edit.at)])
            elif name == HANGS:
                self.save_hangs([hang for hang in self.hangs() if not is_expired(hang.at)])
            elif name in (INDEX, EARLIER_INDEX):
                self._save(name, {}, changed)  # The index is rebuilt when it is next needed.
            elif name != FORGOTTEN:
                task, forms = self._task(name)
                kept = {
                    form: current
                    for form, runs in forms.items()
                    if (current := [run for run in runs if not is_expired(run[0])])
                }
                if kept != forms or not kept:
                    self._save(name, {"task": task, "runs": kept} if kept else {}, changed)

    def _task(self, name: str) -> tuple[str, Forms]:
        task = ""
        forms: Forms = {}
        for record in self._records(name):
            task = task or text(record.get("task"))
            for form, saved in members(record.get("runs")).items():
                if runs := list(filter(None, map(_run, _items(saved)))):
                    forms.setdefault(self._key.keyed(form), []).extend(runs)
        return task, forms

    def _forgotten(self) -> dict[str, object]:
        """When each task was forgotten, by the keyed hash of its name."""
        saved = members(self._records(FORGOTTEN)[0].get("until"))
        return {self._key.keyed(name): moment for name, moment in saved.items()}

    def _forgotten_name(self, task: str | None) -> str:
        return self._key.keyed(digest(task)) if task else EVERY_TASK

    def _names(self) -> list[str]:
        waiting = (name.rpartition(".")[0] for name in files.names_in(self._waiting))
        names = {*files.names_in(self.folder), *waiting}
        return sorted(name for name in names if re.fullmatch(FILE, name))

    def _records(self, name: str) -> list[dict[str, Any]]:
        """The file's own record, and then each record that waits to be added to the file."""
        waiting = sorted(each for each in files.names_in(self._waiting) if each.startswith(name))
        self._seen_waiting[name] = waiting
        own = _load(os.path.join(self.folder, name))
        # A writer may have taken waiting records in, and been killed before removing them.
        new = [each for each in waiting if each not in _items(own.get("took_in"))]
        return [own, *(_load(os.path.join(self._waiting, each)) for each in new)]

    def _save(self, name: str, record: dict[str, Any], now: float) -> None:
        path, taken = os.path.join(self.folder, name), self._seen_waiting.pop(name, [])
        if record:
            files.replace(path, _content({**record, "took_in": taken} if taken else record))
            os.utime(path, (now, now))
        else:
            files.remove(path)
        for each in taken:
            files.remove(os.path.join(self._waiting, each))

    def _leave(self, name: str, record: dict[str, Any]) -> None:
        os.makedirs(self._waiting, 0o700, exist_ok=True)
        path = os.path.join(self._waiting, f"{name}.{os.urandom(6).hex()}")
        files.replace(path, _content(record))


def _file_of(task: str) -> str:
    return f"task-{digest(task)}.json"


def _load(path: str) -> dict[str, Any]:
    return read_object(path, VERSION, LARGEST)


def _content(record: dict[str, Any]) -> bytes:
    return json_bytes({"v": VERSION, **record})


def _items(saved: object) -> list[object]:
    return saved if isinstance(saved, list) else []


def _run(saved: object) -> Run | None:
    if not isinstance(saved, list) or len(saved) != 3:
        return None
    at, took = seconds(saved[0]), seconds(saved[1])
    return None if at is None or took is None else (at, took, saved[2] is True)
