"""Setup and uninstall say what is true, and leave nothing that they do not name."""

import json
import os

import pytest

from tests.support.sandbox import payload, posix_only

from .places import HOOKED, Place

needs_mounts = pytest.mark.tools  # and so root, as `.ci/run` has


def with_mounts(box, mounts, command, **options):
    """In a private mount namespace."""
    script = 'while [ "$1" != -- ]; do mount --bind "$1" "$2" || exit; shift 2; done; shift; "$@"'
    inside = ["unshare", "--mount", "--propagation=private", "sh", "-c", script, "sh"]
    return box.run([*inside, *mounts, "--", *command], **options)


def backups(box):
    return box.timeaware("backups", "--json", "--root", box.root).json["backups"]


@pytest.mark.parametrize(
    ("agent", "scope"), [("hermes", "user"), ("openclaw", "user"), ("opencode", "system")]
)
def test_an_entry_that_a_restore_brought_back_is_taken_out(box, agent, scope):
    place = Place(box, agent, scope).seed()
    (config,) = place.configs()
    original = config.read_bytes()
    place.setup()
    with_ours = config.read_bytes()
    place.uninstall()
    if scope == "user":
        box.timeaware("restore", backups(box)[0]["id"], "--yes")
    else:
        config.write_bytes(with_ours)
    assert config.read_bytes() == with_ours
    assert "Nothing to remove" not in place.uninstall().said
    assert config.read_bytes() == original


def test_an_entry_for_someone_elses_plugin_of_our_name_stays(box):
    box.write(".hermes/config.yaml", "plugins:\n  enabled: [timeaware]\n")
    box.write(".hermes/plugins/timeaware/plugin.yaml", "name: timeaware\n")
    original = box.tree()
    box.timeaware("uninstall", "--yes")
    assert box.tree() == original


@pytest.mark.parametrize("scope", ["user", "system"])
def test_uninstall_says_that_backups_remain_and_they_can_be_deleted_alone(box, scope):
    place = Place(box, "codex", scope)
    config = box.write(place.folder / "hooks.json", {"description": "sk-old-key"})
    place.setup("--set", "gap=1h")
    config.write_bytes(config.read_bytes().replace(b"sk-old-key", b"sk-new-key"))
    for _ in "removes", "has nothing to remove":
        assert "Backups of your configs remain" in (said := place.uninstall().said)
        assert "timeaware backups --delete" in said and "--purge" in said
    before = box.tree()
    delete = ["backups", "--delete", "--scope", scope, "--root", box.root]
    box.timeaware(*delete, code=2)
    assert "would delete 2 backups" in box.timeaware(*delete, "--dry-run").said
    assert box.tree() == before

    deleted = box.timeaware(*delete, "--yes", "--json").json["deleted"]
    assert box.tree() == {path: kept for path, kept in before.items() if str(path) not in deleted}
    assert "sk-old-key" not in str(box.tree()) and place.target.settings.exists()
    assert "Backups" not in place.uninstall().said


@pytest.mark.parametrize("scope", ["user", "project", "system"])
@pytest.mark.parametrize("agent", ["claude", "codex"])
@pytest.mark.parametrize("settings", [[], ["--set", "gap=1h"]])
def test_a_purge_in_two_steps_leaves_nothing(box, agent, scope, settings):
    original, place = box.tree(), Place(box, agent, scope)
    place.setup(*settings)
    for flags in [], ["--purge"]:  # With no agent named, since that choice would be remembered.
        box.timeaware("uninstall", "--scope", scope, "--root", box.root, "--yes", *flags)
    assert box.tree() == original


