"""Codex runs a hook only once its hash is trusted in config.toml, under its file and position."""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

from timeaware.formats.document import Document
from timeaware.formats.text import KeyPath

from ...change import Role, read
from ...edits import Hooks
from ...finding import Finding, Findings
from ...machine import Target
from ..wiring import Wiring

STATE = ("hooks", "state")
HASHED_KEYS = ("type", "command", "timeout", "async", "statusMessage")
APPROVE = Finding(
    "Codex skips hooks until you trust them",
    "Approve ours under /hooks in Codex, or run setup with --trust.",
)
OFFER = Finding(
    "Approvals, Esc and a session's end need three more hooks, which Codex wants you to trust",
    "Notes go on without them. To add them, run setup with --trust.",
)


def after_edits(wiring: Wiring, folder: Path, findings: Findings) -> None:
    hooks = wiring.draft.opened(folder / "hooks.json")
    if hooks and wiring.with_hooks:
        _check_loadable(wiring, hooks, findings)
    if wiring.target.is_system:
        return  # Codex trusts managed hooks without asking.
    home = wiring.manifest.home(Target(wiring.target.machine, "user"))
    path = (home if wiring.target.scope == "project" else folder) / "config.toml"
    content = (read(path) or b"").decode(errors="replace")
    if (
        not wiring.with_hooks
        and not hooks
        and not any(digest in content for digest in _our_hashes(wiring))
    ):
        return
    config = wiring.draft.document(path, "toml", Role.CONSENT)
    ours_before, theirs_before = _handlers(wiring, folder, hooks.original if hooks else None)
    ours, theirs = _handlers(wiring, folder, hooks.value if hooks else None)
    for key in _outdated_keys(wiring, folder, config, ours_before):
        if key not in ours and (key not in theirs_before or key in ours_before):
            _withdraw(config, key)
    for old, new in zip(theirs_before, theirs, strict=True):
        _move(config, old, new)
    if wiring.with_hooks:
        _seek_trust(wiring, config, ours, findings)
    for key in _keys_from_another_home(wiring, folder, config):
        _withdraw(config, key)


def trust_hash(event: str, entry: dict[str, Any], matcher: object = None) -> str:
    """The hash by Codex's private recipe, as of 0.177.3. Tests and doctor check the recipe."""
    hashed = {key: value for key, value in entry.items() if key in HASHED_KEYS}
    if sys.platform == "win32" and "commandWindows" in entry:
        hashed["command"] = entry["commandWindows"]
    identity: dict[str, Any] = {"event_name": _snake(event), "hooks": [{"async": False, **hashed}]}
    if matcher is not None and event not in ("UserPromptSubmit", "Stop", "Interrupt"):
        identity["matcher"] = matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


def hooks_edit(wiring: Wiring) -> Hooks:
    edits = wiring.manifest.edits(wiring.target.scope)
    return next(edit for edit in edits if isinstance(edit, Hooks))


def _handlers(wiring: Wiring, folder: Path, value: Any) -> tuple[dict[str, str], list[str]]:
    """Our keys with their hashes, and everyone else's keys in order."""
    edit, ours, theirs = hooks_edit(wiring), {}, []
    for path, entry in edit.entries(value).items():
        if edit.is_ours(entry):
            matcher = value["hooks"][path[1]][path[2]].get("matcher")
            ours[_key(wiring, folder, path)] = trust_hash(str(path[1]), entry, matcher)
        else:
            theirs.append(_key(wiring, folder, path))
    return ours, theirs


def _outdated_keys(
    wiring: Wiring, folder: Path, config: Document, ours: dict[str, str]
) -> list[str]:
    """The keys that trust our entries in this file, even where the entry has been deleted."""
    hashes = _our_hashes(wiring)

    def is_for_this_file(key: str) -> bool:
        if not wiring.with_hooks:  # On uninstall, any spelling of the folder counts.
            return os.path.realpath(_file(key).parent) == os.path.realpath(folder)
        return _file(key) == folder / "hooks.json"

    return [
        key
        for key in _keys(config)
        if key in ours
        or (config.get(*STATE, key, "trusted_hash") in hashes and is_for_this_file(key))
    ]


def _keys_from_another_home(wiring: Wiring, folder: Path, config: Document) -> list[str]:
    """The keys that we trusted before the home was moved, unless a shared config needs them."""
    remembered = map(wiring.target.from_portable, wiring.draft.receipt.homes)
    # A home that this run wires for the first time is not in the receipt yet.
    wired = [folder, wiring.manifest.home(wiring.target), *remembered]
    here = set(map(os.path.realpath, wired))
    is_shared = not config.path.resolve().is_relative_to(wiring.target.machine.home.resolve())
    return [
        key
        for key in _keys(config)
        if config.recorded((*STATE, key, "trusted_hash"))
        and os.path.realpath(_file(key).parent) not in here
        and not (is_shared and os.path.exists(_file(key)))
    ]


