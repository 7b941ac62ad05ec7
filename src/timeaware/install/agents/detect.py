"""Finds agents by their programs and folders. None is started: some update themselves on start."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from timeaware import resources

from ..machine import Machine, Target
from . import code
from .manifest import Manifest, load


class Search(NamedTuple):
    """Where one agent was looked for."""

    id: str
    programs: list[str]
    folders: list[Path]
    is_present: bool


def searches(target: Target) -> list[Search]:
    return [
        Search(agent.id, agent.binaries, folders(agent, target), is_present(agent, target))
        for agent in map(load, resources.agent_ids())
    ]


def binary(manifest: Manifest, machine: Machine) -> str | None:
    folders = machine.environ.get("PATH", "").split(os.pathsep)
    if machine.is_wsl:  # WSL's PATH includes Windows', whose agents are another machine's.
        drives = re.escape(machine.system_path("/mnt").as_posix()) + "/[a-z](/|$)"
        folders = [folder for folder in folders if not re.match(drives, folder)]
    return next(filter(None, (machine.program(name, folders) for name in manifest.binaries)), None)


def folders(manifest: Manifest, target: Target) -> list[Path]:
    """The folders that show the agent is present: the user's, and those of the target's scope."""
    environ = dict(target.machine.environ)
    for name in manifest.borrowed_variables:
        environ.pop(name, None)
    targets = [Target(replace(target.machine, environ=environ), "user")]
    if target.is_system or (target.scope == "project" and not manifest.shares_project_folder):
        targets.append(target)
    return [f for each in targets if manifest.supports(each) for f in code.folders(manifest, each)]


def is_present(manifest: Manifest, target: Target) -> bool:
    has_folder = any(map(os.path.isdir, folders(manifest, target)))
    return has_folder or binary(manifest, target.machine) is not None
