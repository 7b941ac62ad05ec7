"""The sessions in a release's home. Between them, they leave a value in every stored field."""

import fcntl
import json
import os
from datetime import datetime, timezone

from tests.homes import LAST_USED, digest
from tests.learning import transcripts
from tests.support.sandbox import MONDAY, ZONE, payload

MINUTE, HOUR = 60, 3600
NAMES = ["pi-old", "pi-new", "hermes-owed", "opencode-busy", "codex-new", "claude-new"]
NAMES += ["omp-hurried", "claude-learnt"]


class Session:
    """Sends events through the installed launcher. Each comes `after` seconds after the last."""

    def __init__(self, box, name, now):
        self.box, self.name, self.now = box, name, now
        self.agent = name.partition("-")[0]

    def send(self, arguments, sent, after, **environ):
        self.now += after
        launcher = ["sh", self.box.launcher, *arguments]
        self.box.run(launcher, sent, environ={"TIMEAWARE_NOW": self.now, **environ})

    def hook(self, event, after=5, environ=None, **fields):
        fields |= {"session_id": self.name, "cwd": str(self.box.project)}
        self.send([self.agent], payload(f"{self.agent}/{event}", **fields), after, **environ or {})

    def shim(self, kind, after=5, **fields):
        sent = {"v": 1, "kind": kind, "session": self.name, "folder": str(self.box.project)}
        sent |= {"id": f"{kind}-{self.now}", "human": True, "can_speak": True}
        self.send(["shim", self.agent], sent | fields, after)

    def runs(self, command, seconds, exit_code=0, output="", **fields):
        call = {"tool": "bash", "args": {"command": command}, "duration_ms": seconds * 1000}
        call |= {"exit_code": exit_code, "output": output}
        self.shim("call", seconds + 5, call=call, **fields)

    def uses(self, tool, file):
        call = {"tool": tool, "args": {"path": file}, "duration_ms": 20, "success": True}
        self.shim("call", call=call)

    def starts_job(self, command, job):
        call = {"tool": "bash", "args": {"command": command}, "duration_ms": 10, "job": job}
        self.shim("call", call=call | {"cut_short": "running", "end_is_reported": True})

    def ends_job(self, job, after, **call):
        self.shim("job_end", after, call={"job": job, "end_is_reported": True, **call}, **UNHEARD)


UNHEARD = {"can_speak": False}


def play(box):
    box.write(box.project / ".git/HEAD", "1" * 40 + "\n")
    box.write(box.project / "api.py", "one\n")
    box.write(box.project / "notes.md", "one\n")
    every_kind_of_row(Session(box, "pi-old", MONDAY))
    owed_much(Session(box, "hermes-owed", LAST_USED - 10 * HOUR))  # It compresses the idle ledger.
    every_kind_of_row(Session(box, "pi-new", LAST_USED - 6 * HOUR))
    in_mid_turn(Session(box, "opencode-busy", LAST_USED - 5 * HOUR))
    codex(Session(box, "codex-new", LAST_USED - HOUR))
    claude(Session(box, "claude-new", LAST_USED - 3 * HOUR))
    learnt_and_forgotten(box, LAST_USED - 30 * MINUTE)
    in_a_hurry(Session(box, "omp-hurried", LAST_USED - 20 * MINUTE))
    box.spawn("deadline", "--all", "2h", environ={"TIMEAWARE_NOW": LAST_USED})
    assert not (box.state / "errors.log").exists()


def every_kind_of_row(session):
    """Also the project's history: whole runs, a part, a failed run, and a command not found."""
    session.shim("start")
    session.shim("prompt")
    for seconds in 120, 130:
        session.runs("pytest -q", seconds)
    session.runs("pytest -q tests/test_api.py", 4)
    session.runs("pytest -q", 100, exit_code=1, output="1 failed in 99s")
    session.runs("make check", 0.01, exit_code=127, output="sh: 1: make: not found")
    session.shim("wait", id="approval", ends_waits=True)
    session.shim("wait_end", 40, id="approval", ends_waits=True)
    session.starts_job("npm run build", "build")
    session.ends_job("build", 3 * MINUTE, exit_code=0)
    session.shim("compaction")
    session.uses("edit", "notes.md")
    session.shim("turn_end")
    session.shim("session_end")


