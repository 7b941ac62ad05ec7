"""`doctor --live`: a real agent, one prompt, and a scripted model that sees what it is sent."""

from dataclasses import dataclass, field
from typing import Literal

from timeaware.install.finding import Finding


@dataclass(frozen=True)
class LiveCheck:
    id: str
    name: str
    outcome: Literal["arrived", "missing", "skipped"]
    note: str | None = None  # as it stood in the agent's request
    reason: str | None = None  # why the note is missing, or the check was skipped
    causes: list[Finding] = field(default_factory=list)  # the likely causes of a missing note
    in_empty_folder: bool = False  # The agent does not trust the working folder.
    baseline_added: bool = False  # The settings alone give a first prompt no note.
