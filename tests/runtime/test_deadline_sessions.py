"""Whose a deadline is: by command, typed in the session, and through the variable."""

import json
import os
import subprocess
import sys

import pytest

from tests import homes
from tests.support.sandbox import MONDAY, ZONE, payload, posix_only
from timeaware.runtime.base import files, processes
from timeaware.runtime.base.durations import HOUR, MINUTE

from .claude_session import ClaudeSession, begun

# Stands in for an agent: runs each command with its input, and prints what they print.
AGENT = """
import json, os, subprocess, sys
for command, sent, environ in json.load(sys.stdin):
    subprocess.run(command, input=json.dumps(sent).encode(), env=os.environ | environ, check=True)
"""


def typed(box, prompt, name="claude/UserPromptSubmit", agent="claude", environ=None, **changes):
    sent = payload(name, **{"session_id": "s", "cwd": str(box.project), "prompt": prompt} | changes)
    out = box.hook(agent, stdin=sent, **environ or {}).out
    return json.loads(out) if out else {}


def state_of(box):
    (path,) = box.state.glob("sessions/*.json")
    kept = json.loads(path.read_text())
    return {
        k: v for k, v in kept.items() if not k.startswith(("deadline", "checksum"))
    }, path.stat().st_mtime


def test_the_command_sets_shows_and_clears_and_names_the_session(box):
    begun(box, "elsewhere", box.home, now=MONDAY)
    session = begun(box, now=MONDAY - MINUTE)
    answer = (
        f"claude session s in {box.project}\nDeadline: Monday 2026-12-14 23:20 -08:00, 30m left.\n"
    )
    assert box.hook("deadline", "in", "30", "minutes").out == box.hook("deadline").out == answer
    assert box.hook("deadline", "--session", "else").out.endswith("No deadline.\n")
    assert session.run("ls", 2 * MINUTE) == "29m left until the deadline of 23:20."
    assert box.hook("deadline", "off").out.endswith("No deadline.\n")
    assert session.run("ls") == "The deadline of 23:20 is off."


def test_setting_it_leaves_the_session_as_idle_as_it_was(box):
    session = begun(box, now=MONDAY - HOUR)
    session.send("Stop")
    before, rows = state_of(box), box.hook("ledger", "--path").out.strip()
    ledger = files.read(rows)
    box.hook("deadline", "2h")
    typed(box, "/timeaware deadline 1h")
    typed(box, "/timeaware")
    assert (state_of(box), files.read(rows)) == (before, ledger)
    assert "1h since the last activity" in session.prompt(HOUR)


@pytest.mark.parametrize(
    ("given", "problem"), [("soon", "is not a deadline"), ("today 9am", "has already passed")]
)
def test_a_slip_gets_examples_and_keeps_the_deadline(box, given, problem):
    begun(box)
    box.hook("deadline", "1h")
    for said in (
        box.hook("deadline", given, code=2).err,
        typed(box, f"/timeaware deadline {given}")["reason"],
    ):
        assert problem in said and "tomorrow 9am" in said
    assert "1h left" in box.hook("deadline").out


def test_the_command_needs_a_session_and_its_lock(box):
    assert "no session yet" in box.hook("deadline", "1h", code=1).err
    begun(box)
    with files.Lock(str(next(box.state.glob("sessions/*.lock"))), 0):
        assert "busy" in box.hook("deadline", "1h", code=1).err


def test_it_can_be_the_first_thing_typed_and_outranks_the_variable(box):
    variable = {"TIMEAWARE_DEADLINE": "5h"}
    assert typed(box, " /timeaware  deadline 30m\n", environ=variable) == {
        "decision": "block",
        "reason": "Deadline: Monday 2026-12-14 23:20 -08:00, 30m left.",
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": True},
    }
    note = ClaudeSession(box, now=MONDAY, **variable).prompt()
    assert note.endswith("has the rules. 30m left until the deadline of 23:20.")
    assert typed(box, "/timeaware")["reason"].endswith(f"left.\nLast notes:\n[timeaware] {note}")


