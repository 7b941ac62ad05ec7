"""Claude Code's plugin, laid out and called as Claude Code 2.1.358 does it, with no agent."""

import json
import shutil

from .sandbox import MONDAY, REPOSITORY, ZONE, payload

NAME = "timeaware@timeaware"


def manifest(name, root=REPOSITORY):
    return json.loads((root / ".claude-plugin" / f"{name}.json").read_bytes())


class Plugin:
    def __init__(self, box, version="1.0.0"):
        self.box, self.version = box, version
        self.root = box.home / ".claude/plugins/cache/timeaware/timeaware" / version
        self.data = box.home / ".claude/plugins/data/timeaware-timeaware"
        skipped = shutil.ignore_patterns("__pycache__")
        for part in ".claude-plugin", "templates", "src/timeaware/runtime":
            shutil.copytree(REPOSITORY / part, self.root / part, ignore=skipped)
        shutil.copy(REPOSITORY / "src/timeaware/__init__.py", self.root / "src/timeaware")
        self.data.mkdir(parents=True, exist_ok=True)
        self.register()

    def register(self, **fields):
        install = {"scope": "user", "installPath": str(self.root), "version": self.version}
        registry = {"version": 2, "plugins": {NAME: [install | fields]}}
        self.box.write(".claude/plugins/installed_plugins.json", registry)
        path = self.box.home / ".claude/settings.json"
        settings = json.loads(path.read_bytes()) if path.exists() else {}
        self.box.write(path, settings | {"enabledPlugins": {NAME: True}})

    @property
    def environ(self):
        return {
            "CLAUDE_PLUGIN_ROOT": str(self.root),
            "CLAUDE_PLUGIN_DATA": str(self.data),
            "CLAUDE_PROJECT_DIR": str(self.box.project),
        }

    def command(self, event):
        return ["sh", "-c", manifest("hooks")["hooks"][event][0]["hooks"][0]["command"]]

    def fire(self, event, session="one", at=MONDAY, **environ):
        """What the hook prints. It never fails, and never writes to stderr."""
        clock = {"TIMEAWARE_NOW": at, "TIMEAWARE_TIMEZONE": ZONE}
        sent = payload(f"claude/{event}", session_id=session)
        ran = self.box.run(self.command(event), sent, environ=self.environ | clock | environ)
        assert not ran.err
        return ran.out
