"""Setup and uninstall are killed, or meet a full disk, at each of their writes in turn."""

import errno
import os
import shutil
import signal
from itertools import count

import pytest

from tests.support import shortcuts
from tests.support.sandbox import posix_only

from .places import AGENTS, Place

pytestmark = posix_only
UNREACHED = 77
# Between them, these have hooks, trust, a plugin, and a setting that names the plugin.
TYPICAL = ("codex", "hermes")
CASES = [
    *((agent, "few sources") for agent in TYPICAL),
    *(pytest.param(agent, "all sources", marks=pytest.mark.exhaustive) for agent in AGENTS),
]


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    raise OSError(errno.ENOSPC, "No space left on device")


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def interrupted(action, fault, at, skip):
    """Run in a forked process, with the fault just before its Nth rename or deletion of a file."""
    writes = count(1)

    def faulty(real):
        def write(*paths):
            if os.path.lexists(paths[0]) and not skip(str(paths[-1])) and next(writes) == at:
                fault()
            return real(*paths)

        return write

    child = os.fork()
    if not child:
        os.replace, os.unlink = faulty(os.replace), faulty(os.unlink)
        code = 70
        try:
            code = action(code=None).code
            code = code if next(writes) > at else UNREACHED
        finally:
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def sweep(box, agent, verb, fault, skip):
    place = Place(box, agent).seed()
    # Bytecode is beside the point here, and most of a setup's time.
    python = box.program(
        "python-no-compile", f'case "$*" in *bundle.py) ;; *) exec {box.python} "$@" ;; esac'
    )
    actions = {
        "setup": lambda **options: place.setup("--python", python, **options),
        "uninstall": place.uninstall,
    }
    old = box.tree(place.folder)
    actions["setup"]()
    new = box.tree(place.folder)
    if verb == "setup":
        place.uninstall("--purge")
    saved = shutil.copytree(box.home, box.folder / "saved", symlinks=True)
    at = 0
    while (code := interrupted(actions[verb], fault, at := at + 1, skip)) != UNREACHED:
        assert code == {kill: -signal.SIGKILL, fill_the_disk: 1, press_ctrl_c: 0}[fault], at
        for path, found in box.tree(place.folder).items():
            assert found in (old.get(path), new.get(path)) or path.name.endswith("-tmp"), (at, path)
        assert all(path.exists() for path in place.configs())
        if fault is not press_ctrl_c:
            actions[verb]()
        assert box.tree(place.folder) == (new if verb == "setup" else old), at
        assert not list(box.home.rglob("*-tmp")), at
        place.uninstall()
        assert box.tree(place.folder) == old and not box.install.exists(), at
        shutil.rmtree(box.home)
        shutil.copytree(saved, box.home, symlinks=True)
    return at


@pytest.mark.parametrize(("agent", "copied"), CASES)
@pytest.mark.parametrize("verb", ["setup", "uninstall"])
@pytest.mark.parametrize("fault", [kill, fill_the_disk])
def test_each_config_stays_whole_and_a_rerun_converges(
    box, monkeypatch, agent, copied, verb, fault
):
    def skip(path):
        """The runtime is the same for every agent, so one goes through a file of each folder."""
        return "runtime-" in path and not (agent == "codex" and path.endswith("__init__.py"))

    if copied == "few sources":
        shortcuts.copy_few_sources(box, monkeypatch)
    assert sweep(box, agent, verb, fault, skip) > 3


def test_ctrl_c_during_the_writes_leaves_nothing_half_done(box):
    assert (
        sweep(
            box,
            "codex",
            "setup",
            press_ctrl_c,
            lambda path: "runtime-" in path or path.endswith(".lock"),
        )
        > 3
    )


@pytest.mark.tools
def test_a_really_full_disk_leaves_the_config_whole(box):
    script = """set -e
        mount -t tmpfs -o size=64k none "$HOME/.claude"
        echo '{"model": "x"}' >"$HOME/.claude/settings.json"
        "$@" --skill-only >/dev/null
        yes >"$HOME/.claude/fill" 2>/dev/null || true
        "$@" --no-skill-only || cat "$HOME/.claude/settings.json"
        rm "$HOME/.claude/fill"
        "$@" --no-skill-only
    """
    (box.home / ".claude").mkdir()
    said = box.run(
        ["unshare", "--mount", "sh", "-c", script, "-", *box.command("setup", "claude", "--yes")]
    ).said
    assert "No space left on device" in said and '{"model": "x"}' in said
