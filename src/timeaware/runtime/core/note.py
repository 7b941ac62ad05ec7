"""The note that facts are added to. It lands in a system message, so outside text is plain."""

from __future__ import annotations

import os

LABEL = "[timeaware]"
PLAIN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-"
EVERYDAY_WORDS = (
    "build bun cargo check ci clippy commit docker eslint git go gradle gradlew install jest just "
    "lint make mise mvn mypy npm pnpm push pytest ruff run test tsc vet vitest yarn"
)


class Note:
    """Where it cannot be heard, a fact either stays due or is dropped."""

    def __init__(self, *, is_heard: bool) -> None:
        self.is_heard = is_heard
        self.stamp = ""
        self.introduction = ""  # for a first note that has nothing to tell but the time
        self.told_length = 0.0  # of the call, if this note gives it
        self.timed_tasks: list[str | None] = []  # whose time a fact has put in this note
        self._leading: list[str] = []
        self._following: list[str] = []
        self._beside_stamp: list[str] = []

    @property
    def needs_the_time(self) -> bool:
        return bool(self._leading or self.introduction)

    def lead(self, sentence: str) -> None:
        """For a fact that must be read beside the time."""
        self._leading.append(sentence)

    def add(self, sentence: str) -> None:
        self._following.append(sentence)

    def add_beside_stamp(self, sentence: str) -> None:
        """For a fact that is worth telling only when the time is."""
        self._beside_stamp.append(sentence)

    def text(self) -> str:
        sentences = self._leading + self._following
        if self.introduction and not sentences:
            sentences = [self.introduction]
        if not self.is_heard or not (self.stamp or sentences):
            return ""
        if self.stamp:
            sentences = [self.stamp, *sentences, *self._beside_stamp]
        full_stop = "" if sentences == [self.stamp] else "."
        return f"{LABEL} {'. '.join(sentences)}{full_stop}"


def plain(text: str, also: str = "", longest: int = 60) -> str:
    """Outside text if it is safe to put in a note, or else nothing."""
    return text if len(text) <= longest and not text.strip(PLAIN + also) else ""


def quoted(name: str, also: str = "", longest: int = 60) -> str:
    """A name that a repository chose. It could be worded as an order, so it is marked as a name."""
    return f"`{name}`" if name and plain(name, also, longest) else ""


def task_name(task: str | None) -> str:
    """Everyday words, as in `make check`, are ours and need no quotes."""
    if task and set(task.split()) <= set(EVERYDAY_WORDS.split()):
        return task
    return quoted(task or "", " :+", longest=80)


def file_names(paths: list[str], project: str, most: int) -> str:
    """Only plain names inside the project are given. The other files are counted."""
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
