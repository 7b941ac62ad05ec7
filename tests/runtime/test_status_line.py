import json
import os
import subprocess
import sys

import pytest

from tests.support.sandbox import MONDAY, MORE_TIME_FOR_STATUS, payload
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE
from timeaware.runtime.store import names, recent

from .claude_session import ClaudeSession, begun

STATUS = payload("claude/statusLine", session_id="s")


def line(box, sent=STATUS, **options):
    ran = box.hook("statusline", stdin=sent, limits=MORE_TIME_FOR_STATUS, **options)
    assert not ran.err
    return ran.out


def test_it_shows_the_time_the_turn_and_the_time_left_and_writes_nothing(box):
    assert line(box) == "22:50\n" and not box.state.exists()
    session = begun(box, now=MONDAY - 252)
    box.hook("deadline", "20m")
    before = box.tree()
    assert line(box) == "22:50 | turn 4m12s | 20m left\n"
    assert box.tree() == before
    session.send("Stop")
    assert line(box, at=MONDAY + 25 * MINUTE) == "23:15 | deadline passed 5m ago\n"
    assert line(box, at=MONDAY + 2 * HOUR) == "00:50\n"


def test_it_counts_the_other_sessions_that_need_the_person(box):
    begun(box, now=MONDAY).send("Stop")
    begun(box, "long ago", now=MONDAY - DAY).send("Stop")
    ClaudeSession(box, "just opened", now=MONDAY).send("SessionStart")
    begun(box, "at work", now=MONDAY)
    done, asking = begun(box, "done", now=MONDAY), begun(box, "asking", now=MONDAY - 9)
    done.send("Stop")
    assert line(box) == "22:50 | claude in project needs you\n"
    asking.send("PermissionRequest")
    assert line(box) == "22:50 | 2 others need you\n"
    asking.run("make", 5)
    done.send("SessionEnd.exit")
    assert line(box) == "22:50\n"


def test_copilots_payload_means_copilots_session(box):
    sent = payload("copilot/userPromptTransformed", sessionId="s")
    box.hook("copilot", "userPromptTransformed", stdin=sent, at=MONDAY - 5)
    assert line(box, payload("copilot/statusLine", session_id="s")) == "22:50 | turn 5s\n"


@pytest.mark.parametrize("sent", [b"{", b"[]", b"\xff\xfe\x00", b"[" * 9999], ids=range(4))
def test_a_bad_payload_prints_nothing(box, sent):
    assert line(box, sent) == ""


@pytest.mark.parametrize("sent", [None, b"", json.dumps(STATUS).encode()], ids=range(3))
def test_it_prints_with_no_payload_and_with_an_input_that_stays_open(box, sent):
    for name in "ab":
        begun(box, name, now=MONDAY).send("Stop")
    environ = {**os.environ, "TIMEAWARE_NOW": str(MONDAY), "TIMEAWARE_TIMEZONE": "UTC"}
    command = box.hook_command("statusline", limits=MORE_TIME_FOR_STATUS)
    stdin = subprocess.DEVNULL if sent is None else subprocess.PIPE
    with subprocess.Popen(command, 0, stdin=stdin, stdout=subprocess.PIPE, env=environ) as bar:
        if sent:
            bar.stdin.write(sent)
        shown = bar.stdout.read().decode().strip()
    assert shown == f"06:50 | 2 {'others' if sent else 'sessions'} need you"


def test_a_pause_or_an_error_prints_nothing(box):
    assert line(box, TIMEAWARE_ENABLED="false") == line(box, at="noon") == ""
    begun(box)
    box.write(next(box.state.glob("sessions/*.json")), {"v": 99})
    assert line(box) == ""


def test_the_list_of_sessions_is_bounded_mends_itself_and_leaves_a_newer_one(box):
    folder, listing = str(box.state), box.write(box.state / names.RECENT, "{")
    for number in range(40):
        recent.update(folder, f"s{number}", MONDAY, is_open=True)
    assert recent.session_names(folder, MONDAY) == [f"s{number}" for number in range(8, 40)]
    recent.update(folder, "new", MONDAY + DAY, is_open=True)
    assert json.loads(listing.read_text()) == {"v": 1, "sessions": {"new": MONDAY + DAY}}
    box.write(listing, '{"v": 2}')
    begun(box)
    assert listing.read_text() == '{"v": 2}'


def test_it_imports_nothing_heavy(box):
    begun(box, now=MONDAY)
    command = [sys.executable, "-X", "importtime", *box.hook_command("statusline")[1:]]
    imported = {row.rpartition("|")[2].strip() for row in box.run(command, STATUS).err.splitlines()}
    assert "_json" in imported
    heavy = {"argparse", "typing", "pathlib", "datetime", "gzip", "subprocess"}
    assert not imported & heavy
