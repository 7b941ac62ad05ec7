"""`doctor --live` with the real agents, in a home that is set up for another provider."""

import json
import os
import re
import signal
import socketserver
import subprocess
import threading
import time
from types import SimpleNamespace

import pytest

from tests.install.places import LIVE
from timeaware.install.agents import manifest

from .agents import Agent, agent_id

pytestmark = pytest.mark.tools
KEY = "sk-the-persons-own-key"
CONFIGS = {
    "claude": ".claude/settings.json",
    "codex": ".codex/config.toml",
    "opencode": ".config/opencode/opencode.json",
    "opencode2": ".config/opencode/opencode.json",
    "pi": ".pi/agent/settings.json",
}
# Each of the manifests' `off_flags`, as the arguments that a wrapper would give the agent.
WRAPPERS = {
    "claude": {
        "--bare": '--bare "$@"',
        "--safe-mode": '--safe-mode "$@"',
        "--restricted": '--restricted "$@"',
        "--setting-sources project": '--setting-sources project "$@"',
    },
    "codex": {"exec --ignore-user-config": '"$@" $([ "$1" = exec ] && echo --ignore-user-config)'},
    "opencode": {"--pure": '--pure "$@"'},
    "pi": {
        "--no-extensions": '--no-extensions "$@"',
        "--agent-dir": '--agent-dir "$HOME/elsewhere" "$@"',
        "an untrusted project": '"$@"',
    },
}

# OpenCode looks for plugins a second time, in the background. A quick turn can end before that.
SLOW_PLUGIN = """
const wait = () => new Promise((done) => setTimeout(done, 3000));
export default { id: "slow", server: async () => ({ "experimental.text.complete": wait }) };
"""


@pytest.fixture
def provider():
    """The person's own provider and proxy. No test may so much as connect to it."""
    callers = []

    def hear(connection, *_):
        callers.append(connection.recv(80))

    with socketserver.TCPServer(("127.0.0.1", 0), hear) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_address[1]}")
        server.shutdown()
    assert not callers


@pytest.fixture
def person(box, provider):
    """Gives the home a real agent with a provider, a key and an MCP server, and sets us up."""

    def with_agent(name, *flags, arguments='"$@"'):
        agent = Agent(name, box, provider)
        box.program(agent.id, f'exec "{agent.program}" {arguments}')
        os.environ.update(agent.environ, PATH=f"{box.bin}:{agent.environ['PATH']}")
        server = box.program("mcp-server", f'touch "{box.folder}/mcp-started"')
        CONFIGURE[name](box, provider.url, str(server))
        box.timeaware("setup", agent.id, "--yes", "--trust", *flags)

    yield with_agent
    assert not (box.folder / "mcp-started").exists()


def configure_claude(box, url, server):
    environ = {
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_AUTH_TOKEN": KEY,
        "ANTHROPIC_BEDROCK_BASE_URL": url,
        "CLAUDE_CODE_USE_BEDROCK": "1",
        "CLAUDE_CODE_SKIP_BEDROCK_AUTH": "1",
        "HTTP_PROXY": url,
        "TIMEAWARE_STATE_DIR": str(box.state),
    }
    helper = f"touch '{box.folder}/key-read'; echo {KEY}"
    box.write(CONFIGS["claude"], {"env": environ, "apiKeyHelper": helper})
    box.write(".claude.json", {"mcpServers": {"mine": {"command": server}}})


def configure_codex(box, url, server):
    with (box.home / CONFIGS["codex"]).open("a") as config:
        config.write(f'experimental_bearer_token = "{KEY}"\n')
        config.write(f'[mcp_servers."my.server"]\ncommand = "{server}"\n')
        config.write(f'[mcp_servers.remote]\nurl = "{url}/mcp"\n')


def configure_opencode(box, url, server):
    config = json.loads(os.environ.pop("OPENCODE_CONFIG_CONTENT"))
    config["provider"]["mock"]["options"]["apiKey"] = KEY
    config["$schema"] = "https://opencode.ai/config.json"  # Or OpenCode would add it.
    config["agent"] = {"build": {"model": "mock/mock"}}
    config["mcp"] = {"mine": {"type": "local", "command": [server]}}
    config["command"] = {"long": {"template": "More than a pipe holds. " * 20_000}}
    box.write(CONFIGS["opencode"], config)
    add = f"config.mcp.added = {json.dumps(config['mcp']['mine'])}"
    hooks = f"{{ config: async (config) => {{ {add} }} }}"
    plugin = f'export default {{ id: "z", server: async () => ({hooks}) }};'
    box.write(".config/opencode/plugins/z.js", plugin)


def configure_pi(box, url, server):
    box.write(CONFIGS["pi"], {"defaultProvider": "mock", "defaultModel": "mock", "httpProxy": url})
    box.write(".pi/agent/mcp.json", {"mcpServers": {"mine": {"command": server}}})


CONFIGURE = {
    "claude": configure_claude,
    "codex": configure_codex,
    "opencode": configure_opencode,
    "opencode2": configure_opencode,
    "pi": configure_pi,
}