@pytest.mark.parametrize("entry", ["codex", "claude"])
def test_codex_gets_only_the_keys_that_it_knows(box, entry):
    answer = typed(box, "$timeaware deadline 30m", "codex/UserPromptSubmit", entry)
    assert set(answer) == {"decision", "reason"}


@pytest.mark.parametrize(
    ("prompt", "changes"),
    [
        ("/timeaware deadline 30m and fix the tests", {}),
        ("/timeaware deadline 30m\nfix it", {}),
        ("/timeaware what time is it", {}),
        ("/timeawareness", {}),
        ("run /timeaware deadline 30m", {}),
        ("$timeaware deadline 30m", {}),
        ("/timeaware deadline 30m", {"agent_id": "child"}),
        ("/timeaware deadline 30m", {"source": "loop_wakeup"}),
    ],
)
def test_all_else_goes_to_the_model(box, prompt, changes):
    assert "decision" not in typed(box, prompt, **changes)
    assert len(box.rows("prompt")) == 1 and "No deadline" in box.hook("deadline").out


def test_a_timers_prompt_and_a_paused_install_take_no_command(box):
    command = "/timeaware deadline 30m"
    assert typed(box, command, environ={"TIMEAWARE_ENABLED": "false"}) == {}
    begun(box).send("Stop", session_crons=[{"prompt": command}])
    assert "decision" not in typed(box, command)


def prompt(box, session, minutes=0, agent="claude", **environ):
    sent = payload(f"{agent}/UserPromptSubmit", session_id=session, prompt=f"at {minutes}")
    environ["TIMEAWARE_NOW"] = str(MONDAY + minutes * MINUTE)
    return [box.hook_command(agent), sent, environ]


def inner_agent(*steps):
    return [[sys.executable, "-c", AGENT], steps, {}]


def deadlines(box, *steps):
    """What each prompt is told, where these steps come from one agent with the variable."""
    environ = {"TIMEAWARE_DEADLINE": "45m", "TIMEAWARE_TIMEZONE": ZONE}
    out = box.run([sys.executable, "-c", AGENT], list(steps), environ=environ).out
    notes = out.split('"}}')[:-1]
    return [note.partition("deadline of ")[2][:5] or None for note in notes]


@posix_only
def test_an_agents_next_session_shares_the_moment_until_it_passes(box):
    steps = prompt(box, "first"), prompt(box, "cleared", 10), prompt(box, "late", 50)
    assert deadlines(box, *steps) == ["23:35", "23:35", None]
    assert deadlines(box, prompt(box, "another launch", 15)) == ["23:50"]


@posix_only
def test_an_inner_agent_takes_only_a_value_of_its_own(box):
    inherited = inner_agent(prompt(box, "inner", 5))
    given = inner_agent(prompt(box, "given", 5, TIMEAWARE_DEADLINE="10m"))
    assert deadlines(box, prompt(box, "outer"), inherited, given) == ["23:35", None, "23:05"]


def test_a_detached_inner_agent_is_known_by_the_outer_ones_id(box):
    assert deadlines(box, prompt(box, "outer")) == ["23:35"]
    assert deadlines(box, prompt(box, "inner", 5, PI_SESSION_ID="outer")) == [None]


@posix_only
def test_codexs_daemon_hands_on_no_deadline(box):
    daemon = inner_agent(prompt(box, "served", agent="codex"))
    daemon[0] += ["app-server", "--listen", "unix://"]
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert deadlines(box, daemon) == [None]
        other.communicate(b"\n")
    assert deadlines(box, prompt(box, "exec", agent="codex")) == ["23:35"]


@posix_only
def test_ps_and_proc_agree_on_the_parent():
    by_ps, nearest = processes.table_from_ps()[os.getppid()], processes.ancestors()[0]
    assert (by_ps.parent, by_ps.command.split()) == (nearest.parent, nearest.command.split())


@posix_only
def test_a_deadline_that_the_first_release_stored_keeps_its_moment(box):
    homes.first_setup(box, "claude with a deadline").unpack()  # It was told "until 23:35".
    assert deadlines(box, prompt(box, "s", 20)) == ["23:35"]
