"""OpenClaw: its profiles, and a config whose plugins lie in another file, which is refused."""

from pathlib import Path

from timeaware.formats.document import Document
from timeaware.runtime.base.errors import TimeawareError

from ..change import read
from ..edits import Setting
from ..finding import Findings
from ..machine import Machine
from .code import Code
from .wiring import Wiring

PROFILE_VARIABLES = ("OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE")


def profiles(home: Path, machine: Machine) -> list[Path]:
    """The profile that the environment chooses, or else every profile."""
    if home.name.lower() == ".openclaw-default":
        return [home.with_name(".openclaw")]
    if any(map(machine.environ.get, PROFILE_VARIABLES)):
        return [home]
    profiles = sorted(config.parent for config in home.parent.glob(".openclaw-*/openclaw.json"))
    return [home, *profiles] if home.exists() or not profiles else profiles


def after_edits(wiring: Wiring, folder: Path, findings: Findings) -> None:
    config = next(edit for edit in wiring.manifest.edit if isinstance(edit, Setting))
    document = wiring.draft.opened(config.location(wiring.draft, folder))
    if not wiring.with_hooks or document is None or not document.is_changed:
        return
    # A key of ours beside an include would override the included plugins.
    included = [
        key for key in (("plugins",), ("plugins", "entries")) if document.get(*key, "$include")
    ]
    if included or b"plugins" in _included_at_top(document):
        fix = "Move the plugins section into this file, and run this again."
        raise TimeawareError("its plugins come from an $include", fix, document.path)


def _included_at_top(document: Document) -> bytes:
    names = document.get("$include") or []
    paths = (
        document.path.parent / str(name) for name in (names if isinstance(names, list) else [names])
    )
    return b"".join(read(path) or b"" for path in paths)


CODE = Code(profiles=profiles, after_edits=after_edits)
