"""Makes a system install readable by every user, a need that root would never notice."""

import os
import shlex
import stat
from collections.abc import Iterable
from pathlib import Path

from ..change import Change, Role, files_under
from ..finding import Finding
from ..machine import Target
from ..records import folders
from .agent_plan import AgentPlan


def open_to_all(target: Target, agents: list[AgentPlan]) -> list[Change]:
    """Makes our files readable. An administrator's may hold keys, so it is only reported."""
    if target.machine.os == "windows":
        return []
    made, changes = folders.made(target), {}
    installed = files_under(target.install)
    for agent in agents:
        if agent.is_leaving or agent.error or not agent.supported:
            continue
        needed = agent.wiring.draft.touched + (installed if agent.needs_runtime else [])
        for path, mode in _closed(needed, target).items():
            if _is_ours(path, target, made):
                changes[path] = _opening(path, mode)
            else:
                agent.findings.obstacles.append(_obstacle(path, target))
    # Locked settings bind users' own installs too, so the file is opened even with no agent.
    for path, mode in _closed([target.settings], target).items():
        if _is_ours(path, target, made):
            changes[path] = _opening(path, mode)
    return list(changes.values())


def _closed(files: Iterable[Path], target: Target) -> dict[Path, int]:
    """The files, and folders above them, that others cannot read, each with an open mode."""
    root = target.machine.root or Path("/")
    steps = {step for file in files for step in (file, *file.parents)}
    found = {}
    for path in sorted(steps - {root, *root.parents}):
        if os.path.exists(path):
            mode = stat.S_IMODE(path.stat().st_mode)
            needed = 0o005 if path.is_dir() else 0o004
            if mode & needed != needed:
                found[path] = mode | (0o055 if path.is_dir() or mode & 0o100 else 0o044)
    return found


def _is_ours(path: Path, target: Target, made: set[Path]) -> bool:
    """Whether the resolved path is ours, so that no link in our name opens another's file."""
    real = path.resolve()
    return real in made or "timeaware" in target.portable(real)


def _opening(path: Path, mode: int) -> Change:
    return Change(path, b"", b"", Role.ACCESS, mode)


def _obstacle(path: Path, target: Target) -> Finding:
    fix = f"If it holds no secret, run: chmod go+rX {shlex.quote(str(path))}"
    return Finding(f"{target.portable(path)}: other users cannot read it", fix)
