"""The real Claude Code and the real Codex, in one project."""

import pytest

from .conversation import notes
from .model import Use

pytestmark = pytest.mark.tools
PATCH = "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: by_codex.py\n+one\n*** End Patch\nEOF"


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
    write = Use("Write", {"file_path": str(box.project / "by_claude.py"), "content": "one"})
    first, _ = claude.turn(write)
    assert notes(first)[0].endswith("Usually here: make check 7m.")

    clock.advance(20)
    resumed, _ = codex.turn(codex.shell(PATCH), resume=True)
    assert notes(resumed)[-1].endswith(
        "Another session (Claude Code) edited `by_claude.py` 20s ago."
    )
    clock.advance(30)
    (resumed,) = claude.turn(resume=True)
    assert notes(resumed)[-1].endswith("Another session (Codex) edited `by_codex.py` 30s ago.")
