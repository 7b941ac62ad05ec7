"""Where the week went."""

import json
import re
from datetime import datetime

import pytest

from tests import homes
from tests.learning.transcripts import Claude
from tests.runtime.claude_session import begun
from tests.support import week
from tests.support.sandbox import MONDAY, ZONE, payload, posix_only
from tests.support.tools import chromium
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE

TIMES = "active", "model", "tool", "approval", "waiting"


@pytest.fixture(autouse=True)
def on_saturday(monkeypatch):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY + 5 * DAY))


def minutes(figures):
    return [figures[f"{name}_seconds"] / MINUTE for name in TIMES]


def test_time_is_split_by_use_and_at_midnight_and_a_night_is_not_work(box):
    session = week.Recorder(box.state, "s", box.project, MONDAY + 50 * MINUTE)  # 23:40
    session.event("prompt")
    session.call("make check", 20 * MINUTE, thought=2 * MINUTE, approval=3 * MINUTE)
    session.event("turn_end", MINUTE)
    session.event("prompt", 4 * MINUTE)
    session.call("make check", 10 * MINUTE, approval=8 * HOUR)
    session.event("turn_end")
    session.event("prompt", DAY)
    session.save()
    (project,) = box.timeaware("report", "--json").json["projects"]
    assert project["folder"] == str(box.project) and minutes(project) == [36, 3, 30, 3, 4]
    assert {day["date"]: minutes(day) for day in project["days"]} == {
        "2026-12-14": [20, 2, 15, 3, 0],
        "2026-12-15": [16, 1, 15, 0, 4],
    }
    (task,) = project["tasks"]
    assert list(task.values()) == [
        "make check",
        2,
        1800,
        900,
        "15m",
        None,
        "make check",
        1800,
        1200,
    ]
    assert "Mon 12-14 20m 2m 15m 3m - -" in box.timeaware("report", "--project").said
    (recent,) = box.timeaware("report", "--since", "4d22h", "--json").json["projects"]
    assert minutes(recent) == [10, 0, 10, 0, 0]


def test_the_costliest_tasks_have_a_usual_time_and_a_trend(box):
    week.fill(box.state, [box.project], 30)
    tasks = box.timeaware("report", "--json").json["projects"][0]["tasks"]
    assert [(task["task"], task["trend"]) for task in tasks[:2]] == [
        ("make check", "steady"),
        ("git commit", "slower"),
    ]
    assert re.search(
        r"make check \S+ - \d+ [78]m [67]m, steady git commit .* 2.\dx slower",
        box.timeaware("report", "--project").said,
    )


@posix_only
def test_it_reads_the_first_releases_ledgers_and_goes_on_past_a_damaged_one(box):
    homes.first_setup(box, "claude after make test").unpack()
    box.write(box.state / "sessions/pi-000000000000.jsonl.gz", "damaged")
    ran = box.timeaware("report", "--since", "100d", "--json")
    (project,) = ran.json["projects"]
    assert minutes(project) == [3, 1, 2, 0, 0] and project["tasks"][0]["task"] == "make test"
    assert "is damaged" in ran.err


def test_with_no_session_it_says_so(box):
    assert "No session" in box.timeaware("report").said
    box.timeaware("report", "--html", "week.html")
    assert "active for 0s" in (box.project / "week.html").read_text()


@posix_only
def test_a_long_run_shows_progress_at_a_terminal(box, monkeypatch):
    import pexpect

    week.fill(box.state, [box.project], 3)
    monkeypatch.setenv("TERM", "xterm")
    impatient = (
        "from timeaware import cli; from timeaware.ui import progress; "
        "progress.PATIENCE = 0; cli.main(['report'])"
    )
    assert b"Reading sessions" in pexpect.spawn(box.python, ["-c", impatient], timeout=120).read()
    assert box.run([box.python, "-c", impatient]).err == ""


STOPPED_MIDWAY = """
import sys, time
from timeaware import cli
from timeaware.learning import playing
from timeaware.ui import progress
from timeaware.views import entries

def stop(*_):
    while "rich.progress" not in sys.modules:  # The bar is then sure to be drawn.
        time.sleep(0.01)
    raise KeyboardInterrupt

def stop_at_the_second(transcript, _):
    playing.read = stop
    return playing.Reading(transcript)

progress.PATIENCE, entries.of, playing.read = 0, stop, stop_at_the_second
cli.main([{!r}])
"""


@posix_only
@pytest.mark.parametrize("command", ["report", "learn"])
def test_a_run_that_stops_midway_takes_its_bar_away_first(box, monkeypatch, command):
    import pexpect

    week.fill(box.state, [box.project], 3)
    for name in "ab":
        Claude(box, name).turn()
    monkeypatch.setenv("TERM", "xterm")
    printed = pexpect.spawn(box.python, ["-c", STOPPED_MIDWAY.format(command)], timeout=120).read()
    before, stopped, after = printed.partition(b"Stopped.")
    assert stopped and b"Reading sessions" not in after
    assert before.count(b"\x1b[?25l") == before.count(b"\x1b[?25h") == 1  # the cursor, off and on


