"""What an agent needs in each of its folders after the edits, on setup and on uninstall."""

from collections.abc import Callable
from pathlib import Path

from ..finding import Findings
from . import claude, codex, cursor, openclaw, opencode, pi
from .wiring import Wiring

FINISH: dict[str, Callable[[Wiring, Path, Findings], None]] = {
    "claude": claude.finish,
    "codex": codex.finish,
    "cursor": cursor.finish,
    "kilo": opencode.finish,
    "openclaw": openclaw.finish,
    "opencode": opencode.finish,
    "pi": pi.finish,
}
