# ruff: noqa: E501
import json
import os
import plistlib
from dataclasses import replace

import pytest

from tests.install.places import AGENTS, Place
from tests.support.sandbox import payload, posix_only
from timeaware.health import local_zone, probe
from timeaware.install.agents import manifest
from timeaware.install.agents.wiring import Wiring
from timeaware.install.edits.draft import Draft
from timeaware.install.machine import Machine
from timeaware.install.records.receipt import Receipt

pytestmark = posix_only
CLAUDE_POLICY = "/etc/claude-code/managed-settings.json"
OFF = {"disableAllHooks": True}
NO_HOOKS = "[features]\nhooks = false\n"
# Agent, scope, what the person or administrator set, and what doctor must say.
# A path starts in the home folder, in the project (./) or at the root (/). A number is a mode.
SWITCHES = [
    ("claude", "user", {".claude/settings.json": OFF}, "disableAllHooks is on"),
    ("claude", "user", {"./.claude/settings.local.json": OFF}, "disableAllHooks is on in this project"),
    ("claude", "system", {CLAUDE_POLICY: OFF}, "disableAllHooks is on by policy"),
    ("claude", "user", {"/etc/claude-code/managed-settings.d/9.json": {"allowManagedHooksOnly": True}}, "allowManagedHooksOnly is on"),
    ("claude", "user", {CLAUDE_POLICY: {"strictPluginOnlyCustomization": ["hooks"]}}, "strictPluginOnlyCustomization covers hooks"),
    ("claude", "system", {".claude/remote-settings.json": {"model": "x"}}, "server-managed settings hide the drop-in"),
    ("claude", "system", {"/Library/Managed Preferences/com.anthropic.claudecode.plist": plistlib.dumps({"model": "x"})}, "device-managed settings hide the drop-in"),
    ("claude", "user", {"$CLAUDE_CODE_SIMPLE": "1"}, "CLAUDE_CODE_SIMPLE is set"),
    ("claude", "user", {"$CLAUDE_CODE_SAFE_MODE": "1"}, "CLAUDE_CODE_SAFE_MODE is set"),
    ("claude", "user", {"$TZ": "Europe/Pariss"}, "TZ=Europe/Pariss is not a time zone, so notes give UTC. Did you mean Europe/Paris?"),
    ("claude", "user", {".claude/settings.json": {"permissions": []}}, "permissions is not valid"),
    ("claude", "user", {".claude/settings.json": {"hooks": {"PreToolUse": [{"command": "x"}]}}}, "PreToolUse[0].hooks is not valid"),
    ("claude", "user", {".claude/settings.json": "// mine\n{}"}, "a comment"),
    ("codex", "user", {".codex/config.toml": ""}, "until you trust them"),
    ("codex", "user", {".codex/config.toml": "features.codex_hooks = false"}, "hooks are switched off under [features]"),
    ("codex", "system", {".codex/config.toml": NO_HOOKS}, "hooks are switched off under [features]"),
    ("codex", "user", {"./.codex/config.toml": NO_HOOKS}, "hooks are switched off under [features], for this project"),
    ("codex", "user", {"/etc/codex/config.toml": NO_HOOKS}, "hooks are switched off under [features], for this machine"),
    ("codex", "user", {"/etc/codex/requirements.toml": "allow_managed_hooks_only = true"}, "allow_managed_hooks_only is on"),
    ("codex", "project", {}, "this project is not trusted"),
    ("codex", "user", {".codex/hooks.json": {"version": 1}}, "only hooks and description"),
    ("codex", "user", {".codex/hooks.json": b"\xef\xbb\xbf{}"}, "byte order mark"),
    ("cursor", "user", {".cursor/hooks.json": {"hooks": {"onSave": []}}}, "onSave is not an event"),
    ("hermes", "user", {".hermes/config.yaml": "plugins: {disabled: [timeaware]}"}, "plugins.disabled lists timeaware"),
    ("hermes", "user", {"/etc/hermes/config.yaml": "plugins: {enabled: []}"}, "this managed plugins.enabled replaces yours"),
    ("hermes", "user", {".hermes/config.yaml": "plugins: {enabled: [timeaware], isolation: Host}"}, "plugins.isolation is host, so Hermes after 0.19 keeps tool calls from our plugin"),
    ("hermes", "user", {"$HERMES_SAFE_MODE": "1"}, "HERMES_SAFE_MODE is set"),
    ("opencode", "user", {"$OPENCODE_PURE": "true"}, "OPENCODE_PURE is set, which stops OpenCode 1 from loading plugins"),
    ("opencode", "user", {".config/opencode/opencode.jsonc": '{"plugins": ["-timeaware",]}'}, "plugins lists -timeaware, which turns our plugin off in OpenCode 2"),
    ("opencode", "user", {"./opencode.json": {"plugins": ["-timeaware"]}}, "plugins lists -timeaware, which turns our plugin off in OpenCode 2"),
    ("opencode", "project", {"$OPENCODE_DISABLE_PROJECT_CONFIG": "1"}, "OPENCODE_DISABLE_PROJECT_CONFIG is set"),
    ("pi", "user", {".pi/agent/settings.json": {"extensions": ["-extensions/timeaware.js"]}}, "shuts timeaware out"),
    ("pi", "user", {".pi/agent/settings.json": {"extensions": ["!*.js"]}}, "shuts timeaware out"),
    ("openclaw", "user", {".openclaw/openclaw.json": "{plugins: {enabled: false}}"}, "plugins.enabled is false"),
    ("openclaw", "user", {".openclaw/openclaw.json": "{plugins: {deny: ['timeaware']}}"}, "plugins.deny lists timeaware"),
    ("openclaw", "user", {".openclaw/openclaw.json": "{plugins: {entries: {timeaware: {enabled: false}}}}"}, "our entry has enabled: false"),
    ("gemini", "user", {".gemini/settings.json": {"hooksConfig": {"enabled": False}}}, "hooksConfig.enabled is false"),
    ("gemini", "user", {"./.gemini/settings.json": {"hooksConfig": {"enabled": False}}}, "hooksConfig.enabled is false in this project"),
    ("gemini", "user", {".gemini/settings.json": {"hooksConfig": {"disabled": ["timeaware"]}}}, "hooksConfig.disabled lists timeaware"),
    ("gemini", "user", {".gemini/settings.json": {"security": {"allowedExtensions": ["x"]}}}, "security.allowedExtensions shuts out a copied extension"),
    ("gemini", "user", {"/etc/gemini-cli/settings.json": {"admin": {"extensions": {"enabled": False}}}}, "admin.extensions.enabled is false"),
    ("gemini", "user", {".gemini/extensions/extension-enablement.json": {"timeaware": {"overrides": ["!/home/*"]}}}, "the extension is disabled, at least in some folders"),
    ("gemini", "user", {"$GEMINI_SANDBOX": "docker"}, "GEMINI_SANDBOX: Gemini CLI's sandbox is on"),
    ("gemini", "user", {".gemini/settings.json": {"tools": {"sandbox": True}}}, "tools.sandbox: Gemini CLI's sandbox is on"),
    ("gemini", "user", {"./.gemini/settings.json": {"tools": {"sandbox": {"enabled": True}}}}, "Gemini CLI's sandbox is on"),
    ("copilot", "user", {".copilot/settings.json": {"sandbox": {"enabled": True}}}, "Copilot's sandbox is on, and hides our folders"),
    ("copilot", "user", {".copilot/hooks/timeaware.json": OFF}, "disableAllHooks is on in our own file"),
    ("copilot", "user", {"./.claude/settings.json": OFF}, "disableAllHooks is on in this project"),
    ("copilot", "user", {"/etc/github-copilot/managed-settings.json": {"allowManagedHooksOnly": True}}, "allowManagedHooksOnly is on"),
    ("qwen", "user", {".qwen/settings.json": OFF}, "disableAllHooks is on"),
    ("qwen", "system", {"/etc/qwen-code/system-defaults.json": OFF}, "disableAllHooks is on"),
    ("qwen", "user", {"./.qwen/settings.json": OFF}, "disableAllHooks is on in this project"),
    ("qwen", "user", {".qwen/settings.json": {"tools": {"executionSandbox": {"network": "closed"}}}}, "tools.executionSandbox turns all hooks off"),
    ("qwen", "user", {".qwen/extensions/extension-enablement.json": {"timeaware": {"overrides": ["!/home/*"]}}}, "the extension is disabled, at least in some folders"),
    ("qwen", "user", {"$QWEN_CODE_SAFE_MODE": "1"}, "QWEN_CODE_SAFE_MODE is set"),
    ("qwen", "user", {"$QWEN_CODE_SIMPLE": "1"}, "QWEN_CODE_SIMPLE is set"),
    ("kilo", "user", {"$KILO_PURE": "1"}, "KILO_PURE is set"),
    ("kilo", "project", {"$KILO_DISABLE_PROJECT_CONFIG": "1"}, "KILO_DISABLE_PROJECT_CONFIG is set"),
    ("omp", "user", {".omp/agent/config.yml": "disabledExtensions: [extension-module:timeaware-omp]"}, "disabledExtensions lists timeaware-omp"),
    ("omp", "user", {"./.omp/config.yml": "disabledExtensions:\n  - extension-module:timeaware-omp"}, "disabledExtensions lists timeaware-omp in this project"),
    ("gemini", "system", {"/etc/gemini-cli/settings.json": 0o664}, "it is skipped, since it or its folder is not root's alone"),
    ("copilot", "system", {"/etc/github-copilot/policy.d": 0o777}, "it is skipped, since it or its folder is not root's alone"),
]  # fmt: skip