def test_purge_takes_the_projects_memory_too(box):
    box.timeaware("setup", "claude", "--yes")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}, "tool_use_id": "edit"}
    for changes in edit, {"tool_input": {"command": "make"}}:
        box.hook("claude", stdin=payload("claude/PostToolUse", cwd=str(box.project), **changes))
    assert len(list(box.state.glob("projects/*/*.json"))) == 3
    box.timeaware("uninstall", "--purge", "--yes")
    assert not box.state.exists()


MEASURE = """<script>onload = () => {
  document.body.textContent = JSON.stringify({
    title: document.title, loaded: performance.getEntriesByType("resource").length,
    columns: [...document.querySelectorAll("svg")].map((c) => c.querySelectorAll(".model").length),
    page: getComputedStyle(document.body).backgroundColor,
    cutOff: [...document.querySelectorAll("text")].map((label) => label.getBBox())
      .filter((box) => box.x < 0 || box.x + box.width > 1000).length,
    overflow: document.documentElement.scrollWidth - innerWidth,
  });
}</script>"""


@pytest.mark.tools
@pytest.mark.parametrize(
    ("flags", "colour"), [([], "rgb(255, 255, 255)"), (["--force-dark-mode"], "rgb(21, 24, 30)")]
)
def test_the_page_in_real_chromium(box, flags, colour):
    week.fill(box.state, [box.project, "/<img src=x onerror=\"document.title='pwned'\">"], 40)
    first = week.Recorder(box.state, "first", box.project, MONDAY - 23 * DAY)
    first.event("prompt")
    first.call("make", MINUTE)
    first.save()  # With 28 days, the last one has a label.
    box.timeaware("report", "--since", "30d", "--html", page := box.project / "week.html")
    # Without the page's own ban on scripts, so that ours runs, and an injected one would too.
    page.write_text(re.sub("<meta http-equiv.*", "", page.read_text()) + MEASURE)
    ran = box.run([*chromium(box), *flags, "--window-size=500,900", "--dump-dom", page.as_uri()])
    seen = json.loads(re.search(r"<body>(.*)</body>", ran.out)[1])
    assert (seen["title"], seen["loaded"], seen["page"]) == ("Where the time went", 0, colour)
    assert sorted(seen["columns"]) == [5, 6, 6]
    assert seen["overflow"] <= 0 and not seen["cutOff"]


def test_report_and_durations_give_one_answer(box):
    session, docs = begun(box), box.write(box.project / "docs/a", "").parent
    for _ in range(3):
        session.run("pytest", 300, took=300)
    session.run("sleep 240; tail log", 240, took=240)
    session.folder = docs
    for _ in range(6):
        session.run("pytest", 5, took=5)
    assert (
        "pytest 3 5m 5m 5d1h ago at the start pytest in docs 6 5s"
        in box.timeaware("durations").said
    )
    assert "pytest 16m - 9 5m 5m waiting (sleep) 4m" in box.timeaware("report", "--project").said


def test_a_day_that_a_wrong_clock_wrote_is_left_out(box):
    for name, start in ("right", MONDAY), ("ahead", MONDAY + 365 * DAY):
        session = week.Recorder(box.state, name, box.project, start)
        session.event("prompt")
        session.call("make", MINUTE)
        session.save()
    assert [day["date"] for day in box.timeaware("report", "--json").json["days"]] == ["2026-12-14"]


def test_only_the_rows_that_were_asked_about_are_parsed(box, monkeypatch):
    session = week.Recorder(box.state, "s", box.project, MONDAY)
    for _ in range(120):
        session.call("make", HOUR)
    session.save()
    parsed, parse = [], json.loads
    monkeypatch.setattr(json, "loads", lambda text: parsed.append(text) or parse(text))
    assert "make" in box.timeaware("report", "--since", "2h").out and 2 < len(parsed) < 30


def test_runs_that_vary_widely_make_no_trend(box):
    session = begun(box)
    for seconds in 20, 400, 30, 300, 15, 100:
        session.run("make", seconds, took=seconds)
    assert box.timeaware("report", "--json").json["projects"][0]["tasks"][0]["trend"] is None


def test_runs_that_failed_or_were_stopped_make_no_trend(box):
    session = begun(box)
    for seconds, code in [(300, 0)] * 3 + [(100, 2)] * 4:
        session.run("make", seconds, took=seconds, code=code)
    assert box.timeaware("report", "--json").json["projects"][0]["tasks"][0]["trend"] is None


@pytest.mark.parametrize(
    ("zone", "start", "hours"),
    [
        ("America/Santiago", "2026-09-05T22:00-04:00", [2, 2]),  # It has no midnight that night.
        ("America/Santiago", "2026-04-04T22:00-03:00", [3, 1]),
        ("America/Havana", "2026-10-31T22:00-04:00", [2, 2]),  # It has two.
        ("Asia/Beirut", "2026-03-28T22:00+02:00", [2, 2]),
    ],
)
def test_days_are_cut_rightly_when_the_clocks_change(box, monkeypatch, zone, start, hours):
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", zone)
    session = week.Recorder(box.state, "s", box.project, datetime.fromisoformat(start).timestamp())
    session.event("prompt")
    session.call("make", 4 * HOUR)
    session.save()
    days = box.timeaware("report", "--since", "1y", "--json").json["days"]
    assert [day["tool_seconds"] / HOUR for day in days] == hours
