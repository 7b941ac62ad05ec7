"""One agent's manifest: what `platforms/<id>.toml` may say. An unknown key is an error."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from timeaware import resources

from .. import agents
from ..edits import KINDS, Edit
from ..machine import Target
from .switches import Switch

SKILL = {"template": "skill/SKILL.md", "is_skill": True}


@dataclass
class Manifest:
    id: str
    name: str
    binaries: list[str]
    folder: dict[str, list[str]]  # by scope, or by scope-os
    edit: list[Edit]
    next_step: str
    tested: str = ""
    shares_project_folder: bool = False  # so that folder is no sign of the agent
    oldest: str = ""
    command: dict[str, str] = field(default_factory=dict)  # by posix or windows
    shell: dict[str, list[list[str]]] = field(default_factory=dict)  # the agent's choices, in order
    probe: dict[str, Any] = field(default_factory=dict)  # a first prompt, for doctor
    switch: list[Switch] = field(default_factory=list)
    off_flags: list[str] = field(default_factory=list)  # switches that no file shows
    warning: dict[str, dict[str, str]] = field(default_factory=dict)  # a Finding, by scope

    def supports(self, target: Target) -> bool:
        return target.scope in self.folder

    def home(self, target: Target) -> Path:
        machine = target.machine
        choices = self.folder.get(f"{target.scope}-{machine.os}") or self.folder[target.scope]
        if target.is_system:
            return machine.system_path(choices[0])
        return machine.expand(choices, machine.project)

    def folders(self, target: Target) -> list[Path]:
        """Its home, and those of its profiles."""
        home = self.home(target)
        profiles = agents.function(self.id, "folders")
        return profiles(home, target.machine) if profiles else [home]

    def edits(self, scope: str) -> list[Edit]:
        return [edit for edit in self.edit if scope in edit.scopes]

    def has_hooks(self, scope: str) -> bool:
        return not all(edit.is_skill for edit in self.edits(scope))


@cache
def load(agent: str) -> Manifest:
    return parse(agent, (resources.PLATFORMS / f"{agent}.toml").read_text(encoding="utf-8"))


def parse(agent: str, text: str) -> Manifest:
    fields = tomli.loads(text)
    presets = {"hooks": fields.pop("hooks", {}), "skill": SKILL}
    fields["edit"] = [
        KINDS[kind](**presets.get(kind, {}) | edit)
        for edit in fields["edit"]
        for kind in [edit.pop("kind")]
    ]
    fields["switch"] = [Switch(**switch) for switch in fields.get("switch", [])]
    return Manifest(id=agent, **fields)
