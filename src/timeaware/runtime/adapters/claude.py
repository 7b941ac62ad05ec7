"""Claude Code's entries, as of 2.1.358. Other agents run them too."""

from __future__ import annotations

from ..base.values import text
from ..core.event import Event
from . import Adapter, Reply, claude_format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload

DIALECT = claude_format.Dialect(agent="claude")


def read(payload: Payload, _: list[str]) -> Event | None:
    # The environment is inherited, so only the payload tells which agent this is.
    transcript = text(payload.get("transcript_path"))
    if "cursor_version" in payload or ("timestamp" in payload and not transcript):
        return None  # Cursor and Copilot CLI have entries of their own.
    file_name = transcript.replace("\\", "/").rpartition("/")[2]
    if file_name.startswith("rollout-") or ("turn_id" in payload and not transcript):
        from . import codex

        return claude_format.read(codex.DIALECT, payload)
    return claude_format.read(DIALECT, payload)


def answer(payload: Payload, reply: Reply) -> Payload | None:
    # Cursor logs a hook with no output as failed.
    return {} if "cursor_version" in payload else claude_format.answer(payload, reply)


ADAPTER = Adapter(read=read, answer=answer)
