"""A policy in its second week: prune, check, lock and save."""

import json
import platform

import pytest
import tomli

from tests import homes
from tests.install.places import AGENTS, PLACES, Place, install_of_release
from tests.support.sandbox import copy_of_checkout, payload, posix_only
from timeaware.install import policy

TIGHT = """agents = ["claude", "pi"]
scope = "System"
prune = true
locked = ["Ledger", "retention"]
[settings]
ledger = false
[settings.agents.claude]
gap = "1h"
"""


def with_policy(box, command, text, *flags, code=0):
    yes = ["--yes"] if command == "setup" else []
    path = box.write("policy.toml", text)
    return box.timeaware(command, "--policy", path, "--root", box.root, *yes, *flags, code=code)


def drift(box, text, code=3):
    listed = with_policy(box, "status", text, "--json", code=code).json["drift"]
    return {(item["kind"], item["name"]): item["problem"] for item in listed}


def machine_file(box):
    return Place(box, "claude", "system").target.settings


def system_config(box, *words, code=0):
    return box.timeaware("config", "--scope", "system", "--root", box.root, *words, code=code)


def test_a_pruned_host_ends_as_one_that_only_ever_had_the_new_policy(box):
    with_policy(box, "setup", TIGHT)
    fresh, wanted = box.tree(box.root, without_records=True), machine_file(box).read_text()
    loose = 'agents = ["codex", "opencode"]\nscope = "system"\nlocked = ["gap"]\n[settings]\n'
    with_policy(box, "setup", loose + 'gap = "2h"\nagents.codex.midrun = "on"')
    before = box.tree(box.root)
    shown = with_policy(box, "setup", TIGHT, "--dry-run").said
    assert "Codex to remove" in shown and '- "gap": "2h"' in shown and box.tree(box.root) == before
    assert "Codex removed" in with_policy(box, "setup", TIGHT).said
    assert box.tree(box.root, without_records=True) == fresh
    assert machine_file(box).read_text() == wanted
    assert not with_policy(box, "setup", TIGHT, "--json").json["changed"]


def test_without_prune_a_policy_only_adds_and_a_flag_decides(box):
    box.timeaware("setup", "claude", "pi", "--yes", "--set", "gap=1h")
    only_pi = 'agents = ["pi"]\n'
    assert drift(box, only_pi, code=0) == {}
    assert not with_policy(box, "setup", only_pi + "prune = true", "--no-prune", "--json").json[
        "changed"
    ]
    with_policy(box, "setup", only_pi, "--prune")
    assert not (box.home / ".claude").exists()
    assert box.timeaware("config", "gap").out == "30m\n"
    (backup,) = box.timeaware("backups", "--json").json["backups"]
    box.timeaware("restore", backup["id"], "--yes")
    assert "names nothing" in with_policy(box, "setup", "v = 1", "--prune", code=2).said
    assert box.timeaware("config", "gap").out == "1h\n"


@pytest.mark.parametrize("agents", ["", 'agents = ["claude", "pi"]\n'])
def test_naming_one_agent_beside_a_policy_prunes_none_that_it_wants(box, agents):
    box.timeaware("setup", "claude", "pi", "--yes")
    assert not with_policy(box, "setup", agents + "prune = true", "pi", "--json").json["changed"]


def test_prune_keeps_to_its_scope(box):
    box.timeaware("setup", "claude", "--yes", "--set", "gap=1h")
    box.timeaware("setup", "claude", "pi", "--scope", "project", "--yes")
    team = box.write(box.project / ".timeaware.json", {"hourly": False})
    box.timeaware("setup", "pi", "--scope", "project", "--prune", "--yes")
    assert not (box.project / ".claude").exists() and json.loads(team.read_text()) == {"v": 1}
    assert Place(box, "claude").state() == "current"
    assert box.timeaware("config", "gap").out == "1h\n"


@posix_only
def test_a_skill_that_the_new_agent_shares_outlives_the_pruned_one(box):
    box.timeaware("setup", "claude", "--yes")
    (box.home / ".adal").mkdir()
    (box.home / ".adal/skills").symlink_to(box.home / ".claude/skills")
    box.timeaware("setup", "adal", "--prune", "--yes")
    assert Place(box, "adal").state() == "current" and not box.launcher.exists()


def test_status_lists_each_kind_of_drift_and_setup_repairs_it(box):
    with_policy(box, "setup", TIGHT)
    assert "No drift" in with_policy(box, "status", TIGHT).said
    system_config(box, "ledger", "true")
    assert drift(box, TIGHT) == {("setting", "ledger"): "It is true, and the policy says false"}
    system_config(box, "--unset", "locked")
    system_config(box, "--agent", "pi", "hourly", "off")
    Place(box, "codex", "system").setup()
    install = machine_file(box).parent
    next(install.glob("runtime-*/*/hook.py")).write_text("")
    before = box.tree(box.root)
    assert set(drift(box, TIGHT)) == {
        *(("agent", name) for name in ("claude", "codex")),
        *(("setting", name) for name in ("ledger", "locked", "agents.pi.hourly")),
        ("runtime", str(install)),
    }
    assert "codex: It is set up, but" in with_policy(box, "status", TIGHT, code=3).said
    assert box.tree(box.root) == before
    with_policy(box, "setup", TIGHT)
    assert drift(box, TIGHT, code=0) == {}
    machine_file(box).write_text("{ broken")
    assert list(drift(box, TIGHT)) == [("setting", str(machine_file(box)))]