def _keys(config: Document) -> list[str]:
    """The config's trust keys, last first, which is the order to remove them in."""
    state = config.get(*STATE)
    return [key for key in reversed(state) if "\0" not in key] if isinstance(state, dict) else []


def _file(key: str) -> Path:
    return Path(key.rsplit(":", 3)[0])


def _event(key: str) -> str:
    return key.rsplit(":", 3)[1]


def _our_hashes(wiring: Wiring) -> list[str]:
    edit = hooks_edit(wiring)
    return [
        trust_hash(event, edit.wanted(wiring.draft, event), **edit.matching(event))
        for event in edit.events
    ]


def _withdraw(config: Document, key: str) -> None:
    table, trust = (*STATE, key), (*STATE, key, "trusted_hash")
    config.ours += [key, config.get(*trust)]
    was_there = config.recorded(trust) and not config.made(table)
    config.remove(trust if was_there and config.get(*trust) else table)


def _move(config: Document, old: str, new: str) -> None:
    """Moves trust to a handler's new key, as when it moves up after ours leaves its group."""
    if old != new and (state := config.get(*STATE, old)):
        if config.get(*STATE, new) is not None:
            config.remove((*STATE, new), prune=False)
        config.add((*STATE, new), state)
        config.remove((*STATE, old), prune=False)


def _seek_trust(wiring: Wiring, config: Document, ours: dict[str, str], findings: Findings) -> None:
    missing = {
        key: digest
        for key, digest in ours.items()
        if config.get(*STATE, key, "trusted_hash") != digest
    }
    if any(re.search("[\ud800-\udfff]", key) for key in missing):
        problem = "Codex trusts a hook by its path, and this one is not UTF-8"
        findings.obstacles.append(Finding(problem, "Rename the folder, or use --scope system."))
    elif not wiring.draft.has_consent:
        _ask_for_consent(hooks_edit(wiring), set(ours), set(missing), findings)
    elif missing:
        config.track()
        for key, digest in missing.items():
            config.put((*STATE, key, "trusted_hash"), digest)
    if any(config.get(*STATE, key, "enabled") is False for key in ours):
        problem = f"{config.path}: one of our hooks has enabled = false"
        findings.obstacles.append(Finding(problem, "Switch it on under /hooks in Codex."))
    theirs = config.get("hooks")
    if isinstance(theirs, dict) and set(theirs) - {"state"} and wiring.target.scope == "user":
        problem = f"{config.path} has hooks too, so Codex will warn that it loads both forms"
        findings.warnings.append(
            Finding(problem, "All of them run. Move them to hooks.json to end the warning.")
        )


def _ask_for_consent(edit: Hooks, ours: set[str], untrusted: set[str], findings: Findings) -> None:
    optional = set(map(_snake, edit.need_consent))
    if set(map(_event, untrusted)) - optional:
        findings.obstacles.append(APPROVE)
        findings.wants_consent = True
    elif optional - set(map(_event, ours - untrusted)):
        findings.warnings.append(OFFER)
        findings.wants_consent = True


def _check_loadable(wiring: Wiring, hooks: Document, findings: Findings) -> None:
    entries = hooks_edit(wiring).entries(hooks.value).values()
    unknown_keys = set(hooks.value) - {"hooks", "description"}
    faults = {
        "it starts with a byte order mark": hooks.has_bom,
        "its top level may hold only hooks and description": bool(unknown_keys),
        "a handler has no type": any(not isinstance(e, dict) or "type" not in e for e in entries),
        "a timeout is not a whole number": any(
            isinstance(e, dict) and not isinstance(e.get("timeout"), int | None) for e in entries
        ),
    }
    for fault in (fault for fault, found in faults.items() if found):
        problem = f"{hooks.path}: Codex ignores this whole file, since {fault}"
        findings.obstacles.append(Finding(problem, "Correct that, and Codex will load it."))


def _key(wiring: Wiring, folder: Path, path: KeyPath) -> str:
    # Codex resolves links in $CODEX_HOME, but not in its default folder or at the file itself.
    machine = wiring.target.machine
    default = folder == machine.home / ".codex" and not machine.environ.get("CODEX_HOME")
    named = wiring.target.scope == "user" and not default
    file = (folder.resolve() if named else folder) / "hooks.json"
    return f"{file}:{_snake(str(path[1]))}:{path[2]}:{path[4]}"


def _snake(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
