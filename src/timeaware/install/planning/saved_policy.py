"""Plans the file of `setup --save-policy`: the choices of this run, each with a comment."""

import json
import os
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import Table

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError, usage_error
from timeaware.runtime.settings import keys

from .. import policy
from ..change import Change, Role, read
from ..request import Request
from . import settings_plan

HEADER = (
    "A timeaware policy. A flag overrides what it says.",
    "Apply it:  timeaware setup --policy FILE --yes",
    "Check it:  timeaware status --policy FILE",
)


def changes(path: Path, request: Request, agents: list[str]) -> list[Change]:
    if path.name == "-" or not path.parent.is_dir():
        raise usage_error("is not a file in a folder that exists", "Name another.", path)
    if os.path.lexists(path) and not request.force:
        raise TimeawareError("exists already", "Name another file, or add --force.", path)
    before, after = read(path), _text(request, agents).encode()
    summary = ["these choices, as a policy"]
    return [] if before == after else [Change(path, before, after, Role.SETTINGS, summary=summary)]


def _text(request: Request, agents: list[str]) -> str:
    chosen = {
        "v": policy.VERSION,
        "agents": agents,
        "scope": request.target.scope,
        **{name: getattr(request, name) for name in policy.CHOICES},
        "locked": request.policy.locked,
    }
    document = tomlkit.document()
    for line in HEADER:
        document.add(tomlkit.comment(line))
    for name, value in chosen.items():
        document.add(tomlkit.nl())
        document.add(tomlkit.comment(policy.KEYS[name].meaning))
        if value is None or (name == "agents" and not value):
            document.add(tomlkit.comment(f"{name} = {policy.KEYS[name].example}"))
        else:
            document.add(name, value)
    document.add("settings", _settings(request))
    return tomlkit.dumps(document)


def _settings(request: Request) -> Table:
    table = _table(request.settings.get("", {}))
    table.comment(policy.KEYS["settings"].meaning)
    if earlier := _earlier(request):
        table.add(tomlkit.comment("Set here before this run, and so not part of the policy:"))
        for line in earlier:
            table.add(tomlkit.comment(line))
    own = tomlkit.table(is_super_table=True)
    for agent, values in request.settings.items():
        if agent and values:
            own.add(agent, _table(values))
    return table.add("agents", own) if own else table


def _table(values: dict[str, Any]) -> Table:
    table = tomlkit.table()
    for key, value in values.items():
        table.add(key, tomlkit.item(value).comment(keys.KEYS[key].meaning))
    return table


def _earlier(request: Request) -> list[str]:
    """Lines for settings made before this run. They may be personal, so they are only comments."""
    given = {**request.settings.get("", {}), "agents": request.settings}
    named = settings_plan.flattened(given)
    stored = settings_plan.flattened(settings.read_file(str(request.target.settings)))
    return [
        f"{name} = {json.dumps(value)}"
        for name, value in stored.items()
        if name not in named and name.isprintable() and name.rpartition(".")[2] in keys.KEYS
    ]
