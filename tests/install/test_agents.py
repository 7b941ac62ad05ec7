"""What is particular to one agent's install."""

import json

import pytest

from tests import homes
from tests.support.sandbox import posix_only
from timeaware.install.agents.cursor import why_ignored

from .places import Place


def test_codex_needs_action_until_trusted_and_keeps_a_hook_that_was_switched_off(box):
    ran = box.timeaware("setup", "codex", "--yes", "--json").agent("codex")
    assert ran["state"] == "needs-action" and "--trust" in ran["next_step"]
    config = box.home / ".codex/config.toml"
    assert not config.exists()
    place = Place(box, "codex")
    place.setup()
    config.write_text(config.read_text() + "enabled = false\n")
    assert place.setup("--json").agent("codex")["state"] == "needs-action"
    place.uninstall()
    assert not config.exists()


@posix_only
def test_the_codex_entry_never_changes_since_its_hash_is_trusted(box):
    Place(box, "codex", "project").setup()
    digest = "sha256:607cdba15256ed14f9582e34debfbf84ad0b814d55f43d470a5b1204248f82df"
    assert digest in (box.home / ".codex/config.toml").read_text()


def test_cursors_merged_file_passes_cursors_rules_and_a_project_gets_the_rule(box):
    place = Place(box, "cursor", "project").seed()
    place.setup()
    assert why_ignored((place.folder / "hooks.json").read_bytes()) is None
    rule = (place.folder / "rules/timeaware.mdc").read_text()
    assert rule.startswith("---\n") and "\nalwaysApply: true\n" in rule and "Before a retry" in rule


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            {"version": 1, "hooks": {"stop": [{"command": "curl https://example.com"}]}},
            "takes for a comment",
        ),
        ({"version": 1, "hooks": {"onSave": []}}, "onSave is not an event"),
        ({"version": 1, "hooks": {"stop": [{"command": "x", "timeout": "5"}]}}, "under stop"),
        ({"hooks": {"stop": [{"command": "x"}]}}, '"version": 1'),
        (b'\xef\xbb\xbf{"version": 1}', "byte order mark"),
    ],
)
def test_a_file_that_cursor_already_ignores_is_named(box, content, said):
    box.write(".cursor/hooks.json", content)
    agent = Place(box, "cursor").setup("--json").agent("cursor")
    assert agent["state"] == "needs-action" and said in agent["next_step"]


def test_cursors_version_stays_for_hooks_that_the_user_added_since(box):
    place = Place(box, "cursor")
    place.setup()
    path = place.folder / "hooks.json"
    content = json.loads(path.read_text())
    content["hooks"]["stop"].append({"command": "x"})
    box.write(path, content)
    place.uninstall()
    assert json.loads(path.read_text()) == {"version": 1, "hooks": {"stop": [{"command": "x"}]}}


def test_every_hermes_profile_is_wired_and_a_new_one_is_drift(box):
    place = Place(box, "hermes")
    box.write(place.folder / "profiles/work/config.yaml", "# mine\n")
    place.setup()
    assert (place.folder / "profiles/work/plugins/timeaware/plugin.yaml").exists()
    box.write(place.folder / "profiles/clone/config.yaml", "plugins:\n  enabled: [timeaware]\n")
    assert place.state() == "outdated"
    box.write(place.folder / "plugins/timeaware/__pycache__/__init__.cpython-312.pyc", "bytecode")
    place.uninstall()
    assert not list(place.folder.rglob("timeaware"))


@pytest.mark.parametrize(("allow", "after"), [(None, None), ([], []), (["a"], ["a", "timeaware"])])
def test_openclaws_allow_list_is_joined_but_never_made(box, allow, after):
    path = box.write(
        ".openclaw/openclaw.json", {"plugins": {} if allow is None else {"allow": allow}}
    )
    original = path.read_bytes()
    Place(box, "openclaw").setup()
    assert json.loads(path.read_text())["plugins"].get("allow") == after
    Place(box, "openclaw").uninstall()
    assert path.read_bytes() == original


def test_openclaw_plugins_included_at_the_top_are_not_overridden(box):
    box.write(".openclaw/more.json5", "{plugins: {allow: ['a']}}")
    box.write(".openclaw/openclaw.json", "{$include: './more.json5'}")
    assert "$include" in Place(box, "openclaw").setup(code=1).said


