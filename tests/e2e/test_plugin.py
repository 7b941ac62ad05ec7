"""The real Claude Code installs this repository as a plugin, from a git URL on loopback."""

import json
import re
import shutil
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.plugin import NAME, manifest
from tests.support.sandbox import REPOSITORY
from tests.support.tools import tool

from .conversation import last_text, notes

pytestmark = pytest.mark.tools
LAUNCHER = "sh ~/.local/share/timeaware/timeaware-hook"
ENTER = """set -e
for folder in etc usr/local/share; do mount --bind "$0/$folder" "/$folder"; done
mount --bind -o ro "$1" "$1"
shift
exec "$@"
"""
POLICIES = [  # and whether the plugin's hooks run under each
    ({"strictPluginOnlyCustomization": ["hooks"]}, True),
    ({"allowManagedHooksOnly": True}, False),
    ({"allowManagedHooksOnly": True, "enabledPlugins": {NAME: True}}, True),
]


class GitHandler(BaseHTTPRequestHandler):
    """Git's smart protocol, which a shallow clone needs."""

    def do_GET(self):
        self.answer("advertisement", b"001e# service=git-upload-pack\n0000", "--advertise-refs")

    def do_POST(self):
        self.answer("result", b"")

    def answer(self, kind, heading, *flags):
        asked = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        command = ["git", "upload-pack", "--stateless-rpc", *flags, self.server.repository]
        packed = subprocess.run(command, input=asked, capture_output=True).stdout
        self.send_response(200)
        self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
        self.end_headers()
        self.wfile.write(heading + packed)

    def log_message(self, *_):
        pass


@pytest.fixture
def served(box):
    """A copy of the working tree, since a checkout may be detached, or have uncommitted work."""
    copy = box.folder / "served"
    skipped = shutil.ignore_patterns(".git", ".venv", "*_cache", "__pycache__", ".hypothesis")
    shutil.copytree(REPOSITORY, copy, ignore=skipped)
    for arguments in ["init"], ["add", "."], ["commit", "-m", "All of it"]:
        box.git("-C", copy, *arguments)
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as server:
        server.repository = copy
        server.url = f"http://127.0.0.1:{server.server_port}/timeaware.git"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def agent(box, start):
    """On a machine whose only Python is the oldest that the runtime takes, with no packages."""
    (box.bin / "python3").symlink_to(tool("python3.9/bin/python"))
    return start("claude")


def manage(agent, *arguments):
    return agent.box.run([agent.program, "plugin", *arguments], environ=agent.environ)


def install(agent, served):
    manage(agent, "marketplace", "add", served.url)
    manage(agent, "install", NAME)


def assert_told_and_recorded_once(box, agent):
    calls, prompts = len(box.rows()), len(box.rows("prompt"))
    (note,) = notes(agent.turn(agent.shell("true"))[-1])
    assert "Real time" in note
    assert (len(box.rows()), len(box.rows("prompt"))) == (calls + 1, prompts + 1)


def test_it_validates(agent):
    for name in "marketplace", "plugin":
        manage(agent, "validate", "--strict", REPOSITORY / ".claude-plugin" / f"{name}.json")


def test_from_install_through_an_update_to_removal(box, agent, served):
    install(agent, served)
    count, durations = f'echo "calls=$({LAUNCHER} ledger --count)"', f"{LAUNCHER} durations --json"
    requests = agent.turn(agent.shell("true"), agent.shell(count), agent.shell(durations))
    assert "Real time" in notes(requests[0])[0] and "timeaware:timeaware" in json.dumps(requests[0])
    assert "calls=1" in last_text(requests[2]) and "schema" in last_text(requests[3])
    assert "## Queries" in last_text(agent.turn(prompt="/timeaware:timeaware the rules?")[0])
    for name, minutes in ("/timeaware:timeaware", 30), ("/timeaware", 45):
        typed = [agent.program, "--continue", "-p", f"{name} deadline {minutes}m"]
        assert "Deadline" in box.run(typed, environ=agent.environ).out
        assert re.search(f"({minutes - 1}|{minutes})m", notes(agent.turn(resume=True)[0])[-1])

    newer = manifest("plugin") | {"version": "99.0.0"}
    box.write(served.repository / ".claude-plugin/plugin.json", newer)
    box.git("-C", served.repository, "commit", "-am", "A release")
    manage(agent, "marketplace", "update", "timeaware")
    manage(agent, "update", NAME)
    assert_told_and_recorded_once(box, agent)
    assert "Wired by the plugin, version 99.0.0" in box.timeaware("status", "claude").said
    (box.bin / "claude").symlink_to(agent.program)
    doctor = box.spawn("doctor", "claude", "--live", "--json", environ=agent.environ)
    assert doctor.json["live"][0]["outcome"] == "arrived"
    assert doctor.agent("claude")["by_plugin"] and doctor.agent("claude")["last_spoke"]

    manage(agent, "uninstall", NAME)
    manage(agent, "marketplace", "remove", "timeaware")
    assert notes(agent.turn()[0]) == [] and not list(box.home.rglob("timeaware_runtime"))
    assert sorted(path.name for path in box.install.iterdir()) == [
        "plugin-queries",
        "timeaware-hook",
    ]


@pytest.mark.parametrize("first", ["plugin", "setup"])
def test_with_setup_too_all_is_told_and_recorded_once(box, agent, served, first):
    if first == "setup":
        box.timeaware("setup", "claude", "--yes")
    install(agent, served)
    assert_told_and_recorded_once(box, agent)
    if first == "plugin":
        box.timeaware("setup", "claude", "--yes")
        assert_told_and_recorded_once(box, agent)
    assert "stands aside" in box.timeaware("status", "claude").said
    box.timeaware("uninstall", "--yes")
    assert_told_and_recorded_once(box, agent)
    assert box.run(["sh", box.launcher, "ledger", "--count"]).out == "1\n"


def test_with_a_system_setup_or_under_a_policy(box, agent, served):
    """In a private mount namespace, where the plugin's folder is read-only too."""
    install(agent, served)
    box.run(["cp", "-a", "/etc", box.root])
    system = ["--scope", "system", "--root", box.root, "--yes"]
    box.timeaware("setup", "claude", *system, "--python", box.python)
    cache = box.home / ".claude/plugins/cache"
    agent.prefix = ["unshare", "--mount", "--propagation", "private"]
    agent.prefix += ["sh", "-c", ENTER, box.root, cache]
    assert_told_and_recorded_once(box, agent)
    assert not box.install.exists()  # The plugin has stood aside.

    box.timeaware("uninstall", *system)
    (box.root / "usr/local/share").mkdir(parents=True, exist_ok=True)
    for policy, is_on in POLICIES:
        box.write(box.root / "etc/claude-code/managed-settings.json", policy)
        assert bool(notes(agent.turn()[0])) == is_on, policy
        status = box.timeaware("status", "claude", "--root", box.root, "--json", code=None)
        assert status.agent("claude")["state"] == ("current" if is_on else "needs-action"), policy
