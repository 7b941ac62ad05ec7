"""oh-my-pi keeps several homes side by side."""

from pathlib import Path

from ..machine import Machine
from .code import Code


def profiles(home: Path, machine: Machine) -> list[Path]:
    """The home and the profiles beside it. Only the user's folder, named `agent`, has any."""
    profiles = home.parent.glob("profiles/*/agent") if home.name == "agent" else []
    return [home, *sorted(profiles)]


CODE = Code(profiles=profiles)
