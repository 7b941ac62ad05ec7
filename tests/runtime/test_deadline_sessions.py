"""Whose a deadline is: by command, typed in the session, and through the variable."""

import errno
import json
import os
import subprocess
import sys

import pytest

from tests import homes
from tests.support.sandbox import MONDAY, MORE_TIME, ZONE, payload, posix_only
from timeaware.runtime.adapters.claude_format import NO_ERROR
from timeaware.runtime.base import files, processes
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE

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
    assert session.run("ls", 2 * MINUTE) == "29m left until 23:20."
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
    assert "no session is open" in box.hook("deadline", "1h", code=1).err
    begun(box)
    with files.Lock(str(next(box.state.glob("sessions/*.lock"))), 0):
        assert "busy" in box.hook("deadline", "1h", code=1).err


def test_it_can_be_the_first_thing_typed_and_outranks_the_variable(box):
    variable = {"TIMEAWARE_DEADLINE": "5h"}
    assert typed(box, " /timeaware  deadline 30m\n", environ=variable) == {
        "decision": "block",
        "reason": f"{NO_ERROR}\nDeadline: Monday 2026-12-14 23:20 -08:00, 30m left.",
        "hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "suppressOriginalPrompt": True},
    }
    note = ClaudeSession(box, now=MONDAY, **variable).prompt()
    assert note.endswith("-08:00. 30m left until 23:20.")
    assert typed(box, "/timeaware")["reason"].endswith(f"left.\nLast notes:\n[timeaware] {note}")


@pytest.mark.parametrize("entry", ["codex", "claude"])
def test_codex_gets_only_the_keys_that_it_knows(box, entry):
    answer = typed(box, "$timeaware deadline 30m", "codex/UserPromptSubmit", entry)
    assert set(answer) == {"decision", "reason"}


