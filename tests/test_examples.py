"""The manual's examples, run in a home that has been used. tests/systems runs the rollouts."""

import json
import re
import shlex

import pytest

from tests.runtime.claude_session import begun
from tests.support.sandbox import MONDAY, REPOSITORY, posix_only
from timeaware.views import preview

pytestmark = posix_only
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in [REPOSITORY / "README.md", *sorted(REPOSITORY.glob("docs/*.md"))]
}
# These wait at a terminal, start an agent or need root, and have tests of their own.
ELSEWHERE = ("--watch", "--live", "--policy", "--scope system")
ASKS_FIRST = ("setup", "uninstall", "restore", "backups --delete")


def examples(text):
    """Each command, with the output that is shown for it."""
    for block in re.findall(r"^```(?:sh|console)\n(.*?)^```", text, re.M | re.S):
        shown = block.partition("\n")[2] if block.startswith("$") else ""
        for line in re.findall(r"^(?:\$ )?timeaware\b(.*)", block, re.M):
            if not any(flag in line for flag in ELSEWHERE):
                yield shlex.split(line, comments=True), shown


@pytest.fixture
def used(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    box.write(".claude/settings.json", {"model": "mine"})
    box.program("notify-send", "")
    monkeypatch.setenv("DISPLAY", ":0")  # A test alert goes to that stand-in only on a desktop.
    box.timeaware("setup", "--yes")
    session = begun(box, now=MONDAY - 500)
    session.run("make check", 420, took=420)
    session.run("pytest", 5, took=4, code=1)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if any(examples(text))])
def test_each_command_runs_and_has_the_headings_that_are_shown(box, used, name):
    for words, shown in examples(PAGES[name]):
        if words[:1] == ["restore"]:
            words[1] = box.timeaware("backups", "--json").json["backups"][0]["id"]
        printed = box.timeaware(*words, *["--yes"] * " ".join(words).startswith(ASKS_FIRST)).said
        for heading in re.findall(r"\b[A-Z]{3,}\b", shown):
            assert heading in printed or heading == "TERMINAL", words  # This session has none.


def test_the_commands_in_the_readmes_table_run(box, used):
    commands = re.findall(r"\| `timeaware ([^`]+)`", PAGES["README.md"])
    assert len(commands) == 6
    for command in commands:
        if not any(flag in command for flag in ELSEWHERE):
            box.timeaware(*command.split(), *["--yes"] * command.startswith(ASKS_FIRST))


def test_each_whole_note_is_one_that_the_sample_day_gives():
    shown = {note for text in PAGES.values() for note in re.findall(r"^\[timeaware.*", text, re.M)}
    assert shown and shown <= {note for _, note in preview.play("balanced")}


def test_the_settings_file_is_understood(box):
    box.configure(**json.loads(re.search(r"```json\n(.*?)```", PAGES["settings.md"], re.S)[1]))
    assert box.timeaware("config", "preset", "--agent", "hermes").said == "gaps"


def test_each_command_has_the_task_that_the_table_gives(box):
    box.write(box.project / "scripts/ci.sh", "")
    table = PAGES["what-the-model-is-told.md"].partition("| Command | Task |")[2].split("\n\n")[0]
    rows, session = re.findall(r"^\| `(.*?)`.* \| `(.*)` \|$", table, re.M), begun(box)
    for command, _ in rows:
        session.run(command.replace("\\|", "|"))
    assert rows and [call["task"] for call in session.calls()] == [task for _, task in rows]
