"""When the person is called, in what words, and by which program."""

import json
import os

import pytest

from tests.runtime.claude_session import begun
from tests.runtime.test_calling import eventually
from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime import settings
from timeaware.runtime.alerts import notifier, routes, unseen
from timeaware.runtime.alerts.caller import Caller
from timeaware.runtime.alerts.causes import TEST
from timeaware.runtime.base.durations import HOUR, MINUTE

from .test_sessions import claude_with, send, use, usually

JOB = payload("claude/PostToolUse.backgrounded")["tool_response"]["backgroundTaskId"]


@pytest.fixture
def look(box, monkeypatch):
    """Gives the alerts that a watch finds, so long after MONDAY. Each time it is another watch."""

    def messages(at, is_watch=True):
        monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + at))
        caller = Caller(str(box.install), is_watch=is_watch)
        return [alert.message for alert in caller.due({str(box.state)})]

    return messages


def test_each_long_wait_calls_once(box, look):
    send(box, "prompt")
    send(box, "wait")
    assert look(59) == [] and look(60) == ["pi in project: needs approval, 1m"] and look(600) == []
    send(box, "wait_end", 600)
    send(box, "wait", 600, id="b")
    assert look(601) == [] and len(look(660)) == 1
    send(box, "wait_end", 700, id="b")
    send(box, "turn_end", 710)
    assert look(800) == [], "Its waits do not make a turn long."


@pytest.mark.parametrize(
    ("length", "ending", "words"),
    [
        (7 * MINUTE, "done", "done after 7m, and waiting for you, 1m"),
        (2 * MINUTE, "done", "done after 2m, and waiting for you, 1m"),
        (2 * MINUTE - 1, "done", None),
        (3, "error", "stopped by an error, 1m"),
        (7 * MINUTE, "interrupted", None),
    ],
)
def test_a_long_turn_and_one_that_died_call_once(box, look, length, ending, words):
    send(box, "prompt")
    send(box, "turn_end", length, ending=ending)
    assert look(length + 59) == []
    assert look(length + 60) == ([f"pi in project: {words}"] if words else [])
    assert look(length + 600) == []


@pytest.mark.parametrize("reply", ["prompt", "session_end"])
def test_a_session_that_was_answered_or_closed_calls_nobody(box, look, reply):
    send(box, "prompt")
    send(box, "turn_end", 600)
    send(box, reply, 630, id="b")
    assert look(660) == []


def test_a_quick_turn_that_a_long_job_starts_is_the_end_of_long_work(box, look):
    session = begun(box, now=MONDAY)
    session.send("PostToolUse.backgrounded", 1, tool_input={"command": "make e2e"}, duration_ms=0)
    session.send("Stop", 1, background_tasks=[{"id": JOB}])
    assert look(9 * MINUTE) == []
    session.send("UserPromptSubmit.task_completed", 10 * MINUTE)
    session.send("Stop", 3, background_tasks=[])
    assert look(session.now - MONDAY + 60) == [
        "claude in project: done after 10m, and waiting for you, 1m"
    ]
    session.send("UserPromptSubmit", HOUR, source="loop_wakeup")
    session.send("Stop", 3)
    assert look(session.now - MONDAY + 60) == []


def test_the_moment_between_a_jobs_end_and_the_turn_that_it_starts_calls_nobody(box, look):
    send(box, "prompt")
    send(box, "call", 299, "make", call={"cut_short": "running", "job": "j", "wakes_agent": True})
    send(box, "turn_end", 300)
    send(box, "job_end", 600, call={"job": "j", "exit_code": 0})
    assert look(600) == []
    send(box, "prompt", 601, id="b", human=False)
    send(box, "turn_end", 602, id="b")
    assert look(662) == ["pi in project: done after 10m, and waiting for you, 1m"]


def test_a_timers_quick_turn_beside_an_unknown_server_calls_nobody(box, look):
    session = begun(box, now=MONDAY)
    session.send("PostToolUse.backgrounded", 5, tool_input={"command": "node app.js"})
    session.send("Stop", 1, background_tasks=[{"id": JOB}])
    session.send("UserPromptSubmit", 30 * MINUTE, source="loop_wakeup")
    session.send("Stop", 3, background_tasks=[{"id": JOB}])
    assert look(32 * MINUTE) == []


def test_a_long_turn_calls_although_another_hook_made_the_model_go_on(box, look):
    session = begun(box, now=MONDAY)
    session.send("Stop", 10 * MINUTE)
    session.run("ls", 5)
    session.send("Stop", 5, stop_hook_active=True)
    assert look(12 * MINUTE) == ["claude in project: done after 10m, and waiting for you, 1m50s"]
    session.prompt(5 * MINUTE)
    session.send("Stop", 5, stop_hook_active=True)
    assert look(20 * MINUTE) == []


