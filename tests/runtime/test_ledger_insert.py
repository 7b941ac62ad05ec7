"""Rows from the past go into a ledger that a hook may be adding to."""

import os

import pytest

from tests.support.sandbox import MONDAY
from timeaware.runtime.base.clock import utc
from timeaware.runtime.store import sessions


def prompt(after):
    whose = {"agent": "pi", "session": "s", "subagent": None}
    return {"kind": "prompt", "at": utc(MONDAY + after), "human": True, **whose}


@pytest.mark.parametrize("is_compressed", [False, True])
def test_a_row_that_a_hook_appends_meanwhile_is_kept(box, monkeypatch, is_compressed):
    ledger = sessions.Session(str(box.state), sessions.session_name("pi", "s")).ledger
    ledger.append([prompt(20)])
    os.utime(ledger.file, (1, 1))  # Two writes within one tick of the clock get the same time.
    if is_compressed:
        ledger.compress()
    read_lines, late = ledger._lines, [prompt(30)]

    def read_and_then_append():
        yield from read_lines()
        if late:
            ledger.append([late.pop()])

    monkeypatch.setattr(ledger, "_lines", read_and_then_append)
    ledger.insert([prompt(10)])
    assert not late
    assert [row["at"] for row in ledger.read()] == [utc(MONDAY + at) for at in (10, 20, 30)]
