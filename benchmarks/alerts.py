"""What alerts cost: the unseen caller's share of a core, and each hook's check that it runs."""

import json
import os
import time

from tests.commands.test_sessions import use
from tests.commands.test_unseen_caller import callers, stop_callers
from tests.support.sandbox import payload
from timeaware.runtime.base.clock import utc

from .hook import call
from .measure import medians, seconds

WATCHED_FOR = 30


def share_of_a_core(box, hook, count):
    """Every session is Claude Code's, in a call, after a long transcript."""
    stamp = {"timestamp": utc(time.time() + 60)}
    rows = [json.dumps(stamp | use(box, n, "make check " + "x" * 900, n)) for n in "ab" * 1000]
    transcript = str(box.write("transcript.jsonl", "\n".join(rows) + "\n"))
    for number in range(count):
        about = {"session_id": f"s{number}", "cwd": str(box.project), "transcript_path": transcript}
        box.run(
            hook, payload("claude/UserPromptSubmit", **about), environ={"CLAUDE_PID": os.getpid()}
        )
    time.sleep(5)
    (caller,) = callers(box)
    before = sum(caller.cpu_times())
    time.sleep(WATCHED_FOR)
    return 100 * (sum(caller.cpu_times()) - before) / WATCHED_FOR


def run(box):
    def quiet_call(**environ):
        return seconds(hook, json.dumps(call(box, "quiet")).encode(), **environ)

    box.timeaware("setup", "claude", "--yes", "--alerts", "--set", "alert_command=true")
    hook = ["sh", str(box.launcher), "claude"]
    try:
        for count in 4, 32:
            share = share_of_a_core(box, hook, count)
            yield f"the unseen caller beside {count} sessions at work: % of a core", share, 1
        took = medians(150, on=quiet_call, off=lambda: quiet_call(TIMEAWARE_ALERTS="false"))
        yield "quiet call with alerts on, against off", took["on"] / took["off"], 1.05
    finally:
        stop_callers(box)
