"""Claude Code's plugin: alone, beside setup, and on a machine where something is missing."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import homes
from tests.support.plugin import NAME, Plugin, manifest
from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware import __version__
from timeaware.runtime.base.durations import DAY

from .places import Place
from .test_bundle import DAMAGES

pytestmark = posix_only
FIRST_NOTE = "Real time"


@pytest.fixture
def plugin(box):
    (box.bin / "python3").symlink_to(box.python)
    return Plugin(box)


def query(box, *arguments, **options):
    return box.run(["sh", box.launcher, *arguments], **options)


def home(box):
    return box.tree(box.home, without_records=True)


def test_its_version_events_and_time_limit_are_the_packages(box):
    hooks = Place(box, "claude").hooks
    assert manifest("plugin")["version"] == __version__
    assert sorted(manifest("hooks")["hooks"]) == sorted(hooks.events)
    for event, groups in manifest("hooks")["hooks"].items():
        command = (
            f'sh "$CLAUDE_PLUGIN_ROOT/.claude-plugin/timeaware-hook" {event} 2>/dev/null; exit 0'
        )
        assert groups == [hooks.matching(event) | {"hooks": [hooks.entry | {"command": command}]}]


def test_the_skills_queries_run_as_written_and_the_plugins_folder_is_only_read(box, plugin):
    box.git("init")
    before = box.tree(plugin.root)
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit")
    call = {"tool_input": {"command": "pytest"}, "cwd": str(box.project)}
    for event in "PostToolUse", "PostToolUseFailure":
        box.run(plugin.command(event), payload(f"claude/{event}", **call), environ=plugin.environ)
    skill = (plugin.root / manifest("plugin")["skills"] / "SKILL.md").read_text()
    queries = re.findall(r"^sh .*timeaware-hook.*", skill, re.M)
    assert queries
    for command in queries:
        assert "pytest" in box.run(["sh", "-c", command]).out
    assert box.tree(plugin.root) == before


def test_a_later_call_starts_only_the_compiled_copy(box, plugin):
    plugin.fire("SessionStart")
    next(plugin.data.rglob("step.py")).unlink()
    shutil.rmtree(plugin.root / "src")
    assert FIRST_NOTE in plugin.fire("PostToolUse", PATH="/nowhere:" + str(only_sh(box)))


def only_sh(box):
    folder = box.folder / "only-sh"
    folder.mkdir()
    (folder / "sh").symlink_to(shutil.which("sh"))
    return folder


def test_a_homes_name_stays_text(box):
    box.move_home("""Zoë's "$(home)" @COPY@""")
    (box.bin / "python3").symlink_to(box.python)
    plugin = Plugin(box)
    plugin.fire("SessionStart")
    assert FIRST_NOTE in plugin.fire("PostToolUse")
    box.timeaware("uninstall", "--yes")
    assert query(box, "ledger", "--count").out == "1\n"


def test_first_calls_at_the_same_time_are_all_recorded(box, plugin):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda session: plugin.fire("PostToolUse", session), "abc"))
    assert len(box.rows()) == 3 and not list(box.home.rglob("*.timeaware-tmp"))


@pytest.mark.parametrize("script", [None, "echo too old; exit 1"])
def test_with_no_fit_python_it_says_and_writes_nothing(box, script):
    plugin = Plugin(box)
    if script:
        box.program("python3", script)
    before = box.tree()
    assert plugin.fire("SessionStart") == plugin.fire("UserPromptSubmit") == ""
    assert box.tree() == before


def test_a_python_that_has_gone_is_replaced_in_mid_session(box, plugin):
    plugin.fire("SessionStart")
    launcher = plugin.data / plugin.version / "launcher.sh"
    whole = launcher.read_text()
    launcher.write_text(re.sub(r"^python=.*", "python=/gone", whole, flags=re.M))
    assert FIRST_NOTE in plugin.fire("PostToolUse") and launcher.read_text() == whole


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("pattern", ["*.pyc", "*.py", "*.sh", "*.*"])
def test_a_damaged_copy_is_mended_at_the_next_start(plugin, pattern, damage):
    plugin.fire("SessionStart")
    whole = {path: path.read_bytes() for path in plugin.data.rglob(pattern) if path.is_file()}
    for path, content in whole.items():
        path.write_bytes(DAMAGES[damage](content))
    note = plugin.fire("UserPromptSubmit")
    assert FIRST_NOTE in note or pattern in ("*.sh", "*.*")
    plugin.fire("SessionStart", "two")
    assert all(path.read_bytes() == whole[path] for path in whole if path.suffix != ".pyc")
    for source in plugin.data.rglob("*.py"):
        source.unlink()
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit", "two")


def test_it_speaks_where_it_cannot_write_a_copy(plugin):
    plugin.data.rmdir()
    plugin.data.write_text("in the way")
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit")


def test_an_update_leaves_an_open_session_its_version_until_that_is_deleted(box, plugin):
    plugin.fire("UserPromptSubmit")
    newer = Plugin(box, "2.0.0")
    newer.fire("SessionStart", "two")
    plugin.fire("PostToolUse")
    shutil.rmtree(plugin.root)
    assert plugin.fire("PostToolUseFailure") == ""
    newer.fire("SessionStart", "three")
    assert not (plugin.data / plugin.version).exists()
    assert query(box, "ledger", "--session", "one", "--count").out == "1\n"


