"""Copilot CLI's hook payloads, as of 1.0.102. The event's name comes from the hook's command."""

from __future__ import annotations

import os

from ... import calls
from ...base import processes
from ...base.values import identifier, members, seconds, text
from ...core import jobs
from ...core.doing_kinds import Doing
from ...core.event import Abilities, Call, Event
from ...core.state import State
from .. import Adapter, Payload, Recalled, Reply, unheard_turn_end, with_answer
from . import own_log, shells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Kind

KINDS: dict[str, Kind] = {
    "userPromptTransformed": "prompt",
    "postToolUse": "call",
    "postToolUseFailure": "call",
    "preCompact": "compaction",
    "agentStop": "turn_end",
    "sessionEnd": "session_end",
}
NOTIFICATIONS: dict[str, Kind] = {
    "permission_prompt": "wait",
    "shell_completed": "job_end",
    "shell_detached_completed": "job_end",
}
NOT_TYPED = ("You have not yet marked the task as complete", "<system_notification>")
# A busy agent holds a job's end back, so the end is timely only after a wait this long.
SHORTEST_WAIT = 2


def read(payload: Payload, arguments: list[str]) -> Event | None:
    name = arguments[0]
    kind = KINDS.get(name) or NOTIFICATIONS.get(text(payload.get("notification_type")))
    if kind is None:
        return None
    session = text(payload.get("parentAgentId")) or text(payload.get("sessionId"))
    log = own_log.path(session)
    event = Event(
        agent="copilot",
        kind=kind,
        session=session,
        subagent=identifier(payload.get("agentId")),
        folder=text(payload.get("cwd")),
        process=own_log.process(log),
        script_words=("-p", "--prompt"),
        status_file=log,
        can_speak=_can_speak(payload, name),
        abilities=Abilities(stamps_prompts=True, hides_interruptions=True),
    )
    if kind == "prompt" and not event.subagent:
        event.human = not text(payload.get("prompt")).startswith(NOT_TYPED)
    elif kind == "call":
        _add_call(event, payload, name)
    elif kind == "job_end":
        event.call = _notified_end(payload, log)
    elif kind == "session_end" and not _is_last_end(event, payload):
        return None
    return event


def observe(state: State) -> Doing | None:
    if state.turn_started is None:
        return None
    step = own_log.last_step(state.status_file)
    if end := own_log.early_end(step):
        return Doing(kind="interrupted" if end.type == "abort" else "error", since=end.at)
    if questions := own_log.open_questions(step):
        return Doing(kind="approval", since=questions[-1].at)
    is_answered = any(entry.type == "permission.completed" for entry in step)
    return Doing(kind="working") if is_answered else None


def under_way(state: State) -> list[jobs.Job] | None:
    if not os.path.exists(state.status_file):
        return None
    return [
        jobs.begun(calls.describe(*called, folder=state.folder), started)
        for called, started in own_log.unfinished(own_log.last_step(state.status_file))
    ]


def answer(payload: Payload, reply: Reply) -> Payload | None:
    if not reply.note:
        return None
    if prompt := text(payload.get("transformedPrompt")):
        return {"modifiedTransformedPrompt": f"{prompt}\n\n{reply.note}"}
    return {"additionalContext": reply.note}


def _can_speak(payload: Payload, name: str) -> bool:
    """Only two events can speak. Text on others is lost on resume, which changes the history."""
    if name == "userPromptTransformed":
        # Our answer replaces the whole prompt, so there must be one to add to.
        return bool(text(payload.get("transformedPrompt")))
    return name == "postToolUse"


def _add_call(event: Event, payload: Payload, name: str) -> None:
    tool, arguments = payload.get("toolName"), payload.get("toolArgs")
    output = text(members(payload.get("toolResult")).get("textResultForLlm"))
    is_shell = tool in shells.SHELLS
    own = shells.result(output) if is_shell else shells.Result(output=output)
    # The log times the call. A preToolUse hook would deny every tool whenever hooks cannot start.
    run = own_log.run_of(event.status_file, tool, arguments)
    ended = seconds(payload.get("timestamp"), 1000)
    event.call = calls.describe(
        tool,
        arguments,
        folder=event.folder,
        duration_ms=1000 * (ended - run.started) if run and ended else None,
        success=name != "postToolUseFailure",
        exit_code=own.exit_code,
        output=payload.get("error") or own.output,
        cut_short=own.cut_short,
        job=own.job,
    )
    with_answer(event.call, own.output).wakes_agent = True
    event.call.includes_wait = run is None or run.beside_question
    event.call.waits_are_reported = True
    event.ends_waits = run is not None and run.question_is_open
    if tool in shells.POLLS:
        event.earlier = polled_end(event, shells.result(output), event.call.duration)


def polled_end(poll: Event, job: shells.Result, waited: float | None) -> tuple[Event, ...]:
    if not job.job or job.cut_short == "running":
        return ()
    end = calls.job_end(
        job.job, exit_code=job.exit_code, output=job.output, cut_short=job.cut_short
    )
    end.end_is_reported = bool(job.cut_short) or (waited or 0) >= SHORTEST_WAIT
    return (Event(agent=poll.agent, kind="job_end", session=poll.session, call=end),)


def _notified_end(payload: Payload, log: str) -> Call | None:
    end = shells.notified_end(text(payload.get("message")))
    if end:
        end.end_is_reported = own_log.idle_before_end(log, end.job) >= SHORTEST_WAIT
    return end


def _recall(event: Event, state: State, now: float) -> Recalled:
    """Neither Esc nor a failed request fires a hook, so the next prompt looks for them."""
    recalled = Recalled()
    if event.kind != "prompt" or event.subagent:
        return recalled
    end = own_log.early_end(own_log.last_step(event.status_file))
    if end and end.at > (state.last_activity or end.at):
        recalled.events = [unheard_turn_end(event, own_log.ENDINGS[end.type], end.at)]
    if state.was_learnt or state.started is None:  # The session may be resumed or forked.
        recalled.last_activity = own_log.last_answer(event.status_file)
    return recalled


def _is_last_end(event: Event, payload: Payload) -> bool:
    """Whether the session really ends. Under -p every turn sends `complete`, yet more may come."""
    process_will_tell = bool(event.process and processes.pid_namespace())
    return not event.subagent and not (process_will_tell and payload.get("reason") == "complete")


ADAPTER = Adapter(read=read, answer=answer, recall=_recall, observe=observe, under_way=under_way)
