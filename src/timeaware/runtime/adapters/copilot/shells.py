"""How a shell command ended, from the text of Copilot CLI 1.0.102, which calls each a success."""

from __future__ import annotations

import re

from ... import calls
from ...base.record import Record
from ...core.event import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Outcome

SHELLS = ("bash", "powershell")
POLLS = ("read_bash", "read_powershell", "stop_bash", "stop_powershell")
COMPLETED = r"<shellId: (?P<job>.+) completed with exit code (?P<code>-?\d{1,10})>"
STOPPED = r"<(?:detached )?command with id: (?P<job>.+) stopped>"
RUNNING = (
    r"<command started in (?:detached )?background with shellId: (?P<job>.+)>",
    r"<command with shellId: (?P<job>.+?) is still running .*>",
)
NOTIFIED = r"\(shellId: ([^()]+)\) has (?:completed successfully|exited with exit code (-?\d+))\.$"
LONGEST_STATUS = 500


class Result(Record):
    output: str
    job: str = ""
    exit_code: int | None = None
    cut_short: Outcome | None = None


def result(text: str) -> Result:
    output, _, status = text.rpartition("\n")
    if len(status) > LONGEST_STATUS:
        return Result(output=text)
    if found := re.fullmatch(COMPLETED, status):
        return Result(output=output, job=found["job"], exit_code=int(found["code"]))
    if found := re.fullmatch(STOPPED, status):
        return Result(output=output, job=found["job"], cut_short="interrupted")
    for pattern in RUNNING:
        if found := re.fullmatch(pattern, status):
            return Result(output=output, job=found["job"], cut_short="running")
    return Result(output=text)


def notified_end(message: str) -> Call | None:
    found = re.search(NOTIFIED, message[-LONGEST_STATUS:])
    return calls.job_end(found[1], exit_code=int(found[2] or 0)) if found else None
