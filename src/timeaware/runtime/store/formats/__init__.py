"""One module for each stored format, which reads, checks, upgrades and writes that format."""

from __future__ import annotations

from ...base import files
from ...base.errors import TooNew
from ...base.values import is_newer, json_object

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read_object(path: str, version: int, largest: int) -> dict[str, Any]:
    """A file's JSON object, or {} if it is missing or damaged. A later version raises TooNew."""
    saved = json_object(files.read(path, largest))
    if is_newer(saved, version):
        raise TooNew(path)
    return saved