def test_a_turn_is_not_called_plainly_done_beside_a_job_that_may_be_no_server(box, look):
    session = begun(box, now=MONDAY)
    job = {"tool_input": {"command": "python train.py"}, "duration_ms": 0}
    session.send("PostToolUse.backgrounded", 299, **job)
    session.send("Stop", 1, background_tasks=[{"id": JOB}])
    assert look(21 * MINUTE) == [
        "claude in project: done after 5m, and waiting for you, 16m (a job still runs)"
    ]


def test_a_dev_server_does_not_hide_the_end_of_a_long_turn(box, look):
    session = begun(box, now=MONDAY)
    session.send("PostToolUse.backgrounded", 299, tool_input={"command": "npm run dev"})
    session.send("Stop", 1, background_tasks=[{"id": JOB}])
    assert look(360) == ["claude in project: done after 5m, and waiting for you, 1m"]


def test_a_call_far_past_its_usual_time_calls_once(box, look):
    usually(box, "pytest", 20)
    send(box, "prompt")
    send(box, "running", 0, "pytest")
    assert look(50) == []
    assert look(80) == ["pi in project: overdue: pytest, 1m20s, usually 20s"] and look(900) == []


def test_a_task_of_hours_calls_once_it_is_overdue(box, look):
    usually(box, "make e2e", 2 * HOUR)
    send(box, "prompt")
    send(box, "running", 0, "make e2e")
    assert look(4 * HOUR) == []
    assert look(4 * HOUR + 2) == ["pi in project: overdue: make e2e, 4h, usually 2h"]


def test_a_scripts_run_calls_nobody(box, look):
    send(box, "prompt", headless=True)
    send(box, "running", 0, "pytest")
    begun(box, now=MONDAY, CLAUDE_CODE_SESSION_ATTENDED="0").send("Stop", 20 * MINUTE)
    assert look(30 * MINUTE) == []
    send(box, "prompt", 30 * MINUTE, id="b")
    send(box, "turn_end", 40 * MINUTE)
    assert len(look(41 * MINUTE)) == 1, "A person has resumed the session."


def test_where_an_approval_cannot_be_told_from_its_command_the_message_says_so(box, look):
    for name in "UserPromptSubmit", "PermissionRequest":
        box.hook("codex", stdin=payload(f"codex/{name}", cwd=str(box.project), session_id="s"))
    assert look(60) == ["codex in project: needs approval, 1m (or what you approved still runs)"]


def test_a_deadline_calls_once_and_only_during_work(box, look):
    for session in "ab":
        send(box, "prompt", session=session)
    box.hook("deadline", "--all", "10m")
    assert look(9 * MINUTE) == []
    assert look(10 * MINUTE) == ["pi a in project: the deadline has passed (thinking, 10m)"]
    for session in "ab":
        send(box, "turn_end", 11 * MINUTE, session=session, ending="interrupted")
    box.hook("deadline", "--all", "5m", at=MONDAY + 11 * MINUTE)
    assert look(16 * MINUTE) == []
    send(box, "prompt", 17 * MINUTE, session="a")
    assert look(17 * MINUTE) == []


def test_a_paused_agent_calls_nobody_since_its_answers_go_unseen(box, look):
    send(box, "prompt")
    send(box, "wait")
    box.configure(agents={"pi": {"enabled": False}})
    send(box, "wait_end", 10)
    assert look(60) == []


def test_off_is_silent_and_so_is_old_news(box, look):
    send(box, "prompt")
    send(box, "turn_end", 600)
    for key in "alert_after", "alert_turn":
        box.configure(**{key: "off"})
        assert look(700) == []
    box.configure()
    assert look(2 * HOUR) == [] and len(look(700)) == 1


def test_the_unseen_caller_leaves_alerts_to_a_watch_and_minds_each_sessions_settings(box, look):
    # With its command missing, no hook starts a caller of its own.
    box.configure(alerts=True, alert_command="missing", agents={"claude": {"alerts": False}})
    begun(box, now=MONDAY).send("StopFailure")
    send(box, "prompt")
    send(box, "wait")
    assert look(0) == [] and look(60, is_watch=False) == []
    os.utime(box.state / "alerts.json.watch", (0, 0))
    assert look(60, is_watch=False) == ["pi in project: needs approval, 1m"]
    assert look(60) == ["claude in project: stopped by an error, 1m"]


def test_the_unseen_caller_outlasts_a_night_in_which_the_machine_slept(box, monkeypatch):
    def wake_up(_):
        monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 8 * HOUR))

    def arrive(_, alert, chosen):
        arrived.append(alert.kind)
        box.configure(alerts=False)

    arrived = []
    box.configure(alerts=True, alert_command="missing")  # So no hook starts a caller of its own.
    send(box, "prompt")
    send(box, "running", 0, "pytest")
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    monkeypatch.setattr(unseen, "EVERY", 0)
    monkeypatch.setattr(unseen, "SHARE_OF_A_CORE", 1)
    monkeypatch.setattr(unseen.time, "sleep", wake_up)
    monkeypatch.setattr(notifier.Notifier, "send", arrive)
    unseen.main(str(box.install))
    assert arrived == ["overdue"]