@pytest.mark.parametrize("state_dir", ["~/.local/state/timeaware", "~/elsewhere"])
def test_a_purge_leaves_no_state_file_of_any_kind(box, state_dir):
    state = box.home / state_dir[2:]
    box.timeaware("setup", "claude", "--yes", f"--set=state_dir={state_dir}", "--set=debug=true")
    edit = {"tool_name": "Edit", "tool_input": {"file_path": "a.py"}, "tool_use_id": "edit"}
    make = {"tool_input": {"command": "make"}}
    for event, changes in ("UserPromptSubmit", {}), ("PostToolUse", edit), ("PostToolUse", make):
        box.hook("claude", stdin=payload(f"claude/{event}", cwd=str(box.project), **changes))
    box.hook("claude", stdin=b"{")
    ledger, project = next(state.glob("sessions/*.jsonl")), next(state.glob("projects/*"))
    for ending in ".missed", ".jsonl.gz", ".lock", ".of-a-later-kind":
        ledger.with_suffix(ending).touch()
    (project / "of-a-later-kind").touch()
    (project / "waiting").mkdir(exist_ok=True)
    (state / "agents/claude.skipped").touch()
    (state / "debug.log.1").write_bytes((state / "debug.log").read_bytes())
    if state == box.state:
        box.write(state / "of/a/later.kind", "anything")
    box.timeaware("uninstall", "--purge", "--yes")
    assert set(box.home.rglob("*")) <= {box.home / "elsewhere"}


@pytest.mark.parametrize("was_there", [False, True])
def test_a_purge_takes_the_states_parent_only_if_the_hook_made_it(box, monkeypatch, was_there):
    """Setup's records lie apart from the hook's state, as they always do on macOS and Windows."""
    monkeypatch.setenv("XDG_STATE_HOME", str(box.home / "records"))
    if was_there:
        box.state.parent.mkdir(parents=True)
    before = set(box.home.rglob("*"))
    box.timeaware("setup", "claude", "--yes")
    box.hook("claude", stdin=payload("claude/UserPromptSubmit"))
    assert box.state.exists()
    box.timeaware("uninstall", "--purge", "--yes")
    assert set(box.home.rglob("*")) == before


def test_a_purge_is_refused_while_the_place_of_the_ledgers_cannot_be_read(box):
    box.timeaware("setup", "claude", "--yes")
    box.write(".config/timeaware/config.json", '{"state_dir": "~/elsewhere",}')
    before = box.tree()
    assert "is not known" in box.timeaware("uninstall", "--purge", "--yes", code=1).said
    assert box.tree() == before


@needs_mounts
def test_a_config_that_is_a_mount_of_one_file_is_named(box):
    mounts = [box.write("the hosts.json", "{}"), box.write(".claude/settings.json", "{}")]
    said = with_mounts(box, mounts, box.command("setup", "claude", "--yes"), code=1).said
    assert "settings.json: is a mount of one file" in said and "Merge this in" in said
    status = with_mounts(box, mounts, box.command("status", "claude", "--json"), code=3)
    assert status.agent("claude")["state"] == "absent" and "taken" not in status.out

    (export,) = box.timeaware("export", "claude", "--json").json["agents"]
    mounts[0].write_text(export["configs"][0]["text"])
    with_mounts(box, mounts, box.command("setup", "claude", "--yes"))
    with_mounts(box, mounts, box.command("status", "claude"))


@posix_only
@pytest.mark.parametrize("home", [["-u", "HOME"], ["HOME="]])
@pytest.mark.parametrize("agent", ["claude", "copilot", "cursor", "gemini", "qwen"])
def test_a_hook_with_no_home_variable_takes_the_accounts(box, agent, home):
    place = Place(box, agent)
    place.setup()
    box.program("getent", f'[ "$*" = "passwd {os.getuid()}" ] && echo "pat:x:1:1::{box.home}:"')
    entry = next(iter(place.entries().values()))
    command = ["env", *home, "sh", "-c", entry.get("command") or entry["bash"]]
    assert "Real time" in box.run(command, place.manifest.probe).out
    assert list(box.state.glob("sessions/*"))


def test_codexs_command_and_every_projects_stay_as_they_were_released(box):
    for agent, scope in HOOKED:
        place = Place(box, agent, scope)
        if place.hooks and (agent == "codex" or scope == "project"):
            place.setup()
            assert place.entries() and "getent" not in json.dumps(list(place.entries().values()))
