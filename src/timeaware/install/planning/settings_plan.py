"""Plans the changes to a scope's settings: those asked for, its locks, and what is pruned."""

import json
from pathlib import Path
from typing import Any

from timeaware.runtime import settings
from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TooNew
from timeaware.runtime.settings import editing, team

from ..change import Change, Role, check_size, read
from ..machine import Target
from ..request import Request

Layers = dict[str, dict[str, Any]]  # by agent, or "" for all
PERSONAL = (
    "Settings are yours, not the project's: they hold in every project. "
    "For the team's, run: timeaware config --scope project"
)


def changes(request: Request) -> list[Change]:
    target, wanted = request.target, _asked_for(request)
    if request.policy.locked is not None:
        wanted[""] = {**wanted.get("", {}), settings.LOCKED: request.policy.locked or None}
    if target.is_system and request.prune and not request.read_only and _is_damaged(target):
        return [_written_anew(target.settings, wanted)]
    if target.scope != "project":
        return _changes(target.settings, wanted, kept=wanted if request.prune else None)
    # At project scope, setup writes to the person's own file, so only the team's file is pruned.
    found = _changes(target.settings, wanted, kept=None)
    if request.prune:
        shared = target.machine.project / paths.TEAM_SETTINGS
        team.check_file(str(shared))
        found += _changes(shared, {}, kept=wanted)
    return found


def warnings(request: Request) -> list[str]:
    asked = dict.fromkeys(key for values in _asked_for(request).values() for key in values)
    if request.target.is_system or not asked:
        return []
    sources = settings.load(install=str(request.target.install)).sources
    found = [
        f"{key} is locked by this machine's policy, so your value has no effect."
        for key in asked
        if sources[key] == settings.LOCKED
    ]
    return [*found, PERSONAL] if request.target.scope == "project" else found


def in_force(target: Target) -> settings.Settings:
    """The settings as a hook here would read them. At system scope, the machine's file alone."""
    if target.is_system:
        return settings.from_files({"machine": str(target.settings)}, "")
    return settings.load("", str(target.install), str(target.machine.cwd))


def differences(change: Change) -> dict[str, tuple[Any, Any]]:
    """Each value before and after, by its dotted name. None stands for one that is not set."""
    before, after = (flattened(document) for document in change.ours)
    names = [name for name in before | after if before.get(name, ...) != after.get(name, ...)]
    return {name: (before.get(name), after.get(name)) for name in names}


def flattened(document: dict[str, Any]) -> dict[str, Any]:
    return {
        f"agents.{agent}.{key}" if agent else key: value
        for agent, values in _layers(document).items()
        for key, value in values.items()
    }


def shown(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _asked_for(request: Request) -> Layers:
    """`--alerts` is short for a setting."""
    flagged = {} if request.alerts is None else {"alerts": request.alerts}
    return {**request.settings, "": {**request.settings.get("", {}), **flagged}}


def _layers(document: dict[str, Any]) -> Layers:
    shared = {key: value for key, value in document.items() if key not in ("v", "agents")}
    return {**document.get("agents", {}), "": shared}


def _changes(path: Path, wanted: Layers, *, kept: Layers | None) -> list[Change]:
    """Writes the wanted values to a settings file. With `kept`, removes all that it lacks."""
    if kept is None and not any(wanted.values()):
        return []
    before = after = read(path)
    check_size(path, len(before or b""))
    old = settings.parse_file(before, str(path))
    unwanted = {} if kept is None else _all_but(kept, old)
    for agent, values in [*unwanted.items(), *wanted.items()]:
        after = editing.with_values(after, str(path), values, agent) if values else after
    if after == before:
        return []
    # A settings file is ours, so its diff hides nothing that changes.
    ours = [old, settings.parse_file(after, str(path))]
    change = Change(path, before, after, Role.SETTINGS, syntax="json", ours=ours)
    change.back_up = any(unwanted.values())
    change.summary = [
        f"takes out {name}" if value is None else f"{name} = {shown(value)}"
        for name, (_, value) in differences(change).items()
    ]
    return [change]


def _is_damaged(target: Target) -> bool:
    return any(not isinstance(error, TooNew) for error in in_force(target).unreadable)


def _written_anew(path: Path, wanted: Layers) -> Change:
    """Replaces a damaged settings file. A prune would have kept nothing of it anyway."""
    after: bytes | None = b"{}\n"
    for agent, values in wanted.items():
        after = editing.with_values(after, str(path), values, agent) if values else after
    summary = ["writes it anew, since it is damaged"]
    return Change(path, read(path), after, Role.SETTINGS, back_up=True, summary=summary)


def _all_but(kept: Layers, document: dict[str, Any]) -> Layers:
    return {
        agent: {
            key: None for key in map(settings.key_name, values) if key not in kept.get(agent, {})
        }
        for agent, values in _layers(document).items()
    }
