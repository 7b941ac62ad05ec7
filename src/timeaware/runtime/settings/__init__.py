"""The settings in force: preset < machine file < user file < one agent's values < environment."""

from __future__ import annotations

import json
import os

from ..base import files, paths
from ..base.errors import TimeawareError, TooNew, from_os_error
from ..base.values import is_newer
from .keys import KEYS, PRESETS, Values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Layer = tuple[str, str, dict[str, Any]]  # its name, where it is set, its values

VERSION = 1
LARGEST_FILE = 8 * 2**20


class Settings(Values):
    sources: dict[str, str]  # key: the layer that set it
    unreadable: list[TimeawareError]
    ignored: list[tuple[str, str, object]]  # where, key, value

    @property
    def too_new(self) -> bool:
        """What such a file forbids or moves is unknown, so the hook does nothing at all."""
        return any(isinstance(error, TooNew) for error in self.unreadable)

    @property
    def state_folder(self) -> str:
        return os.path.normpath(os.path.expanduser(self.state_dir))


def load(agent: str = "", install: str = paths.SYSTEM_INSTALL) -> Settings:
    documents, unreadable = _documents(install)
    shared: list[Layer] = [
        (name, path, {key: value for key, value in values.items() if key not in ("v", "agents")})
        for name, path, values in documents
    ]
    own: list[Layer] = [
        (f"{name}, {agent}", path, values.get("agents", {}).get(agent, {}))
        for name, path, values in documents
    ]
    environment: list[Layer] = [
        ("environment", variable, {key: os.environ[variable]})
        for key in KEYS
        if os.environ.get(variable := f"TIMEAWARE_{key.upper()}")
    ]
    settings = resolve(shared + own + environment)
    settings.unreadable = unreadable
    return settings


def state_folders(install: str) -> set[str]:
    """Every one in use: an agent may have its own."""
    documents, unreadable = _documents(install)
    for error in unreadable:
        if isinstance(error, TooNew):
            raise error
    agents = [agent for _, _, values in documents for agent in values.get("agents", {})]
    return {load(agent, install).state_folder for agent in ["", *agents]}


def resolve(layers: list[Layer]) -> Settings:
    """Later layers win. A bad value is left out, and listed in `ignored`."""
    given, sources, ignored = {}, {}, []
    for name, where, values in layers:
        for typed, value in values.items():
            key = key_name(typed)
            try:
                given[key] = KEYS[key].parse(value)
                sources[key] = name
            except (KeyError, ValueError):
                ignored.append((where, typed, value))
    defaults: dict[str, Any] = {name: key.default for name, key in KEYS.items()}
    preset = PRESETS[given.get("preset", defaults["preset"])]
    sources = dict.fromkeys(KEYS, "default") | dict.fromkeys(preset, "preset") | sources
    return Settings(**(defaults | preset | given), sources=sources, ignored=ignored, unreadable=[])


def key_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def read_file(path: str) -> dict[str, Any]:
    try:
        with files.open_to_read(path) as file:
            size = os.fstat(file.fileno()).st_size
            if size > LARGEST_FILE:
                raise TimeawareError("is over the limit of 8 MiB", "Shorten or delete it.", path)
            return parse_file(file.read(), path)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise from_os_error(error, path) from None


def parse_file(content: bytes, path: str) -> dict[str, Any]:
    fix = "Correct it (plain JSON, with no comments or trailing commas), or delete it."
    try:
        document = json.loads(content) if content.strip(b"\xef\xbb\xbf \t\r\n") else {}
    except json.JSONDecodeError as error:
        raise TimeawareError(f"line {error.lineno} is not valid JSON", fix, path) from None
    except UnicodeDecodeError:
        raise TimeawareError("is not UTF-8 text", "Save it as UTF-8.", path) from None
    except (RecursionError, ValueError):
        raise TimeawareError("holds a value too large or deep to read", fix, path) from None
    if isinstance(document, dict) and is_newer(document, VERSION):
        raise TooNew(path)
    agents = document.get("agents", {}) if isinstance(document, dict) else None
    if not isinstance(agents, dict) or not all(isinstance(own, dict) for own in agents.values()):
        shape = 'Use the form {"gap": "1h", "agents": {"pi": {"preset": "sparse"}}}.'
        raise TimeawareError("is not an object of settings", shape, path)
    return dict(document)


def _documents(install: str) -> tuple[list[Layer], list[TimeawareError]]:
    documents, unreadable = [], []
    for name, path in ("machine", paths.machine_settings(install)), ("user", paths.user_settings()):
        try:
            documents.append((name, path, read_file(path)))
        except TimeawareError as error:
            unreadable.append(error)
    return documents, unreadable
