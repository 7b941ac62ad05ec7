"""Setup, uninstall and status as scripts and people in a pipe see them."""

import json

import pytest

from tests.support.sandbox import posix_only
from timeaware import __version__


def states(box, *flags, code=None):
    return {
        a["id"]: a["state"]
        for a in box.timeaware("status", "--json", *flags, code=code).json["agents"]
    }


def test_bare_timeaware_shows_help_and_there_is_a_version(box):
    assert "Next: " in box.spawn().out and "Every day:" in box.spawn("--help").out
    assert box.spawn("--version").out == f"timeaware {__version__}\n"


def test_with_nothing_found_it_says_where_it_looked(box):
    before = box.tree()
    said = box.timeaware("setup").said.replace("\\", "/")
    assert "claude on PATH, ~/.claude" in said and "timeaware setup claude" in said
    assert box.timeaware("setup", "--yes", "--json").json["agents"] == []
    assert box.tree() == before


@posix_only
def test_agents_are_found_by_program_or_folder_and_never_started(box):
    box.program("codex", f"touch '{box.folder}/started'")
    (box.home / ".claude").mkdir()
    box.timeaware("setup", "--yes")
    assert states(box) == {"claude": "current", "codex": "needs-action"}
    assert not (box.folder / "started").exists()


def test_a_write_with_nobody_to_ask_is_refused(box):
    before = box.tree()
    assert "--yes" in box.spawn("setup", "claude", code=2).err
    assert "--yes" in box.spawn("setup", "claude", "--json", code=2).json["errors"][0]["fix"]
    assert box.tree() == before


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("setup cluade", "Did you mean claude?"),
        ("setup claude --set preset", "KEY=VALUE"),
        ("setup claude --set gap=5", "ambiguous"),
        ("setup claude --scope system --root . --python python3", "absolute path"),
        ("setup --dry", "unrecognized"),
        ("config --agent cluade gap 1h", "Did you mean claude?"),
        ("restore nothing", "no backups match"),
    ],
)
def test_bad_usage_exits_2(box, words, said):
    assert said in box.timeaware(*words.split(), code=2).said


def test_one_refusal_does_not_stop_the_others_and_a_dry_run_foresees_it(box):
    path = box.write(".claude/settings.json", '{\n  "a": 1,\n}')
    predicted = box.timeaware("setup", "claude", "--dry-run", "pi", "--json", code=1).json
    result = box.timeaware("setup", "claude,pi", "--yes", "--json", code=1).json
    assert result == predicted | {"dry_run": False}
    assert (result["schema"], result["version"], result["changed"]) == (1, __version__, True)
    assert [agent["state"] for agent in result["agents"]] == ["conflict", "current"]
    (error,) = result["errors"]
    assert (error["agent"], error["path"]) == ("claude", str(path)) and "trailing comma" in error[
        "message"
    ]


def test_setup_ends_with_a_stamp_and_where_its_zone_came_from(box, monkeypatch):
    monkeypatch.setenv("TIMEAWARE_NOW", "1797317400")
    said = box.timeaware("setup", "pi", "--yes", "--set", "timezone=tokyo").said
    assert (
        "[timeaware] Tuesday 2026-12-15 15:50 +09:00 The zone is Asia/Tokyo, from the timezone"
        in said
    )


def test_an_agent_removed_by_name_stays_out_until_it_is_named(box):
    for folder in ".claude", ".pi/agent":
        (box.home / folder).mkdir(parents=True)
    box.timeaware("setup", "--yes")
    box.timeaware("uninstall", "pi", "--yes")
    assert not box.timeaware("setup", "--yes", "--json").json["changed"]
    assert states(box, code=0) == {"claude": "current"}
    box.timeaware("setup", "pi", "--yes")
    assert states(box, code=0) == {"claude": "current", "pi": "current"}


def test_status_sees_each_kind_of_drift_and_writes_nothing(box):
    box.timeaware("setup", "claude", "pi", "--yes")
    (box.home / ".codex").mkdir()
    box.write(".claude/settings.json", {})
    before = box.tree()
    assert states(box, code=3) == {"claude": "outdated", "codex": "absent", "pi": "current"}
    assert "timeaware setup codex" in box.timeaware("status", code=3).said
    assert box.tree() == before
    next(box.install.rglob("step.py")).write_text("")
    assert states(box, "pi", code=3) == {"pi": "outdated"}


