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


def test_each_form_has_its_figure_and_one_hears_of_the_others_hang(box, start, clock):
    box.git("init", "-q")
    box.write(box.project / "tests/unit/test_a.py", "")
    box.write(box.project / "pytest", "#!/bin/sh\n[ ! -e hangs ] || sleep 60\n").chmod(0o755)
    codex, claude = start("codex"), start("claude")
    codex.extra_arguments = ["-c", 'sandbox_mode="danger-full-access"']
    claude.extra_arguments = ["--allowedTools", "Bash"]
    claude.environ["CLAUDE_CODE_DISABLE_BACKGROUND_TASKS"] = "1"  # Else it waits for the job.
    codex.set_up()
    claude.set_up()

    clock.stretch_codex_calls()
    codex.turn(*[codex.shell("./pytest", 1260), codex.shell("./pytest tests/unit", 17)] * 2)
    clock.stretch_calls()
    box.write(box.project / "hangs", "")
    first, _ = claude.turn(Use("Bash", {"command": "./pytest tests/unit", "timeout": 1000}, 120))
    assert notes(first)[0].endswith("Usually here: pytest 21m, `pytest tests/unit` 17s.")
    (resumed,) = codex.turn(resume=True)
    assert "`pytest tests/unit` reached its time limit after 2m; that" in notes(resumed)[-1]
