"""Run by Windows' own Python: on Windows, or under Wine."""

import json
import os

import pytest

from tests.support.sandbox import WINDOWS
from timeaware.install.agents import manifest, switches
from timeaware.install.agents.wiring import Wiring
from timeaware.install.edits.draft import Draft
from timeaware.install.launcher import hook_command
from timeaware.install.records.receipt import Receipt

from .places import Place

pytestmark = pytest.mark.skipif(not WINDOWS, reason="needs Windows' Python")


@pytest.mark.parametrize("short_names", [True, False])
@pytest.mark.parametrize("home", ["plain", "my home", "José O'Neil"])
def test_codexs_command_works_in_cmd_and_cannot_block_without_the_launcher(
    box, monkeypatch, home, short_names
):
    if not short_names:
        monkeypatch.setattr(hook_command, "short_name", lambda path: path)
    box.move_home(home)
    place = Place(box, "codex")
    place.setup()
    line = next(iter(place.entries().values()))["command"]
    command = f'{os.environ["COMSPEC"]} /d /s /c "{line}"'
    with_bom = json.dumps(place.manifest.probe).encode("utf-8-sig")
    assert "Real time" in json.dumps(box.run(command, with_bom).json)
    assert box.run([f"{box.launcher}.cmd", "ledger", "--count"]).out == "0\n"
    os.unlink(f"{box.launcher}.cmd")
    assert box.run(command, with_bom, code=None).code != 2
    place.uninstall()
    assert not place.folder.exists()


def test_a_policy_in_the_registry_is_read(box, monkeypatch):
    import winreg

    # The user's hive stands in for the machine's, which no test may write.
    monkeypatch.setattr(winreg, "HKEY_LOCAL_MACHINE", winreg.HKEY_CURRENT_USER)
    (switch,) = [switch for switch in manifest.load("claude").switch if switch.registry]
    name = f"Software\\timeaware-test-{os.getpid()}"
    claude = manifest.load("claude")._replace(switch=[switch._replace(registry=name)])
    wiring = Wiring(claude, Draft(Place(box, "claude", "system").target, Receipt()))
    assert not list(switches.findings(wiring, situational=False))
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, name) as key:
        winreg.SetValueEx(key, "Settings", 0, winreg.REG_SZ, '{"model": "x"}')
    try:
        assert "hide the drop-in" in str(next(switches.findings(wiring, situational=False))[1])
    finally:
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, name)


def test_the_status_line_advised_for_cmd_answers_and_then_does_nothing(box):
    place = Place(box, "claude")
    box.write(place.folder / "settings.json", {"statusLine": {"type": "command", "command": "x"}})
    (advice,) = place.setup("--status-line", "--json").agent("claude")["warnings"]
    command = f'{os.environ["COMSPEC"]} /d /s /c "{advice.splitlines()[-1]}"'
    assert ":" in box.run(command, {"session_id": "s"}).out
    place.uninstall()
    assert box.run(command, {"session_id": "s"}) == (0, "", "")
