"""One agent's manifest: what `platforms/<id>.toml` may say. An unknown key is an error."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from timeaware import resources

from ..edits import KINDS, Edit, File
from ..edits.status_line import StatusLine
from ..finding import Finding
from ..machine import SCOPES, Machine, Target

SKILL = {"template": "skill/SKILL.md", "is_skill": True}


class Switch(NamedTuple):
    """A setting that turns our hooks off.

    A switch is on when the value meets its one condition or, with none, when the value is set.
    """

    problem: str
    fix: str
    # Each pattern starts with {user}, {project}, {system}, {managed}, {root}, $VAR or /.
    files: list[str] = []
    syntax: str = "json"  # or "plist"; or "ownership", on for a file that is not root's alone
    key: list[str] = []  # a step may give other names: "new|old"
    variable: str = ""
    registry: str = ""  # a key under HKEY_LOCAL_MACHINE whose Settings value is JSON
    equals: bool | str | None = None  # text is compared without regard to case
    unless: Any = None
    default: Any = None  # what the agent takes a missing key for
    lists: str = ""  # on for true, or for a list with an item that matches this pattern
    omits: str = ""  # on for a list without this item
    excused_by: dict[str, Any] = {}  # off if the same file has one of these keys and values
    scopes: list[str] = list(SCOPES)
    situational: bool = False  # depends on this folder or terminal, so only doctor checks
    spares_plugin: bool = False  # the hooks of our Claude Code plugin still run
    refuses: bool = False  # setup leaves the agent alone
    holds_midrun: bool = False  # only holds notes back until a prompt, with midrun=auto

    def is_on(self, value: Any) -> bool:
        if value is None:
            value = self.default
        if self.unless is not None:
            return bool(value != self.unless)
        if isinstance(self.equals, str):
            return str(value).strip().lower() == self.equals
        if self.equals is not None:
            return value is self.equals
        if self.lists:
            listed = value if isinstance(value, list) else []
            return value is True or any(fnmatchcase(str(item), self.lists) for item in listed)
        if self.omits:
            return isinstance(value, list) and self.omits not in value
        return value not in (None, False, "", "0", "false", [], {})


class ManagedSettings(NamedTuple):
    """An administrator's settings, which outrank the flags that select a scripted model."""

    files: list[str]  # patterns, as in a switch
    syntax: str = "json"
    registry: str = ""  # a Windows registry key, of the machine or the user
    harmless: list[str] = []  # top-level keys that redirect nothing


class Manifest(NamedTuple):
    id: str
    name: str
    binaries: list[str]
    folder: dict[str, list[str]]  # by scope, or by scope-os
    edit: list[Edit]
    next_step: str
    tested: str = ""
    shares_project_folder: bool = False  # If so, that folder is no sign of the agent.
    ignores_parent_folders: bool = False  # If so, a project's hooks miss its subfolders.
    borrowed_variables: list[str] = []  # another agent's variables, ignored in detection
    oldest: str = ""
    scratch_variable: str = ""  # moves the agent's folder aside while --version writes there
    command: dict[str, str] = {}  # by posix or windows
    shell: dict[str, list[list[str]]] = {}  # the shells that the agent tries, in order
    probe: dict[str, Any] = {}  # a first prompt, for doctor
    switch: list[Switch] = []
    off_flags: list[str] = []  # switches that no file shows
    managed: list[ManagedSettings] = []  # Any that is present rules out a live check.
    no_live_check: str = "timeaware has no way to point it at a scripted model"
    status_line: StatusLine | File | None = None
    warning: dict[str, Finding] = {}  # by scope

    def supports(self, target: Target) -> bool:
        return target.scope in self.folder

    def home(self, target: Target) -> Path:
        machine = target.machine
        choices = self._choices(target.scope, machine)
        if target.is_system:
            return machine.system_path(choices[0])
        return machine.expand(choices, machine.project)

    def managed_folder(self, machine: Machine) -> Path:
        """The folder of an administrator's settings, where that is not the folder of hooks."""
        return machine.system_path(self._choices("managed", machine)[0])

    def _choices(self, name: str, machine: Machine) -> list[str]:
        return self.folder.get(f"{name}-{machine.os}") or self.folder[name]

    def edits(self, scope: str) -> list[Edit]:
        return [edit for edit in self.edit if scope in edit.scopes]

    def has_hooks(self, scope: str) -> bool:
        return not all(edit.is_skill for edit in self.edits(scope))


@cache
def load(agent: str) -> Manifest:
    return parse(agent, (resources.PLATFORMS / f"{agent}.toml").read_text(encoding="utf-8"))


def parse(agent: str, text: str) -> Manifest:
    fields = tomli.loads(text)
    defaults = {
        "hooks": {"command": fields.get("command", {}), **fields.pop("hooks", {})},
        "skill": SKILL,
    }
    slots = {"AGENT": agent, "NAME": fields["name"]}
    fields["edit"] = [_edit(table, defaults, slots) for table in fields["edit"]]
    fields["switch"] = [Switch(**table) for table in fields.get("switch", [])]
    fields["managed"] = [ManagedSettings(**table) for table in fields.get("managed", [])]
    if table := fields.get("status_line"):
        fields["status_line"] = File(**table) if "template" in table else StatusLine(**table)
    warnings = fields.get("warning", {})
    fields["warning"] = {scope: Finding(**table) for scope, table in warnings.items()}
    return Manifest(id=agent, **fields)


def _edit(table: dict[str, Any], defaults: dict[str, Any], slots: dict[str, str]) -> Edit:
    kind = table.pop("kind")
    if KINDS[kind] is File:
        table["values"] = {**slots, **table.get("values", {})}
    return KINDS[kind](**{**defaults.get(kind, {}), **table})
