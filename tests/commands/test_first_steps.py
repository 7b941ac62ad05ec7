"""What a newcomer sees first: the help, the bare command, the settings and the way out."""

import re

from tests.runtime.claude_session import begun
from tests.support.sandbox import MONDAY
from timeaware import cli


def test_help_has_every_command_in_a_group_and_the_daily_ones_first(box):
    shown = box.timeaware("--help").out
    listed = re.findall(r"^  (\w+) +\w", shown, re.M)
    assert sorted(listed) == sorted(cli.COMMANDS) and listed[0] == "sessions"
    assert re.findall(r"^(\w.*):$", shown, re.M)[0] == "Every day"
    assert max(map(len, shown.splitlines())) <= 80


def test_the_bare_command_says_how_things_stand_and_what_is_next(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    assert "no coding agent was found" in box.timeaware().said
    box.write(".claude/settings.json", {})
    assert "in Claude Code. Next: timeaware setup" in box.timeaware().said
    box.timeaware("setup", "--yes")
    assert "is set up in Claude Code. Next: timeaware learn" in box.timeaware().said
    session = begun(box)
    session.send("Stop", 5)
    assert (
        "1 session waiting for you, and 0 at work. Next: timeaware sessions" in box.timeaware().said
    )
    session.send("SessionEnd.exit", 5)
    assert "No session needs you or is at work. Next: timeaware report" in box.timeaware().said


def test_config_shows_what_people_change_and_then_the_rest(box):
    first, rest = box.timeaware("config").out.split("Seldom changed:")
    assert "timezone" in first and "alert_after" in first and len(first.strip().splitlines()) <= 12
    assert "midrun" in rest and "midnight" in rest


def test_uninstall_mentions_purge(box):
    box.timeaware("setup", "pi", "--yes")
    assert "uninstall --purge" in box.timeaware("uninstall", "--yes").said
