"""preview, sessions and timeline."""

import json
import os
import re

import pytest

from tests.support.sandbox import MONDAY, ZONE
from tests.support.tools import chromium
from timeaware.runtime import calls
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.core.event import Event
from timeaware.runtime.settings.keys import PRESETS
from timeaware.runtime.store import ledger, sessions

HOSTILE = "<img src=x onerror=\"document.title='pwned'\">\x1b[2J"


def send(box, session, kind, at, code=0, took=0, tool="bash", **fields):
    event = {
        "v": 1,
        "kind": kind,
        "session": session,
        "id": str(at),
        "folder": str(box.home / "app"),
    }
    event |= {"human": kind == "prompt", "can_speak": True, **fields}
    event["call"] = {
        "tool": tool,
        "args": {"command": "pytest"},
        "exit_code": code,
        "duration_ms": took * 1000,
    }
    box.hook("shim", "pi", stdin=event, at=MONDAY + at)


@pytest.fixture(autouse=True)
def in_los_angeles(monkeypatch):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)


def test_preview_gives_each_presets_notes_and_their_cost(box):
    assert all(f"{preset}: " in box.timeaware("preview").out for preset in PRESETS)
    note = (
        "[timeaware] It is about 3 days since the last activity; "
        "what was seen before may be out of date."
    )
    assert (
        f"1 note, {len(note)} characters resumed after 3 days {note}"
        in box.timeaware("preview", "--preset", "gaps").said
    )
    assert not box.state.exists()


def test_sessions_tell_working_waiting_and_repeating_apart(box, monkeypatch):
    send(box, "old", "prompt", -2 * DAY)
    for session in "working", "waiting", "repeating":
        send(box, session, "prompt", 0)
    send(box, "working", "turn_end", 10, subagent="child")
    send(box, "waiting", "turn_end", 20)
    for at in 30, 60:
        send(box, "repeating", "call", at, code=1)
    box.write(box.state / "sessions/pi-000000000000.json", '{"started": "x"}')
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 660))
    rows = box.timeaware("sessions", "--json").json["sessions"]
    assert [(row["session"], row["status"]) for row in rows] == [
        (s, s) for s in ("repeating", "waiting", "working")
    ]
    first = box.timeaware("sessions").out.splitlines()[1]
    assert re.split(" {2,}", first) == [
        "pi",
        "repeatin",
        "1m",
        "10m",
        "repeating a failure",
        f"~{os.sep}app",
    ]
    assert len(box.timeaware("sessions", "--since", "3d", "--json").json["sessions"]) == 4


@pytest.fixture
def session(box):
    send(box, HOSTILE, "prompt", 0)
    send(box, HOSTILE, "call", 10 * MINUTE, took=9 * MINUTE)
    send(box, HOSTILE, "call", 10 * MINUTE + 1, took=5 * MINUTE + 1, code=2, tool=HOSTILE)
    send(box, HOSTILE, "turn_end", 12 * MINUTE)
    send(box, HOSTILE, "prompt", 72 * MINUTE)


def test_the_timeline_shows_what_happened_and_counts_parallel_calls_once(box, session, monkeypatch):
    said = box.timeaware("timeline").said
    for expected in (
        "22:50:00 prompt from you",
        "22:51:00 call bash pytest, 9m, ok",
        "5m1s, exit 2",
        "23:02:00 gap 1h with no activity",
        "note [timeaware] Tuesday 2026-12-15 00:02",
        "tools 9m1s 13% #### waiting for you 1h 83% ######################### the rest 2m59s 4%",
    ):
        assert expected in said
    assert "\x1b" not in said
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 73 * MINUTE))
    assert "pytest" not in box.timeaware("timeline", "--since", "5m").out


def test_the_page_escapes_all_text_and_names_nothing_outside(box, session):
    box.timeaware("timeline", "--html", "page.html")
    page = (box.project / "page.html").read_text(encoding="utf-8")
    assert "&lt;img" in page and not re.search(r"<(img|script|link)|https?:|url\(", page)


def test_with_no_session_there_is_a_plain_message(box):
    assert "nothing to show" in box.timeaware("timeline", code=1).said
    assert "No session" in box.timeaware("sessions").said


MEASURE = """<script>onload = () => {
  const box = (selector) => document.querySelector(selector).getBoundingClientRect();
  document.body.textContent = JSON.stringify({
    title: document.title, loaded: performance.getEntriesByType("resource").length,
    rows: document.querySelectorAll(".is-call, .is-failed").length,
    marks: document.querySelectorAll("rect").length,
    gap: box("rect.gap").width / box("svg").width,
    overflow: document.documentElement.scrollWidth - innerWidth,
  });
}</script>"""


@pytest.mark.tools
def test_10000_calls_in_real_chromium(box):
    send(box, HOSTILE, "prompt", 0)
    rows = []
    for number in range(10_000):
        call = calls.describe(HOSTILE, {}, duration_ms=1000, exit_code=int(number % 50 == 0))
        at = MONDAY + 2 * number + 3 * DAY * (number > 5000)
        rows += ledger.rows(Event(agent="pi", kind="call", session=HOSTILE, call=call, time=at), "")
    ledger.append(sessions.newest_first(str(box.state))[0][1], rows)
    page = box.project / "page.html"
    box.timeaware("timeline", "--html", page)
    # Without the page's own ban on scripts, so that ours runs, and an injected one would too.
    page.write_text(re.sub("<meta http-equiv.*", "", page.read_text()) + MEASURE)
    ran = box.run([*chromium(box), "--dump-dom", page.as_uri()])
    seen = json.loads(re.search(r"<body>(.*)</body>", ran.out)[1])
    assert seen["title"].startswith("pi session &lt;img") and seen["loaded"] == 0
    assert seen["rows"] == 10_000 and seen["marks"] < 2500
    assert 0 < seen["gap"] < 0.06 and seen["overflow"] <= 0


def test_a_bad_test_clock_is_named(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", "noon")
    assert "TIMEAWARE_NOW" in box.timeaware("sessions", code=2).said
