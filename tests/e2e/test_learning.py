"""What is learnt from a real agent's transcript is what our hook recorded of the same session."""

import json
import re
import shutil

import pytest

from timeaware.runtime.store import sessions

from . import protocols
from .model import Use
from .terminal import ENTER, ESCAPE
from .watched import Watched

pytestmark = pytest.mark.tools
ESCALATED = {"sandbox_permissions": "require_escalated", "justification": "why"}


@pytest.fixture(autouse=True)
def pytest_that_fails(box):
    box.program("pytest", "sleep 2; echo '=== 1 failed, 7 passed in 2.02s ==='; exit 1")


def with_subagent(model, *script):
    """It may work beside the main model, so it has a script of its own."""
    steps, main_step = list(script), model.next_step

    def next_step(request):
        said = json.dumps(request.get("messages") or request.get("input"))
        if "child-task" in said and "main-task" not in said and request.get("tools"):
            return steps.pop(0) if steps else []
        return main_step(request)

    model.next_step = next_step


def approve(session, question):
    session.terminal.wait_for(question)
    session.let_pass(3)
    session.terminal.press(ENTER)


def rows(box, kind):
    stored = sessions.newest_first(str(box.state))
    return [row for _, each in stored for row in each.ledger.read() if row["kind"] == kind]


def calls(box):
    def named(row):
        return row["task"] or row["tool"], row["outcome"], bool(row["subagent"])

    # oh-my-pi may close a subagent's transcript before it has written the result of its `yield`.
    made = [row for row in rows(box, "call") if row["tool"] != "yield"]
    ordered = sorted(made, key=lambda row: (named(row), row["finished_at"]))
    return [(named(row), row["duration_ms"], row["exit_code"]) for row in ordered]


def remembered(box):
    return box.timeaware("durations", "--json").json["tasks"]


def assert_learnt_as_recorded(box, agent, *expected, untimed=(), slack=1000):
    """First over the hook's own record, where nothing is new, and then into an empty one.

    `untimed` names the tasks and tools that the transcript may give no sure time for.
    """
    recorded, tasks = calls(box), {each["task"] for each in remembered(box)}
    prompts = [row for row in rows(box, "prompt") if row["human"]]
    assert set(expected) <= {name for name, _, _ in recorded}
    (again,) = box.timeaware("learn", agent, "--json").json["agents"]
    assert (again["sessions"], again["passed_over"]) == (0, {})

    shutil.rmtree(box.state / "sessions")
    shutil.rmtree(box.state / "projects", ignore_errors=True)  # There is none if no run counted.
    (box.state / "agents" / f"{agent}.learnt").unlink()
    box.timeaware("learn", agent)
    learnt = calls(box)
    assert [name for name, _, _ in learnt] == [name for name, _, _ in recorded]
    # A transcript may tell more than the hook was told.
    for (name, mine, code), (_, hooks, hooks_code) in zip(learnt, recorded, strict=True):
        assert hooks_code in (None, code), name
        is_untimed = mine is None and name[1] == "interrupted"  # oh-my-pi writes no time for one.
        is_untimed |= mine is None and name[0] in untimed
        assert hooks is None or is_untimed or mine == pytest.approx(hooks, abs=slack), name
    assert {each["task"] for each in remembered(box)} == tasks - set(untimed)
    assert len([row for row in rows(box, "prompt") if row["human"]]) == len(prompts)
    listed = box.timeaware("sessions", "--json").json["sessions"]
    assert {each["status"] for each in listed} == {"ended"} and not rows(box, "note")