@pytest.fixture(autouse=True)
def rooted(box, monkeypatch):
    """Doctor has no --root, so the machine that it sees is given one, laid out as Linux."""
    machine = Machine.current

    monkeypatch.setattr(
        Machine, "current", lambda root=None: replace(machine(str(box.root)), os="linux")
    )


def problems(box, *words):
    report = box.timeaware("doctor", *words, "--json", code=None)
    found = report.json["problems"] + [
        p for agent in report.json["agents"] for p in agent["problems"]
    ]
    assert report.code == (3 if found else 0) and all(problem["fix"] for problem in found)
    return " ".join(f"{problem['problem']}. {problem['fix']}" for problem in found)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("agent", "scope", "settings", "said"),
    SWITCHES,
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_off_switch_is_named(box, monkeypatch, agent, scope, settings, said):
    Place(box, agent, scope).setup()
    assert not settings or said not in problems(box, agent)
    for where, content in settings.items():
        if where.startswith("$"):
            monkeypatch.setenv(where[1:], content)
        elif isinstance(content, int):
            (box.root / where[1:]).chmod(content)
        else:
            box.write(
                {"/": box.root, "./": box.project}.get(where[: where.index("/") + 1], box.home)
                / where.lstrip("/"),
                content,
            )
    assert said in problems(box, agent)


