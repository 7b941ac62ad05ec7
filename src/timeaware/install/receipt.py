"""What setup remembers about one agent in one place. A hint: uninstall works without it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from timeaware.formats.document import Undo
from timeaware.runtime.base.errors import TimeawareError

from .change import Change, Role, read, towards
from .machine import Target

VERSION = 1


@dataclass
class Receipt:
    homes: list[str] = field(default_factory=list)  # the agent's folders that we wired
    undo: dict[str, Undo] = field(default_factory=dict)  # by resolved file
    skill_only: bool = False
    declined: bool = False


def load(target: Target, agent: str) -> Receipt:
    saved = read_record(_path(target, agent))
    defaults = asdict(Receipt())
    receipt = Receipt(**{k: v for k, v in saved.items() if type(v) is type(defaults.get(k, ...))})
    undos = receipt.undo.values()
    sound = all(isinstance(home, str) for home in receipt.homes) and all(
        isinstance(undo, dict) and all(isinstance(s, str | None) for s in undo.values())
        for undo in undos
    )
    return receipt if sound else Receipt()


def changes(target: Target, agent: str, receipt: Receipt) -> list[Change]:
    content = None if receipt == Receipt() else record(asdict(receipt))
    return towards(_path(target, agent), content, Role.RECEIPT)


def installed(target: Target) -> list[Path]:
    """The receipts of every agent that is wired, at any scope that shares these records."""
    saved = {path: read_record(path) for path in (target.records / "receipts").glob("*.json")}
    homes = {path: fields.get("homes") for path, fields in saved.items()}
    return [
        path
        for path, listed in homes.items()
        if isinstance(listed, list)
        and any(target.from_portable(str(home)).exists() for home in listed)
    ]


def record(fields: dict[str, Any]) -> bytes:
    return json.dumps({"v": VERSION, **fields}, indent=2).encode() + b"\n"


def read_record(path: Path) -> dict[str, Any]:
    """Nothing for a missing or damaged record. A newer release's is refused, not overwritten."""
    try:
        saved = dict(json.loads(read(path) or b"{}"))
        newer = saved.get("v", VERSION) > VERSION
    except (ValueError, TypeError, RecursionError):
        return {}
    if newer:
        raise TimeawareError("was written by a newer timeaware", "Upgrade timeaware.", path)
    return saved


def _path(target: Target, agent: str) -> Path:
    return target.records / "receipts" / f"{agent}.{target.key}.json"
