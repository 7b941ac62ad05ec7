"""How to run each agent for one prompt against a scripted model, with the person's own config.

An agent belongs here only if it then saves no session and starts no MCP server.
"""

from collections.abc import Callable

from . import claude, codex, opencode, pi
from .trial import Start, Trial

STARTS: dict[str, Callable[[Trial], Start]] = {
    "claude": claude.start,
    "codex": codex.start,
    "opencode": opencode.start,
    "pi": pi.start,
}
