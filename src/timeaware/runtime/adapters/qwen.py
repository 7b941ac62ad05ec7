"""Qwen Code's hook payloads, as of 0.24.4."""

from __future__ import annotations

import os
from itertools import chain, takewhile

from ..base import durations, processes
from ..base.values import members, process_id, text
from ..core.event import Abilities, Call, Event
from ..core.state import State
from . import Adapter, Payload, Recalled, claude_format, ending_its_turn, number_after, transcripts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..core.event import Outcome


def read(payload: Payload, _: list[str]) -> Event | None:
    if payload.get("prompt") == "":
        return None  # An empty prompt follows each batch of tools, and its note is lost on resume.
    event = claude_format.read(DIALECT, payload)
    if event and event.kind in ("start", "prompt"):  # StopFailure's hook has another parent.
        event.process = process_id(os.environ.get("QWEN_PID"))
        event.time_limit = _time_limit(event.process) if event.process else None
        event.transcript = text(payload.get("transcript_path"))
        event.script_words = ("-p", "--prompt")
    if event and event.call and event.call.outcome == "interrupted":
        return ending_its_turn(event)
    return event


def _recall(event: Event, state: State, now: float) -> Recalled:
    if state.started is not None or not event.transcript:
        return Recalled()
    # A fork has a new id, and its parent's rows.
    replies = transcripts.latest(event.transcript, b'"assistant"')
    times = (at for at, row in replies if row.get("type") == "assistant")
    return Recalled(last_activity=next(times, None))


def _time_limit(process: int) -> float | None:
    """The seconds of `--max-wall-time`, if the flag limits this whole run.

    The flag has no effect unless the run is headless, and with streamed input it limits each
    message.
    """
    words = takewhile("--".__ne__, processes.arguments(process))
    flags = [word.split("=", 1) if word.startswith("--") else [word] for word in words]
    pairs = list(chain.from_iterable(flags))
    after = dict(zip(pairs, [*pairs[1:], ""]))
    given = after.get("--max-wall-time") or after.get("--maxWallTime")
    if (
        not given
        or after.get("--input-format") == "stream-json"
        or not _is_headless(process, after)
    ):
        return None
    try:
        return durations.parse(given if given[-1].isalpha() else f"{given}s")
    except ValueError:
        return None


def _is_headless(process: int, after: dict[str, str]) -> bool:
    if after.keys() & {"-i", "--prompt-interactive", "--acp", "--experimental-acp"}:
        return False
    return bool(after.keys() & {"-p", "--prompt"}) or not processes.terminal(process)


def _call(payload: Payload) -> Call:
    result = text(payload.get("error") or members(payload.get("tool_response")).get("llmContent"))
    shell = result if payload.get("tool_name") == "run_shell_command" else ""
    report, _, footer = shell.rpartition("\nError: (none)\n")
    return claude_format.describe(
        payload,
        exit_code=number_after("Exit Code: ", footer),
        output=report.partition("\nOutput: ")[2] or result,
        cut_short="interrupted" if payload.get("is_interrupt") else _cut_short(shell),
    )


def _cut_short(result: str) -> Outcome | None:
    if result.startswith(("Background shell started", 'Foreground command "')):
        return "running"  # No hook reports the call's end, so it is not kept as a job.
    return "timed-out" if result.startswith("Command timed out after") else None


# PreToolUse comes only once an approval is given.
DIALECT = claude_format.Dialect(
    agent="qwen",
    name="Qwen Code",
    abilities=Abilities(hides_interruptions=True),
    more_kinds={"PreToolUse": "wait_end"},
    call=_call,
)
ADAPTER = Adapter(read=read, answer=claude_format.answer, recall=_recall, ends_waits=True)
