import pytest

from . import reference_day
from .conversation import last_text, notes
from .model import Use

pytestmark = pytest.mark.tools


def test_the_reference_day_tells_everything_in_under_650_characters(box, start, clock):
    request, added = reference_day.cost(box, start, clock)
    assert [note.removeprefix("[timeaware] ") for note in notes(request)] == [
        "Monday 2026-12-14 22:50 -08:00. Real time.",
        "Same call failed the same way 12s ago (2 times).",
        "23:20. That call took 25m.",
        "23:45. No user input for 50m.",
        "Tuesday 2026-12-15 00:10 -08:00",
        "Friday 2026-12-18 00:10 -08:00. 3d since the last activity; "
        "what you saw may be out of date.",
    ]
    assert sum(map(len, notes(request))) < added < 650


def test_the_first_note_after_compaction_gives_the_summarys_range(box, start, clock):
    agent = start("claude")
    agent.set_up()
    agent.turn(agent.shell("true", 300))
    box.run([agent.program, "--continue", "-p", "/compact"], environ=agent.environ)
    (request,) = agent.turn(resume=True)
    assert notes(request)[-1].endswith("Summary covers 22:50 to 22:55.")


def test_a_subagent_gets_a_stamp_of_its_own(box, start):
    agent = start("claude")
    agent.set_up()
    task = Use("Agent", {"description": "look", "prompt": "child task", "run_in_background": False})
    requests = agent.turn(task, agent.shell("true"), None)
    assert "child task" in last_text(requests[1])
    assert notes(requests[1]) == []
    assert notes(requests[2]) == ["[timeaware] 22:50"]
    assert len(notes(requests[3])) == 1


def test_the_model_can_query_its_own_session(box, start):
    agent = start("claude")
    agent.set_up()
    agent.turn(agent.shell("true"), agent.shell("true"))
    query = 'echo "calls=$(sh "$HOME/.local/share/timeaware/timeaware-hook" ledger --count)"'
    assert "calls=1" in last_text(agent.turn(agent.shell("true"), agent.shell(query))[-1])
