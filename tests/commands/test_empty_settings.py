"""A settings file with nothing in it is a mistake: a crash may have taken `ledger: false` out."""

import pytest

from tests.runtime.claude_session import ClaudeSession
from tests.support.sandbox import payload
from timeaware.runtime import settings
from timeaware.runtime.base import paths

NOTHING = {
    "no bytes": b"",
    "blank lines": b" \r\n\n",
    "a byte order mark": b"\xef\xbb\xbf",
    "UTF-16": "\r\n".encode("utf-16"),
}
USERS = ".config/timeaware/config.json"
MEND = "Put back the settings that it held, or delete it"


@pytest.mark.parametrize("content", NOTHING.values(), ids=NOTHING)
@pytest.mark.parametrize("whose", ["user", "machine", "team"])
def test_nothing_is_recorded_until_the_file_is_mended(box, whose, content):
    machines, teams = box.install / paths.MACHINE_SETTINGS, box.project / ".timeaware.json"
    file = box.write({"user": USERS, "machine": machines, "team": teams}[whose], content)
    ClaudeSession(box).run("make test", took=50)
    assert not box.rows() and not list(box.state.glob("projects/*"))
    (error,) = settings.load("", str(box.install), str(box.project)).unreadable
    assert MEND in str(error) and error.path == str(file)
    file.unlink()
    ClaudeSession(box, "later").run("make test", took=50)
    assert len(box.rows()) == 1


@pytest.mark.parametrize(
    "command",
    [
        ["config", "gap", "1h"],
        ["config", "--unset", "gap"],
        ["config", "--agent", "pi", "gap", "1h"],
        ["setup", "claude", "--yes", "--set", "gap=1h"],
    ],
    ids=" ".join,
)
def test_no_command_writes_over_it(box, command):
    file = box.write(USERS, b"")
    assert MEND in box.timeaware(*command, code=1).said and file.read_bytes() == b""


@pytest.mark.parametrize("command", ["config", "status", "doctor", "sessions", "learn"])
def test_the_person_is_told_how_to_mend_it(box, command):
    box.timeaware("setup", "claude", "--yes")
    box.write(USERS, b"")
    said = box.timeaware(command, code=None).said
    assert "config.json: has nothing in it" in said and MEND in said


def test_the_status_line_shows_the_mistake(box):
    box.write(USERS, b"")
    assert "settings" in box.hook("statusline", stdin=payload("claude/statusLine")).out


def test_an_empty_object_means_the_defaults(box):
    box.write(USERS, "{}")
    ClaudeSession(box).run("make test", took=50)
    assert len(box.rows()) == 1 and box.timeaware("config", "gap", "1h").err == ""
