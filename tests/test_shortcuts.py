"""A shortcut that stops working fails no other test. It only makes them all slower."""

import os
import sys

import pytest

from tests.support import shortcuts
from tests.support.sandbox import MONDAY, TESTS, ZONE, payload
from timeaware import resources

not_on_macos = pytest.mark.skipif(sys.platform == "darwin", reason="every hook is started there")
PROMPT = payload("claude/UserPromptSubmit")


def watch_starts(monkeypatch):
    """A list that gains the command of each process that is really started."""

    def start(process, command, **options):
        started.append(command)
        real_start(process, command, **options)

    started, real_start = [], shortcuts.REAL_POPEN.__init__
    monkeypatch.setattr(shortcuts.REAL_POPEN, "__init__", start)
    return started


def compiled_by_setup(box):
    box.timeaware("setup", "claude", "--yes")
    (bundle,) = box.install.rglob("*.pyc")
    return bundle.read_bytes()


def test_a_second_setup_gets_the_compiled_runtime_and_starts_no_python(box, monkeypatch):
    first = compiled_by_setup(box)
    box.move_home("second home")
    started = watch_starts(monkeypatch)
    assert compiled_by_setup(box) == first
    assert not [command for command in started if "-I" in command]


def test_a_setup_that_copies_few_sources_has_a_hook_that_answers(box, monkeypatch):
    monkeypatch.setattr(shortcuts, "_compiled", {})
    shortcuts.copy_few_sources(box, monkeypatch)
    box.timeaware("setup", "pi", "--yes")
    assert "answers a test prompt" in box.timeaware("doctor", "pi").said
    assert len(list(box.install.glob("runtime-*/**/*.py"))) < len(resources.runtime_sources()) / 4


@pytest.mark.parametrize("pattern", [*shortcuts.WITH_FEW_SOURCES, *shortcuts.WITH_REAL_HOOKS])
def test_each_listed_test_file_exists(pattern):
    assert list(TESTS.glob(pattern))


@not_on_macos
def test_a_quick_hook_starts_no_python_and_does_what_a_real_one_does(box, monkeypatch):
    def results(**options):
        environ = {"TIMEAWARE_NOW": MONDAY, "TIMEAWARE_TIMEZONE": ZONE}
        told = box.run(box.hook_command("claude"), PROMPT, environ=environ, **options)
        refused = box.run(box.hook_command("ledger", "--no-such-flag"), code=2, **options)
        return told, refused, box.rows("prompt")

    box.hook("--help")
    started = watch_starts(monkeypatch)
    quick = results()
    assert not started and "22:50" in quick[0].out and quick[1].err and quick[2]
    box.move_home("second home")
    assert results(cwd=os.getcwd()) == quick
    assert len(started) == 2


@not_on_macos
def test_a_hook_in_another_locale_is_really_started(box, monkeypatch):
    started = watch_starts(monkeypatch)
    box.hook("claude", stdin=PROMPT, LC_ALL="C")
    assert [command[-1] for command in started] == ["claude"]
