"""Claude Code's entries, as of 2.1.358. Other agents run them too."""

from __future__ import annotations

import os

from ..base.values import digest, members, process_id, text
from ..core.event import Event
from . import Adapter, Reply, claude_format

TYPE_CHECKING = False
if TYPE_CHECKING:
    from . import Payload


def read(payload: Payload, _: list[str]) -> Event | None:
    # The environment is inherited, so only the payload tells which agent this is.
    transcript = text(payload.get("transcript_path"))
    if "cursor_version" in payload or ("timestamp" in payload and not transcript):
        return None  # Cursor and Copilot CLI have entries of their own.
    file_name = transcript.replace("\\", "/").rpartition("/")[2]
    if file_name.startswith("rollout-") or ("turn_id" in payload and not transcript):
        from . import codex

        return claude_format.read(codex.DIALECT, payload)
    is_unattended = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "0"
    if is_unattended and payload.get("hook_event_name") == "PermissionRequest":
        return None  # Under -p it fires too, and nobody waits.
    return claude_format.read(DIALECT, payload)


def answer(payload: Payload, reply: Reply) -> Payload | None:
    # Cursor logs a hook with no output as failed.
    return {} if "cursor_version" in payload else claude_format.answer(payload, reply)


def _amend(event: Event, payload: Payload) -> None:
    event.process = process_id(os.environ.get("CLAUDE_PID"))
    event.hides_interruptions = True
    if event.kind == "prompt":
        prompt = text(payload.get("prompt"))
        event.prompt_hash = digest(prompt.strip())
        if prompt.lstrip().startswith("<task-notification>"):
            from . import claude_jobs

            event.earlier = claude_jobs.ends_in(prompt, event)
    if isinstance(timers := payload.get("session_crons"), list):
        prompts = (text(members(timer).get("prompt")) for timer in timers)
        event.scheduled = tuple(digest(prompt.strip()) for prompt in prompts)
    if isinstance(jobs := payload.get("background_tasks"), list):
        event.jobs = tuple(text(members(job).get("id")) for job in jobs)


DIALECT = claude_format.Dialect(
    agent="claude",
    command_names=("/timeaware", "/timeaware:timeaware"),
    name="Claude Code",
    amend=_amend,
)
ADAPTER = Adapter(read=read, answer=answer)
