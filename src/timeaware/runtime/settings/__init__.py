"""The settings in force: preset < machine < user < project < environment < the machine's locks."""

from __future__ import annotations

import json
import os

from ..base import files, paths, project
from ..base.errors import TimeawareError, TooNew, from_os_error
from ..base.values import is_newer
from .keys import KEYS, PRESETS, Values, stored
from .keys import key_name as key_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Layer = tuple[str, str, dict[str, Any]]  # its name, where it is set, its values

VERSION = 1
LARGEST_FILE = 8 * 2**20
LOCKED = "locked"  # the list in the machine's file, and the source of each key in it


class Settings(Values):
    sources: dict[str, str]  # key: the layer that set it
    unreadable: list[TimeawareError]
    ignored: list[tuple[str, str, object]]  # where, key, value
    refused: list[TimeawareError]  # left out for where it was said; never a reason to fall silent

    @property
    def too_new(self) -> bool:
        """What such a file forbids or moves is unknown, so the hook does nothing at all."""
        return any(isinstance(error, TooNew) for error in self.unreadable)

    @property
    def state_folder(self) -> str:
        return os.path.normpath(os.path.expanduser(self.state_dir))


def load(agent: str = "", install: str = paths.SYSTEM_INSTALL, folder: str = "") -> Settings:
    """With a working `folder`, its project's file counts too."""
    environment: list[Layer] = [
        ("environment", variable, {key: os.environ[variable]})
        for key in KEYS
        if os.environ.get(variable := f"TIMEAWARE_{key.upper()}")
    ]
    return from_files(_own_files(install), agent, team_file(folder), environment)


def from_files(
    own: dict[str, str], agent: str, team: str = "", environment: list[Layer] | None = None
) -> Settings:
    """`own` has the path of the machine's file and perhaps the user's, by the layer's name."""
    documents, unreadable = _documents(own)
    layers = _layers(documents, agent)
    machines = [layer for layer in layers if layer[0].startswith("machine")]
    refused: list[TimeawareError] = []
    for _, path, values in machines:
        if "state_dir" in values:
            from . import machine_state

            refused += machine_state.drop_if_anothers(values, path)
    locked = _locked_values(machines, refused)
    if team and os.path.lexists(team):
        layers += _team_layers(team, agent, refused)
    settings = resolve([*layers, *(environment or []), (LOCKED, own["machine"], locked)])
    settings.unreadable, settings.refused = unreadable, refused
    return settings


def team_file(folder: str) -> str:
    is_known = os.path.isabs(folder)
    return os.path.join(project.working_tree(folder), paths.TEAM_SETTINGS) if is_known else ""


def state_folders(install: str) -> set[str]:
    """Every one in use: an agent may have its own."""
    documents, unreadable = _documents(_own_files(install))
    for error in unreadable:
        if isinstance(error, TooNew):
            raise error
    agents = [agent for _, _, values in documents for agent in values.get("agents", {})]
    return {load(agent, install).state_folder for agent in ["", *agents]}


def resolve(layers: list[Layer]) -> Settings:
    """Later layers win. A bad value is left out, and listed in `ignored`."""
    given, sources, ignored = {}, {}, []
    trusted_preset = str(KEYS["preset"].default)
    for name, where, values in layers:
        for typed, value in values.items():
            key = key_name(typed)
            try:
                given[key] = KEYS[key].parse(value)
                sources[key] = name
            except (KeyError, ValueError):
                ignored.append((where, typed, value))
        if sources.get("preset") == name and not name.startswith("project"):
            trusted_preset = given["preset"]
    defaults: dict[str, Any] = {name: key.default for name, key in KEYS.items()}
    preset = _preset_values(given.get("preset", trusted_preset), trusted_preset)
    sources = dict.fromkeys(KEYS, "default") | dict.fromkeys(preset, "preset") | sources
    fields = defaults | preset | given
    return Settings(**fields, sources=sources, ignored=ignored, unreadable=[], refused=[])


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


def _own_files(install: str) -> dict[str, str]:
    return {"machine": paths.machine_settings(install), "user": paths.user_settings()}


def _documents(own: dict[str, str]) -> tuple[list[Layer], list[TimeawareError]]:
    documents, unreadable = [], []
    for name, path in own.items():
        try:
            documents.append((name, path, read_file(path)))
        except TimeawareError as error:
            unreadable.append(error)
    return documents, unreadable


def _layers(documents: list[Layer], agent: str) -> list[Layer]:
    """What the files say for every agent, and then what they say for this one."""
    shared: list[Layer] = [
        (name, path, {key: value for key, value in values.items() if key not in ("v", "agents")})
        for name, path, values in documents
    ]
    own: list[Layer] = [
        (f"{name}, {agent}", path, values.get("agents", {}).get(agent, {}))
        for name, path, values in documents
    ]
    return shared + own


def _preset_values(chosen: str, trusted: str) -> dict[str, Any]:
    """A team's preset neither sets nor resets a key that the team could not set by name."""
    shaping = {key: value for key, value in PRESETS[chosen].items() if KEYS[key].team == "any"}
    others = {key: value for key, value in PRESETS[trusted].items() if KEYS[key].team != "any"}
    return shaping | others


def _locked_values(machines: list[Layer], refused: list[TimeawareError]) -> dict[str, Any]:
    """A locked key has the value that the machine's file alone gives it, if only by default."""
    listed = machines[0][2].pop(LOCKED, None) if machines else None
    if not listed:
        return {}
    alone, locked = resolve(machines), {}
    for typed in listed if isinstance(listed, list) else [listed]:
        key = key_name(str(typed))
        if key in KEYS:
            locked[key] = stored(getattr(alone, key))
        else:
            fix = 'Write it as in: "locked": ["ledger", "retention"]'
            problem = f"there is no setting {key!r} to lock"
            refused.append(TimeawareError(problem, fix, machines[0][1]))
    return locked


def _team_layers(path: str, agent: str, refused: list[TimeawareError]) -> list[Layer]:
    from . import team

    try:
        team.check_file(path)
        document = read_file(path)
    except TimeawareError as error:
        refused.append(error)
        return []
    layers = []
    for name, _, values in _layers([("project", path, document)], agent):
        kept, reasons = team.allowed(values, path)
        layers.append((name, path, kept))
        refused += reasons
    return layers
