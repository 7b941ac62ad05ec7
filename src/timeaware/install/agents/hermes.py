"""Hermes keeps several homes side by side."""

from pathlib import Path

from ..machine import Machine
from .code import Code


def profiles(home: Path, machine: Machine) -> list[Path]:
    """The home and each profile, which has a config and plugins of its own."""
    profiles = (path for path in home.glob("profiles/*") if not path.name.startswith("."))
    return [home, *sorted(filter(Path.is_dir, profiles))]


CODE = Code(profiles=profiles)