def test_every_switch_in_a_manifest_is_tested():
    declared = {
        (agent, switch.problem)
        for agent in AGENTS
        for switch in manifest.load(agent).switch
        if not switch.holds_midrun
    }
    assert declared <= {(agent, said) for agent, _, _, said in SWITCHES}


def test_codex_holding_its_notes_back_is_noted_until_midrun_is_chosen(box):
    def noted():
        return "notes wait for your next prompt" in box.timeaware("doctor", "codex").said

    Place(box, "codex").setup()
    assert not noted()
    config = box.home / ".codex/config.toml"
    config.write_text('model_provider = "other"\n' + config.read_text())
    assert noted()
    box.timeaware("config", "--agent", "codex", "midrun", "on")
    assert not noted()


@pytest.mark.parametrize("zone", ["", "UTC", ":Europe/Paris", "JST-9", "<+03>-3", "EST5EDT"])
def test_a_good_zone_variable_passes(zone):
    assert local_zone.why_unknown(zone) is None


def test_a_gemini_sandbox_that_is_overruled_is_no_problem(box, monkeypatch):
    Place(box, "gemini").setup()
    box.write(".gemini/settings.json", {"tools": {"sandbox": {"enabled": False}}})
    assert problems(box, "gemini") == ""
    box.write(".gemini/settings.json", {"tools": {"sandbox": "docker"}})
    monkeypatch.setenv("GEMINI_SANDBOX", "false")
    assert problems(box, "gemini") == ""


def test_an_old_copilot_is_named(box):
    Place(box, "copilot").setup()
    box.program("copilot", "echo 'GitHub Copilot CLI 1.0.50.'")
    assert "1.0.50 is too old" in problems(box, "copilot")


