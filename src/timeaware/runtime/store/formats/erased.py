"""The names that a person has had erased, as keyed hashes, so that none is ever stored again."""

from __future__ import annotations

import json
import os
import re

from ...base import files
from .. import names
from . import read_object
from .key import Key

LARGEST = 2**20
LOCK_WAIT = 5
# Where a name may begin and end. `test` is no name in `test:unit`, but is one in `fix test, then`.
NAME_START, NAME_END = r"(?<![\w.:+-])", r"(?![\w+-]|[.:]\w)"


class ErasedNames:
    def __init__(self, state_folder: str, key: Key) -> None:
        self._path, self._key = os.path.join(state_folder, names.ERASED), key
        self._hashes = self._load()

    @property
    def has_any(self) -> bool:
        return bool(self._hashes)

    def is_part_of(self, name: str | None) -> bool:
        """Whether an erased name is one of this name's words or folders, or several in a row."""
        if not (name and self._hashes):
            return False
        starts = [found.start() for found in re.finditer(NAME_START, name)]
        ends = [found.start() for found in re.finditer(NAME_END, name)]
        parts = (name[start:end] for end in ends for start in starts if start < end)
        return any(self._key.hash(part) in self._hashes for part in parts)

    def add(self, name: str) -> None:
        with files.Lock(f"{self._path}.lock", LOCK_WAIT, temporary=True):
            self._hashes = list(dict.fromkeys([*self._load(), self._key.hash(name)]))
            content = json.dumps({"v": names.RECORD_VERSION, "names": self._hashes})
            files.replace(self._path, content.encode(), careful=True)

    def _load(self) -> list[str]:
        listed = read_object(self._path, names.RECORD_VERSION, LARGEST).get("names")
        return list(map(str, listed)) if isinstance(listed, list) else []
