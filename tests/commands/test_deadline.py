"""`deadline` and `statusline` from the package itself. The launcher's are in tests/runtime."""

import pytest

from tests.runtime.claude_session import ClaudeSession, begun
from tests.support.sandbox import MONDAY, ZONE, payload


@pytest.fixture(autouse=True)
def _clock(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    monkeypatch.setenv("TIMEAWARE_TIMEZONE", ZONE)


def test_a_deadline_that_is_set_shows_in_the_status_line(box):
    begun(box, now=MONDAY - 5)
    assert "10h10m left" in box.timeaware("deadline", "tomorrow", "--session", "s", "9am").out
    shown = box.spawn("statusline", stdin=payload("claude/statusLine", session_id="s")).out
    assert shown == "22:50 | turn 5s | 10h10m left\n"


@pytest.mark.parametrize("view", ["sessions --all", "timeline", "report", "ledger"])
def test_every_view_bears_a_session_that_has_only_a_deadline(box, view):
    sent = payload("claude/UserPromptSubmit", prompt="/timeaware deadline 1h")
    assert "1h left" in box.hook("claude", stdin=sent).out
    assert box.timeaware(*view.split(), code=None).said


def test_purge_takes_the_list_of_recent_sessions(box):
    ClaudeSession(box).prompt()
    assert list(box.state.glob("recent*"))
    box.timeaware("uninstall", "--purge", "--yes")
    assert not list(box.state.glob("recent*"))


def test_purge_takes_what_deadlines_leave(box):
    begun(box)
    box.timeaware("deadline", "1h")
    box.timeaware("deadline", "--all", "2h")
    assert len(list(box.state.rglob("*deadline*"))) == 2
    box.timeaware("uninstall", "--purge", "--yes")
    assert not list(box.state.rglob("*deadline*"))
