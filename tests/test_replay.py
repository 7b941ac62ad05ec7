"""The benchmark that replays real sessions counts only what is sure, and what was heard."""

from benchmarks import replay
from timeaware.runtime import calls
from timeaware.runtime.core.event import Event


def ran(box, at, seconds, subagent="", *, is_sure=True):
    folder = str(box.project)
    call = calls.describe("Bash", {"command": "make"}, duration_ms=1000 * seconds, success=True)
    call.duration_unreliable = not is_sure
    about = {"agent": "claude", "session": "s", "subagent": subagent, "folder": folder}
    return Event(kind="call", id=str(at), at=1.8e9 + at, call=call, can_speak=True, **about)


def test_an_unsure_time_is_withheld_and_a_subagent_has_heard_only_its_own_notes(box, monkeypatch):
    for name in "RETENTION", "TIMEZONE", "NOW":
        monkeypatch.setenv(f"TIMEAWARE_{name}", "")  # The replay sets these; this restores them.
    events = [
        ran(box, 100, 60),
        ran(box, 200, 60),
        ran(box, 300, 60, "a subagent"),
        ran(box, 900, 500, is_sure=False),
        ran(box, 1200, 200),
        ran(box, 1300, 2),
    ]
    found = replay.tally(replay.play(events))
    counts = "withheld", "slow", "slow and told", "slow and sharp", "told", "false"
    assert [found[name] for name in counts] == [1, 4, 2, 1, 3, 1]
