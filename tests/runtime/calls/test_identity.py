import os

import pytest

from timeaware.runtime.calls import describe


def identities(*commands):
    return {
        describe("Bash", {"command": command}, folder=os.getcwd()).identity for command in commands
    }


@pytest.mark.parametrize(
    "command",
    [
        "cd api && npm test 2>&1",
        "cd api&&npm   test|tail -20",
        "cd api && npm test 2>&1 | grep -v ok | sort | head",
        "# again\ncd 'api' &&\n  npm test |& tail -30 # more\n",
    ],
)
def test_trimming_comments_and_spacing_leave_a_call_the_same(command):
    assert len(identities("cd api && npm test", command)) == 1


def test_anything_else_makes_another_call():
    commands = [
        *("npm test", "cd api && npm test", "cd web && npm test"),
        *("A=1 npm test", "npm test a", "npm test 'a b'", "npm test a b", "npm test | sh"),
        *("grep a f", "grep b f", "sh <<E\na\nE", "sh <<E\nb\nE", "sh < a", "sh < b"),
        *("echo 'unclosed a", "echo 'unclosed b"),
    ]
    assert len(identities(*commands)) == len(commands)