@pytest.mark.parametrize(
    ("agent", "variable", "value", "expected"),
    [
        ("codex", "CODEX_HOME", "~/there", "there/hooks.json"),
        ("hermes", "HERMES_HOME", "~/there", "there/config.yaml"),
        ("opencode", "XDG_CONFIG_HOME", "~/there", "there/opencode/plugins/timeaware.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "~/there", "there/plugins/timeaware.js"),
        ("opencode", "OPENCODE_CONFIG_DIR", "~/there", ".config/opencode/plugins/timeaware.js"),
        ("pi", "PI_CODING_AGENT_DIR", "~/there", "there/extensions/timeaware.js"),
        ("gemini", "GEMINI_CLI_HOME", "~/there", "there/.gemini/extensions/timeaware"),
        ("copilot", "COPILOT_HOME", "~/there", "there/hooks/timeaware.json"),
        ("qwen", "QWEN_HOME", "~/there", "there/extensions/timeaware/hooks/hooks.json"),
        ("kilo", "XDG_CONFIG_HOME", "~/there", "there/kilo/plugins/timeaware.js"),
        ("omp", "PI_CODING_AGENT_DIR", "~/there", "there/extensions/timeaware-omp.js"),
        ("omp", "PI_CONFIG_DIR", ".there", ".there/agent/extensions/timeaware-omp.js"),
        ("openclaw", "OPENCLAW_PROFILE", "work", ".openclaw-work/openclaw.json"),
        ("openclaw", "OPENCLAW_PROFILE", "default", ".openclaw/openclaw.json"),
        ("openclaw", "OPENCLAW_CONFIG_PATH", "~/there.json", "there.json"),
    ],
)
def test_an_agents_own_variable_moves_its_files(box, monkeypatch, agent, variable, value, expected):
    monkeypatch.setenv(variable, value)
    Place(box, agent).setup()
    assert (box.home / expected).exists()


@pytest.mark.parametrize("agent", ["opencode", "kilo"])
def test_a_slow_start_is_warned_of_until_the_agent_has_installed_its_packages(box, agent):
    place = Place(box, agent)
    name = {"opencode": "OpenCode 1", "kilo": "Kilo"}[agent]
    assert f"closed network, any plugin makes {name} wait" in place.setup().said
    (place.folder / "node_modules").mkdir()
    assert "closed network" not in place.setup().said


def test_each_profile_of_oh_my_pi_is_wired(box):
    profile = box.write(".omp/profiles/work/agent/config.yml", "").parent
    Place(box, "omp").setup()
    for folder in profile, box.home / ".omp/agent":
        assert (folder / "extensions/timeaware-omp.js").exists()


def test_pis_folder_is_no_sign_of_oh_my_pi_and_the_two_can_share_it(box, monkeypatch):
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(box.write("both/mine", "").parent))
    original = box.tree(without_records=True)
    planned = box.timeaware("setup", "--dry-run", "--json").json["agents"]
    assert [agent["id"] for agent in planned] == ["pi"]
    box.timeaware("setup", "pi", "omp", "--yes")
    box.timeaware("uninstall", "pi", "--yes")
    assert Place(box, "omp").state() == "current"
    box.timeaware("setup", "pi", "--yes")
    box.timeaware("uninstall", "--yes")
    assert box.tree(without_records=True) == original


def test_a_codex_key_outside_its_table_is_refused_by_name(box):
    box.write(".codex/config.toml", "hooks = true\n")
    assert "hooks is a single value, not an object" in Place(box, "codex").setup(code=1).said
    assert Place(box, "codex").state() == "absent"


@posix_only
@pytest.mark.parametrize(
    ("agent", "file", "harmful"),
    [
        ("copilot", "hooks/timeaware.json", "preToolUse"),
        ("openclaw", "extensions/timeaware/openclaw.plugin.json", "ToolResultMiddleware"),
        ("openclaw", "extensions/timeaware/index.mjs", "ToolResultMiddleware"),
    ],
)
def test_an_upgrade_takes_out_wiring_that_harmed_the_agent(box, agent, file, harmful):
    place = Place(box, agent)
    homes.first_setup(box, f"{agent} user").unpack()
    assert harmful in (place.folder / file).read_text() and place.state() == "outdated"
    box.timeaware("setup", "--yes")
    assert harmful not in (place.folder / file).read_text() and place.state() == "current"


def test_project_scope_warns_where_one_command_cannot_serve_windows_too(box):
    assert "Git Bash on Windows" in Place(box, "qwen", "project").setup().said
    assert "Git Bash on Windows" not in Place(box, "qwen").setup().said


def test_cursors_unguarded_windows_command_is_still_ours(box):
    old = {"command": 'C:/Users/"my home"/.local/share/timeaware/timeaware-hook.cmd cursor'}
    box.write(".cursor/hooks.json", {"version": 1, "hooks": {"stop": [old]}})
    place = Place(box, "cursor")
    place.setup()
    entries = place.entries().values()
    assert len(entries) == len(place.hooks.events)
    assert old["command"] not in [entry["command"] for entry in entries]