def test_the_time_for_which_it_was_removed_is_no_gap(plugin):
    def turn(day):
        note = plugin.fire("UserPromptSubmit", at=MONDAY + day * DAY)
        plugin.fire("Stop", at=MONDAY + day * DAY + 5)
        return note

    turn(0)
    assert "since the last activity" in turn(2)
    shutil.rmtree(plugin.data)
    note = turn(4)
    assert "Friday" in note and "since the last activity" not in note


def test_the_stand_in_serves_no_hook_entry(box, plugin):
    plugin.fire("SessionStart")
    assert query(box, "claude", stdin=payload("claude/PostToolUse")).said == ""
    assert box.rows() == []


@pytest.mark.parametrize("scope", ["user", "project"])
def test_it_stands_aside_for_setup_which_gives_the_bytes_back(box, plugin, scope):
    plugin.fire("SessionStart")
    before, place = home(box), Place(box, "claude", scope)
    assert "stands aside" in place.setup().said
    during = box.tree()
    assert plugin.fire("SessionStart") == plugin.fire("UserPromptSubmit") == ""
    assert box.tree() == during and place.state() == "current"
    assert f"claude plugin uninstall {NAME}" in place.uninstall().said
    assert home(box) == before
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit")


def test_after_the_released_setup_it_writes_nothing_and_takes_over_at_uninstall(box, plugin):
    before = home(box)
    homes.first_setup(box, "claude beside the plugin").unpack()
    assert plugin.fire("SessionStart") == plugin.fire("UserPromptSubmit") == ""
    box.timeaware("uninstall", "--yes")
    assert home(box) == before
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit")
    assert query(box, "ledger", "--count").out == "0\n"


def test_beside_another_agents_setup_it_speaks_and_leaves_the_launcher_alone(box, plugin):
    Place(box, "pi").setup()
    before = box.tree(box.install)
    plugin.fire("SessionStart")
    assert FIRST_NOTE in plugin.fire("PostToolUse")
    assert box.tree(box.install) == before and query(box, "ledger", "--count").out == "1\n"


@pytest.mark.parametrize("lost", ["entries", "launcher", "folder"])
def test_it_speaks_when_setups_hooks_would_not(box, plugin, lost):
    Place(box, "claude").setup()
    environ = {"CLAUDE_CONFIG_DIR": box.home / "other"} if lost == "folder" else {}
    if lost == "entries":
        allowed = 'Bash(sh "$HOME/.local/share/timeaware/timeaware-hook" ledger:*)'
        box.write(".claude/settings.json", {"permissions": {"allow": [allowed]}})
    elif lost == "launcher":
        box.launcher.unlink()
    plugin.fire("SessionStart", **environ)
    assert FIRST_NOTE in plugin.fire("UserPromptSubmit", **environ)


def test_uninstall_clears_what_a_removed_plugin_left(box, plugin):
    plugin.fire("SessionStart")
    shutil.rmtree(box.home / ".claude/plugins")
    assert "has been removed" in query(box, "ledger", code=1).err
    box.timeaware("uninstall", "--yes")
    assert not box.install.exists()


def test_status_and_doctor_know_it_and_write_nothing(box, plugin):
    for _ in "unused", "used":
        before = box.tree()
        status = box.timeaware("status", "claude", "--json")
        assert status.agent("claude")["by_plugin"] and not status.json["changed"]
        assert "Wired by the plugin, version 1.0.0" in box.timeaware("status").said
        assert "(plugin) ok The installed hook answers" in box.timeaware("doctor").said
        assert box.tree() == before
        plugin.fire("SessionStart")


@pytest.mark.parametrize(
    ("file", "content", "state"),
    [
        ("project/.claude/settings.local.json", {"enabledPlugins": {NAME: False}}, "absent"),
        (
            "my home/.claude/settings.json",
            {"enabledPlugins": {NAME: True}, "model": 1},
            "needs-action",
        ),
        ("my home/.claude/plugins/installed_plugins.json", {"plugins": {NAME: [7]}}, "absent"),
        ("my home/.claude/plugins/installed_plugins.json", "{cut short", "absent"),
        ("root/etc/claude-code/managed-settings.json", {"disableAllHooks": True}, "needs-action"),
        (
            "root/etc/claude-code/managed-settings.json",
            {"strictPluginOnlyCustomization": ["hooks"]},
            "current",
        ),
    ],
)
def test_status_reads_what_turns_it_off(box, plugin, file, content, state):
    box.write(box.folder / file, content)
    assert Place(box, "claude").state() == state


def test_a_plugin_of_another_project_does_not_count(box, plugin):
    plugin.register(scope="project", projectPath=str(box.folder / "another"))
    assert Place(box, "claude").state() == "absent"
    plugin.register(scope="project", projectPath=str(box.project))
    assert Place(box, "claude").state() == "current"


def test_doctor_names_a_missing_python_and_missing_files(box, plugin):
    (box.bin / "python3").unlink()
    assert "Python 3.9 or later on PATH" in box.timeaware("doctor", code=3).said
    shutil.rmtree(plugin.root)
    assert "the plugin's files are missing" in box.timeaware("doctor", code=3).said
