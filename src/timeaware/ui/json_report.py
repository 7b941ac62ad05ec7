"""The result of setup, uninstall or status as JSON. Fields are only ever added."""

import json
import platform
from typing import Any

from timeaware import __version__, resources
from timeaware.install.change import Change
from timeaware.install.status import Result

SCHEMA = 1


def as_json(result: Result, **more: object) -> str:
    agents = [
        {
            "id": agent.id,
            "state": agent.state,
            "changes": _changes(agent.changes),
            "next_step": " ".join(map(str, agent.problems)) or agent.advice,
            "warnings": list(map(str, agent.warnings)),
            "by_system": agent.by_system,
            "by_plugin": agent.plugin is not None,
        }
        for agent in result.agents
    ]
    errors = [
        {"agent": agent, "path": e.path, "message": e.problem, "fix": e.fix}
        for agent, e in result.errors
    ]
    report: dict[str, Any] = {
        "schema": SCHEMA,
        "version": __version__,
        "build": resources.build(),
        "host": platform.node(),
        "scope": result.scope,
        "dry_run": result.dry_run,
        "changed": result.changed,
        "agents": agents,
        "shared": _changes(result.shared),
        "warnings": result.warnings,
        "errors": errors,
    }
    if result.drift is not None:
        report["drift"] = [item._asdict() for item in result.drift]
    return json.dumps(report | more, indent=2)


def _changes(changes: list[Change]) -> list[dict[str, Any]]:
    return [
        {
            "path": str(change.path),
            "action": change.action,
            "diff": "".join(f"{line}\n" for line in change.diff()) or None,
        }
        for change in sorted(changes, key=lambda change: change.role, reverse=True)
    ]
