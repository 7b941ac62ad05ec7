"""Each Hermes profile is a whole home, with a config and plugins of its own."""

from pathlib import Path

from ..machine import Machine


def folders(home: Path, machine: Machine) -> list[Path]:
    profiles = (path for path in home.glob("profiles/*") if not path.name.startswith("."))
    return [home, *sorted(filter(Path.is_dir, profiles))]
