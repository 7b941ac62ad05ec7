"""oh-my-pi keeps several homes side by side."""

from pathlib import Path

from ..machine import Machine
from .code import Code


def profiles(home: Path, machine: Machine) -> list[Path]:
    """Profiles lie beside its usual folder, `agent`. A project has none."""
    profiles = home.parent.glob("profiles/*/agent") if home.name == "agent" else []
    return [home, *sorted(profiles)]


CODE = Code(profiles=profiles)
