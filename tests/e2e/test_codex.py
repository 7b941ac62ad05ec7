import json
import os

import pytest

from tests import homes
from timeaware.install.agents.codex.server import list_hooks
from timeaware.runtime.base.durations import MINUTE

from .conversation import last_text, notes

pytestmark = pytest.mark.tools
THEIRS = {"type": "command", "command": "true"}


def trust(agent, box):
    """What the real Codex says of each handler, by its command."""
    listed = list_hooks(str(agent.program), os.environ | agent.environ, str(box.project))
    return [
        ("ours" if "timeaware" in h["command"] else "theirs", h["trustStatus"]) for h in listed
    ], listed


def test_auto_holds_notes_until_the_next_prompt_on_another_provider(start):
    agent = start("codex")
    agent.set_up()
    assert len(notes(agent.turn(agent.shell("true", 11 * MINUTE))[-1])) == 1
    assert notes(agent.turn(resume=True)[0])[1] == "[timeaware] 23:01"


def test_untrusted_hooks_deliver_nothing_and_setup_says_so(box, start):
    agent = start("codex")
    assert (
        box.timeaware("setup", "codex", "--yes", "--json").agent("codex")["state"] == "needs-action"
    )
    assert notes(agent.turn()[0]) == []


def test_the_duration_comes_from_the_transcript(box, start):
    agent = start("codex")
    agent.set_up()
    agent.turn(agent.shell("sleep 1"))
    assert box.rows()[0]["duration_ms"] >= 500


def test_the_ledger_can_be_read_from_the_read_only_sandbox(box, start):
    agent = start("codex")
    agent.set_up()
    count = 'sh "$HOME/.local/share/timeaware/timeaware-hook" ledger --count'
    query = f'touch "$HOME/written"; echo "calls=$({count})"'
    assert "calls=1" in last_text(agent.turn(agent.shell("true"), agent.shell(query))[-1])
    assert not (box.home / "written").exists()


@pytest.mark.parametrize("linked", [".codex", ".codex/hooks.json"])
@pytest.mark.parametrize("named", [True, False])
def test_trust_holds_behind_a_link_and_covers_ours_alone(box, start, monkeypatch, linked, named):
    if named:
        monkeypatch.setenv("CODEX_HOME", str(box.home / ".codex"))
    agent = start("codex")
    box.write(".codex/hooks.json", {"hooks": {"Stop": [{"hooks": [THEIRS]}]}})
    (box.home / linked).rename(box.folder / "dotfile")
    (box.home / linked).symlink_to(box.folder / "dotfile")
    agent.set_up()
    assert sorted(trust(agent, box)[0]) == [("ours", "trusted")] * 7 + [("theirs", "untrusted")]


def test_uninstall_keeps_the_trust_of_hooks_that_follow_ours(box, start):
    agent = start("codex")
    agent.set_up()
    path, config = box.home / ".codex/hooks.json", box.home / ".codex/config.toml"
    hooks = json.loads(path.read_text())
    hooks["hooks"]["Stop"].append({"hooks": [THEIRS]})
    hooks["hooks"]["PostToolUse"][0]["hooks"].append(THEIRS)
    box.write(path, hooks)
    for hook in trust(agent, box)[1]:
        if hook["command"] == "true":
            approval = f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
            config.write_text(config.read_text() + approval)
    box.timeaware("uninstall", "--yes")
    assert trust(agent, box)[0] == [("theirs", "trusted")] * 2


def test_doctor_agrees_with_the_real_codex_and_leaves_its_home_alone(box, start, monkeypatch):
    agent = start("codex")
    agent.set_up()
    monkeypatch.setenv("PATH", f"{agent.program.parent}:{agent.environ['PATH']}")
    before = box.tree(box.home)
    box.timeaware("doctor", "codex")
    assert box.tree(box.home) == before
    monkeypatch.setattr("timeaware.install.agents.codex.server.trust_hash", lambda *_: "sha256:0")
    assert "hashes them otherwise" in box.timeaware("doctor", "codex", code=3).said


def test_trust_covers_what_a_user_added_to_our_entries(box, start):
    agent = start("codex")
    agent.set_up()
    path = box.home / ".codex/hooks.json"
    hooks = json.loads(path.read_text())
    for (group,) in hooks["hooks"].values():
        group["matcher"] = ".*"
        group["hooks"][0] |= {"statusMessage": "é", "mine": 1}
    box.write(path, hooks)
    agent.set_up()
    assert trust(agent, box)[0] == [("ours", "trusted")] * 7


def test_a_projects_trust_outlives_the_upgrade_that_adds_a_windows_command(box, start):
    agent = start("codex")
    box.git("init")
    config = box.home / ".codex/config.toml"
    homes.first_setup(box, "codex in a trusted project", model=agent.model.url).unpack()
    trusted = config.read_bytes()
    box.timeaware("setup", "codex", "--scope", "project", "--yes")
    assert "commandWindows" in (box.project / ".codex/hooks.json").read_text()
    assert config.read_bytes() == trusted
    assert trust(agent, box)[0] == [("ours", "trusted")] * 4
