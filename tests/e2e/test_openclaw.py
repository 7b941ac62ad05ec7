import json

import pytest

from .conversation import notes

pytestmark = pytest.mark.tools


def test_an_allow_list_and_the_users_zone_are_honoured(box, start):
    agent = start("openclaw")
    path = box.home / ".openclaw/openclaw.json"
    config = json.loads(path.read_text()) | {"plugins": {"allow": ["memory-core"]}}
    config["agents"]["defaults"]["userTimezone"] = "Asia/Tokyo"
    box.write(path, config)
    agent.set_up()
    assert "Tuesday 2026-12-15 15:50 +09:00" in notes(agent.turn(agent.shell("true"))[1])[0]


def test_the_config_is_valid_at_every_step_of_setup_and_uninstall(box, start):
    agent = start("openclaw")
    config, plugin = (
        box.home / ".openclaw/openclaw.json",
        box.home / ".openclaw/extensions/timeaware",
    )
    original = config.read_bytes()
    agent.set_up()
    # Setup passes through the same states backwards.
    for step in (
        lambda: config.write_bytes(original),
        (plugin / "index.mjs").unlink,
        (plugin / "openclaw.plugin.json").unlink,
    ):
        step()
        box.run([agent.program, "config", "validate"], environ=agent.environ)


def test_an_edited_plugin_that_uninstall_keeps_leaves_the_config_valid(box, start):
    agent = start("openclaw")
    agent.set_up()
    plugin = box.home / ".openclaw/extensions/timeaware/index.mjs"
    plugin.write_text(plugin.read_text() + "// mine\n")
    box.timeaware("uninstall", "--yes")
    assert plugin.exists()
    box.run([agent.program, "config", "validate"], environ=agent.environ)
