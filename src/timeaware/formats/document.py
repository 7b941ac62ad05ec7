"""A config file being edited. A splice counts only if the result parses to the intended value."""

import codecs
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from timeaware.runtime.base.errors import TimeawareError

from . import values
from .text import KeyPath, Span, Splice, dotted, spliced, too_deep

SYNTAXES = {
    "json": ("json_syntax", "parse_strict"),
    "jsonc": ("json_syntax", "parse_with_comments"),
    "json5": ("json_syntax", "parse_json5"),
    "toml": ("toml_syntax", "parse"),
    "yaml": ("yaml_syntax", "parse"),
}
APPEND = -1

# For each key path: None if we made it, else the source text that we replaced.
Undo = dict[str, str | None]


class Syntax(Protocol):
    def span(self, text: str, path: KeyPath) -> Span | None: ...
    def remove(self, text: str, path: KeyPath) -> list[Splice]: ...
    def replace(self, text: str, path: KeyPath, source: str) -> list[Splice]: ...
    def source_of(self, text: str, path: KeyPath, value: Any) -> str: ...
    def insert(
        self, text: str, path: KeyPath, key: str | None, value: Any
    ) -> Iterator[list[Splice]]:
        """Ways to add a member to the container at `path`, best first."""


class Document:
    """A config's text and value. With no `undo`, any container that a removal empties is ours."""

    def __init__(
        self, path: Path, content: bytes | None, syntax: str, undo: Undo | None = None
    ) -> None:
        module, parser = SYNTAXES[syntax]
        self._syntax: Syntax = import_module(f".{module}", __package__)
        self._parser: Callable[[str], Any] = getattr(self._syntax, parser)
        self.path, self.before, self.syntax = path, content, syntax
        self.undo = None if undo is None else dict(undo)
        self.has_bom = (content or b"").startswith(codecs.BOM_UTF8)
        self.is_changed = False
        self.ours: list[Any] = []  # what a diff may show
        self.additions: list[tuple[KeyPath, Any]] = []
        with self._naming_the_file():
            self.text = _decode(content or b"")
            self.original = self.value = self._parse(self.text)
            self._expect((), dict)

    @property
    def after(self) -> bytes:
        return self.text.encode("utf-8-sig" if self.has_bom else "utf-8")

    @property
    def is_blank(self) -> bool:
        return _is_blank(self.text)

    def get(self, *path: str | int) -> Any:
        return values.at(self.value, path)

    def track(self) -> None:
        """Starts to record what to undo. Call it only while the file holds nothing of ours."""
        self.undo = self.undo or {}

    def made(self, path: KeyPath) -> bool:
        return self.undo is None or self.undo.get(json.dumps(path), "") is None

    def recorded(self, path: KeyPath) -> bool:
        return json.dumps(path) in (self.undo or {})

    def add(self, path: KeyPath, value: Any) -> None:
        """Add a missing key, or an item where the path ends in APPEND. Parents are made."""
        self.additions.append((path, value))
        self.ours += [path, value]
        depth = next(i for i, step in enumerate(path) if not values.has(self.get(*path[:i]), step))
        holder, step = path[:depth], path[depth]
        for inner in reversed(path[depth + 1 :]):
            value = [value] if inner == APPEND else {inner: value}
        key = None if step == APPEND else str(step)
        with self._naming_the_file():
            self._expect(holder, list if key is None else dict)
            if not self.get(*holder):
                self._remember(holder)
            intended = values.added(self.value, holder, [value] if key is None else {key: value})
            self._commit(self._syntax.insert(self.text, holder, key, value), intended, path)
        for end in range(depth + 1, len(path) + (path[-1] != APPEND)):
            self._record(path[:end], None)

    def put(self, path: KeyPath, value: Any, *, remember: bool = True) -> None:
        if not values.has(self.get(*path[:-1]), path[-1]):
            return self.add(path, value)
        if self.get(*path) == value:
            return None
        self.additions.append((path, value))
        self.ours += [path, value]
        with self._naming_the_file():
            if remember and not self.recorded(path):
                self._remember(path)
            source = self._syntax.source_of(self.text, path, value)
            splices = self._syntax.replace(self.text, path, source)
            return self._commit([splices], values.replaced(self.value, path, value), path)

    def remove(self, path: KeyPath, *, prune: bool = True) -> None:
        """Undo `add` or `put`, and then the containers that this leaves empty."""
        with self._naming_the_file():
            while path and not self._restore(path):
                if values.has(self.get(*path[:-1]), path[-1]):
                    intended = values.removed(self.value, path)
                    self._commit([self._syntax.remove(self.text, path)], intended, path)
                self._forget(path)
                path = path[:-1]
                if not (
                    prune and self._is_empty(path) and (self.made(path) or self.recorded(path))
                ):
                    return
            if not path:
                self._restore(path)

    def _is_empty(self, path: KeyPath) -> bool:
        if self.get(*path):
            return False
        exists = not path or values.has(self.get(*path[:-1]), path[-1])
        return not exists or _is_blank(self._source(path) or "")  # A comment counts as content.

    def _remember(self, path: KeyPath) -> None:
        source = self._source(path)
        if not path and self.before is None:
            self._record(path, None)
        # An empty container that holds a comment is never rewritten, so there is nothing to undo.
        elif source is not None and (self.get(*path) not in ({}, []) or _is_blank(source)):
            self._record(path, source)

    def _record(self, path: KeyPath, source: str | None) -> None:
        if self.undo is not None:
            self.undo[json.dumps(path)] = source

    def _forget(self, path: KeyPath) -> None:
        """Drops the undo records at and under `path`, which may later be someone else's."""
        for key in list(self.undo or {}):
            if self.undo and tuple(json.loads(key)[: len(path)]) == path:
                del self.undo[key]

    def _restore(self, path: KeyPath) -> bool:
        source = (self.undo or {}).get(json.dumps(path))
        if source is None or (path and not values.has(self.get(*path[:-1]), path[-1])):
            return False
        splices = self._syntax.replace(self.text, path, source)
        try:
            restored = self._parse(spliced(self.text, splices))
        except TimeawareError:
            return False  # The receipt is damaged, or the file has changed its style since.
        old = values.at(restored, path)
        self._commit([splices], values.replaced(self.value, path, old), path)
        self._forget(path)
        return True

    def _source(self, path: KeyPath) -> str | None:
        span = self._syntax.span(self.text, path)
        return self.text[span[0] : span[1]] if span else None

    def _commit(self, candidates: Iterable[list[Splice]], intended: Any, path: KeyPath) -> None:
        for splices in candidates:
            text = spliced(self.text, splices)
            try:
                value = self._parse(text)
            except TimeawareError:
                continue
            if values.same(values.trimmed(value, path[:-1]), values.trimmed(intended, path[:-1])):
                self.text, self.value, self.is_changed = text, value, True
                return
        problem = f"{dotted(path[:-1])} cannot be edited without changing something else"
        raise TimeawareError(problem, "Write it out plainly, with no anchors, and run this again.")

    def _parse(self, text: str) -> Any:
        try:
            value = self._parser(text)
        except RecursionError:
            raise too_deep() from None
        values.check_depth(value)
        return value

    def _expect(self, path: KeyPath, kind: type) -> None:
        found = self.get(*path)
        if found is not None and not isinstance(found, kind):
            names: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}
            problem = (
                f"{dotted(path)} is {names.get(type(found), 'a single value')}, not {names[kind]}"
            )
            raise TimeawareError(problem, "Correct it and run this again.")

    @contextmanager
    def _naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except TimeawareError as error:
            error.path = str(self.path)
            raise


def _decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise TimeawareError(
            f"line {line} is not UTF-8", "Save the file as UTF-8, not UTF-16 or Latin-1."
        ) from None


def _is_blank(source: str) -> bool:
    return not re.search(r"[^\s\ufeff{}\[\]]", source)