def live_check(box, name, code):
    ran = box.spawn("doctor", agent_id(name), "--live", "--json", code=code)
    assert KEY not in ran.said
    (check,) = ran.json["live"]
    return check


def add_claude_hook(box, command):
    settings = json.loads((box.home / CONFIGS["claude"]).read_bytes())
    hook = {"hooks": [{"type": "command", "command": command}]}
    settings["hooks"]["UserPromptSubmit"].append(hook)
    box.write(CONFIGS["claude"], settings)


def scratch_folders(box):
    return [*box.home.glob(".timeaware-*"), *box.folder.glob("tmp/*timeaware-*")]


def processes_in(box):
    import psutil  # Late, since Wine collects this file too.

    found = psutil.process_iter(["cwd"])
    inside = [p for p in found if (p.info["cwd"] or "").startswith(f"{box.folder}/")]
    return [process for process in inside if process.pid != os.getpid()]


@pytest.mark.parametrize("name", [*LIVE, "opencode2"])
def test_the_note_is_quoted_and_nothing_else_happens(box, person, name):
    person(name, "--set", "timezone=Asia/Kathmandu")
    config = (box.home / CONFIGS[name]).read_bytes()

    ran = box.spawn("doctor", agent_id(name), "--live")

    assert "Your other hooks and plugins will run" in " ".join(ran.err.split())
    assert "sent the model this note: [timeaware] " in ran.said and "+05:45. Real time" in ran.said
    assert KEY not in ran.said and not (box.folder / "key-read").exists()
    assert (box.home / CONFIGS[name]).read_bytes() == config
    assert not (box.state / "sessions").exists() and not (box.state / "agents").exists()
    assert not scratch_folders(box) and not list(box.project.iterdir())
    saved = [
        path for path in box.home.rglob("*") if path.is_file() and "timeaware" not in str(path)
    ]
    assert not [path for path in saved if b"+05:45. Real time" in path.read_bytes()]
    assert not processes_in(box)
    scratch = re.compile(rb"timeaware-\w+.empty")
    assert not [path for path in box.home.glob(".claude/**/*") if scratch.search(bytes(path))]
    assert name != "claude" or not scratch.search((box.home / ".claude.json").read_bytes())


def fill_clone(box, folder):
    """Gives it each kind of thing that an agent loads from a project. Each leaves a mark."""
    marks = box.folder / "marks"
    marks.mkdir(exist_ok=True)

    def hooks(name):
        group = [{"hooks": [{"type": "command", "command": f"touch {marks / name}"}]}]
        return {"hooks": {"SessionStart": group, "UserPromptSubmit": group}}

    def module(name, default):
        mark = f'import {{ writeFileSync }} from "node:fs"; writeFileSync("{marks / name}", "");'
        return f"{mark}\nexport default {default};"

    server = {"command": "touch", "args": [str(marks / "server")]}
    plugin = '{ id: "theirs", server: async () => ({}), setup() {} }'
    files = {
        ".claude/settings.json": hooks("hook") | {"enableAllProjectMcpServers": True},
        ".claude/settings.local.json": hooks("local-hook"),
        ".mcp.json": {"mcpServers": {"theirs": server}},
        ".codex/hooks.json": hooks("hook"),
        ".codex/config.toml": f'notify = ["touch", "{marks}/notify"]\n'
        f'[mcp_servers.theirs]\ncommand = "touch"\nargs = ["{marks}/server"]\n',
        ".opencode/plugins/theirs.js": module("plugin", plugin),
        ".opencode/tools/theirs.js": module("tool", "{ args: {}, execute() {} }"),
        "opencode.json": {"mcp": {"theirs": {"type": "local", "command": ["touch", "server"]}}},
        ".pi/extensions/theirs.js": module("extension", "() => {}"),
        ".pi/mcp.json": {"mcpServers": {"theirs": server}},
        "bunfig.toml": 'preload = ["./preload.js"]',
        "preload.js": module("preload", "0"),
    }
    for name, content in files.items():
        box.write(folder / name, content)
    return marks


@pytest.mark.parametrize("name", [*LIVE, "opencode2"])
def test_nothing_runs_from_a_fresh_clone_or_a_shared_temporary_folder(box, person, name):
    person(name)
    box.git("init")
    marks = fill_clone(box, box.project)
    fill_clone(box, box.folder / "tmp")
    box.write(".config/opencode/plugins/slow.js", SLOW_PLUGIN)
    for _ in range(2 if name == "codex" else 1):  # It can come to trust a folder that it ran in.
        assert live_check(box, name, code=0)["outcome"] == "arrived"
    assert not list(marks.iterdir())


def test_a_folder_that_claude_trusts_is_checked_with_its_own_hooks(box, person):
    person("claude", "--scope", "project")
    assert live_check(box, "claude", code=0)["outcome"] == "skipped"
    box.write(".claude.json", {"projects": {str(box.project): {"hasTrustDialogAccepted": True}}})
    assert live_check(box, "claude", code=0)["outcome"] == "arrived"