def test_copilot_is_probed_with_windows_own_powershell_if_there_is_no_other(box):
    place = Place(box, "copilot")
    box.program("powershell", 'echo \'{"note": "[timeaware]"}\'')
    machine = replace(place.target.machine, os="windows", environ={"PATH": str(box.bin)})
    draft = Draft(replace(place.target, machine=machine), Receipt())
    assert probe.why_silent(Wiring(place.manifest, draft)) is None


def test_a_missing_home_variable_is_named(box, monkeypatch):
    Place(box, "codex").setup()
    # Only the machine that doctor sees loses it, so that the home stays the sandbox's.
    machine = Machine.current()
    homeless = replace(machine, environ={**machine.environ, "HOME": ""})
    monkeypatch.setattr(Machine, "current", lambda root=None: homeless)
    said = problems(box, "codex")
    assert "HOME is not set" in said and "--force" not in said


def test_a_finding_with_a_full_stop_in_its_path_stays_whole(box):
    box.move_home("J. Smith")
    Place(box, "codex").setup()
    config = box.home / ".codex/config.toml"
    config.write_text(config.read_text() + "[[hooks.Stop]]\nhooks = []\n")
    note = box.timeaware("doctor", "--json").agent("codex")["notes"][0]
    assert note["problem"].startswith(f"{config} has hooks too")
    assert note["fix"].startswith("All of them run.")
    warnings = box.timeaware("status", "--json").agent("codex")["warnings"]
    assert warnings == [f"{note['problem']}. {note['fix']}"]


def test_managed_settings_that_merge_hide_nothing(box):
    Place(box, "claude", "system").setup()
    box.write(".claude/remote-settings.json", {"managedSourcesBehavior": "merge"})
    assert "hide the drop-in" not in problems(box, "claude")


def test_a_healthy_install_is_probed_without_touching_its_state(box):
    box.timeaware("setup", *AGENTS, "--yes", "--trust", "--set", "preset=gaps")
    before = box.tree()
    assert box.timeaware("doctor").said.count("answers a test prompt") == len(AGENTS) - 1
    assert box.tree() == before


def test_last_fired_last_spoke_and_errors_are_reported(box):
    Place(box, "claude").setup()
    box.hook("claude", stdin=payload("claude/UserPromptSubmit"), at=1_700_000_000)
    box.hook("claude", stdin=payload("claude/Stop"), at=1_700_000_060)
    box.hook("claude", stdin=b"junk")
    agent = box.timeaware("doctor", "--json").agent("claude")
    assert (agent["last_spoke"], agent["last_fired"]) == (
        "2023-11-14T22:13:20.000Z",
        "2023-11-14T22:14:20.000Z",
    )
    assert "JSONDecodeError" in agent["notes"][0]["problem"]