def test_claude_code(box, start, open_terminal, model):
    def bash(command, **options):
        return Use("Bash", {"command": command, **options})

    allowed = ["Bash(pytest)", "Bash(pytest *)", "Bash(sleep *)"]
    claude = Watched(start("claude"), open_terminal, "--allowedTools", *allowed)
    with_subagent(model, [bash("pytest")])
    job, task = (
        bash("sleep 2", run_in_background=True),
        {"description": "d", "prompt": "child-task"},
    )
    script = bash("pytest | tail"), [bash("pytest"), bash("sleep 1")], job, Use("Agent", task)
    claude.turn("main-task", bash("touch a"), *script, bash("sleep 5"), until="needs-approval")
    approve(claude, "Do you want to proceed?")
    claude.wait_for_status("waiting")
    claude.terminal.leave()
    failures = ("pytest", "failed", False), ("pytest", "failed", True)
    assert_learnt_as_recorded(box, "claude", *failures, ("touch", "ok", False))
    assert [wait["exact"] for wait in rows(box, "wait")] == [True]


def test_a_fork_of_claude_code_counts_once(box, start):
    agent = start("claude")
    agent.turn(agent.shell("pytest"))
    agent.extra_arguments = ["--fork-session"]
    agent.turn(agent.shell("touch a"), resume=True)
    box.timeaware("learn", "claude")
    assert [name[0] for name, _, _ in calls(box)] == ["pytest", "touch"]
    assert len({row["session"] for row in rows(box, "call")}) == len(rows(box, "prompt")) == 2


def test_codex(box, start, open_terminal, model, monkeypatch):
    def run(command, **options):
        return Use("exec_command", {"cmd": f"PATH={box.bin}:$PATH; {command}", **options})

    def function(use):
        namespace = {"namespace": "multi_agent_v1"} if use.tool.endswith("_agent") else {}
        return {"name": use.tool, "arguments": json.dumps(use.arguments), **namespace}

    def poll():
        name = re.findall(r"session ID (\d+)", json.dumps(model.requests[-1]))[-1]
        model.script.insert(0, Use("write_stdin", {"session_id": int(name), "yield_time_ms": 9000}))

    monkeypatch.setattr(protocols, "_function", function)
    codex = Watched(start("codex"), open_terminal)
    with_subagent(model, [run("pytest")])
    polled, job = run("sleep 2", yield_time_ms=500), run("pytest", yield_time_ms=500)
    script = run("pytest | tail"), polled, poll, job, Use("spawn_agent", {"message": "child-task"})
    asks = run("touch a", **ESCALATED)
    codex.turn("main-task", asks, *script, run("sleep 6"), until="needs-approval")
    approve(codex, "Would you like to run")
    codex.wait_for_status("waiting")
    codex.terminal.leave()
    failures = ("pytest", "failed", False), ("pytest", "failed", True)
    assert_learnt_as_recorded(box, "codex", *failures, ("touch", "ok", False))
    assert [wait["exact"] for wait in rows(box, "wait")] == [True]


def test_codex_remembers_a_task_that_outlasts_its_call_in_an_oddly_named_folder(
    box, start, monkeypatch
):
    folder = box.project / "my café 100%"
    box.write(folder / "Makefile", "test:\n\t@sleep 11\n")
    monkeypatch.chdir(folder)
    agent = start("codex")
    box.timeaware("setup", "codex", "--yes", "--trust")
    agent.turn(agent.shell("make test"), agent.shell("sleep 3"))
    assert [row["outcome"] for row in box.rows() if row["task"] == "make test"] == ["running"]
    assert [each["task"] for each in remembered(box)] == ["make test"]
    assert_learnt_as_recorded(box, "codex", ("make test", "ok", False))


def test_a_script_of_codexs_code_mode_is_the_tools_time(box, start, model, monkeypatch):
    def script(use):
        call = {"type": "custom_tool_call", "namespace": "functions"}
        return {**call, "name": use.tool, "input": use.arguments}

    monkeypatch.setattr(protocols, "_function", script)
    next_step = model.next_step  # In code mode, the tools are offered in the first input.
    model.next_step = lambda request: next_step(request | {"tools": request["input"][0]["tools"]})
    agent = start("codex")
    config = box.home / ".codex/config.toml"
    config.write_text(config.read_text().replace('model = "mock"\n', ""))  # Its own has code mode.
    agent.turn(Use("exec", "await new Promise((done) => setTimeout(done, 7000))"))
    box.timeaware("learn", "codex")
    assert [name[:2] for name, _, _ in calls(box)] == [("exec", "unknown")]
    assert box.timeaware("report", "--json").json["tool_seconds"] >= 7