def owed_much(session):
    """It is left with much to tell, since its last events could not speak."""
    box = session.box
    session.shim("prompt", zone=ZONE, last_activity=session.now - MINUTE)
    session.uses("read", "api.py")
    session.starts_job("npm run dev", "server")
    for job in "first", "second":
        session.starts_job("cargo test", job)
        session.ends_job(job, 2 * MINUTE, exit_code=101, output="test result: FAILED")
    session.shim("compaction", **UNHEARD)
    session.shim("turn_end", **UNHEARD)
    box.write(box.project / "api.py", "two\n")
    box.write(box.project / ".git/HEAD", "2" * 40 + "\n")
    session.shim("prompt", 3 * HOUR, zone=ZONE, **UNHEARD)


def in_mid_turn(session):
    """It has been told much, waits for an approval, and has missed an event."""
    box = session.box
    session.shim("prompt")
    session.shim("deadline", when="30h")
    session.uses("read", "notes.md")
    Session(box, "pi-new", session.now).uses("edit", "notes.md")
    session.runs("npm run e2e", 70 * MINUTE)
    session.runs("true", 1, subagent="helper")
    session.runs("npm run lint", 2, exit_code=1, output="1 problem")
    call = {"tool": "bash", "args": {"command": "npm run deploy"}}
    session.shim("running", call=call)
    session.shim("wait", call=call)
    with open(box.state / f"sessions/opencode-{digest(session.name)}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        session.runs("true", 10 * MINUTE)


def codex(session):
    """One call is heard of from its hook, and one only from the transcript."""
    log = session.box.write(".codex/sessions/rollout-1.jsonl", '{"payload": {}}\n')
    transcript = {"transcript_path": str(log)}
    session.hook("UserPromptSubmit", **transcript)
    for call_id in "exec-unheard", "exec-heard":
        session.now += 125
        item = {"type": "CommandExecution", "id": call_id, "source": "unified_exec_startup"}
        item |= {"command": ["sh", "-c", "pytest -q"], "duration": {"secs": 120}, "exit_code": 0}
        at = datetime.fromtimestamp(session.now, timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        record = {"timestamp": at, "payload": {"type": "item_completed", "item": item}}
        log.write_text(log.read_text() + json.dumps(record) + "\n")
    call = {"tool_use_id": "exec-heard", "tool_input": {"command": "pytest -q"}}
    session.hook("PostToolUse", **call, **transcript)
    session.hook("Stop", **transcript)


def claude(session):
    """Its first turn is cut off unseen, and its deadline passes."""
    environ = {"CLAUDE_PID": 4242, "TIMEAWARE_DEADLINE": "45m"}
    session.hook("SessionStart", environ=environ)
    session.hook("UserPromptSubmit", environ=environ, prompt_id="first")
    session.hook("UserPromptSubmit", 3 * HOUR - 20, environ, prompt_id="second")
    session.hook("PostToolUse", environ=environ, prompt_id="second")
    timers = [{"prompt": "check the build"}]
    session.hook("Stop", environ=environ, prompt_id="second", session_crons=timers)


def in_a_hurry(session):
    """It has a time limit, polls, has a call under way, and is owed the change of branch."""
    box, about = session.box, {"time_limit": 10 * MINUTE, "process": 4243, "tells_running": True}
    box.write(box.project / ".git/HEAD", "ref: refs/heads/main\n")
    session.shim("prompt", **about)
    session.shim("deadline", when="1m")
    session.runs("git status", 70)
    session.starts_job("npm run dev", "server")
    session.runs("ruff check", 40, **UNHEARD)
    session.shim("turn_end", **UNHEARD)
    box.write(box.project / ".git/HEAD", "ref: refs/heads/fix\n")
    session.shim("prompt", MINUTE, **about, **UNHEARD)
    session.runs("curl localhost:3000", 1, output="starting", **UNHEARD)
    session.shim("running", call={"tool": "bash", "args": {"command": "pytest -q"}}, **UNHEARD)
    box.write(box.project / ".git/HEAD", "2" * 40 + "\n")


def learnt_and_forgotten(box, now):
    """No hook heard of this session. One of its two tasks is forgotten afterwards."""
    past = transcripts.Claude(box, "claude-learnt", now=LAST_USED - 30 * HOUR)
    for command, seconds in 2 * [("go test ./...", 200), ("tox", 300)]:
        past.turn(command, seconds)
    os.utime(past.path, (past.now, past.now))
    for command in ["learn", "claude"], ["durations", "--forget", "tox"]:
        box.spawn(*command, environ={"TIMEAWARE_NOW": now})
