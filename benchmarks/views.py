"""`report` and `sessions`, over ten times the sessions, and `sessions` over long transcripts."""

import json
import os
import time

from tests.support import week
from tests.support.sandbox import MONDAY, payload
from timeaware.runtime.base.clock import utc
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.sessions import session_rows

from .measure import medians, peak_memory, seconds


def ten_times(box, measure, fewer, *arguments):
    def trial(count):
        environ = (
            f"TIMEAWARE_STATE_DIR={box.folder / str(count)}",
            f"TIMEAWARE_NOW={MONDAY + 5 * DAY}",
        )
        return lambda: measure(["env", *environ, *box.command(*arguments)])

    found = medians(3, few=trial(fewer), many=trial(10 * fewer))
    return found["many"] / found["few"]


def transcript(agent, size, at):
    """One long turn of like steps, whose last call has no result."""

    def step(number):
        call_id, said = f"call{number:07}", "x" * 4000
        if agent == "codex":
            asked = {"name": "exec_command", "call_id": call_id, "arguments": '{"cmd": "make"}'}
            told = {"type": "function_call_output", "call_id": call_id, "output": said}
            rows = [{"payload": {"type": "function_call", **asked}}, {"payload": told}]
        else:
            use = {"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": "make"}}
            told = {"type": "tool_result", "tool_use_id": call_id, "content": said}
            reply = {"type": "assistant", "message": {"id": call_id, "content": [use]}}
            rows = [reply, {"type": "user", "message": {"content": [told]}}]
        return [json.dumps({"timestamp": utc(at), **row}) + "\n" for row in rows]

    return "".join([row for number in range(size // 4400) for row in step(number)][:-1])


def refresh_over_long_transcripts(box, state_folder):
    """Ten sessions at work, long after those in `state_folder`. They share two transcripts."""
    now, sizes = MONDAY + 9 * DAY, {"short": 10**4, "long": 10**8}
    os.environ.update(TIMEAWARE_STATE_DIR=str(state_folder), TIMEAWARE_NOW=str(now + 5))
    paths = {agent: box.folder / f"{agent}.jsonl" for agent in ("claude", "codex")}
    for agent, path in paths.items():
        for name, size in sizes.items():
            box.write(path.with_suffix(f".{name}"), transcript(agent, size, now + 1))
        for number in range(5):
            about = {"session_id": f"live{number}", "transcript_path": str(path)}
            box.hook(agent, stdin=payload(f"{agent}/UserPromptSubmit", **about), at=now)

    def refresh(name):
        for path in paths.values():
            path.unlink(missing_ok=True)
            os.link(path.with_suffix(f".{name}"), path)
        started = time.perf_counter()
        rows = session_rows.read(str(box.install), DAY)
        assert [row.task for row in rows] == ["make"] * 10
        return time.perf_counter() - started

    found = medians(9, short=lambda: refresh("short"), long=lambda: refresh("long"))
    return found["long"] / found["short"]


def run(box):
    projects = [box.folder / f"project{number}" for number in range(8)]
    for count in 200, 1000, 2000, 10_000:
        week.fill(box.folder / str(count), projects, count)
    yield "report over 2,000 sessions against 200: time", ten_times(box, seconds, 200, "report"), 11
    yield "the same: peak memory", ten_times(box, peak_memory, 200, "report"), 2
    listing = ten_times(box, seconds, 1000, "sessions", "--since", "7d")
    yield "sessions, 10,000 against 1,000", listing, 11
    refresh = refresh_over_long_transcripts(box, box.folder / "10000")
    yield "a refresh of 10 sessions among 10,000: transcripts of 100 MB against 10 kB", refresh, 1.3