@posix_only
def test_a_policys_interpreter_is_checked_too(box):
    with_policy(box, "setup", TIGHT)
    other = 'python = "/opt/python3"\n' + TIGHT
    assert {kind for kind, _ in drift(box, other)} == {"agent", "runtime"}
    with_policy(box, "setup", other)
    assert drift(box, other, code=0) == {}


def test_an_agent_with_no_managed_place_is_left_to_each_user(box):
    for command in "setup", "status":
        pi = with_policy(box, command, TIGHT, "--json").agent("pi")
        assert pi["state"] == "unsupported" and pi["next_step"].endswith("timeaware setup pi")
    box.timeaware("setup", "pi", "--scope", "system", "--root", box.root, code=1)


def test_a_users_status_counts_what_the_system_wires(box):
    with_policy(box, "setup", TIGHT)
    status = ["status", "claude", "--root", box.root]
    assert "up to date Wired by the system" in box.timeaware(*status).said
    found = box.timeaware(*status, "--json")
    assert found.agent("claude")["by_system"] and not found.json["changed"]
    system = Place(box, "claude", "system")
    (system.folder / system.hooks.path).write_text("{}")
    assert "It is not set up" in box.timeaware(*status, code=3).said


def test_the_build_follows_the_code_and_not_its_place(box):
    checkout = copy_of_checkout(box)

    def build():
        return box.spawn("status", "--json", environ={"PYTHONPATH": checkout / "src"}).json["build"]

    here = box.timeaware("status", "--json").json
    assert here["host"] == platform.node() and build() == here["build"]
    builds = {here["build"]}
    for name in "src/timeaware/cli.py", "platforms/pi.toml", "templates/ask.js":
        with (checkout / name).open("a") as file:
            file.write("\n")
        builds.add(build())
    assert len(builds) == 4


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('locked = ["ledger"]', "only a machine can lock"),
        ('scope = "system"\nlocked = ["legder"]', "Did you mean ledger?"),
        ('locked = "ledger"', "wrong type"),
        ("[settings]\nledger = false\nprune = true", "move it above [settings]"),
        ('agents = [" "]\nprune = true', "is empty"),
        ('scope = "system"\nsettings.agents.pi.state_dir = "/var/ledgers"', "Start it with ~"),
    ],
)
def test_a_policy_that_cannot_hold_is_refused(box, text, said):
    if "state_dir" in text:
        text = text.replace("/var/ledgers", (box.root / "ledgers").as_posix())
    assert said in with_policy(box, "setup", text, code=2).said
    assert list(box.root.iterdir()) == []


def test_setup_says_when_a_lock_voids_a_users_value(box):
    box.write(box.install / "config.json", {"ledger": False, "locked": ["ledger"]})
    assert "ledger is locked" in box.timeaware("setup", "pi", "--set", "ledger=on", "--yes").said
    box.hook("claude", stdin=payload("claude/UserPromptSubmit"))
    assert box.rows("prompt") == []


def test_doctor_names_what_a_teams_file_may_not_set(box):
    box.timeaware("setup", "pi", "--yes")
    box.write(box.project / ".timeaware.json", {"agents": {"pi": {"enabled": False}}})
    said = box.timeaware("doctor", code=3).said
    assert ".timeaware.json: a project may not set enabled" in said and "paused" not in said


def test_a_system_purge_says_that_ledgers_stay(box):
    place = Place(box, "claude", "system")
    place.setup()
    assert "Each user's ledgers and settings stay" in place.uninstall("--purge").said


def test_a_saved_policy_gives_another_home_the_same_install(box):
    path = box.project / "policy.toml"
    box.configure(timezone="UTC")
    given = box.write("given.toml", '[settings.agents.pi]\nexclude_platforms = ["cron"]')
    words = ["setup", "codex", "pi", "--trust", "--set=gap=1 hour", "--policy", given, "--yes"]
    words += ["--save-policy", "policy.toml"]
    assert "policy.toml" in box.timeaware(*words, "--dry-run").said and not path.exists()
    box.timeaware(*words)
    text = path.read_text()
    assert tomli.loads(text) == {
        "v": 1,
        "agents": ["codex", "pi"],
        "scope": "user",
        "trust": True,
        "prune": False,
        "settings": {"gap": "1h", "agents": {"pi": {"exclude_platforms": ["cron"]}}},
    }
    assert all(key.meaning in text for key in policy.KEYS.values()) and '# timezone = "UTC"' in text

    box.move_home("another")
    assert "exists already" in box.timeaware(*words, code=1).said
    assert list(box.home.iterdir()) == [] and path.read_text() == text
    box.timeaware("setup", "--policy", path, "--root", box.root, "--yes")
    box.timeaware("status", "--policy", path, "--root", box.root)
    box.timeaware("setup", "pi", "--yes", "--save-policy", path, "--force")
    assert tomli.loads(path.read_text())["agents"] == ["pi"]


