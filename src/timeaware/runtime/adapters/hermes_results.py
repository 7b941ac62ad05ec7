"""How a call or a job of Hermes ended, from its result or from a prompt that Hermes wrote itself.

The hook and `learn` both decide that here. An ending is given as the fields of a shim's `call`.
"""

from __future__ import annotations

import re

from ..base.values import members, seconds, text
from . import Payload

JOB_TOOLS = ("process", "process_manage")  # up to 0.19, and since
JOB_ENDS = ("exited", "already_exited", "killed")
SHORTEST_WAIT = 2  # A wait that took this long came back as the job ended.
REFUSED = ("BLOCKED: User denied", "BLOCKED: Command denied by user", "BLOCKED: Command timed out")
SUDO = r"(?<![\w./-])sudo\s"
# Not every [IMPORTANT: counts, since a person's call of a skill starts so too.
NOTICE = (
    r"\[(ASYNC DELEGATION|Continuing toward |Heartbeat|/loop wakeup|Background process \S+ "
    r"|IMPORTANT: (Background process|\d+ background |Watch[ -]pattern))"
)
BATCH = r"\[IMPORTANT: \d+ background processes completed"
# How a job's end is headed: alone or in the terminal's batch, and in a gateway's batch.
HEADINGS = (
    r"\[IMPORTANT: Background process (?P<job>\S+) (?P<how>.{1,80}) \(exit code (?P<code>[^,)]+)",
    r"- (?P<job>proc_\w+): exit_code=(?P<code>[^,]+), reason=(?P<how>\w+)",
)
BETWEEN_JOBS = r"\n\n(?=\[IMPORTANT: Background process |- proc_\w+: exit_code=)"


def of_call(_agent: str, call: Payload) -> Payload:
    """Hermes asks for a `sudo` password within the call's time, and tells no plugin that it did."""
    command = text(members(call.get("args")).get("command"))
    may_have_asked = "sudo" in command and bool(re.search(SUDO, command))
    return {**_ending(call), "includes_wait": may_have_asked}


def _ending(call: Payload) -> Payload:
    """The call's `result` is the tool's JSON object. `aborted` says that the person interrupted."""
    result = members(call.get("result"))
    if not result or result.get("approval_pending"):
        return {}
    output, code = _output(result), result.get("exit_code")
    if call.get("tool") == "terminal":
        # Hermes also makes a job unasked: for a long timeout, a trailing &, or a person's message.
        if job := result.get("session_id"):
            wakes = bool(result.get("notify_on_complete"))
            return {"cut_short": "running", "job": _job_name(job), "wakes_agent": wakes}
        # A command may exit with either code by itself.
        if code == 124 and "Command timed out after" in output:
            return {"cut_short": "timed-out"}
        if (code == 130 and "[Command interrupted" in output) or output.startswith(REFUSED):
            return {"cut_short": "interrupted"}
    if call.get("tool") in JOB_TOOLS:
        code = None  # The exit code is the job's.
    has_failed = bool(result.get("error") or code)
    if has_failed and call.get("aborted"):
        return {"cut_short": "interrupted"}
    return {"success": not has_failed, "exit_code": code, "output": output}


def is_notice(prompt: str) -> bool:
    return prompt.startswith("[") and bool(re.match(NOTICE, prompt))


def job_ends(payload: Payload) -> list[Payload]:
    """The ends of jobs that a shim's event tells of, in its `call` or in its `notice`."""
    call, prompt = members(payload.get("call")), text(payload.get("notice"))
    if call.get("tool") in JOB_TOOLS:
        return _polled_ends(call)
    if not is_notice(prompt):
        return []
    parts = re.split(BETWEEN_JOBS, prompt) if re.match(BATCH, prompt) else [prompt]
    headed = (re.match(heading, part) for part in parts for heading in HEADINGS)
    return [{"job": _job_name(found["job"]), **_noticed_end(found)} for found in headed if found]


def _polled_ends(call: Payload) -> list[Payload]:
    arguments, result = members(call.get("args")), members(call.get("result"))
    status, job = result.get("status"), _job_name(arguments.get("session_id"))
    if status not in JOB_ENDS or "completion_reason" not in result:
        return []
    if result["completion_reason"] == "killed":
        return [{"job": job, "cut_short": "interrupted", "end_is_reported": status == "killed"}]
    if result["completion_reason"] == "lost":
        return [{"job": job}]
    took = seconds(call.get("duration_ms"), 1000) or 0
    is_timely = arguments.get("action") == "wait" and took >= SHORTEST_WAIT
    end = {"exit_code": result.get("exit_code"), "output": _output(result)}
    return [{"job": job, "end_is_reported": is_timely, **end}]


def _noticed_end(heading: re.Match[str]) -> Payload:
    """Such an end has no time, since its prompt waited for the turn to end."""
    how, code = heading["how"], heading["code"]
    if how.startswith(("terminated", "killed")):
        return {"cut_short": "interrupted"}
    if how.startswith(("marked lost", "lost")) or not re.fullmatch(r"-?\d{1,9}", code):
        return {}
    return {"exit_code": int(code), "output": heading.string.removesuffix("]")}


def _job_name(written: object) -> str:
    """After 0.19 the model may name a job by its first four characters, with or without `proc_`."""
    return "proc_" + str(written).strip().removeprefix("proc_")[:4]


def _output(result: Payload) -> str:
    parts = (result.get(key) for key in ("error", "output", "output_preview"))
    return "\n".join(str(part) for part in parts if part)
