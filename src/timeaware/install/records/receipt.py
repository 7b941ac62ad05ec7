"""What setup remembers about one agent in one place. A hint: uninstall works without it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from timeaware.formats.document import Undo

from .. import record_format
from ..change import Change
from ..machine import Target
from ..record_format import RECEIPT


@dataclass
class Receipt:
    homes: list[str] = field(default_factory=list)  # the agent's folders that we wired
    undo: dict[str, Undo] = field(default_factory=dict)  # by resolved file
    skill_only: bool = False
    status_line: bool = False
    declined: bool = False
    found_empty: list[str] = field(default_factory=list)  # folders that were there before our files


def load(target: Target, agent: str) -> Receipt:
    fields = target.stored.load(path_of(target, agent), RECEIPT)
    fields.pop("project", None)
    return Receipt(**fields)


def changes(target: Target, agent: str, receipt: Receipt) -> list[Change]:
    fields = None if receipt == Receipt() else asdict(receipt) | target.about
    return record_format.changes(path_of(target, agent), fields) + _share_undo(target, agent)


def installed(target: Target) -> list[Path]:
    """The receipts of every agent that is wired, at any scope that shares these records."""
    return [
        path
        for path in target.records.glob("receipts/*.json")
        if any(
            target.from_portable(home).exists()
            for home in target.stored.load(path, RECEIPT).get("homes", [])
        )
    ]


def _share_undo(target: Target, agent: str) -> list[Change]:
    """Copies undo records to other scopes' receipts, so the last to leave a file can undo all."""
    own_path, own = path_of(target, agent), load(target, agent).undo
    found = []
    for path in sorted(set(own_path.parent.glob(f"{agent}.*.json")) - {own_path}):
        fields = target.stored.load(path, RECEIPT)
        theirs = fields.get("undo", {})
        merged = {
            file: _of_containers(undo, own.get(file, {})) | undo for file, undo in theirs.items()
        }
        if merged != theirs:
            found += record_format.changes(path, fields | {"undo": merged})
    return found


def _of_containers(inner: Undo, known: Undo) -> Undo:
    """The records in `known` for the containers that hold the additions in `inner`."""
    added = [json.loads(key) for key in inner]
    containers = {json.dumps(path[:depth]) for path in added for depth in range(len(path))}
    return {key: source for key, source in known.items() if key in containers}


def path_of(target: Target, agent: str) -> Path:
    return target.own_record(target.records / "receipts", f"{agent}.*.json", RECEIPT)
