"""Every agent and scope, and how to address one in a sandbox."""

import json
import re

from tests import homes
from timeaware import resources
from timeaware.install.agents import code, manifest
from timeaware.install.edits import Hooks, Setting
from timeaware.install.machine import SCOPES, Machine, Target

AGENTS = resources.agent_ids()
LIVE = [agent for agent in AGENTS if code.of(agent).live]
PLACES = [(a, scope) for a in AGENTS for scope in SCOPES if scope in manifest.load(a).folder]
HOOKED = [(agent, scope) for agent, scope in PLACES if manifest.load(agent).has_hooks(scope)]


def install_of_release(box, home, release):
    """That release's launcher in another home, with the file that the first one is known by."""
    (launcher,) = (
        file["text"]
        for name, file in homes.of_release(box, release)["used"].items()
        if name.endswith("/timeaware-hook")
    )
    install = box.write(home / ".local/share/timeaware/timeaware-hook", launcher).parent
    settings = "settings_file.py" if release == "8501308" else "settings/__init__.py"
    box.write(install / re.search("runtime-\\w+", launcher)[0] / "timeaware_runtime" / settings, "")
    return install


class Place:
    def __init__(self, box, agent, scope="user"):
        self.box, self.agent, self.scope = box, agent, scope
        self.manifest = manifest.load(agent)
        self.target = Target(Machine.current(str(box.root)), scope)
        self.folder = self.manifest.home(self.target)
        self.edits = self.manifest.edits(scope)
        self.hooks = next((edit for edit in self.edits if isinstance(edit, Hooks)), None)
        self.flags = [agent, "--scope", scope, "--root", box.root]

    def setup(self, *flags, **options):
        python = ["--python", self.box.python] * (self.scope == "system")
        return self.box.timeaware(
            "setup", *self.flags, "--trust", "--yes", *python, *flags, **options
        )

    def uninstall(self, *flags, **options):
        return self.box.timeaware("uninstall", *self.flags, "--yes", *flags, **options)

    def state(self):
        return self.box.timeaware("status", *self.flags, "--json", code=None).agent(self.agent)[
            "state"
        ]

    def configs(self):
        """The agent's own files that we edit."""
        paths = [
            edit.path[-1] if isinstance(edit, Setting) else edit.path
            for edit in self.edits
            if isinstance(edit, Hooks | Setting)
        ]
        return list(dict.fromkeys(self.folder / path for path in paths if "timeaware" not in path))

    def seed(self):
        """A user's own config, with a hook of theirs where the agent has hooks."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for path in self.configs():
            content = {"description": "theirs"}
            if self.hooks:
                entry = {"type": "command", "command": "./theirs.sh"}
                theirs = {"hooks": [entry]} if self.hooks.grouped else entry
                content |= {**self.hooks.requires, "hooks": {self.hooks.events[0]: [theirs]}}
            text = (
                "model: theirs  # mine\n"
                if path.suffix == ".yaml"
                else json.dumps(content, indent=4)
            )
            self.box.write(path, text)
        return self

    def entries(self):
        content = json.loads((self.folder / self.hooks.path).read_bytes())
        return {
            path: e for path, e in self.hooks.entries(content).items() if "timeaware-hook" in str(e)
        }


def give_edits(monkeypatch, agent, edits):
    """In place of those in its manifest."""
    changed, load = manifest.load(agent)._replace(edit=edits), manifest.load
    monkeypatch.setattr(manifest, "load", lambda name: changed if name == agent else load(name))
