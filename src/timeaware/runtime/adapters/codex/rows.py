"""What a row of Codex's transcript says, as of 0.177.3, and the calls that it stands for."""

from __future__ import annotations

import os
import re

from ... import calls
from ...base.record import Record
from ...base.values import members, seconds, text
from ...core import counting
from ...core.event import Abilities, Call
from .. import Payload

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Ending

# No hook fires for code mode's `exec`, a call that fails or is never polled, or a killed turn.
ABILITIES = Abilities(shows_messages=True, hides_work=True, hides_interruptions=True)
KILLED = (-1, 129, 130, 137, 143)  # Codex ends its commands by a signal when it leaves.
RESULT_HEAD = (
    r"(?:Chunk ID: .*\n)?Wall time: (?P<seconds>\d{1,9}\.\d+) seconds\n"
    r"(?:Process exited with code (?P<code>-?\d{1,10})"
    r"|Process running(?: with session ID (?P<process>\d+))?|(?P<aborted>aborted by user))"
)


class Result(Record):
    """What the model was told of a command."""

    seconds: float
    exit_code: int | None  # None if the command runs on
    process: str
    was_aborted: bool


def result(record: Payload) -> Result | None:
    told = re.match(RESULT_HEAD, text(record.get("output")))
    return told and Result(
        seconds=float(told["seconds"]),
        exit_code=int(told["code"]) if told["code"] else None,
        process=told["process"] or "",
        was_aborted=bool(told["aborted"]),
    )


def ending(record: Payload) -> Ending | None:
    if record.get("type") == "task_complete":
        return "error" if record.get("error") else "done"
    return "interrupted" if record.get("type") == "turn_aborted" else None


def reviewer(record: Payload) -> str:
    """Who answers requests for approval from here on, if this row says."""
    if settings := members(record.get("thread_settings")):
        return text(settings.get("approvals_reviewer", "user"))
    return text(record.get("approvals_reviewer"))


def milliseconds(item: Payload) -> float | None:
    duration = members(item.get("duration"))
    whole = seconds(duration.get("secs"))
    if whole is None:
        return None
    return 1000 * (whole + (seconds(duration.get("nanos"), 10**9) or 0))


def ran_for_the_model(item: Payload) -> bool:
    """False for a command that was declined, or that the person ran."""
    return milliseconds(item) is not None and item.get("source") == "unified_exec_startup"


def command(item: Payload) -> object:
    words = item.get("command")
    return words[-1] if isinstance(words, list) and words else ""


def folder(item: Payload) -> str:
    """The folder that a command ran in. The item's `cwd` may be a file URL."""
    place = text(item.get("cwd"))
    if not place.startswith("file://"):
        return place
    path = place.removeprefix("file://")
    if "%" in path:
        from urllib.parse import unquote  # slow to import, and seldom needed

        path = unquote(path, errors="surrogateescape")
    if path[:1] == "/" and path[1:2].isalpha() and path[2:4] in (":", ":/"):
        return path[1:].replace("/", "\\")
    return path if path.startswith("/") else "\\\\" + path.replace("/", "\\")  # on another host


def workdir(arguments: Payload, sessions_folder: str) -> str:
    given = text(arguments.get("workdir"))
    return os.path.normpath(os.path.join(sessions_folder, given)) if given else sessions_folder


def running(words: object, where: str, so_far: float) -> Call:
    arguments = {"command": words}
    return calls.describe(
        "Bash", arguments, folder=where, duration_ms=1000 * so_far, cut_short="running"
    )


def left_running(arguments: Payload, told: Result, sessions_folder: str) -> Call:
    call = running(arguments.get("cmd"), workdir(arguments, sessions_folder), told.seconds)
    call.includes_wait = told.was_aborted
    return call


def end(call_id: str, item: Payload) -> Call:
    was_killed = item.get("exit_code") in KILLED
    return calls.job_end(
        counting.key(call_id),
        duration_ms=milliseconds(item),
        exit_code=None if was_killed else item.get("exit_code"),
        output=item.get("aggregated_output"),
        cut_short="interrupted" if was_killed else None,
    )
