"""A settings file as it is stored. The machine's, the person's and a team's have one form."""

from __future__ import annotations

import json
import os

from ..base import files
from ..base.errors import TimeawareError, TooNew, from_os_error
from ..base.values import is_newer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
LARGEST_FILE = 8 * 2**20


def read_file(path: str) -> dict[str, Any]:
    try:
        with files.open_to_read(path) as file:
            size = os.fstat(file.fileno()).st_size
            if size > LARGEST_FILE:
                raise TimeawareError("is over the limit of 8 MiB", "Shorten or delete it.", path)
            return parse_file(file.read(), path)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            raise TimeawareError("is a link to nothing", "Mend or delete it.", path) from None
        return {}
    except OSError as error:
        raise from_os_error(error, path) from None


def parse_file(content: bytes | None, path: str) -> dict[str, Any]:
    """Parses and checks a settings file's bytes. None stands for a missing file."""
    if content is None:
        return {}
    document = _parsed_json(content, path)
    if isinstance(document, dict) and is_newer(document, VERSION):
        raise TooNew(path)
    agents = document.get("agents", {}) if isinstance(document, dict) else None
    if not isinstance(agents, dict) or not all(isinstance(own, dict) for own in agents.values()):
        shape = 'Use the form {"gap": "1h", "agents": {"pi": {"preset": "sparse"}}}.'
        raise TimeawareError("is not an object of settings", shape, path)
    return dict(document)


def _parsed_json(content: bytes, path: str) -> Any:
    fix = "Correct it (plain JSON, with no comments or trailing commas), or delete it."
    try:
        text = content.decode(json.detect_encoding(content), "surrogatepass")
        if not text.strip():  # A crash or a full disk may have emptied the file.
            fix = "Put back the settings that it held, or delete it to use the defaults."
            raise TimeawareError("has nothing in it", fix, path)
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise TimeawareError(f"line {error.lineno} is not valid JSON", fix, path) from None
    except UnicodeDecodeError:
        raise TimeawareError("is not UTF-8 text", "Save it as UTF-8.", path) from None
    except (RecursionError, ValueError):
        raise TimeawareError("holds a value too large or deep to read", fix, path) from None


def content_of(document: dict[str, Any]) -> bytes:
    return json.dumps({"v": VERSION} | document, indent=2).encode() + b"\n"