@pytest.mark.parametrize("how", ["ledger off", "erased"])
def test_a_name_that_may_not_be_kept_is_in_no_alert_and_no_file(box, look, how):
    if how == "erased":
        send(box, "prompt", session="earlier")
        box.hook("durations", "--erase", "zq9")
    else:
        box.write(box.project / ".timeaware.json", {"ledger": False})
    send(box, "prompt", title="fix zq9")
    assert not any(b"zq9" in path.read_bytes() for path in box.state.glob("sessions/*"))
    send(box, "running", 0, "make zq9")
    (message,) = look(20 * MINUTE)
    assert "overdue: " in message and "zq9" not in message
    assert b"zq9" not in (box.state / "alerts.json").read_bytes()


@pytest.mark.parametrize(("ledger", "name"), [("true", "pytest zq9"), ("false", "a call")])
def test_an_alert_names_the_form_whose_figure_it_gives(box, look, ledger, name):
    (box.project / "zq9").mkdir()
    earlier = begun(box, "earlier")
    for _ in range(2):
        earlier.run("pytest zq9", 30, took=20)
    earlier.send("SessionEnd.exit")
    claude_with(box, (0, use(box, "a", "pytest zq9")), TIMEAWARE_LEDGER=ledger)
    assert look(120) == [f"claude in project: overdue: {name}, 2m, usually 20s"]


@posix_only
def test_the_command_gets_the_facts_as_data(box):
    program = box.program("keep it", 'printf "%s\\n" "$@" > words; cat > input')
    box.timeaware("config", "alert_command", f"'{program}' '$(touch ran)'")
    assert "Ran your" in box.timeaware("sessions", "--test-alert").out
    assert (box.project / "words").read_text().splitlines() == ["$(touch ran)", TEST.message]
    assert json.loads((box.project / "input").read_text())["alert"] == "test"
    assert not (box.project / "ran").exists()


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_a_message_is_never_part_of_a_notifiers_script(system):
    message = "pi: \"' & do shell script $(x)"
    words = routes.command(settings.resolve([]), message, system)
    assert not any("$(x)" in word for word in words[:-1])
    assert ("$(x)" in words[-1]) == (system != "win32")


@posix_only
def test_a_command_that_hangs_is_stopped_with_its_children(box, monkeypatch):
    import psutil

    monkeypatch.setattr(notifier, "LONGEST_COMMAND", 2)
    box.configure(alert_command=str(box.program("hangs", "sleep 600 & echo $! > child; wait")))
    assert "was stopped after" in box.timeaware("sessions", "--test-alert", code=1).said
    child = int((box.project / "child").read_text())
    eventually(lambda: not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie")


@pytest.mark.parametrize("command", ["say 'it", "echo a | tee log", "notify.cmd"])
def test_a_command_that_needs_a_shell_is_refused(box, command):
    assert "alert_command" in box.timeaware("config", "alert_command", command, code=2).said


def test_a_project_can_neither_set_a_command_nor_turn_alerts_on(box):
    box.write(box.project / ".timeaware.json", {"alert_command": "touch ran", "alerts": True})
    chosen = settings.load("pi", str(box.install), str(box.project))
    assert (chosen.alerts, chosen.alert_command) == (False, None)


@posix_only
def test_flags_and_a_policy_turn_alerts_on_and_yes_alone_does_not(box):
    def is_on(*flags):
        box.timeaware("setup", "pi", "--yes", *flags)
        return settings.load().alerts

    box.configure(alert_command=str(box.program("keep", "echo >> called")))
    assert not is_on() and not is_on("--alerts", "--dry-run")
    assert is_on("--alerts") and is_on() and not is_on("--no-alerts")
    assert (box.project / "called").read_text() == "\n", "One test alert."
    for text in "alerts = true", "[settings]\nalerts = true":
        policy = box.write("policy.toml", text)
        box.timeaware("status", "pi", "--policy", policy, code=3)
        assert is_on("--policy", policy) and not is_on("--policy", policy, "--no-alerts")


@posix_only
def test_doctor_says_when_alerts_cannot_arrive(box, monkeypatch):
    def doctor(code=3):
        return box.timeaware("doctor", "pi", code=code).said

    box.program("notify-send", "exit 1")
    monkeypatch.setattr(routes.command, "__defaults__", ("linux",))
    assert "no desktop" in box.timeaware("setup", "pi", "--yes", "--alerts").said
    assert "Alerts cannot arrive: no alert_command is set, and no desktop" in doctor()
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    assert "notify-send exited with 1" in box.timeaware("sessions", "--test-alert", code=1).said
    assert "The last alert did not arrive" in doctor()
    box.program("notify-send", "exit 0")
    assert "The system took" in box.timeaware("sessions", "--test-alert").out
    assert "lert" not in doctor(code=None)
    assert not list(box.state.glob("alerts.json.*")), "Doctor's own hook starts no caller."
    monkeypatch.setenv("SSH_CONNECTION", "1")
    assert "do not cross ssh" in doctor()
    box.timeaware("config", "alert_command", "missing")
    assert "missing could not be run" in doctor()
