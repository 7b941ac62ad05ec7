"""When `sessions --watch` calls the person, and how."""

import json

import pytest

from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.sessions import session_rows
from timeaware.ui import calling
from timeaware.views import alerts

from .test_sessions import send, usually


@pytest.fixture
def look(box, monkeypatch):
    """Takes the next reading, and gives the alerts since the last."""
    readings = [[]]

    def new_alerts(at, after=MINUTE):
        monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + at))
        readings.append(session_rows.read(str(box.install), DAY))
        return [alert.message for alert in alerts.between(*readings[-2:], after)]

    return new_alerts


def test_each_long_wait_calls_once(box, look):
    send(box, "prompt")
    send(box, "wait")
    assert look(59) == [] and look(60) == ["pi in project: needs approval, 1m"] and look(600) == []
    send(box, "wait_end", 600)
    send(box, "wait", 600, id="b")
    assert look(601) == [] and len(look(660)) == 1
    send(box, "turn_end", 700)
    assert look(9000) == []


def test_a_call_far_past_its_usual_time_calls_once(box, look):
    usually(box, "pytest", 20)
    send(box, "prompt")
    send(box, "running", 0, "pytest")
    assert look(50) == []
    assert look(80) == ["pi in project: overdue: pytest, 1m20s, usually 20s"] and look(900) == []


def test_a_deadline_for_all_calls_once_and_off_is_silent(box, look):
    for session in "ab":
        send(box, "prompt", session=session)
    box.hook("deadline", "--all", "20m")
    assert look(19 * MINUTE) == []
    assert look(20 * MINUTE) == ["pi in project: the deadline has passed"]
    send(box, "wait", 20 * MINUTE)
    assert look(30 * MINUTE, after=None) == []


@pytest.mark.parametrize(
    ("environ", "sent"),
    [
        ({}, "\a\x1b]9;a\\x07\\x1b\x1b\\"),
        ({"TERM": "foot"}, "\a\x1b]777;notify;timeaware;a\\x07\\x1b\x1b\\"),
        ({"TERM": "tmux-256color"}, "\a\x1bPtmux;\x1b\x1b]9;a\\x07\\x1b\x1b\x1b\\\x1b\\"),
    ],
)
def test_outside_text_cannot_end_the_notification(environ, sent):
    assert calling.sequences("a\a\x1b", environ) == sent


@posix_only
def test_the_command_gets_the_facts_as_data(box):
    program = box.program("keep it", 'printf "%s\\n" "$@" > words; cat > input')
    box.timeaware("config", "alert_command", f"'{program}' '$(touch ran)'")
    assert "Ran your" in box.timeaware("sessions", "--test-alert").out
    assert (box.project / "words").read_text().splitlines() == ["$(touch ran)", alerts.TEST.message]
    assert json.loads((box.project / "input").read_text())["alert"] == "test"
    assert not (box.project / "ran").exists()


@pytest.mark.parametrize("command", ["say 'it", "echo a | tee log", "notify.cmd"])
def test_a_command_that_needs_a_shell_is_refused(box, command):
    assert "alert_command" in box.timeaware("config", "alert_command", command, code=2).said


def test_a_project_cannot_set_a_command(box):
    box.write(box.project / ".timeaware.json", {"alert_command": "touch ran"})
    assert "no alert_command" in box.timeaware("sessions", "--test-alert", code=2).said


@posix_only
@pytest.mark.parametrize("is_missing", [True, False])
def test_a_slow_or_missing_command_neither_freezes_nor_ends_the_watch(box, monkeypatch, is_missing):
    import pexpect

    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 2 * MINUTE))
    monkeypatch.setenv("TERM", "xterm")
    box.program("slow", "exec sleep 600")
    box.configure(alert_command="missing" if is_missing else "slow")
    send(box, "prompt")
    send(box, "wait")
    program, *arguments = box.command("sessions", "--watch")
    watching = pexpect.spawn(program, arguments, dimensions=(24, 80), timeout=25)
    watching.expect_exact("\a\x1b]9;pi in project: needs approval, 2m")
    if is_missing:
        watching.expect("alert_command: missing could not be run")
    send(box, "wait_end", 2 * MINUTE)
    watching.expect("thinking")
    assert b"\a" not in watching.before
    watching.sendintr()
    watching.expect(pexpect.EOF)
    assert watching.wait() == 0
