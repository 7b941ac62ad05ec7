"""Agents that keep several homes side by side. Each of those is wired."""

from collections.abc import Callable
from pathlib import Path

from ..machine import Machine

OPENCLAW_CHOOSERS = ("OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE")


def _hermes(home: Path, machine: Machine) -> list[Path]:
    """Each profile has a config and plugins of its own."""
    profiles = (path for path in home.glob("profiles/*") if not path.name.startswith("."))
    return [home, *sorted(filter(Path.is_dir, profiles))]


def _omp(home: Path, machine: Machine) -> list[Path]:
    """Profiles lie beside its usual folder, `agent`. A project has none."""
    profiles = home.parent.glob("profiles/*/agent") if home.name == "agent" else []
    return [home, *sorted(profiles)]


def _openclaw(home: Path, machine: Machine) -> list[Path]:
    """The one that the environment chooses, else every profile."""
    if home.name.lower() == ".openclaw-default":
        return [home.with_name(".openclaw")]
    if any(map(machine.environ.get, OPENCLAW_CHOOSERS)):
        return [home]
    profiles = sorted(config.parent for config in home.parent.glob(".openclaw-*/openclaw.json"))
    return [home, *profiles] if home.exists() or not profiles else profiles


PROFILES: dict[str, Callable[[Path, Machine], list[Path]]] = {
    "hermes": _hermes,
    "omp": _omp,
    "openclaw": _openclaw,
}
