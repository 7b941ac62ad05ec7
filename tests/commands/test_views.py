"""preview, sessions and timeline."""

import json
import os
import re
import subprocess

import pytest

from tests.support.sandbox import MONDAY, ZONE, posix_only
from tests.support.tools import chromium
from timeaware.runtime import calls
from timeaware.runtime.base.durations import DAY, MINUTE
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.step import Decision, HandledEvent
from timeaware.runtime.handling import recording
from timeaware.runtime.settings.keys import PRESETS
from timeaware.runtime.store import sessions

HOSTILE = "<img src=x onerror=\"document.title='pwned'\">\x1b[2J"


def send(box, session, kind, at, code=0, took=0, tool="bash", **fields):
    event = {
        "v": 1,
        "kind": kind,
        "session": session,
        "id": "" if kind.startswith("wait") else str(at),
        "folder": str(box.home / "app"),
    }
    event["call"] = {
        "tool": tool,
        "args": {"command": "pytest"},
        "exit_code": code,
        "duration_ms": took * 1000,
    }
    event |= {"human": kind == "prompt", "can_speak": True, **fields}
    box.hook("shim", "pi", stdin=event, at=MONDAY + at)


@pytest.fixture(autouse=True)
def in_los_angeles(monkeypatch):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)


def test_preview_gives_each_presets_notes_and_their_cost(box):
    assert all(f"{preset}: " in box.timeaware("preview").out for preset in PRESETS)
    note = (
        "[timeaware] It is about 3 days since the last activity; what you saw may be out of date."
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
    table = [re.split(" {2,}", line) for line in box.timeaware("sessions").out.splitlines()[1:3]]
    assert table == [
        ["pi", "waiting", "waiting for you, 11m", f"~{os.sep}app"],
        ["pi", "repeatin", "repeating a failure", f"~{os.sep}app"],
    ]
    assert [(row["turn_seconds"], row["idle_seconds"]) for row in rows[:2]] == [
        (660, 600),
        (None, 640),
    ]
    assert len(box.timeaware("sessions", "--since", "3d", "--json").json["sessions"]) == 4


def test_sessions_that_need_the_person_come_first_and_ended_ones_on_request(box, monkeypatch):
    box.write("app/.git/HEAD", "ref: refs/heads/fix/login\n")
    for session in "approval", "errored", "stopped", "left", "silent":
        send(box, session, "prompt", 0)
    send(box, "approval", "wait", MINUTE, subagent="child")
    send(box, "errored", "turn_end", 2 * MINUTE, ending="error")
    send(box, "stopped", "turn_end", 3 * MINUTE, ending="interrupted")
    send(box, "left", "session_end", 4 * MINUTE)
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 46 * MINUTE))
    *lines, last = box.timeaware("sessions").out.splitlines()[1:]
    assert [re.split(" {2,}", line)[1:] for line in lines] == [
        ["approval", "needs approval, 45m", f"~{os.sep}app", "fix/login"],
        ["errored", "stopped by an error, 44m", f"~{os.sep}app", "fix/login"],
        ["stopped", "interrupted, 43m", f"~{os.sep}app", "fix/login"],
        ["silent", "unknown, last heard of 46m ago", f"~{os.sep}app", "fix/login"],
    ]
    assert last == "1 ended session: add --all to see it."
    assert "left      ended" in box.timeaware("sessions", "--all").out
    rows = {row["session"]: row for row in box.timeaware("sessions", "--json").json["sessions"]}
    assert rows["left"]["status"] == "ended" and rows["approval"]["waiting_seconds"] == 45 * MINUTE


