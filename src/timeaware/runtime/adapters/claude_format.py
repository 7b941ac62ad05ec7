"""The hook format that Claude Code defined, and that other agents took over."""

from __future__ import annotations

from collections.abc import Callable

from .. import calls
from ..base import clock
from ..base.record import Record
from ..base.values import identifier, members, seconds, text
from ..core.event import Abilities, Call, Event
from . import Adapter, Payload, Reply, number_after, with_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Ending, Kind, Outcome

KINDS: dict[str, Kind] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "call",
    "PostToolUseFailure": "call",
    "PermissionRequest": "wait",
    "Stop": "turn_end",
    "StopFailure": "turn_end",
    "Interrupt": "turn_end",
    "SessionEnd": "session_end",
}
ENDINGS: dict[str, Ending] = {"StopFailure": "error", "Interrupt": "interrupted"}
# Reassures the person, since the agent shows our answer under "blocked by hook".
NO_ERROR = "That is normal: timeaware answers this itself, and the model never sees it."
INTERRUPTED = "[Request interrupted by user"


class Dialect(Record):
    """How one agent departs from the format. A field left out means "as in Claude Code"."""

    agent: str
    command_names: tuple[str, ...] = ()  # what a person types to reach our skill
    name: str = ""  # the agent's name as people know it
    abilities: Abilities = Abilities()
    more_kinds: dict[str, Kind] = {}  # for events that mean nothing to us in Claude Code
    is_typed: Callable[[Payload], bool] | None = None  # whether a person sent a prompt
    call: Callable[[Payload], Call] | None = None
    amend: Callable[[Event, Payload], None] | None = None  # adds what only this agent knows


def adapter(dialect: Dialect) -> Adapter:
    return Adapter(read=lambda payload, _: read(dialect, payload), answer=answer)


def read(dialect: Dialect, payload: Payload) -> Event | None:
    name = text(payload.get("hook_event_name"))
    kind = KINDS.get(name) or dialect.more_kinds.get(name)
    if kind is None:
        return None
    subagent = identifier(payload.get("agent_id"))
    event = Event(
        agent=dialect.agent,
        agent_name=dialect.name,
        abilities=dialect.abilities,
        kind="compaction" if kind == "start" and payload.get("source") == "compact" else kind,
        session=text(payload.get("session_id")),
        subagent=subagent,
        id=text(payload.get("tool_use_id")),
        folder=text(payload.get("cwd")),
        ending=ENDINGS.get(name, "done"),
        extends_turn=payload.get("stop_hook_active") is True,
        can_speak=kind in ("prompt", "call"),
        follows_clear=kind == "start" and payload.get("source") == "clear",
    )
    if kind == "prompt":
        event.human = not subagent and (dialect.is_typed or _is_typed)(payload)
        event.command = _command(dialect, text(payload.get("prompt"))) if event.human else None
    elif kind == "call":
        event.call = (dialect.call or _call)(payload)
    elif kind == "wait":
        event.call = calls.describe(payload.get("tool_name"), payload.get("tool_input"))
    elif (idle := seconds(payload.get("seconds_since_last_response"))) is not None:
        event.last_activity = clock.now() - idle
    if dialect.amend:
        dialect.amend(event, payload)
    return event


def answer(payload: Payload, reply: Reply) -> Payload | None:
    if reply.instead:
        return _in_place_of_the_turn(payload, reply.instead)
    output = {"hookEventName": payload.get("hook_event_name"), "additionalContext": reply.note}
    told: Payload = {"hookSpecificOutput": output} if reply.note else {}
    return {**told, "systemMessage": reply.beside} if reply.beside else told or None


def describe(
    payload: Payload,
    *,
    exit_code: int | None,
    output: str,
    cut_short: Outcome | None,
    job: object = "",
) -> Call:
    """Describes a finished call. The keywords are the parts that each agent words differently.

    A subagent's output is not hashed, since only the main model is watched for polling.
    """
    call = calls.describe(
        payload.get("tool_name"),
        payload.get("tool_input"),
        folder=payload.get("cwd"),
        duration_ms=payload.get("duration_ms"),
        success=payload["hook_event_name"] == "PostToolUse",
        exit_code=exit_code,
        output=output,
        cut_short=cut_short,
        job=job,
    )
    return call if payload.get("agent_id") else with_answer(call, output)


def _command(dialect: Dialect, prompt: str) -> str | None:
    name, *rest = prompt.split(maxsplit=1) or [""]
    return "".join(rest).strip() if name in dialect.command_names else None


def _in_place_of_the_turn(payload: Payload, shown: str) -> Payload:
    blocked: Payload = {"decision": "block", "reason": f"{NO_ERROR}\n{shown}"}
    if "turn_id" in payload:
        return blocked  # Codex drops an answer with a key that it does not know.
    output = {"hookEventName": payload.get("hook_event_name"), "suppressOriginalPrompt": True}
    return {**blocked, "hookSpecificOutput": output}


def _is_typed(payload: Payload) -> bool:
    if text(payload.get("prompt")).lstrip().startswith("<task-notification>"):
        return False
    return payload.get("source") in (None, "user", "sdk")


def _call(payload: Payload) -> Call:
    error, response = text(payload.get("error")), members(payload.get("tool_response"))
    call = describe(
        payload,
        exit_code=number_after("Exit code ", error),
        output=error or f"{text(response.get('stdout'))}\n{text(response.get('stderr'))}",
        cut_short=_cut_short(payload, error, response),
        job=response.get("backgroundTaskId") or response.get("agentId"),
    )
    call.end_is_reported, call.outran_limit = True, "timedOutAfterMs" in response
    return call


def _cut_short(payload: Payload, error: str, response: Payload) -> Outcome | None:
    if "backgroundTaskId" in response or response.get("status") == "async_launched":
        return "running"
    if payload.get("is_interrupt") or response.get("interrupted") is True:
        return "interrupted"
    if error.startswith("Exit code ") and error[:80].partition("\n")[2].startswith(INTERRUPTED):
        return "interrupted"  # Older versions give the code of the signal that Esc sent.
    return "timed-out" if error.startswith("Exit code 143\nCommand timed out") else None
