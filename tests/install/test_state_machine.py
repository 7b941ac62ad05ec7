"""Setup, upgrade, a user's own edits and uninstall, in any order, give the user's bytes back."""

import os
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests import homes
from tests.support.sandbox import Sandbox, posix_only

from .places import PLACES, Place

NAMES = ["pat", "J. Smith", "timeaware", "My%20Home", "O'Neil & $on", "Zoë [1]"]
# The word "theirs" is what the user edits.
CONFIGS = {
    ".json": ["{}", '{"hooks": {}}\n', '{\r\n\t"description": "theirs"\r\n}'],
    ".toml": ["", "hooks = {}\n", 'model = "theirs"  # mine'],
    ".yaml": ["", "model: theirs  # mine\n", "plugins:\n  enabled: [theirs]\n"],
}
QUICK = settings(
    max_examples=35,
    stateful_step_count=10,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
# Codex is drawn most, since two of its scopes share a file.
any_place = st.sampled_from([*PLACES, *[("codex", "user"), ("codex", "project")] * 4])


class Home(RuleBasedStateMachine):
    def __init__(self, outer):
        super().__init__()
        self.box = Sandbox(Path(tempfile.mkdtemp(dir=outer.folder.parent)))
        # Bytecode is beside the point here, and most of a setup's time.
        self.python = self.box.program("python-stand-in", "echo timeaware")

    @initialize(
        name=st.sampled_from(NAMES),
        places=st.lists(any_place, min_size=2, max_size=4, unique=True),
        is_upgrade=st.booleans(),
        data=st.data(),
    )
    def start(self, name, places, is_upgrade, data):
        self.box.move_home(name)
        project = self.box.project / name
        project.mkdir()
        os.chdir(project)
        self.places = [Place(self.box, agent, scope) for agent, scope in places]
        configs = [path for place in self.places for path in place.configs()]
        for path in [*configs, self.box.home / ".codex/config.toml"]:
            content = data.draw(st.sampled_from([None, *CONFIGS[path.suffix]]))
            if content is not None:
                self.box.write(path, content)
        self.theirs = self.tree()
        setup = " ".join(places[0])
        if is_upgrade and setup in homes.first_setup_names():
            home = homes.first_setup(self.box, setup).unpack("original")
            self.theirs = self.tree()
            home.unpack()

    def tree(self):
        return self.box.tree(without_records=True)

    def pick(self, data):
        return self.places[data.draw(st.integers(0, len(self.places) - 1))]

    @rule(data=st.data(), flag=st.sampled_from(["--no-skill-only"] * 3 + ["--skill-only"]))
    def set_up(self, data, flag):
        place = self.pick(data)
        place.setup(flag, "--python", self.python)
        assert place.state() == "current"

    @rule(data=st.data())
    def uninstall(self, data):
        place = self.pick(data)
        place.uninstall()
        assert place.state() == "absent"

    @rule()
    def edit_every_config(self):
        for path, found in self.theirs.items():
            if found and b"theirs" in found[0]:
                path.write_bytes(path.read_bytes().replace(b"theirs", b"theirs2"))
                self.theirs[path] = found[0].replace(b"theirs", b"theirs2"), found[1]

    def teardown(self):
        for place in getattr(self, "places", []):
            place.uninstall()
        assert not hasattr(self, "theirs") or self.tree() == self.theirs


@posix_only
def test_any_history_ends_with_the_users_own_bytes(box):
    run_state_machine_as_test(lambda: Home(box), settings=QUICK)
