"""Output that may be closed, or lose its reader, without ending the command."""

from __future__ import annotations

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

READER_GONE = (errno.EPIPE, errno.EINVAL)  # Windows gives EINVAL.


class Output:
    """A stream that ignores a closed pipe, so that `timeaware setup --yes | head -1` finishes."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or open(os.devnull, "w")  # noqa: SIM115
        if isinstance(self._stream, io.TextIOWrapper):
            # A cp1252 console lacks most letters, and a file's name may be no text at all.
            self._stream.reconfigure(errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            # What is still buffered must not fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
            if error.errno not in READER_GONE:
                raise OSError(error.errno, error.strerror, "the output") from None


@contextmanager
def forgiving() -> Iterator[None]:
    streams = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = Output(sys.stdout), Output(sys.stderr)
    try:
        yield
    finally:
        sys.stdout, sys.stderr = streams
