"""Text for people fits the terminal, and what they must copy stays in one piece."""

import pytest

from tests.support.sandbox import posix_only
from timeaware import terminal


@posix_only
@pytest.mark.parametrize("columns", [50, 80])
def test_reports_fit(box, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    box.write(".claude/settings.json", "{}")
    python = box.program(box.home / "python", f'exec {box.python} "$@"')
    setup = ["setup", "claude", "codex", "--yes", "--python", python]
    for words in ["status"], setup, ["status"], ["doctor"], ["uninstall", "--yes"], ["status"]:
        lines = box.timeaware(*words, code=None).out.splitlines()
        assert lines and max(map(len, lines)) <= columns, words
        assert lines == [line.rstrip() for line in lines]


@pytest.mark.parametrize(
    "piece",
    [
        "timeaware setup claude --scope project --force",
        "timeaware config --agent codex midrun on",
        "`claude doctor`",
        "setup --scope system",
        "/srv/My Big Project/.claude/settings.json",
        "C:\\Program Files\\ClaudeCode\\managed-settings.json",
        "/" + "very-long/" * 12,
    ],
)
def test_a_command_or_a_path_is_never_split(monkeypatch, piece):
    monkeypatch.setenv("COLUMNS", "50")
    for words_before in range(12):
        text = f"{'word ' * words_before}Use: {piece}. Then go on with the rest of the sentence."
        shown = terminal.table([terminal.Row([("fix", "dim")], text)])
        assert piece in shown and shown.split() == ["fix", *text.split()]


def test_text_is_never_markup():
    text = "[red]x[/] :smile: [/nothing] " * 5
    shown = terminal.table([terminal.Row([("[bold]", "")], text + "\x1b[2J")])
    assert shown.split() == ["[bold]", *text.split(), "\\x1b[2J"]


def test_a_pipe_is_plain_even_where_colour_is_forced(box):
    assert "\x1b" not in box.spawn("status", "pi", code=3, environ={"FORCE_COLOR": "1"}).out


def test_json_does_not_import_rich(box):
    environ = {"PYTHONPROFILEIMPORTTIME": "1"}
    assert " rich.cells" in box.spawn("status", "pi", code=3, environ=environ).err
    for words in ["setup", "pi", "--yes"], ["status"]:
        assert " rich" not in box.spawn(*words, "--json", environ=environ).err


def test_wide_characters_line_up():
    rows = [("修正/ログイン", 1), ("main", None)]
    assert terminal.columns(rows) == "修正/ログイン  1\nmain           -"
    shown = terminal.table([terminal.Row([(name, "")], "text") for name, _ in rows])
    assert shown == "修正/ログイン  text\nmain           text"
