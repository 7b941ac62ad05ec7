"""The private key of a state folder. Without the key, a guess cannot be checked against a hash.

What is keyed is a plain hash, and not the text itself, so the plain hashes that releases up to 0.3
stored can be keyed afterwards and still match new ones. A keyed hash is longer than a plain one.
"""

from __future__ import annotations

import hashlib
import json
import os

from ...base import files
from ...base.values import PLAIN_HASH_LENGTH, text
from ...core.event import Call
from .. import names
from . import read_object

KEY_BYTES, HASH_BYTES = 32, 8
LOCK_WAIT = 1
# Commands that only read must not create a key, so they use this one if none is stored.
THROWAWAY = os.urandom(KEY_BYTES)


class Key:
    def __init__(self, state_folder: str) -> None:
        self._path = os.path.join(state_folder, names.KEY)
        self._secret = b""

    def create_if_missing(self) -> None:
        """Whatever stores a hash calls this first. A damaged key counts as lost."""
        if self._load():
            return
        with files.Lock(f"{self._path}.lock", LOCK_WAIT, temporary=True):
            if not self._load():
                content = {"v": names.RECORD_VERSION, "key": os.urandom(KEY_BYTES).hex()}
                files.replace(self._path, json.dumps(content).encode(), careful=True)

    def hash(self, private: str) -> str:
        secret = self._secret or self._load() or THROWAWAY
        content = private.encode(errors="replace")
        return hashlib.blake2b(content, key=secret, digest_size=HASH_BYTES).hexdigest()

    def keyed(self, hashed: str) -> str:
        """Keys a plain hash. An empty or already keyed hash is returned unchanged."""
        return self.hash(hashed) if len(hashed) == PLAIN_HASH_LENGTH else hashed

    def keyed_failure(self, failure: str) -> str:
        """Keys each of a failure's short hashes, one for each line, and keeps their length."""
        if failure in ("", "timed-out"):
            return failure
        return " ".join(self.hash(each)[: len(each)] for each in failure.split())

    def key_call(self, call: Call) -> None:
        call.args_hash, call.identity = self.keyed(call.args_hash), self.keyed(call.identity)
        call.form, call.answer = self.keyed(call.form), self.keyed(call.answer)
        call.failure = self.keyed_failure(call.failure)

    def _load(self) -> bytes:
        if not self._secret:
            saved = read_object(self._path, names.RECORD_VERSION, 2**10)
            written = text(saved.get("key")).encode("ascii", "replace")
            self._secret = written if len(written) == 2 * KEY_BYTES else b""
        return self._secret
