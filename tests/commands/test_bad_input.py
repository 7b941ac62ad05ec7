"""Damaged records and lost readers give no traceback and no false exit code."""

import json
import os
import subprocess

import pytest

from tests.support.sandbox import MONDAY, payload, posix_only

ODD_VALUES = (None, True, "5", "0001-01-01T00:00:00Z", -1, 10**400, float("nan"), [], {"a": 1})
READERS = (["ledger"], ["ledger", "--failed", "--json"], ["timeline"], ["sessions"])


@pytest.fixture
def session(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    for name in "UserPromptSubmit", "PostToolUseFailure":
        box.hook("claude", stdin=payload(f"claude/{name}", session_id="s"))
    return next(box.state.glob("sessions/*.json"))


def test_a_row_with_an_odd_field_is_skipped_or_shown(box, session):
    ledger = session.with_suffix(".jsonl")
    rows = list(map(json.loads, ledger.read_text().splitlines()))
    odd = [{**row, name: value} for row in rows for name in row for value in ODD_VALUES]
    odd += [{key: row[key] for key in row if key != name} for row in rows for name in row]
    sound = [row for row in odd if row.get("v") != 10**400]
    ledger.write_text("".join(json.dumps(row) + "\n" for row in sound))
    for words in READERS:
        assert box.timeaware(*words).out
    ledger.write_text(json.dumps({**rows[-1], "duration_ms": "5"}))
    assert box.timeaware("ledger", "--count").json == 0
    ledger.write_text('{"v": 2}')
    assert "Upgrade timeaware" in box.timeaware("ledger", code=1).err


def test_a_state_with_an_odd_field_stops_no_command(box, session):
    saved = json.loads(session.read_text())
    for value in ODD_VALUES:
        for name in set(saved) - {"v"}:
            session.write_text(json.dumps({**saved, name: value}))
            for words in ["sessions"], ["ledger"]:
                assert box.timeaware(*words).out
    session.write_text('{"v": 2}')
    assert "Upgrade timeaware" in box.timeaware("sessions").err
    assert "Upgrade timeaware" in box.timeaware("ledger", code=1).err


def exit_code(box, *words, **options):
    ran = subprocess.run(box.command(*words), stderr=subprocess.PIPE, **options)
    assert b"Traceback" not in ran.stderr and b"Exception" not in ran.stderr
    return ran.returncode


@posix_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_with_its_reader_gone_a_command_does_its_work_and_keeps_its_exit_code(box, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    options = {"stdout": writer, "env": os.environ | {"PYTHONUNBUFFERED": unbuffered}}
    assert exit_code(box, "status", "pi", **options) == 3
    assert exit_code(box, "--help", **options) == 0
    assert exit_code(box, "setup", "pi", "--yes", **options) == 0
    os.close(writer)
    box.timeaware("status", "pi")


@posix_only
def test_a_closed_output_changes_no_exit_code(box):
    assert exit_code(box, "status", "pi", preexec_fn=lambda: os.close(1)) == 3


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error(box):
    with open("/dev/full", "w") as full:
        assert exit_code(box, "preview", stdout=full) == 1


@posix_only
@pytest.mark.parametrize("words", ["report --html", "timeline --html", "status --policy"])
def test_a_path_in_the_home_of_no_user_is_named(box, session, words):
    ran = box.timeaware(*words.split(), "~no-such-user/file", code=None)
    assert ran.code in (1, 2) and "~no-such-user/file" in ran.err
