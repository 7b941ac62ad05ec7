"""Apple's Python: a stub in /usr/bin, and behind it one that keeps its bytecode elsewhere."""

import os
import re
from dataclasses import replace

import pytest

from tests.support.plugin import Plugin
from tests.support.sandbox import payload, posix_only
from timeaware.install.launcher import interpreter, scripts
from timeaware.install.machine import Machine

from .places import Place

pytestmark = posix_only
REAL_PLACES = interpreter.BEHIND_APPLES_STUB


class Mac:
    """Its stub always fails, as with no licence, and notes that it was started."""

    def __init__(self, box, monkeypatch):
        self.box, self.started = box, box.folder / "stub was started"
        self.stub = box.program(box.root / "usr/bin/python3", f'touch "{self.started}"; exit 69')
        self.places = [f"{box.root}{path}" for path in REAL_PLACES]
        self.tools_python = box.program(self.places[-1], f'exec {box.python} "$@"')
        current = Machine.current
        monkeypatch.setattr(Machine, "current", lambda *root: replace(current(*root), os="macos"))
        monkeypatch.setattr(interpreter, "SYSTEM", str(self.stub))
        monkeypatch.setattr(interpreter, "BEHIND_APPLES_STUB", self.places)
        monkeypatch.setitem(scripts.FALLBACKS, "macos", "$PATH:")  # Less this machine's own.
        monkeypatch.setenv("PATH", f"{self.stub.parent}:{os.environ['PATH']}")

    def plugin(self):
        plugin = Plugin(self.box)
        hook = plugin.root / ".claude-plugin/timeaware-hook"
        (self.box.root / "System/Library/CoreServices").mkdir(parents=True)
        apples = r" (?=/usr/bin/python3|/System|/var|/Applications|/Library/Developer)"
        hook.write_text(re.sub(apples, f" {self.box.root}", hook.read_text()))
        return plugin


@pytest.fixture
def mac(box, monkeypatch):
    return Mac(box, monkeypatch)


def first_note(box, session, launcher=None):
    sent = payload("claude/UserPromptSubmit", session_id=session)
    return box.run(["sh", launcher or box.launcher, "claude"], sent).out


@pytest.mark.parametrize("has_developer_tools", [True, False])
def test_apples_python_is_chosen_only_with_the_developer_tools(
    mac, monkeypatch, has_developer_tools
):
    monkeypatch.setattr(interpreter, "_is_throwaway", lambda path: False)
    if not has_developer_tools:
        mac.tools_python.unlink()
    cellar = "/opt/homebrew/Cellar/python@3.13/3.13.1/bin/python3.13"
    found = list(interpreter.candidates(Machine.current(), cellar))
    assert found[0] == (str(mac.stub) if has_developer_tools else "/opt/homebrew/bin/python3")
    assert found[-1] == "/opt/homebrew/opt/python@3.13/bin/python3.13"


def test_nothing_starts_the_stub_with_the_tools_unlicensed_or_removed(box, mac):
    place = Place(box, "claude")
    place.setup("--python", mac.stub)
    assert list(box.install.rglob("all.*.pyc")) and "Real time" in first_note(box, "unlicensed")
    mac.tools_python.unlink()
    assert first_note(box, "no python") == "" and place.state() == "outdated"
    assert "is dead" in box.timeaware("doctor", "claude", code=3).said
    (box.bin / "python3").symlink_to(box.python)  # It comes after the stub on PATH.
    assert "Real time" in first_note(box, "another") and not mac.started.exists()


def test_an_image_for_a_mac_passes_the_stub_too(box, mac):
    box.timeaware("setup", "claude", "--scope", "system", "--root", box.root, "--yes")
    launcher = Place(box, "claude", "system").target.install / "timeaware-hook"
    assert "Real time" in first_note(box, "one", launcher) and not mac.started.exists()


def test_the_plugin_never_starts_the_stub(box, mac):
    plugin = mac.plugin()
    assert "Real time" in plugin.fire("SessionStart") + plugin.fire("UserPromptSubmit")
    mac.tools_python.unlink()
    next(plugin.data.rglob("launcher.sh")).unlink()
    assert plugin.fire("UserPromptSubmit", "no python") == ""
    (box.bin / "python3").symlink_to(box.python)
    assert "Real time" in plugin.fire("UserPromptSubmit", "another") and not mac.started.exists()


def test_the_plugin_finds_the_home_with_no_getent(box):
    (box.bin / "python3").symlink_to(box.python)
    box.program("getent", "exit 127")
    box.program("id", f'echo "ann:********:501:20::0:0:Ann:{box.home}:/bin/zsh"')
    plugin = Plugin(box)
    plugin.fire("SessionStart", HOME="")
    assert box.launcher.exists()


@pytest.mark.parametrize("way", ["setup", "plugin"])
def test_a_python_that_keeps_bytecode_elsewhere_compiles_nothing_twice(box, way):
    log = box.folder / "imports"
    flags = f'-v -X pycache_prefix="{box.folder}/Caches"'
    python = box.program("python3", f'exec {box.python} {flags} "$@" 2>"{log}"')
    if way == "setup":
        Place(box, "claude").setup("--python", python)
        launcher = box.launcher
    else:
        plugin = Plugin(box)
        plugin.fire("SessionStart")
        (launcher,) = plugin.data.rglob("launcher.sh")
        # It records the program behind the stand-in.
        launcher.write_text(re.sub("(?m)^python=.*", f"python={python}", launcher.read_text()))
    for session in "one", "two":
        assert "Real time" in first_note(box, session, launcher)
    loaded = re.findall(r"^# code object from '?(.*?)'?$", log.read_text(), re.M)
    assert loaded and [path for path in loaded if not path.endswith(".pyc")] == []
    assert list(box.home.rglob("all.*.pyc")) and not any("timeaware_runtime" in p for p in loaded)
