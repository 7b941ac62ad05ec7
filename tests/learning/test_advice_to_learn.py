"""A command that has nothing to show says when `learn` would help."""

import pytest

from .transcripts import Claude


@pytest.mark.parametrize("command", ["report", "timeline", "ledger", "durations", "sessions"])
def test_learn_is_advised_only_while_there_is_something_to_learn(box, command):
    assert "timeaware learn" not in box.timeaware(command, code=None).said
    Claude(box).turn(took=120)
    box.timeaware("setup", "claude", "--yes")
    assert "past sessions: timeaware learn" in box.timeaware(command, code=None).said
    box.timeaware("learn")
    assert "timeaware learn" not in box.timeaware(command, code=None).said
