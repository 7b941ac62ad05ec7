"""What was asked for: the flags, over a policy file."""

import argparse
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timeaware.runtime.base.errors import usage_error
from timeaware.runtime.settings import editing

from . import policy as policies
from .machine import Machine, Target
from .policy import Policy


@dataclass
class Request:
    target: Target
    named: list[str] = field(default_factory=list)
    declined: list[str] = field(default_factory=list)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by agent, or "" for all
    python: str | None = None
    skill_only: bool | None = None
    status_line: bool | None = None
    alerts: bool | None = None
    trust: bool = False
    prune: bool = False
    force: bool = False
    purge: bool = False
    read_only: bool = False  # for status and doctor, so a file need not be writable
    policy: Policy = field(default_factory=Policy)
    save_policy: Path | None = None


def from_options(options: argparse.Namespace, *, read_only: bool = False) -> Request:
    given = vars(options)
    named = given.get("policy")
    policy = policies.load(Path(os.path.expanduser(named))) if named else Policy()
    target = Target(Machine.current(given.get("root")), options.scope or policy.scope)
    target.check_usable()
    _check_fits(policy, target, pruning=bool(given.get("prune")))
    flagged = {name: given[name] for name in policies.CHOICES if given.get(name) is not None}
    saved = given.get("save_policy")
    return Request(
        target,
        named=policies.agent_ids(options.words) or policy.agents,
        settings=_settings(policy, given.get("set", []), target),
        force=given.get("force", False),
        purge=given.get("purge", False),
        read_only=read_only,
        policy=policy,
        save_policy=target.machine.cwd / os.path.expanduser(saved) if saved else None,
        **(policy.choices | flagged),
    )


def _check_fits(policy: Policy, target: Target, *, pruning: bool) -> None:
    if policy.locked and not target.is_system:
        raise usage_error("only a machine can lock settings", "Use system scope.", policy.path)
    # A policy that names nothing is more likely a failed download than a wish to remove all.
    if pruning and policy.path and policy == Policy(policy.path, settings={"": {}}):
        raise usage_error("names nothing, so --prune was refused", "Check the file.", policy.path)


def _settings(policy: Policy, assignments: list[str], target: Target) -> dict[str, dict[str, Any]]:
    settings = {agent: dict(values) for agent, values in policy.settings.items()}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise usage_error(
                f"--set takes KEY=VALUE, not {assignment!r}", "Try: --set preset=sparse"
            )
        settings.setdefault("", {}).update([editing.checked(key, value)])
    if target.is_system:
        for values in settings.values():
            editing.check_allowed("system", values)
    return settings
