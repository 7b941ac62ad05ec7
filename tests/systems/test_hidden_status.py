"""Real tools behind the pipes that hide their exit codes, as the hook then records them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runtime.claude_session import begun
from tests.support.tools import NODE, tool
from timeaware.runtime.calls import describe

pytestmark = pytest.mark.tools
PIPES = [
    "{} 2>&1 | tail -20",
    "{} | tail",
    "{} 2>&1 | tail -1",
    "{} 2>/dev/null | tail -5",
    "{} 2>&1 | head -3",
    "{} 2>&1 | head -200",
    "{} 2>&1 | grep -i pass | cat",
    "{} 2>&1 | grep -iv -e error -e fail | tail",
    "{} 2>&1 | tee log",
    "{} 2>&1 | wc -l",
    "{} |& sed -n 1,5p",
    "({}) 2>&1 | sort | uniq",
    "{} > log 2>&1; tail -5 log",
    "{} || true",
]
FILES = {
    "Makefile": (
        "broken:\n\tfalse\n"
        "both: broken fine\n"
        "fine:\n\tpytest -q test_good.py\n"
        "ignoring:\n\t-$(MAKE) clean\n\t-pytest -q test_bad.py\n\ttrue\n"
        "including:\n\t-$(MAKE) -f spaces.mk\n"
    ),
    "spaces.mk": "test:\n  true\n",
    "test_good.py": "def test_a(): pass\n",
    "test_bad.py": "def test_a(): pass\ndef test_b(): assert 1 == 2\n",
    "test_exit.py": "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('no database')\n",
    "test_ctrl_c.py": "def test_a(): pass\ndef test_b(): raise KeyboardInterrupt\n",
    "unused.py": "import os\n",
    "torn.py": "def (\n",
    "bad.test.js": "require('node:test')('a', () => { throw new Error('no') })\n",
    "crash.js": "console.log('3 passed'); process.exit(1)\n",
    "build.js": "console.log('\\u2713 built in 1.20s')\n",
    "package.json": json.dumps(
        {
            "scripts": {
                "test": "node --test bad.test.js",
                "build": "node build.js && cp absent dist",
                "silent": "exit 1",
            }
        }
    ),
}


@pytest.fixture
def bash(box):
    """Runs a command as an agent does, with its errors in its output."""
    for name, text in FILES.items():
        box.write(box.project / name, text)
    folders = Path(sys.executable).parent, tool(NODE).parent, os.environ["PATH"], "/usr/bin"
    environ = {**os.environ, "PATH": os.pathsep.join(map(str, folders))}
    environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "NPM_CONFIG_UPDATE_NOTIFIER": "false"}

    def run(command):
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(["bash", "-c", command], cwd=box.project, env=environ, **merged)
        assert "command not found" not in done.stdout
        return done.returncode, done.stdout

    return run


def results(bash, command):
    """What the ledger would show, behind each pipe."""
    for pipe in PIPES:
        code, output = bash(pipe.format(command))
        assert code == 0
        call = describe("Bash", {"command": pipe.format(command)}, exit_code=0, output=output)
        yield "says passed" if call.says_passed else call.outcome


@pytest.mark.parametrize(
    ("command", "behind_tail"),
    [
        ("make broken", "failed"),
        ("make -f spaces.mk test", "unknown"),
        ("make -k both", "failed"),
        ("pytest test_bad.py", "failed"),
        ("pytest test_exit.py", "unknown"),
        ("pytest test_ctrl_c.py", "unknown"),
        ("ruff check unused.py", "failed"),
        ("ruff format torn.py unused.py", "failed"),
        ("node --test bad.test.js", "failed"),
        ("node crash.js", "unknown"),
        ("npm run build", "unknown"),
        ("npm run silent", "unknown"),
        ("npm run absent", "failed"),
    ],
)
def test_a_real_failure_is_never_ok(bash, command, behind_tail):
    assert bash(command)[0] != 0
    found = list(results(bash, command))
    assert "ok" not in found and found[0] == behind_tail


@pytest.mark.parametrize(
    ("command", "behind_tail"),
    [
        ("make ignoring", "unknown"),
        ("make including", "unknown"),
        ("make fine", "says passed"),
        ("pytest test_good.py", "says passed"),
        ("ruff check --exit-zero unused.py", "unknown"),
    ],
)
def test_a_real_pass_is_never_failed(bash, command, behind_tail):
    assert bash(command)[0] == 0
    found = list(results(bash, command))
    assert not {"ok", "failed"} & set(found) and found[0] == behind_tail


@pytest.mark.parametrize("task", ["make broken", "pytest test_bad.py", "npm test"])
def test_a_real_failure_behind_tail_is_told_when_it_repeats(box, bash, task):
    session, command = begun(box), f"{task} 2>&1 | tail -30"
    notes = [session.run(command, 12, output=bash(command)[1]) for _ in range(2)]
    assert notes == ["", "Same call failed the same way 12s ago (2 times)."]