@pytest.mark.parametrize(
    ("prompt", "changes"),
    [
        ("/timeaware deadlines are new to me", {}),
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
    paused = typed(box, command, environ={"TIMEAWARE_ENABLED": "false"})
    assert set(paused) == {"systemMessage"} and "is paused" in paused["systemMessage"]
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
    return [note.partition("left until ")[2][:5] or None for note in notes]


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


@pytest.mark.parametrize("line", ["30m fix the tests", "in half an hour:\n" + "a long task " * 500])
def test_a_task_on_the_same_line_goes_on_with_the_deadline(box, line):
    answer = typed(box, f"/timeaware deadline {line}")
    assert answer["systemMessage"] == "Deadline: Monday 2026-12-14 23:20 -08:00, 30m left."
    assert answer["hookSpecificOutput"]["additionalContext"].endswith("30m left until 23:20.")
    assert "decision" not in answer and len(box.rows("prompt")) == 1
    stored = b"".join(path.read_bytes() for path in box.state.rglob("*") if path.is_file())
    assert b"the tests" not in stored and b"long task" not in stored


@pytest.mark.parametrize(
    "line", ["next friday at 5pm", "whenever the tests pass\nand " + "so on " * 99 + "to the end"]
)
def test_what_is_not_understood_is_shown_back_and_starts_no_turn(box, line):
    answer = typed(box, f"/timeaware deadline {line}")
    assert answer["decision"] == "block" and answer["reason"].endswith(f"deadline {line}")
    assert not list(box.state.glob("sessions/*.json*"))


def test_a_line_that_is_shown_back_stays_text(box):
    assert "\x1b" not in typed(box, "/timeaware deadline \x1b[2J soon")["reason"]


def test_a_terminal_takes_no_task(box):
    begun(box)
    assert "goes on after the time" in box.hook("deadline", "30m", "fix", "it", code=2).err
    assert "No deadline" in box.hook("deadline").out


def test_a_variable_that_sets_nothing_is_told_to_the_person(box):
    def shown(given):
        return typed(box, "", "claude/SessionStart", environ={"TIMEAWARE_DEADLINE": given})

    assert "is not understood" in shown("soon")["systemMessage"]
    assert "has already passed" in shown("today 9am")["systemMessage"]
    assert shown("1h") == {}


@posix_only
def test_a_disk_that_takes_no_more_is_named_as_the_cause(box):
    full = f"{MORE_TIME}; import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
    said = typed(box, "/timeaware deadline 30m go", environ={"limits": full})["reason"]
    assert os.strerror(errno.EFBIG) in said and "free space" in said and "sandbox" not in said


def test_a_terminal_reaches_the_open_session_and_not_a_later_one_that_ended(box):
    live = begun(box, "live", now=MONDAY - HOUR)
    begun(box, "ended", now=MONDAY - MINUTE).send("SessionEnd.exit")
    begun(box, "killed long ago", now=MONDAY - 3 * DAY)
    assert box.hook("deadline", "20m").out.startswith("claude session live in")
    assert "20m left until 23:10." in live.run("ls", HOUR)
    assert "has ended" in box.hook("deadline", "20m", "--session", "ended").out


@posix_only
def test_a_process_tells_whether_a_session_is_open(box):
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        pass
    begun(box, "idle for days", now=MONDAY - 3 * DAY, CLAUDE_PID=os.getpid())
    begun(box, "killed", now=MONDAY, CLAUDE_PID=gone.pid)
    assert box.hook("deadline", "20m").out.startswith("claude session idle for days in")


def test_a_terminal_never_reaches_another_repository(box):
    (box.project / ".git").mkdir()
    (box.folder / "other/.git").mkdir(parents=True)
    begun(box, "beside", box.folder / "other")
    begun(box, "above", box.folder)
    assert "no session is open in this folder" in box.hook("deadline", "20m", code=1).err
    (box.project / "part").mkdir()
    begun(box, "below", box.project / "part")
    assert box.hook("deadline", "20m").out.startswith("claude session below in")


def test_with_several_open_it_names_them_and_sets_nothing(box):
    begun(box, "one"), begun(box, "two")
    said = box.hook("deadline", "20m", code=1).err
    assert "2 sessions are open" in said and "one (claude)" in said and "two (claude)" in said
    assert box.hook("deadline").out.count("No deadline.") == 2
    assert "session two" in box.hook("deadline", "20m", CLAUDE_CODE_SESSION_ID="two").out


def test_one_for_all_reaches_open_and_later_sessions_until_it_is_cleared(box):
    box.configure(agents={"pi": {"state_dir": str(box.home / "apart")}})
    early = begun(box, "early", now=MONDAY)
    for_all = "Deadline for all sessions: Monday 2026-12-14 23:50 -08:00, 1h left.\n"
    assert box.hook("deadline", "--all", "1h").out == box.hook("deadline", "--all").out == for_all
    assert early.run("ls") == "1h left until 23:50."
    later = {"kind": "prompt", "session": "later", "can_speak": True}
    assert "1h left until 23:50" in box.hook("shim", "pi", stdin=later).out
    assert box.hook("deadline", "2h").out.endswith("2h left.\nThe earliest holds.\n")
    assert early.run("ls") == ""
    assert box.hook("deadline", "off").out.endswith(for_all)
    assert "1h left" in box.hook("statusline", stdin={"session_id": "early"}).out
    assert box.hook("deadline", "--all", "off").out == "No deadline.\n"
    assert early.run("ls") == "The deadline of 23:50 is off."


@pytest.mark.parametrize(
    ("line", "is_for_all"),
    [
        ("--all 1h", True),
        ("1h --all", True),
        ("1h --all fix it", True),
        ("1h run git add --all", False),
    ],
)
def test_one_for_all_can_be_typed_in_a_session(box, line, is_for_all):
    assert "23:50" in json.dumps(typed(box, f"/timeaware deadline {line}"))
    assert ("1h left" in box.hook("deadline", "--all").out) == is_for_all


@pytest.mark.parametrize("content", ["{", '{"v": 1, "due": "x"}', '{"v": 2, "due": 1797321000}'])
def test_a_damaged_or_newer_file_for_all_is_no_deadline(box, content):
    path = box.write(box.state / "deadline.json", content)
    assert ClaudeSession(box).prompt().endswith("Real time.")
    is_newer = '"v": 2' in content
    box.hook("deadline", "--all", "1h", code=int(is_newer))
    assert (path.read_text() == content) == is_newer


def cleared(box, session, name):
    session.send("SessionEnd.exit", reason="clear")
    following = ClaudeSession(box, name, now=session.now + 1, **session.environ)
    following.send("SessionStart.clear")
    return following


@pytest.mark.parametrize("environ", [{"CLAUDE_PID": os.getpid()}, {}])
def test_it_survives_clear_until_it_is_off(box, environ):
    first = begun(box, now=MONDAY, **environ)
    box.hook("deadline", "30m")
    assert "left" not in ClaudeSession(box, "beside", now=MONDAY, CLAUDE_PID=4242).prompt()
    third = cleared(box, cleared(box, first, "second"), "third")
    assert third.prompt(10 * MINUTE).endswith("20m left until 23:20.")
    box.hook("deadline", "off", "--session", "third")
    assert "left" not in cleared(box, third, "fourth").prompt()


def test_the_agents_next_launch_does_not_take_it_over(box):
    first = begun(box, now=MONDAY, CLAUDE_PID=os.getpid())
    box.hook("deadline", "30m")
    first.send("SessionEnd.exit")
    assert "left" not in ClaudeSession(box, "next", now=MONDAY + 1, CLAUDE_PID=4242).prompt()


@pytest.mark.parametrize(
    ("settings", "is_told"), [({}, True), ({"usual": False}, False), ({"ledger": False}, False)]
)
def test_a_remembered_task_that_does_not_fit_is_told_in_mid_turn(box, settings, is_told):
    session = begun(box, now=MONDAY - 28 * MINUTE)
    for _ in range(2):
        session.run("make check", 14 * MINUTE, took=14 * MINUTE)
    box.configure(**settings)
    box.hook("deadline", "12m")
    assert session.run("ls") == "12m left until 23:02." + " make check usually takes 14m." * is_told


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        (["--max-wall-time", "47m", "-p", "go"], "47m"),
        (["--max-wall-time=90", "go"], "1m30s"),
        (["-p", "what is --max-wall-time 47m"], None),
        (["--max-wall-time", "47m", "-i", "go"], None),
        (["--max-wall-time", "47m", "--input-format", "stream-json"], None),
    ],
)
def test_qwen_codes_wall_time_counts_where_it_binds(box, arguments, left):
    command = [sys.executable, "-c", "print(flush=True); input()", *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as qwen:
        qwen.stdout.readline()
        out = box.hook("qwen", stdin=payload("qwen/UserPromptSubmit"), QWEN_PID=qwen.pid).out
        qwen.communicate(b"\n")
    assert f" {left} left until" in out if left else "Real time" in out and "left" not in out