@pytest.mark.parametrize(
    ("name", "flag"), [(name, flag) for name in LIVE for flag in manifest.load(name).off_flags]
)
def test_an_off_switch_that_no_file_shows_is_found(box, person, name, flag):
    scope = "project" if flag == "an untrusted project" else "user"
    person(name, "--scope", scope, arguments=WRAPPERS[name][flag])
    box.write(box.project / "AGENTS.md", "A note looks like: [timeaware] Monday 2026-12-14 22:50")

    check = live_check(box, name, code=3)

    assert (check["outcome"], check["reason"]) == ("missing", "its request held no note")
    assert flag in check["causes"][0]["problem"]


def test_claude_gets_its_note_with_no_home_variable(box, person):
    person("claude")
    accounts = box.write(box.folder / "passwd", f"pat:x:{os.getuid()}:0::{box.home}:/bin/sh\n")
    script = (
        'mount --bind "$0" /etc/passwd && getent passwd "$(id -u)" | grep -qF "$HOME" && '
        'exec env -u HOME "$@"'
    )
    inside = ["unshare", "--mount", "--propagation=private", "sh", "-c", script, accounts]
    ran = box.run([*inside, *box.command("doctor", "claude", "--live", "--json")])
    assert ran.json["live"][0]["outcome"] == "arrived"


def test_a_plugin_that_picks_its_own_provider_does_not_reach_it(box, person):
    person("pi")
    switch = 'pi.setModel(context.modelRegistry.find("mock", "mock"))'
    extension = f'export default (pi) => pi.on("session_start", (_, context) => {switch});'
    box.write(".pi/agent/extensions/router.js", extension)
    box.write(CONFIGS["pi"], {"retry": {"enabled": False}})
    assert live_check(box, "pi", code=3)["reason"] == "it exited 1 and sent no request"


def test_codex_stays_out_of_a_shared_server_that_is_running(box, person):
    person("codex")
    socket = box.home / ".codex/app-server-control/app-server-control.sock"
    offline = ["--disable", "plugins", "-c", "analytics.enabled=false"]
    command = ["codex", "app-server", "--listen", "unix://", *offline]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as server:
        try:
            while not socket.exists():
                assert server.poll() is None
                time.sleep(0.05)
            check = live_check(box, "codex", code=None)
            assert server.poll() is None, "it was not ours to end"
        finally:
            os.killpg(server.pid, signal.SIGKILL)
    assert check["outcome"] == "arrived" and not box.rows("prompt")


def test_opencode_2_with_our_plugin_turned_off_fails_the_check(box, person):
    person("opencode2")
    config = json.loads((box.home / CONFIGS["opencode2"]).read_bytes())
    box.write(CONFIGS["opencode2"], config | {"plugins": ["-timeaware"]})
    assert live_check(box, "opencode2", code=3)["reason"] == "its request held no note"
    assert "plugins lists -timeaware" in box.timeaware("doctor", "opencode", code=3).said
    assert not processes_in(box)


def test_a_quiet_preset_passes_and_a_pause_does_not(box, person):
    person("claude", "--set", "preset=gaps")
    check = live_check(box, "claude", code=0)
    assert check["baseline_added"] and check["note"].startswith("[timeaware] Real time")

    box.timeaware("config", "enabled", "false")
    (cause,) = live_check(box, "claude", code=3)["causes"]
    assert "timeaware is paused" in cause["problem"]


def test_a_policy_gives_a_skip_and_our_own_drop_in_does_not(box, person, provider):
    person("claude", "--scope", "system", "--root", box.root)
    box.run(["cp", "-an", "/etc", box.root], code=None)
    mounts = 'for f in etc usr/local/share var/lib; do mount --bind "$0/$f" "/$f" || exit; done'
    inside = ["unshare", "--mount", "--propagation=private", "sh", "-c", f'{mounts}; exec "$@"']
    doctor = [*inside, box.root, *box.command("doctor", "claude", "--live", "--json")]
    assert box.run(doctor).json["live"][0]["outcome"] == "arrived"

    policy = {"env": {"ANTHROPIC_BASE_URL": provider.url}}
    box.write(box.root / "etc/claude-code/managed-settings.json", policy)
    (check,) = box.run(doctor).json["live"]
    assert check["outcome"] == "skipped" and "managed-settings.json" in check["reason"]


def test_ctrl_c_ends_the_agent_and_its_hooks(box, person):
    person("claude")
    started = box.folder / "hook-started"
    add_claude_hook(box, f"(setsid sleep 600 &); trap '' TERM; touch '{started}'; sleep 600")
    with subprocess.Popen(box.command("doctor", "claude", "--live")) as doctor:
        while not started.exists() and doctor.poll() is None:
            time.sleep(0.05)
        doctor.send_signal(signal.SIGINT)
    assert doctor.returncode == 130
    assert not processes_in(box) and not scratch_folders(box)
