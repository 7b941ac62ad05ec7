"""A quiet call, a piped check and the status line, each through the installed command."""

import json
import os

from tests.install.places import Place
from tests.support.sandbox import MONDAY, payload
from timeaware.install.launcher import scripts
from timeaware.runtime import settings
from timeaware.runtime.adapters import claude
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.core.context import Surroundings
from timeaware.runtime.core.step import step
from timeaware.runtime.handling import recording
from timeaware.runtime.store import sessions

from .measure import NUMBERS, medians, peak_memory, seconds

PIPED_CHECK = {
    "tool_input": {"command": "cd . && uv run pytest -q tests 2>&1 | tail -20"},
    "tool_response": {"stdout": "." * 70 + "   [100%]\n70 passed in 3.21s"},
}


def call(box, session, **changes):
    number = next(NUMBERS)
    fields = {"tool_use_id": f"t{number}", "tool_input": {"command": f"make part{number % 300}"}}
    return payload(
        "claude/PostToolUse", session_id=session, cwd=str(box.project), **fields | changes
    )


def fill_session(box, folder, calls):
    """In this process, through the real adapter, core and ledger."""
    session = sessions.Session(str(folder), sessions.session_name("claude", "long"))
    state, chosen, zone, rows = session.load(), settings.load(), Zone(), []
    for number in range(calls):
        event, now = claude.read(call(box, "long"), []), MONDAY - calls + number
        decision = step(event, state, chosen, Surroundings(now=now, zone=zone, payload_hash=""))
        rows += recording.rows(decision)
    session.ledger.append(rows)
    session.save(state, MONDAY)


def status_line(box, folder):
    """A trial of the installed command, for a session with a deadline and eight others open."""
    environ = {"TIMEAWARE_NOW": str(MONDAY), "TIMEAWARE_STATE_DIR": str(folder)}
    # Claude Code's own word on a session is read too.
    box.write(f".claude/sessions/{os.getpid()}.json", {"sessionId": "open0", "status": "idle"})
    for number in range(9):
        for name in "UserPromptSubmit", "PostToolUse", "Stop":
            sent = payload(f"claude/{name}", session_id=f"open{number}", cwd=str(box.project))
            box.hook(
                "claude", stdin=sent, TIMEAWARE_DEADLINE="1h", CLAUDE_PID=os.getpid(), **environ
            )
    installed = json.loads((box.home / ".claude/settings.json").read_bytes())
    command = ["sh", "-c", installed["statusLine"]["command"]]
    sent = json.dumps(payload("claude/statusLine", session_id="open0")).encode()
    assert box.run(command, sent, environ=environ).out.endswith("1h left | 8 others need you\n")
    return lambda: seconds(command, sent, **environ)


def run(box):
    place = Place(box, "claude")
    place.setup("--status-line")
    box.git("init")
    box.git("commit", "--allow-empty", "-m", "one")
    command = ["sh", "-c", next(iter(place.entries().values()))["command"]]
    bare = [scripts.recorded_python(place.target), "-I", "-S", "-c", "import json, hashlib"]

    def hook(session, folder=box.state, changes=None, **environ):
        sent = json.dumps(call(box, session, **changes or {})).encode()
        return seconds(
            command, sent, TIMEAWARE_NOW=str(MONDAY), TIMEAWARE_STATE_DIR=str(folder), **environ
        )

    def first_quiet_call(**options):
        session = f"new{next(NUMBERS)}"
        hook(session, **options)  # The baseline.
        return hook(session, **options)

    fill_session(box, box.state, 100_000)
    for number in range(60):
        read = {"file_path": str(box.write(box.project / f"file{number}.py", "x" * 5000))}
        hook("long", changes={"tool_name": "Read", "tool_input": read})
    for number in range(10_000):
        for suffix in "json", "jsonl.gz":
            box.write(box.folder / f"crowded/sessions/claude-{number:012}.{suffix}", "{}")

    time = medians(
        150,
        bare=lambda: seconds(bare),
        local=first_quiet_call,
        piped=lambda: first_quiet_call(changes=PIPED_CHECK),
        named=lambda: first_quiet_call(TIMEAWARE_TIMEZONE="Europe/Paris"),
        long=lambda: hook("long"),
        crowded=lambda: first_quiet_call(folder=box.folder / "crowded"),
        status=status_line(box, box.folder / "crowded"),
    )
    yield (
        f"quiet call, local zone, against {time['bare'] * 1000:.0f} ms",
        time["local"] / time["bare"],
        1.35,
    )
    yield "piped check", time["piped"] / time["bare"], 1.35
    yield "quiet call, named zone", time["named"] / time["bare"], 1.55
    yield "after 100,000 calls, against the first", time["long"] / time["local"], 1.1
    yield "with 10,000 old sessions, against none", time["crowded"] / time["local"], 1.1
    yield "status line, against a quiet call", time["status"] / time["crowded"], 1.0
    memory = medians(
        9,
        bare=lambda: peak_memory(bare),
        hook=lambda: peak_memory(command, json.dumps(call(box, "long")).encode()),
    )
    yield "peak memory of a hook", memory["hook"] / memory["bare"], 1.35
