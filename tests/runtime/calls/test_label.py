import pytest

from tests.runtime.calls.planted import SECRET, commands_with_secrets
from timeaware.runtime.calls import describe


def label(command):
    return describe("Bash", {"command": command}).label


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git push origin main", "git push"),
        ("git hunter2", "git"),
        ("pytest tests/secret", "pytest"),
        ('TOKEN=\'hunter2 x\' A="b \\" c" ./bin/deploy.sh now', "deploy.sh"),
        ("TOKEN=hunter2\\ x make", "make"),
        ("TOKEN=$(echo hunter2 | rev) make", "make"),
        ("TOKEN='unclosed hunter2", None),
        ("cd 'my dir' && npm test", "npm test"),
        ("cd api; pytest|tail", "pytest"),
        ("cd api\nmake", "make"),
        ("cd $(a; hunter2) && make", "make"),
        ("ls;hunter2", "ls"),
        ("# hunter2\nls", "ls"),
        ("PW=$'it\\'s hunter2 x' ./login", "login"),
        ('$env:KEY= "hunter2"; npm test', "npm test"),
        ("$env:KEY = 'hunter2'\r\nnpm test", "npm test"),
        ("#https://host/hunter2", None),
        ("cat</tmp/hunter2", "cat"),
        (">/tmp/hunter2 make", "make"),
        ("KEY= hunter2 ./login", None),
        ("PAGER= git log", "git log"),
        ("'hunter2' | docker login", None),
        ("C:\\tools\\node.exe app.js", "node.exe"),
        ('& "C:\\Program Files\\node.exe" app.js', "node.exe"),
        ("$HOME/bin/tool", "tool"),
        ("echo 'unclosed", "echo"),
        ("cd api", "cd"),
        ("time make", "make"),
        ("for f in a b; do ls; done", "for"),
        ("(cd api && make)", "make"),
        ("", None),
    ],
)
def test_a_label_never_holds_an_argument(command, expected):
    assert label(command) == expected


def test_a_secret_anywhere_but_in_the_programs_place_is_not_kept():
    labels = {command: label(command) for command in commands_with_secrets()}
    assert [command for command, kept in labels.items() if SECRET in (kept or "")] == []
    assert {"make", "git push", "tool"} <= set(labels.values())


def test_only_a_shells_command_has_a_label():
    assert describe("mcp__tty__send", {"command": "hunter2"}).label is None
