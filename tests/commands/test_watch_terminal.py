"""What a watch and a test alert send to a terminal, and what they show."""

import os

import pytest

from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime.base.durations import MINUTE
from timeaware.ui import ringing

from .test_sessions import send


def in_a_terminal(box, *arguments, **environ):
    import pexpect

    program, *rest = box.command("sessions", *arguments)
    environ = os.environ | {"TERM": "xterm", **environ}
    return pexpect.spawn(program, rest, env=environ, dimensions=(24, 80), timeout=60)


@pytest.mark.parametrize(
    ("environ", "sent", "said"),
    [
        ({}, "\x1b]9;TEXT\x1b\\", "is not known"),
        ({"TERM_PROGRAM": "iTerm.app"}, "\x1b]9;TEXT\x1b\\", "a notification."),
        ({"TERM": "foot"}, "\x1b]777;notify;timeaware;TEXT\x1b\\", "a notification."),
        ({"TERM": "xterm-kitty"}, "\x1b]99;;TEXT\x1b\\", "a notification."),
        ({"TERM_PROGRAM": "vscode", "VTE_VERSION": "7600"}, "\x1b]99;;TEXT\x1b\\", "its settings"),
        ({"WT_SESSION": "1"}, "\x1b]777;notify;timeaware;TEXT\x1b\\", "allowOSC777"),
        ({"KONSOLE_VERSION": "24"}, "\x1b]777;notify;timeaware;TEXT\x1b\\", "a notification."),
        ({"VTE_VERSION": "7600"}, "", "shows no notifications"),
        ({"TERM_PROGRAM": "Apple_Terminal"}, "", "shows no notifications"),
        ({"TERM": "screen", "STY": "1"}, "\x1bP\x1b]9;TEXT\a\x1b\\", "is not known"),
        ({"TERM": "tmux-256color"}, "\x1bPtmux;\x1b\x1b]9;TEXT\x1b\x1b\\\x1b\\", "passthrough"),
    ],
)
def test_each_terminal_gets_a_form_that_it_shows_or_the_truth(environ, sent, said):
    assert ringing.notification("a\a\x1b", environ) == sent.replace("TEXT", "a\\x07\\x1b")
    assert said in ringing.what_was_sent(environ)


@posix_only
def test_a_test_alert_says_what_it_did(box):
    shown = in_a_terminal(box, "--test-alert", VTE_VERSION="7600", SSH_CONNECTION="1").read()
    assert shown.startswith(b"\aRang the bell. This terminal shows no notifications.")
    assert b"Only a watch can call you" in shown


@posix_only
@pytest.mark.parametrize(("command", "key"), [("missing", "q"), ("slow", "\x03")])
def test_a_slow_or_missing_command_neither_freezes_nor_ends_the_watch(box, command, key):
    import pexpect

    box.program("slow", "exec sleep 600")
    box.configure(alert_command=command)
    send(box, "prompt")
    send(box, "wait")
    watching = in_a_terminal(box, "--watch", TIMEAWARE_NOW=str(MONDAY + 2 * MINUTE))
    watching.expect_exact("\a\x1b]9;pi in project: needs approval, 2m")
    if command == "missing":
        watching.expect("alert_command: missing could not be run")
    send(box, "wait_end", 2 * MINUTE)
    watching.expect("thinking")
    assert b"\a" not in watching.before
    watching.send(key)
    watching.expect(pexpect.EOF)
    assert watching.wait() == 0


@posix_only
def test_a_watch_shows_that_a_deadline_has_passed(box):
    send(box, "prompt")
    box.hook("deadline", "10m")
    now = {"TIMEAWARE_NOW": str(MONDAY + 13 * MINUTE), "TIMEAWARE_TIMEZONE": "UTC"}
    with in_a_terminal(box, "--watch", **now) as watching:
        watching.expect_exact("07:03  pi in project: the deadline has passed")
        watching.expect(r"DEADLINE[\s\S]* 3m past")
