"""A slip in a settings file never turns on what was off, and the person hears of it."""

import pytest

from tests.support.sandbox import REPOSITORY, payload
from timeaware.runtime import AGENTS, settings
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.settings import editing

from .claude_session import ClaudeSession, begun

FILE = ".config/timeaware/config.json"


def status_line(box):
    return box.hook("statusline", stdin={"session_id": "s", "cwd": str(box.project)}).out


@pytest.mark.parametrize("whose", ["user", "machine"])
@pytest.mark.parametrize(
    "content",
    ['{"enabled": false,}', '{"ledger": false,}', '{"enabled": "flase"}', '{"enabeld": false}'],
)
def test_nothing_is_sent_or_recorded_until_it_is_mended(box, whose, content):
    path = box.write(FILE if whose == "user" else box.install / "config.json", content)
    session = ClaudeSession(box)
    assert session.prompt() == session.run("make", took=300) == ""
    assert not box.state.exists()
    assert "run timeaware status" in status_line(box)
    for command in "ledger", "durations":
        said = box.hook(command).err
        assert str(path) in said and "silent and records nothing" in said
    path.write_text("{}")
    assert "Real time" in session.prompt(5) and "timeaware" not in status_line(box)


def test_an_unreadable_machine_file_may_hold_locks(box):
    box.write(box.install / "config.json", '{"ledger": false, "locked": ["ledger"],}')
    box.configure(ledger=True)
    assert ClaudeSession(box, TIMEAWARE_ENABLED="true", TIMEAWARE_LEDGER="true").prompt() == ""
    assert not box.state.exists()


def test_the_silent_time_is_not_told_as_a_gap(box):
    session = begun(box)
    box.write(FILE, "{,}")
    session.prompt(DAY)
    box.configure()
    assert "since" not in session.prompt(60)


@pytest.mark.parametrize("content", ['{"ledger": false,}', '{"ledger": "of"}', '{"leger": false}'])
def test_a_teams_slip_stops_the_recording_in_that_project_alone(box, content):
    box.write(box.project / ".timeaware.json", content)
    assert "Real time" in ClaudeSession(box).prompt()
    assert box.rows("prompt") == [] and "run timeaware status" in status_line(box)
    assert "nothing is recorded here" in box.hook("ledger").err
    ClaudeSession(box, "elsewhere", box.root).prompt()
    assert len(box.rows("prompt")) == 1


@pytest.mark.parametrize(
    ("slip", "key", "value"),
    [
        ({"ledger": "flase"}, "ledger", False),
        ({"ledger": None}, "ledger", False),
        ({"gap": "of"}, "gap", None),
        ({"gap": 45}, "gap", 1800),
        ({"other_session": False}, "other_sessions", False),
        ({"detials": True}, "details", False),
        ({"timezone": "UCT0"}, "timezone", "UTC"),
        ({"timezon": "UTC"}, "timezone", "UTC"),
        ({"preset": "gapps"}, "stamp", "none"),
        ({"state_dir": "private"}, "enabled", False),
        ({"from_a_later_release": False}, "enabled", True),
    ],
    ids=str,
)
def test_a_slip_counts_as_its_most_cautious_reading(box, slip, key, value):
    box.configure(**slip)
    assert getattr(settings.load(), key) == value


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("1y", "365d"), ("6 months", "186d"), ("for ever", "off"), ("never", "off")],
)
def test_a_retention_is_written_in_ordinary_words(typed, stored):
    assert editing.checked("retention", typed)[1] == stored


@pytest.mark.parametrize(
    "cloned",
    [{"timezone": "Asia/Tokyo", "details": True, "check_in": "1s"}, {"preset": "detailed"}],
)
def test_a_cloned_file_cannot_touch_what_is_personal(box, cloned):
    box.configure(timezone="UTC")
    box.write(box.project / ".timeaware.json", {**cloned, "agents": {"claude": cloned}})
    session = ClaudeSession(box, TIMEAWARE_TIMEZONE="")
    assert session.prompt().startswith("Tuesday 2026-12-15 06:00 +00:00. ")
    assert "ledger" not in "".join(row["text"] for row in box.rows("note"))
    assert session.run("ls", 60) == ""
    assert (
        "+00:00, 11h left"
        in box.hook("deadline", "5pm", at=session.now - 60, TIMEAWARE_TIMEZONE="").out
    )


def test_a_verb_from_another_tools_config_is_explained(box):
    assert "`config gap 1h` changes it" in box.hook("config", "set", "gap", "1h", code=2).err
    assert not (box.home / FILE).exists()


def test_a_mistyped_command_or_agent_is_refused(box):
    assert "invalid choice" in box.hook("confg", "gap", "1h", code=2).err
    assert "invalid choice" in box.hook("--version", "x", code=2).err
    for words in ["config", "preset", "gaps"], ["ledger"], ["deadline"]:
        assert "Did you mean claude?" in box.hook(*words, "--agent", "claud", code=2).err
    assert not (box.home / FILE).exists()


def test_an_agent_that_only_a_later_release_knows_is_not_broken(box):
    assert box.hook("newagent", stdin=payload("claude/UserPromptSubmit")).said == ""


def test_the_runtime_knows_every_agents_id():
    assert list(AGENTS) == sorted(path.stem for path in REPOSITORY.glob("platforms/*.toml"))


def test_a_zone_that_does_not_exist_is_not_named_in_a_note(box):
    environ = {"TZ": "Europe/Pariss", "TIMEAWARE_TIMEZONE": "local"}
    assert "Pariss" not in ClaudeSession(box, TIMEAWARE_PRESET="every-turn", **environ).prompt()


@pytest.mark.parametrize("key", ["enabled", "ledger"])
@pytest.mark.parametrize(
    "place", ["agents claud", "agents Claude", "agents claude-code", "agent claude", "claude"]
)
def test_what_is_off_for_a_misspelt_agent_stays_off(box, place, key):
    content = {key: False}
    for name in reversed(place.split()):
        content = {name: content}
    box.write(FILE, content)
    ClaudeSession(box).prompt()
    assert box.rows("prompt") == [] and "run timeaware status" in status_line(box)
    assert f"{place.removeprefix('agents ').split()[0]!r}. " in box.hook("ledger").err


def test_a_later_releases_agent_or_section_turns_nothing_off(box):
    box.configure(agents={"newagent": {"enabled": False}}, sharing={"enabled": False})
    assert settings.load("claude").enabled
