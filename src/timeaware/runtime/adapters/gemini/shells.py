"""How a shell command ended, which Gemini CLI 0.72.0 tells only in its words to the model."""

from __future__ import annotations

import re

from ... import calls
from ...base.record import Record
from ...core.event import Call
from .. import number_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...core.event import Outcome

BACKGROUND = r"Command (?:moved to background \(|is running in background\. )PID: (\d+)"
# The lines that may follow the output, from the last.
TRAILERS = ("Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ")
MOST_LISTED = 100


class Result(Record):
    output: str = ""
    success: bool = True
    exit_code: int | None = None
    cut_short: Outcome | None = None
    job: str = ""


def result(content: str) -> Result:
    said = content.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    if said.startswith("Command was automatically cancelled"):
        return Result(cut_short="timed-out")
    if said.startswith("Command was cancelled by user"):
        return Result(cut_short="interrupted")
    if found := re.match(BACKGROUND, said):
        return Result(cut_short="running", job=found[1])
    ended = Result(output=said.removeprefix("Output: "))
    for trailer in TRAILERS:
        before, _, line = ended.output.rpartition("\n")
        if before and line.startswith(trailer):
            ended.output, ended.exit_code = before, number_after("Exit Code: ", line)
            ended.success = ended.success and trailer != "Signal: "
    return ended


def listed_ends(listing: str) -> list[Call]:
    """The ended jobs in the output of list_background_processes, which gives no times."""
    ends = []
    for entry in f"\n{listing}".split("\n- [PID ", MOST_LISTED)[1:]:
        job, _, rest = entry.partition("] ")
        if rest.startswith("EXITED"):
            ending = rest.rpartition("`")[2]
            code = re.search(r"\(Exit Code: (-?\d{1,10})\)", ending)
            if "(Signal: " in ending:
                ends.append(calls.job_end(job, success=False))
            else:
                ends.append(calls.job_end(job, exit_code=int(code[1]) if code else None))
    return ends
