"""The real Claude Code and the real Codex, in one project."""

import pytest

from .conversation import notes
from .model import Use

pytestmark = pytest.mark.tools
PATCH = (
    "apply_patch <<'E'\n*** Begin Patch\n*** Update File: shared.py\n@@\n-one\n+two\n"
    "*** End Patch\nE"
)


def test_one_learns_from_the_others_runs_and_each_hears_of_the_others_edit(box, start, clock):
    box.git("init", "-q")
    box.program("make", "echo checked")
    codex, claude = start("codex"), start("claude")
    codex.extra_arguments = ["-c", 'sandbox_mode="danger-full-access"']
    claude.extra_arguments = ["--permission-mode", "acceptEdits"]
    codex.set_up()
    claude.set_up()

    clock.stretch_codex_calls()
    codex.turn(codex.shell("make check", 410), codex.shell("make -j4 check | tail", 430))
    clock.stretch_calls()
    shared = box.project / "shared.py"
    first, _ = claude.turn(Use("Write", {"file_path": str(shared), "content": "one\n"}))
    assert notes(first)[0].endswith("Usually here: make check 7m.")

    codex.turn(codex.shell(PATCH), resume=True)
    clock.advance(30)
    edit = Use("Write", {"file_path": str(shared), "content": "three\n"})
    resumed, *_ = claude.turn(claude.read(shared), edit, resume=True)
    assert notes(resumed)[-1].endswith("Another session (Codex) edited `shared.py` 30s ago.")
    clock.advance(20)
    (resumed,) = codex.turn(resume=True)
    assert notes(resumed)[-1].endswith("Another session (Claude Code) edited `shared.py` 20s ago.")