def test_pi_and_its_fork(box, start):
    """It has no jobs, approvals or subagents of its own."""
    agent = start("pi")
    box.timeaware("setup", "pi", "--yes")
    together = [agent.shell("pytest"), agent.read("nothing")]
    agent.turn(
        agent.shell("pytest | tail"), together, Use("bash", {"command": "pytest", "timeout": 1})
    )
    agent.extra_arguments = ["--fork", next(box.home.glob(".pi/agent/sessions/*/*.jsonl"))]
    agent.turn(agent.shell("touch a"))
    expected = ("pytest", "failed", False), ("pytest", "timed-out", False), ("touch", "ok", False)
    assert_learnt_as_recorded(box, "pi", *expected)


def test_oh_my_pi(box, start, open_terminal, model):
    def bash(command, **options):
        return Use("bash", {"command": command, **options})

    agent = start("omp")
    omp = Watched(agent, open_terminal, "--approval-mode", "always-ask")
    omp.turn("ask", bash("pytest | tail"), until="needs-approval")
    approve(omp, "Deny")
    omp.wait_for_status("waiting")
    omp.terminal.leave()
    with_subagent(model, [bash("pytest")], [Use("yield", {"data": "seen"})])
    task = Use("task", {"context": "none", "tasks": [{"task": "child-task"}]})
    agent.turn(bash("pytest", **{"async": True}), task, bash("sleep 7"), prompt="main-task")
    failures = ("pytest", "failed", False), ("pytest", "failed", True)
    assert_learnt_as_recorded(box, "omp", *failures, ("task", "ok", False))


@pytest.mark.parametrize("name", ["pi", "omp", "omp with no jobs"])
def test_a_command_that_was_stopped_after_much_output(box, start, open_terminal, name):
    box.program("pytest", "seq 1000; sleep 2; touch began; sleep 50")
    agent = start(name.split()[0])
    if name == "omp with no jobs":
        no_jobs = {"async": {"enabled": False}, "bash": {"autoBackground": {"enabled": False}}}
        box.write(".omp/agent/config.yml", no_jobs)
    session = Watched(agent, open_terminal)
    session.turn("go", agent.shell("pytest"), until="working")
    session.wait_for_file("began")
    session.terminal.press(ESCAPE)
    session.wait_for_status("interrupted")
    session.terminal.leave()
    assert_learnt_as_recorded(box, agent.id, ("pytest", "interrupted", False))
    assert remembered(box) == []


def test_copilot_cli(box, start, open_terminal, model):
    agent = start("copilot")
    copilot = Watched(
        agent, open_terminal, "--allow-tool=shell(pytest)", "--allow-tool=shell(sleep)"
    )
    with_subagent(model, [agent.shell("pytest")])
    job = Use("bash", {"command": "pytest", "description": "j", "mode": "async", "shellId": "j"})
    task = {
        "description": "d",
        "prompt": "child-task",
        "agent_type": "general-purpose",
        "name": "c",
    }
    script = agent.shell("pytest | tail"), job, agent.shell("sleep 3"), Use("task", task)
    copilot.terminal.prompt("main-task", agent.shell("touch a"), *script)
    approve(copilot, "Do you want to run")
    copilot.wait_for_status("waiting")
    copilot.terminal.leave()
    failures = ("pytest", "failed", False), ("pytest", "failed", True)
    assert_learnt_as_recorded(box, "copilot", *failures, ("touch", "ok", False))
    assert [wait["exact"] for wait in rows(box, "wait")] == [True]
