"""How to run each agent for one prompt against a scripted model, with the person's own config.

An agent belongs here only if it then saves no session and starts no MCP server.
"""

from collections.abc import Callable

from ..wiring import Wiring
from . import claude, codex, opencode, pi
from .trial import Start, Trial

STARTS: dict[str, Callable[[Trial], Start]] = {
    "claude": claude.start,
    "codex": codex.start,
    "opencode": opencode.start,
    "pi": pi.start,
}
MAY_START_HERE: dict[str, Callable[[Wiring], bool]] = {
    "claude": claude.may_start_here,
    "codex": lambda _: True,  # It loads nothing from a project that is not trusted.
    "opencode": lambda _: False,  # It has no notion of trust, and loads whatever a project holds.
    "pi": lambda _: True,  # Like Codex.
}
