"""The note that facts add to. It lands in a system message, so outside text must be made safe."""

from __future__ import annotations

import os

from .event import IN_PART, SINGLE_FILES

LABEL = "[timeaware]"
PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-"
EVERYDAY_WORDS = (
    "build bun cargo check ci clippy commit docker eslint git go gradle gradlew install jest just "
    "lint make mise mvn mypy npm pnpm push pytest ruff run test tsc vet vitest yarn"
)


class Note:
    """One event's note. If it will not be heard, each fact either stays due or is dropped."""

    def __init__(self, *, is_heard: bool) -> None:
        self.is_heard = is_heard
        self.stamp = ""
        self.introduction = ""  # for a first note that has nothing to tell but the time
        self.told_length = 0.0  # the call's duration, if this note gives it
        self.timed_tasks: list[str | None] = []  # tasks whose time this note already gives
        self._leading: list[str] = []
        self._following: list[str] = []
        self._beside_stamp: list[str] = []

    @property
    def needs_the_time(self) -> bool:
        return bool(self._leading or self.introduction)

    def lead(self, sentence: str) -> None:
        """Adds a fact that must be read beside the time, and so brings a stamp."""
        self._leading.append(sentence)

    def add(self, sentence: str) -> None:
        self._following.append(sentence)

    def add_beside_stamp(self, sentence: str) -> None:
        """Adds a fact that is told only if the note has a stamp anyway."""
        self._beside_stamp.append(sentence)

    def text(self) -> str:
        if not self.is_heard:
            return ""
        sentences = self._leading + self._following
        if self.introduction and not sentences:
            sentences = [self.introduction]
        if not (self.stamp or sentences):
            return ""
        if self.stamp:
            sentences = [self.stamp, *sentences, *self._beside_stamp]
        full_stop = "" if sentences == [self.stamp] else "."
        return f"{LABEL} {'. '.join(sentences)}{full_stop}"


def plain(text: str, also: str = "", longest: int = 60) -> str:
    """Outside text if it is safe to put in a note, or else nothing."""
    return text if len(text) <= longest and not text.strip(PLAIN + also) else ""


def quoted(name: str, also: str = "", longest: int = 60) -> str:
    """Quotes a name that a repository chose, since the name could be worded as an order."""
    return f"`{name}`" if name and plain(name, also, longest) else ""


def task_name(task: str | None, scope: str = "") -> str:
    """A task's name, safe for a note. Everyday words, as in `make check`, need no quotes."""
    is_everyday = task and set(task.split()) <= set(EVERYDAY_WORDS.split())
    name = task if task and is_everyday else quoted(task or "", " :+", longest=80)
    if not (name and scope):
        return name
    if scope in (SINGLE_FILES, IN_PART):
        return f"{name} {scope}"
    folder = scope.removeprefix("in ")
    if not plain(folder):
        return ""
    return f"`{task} {folder}`" if folder == scope else f"{name} in `{folder}`"


def file_names(paths: list[str], project: str, most: int) -> str:
    """Lists files for a note. Plain names inside the project are given, and the rest counted."""
    prefix = os.path.normcase(os.path.join(project, ""))
    inside = [path for path in paths if project and os.path.normcase(path).startswith(prefix)]
    relative = (path[len(prefix) :].replace(os.sep, "/") for path in inside)
    names = list(filter(None, map(quoted, relative)))[:most]
    others = len(paths) - len(names)
    files = "file" if others == 1 else "files"
    if not names:
        return f"{others} {files}"
    listed = ", ".join(names)
    return f"{listed} and {others} other {files}" if others else listed
