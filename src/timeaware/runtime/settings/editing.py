"""Checks and writes settings. Unlike the hook, this refuses a bad value and says why."""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from typing import Any

from .. import AGENTS, settings
from ..base import clock, files, paths
from ..base.errors import TimeawareError, suggestion, usage_error
from . import file, keys, machine_state, team


def known_key(typed: str) -> str:
    key = settings.key_name(typed)
    if key.count(".") == 1 and (agent := typed.removeprefix("agents.")) not in (typed, *AGENTS):
        raise usage_error(f"there is no agent {agent!r}", suggestion(agent, list(AGENTS)).strip())
    if key not in keys.KEYS:
        fix = f"{suggestion(key, list(keys.KEYS))}`timeaware config` lists the settings."
        raise usage_error(f"there is no setting {typed!r}", fix)
    return key


def checked(typed: str, given: object) -> tuple[str, object]:
    """The key and the value as the file holds them."""
    key = known_key(typed)
    try:
        return key, keys.stored(keys.KEYS[key].parse(given))
    except ValueError as error:
        known = clock.zone_spellings() if key == "timezone" else list(keys.KEYS[key].choices)
        nearest = suggestion(str(given).replace(" ", "_"), known)
        raise usage_error(f"bad value for {key}: {error}", nearest.strip()) from None


def problems(chosen: settings.Settings) -> list[TimeawareError]:
    """Each file and value that the hook cannot follow."""
    found = chosen.unreadable + chosen.refused
    for where, key, value in chosen.ignored:
        try:
            checked(key, value)
        except TimeawareError as error:
            found.append(TimeawareError(error.problem, error.fix or "Correct or remove it.", where))
    return found


def consequence(chosen: settings.Settings) -> str:
    """What a slip in the settings means until it is mended."""
    if not chosen.enabled:
        return "Until then, timeaware is silent and records nothing."
    if not chosen.ledger:
        return "Until then, nothing is recorded here."
    return "Until then, it counts as off if it may have meant that, and nothing old is deleted."


def with_values(
    content: bytes | None, path: str, values: dict[str, Any], agent: str = ""
) -> bytes | None:
    """The file's content with these values, where None removes one. All else is kept."""
    old = settings.parse_file(content, path)
    new = json.loads(json.dumps(old))
    layer = new.setdefault("agents", {}).setdefault(agent, {}) if agent else new
    for key, value in values.items():
        for spelling in [typed for typed in layer if settings.key_name(typed) == key]:
            if spelling != key or value is None:
                del layer[spelling]
        if value is not None:
            layer[key] = value
    if agent and not layer:
        del new["agents"][agent]
        if not new["agents"]:
            del new["agents"]
    if new == old:
        return content
    return file.content_of(new)


def check_allowed(scope: str, values: dict[str, Any]) -> None:
    """Refuses values that this scope's file may not hold."""
    for key, value in values.items():
        if scope == "project" and value is not None and (why := team.why_forbidden(key, value)):
            raise usage_error(why, team.FIX)
    if scope == "system" and machine_state.is_one_folder(values.get("state_dir")):
        raise usage_error(machine_state.ONE_FOLDER, machine_state.A_FOLDER_EACH)


def locked_error(key: str, machine_file: str) -> TimeawareError:
    problem = f"{key} is locked by this machine's policy"
    return TimeawareError(problem, "Ask its administrator.", machine_file)


def update(path: str, scope: str, values: dict[str, Any], agent: str = "") -> None:
    check_allowed(scope, values)
    if scope == "user":
        refuse_foreign_home()
    if scope == "project":
        team.check_file(path)
    path = os.path.realpath(path)
    settings.read_file(path)
    if scope == "system":
        _make_machine_folder(os.path.dirname(path))
    if is_read_only(path):
        raise TimeawareError("is read-only", "Change it where it is managed.", path)
    with files.Lock(f"{path}.lock", wait=10, temporary=True):
        before = files.read(path)
        after = with_values(before, path, values, agent)
        if after is not None and after != before:
            files.replace(path, after, 0o644, careful=True)
            if scope == "system" and before is None:
                os.chmod(path, 0o644)


def unset(path: str, scope: str, typed: str, agent: str) -> str:
    """Removes a key from the file, even a misspelt one, and returns its name."""
    if scope == "project":
        team.check_file(path)
    document = settings.read_file(path)
    layer = document.get("agents", {}).get(agent, {}) if agent else document
    if typed in ("v", "agents") or settings.key_name(typed) not in map(settings.key_name, layer):
        return known_key(typed)
    update(path, scope, {settings.key_name(typed): None}, agent)
    return settings.key_name(typed)


def _make_machine_folder(folder: str) -> None:
    """Creates the folder so that every user can read it, whatever root's umask."""
    umask = os.umask(0o022)
    try:
        with suppress(PermissionError):
            os.makedirs(folder, exist_ok=True)
    finally:
        os.umask(umask)
    if not os.access(folder, os.W_OK):
        fix = "System scope needs root or an administrator."
        raise TimeawareError("cannot be written", fix, folder)


def is_read_only(path: str) -> bool:
    """Goes by the file's mode even for root, since the mode says what the owner wants."""
    return os.path.exists(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def refuse_foreign_home() -> None:
    if sys.platform != "win32" and paths.in_foreign_home(paths.home()):
        import pwd

        uid = os.stat(paths.home()).st_uid
        owner = next((user.pw_name for user in pwd.getpwall() if user.pw_uid == uid), f"'#{uid}'")
        fix = f"Run it as that user: sudo -Hu {owner} timeaware ..."
        raise TimeawareError("is another user's home", fix, paths.home())
