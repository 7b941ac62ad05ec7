"""A quiet tool call through Claude Code's plugin, against the hook that setup installs."""

import json

from tests.install.places import Place
from tests.support.plugin import Plugin
from tests.support.sandbox import MONDAY
from timeaware.install.launcher import scripts

from .hook import call
from .measure import medians, seconds


def run(box):
    place = Place(box, "claude")
    place.setup()
    (box.bin / "python3").symlink_to(scripts.recorded_python(place.target))
    after_setup = ["sh", "-c", next(iter(place.entries().values()))["command"]]
    with_setup = {"HOME": str(box.home)}
    box.move_home("plugin alone")
    plugin = Plugin(box)
    plugin.fire("SessionStart")
    through_plugin = plugin.command("PostToolUse")

    def hook(command, **environ):
        sent = json.dumps(call(box, "one")).encode()
        return seconds(command, sent, TIMEAWARE_NOW=str(MONDAY), **plugin.environ, **environ)

    time = medians(
        150,
        setup=lambda: hook(after_setup, **with_setup),
        plugin=lambda: hook(through_plugin),
        aside=lambda: hook(through_plugin, **with_setup),
    )
    assert len(box.rows()) == 150, "the plugin's hook did not do the work"
    against = f"against {time['setup'] * 1000:.0f} ms after setup"
    yield f"quiet call through the plugin, {against}", time["plugin"] / time["setup"], 1.05
    yield "the plugin standing aside for setup", time["aside"] / time["setup"], 0.25
