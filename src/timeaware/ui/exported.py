"""`timeaware export` as text and as JSON."""

import json
from dataclasses import asdict

from timeaware import __version__
from timeaware.install.export import Export
from timeaware.install.machine import Target
from timeaware.runtime.base.table import printable
from timeaware.terminal import paint, tilde, wrap

from .json_report import SCHEMA


def as_text(exports: list[Export], target: Target) -> str:
    arguments = " ".join(export.id for export in exports) + target.scope_flag
    ending = (
        "Once the entries are in, setup leaves them alone. It still installs the runtime that they "
        f"call, and says if an agent wants your approval: timeaware setup {arguments}"
    )
    return "\n\n".join([*(block for export in exports for block in _blocks(export)), wrap(ending)])


def as_json(exports: list[Export], target: Target) -> str:
    about = {"schema": SCHEMA, "version": __version__, "scope": target.scope}
    return json.dumps({**about, "agents": list(map(asdict, exports))}, indent=2)


def _blocks(export: Export) -> list[str]:
    blocks = []
    for config in export.configs:
        title = printable(f"{export.name}: merge this into {tilde(config.path)}")
        blocks += [paint(title, "bold"), config.text.strip("\n")]
    blocks += map(wrap, export.notes)
    if export.files:
        title = paint(f"{export.name}: setup drops these files (--json has their text)", "bold")
        paths = (printable(f"  {tilde(file.path)}") for file in export.files)
        blocks.append("\n".join([title, *paths]))
    return blocks
