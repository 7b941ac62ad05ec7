"""The settings in force: preset < machine < user < project < environment < the machine's locks."""

from __future__ import annotations

import os

from .. import AGENTS
from ..base import paths, project
from ..base.errors import TimeawareError, TooNew
from .file import LARGEST_FILE as LARGEST_FILE
from .file import parse_file as parse_file
from .file import read_file as read_file
from .keys import KEYS, PRESETS, Values, stored
from .keys import key_name as key_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Layer = tuple[str, str, dict[str, Any]]  # its name, where it is set, its values

LOCKED = "locked"  # the list in the machine's file, and the source of each key in it
UNREADABLE = "unreadable file"  # the source of values that stand in for such a file
AFTER_A_SLIP = ", after a slip"  # ends the source of a value that stands in for a slip
# The cautious values for when a file cannot be read, since it may have asked for any of them.
MAY_FORBID = {"enabled": False, "ledger": False, "debug": False, "retention": "off"}


class Settings(Values):
    sources: dict[str, str]  # by key: the layer that set it
    unreadable: list[TimeawareError]  # one error for each file that could not be read
    # each slip (an unknown key or bad value): where, key, value
    ignored: list[tuple[str, str, object]]
    refused: list[TimeawareError]  # values that their file may not set; these never silence us
    too_new: bool = False  # A newer release wrote a file, so even the state folder is unknown.

    @property
    def has_slip(self) -> bool:
        return bool(self.unreadable or self.ignored)

    @property
    def is_off_by_mistake(self) -> bool:
        """Whether recording is off only because a file or a value could not be read."""
        sources = [self.sources[key] for key in ("enabled", "ledger") if not getattr(self, key)]
        return bool(sources) and all(each.endswith((UNREADABLE, AFTER_A_SLIP)) for each in sources)

    @property
    def retention_in_environment(self) -> int | None:
        """The retention if TIMEAWARE_RETENTION sets it, with 0 meaning for ever."""
        return (self.retention or 0) if self.sources["retention"].startswith("environ") else None

    @property
    def state_folder(self) -> str:
        return os.path.normpath(os.path.expanduser(self.state_dir))


def load(agent: str = "", install: str = paths.SYSTEM_INSTALL, folder: str = "") -> Settings:
    """The settings in force. Given a working `folder`, its project's file counts too."""
    return with_team_file(agent, install, team_file(folder))


def with_team_file(agent: str, install: str, team: str) -> Settings:
    environment: list[Layer] = [
        ("environment", variable, {key: os.environ[variable]})
        for key in KEYS
        if os.environ.get(variable := f"TIMEAWARE_{key.upper()}")
    ]
    return from_files(own_files(install), agent, team, environment)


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
    locks: list[Layer] = [(LOCKED, own["machine"], locked)]
    if unreadable:
        is_machines = unreadable[0].path == own["machine"]  # If so, the locks are unknown too.
        (locks if is_machines else layers).append((UNREADABLE, "", MAY_FORBID))
    too_new = any(isinstance(error, TooNew) for error in unreadable)
    if team and os.path.lexists(team):
        layers += _team_layers(team, agent, refused, unreadable)
    settings = resolve([*layers, *(environment or []), *locks])
    settings.unreadable, settings.refused, settings.too_new = unreadable, refused, too_new
    return settings


def team_file(folder: str) -> str:
    is_known = os.path.isabs(folder)
    return os.path.join(project.working_tree(folder), paths.TEAM_SETTINGS) if is_known else ""


def state_folders(install: str) -> set[str]:
    """Every state folder in use, since an agent may have its own."""
    for error in load("", install).unreadable:
        if isinstance(error, TooNew):
            raise error
    return {load(agent, install).state_folder for agent in ["", *agents_named(install)]}


def agents_named(install: str) -> list[str]:
    """The agents that have settings of their own."""
    documents, _ = _documents(own_files(install))
    return [agent for _, _, values in documents for agent in values.get("agents", {})]


def resolve(layers: list[Layer]) -> Settings:
    """Later layers win. A slip is listed in `ignored`, and counts as the most cautious reading."""
    given, sources, ignored = {}, {}, []
    trusted_preset = str(KEYS["preset"].default)
    for name, where, values in layers:
        for typed, value in values.items():
            key = key_name(typed)
            try:
                given[key] = KEYS[key].parse(value)
                sources[key] = name
            except (KeyError, ValueError):
                from . import slips

                ignored.append((where, typed, value))
                for key, cautious in slips.cautious_values(key_name(typed), value, name).items():
                    given[key], sources[key] = cautious, name + AFTER_A_SLIP
        if sources.get("preset", "").startswith(name) and not name.startswith("project"):
            trusted_preset = given["preset"]
    defaults: dict[str, Any] = {name: key.default for name, key in KEYS.items()}
    preset = _preset_values(given.get("preset", trusted_preset), trusted_preset)
    sources = dict.fromkeys(KEYS, "default") | dict.fromkeys(preset, "preset") | sources
    fields = defaults | preset | given
    return Settings(**fields, sources=sources, ignored=ignored, unreadable=[], refused=[])


def own_files(install: str) -> dict[str, str]:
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
    shared = [(name, path, _for_every_agent(values)) for name, path, values in documents]
    own: list[Layer] = [
        (f"{name}, {agent}", path, values.get("agents", {}).get(agent, {}))
        for name, path, values in documents
    ]
    return shared + own


def _for_every_agent(document: dict[str, Any]) -> dict[str, Any]:
    """A file's shared values. A misspelt agent that turns something off is kept, as a slip."""
    values = {key: value for key, value in document.items() if key not in ("v", "agents")}
    for agent, own in document.get("agents", {}).items():
        if agent not in AGENTS:
            from . import slips

            if slips.off_in_section(agent, own):
                values[f"agents.{agent}"] = own
    return values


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


def _team_layers(
    path: str, agent: str, refused: list[TimeawareError], unreadable: list[TimeawareError]
) -> list[Layer]:
    from . import team

    try:
        team.check_file(path)
        document = read_file(path)
    except TimeawareError as error:
        unreadable.append(error)
        return [(UNREADABLE, path, {"ledger": False})]
    layers = []
    for name, _, values in _layers([("project", path, document)], agent):
        kept, reasons = team.allowed(values, path)
        layers.append((name, path, kept))
        refused += reasons
    return layers
