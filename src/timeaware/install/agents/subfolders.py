"""Some agents load a project's hooks only from the very folder that they start in."""

from ..finding import Finding
from ..machine import Target
from ..records import markers
from .wiring import Wiring


def limit(wiring: Wiring) -> Finding | None:
    """A warning that the project's hooks miss its subfolders, unless another scope covers them."""
    manifest, machine = wiring.manifest, wiring.target.machine
    if wiring.target.scope != "project" or not manifest.ignores_parent_folders:
        return None
    others = (markers.path_of(Target(machine, scope), manifest.id) for scope in ("user", "system"))
    if any(marker.exists() for marker in others):
        return None
    return Finding(
        f"{manifest.name} does not load the project's hooks when it starts in a subfolder",
        f"Start it in {machine.project}, or also run: timeaware setup {manifest.id}",
    )


def why_silent_here(wiring: Wiring) -> Finding | None:
    machine = wiring.target.machine
    return None if machine.cwd.resolve() == machine.project.resolve() else limit(wiring)
