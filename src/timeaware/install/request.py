"""What was asked for: the flags, over a policy file."""

import argparse
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from timeaware import resources
from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError, suggestion, usage_error
from timeaware.runtime.settings import LARGEST_FILE, editing

from .change import check_size, read
from .machine import SCOPES, Machine, Target

POLICY_KEYS = {
    "v": (int, "1"),
    "agents": (list, '["claude", "codex"]'),
    "scope": (str, '"user"'),
    "trust": (bool, "true"),
    "settings": (dict, '{ preset = "sparse" }'),
}


@dataclass
class Request:
    target: Target
    named: list[str] = field(default_factory=list)
    declined: list[str] = field(default_factory=list)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # by agent, or "" for all
    python: str | None = None
    skill_only: bool | None = None
    trust: bool = False
    force: bool = False
    purge: bool = False
    read_only: bool = False  # for status and doctor, so a file need not be writable


def from_options(options: argparse.Namespace, *, read_only: bool = False) -> Request:
    given = vars(options)
    policy = read_policy(Path(given["policy"]).expanduser()) if given.get("policy") else {}
    settings = policy.get("settings", {})
    for assignment in given.get("set", []):
        key, equals, value = assignment.partition("=")
        if not equals:
            raise usage_error(
                f"--set takes KEY=VALUE, not {assignment!r}", "Try: --set preset=sparse"
            )
        settings.setdefault("", {}).update([editing.checked(key, value)])
    target = Target(
        Machine.current(given.get("root")), options.scope or policy.get("scope", "user")
    )
    target.check_usable()
    return Request(
        target,
        named=_agents(options.words) or policy.get("agents", []),
        settings=settings,
        python=given.get("python"),
        skill_only=given.get("skill_only"),
        trust=given.get("trust") or policy.get("trust", False),
        force=given.get("force", False),
        purge=given.get("purge", False),
        read_only=read_only,
    )


def read_policy(path: Path) -> dict[str, Any]:
    try:
        content = _read_stdin() if path == Path("-") else read(path)
        if content is None:
            raise TimeawareError("there is no such file", "Check the path after --policy.")
        check_size(path, len(content))
        return _checked(Document(path, content, "toml").value)
    except TimeawareError as error:
        raise usage_error(error.problem, error.fix, path) from None


def _read_stdin() -> bytes:
    if sys.stdin is None:
        raise TimeawareError("standard input is closed", "Pipe the policy in, or name its file.")
    return sys.stdin.buffer.read(LARGEST_FILE + 1)


def _checked(policy: dict[str, Any]) -> dict[str, Any]:
    for key, value in policy.items():
        if key not in POLICY_KEYS:
            fix = f"{suggestion(key, list(POLICY_KEYS))}It has agents, scope, trust and settings."
            raise TimeawareError(f"{key!r} is not a policy key", fix)
        kind, example = POLICY_KEYS[key]
        if not isinstance(value, kind):
            raise TimeawareError(f"{key} has the wrong type", f"Write it as in: {key} = {example}")
    if policy.get("v", 1) != 1:
        raise TimeawareError("is for a newer timeaware", "Upgrade timeaware.")
    if policy.get("scope", "user") not in SCOPES:
        raise TimeawareError("scope is not user, project or system", "Choose one of those.")
    if policy.get("agents") == []:
        raise TimeawareError(
            "agents is empty", "Name some, or leave it out to take those detected."
        )
    shared = dict(policy.get("settings", {}))
    own = shared.pop("agents", {})
    if not isinstance(own, dict) or not all(isinstance(values, dict) for values in own.values()):
        raise TimeawareError(
            "settings.agents is not a table of agents", "Write it as [settings.agents.pi]"
        )
    layers = {"": shared, **{resources.known_agent(agent): values for agent, values in own.items()}}
    settings = {
        agent: dict(editing.checked(*pair) for pair in values.items())
        for agent, values in layers.items()
    }
    return {**policy, "agents": _agents(policy.get("agents", [])), "settings": settings}


def _agents(typed: list[object]) -> list[str]:
    names = (name for word in typed for name in str(word).replace(",", " ").split())
    return list(dict.fromkeys(map(resources.known_agent, names)))
