"""The names that a person has had erased, as keyed hashes, so that none is ever stored again."""

from __future__ import annotations

import json
import os

from ...base import files
from .. import names
from . import read_object
from .key import Key

LARGEST = 2**20
LOCK_WAIT = 5


class ErasedNames:
    def __init__(self, state_folder: str, key: Key) -> None:
        self._path, self._key = os.path.join(state_folder, names.ERASED), key
        self._hashes = self._load()

    def is_part_of(self, name: str | None) -> bool:
        """Whether an erased name is one of this name's words, or several in a row."""
        words = name.split() if name and self._hashes else []
        parts = (words[first:end] for end in range(len(words) + 1) for first in range(end))
        return any(self._key.hash(" ".join(part)) in self._hashes for part in parts)

    def add(self, name: str) -> None:
        with files.Lock(f"{self._path}.lock", LOCK_WAIT, temporary=True):
            self._hashes = list(dict.fromkeys([*self._load(), self._key.hash(name)]))
            content = json.dumps({"v": names.RECORD_VERSION, "names": self._hashes})
            files.replace(self._path, content.encode(), careful=True)

    def _load(self) -> list[str]:
        listed = read_object(self._path, names.RECORD_VERSION, LARGEST).get("names")
        return list(map(str, listed)) if isinstance(listed, list) else []
