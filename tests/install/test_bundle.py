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
    "zeroed": lambda content: bytes(len(content)),
    "short of a byte": lambda content: content[:-1],
    "garbled": lambda content: content.replace(b"Real time", b"Rael tmie").replace(b"de", b"ed"),
}


@pytest.fixture
def package(box):
    Place(box, "claude").setup()
    return next(box.install.glob("runtime-*/timeaware_runtime"))


def launch(box, argument, sent=b""):
    launcher = [f"{box.launcher}.cmd"] if WINDOWS else ["sh", box.launcher]
    return box.run([*launcher, argument], sent)


def answer(box, sent):
    return launch(box, "claude", sent).out


def age(package, seconds):
    (bundle,) = package.glob("__pycache__/*")
    os.utime(bundle, (time.time() - seconds,) * 2)


def test_a_hook_opens_no_source(box, package):
    for source in package.rglob("*.py"):
        source.unlink()
    assert "Real time" in answer(box, payload("claude/PostToolUse"))


def test_an_adapter_runs_without_its_source_file_or_folder(box, package):
    shutil.rmtree(package / "adapters")
    assert "Real time" in answer(box, payload("claude/PostToolUse"))
    assert "Real time" in launch(box, "cursor", payload("cursor/postToolUse.built")).out


@pytest.mark.parametrize("damage", DAMAGES)
def test_what_is_compiled_is_mended_within_two_hooks(box, package, damage):
    for compiled in package.rglob("*.pyc"):
        compiled.write_bytes(DAMAGES[damage](compiled.read_bytes()))
    for session in "first", "second":
        assert "Real time" in answer(box, payload("claude/PostToolUse", session_id=session))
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


def garble(package, offset):
    (bundle,) = package.glob("__pycache__/*")
    content = bytearray(bundle.read_bytes())
    content[offset(content)] ^= 1
    bundle.write_bytes(content)
    return bundle, content


def test_a_module_outside_the_head_is_checked_before_it_runs(box, package):
    bundle, damaged = garble(package, lambda content: content.index(b"The hook that agents call"))
    assert "Real time" in answer(box, payload("claude/PostToolUse"))
    assert bundle.read_bytes() == damaged  # No hook has needed that module yet.
    assert "The hook that agents call" in launch(box, "--help").out
    answer(box, payload("claude/Stop"))
    assert b"The hook that agents call" in bundle.read_bytes()


def test_the_packed_sources_are_mended_within_a_day(box, package):
    garble(package, lambda content: -100)
    age(package, DAY + 1)
    assert "Real time" in answer(box, payload("claude/PostToolUse"))
    (package / "hook.py").unlink()
    age(package, DAY + 1)
    answer(box, payload("claude/Stop"))
    assert (package / "hook.py").exists()


def test_the_runtime_leaves_its_imports_to_the_bundle(package):
    uses_importlib = re.compile(rb"(?m)^ *(from|import) importlib")
    assert not [path for path in package.rglob("*.py") if uses_importlib.search(path.read_bytes())]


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
