"""Installs that look whole and may give no notes: what we say of each, against the real agent."""

import json

import pytest

from tests.install.places import HOOKED
from tests.install.test_claude_settings import CASES

from .agents import RECIPES
from .conversation import notes

pytestmark = pytest.mark.tools


@pytest.mark.parametrize("name", [name for name in RECIPES if (name, "project") in HOOKED])
def test_doctor_blames_a_subfolder_just_where_it_gets_no_notes(box, start, monkeypatch, name):
    agent = start(name)
    box.git("init")
    agent.trust_project()
    agent.set_up("--scope", "project")
    monkeypatch.chdir(box.write(box.project / "web/README", "").parent)
    is_blamed = "in a subfolder" in box.timeaware("doctor", name, code=None).said
    assert is_blamed == (not notes(agent.turn()[0]))


def test_two_codex_homes_with_one_config_both_get_notes(box, start, monkeypatch):
    agent, second = start("codex"), box.home / "second"
    agent.set_up()
    second.mkdir()
    (second / "config.toml").symlink_to(box.home / ".codex/config.toml")
    monkeypatch.setenv("CODEX_HOME", str(second))
    agent.set_up()
    assert notes(agent.turn()[0])
    monkeypatch.delenv("CODEX_HOME")
    assert notes(agent.turn()[0])


def test_claude_code_runs_our_hook_with_just_the_settings_that_we_pass(box, start):
    agent, ran = start("claude"), box.home / "ran"
    agent.set_up()
    box.launcher.write_text('touch "$HOME/ran"')
    path = box.home / ".claude/settings.json"
    ours = json.loads(path.read_bytes())["hooks"]
    for settings, fault in CASES:
        box.write(path, settings | {"hooks": ours | settings.get("hooks", {})})
        box.run([agent.program, "--init-only"], environ=agent.environ)  # It runs SessionStart.
        assert ran.exists() == (fault is None), settings
        ran.unlink(missing_ok=True)