def test_a_machines_policy_that_names_no_agent_takes_all_that_it_can(box):
    everyone = 'scope = "system"\n'
    assert ("agent", "claude") in drift(box, everyone)
    with_policy(box, "setup", everyone)
    found = with_policy(box, "status", everyone, "--json").json["agents"]
    assert {agent["id"]: agent["state"] for agent in found} == {
        agent: "current" if (agent, "system") in PLACES else "unsupported" for agent in AGENTS
    }


@pytest.mark.parametrize("text", ["v = 1", 'scope = "system"\nagents = ["pi"]'])
def test_a_rollout_with_nothing_to_do_fails(box, text):
    assert with_policy(box, "setup", text, "--json", code=1).json["errors"]
    assert list(drift(box, text)) == [("agent", "all")]
    box.timeaware("setup", "--scope", "system", "--root", box.root, "--yes", code=1)


def test_a_machines_check_names_the_agents_that_it_does_not_answer_for(box):
    with_policy(box, "setup", TIGHT)
    assert "does not cover these agents: adal, codex," in with_policy(box, "status", TIGHT).said


@posix_only
@pytest.mark.parametrize(
    "pattern",
    [
        "usr/local/share/timeaware",
        "usr/local/share/timeaware/timeaware-hook",
        "usr/local/share/timeaware/config.json",
        "usr/local/share/timeaware/runtime-*/timeaware_runtime/bundle.py",
        "*/**/managed-settings.d",
        "*/**/50-timeaware.json",
    ],
)
def test_what_other_users_cannot_read_is_drift_and_setup_mends_it(box, pattern):
    with_policy(box, "setup", TIGHT)
    whole = box.tree(box.root, without_records=True)
    (path,) = box.root.glob(pattern)
    mode = path.stat().st_mode
    path.chmod(mode & 0o700)
    found = drift(box, TIGHT)
    assert "cannot read" in found["agent", "claude"] and str(path) in {name for _, name in found}
    with_policy(box, "setup", TIGHT)
    assert path.stat().st_mode == mode and box.tree(box.root, without_records=True) == whole
    assert drift(box, TIGHT, code=0) == {}


@posix_only
def test_an_administrators_own_closed_file_is_named_and_left_closed(box):
    text = 'scope = "system"\nagents = ["codex"]'
    theirs = box.write(box.root / "etc/codex/hooks.json", {"hooks": {}})
    theirs.chmod(0o600)
    assert "chmod go+rX" in with_policy(box, "setup", text, code=1).said
    assert "cannot read" in drift(box, text)["agent", "codex"]
    assert theirs.stat().st_mode & 0o777 == 0o600


def test_a_machines_own_switch_is_drift(box):
    text = 'scope = "system"\nagents = ["codex"]'
    with_policy(box, "setup", text)
    box.write(Place(box, "codex", "system").folder / "config.toml", "features.hooks = false")
    assert "switched off" in drift(box, text)["agent", "codex"]


def test_prune_writes_a_damaged_machine_file_anew_and_never_a_newer_one(box):
    with_policy(box, "setup", TIGHT)
    whole = machine_file(box).read_text()
    machine_file(box).write_text(whole[:-9])
    with_policy(box, "setup", TIGHT, "--no-prune", code=1)
    with_policy(box, "setup", TIGHT)
    assert machine_file(box).read_text() == whole
    assert whole[:-9] in [path.read_text() for path in box.root.rglob("*.bak")]
    machine_file(box).write_text('{"v": 99}')
    assert "newer timeaware" in with_policy(box, "setup", TIGHT, code=1).said
    assert machine_file(box).read_text() == '{"v": 99}'


@posix_only
@pytest.mark.parametrize("release", homes.RELEASES)
def test_a_users_hooks_that_know_no_locks_are_drift(box, release):
    install = install_of_release(box, box.root / "home/ann", release)
    with_policy(box, "setup", TIGHT)
    if release == "8501308":
        assert "ignores locks" in drift(box, TIGHT)["runtime", str(install)]
        unlocked = TIGHT.replace('["Ledger", "retention"]', "[]")
        with_policy(box, "setup", unlocked)
        assert drift(box, unlocked, code=0) == {}
    else:
        assert drift(box, TIGHT, code=0) == {}


@pytest.mark.parametrize("command", ["setup", "status"])
@pytest.mark.parametrize("text", ["", " \r\n", "\ufeff", "# Cut off after its head\n"])
def test_an_empty_policy_is_refused(box, command, text):
    box.timeaware("setup", "claude", "--yes")
    assert "policy.toml: the policy is empty" in with_policy(box, command, text, code=2).said
    with_policy(box, command, f"{text}v = 1\n")


def test_a_pipe_that_brought_no_policy_is_refused(box):
    assert "the policy is empty" in box.spawn("status", "--policy", "-", code=2).said
