"""The installed hook runs from one compiled file, and a damaged copy mends itself."""

import os
import re
import shutil
import time

import pytest

from tests.support.sandbox import WINDOWS, payload, posix_only
from timeaware.runtime.base.durations import DAY

from .places import Place

DAMAGES = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "short of a byte": lambda content: content[:-1],
    "garbled": lambda content: content.replace(b"Real time", b"Rael tmie").replace(b"de", b"ed"),
}


@pytest.fixture
def package(box):
    Place(box, "claude").setup()
    return next(box.install.glob("runtime-*/timeaware_runtime"))


def answer(box, sent):
    launcher = [f"{box.launcher}.cmd"] if WINDOWS else ["sh", box.launcher]
    return box.run([*launcher, "claude"], sent).out


def age(package, seconds):
    (bundle,) = package.glob("__pycache__/*")
    os.utime(bundle, (time.time() - seconds,) * 2)


def test_a_hook_opens_no_source(box, package):
    for source in package.rglob("*.py"):
        source.unlink()
    assert "Real time" in answer(box, payload("claude/PostToolUse"))


@pytest.mark.parametrize("damage", DAMAGES)
def test_what_is_compiled_is_mended_by_the_next_hook(box, package, damage):
    for compiled in package.rglob("*.pyc"):
        compiled.write_bytes(DAMAGES[damage](compiled.read_bytes()))
    assert "Real time" in answer(box, payload("claude/PostToolUse"))
    for source in package.rglob("*.py"):
        source.unlink()
    assert "Real time" in answer(box, payload("claude/PostToolUse", session_id="next"))


@pytest.mark.parametrize("damage", ["cut", "garbled"])
def test_a_source_is_mended_within_a_day(box, package, damage):
    whole = {source: source.read_bytes() for source in package.rglob("*.py")}
    for source, content in whole.items():
        source.write_bytes(DAMAGES[damage](content))
    age(package, DAY - 600)
    assert "Real time" in answer(box, payload("claude/PostToolUse"))
    assert Place(box, "claude").state() == "outdated"
    age(package, DAY + 1)
    answer(box, payload("claude/Stop"))
    assert {source: source.read_bytes() for source in whole} == whole


def test_it_runs_from_its_sources_where_it_cannot_be_mended(box, package):
    shutil.rmtree(package / "__pycache__")
    (package / "__pycache__").write_text("in the way")
    assert "Real time" in answer(box, payload("claude/PostToolUse"))


def test_an_error_is_logged_with_its_place(box, package):
    assert answer(box, b"{") == ""
    assert re.search(r"Error in hook\.py:\d", (box.state / "errors.log").read_text())


@posix_only
def test_a_python_that_has_gone_is_not_replaced_by_a_projects_own_file(box, monkeypatch):
    chosen = box.program("chosen", f'exec {box.python} "$@"')
    Place(box, "claude").setup("--python", chosen)
    chosen.unlink()
    box.program(box.project / "python3", "touch ran")
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:.")
    assert answer(box, payload("claude/PostToolUse")) == "" and not (box.project / "ran").exists()
