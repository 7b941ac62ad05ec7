"""The installed hook runs from one compiled file, and from its sources where that is of no use."""

import re

import pytest

from tests.support.sandbox import WINDOWS, payload

from .places import Place


@pytest.fixture
def package(box):
    Place(box, "claude").setup()
    return next(box.install.glob("runtime-*/timeaware_runtime"))


def answer(box, sent):
    launcher = [f"{box.launcher}.cmd"] if WINDOWS else ["sh", box.launcher]
    return box.run([*launcher, "claude"], sent).out


def test_a_hook_opens_no_module_but_the_bundles_own(box, package):
    for source in package.rglob("*.py"):
        if source not in (package / "__init__.py", package / "bundle.py"):
            source.unlink()
    assert "Real time" in answer(box, payload("claude/PostToolUse"))


@pytest.mark.parametrize("left", [0, 1000, -1])
def test_a_bundle_that_is_cut_short_is_passed_over(box, package, left):
    (bundle,) = package.glob("__pycache__/all.*")
    bundle.write_bytes(bundle.read_bytes()[:left])
    assert "Real time" in answer(box, payload("claude/PostToolUse"))


def test_an_error_is_logged_with_its_place(box, package):
    assert answer(box, b"{") == ""
    assert re.search(r"JSONDecodeError in hook\.py:\d", (box.state / "errors.log").read_text())
