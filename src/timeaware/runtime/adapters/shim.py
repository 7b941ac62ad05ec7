"""The versioned event that every plugin shim sends. Fields are only ever added."""

from __future__ import annotations

from .. import calls
from ..base.values import identifier, members, process_id, seconds, text
from ..core.event import Abilities, Call, Event
from . import Adapter, Payload, Reply, with_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..core.event import Ending, Kind, Outcome

KINDS: tuple[Kind, ...] = (
    "start",
    "prompt",
    "running",
    "call",
    "job_end",
    "wait",
    "wait_end",
    "turn_end",
    "session_end",
    "compaction",
    "rewind",
)
ENDINGS: dict[str, Ending] = {"interrupted": "interrupted", "error": "error"}
# For these agents the shim sends a call's raw `result`, and the module named here reads it.
RESULTS = {
    "hermes": "hermes_results",
    "kilo": "opencode_results",
    "omp": "pi_results",
    "opencode": "opencode_results",
    "pi": "pi_results",
}
CUT_SHORT: dict[str, Outcome] = {
    "timed-out": "timed-out",
    "interrupted": "interrupted",
    "running": "running",
}


def read(payload: Payload, arguments: list[str]) -> Event | None:
    agent = arguments[0]
    if payload.get("kind") not in KINDS or not agent.isalnum():
        return None
    kind, subagent = payload["kind"], identifier(payload.get("subagent"))
    event = Event(
        agent=agent,
        kind=kind,
        session=text(payload.get("session")),
        subagent=subagent,
        id=text(payload.get("id")),
        folder=text(payload.get("folder")),
        call=_call(payload, agent),
        ending=ENDINGS.get(text(payload.get("ending")), "done"),
        human=payload.get("human") is True and not subagent,
        ago=seconds(payload.get("ago")) or 0,
        joins_turn=payload.get("joins_turn") is True,
        process=process_id(payload.get("process")),
        server=text(payload.get("server")),
        is_headless=payload.get("headless") is True,
        script_words=tuple(text(payload.get("script_words")).split()),
        title=identifier(payload["title"]) if "title" in payload else None,
        time_limit=seconds(payload.get("time_limit")),
        last_activity=seconds(payload.get("last_activity")),
        follows_clear=payload.get("follows_clear") is True,
        covers=_span(payload.get("covers")),
        platform=text(payload.get("platform")),
        zone=text(payload.get("zone")),
        can_speak=payload.get("can_speak") is True,
        ends_waits=payload.get("ends_waits") is True,
        agent_name=text(payload.get("name"))[:30],
        abilities=Abilities(
            stamps_prompts=payload.get("stamps_prompts") is True,
            ends_turns=payload.get("ends_turns", True) is True,
            tells_running=payload.get("tells_running") is True,
        ),
    )
    if kind in ("prompt", "call") and hasattr(results := _results_of(agent), "job_ends"):
        _add_job_ends(event, payload, results)
    return event


def answer(_: Payload, reply: Reply) -> Payload:
    return {"text": reply.note, "visible": reply.visible}


def _results_of(agent: str) -> Any:
    """The agent's module in `RESULTS`, or None."""
    name = RESULTS.get(agent)
    return name and __import__(name, globals(), fromlist=["of_call"], level=1)


def _add_job_ends(event: Event, payload: Payload, results: Any) -> None:
    """For an agent that tells of a job's end inside another call's result, or in a prompt."""
    event.human = event.human and not results.is_notice(text(payload.get("notice")))
    about = {**payload, "kind": "job_end", "id": "", "can_speak": False, "last_activity": None}
    ends = (read({**about, "call": end}, [event.agent]) for end in results.job_ends(payload))
    event.earlier = tuple(filter(None, ends))


def _with_ending(payload: Payload, agent: str) -> Payload:
    """The call with the ending that its `result` shows. What the shim itself says counts first."""
    sent = members(payload.get("call"))
    if "result" not in sent or not (results := _results_of(agent)):
        return sent
    is_job = payload["kind"] == "job_end"
    return {**(results.of_job(sent) if is_job else results.of_call(agent, sent)), **sent}


def _call(payload: Payload, agent: str) -> Call | None:
    sent = _with_ending(payload, agent)
    cut_short = CUT_SHORT.get(text(sent.get("cut_short")))
    output = sent.get("output")
    if payload["kind"] == "job_end":
        call = calls.job_end(
            sent.get("job"),
            duration_ms=sent.get("duration_ms"),
            success=sent.get("success"),
            exit_code=sent.get("exit_code"),
            output=output,
            cut_short=cut_short,
        )
    elif payload["kind"] == "call" or (payload["kind"] in ("wait", "running") and sent):
        call = calls.describe(
            sent.get("tool"),
            sent.get("args"),
            folder=payload.get("folder"),
            duration_ms=sent.get("duration_ms"),
            success=sent.get("success"),
            exit_code=sent.get("exit_code"),
            output=output,
            cut_short=cut_short,
            job=sent.get("job"),
        )
    else:
        return None
    call.includes_wait = sent.get("includes_wait") is True
    call.end_is_reported = sent.get("end_is_reported") is True
    call.wakes_agent = sent.get("wakes_agent") is True
    return with_answer(call, output)


def _span(sent: object) -> tuple[float, float] | None:
    if not isinstance(sent, list) or len(sent) != 2:
        return None
    first, last = map(seconds, sent)
    return (first, last) if first and last else None


ADAPTER = Adapter(read=read, answer=answer)
