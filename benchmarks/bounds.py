"""Cost follows the question, and not the size of what is stored or sent."""

import json
import os

from tests.support import week
from tests.support.sandbox import MONDAY, OWN_LIMITS, payload
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.store import upkeep

from .measure import NUMBERS, medians, peak_memory, seconds


def report_of_an_hour(box, calls_before):
    folder = box.folder / f"state{calls_before}"
    session = week.Recorder(folder, "long", box.project, MONDAY - 10 * calls_before)
    for _ in range(calls_before // 1000):
        session.events.clear()
        for _ in range(1000):
            session.call("make", 5, thought=5)
        session.save()
    environ = f"TIMEAWARE_STATE_DIR={folder}", f"TIMEAWARE_NOW={MONDAY}"
    return peak_memory(["env", *environ, *box.command("report", "--since", "1h")])


def prompts_to_catch_up(box, count):
    """With the hook's own time limits."""
    folder = box.folder / f"old{count}"
    for day in range(-5, 0):
        upkeep.run_if_due(str(folder), "", MONDAY + day * DAY)
    for number in range(count):
        for suffix in "json", "jsonl":
            os.utime(box.write(folder / f"sessions/old-{number:012}.{suffix}", "{}"), (1, 1))
    for prompts in range(1000):
        if not any(folder.glob("sessions/old-*")):
            return prompts
        sent = payload("claude/UserPromptSubmit", prompt=str(prompts))
        box.hook("claude", stdin=sent, limits=OWN_LIMITS, TIMEAWARE_STATE_DIR=folder)
    return float("inf")


def hook_with_scripts(box, count):
    command = "; ".join([f"bash -c 'make {'x ' * 2400} | tail'"] * count)
    sent = payload("claude/PostToolUse", tool_input={"command": command})

    def trial():
        stdin = json.dumps({**sent, "tool_use_id": str(next(NUMBERS))}).encode()
        return seconds(box.hook_command("claude"), stdin)

    return trial


def run(box):
    growth = report_of_an_hour(box, 200_000) / report_of_an_hour(box, 20_000)
    yield "report --since 1h beside 200,000 calls, against 20,000: peak memory", growth, 1.1
    yield "prompts for upkeep to delete 50,000 old sessions", prompts_to_catch_up(box, 50_000), 100
    time = medians(15, few=hook_with_scripts(box, 4), many=hook_with_scripts(box, 40))
    yield "a command of 40 long inner scripts, against 4", time["many"] / time["few"], 1.5
