"""A policy: setup's choices in a file, so that every machine gets the same."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from timeaware import resources
from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError, suggestion, usage_error
from timeaware.runtime.settings import LARGEST_FILE, editing, keys

from .change import check_size, read
from .machine import SCOPES

VERSION = 1


class Key(NamedTuple):
    kind: type
    example: str
    meaning: str  # its comment in a saved policy


# Each choice is also a flag of setup, with None as its default, and a field of Request.
CHOICES = {
    "trust": Key(bool, "true", "Approve our hooks, and no others, in Codex."),
    "prune": Key(bool, "true", "Remove the agents and settings that this file does not name."),
    "skill_only": Key(bool, "true", "Install the skill and no hooks."),
    "status_line": Key(bool, "true", "Show a status line in the agents that have a place for one."),
    "alerts": Key(bool, "true", "Call the person when a session needs them, with no watch open."),
    "python": Key(str, '"/usr/bin/python3"', "The interpreter that hooks run on."),
}
KEYS = {
    "v": Key(int, "1", "The version of this format."),
    "agents": Key(list, '["claude", "codex"]', "Leave this out to take those found on each host."),
    "scope": Key(str, '"user"', "Whom it is for: user, project or system."),
    **CHOICES,
    "locked": Key(list, '["ledger", "retention"]', "At system scope: what no user can override."),
    "settings": Key(dict, '{ preset = "sparse" }', "`timeaware config` lists them."),
}


class Policy(NamedTuple):
    path: Path | None = None  # None where no policy was given
    agents: list[str] = []
    scope: str = "user"
    choices: dict[str, Any] = {}
    locked: list[str] | None = None
    settings: dict[str, dict[str, Any]] = {}  # by agent, or "" for all


def load(path: Path) -> Policy:
    try:
        content = _read_stdin() if path == Path("-") else read(path)
        if content is None:
            raise TimeawareError("there is no such file", "Check the path after --policy.")
        check_size(path, len(content))
        given = Document(path, content, "toml").value or {}
        if isinstance(given.get("scope"), str):
            given["scope"] = given["scope"].strip().lower()
        _check(given)
        return Policy(
            path,
            agent_ids(given.get("agents", [])),
            given.get("scope", "user"),
            {name: given[name] for name in CHOICES if name in given},
            _locked(given["locked"]) if "locked" in given else None,
            _settings(given.get("settings", {})),
        )
    except TimeawareError as error:
        raise usage_error(error.problem, error.fix, path) from None


def agent_ids(typed: list[object]) -> list[str]:
    return list(dict.fromkeys(map(resources.known_agent, _names(typed))))


def _locked(typed: list[object]) -> list[str]:
    return list(dict.fromkeys(map(editing.known_key, _names(typed))))


def _names(typed: list[object]) -> list[str]:
    return [name for word in typed for name in str(word).replace(",", " ").split()]


def _read_stdin() -> bytes:
    if sys.stdin is None:
        raise TimeawareError("standard input is closed", "Pipe the policy in, or name its file.")
    return sys.stdin.buffer.read(LARGEST_FILE + 1)


def _check(given: dict[str, Any]) -> None:
    if not given:  # A failed download leaves an empty file, which every host would comply with.
        fix = f"Fetch it again. For a policy of the defaults, write: v = {VERSION}"
        raise TimeawareError("the policy is empty", fix)
    if isinstance(given.get("v"), int) and given["v"] != VERSION:
        raise TimeawareError("is for a newer timeaware", "Upgrade timeaware.")
    for key, value in given.items():
        if key not in KEYS:
            fix = f"{suggestion(key, list(KEYS))}Its keys are {', '.join(KEYS)}."
            raise TimeawareError(f"{key!r} is not a policy key", fix)
        if not isinstance(value, KEYS[key].kind):
            fix = f"Write it as in: {key} = {KEYS[key].example}"
            raise TimeawareError(f"{key} has the wrong type", fix)
    if given.get("scope", "user") not in SCOPES:
        raise TimeawareError("scope is not user, project or system", "Choose one of those.")
    if "agents" in given and not _names(given["agents"]):
        fix = "Name some, or leave it out to take those detected."
        raise TimeawareError("agents is empty", fix)


def _settings(table: dict[str, Any]) -> dict[str, dict[str, Any]]:
    shared = dict(table)
    own = shared.pop("agents", {})
    if not isinstance(own, dict) or not all(isinstance(values, dict) for values in own.values()):
        fix = "Write it as [settings.agents.pi]"
        raise TimeawareError("settings.agents is not a table of agents", fix)
    layers = {"": shared, **{resources.known_agent(agent): values for agent, values in own.items()}}
    # A line added at the end of the file lands in the last table.
    only_ours = KEYS.keys() - keys.KEYS.keys()  # `alerts` is a setting too.
    if misplaced := [key for values in layers.values() for key in values if key in only_ours]:
        fix = "It is a key of the policy itself: move it above [settings]."
        raise TimeawareError(f"there is no setting {misplaced[0]!r}", fix)
    return {
        agent: dict(editing.checked(*pair) for pair in values.items())
        for agent, values in layers.items()
    }