@posix_only
def test_a_session_whose_process_is_gone_has_ended(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as agent:
        send(box, "s", "prompt", 0, process=agent.pid)
        assert box.timeaware("sessions", "--json").json["sessions"][0]["status"] == "working"
    assert box.timeaware("sessions", "--json").json["sessions"][0]["status"] == "ended"


def test_one_session_of_a_newer_release_hides_no_other(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    send(box, "ours", "prompt", 0)
    box.write(box.state / "sessions/pi-000000000000.json", {"v": 2})
    ran = box.timeaware("sessions")
    assert "ours" in ran.out and "newer timeaware" in ran.err


@posix_only
def test_watch_follows_a_change_and_ends_on_ctrl_c(box, monkeypatch):
    import pexpect

    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 5))
    monkeypatch.setenv("TERM", "xterm")
    send(box, "s", "prompt", 0)
    program, *arguments = box.command("sessions", "--watch")
    watching = pexpect.spawn(program, arguments, dimensions=(24, 120), timeout=60)
    watching.expect("working")
    send(box, "s", "wait", 5)
    watching.expect("needs approval")
    watching.sendintr()
    watching.expect(pexpect.EOF)
    assert watching.wait() == 0
    assert "needs a terminal" in box.timeaware("sessions", "--watch", code=2).said


def test_the_timeline_tells_approvals_replies_jobs_and_absence_apart(box):
    job = {"tool": "bash", "args": {"command": "make"}, "job": "j", "end_is_reported": True}
    send(box, "s", "prompt", 0)
    send(box, "s", "wait", MINUTE)
    send(box, "s", "call", 48 * MINUTE, took=2 * MINUTE)
    send(box, "s", "call", 49 * MINUTE, call={**job, "cut_short": "running", "duration_ms": 0})
    send(box, "s", "turn_end", 50 * MINUTE)
    send(box, "s", "job_end", 56 * MINUTE, call={**job, "exit_code": 0})
    send(box, "s", "prompt", 56 * MINUTE, human=False)
    send(box, "s", "turn_end", 57 * MINUTE)
    send(box, "s", "prompt", 60 * MINUTE)
    send(box, "s", "wait", 60 * MINUTE + 1)
    send(box, "s", "call", 60 * MINUTE + DAY)
    said = re.sub(r" \d+% ?#*", ",", box.timeaware("timeline").said)
    assert "1h in session, and 1d away" in said and "make, 7m, ok, in the background" in said
    assert "model 4m, tools 8m, approvals 45m, waiting for you 3m," in said.replace(",w", ", w")


def uses(box):
    said = box.timeaware("timeline").said.partition("Where the time went")[2]
    return dict(re.findall(r"(model|tools|approvals|you|known) (\w+) \d+%", said))


def test_a_server_left_running_overnight_is_no_work(box):
    job = {"tool": "bash", "args": {"command": "npm run dev"}, "job": "j", "end_is_reported": True}
    send(box, "s", "prompt", 0)
    send(box, "s", "call", 5, call={**job, "cut_short": "running", "duration_ms": 2000})
    send(box, "s", "turn_end", 10)
    send(box, "s", "prompt", DAY)
    send(box, "s", "job_end", DAY + 5, call={**job, "cut_short": "interrupted"})
    assert uses(box)["tools"] == "2s" and "npm run dev 2s 1 run" in box.timeaware("timeline").said


def test_a_subagents_time_is_split_too_and_its_wait_holds_up_only_a_parent_that_waits(box):
    send(box, "s", "prompt", 0)
    send(box, "s", "wait", 4 * MINUTE, subagent="a")
    send(box, "s", "call", 8 * MINUTE, took=MINUTE, subagent="a")
    send(box, "s", "call", 10 * MINUTE, took=10 * MINUTE, tool="task")
    send(box, "s", "wait", 11 * MINUTE, subagent="background")
    send(box, "s", "prompt", 12 * MINUTE, joins_turn=True)
    send(box, "s", "wait", 13 * MINUTE, subagent="background")
    send(box, "s", "call", 20 * MINUTE, took=5 * MINUTE)
    send(box, "s", "turn_end", 21 * MINUTE)
    send(box, "s", "wait_end", 23 * MINUTE, subagent="background")
    assert uses(box) == {"model": "12m", "tools": "6m", "approvals": "5m", "you": "0s"}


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
        "12m in session, and 1h away.",
        "model 3m 25% ####### tools 9m 75% ####################### approvals 0s 0%",
        "Costliest tasks pytest 9m 1 run",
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
        event = Event(agent="pi", kind="call", session=HOSTILE, call=call)
        rows += recording.rows(Decision(events=[HandledEvent(at=at, event=event)], note=""))
    sessions.newest_first(str(box.state))[0][1].ledger.append(rows)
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