def test_a_damaged_error_log_gives_its_sound_rows_or_is_named(box):
    def first_note():
        return box.timeaware("doctor", "--json").agent("claude")["notes"][0]["problem"]

    Place(box, "claude").setup()
    box.hook("claude", stdin=b"junk")
    log = box.state / "errors.log"
    sound = json.loads(log.read_bytes())
    changes = [{"at": None}, {"at": 5}, {"error": []}, {"error": "\x1b[2J"}, {"error": "\ud800"}]
    rows = [sound, {"agent": "claude"}, [], *(sound | change for change in changes)]
    log.write_bytes("\n".join(map(json.dumps, rows)).encode() + b'\n\xff\0\n{"at": "20')
    assert "1 error(s) in the last day, most recently JSONDecodeError" in first_note()
    for make in os.mkfifo, os.mkdir:
        log.unlink()
        make(log)
        assert first_note().startswith(f"{log}: cannot be read")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda box: box.launcher.unlink(), "fails a probe"),
        (lambda box: (box.bin / "chosen").unlink(), "is dead"),
        (lambda box: box.configure(gap="soon"), "bad value for gap"),
        (lambda box: box.configure(enabled=False), "is paused"),
        (lambda box: box.configure(state_dir=str(box.launcher)), "state cannot be saved"),
        (lambda box: box.write(".config/timeaware/config.json", "{,}"), "line 1 is not valid JSON"),
        (lambda box: box.program("claude", "echo '2.1.99 (Claude Code)'"), "2.1.99 is too old"),
        (lambda box: box.timeaware("uninstall", "--yes"), "It is not set up"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_named(box, spoil, said):
    Place(box, "claude").setup("--python", box.program("chosen", f'exec {box.python} "$@"'))
    assert problems(box, "claude") == ""
    spoil(box)
    assert said in problems(box, "claude")


def test_the_fix_for_a_copy_that_is_past_mending_itself_works(box):
    Place(box, "claude").setup()
    for path in *box.install.rglob("*.pyc"), *box.install.rglob("hook.py"):
        path.write_bytes(path.read_bytes()[:40])
    command = problems(box).rpartition("Run: timeaware ")[2]
    box.timeaware(*command.split(), "--yes")
    assert problems(box) == ""


@pytest.mark.parametrize(
    ("agent", "path", "content", "preset"),
    [
        (
            "claude",
            "settings.json",
            {"hooks": {"Stop": [{"hooks": [{"command": "~/bin/time-awareness-hook"}]}]}},
            "glance",
        ),
        (
            "claude",
            "settings.json",
            {"hooks": {"Stop": [{"hooks": [{"command": "/x/chronos/scripts/stop.sh"}]}]}},
            "detailed",
        ),
        ("cursor", "rules/chronos.mdc", "rule", "detailed"),
        ("hermes", "config.yaml", "plugins: {enabled: [time_awareness]}", "every-turn"),
        ("hermes", "config.yaml", "plugins: {enabled: [time-gap]}", "gaps"),
        ("pi", "settings.json", {"packages": ["npm:@sevten/pi-time-context"]}, "sparse"),
    ],
)
def test_another_time_tool_is_named_and_left_in_place(box, agent, path, content, preset):
    place = Place(box, agent)
    original = box.write(place.folder / path, content).read_bytes()
    for said in place.setup().said, box.timeaware("doctor").said:
        assert (
            "also tells the model the time" in said and f"preset={preset}" in said and path in said
        )
    place.uninstall()
    assert (place.folder / path).read_bytes() == original


@pytest.mark.parametrize(
    ("file", "effect"),
    [
        ("my home/.config/timeaware/config.json", "timeaware is silent and records nothing"),
        ("project/.timeaware.json", "nothing is recorded here"),
    ],
)
def test_status_and_doctor_tell_of_settings_that_cannot_be_read(box, file, effect):
    box.timeaware("setup", "claude", "--yes")
    path = box.write(box.folder / file, '{"ledger": false,}')
    status = box.timeaware("status", "--json", code=3).json
    assert [item["name"] for item in status["drift"]] == [str(path)]
    doctor = box.timeaware("doctor", code=3).said
    for said in status["warnings"][0], box.timeaware("status", code=3).said, doctor:
        assert f"{path.name}: line 1 is not valid JSON" in said and f"Until then, {effect}" in said
    assert doctor.endswith("Found 1 problem.")


def test_status_tells_of_a_value_that_cannot_be_read(box):
    box.timeaware("setup", "claude", "--yes")
    box.configure(enabled="flase")
    assert "timeaware is silent" in box.timeaware("status").said
    assert "paused" not in box.timeaware("doctor", code=3).said


def test_a_systems_status_answers_for_the_machines_settings_alone(box):
    place = Place(box, "claude", "system")
    place.setup()
    box.write(".config/timeaware/config.json", "{,}")
    box.timeaware("status", *place.flags)
    box.write(place.target.settings, "{,}")
    assert "timeaware is silent" in box.timeaware("status", *place.flags, code=3).said


@posix_only
def test_setup_names_a_zone_that_does_not_exist(box):
    said = box.spawn("setup", "claude", "--yes", environ={"TZ": "Europe/Pariss"}).said
    assert "TZ=Europe/Pariss is not a time zone" in said and "The zone is" not in said


def test_project_scope_alone_is_a_problem_in_a_subfolder(box, monkeypatch):
    box.git("init")
    assert "in a subfolder" in Place(box, "claude", "project").setup().said
    assert "subfolder" not in box.timeaware("doctor", "claude").said
    monkeypatch.chdir(box.write(box.project / "web/README", "").parent)
    assert f"Start it in {box.project}, or also run" in problems(box, "claude")
    Place(box, "claude").setup()
    assert not problems(box, "claude")