def test_unsupported_is_an_error_only_for_a_named_agent(box):
    (box.home / ".adal").mkdir()
    system = ["--scope", "system", "--root", box.root, "--yes", "--json"]
    assert box.timeaware("setup", "adal", *system, code=1).agent("adal")["state"] == "unsupported"
    assert list(box.root.iterdir()) == []
    (box.home / ".claude").mkdir()
    assert box.timeaware("setup", *system).agent("adal")["state"] == "unsupported"


def test_a_project_is_the_repository_and_never_the_home_folder(box, monkeypatch):
    (box.project / ".git/inner").mkdir(parents=True)
    monkeypatch.chdir(box.project / ".git/inner")
    box.timeaware("setup", "claude", "--scope", "project", "--yes")
    assert (box.project / ".claude/settings.json").exists()
    monkeypatch.chdir(box.home)
    assert (
        "not a project"
        in box.timeaware("setup", "claude", "--scope", "project", "--yes", code=2).said
    )


def test_a_policy_holds_agents_scope_trust_and_settings_and_a_flag_wins(box):
    policy = (
        'agents = ["Codex"]\r\nscope = "system"\r\ntrust = true\r\n[settings]\r\ngap = "1 hour"\r\n'
    )
    policy += 'preset = "sparse"\r\n[settings.agents.codex]\r\nmidrun = true\r\n'
    flags = [
        "--policy",
        box.write("policy.toml", policy.encode("utf-8-sig")),
        "--root",
        box.root,
        "--yes",
        "--json",
    ]
    box.timeaware("setup", *flags, "--set", "preset=glance")
    expected = {"v": 1, "gap": "1h", "preset": "glance", "agents": {"codex": {"midrun": "on"}}}
    assert json.loads(next(box.root.rglob("config.json")).read_text()) == expected
    assert box.timeaware("setup", *flags, "--scope", "user").agent("codex")["state"] == "current"
    assert not box.timeaware("setup", *flags, "--scope", "user").json["changed"]


@pytest.mark.parametrize(
    ("policy", "said"),
    [
        ('agent = ["pi"]', "Did you mean agents?"),
        ('agents = "pi"', "wrong type"),
        ("agents = []", "is empty"),
        ('scope = "global"', "not user, project"),
        ("[settings]\ngap = 30", "ambiguous"),
        ("[settings]\ntrust = true", "no setting 'trust'"),
        ("\nagents = [pi]", "line 2"),
    ],
)
def test_a_bad_policy_is_refused_by_name(box, policy, said):
    ran = box.timeaware("setup", "--policy", box.write("policy.toml", policy), "--yes", code=2)
    assert "policy.toml" in ran.said and said in ran.said


def test_purge_takes_only_our_files_from_a_shared_state_folder(box):
    theirs = box.write("notes/sessions/mine.json", "{}")
    box.timeaware("setup", "claude", "--yes", "--set", "state_dir=~/notes")
    box.hook("claude", stdin={"hook_event_name": "UserPromptSubmit", "session_id": "s"})
    assert len(list(theirs.parent.iterdir())) > 1
    box.timeaware("uninstall", "--purge", "--yes")
    assert [path for path in box.home.rglob("*") if path.is_file()] == [theirs]


@pytest.mark.parametrize("words", [["pi"], ["--scope", "project"], []])
def test_purge_waits_for_the_last_install_to_go(box, words):
    path = box.write(".claude/settings.json", "{}")
    box.timeaware("setup", "claude", "--yes", "--set", "gap=1h")
    path.write_text(path.read_text() + "broken")
    before = box.tree()
    assert (
        "Nothing was purged"
        in box.timeaware("uninstall", *words, "--purge", "--yes", code=None).said
    )
    assert box.tree() == before


def test_a_github_folder_is_no_sign_of_copilot(box):
    (box.project / ".github/workflows").mkdir(parents=True)
    assert states(box, "--scope", "project") == {}


def test_a_mistyped_command_gets_the_nearest(box):
    assert "Did you mean sessions?" in box.timeaware("sesions", code=2).err
