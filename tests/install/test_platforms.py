"""Setup for Windows and macOS, planned on whatever system runs the tests."""

from dataclasses import replace

import pytest

from tests.support.sandbox import WINDOWS, posix_only
from timeaware.install.agents import copilot, detect, manifest
from timeaware.install.launcher import hook_command, interpreter, runtime_copy, scripts
from timeaware.install.machine import Machine, Target
from timeaware.install.planning import plan
from timeaware.install.request import Request
from timeaware.runtime.base import files
from timeaware.runtime.base.errors import TimeawareError

from .places import Place


def machine_of(box, system, **changes):
    return replace(Machine.current(str(box.root)), os=system, **changes)


@pytest.mark.parametrize(
    ("system", "agent", "expected"),
    [
        (
            "macos",
            "claude",
            "/Library/Application Support/ClaudeCode/managed-settings.d/50-timeaware.json",
        ),
        ("macos", "codex", "/etc/codex/hooks.json"),
        ("macos", "cursor", "/Library/Application Support/Cursor/hooks.json"),
        ("macos", "gemini", "/Library/Application Support/GeminiCli/settings.json"),
        ("macos", "opencode", "/Library/Application Support/opencode/opencode.json"),
        ("windows", "claude", "C:/Program Files/ClaudeCode/managed-settings.d/50-timeaware.json"),
        ("windows", "codex", "C:/ProgramData/OpenAI/Codex/hooks.json"),
        ("windows", "copilot", "C:/ProgramData/GitHub/Copilot/policy.d/timeaware.json"),
    ],
)
def test_managed_locations(box, system, agent, expected):
    machine = machine_of(box, system)
    planned = plan.setup(Request(Target(machine, "system"), [agent]))
    written = {machine.final_path(change.path): change.after for change in planned.changes}
    launcher_or_plugin = {
        "macos": b"/usr/local/share/timeaware/",
        "windows": b"C:/ProgramData/timeaware/",
    }[system]
    assert (
        b"file:///Library/Application%20Support/" if agent == "opencode" else launcher_or_plugin
    ) in written[expected]


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", "/etc/github-copilot"),
        ("macos", "/Library/Application Support/GitHubCopilot"),
        ("windows", "C:/Program Files/GitHubCopilot"),
    ],
)
def test_copilots_managed_settings_are_read_where_copilot_reads_them(box, system, folder):
    machine = machine_of(box, system)
    path = machine.system_path(folder) / "managed-settings.json"
    box.write(path, {"allowManagedHooksOnly": True, "sandbox": {"enabled": True}})
    (agent,) = plan.setup(Request(Target(machine, "user"), ["copilot"])).agents
    assert [str(path) in found.problem for found in agent.findings.obstacles] == [True]
    assert f"{path}: Copilot's sandbox is on" in next(copilot.diagnose(agent.wiring)).problem


def test_a_store_stub_and_a_throwaway_environment_are_never_candidates(box):
    box.write("venv/pyvenv.cfg", "")
    for path in (
        "AppData/Local/Microsoft/WindowsApps/python.exe",
        "venv/Scripts/python.exe",
        ".cache/uv/x/python",
    ):
        assert list(interpreter.candidates(machine_of(box, "windows"), str(box.home / path))) == []


@posix_only
def test_an_interpreter_is_judged_by_running_it_and_a_dead_one_is_replaced(box):
    place = Place(box, "pi")
    assert (
        "not a working Python"
        in place.setup("--python", box.program("stub", "exit 0"), code=1).said
    )
    python = box.program("it's a $python", f'exec {box.python} "$@"')
    place.setup("--python", python)
    place.setup()
    assert scripts.recorded_python(place.target) == str(python)
    python.unlink()
    assert place.state() == "outdated"
    place.setup()
    assert scripts.recorded_python(place.target) not in (str(python), None)


@posix_only
def test_the_launcher_falls_back_to_path_for_a_user_and_never_for_the_system(box):
    box.program("python3", "echo from PATH")
    for scope, expected in ("user", "from PATH\n"), ("system", ""):
        place, python = Place(box, "claude", scope), box.program("gone", f'exec {box.python} "$@"')
        place.setup("--python", python)
        python.unlink()
        assert box.run(["sh", place.target.install / "timeaware-hook", "claude"]).out == expected


@posix_only
def test_a_windows_agent_on_wsls_path_is_not_detected(box):
    program = box.write(box.root / "mnt/c/npm/claude", "")
    program.chmod(0o755)
    machine = machine_of(box, "linux", environ={"PATH": str(program.parent)})
    assert detect.binary(manifest.load("claude"), replace(machine, is_wsl=False))
    assert not detect.binary(manifest.load("claude"), replace(machine, is_wsl=True))


def test_a_name_that_no_quoting_saves_is_refused_with_advice():
    assert (
        hook_command.windows_word("C:\\Users\\José O'Neil\\x.cmd")
        == 'C:/Users/"José O\'Neil"/x.cmd'
    )
    with pytest.raises(TimeawareError, match="--scope system"):
        hook_command.windows_word("C:/Users/100%/x.cmd")


@posix_only
def test_named_zones_work_where_the_os_has_no_database(box, monkeypatch):
    monkeypatch.setattr(runtime_copy, "ZONE_DATABASES", ())
    monkeypatch.setattr(runtime_copy, "_runtime_files", runtime_copy._runtime_files.__wrapped__)
    Place(box, "claude").setup()
    sent = manifest.load("claude").probe
    environ = {"PYTHONTZPATH": "", "TIMEAWARE_TIMEZONE": "Asia/Kathmandu"}
    assert "+05:45" in box.run(["sh", box.launcher, "claude"], sent, environ=environ).out
    next(box.install.rglob("tzdata.zip")).unlink()
    assert (
        "+05:45"
        not in box.run(
            ["sh", box.launcher, "claude"], sent | {"session_id": "2"}, environ=environ
        ).out
    )


@pytest.mark.skipif(not WINDOWS, reason="only Windows refuses to replace an open file")
def test_a_file_held_open_is_waited_for_and_then_reported(box):
    import threading

    path = box.write(".claude/settings.json", "{}")
    with path.open():
        assert "settings.json" in Place(box, "claude").setup(code=1).said
    assert path.read_text() == "{}"
    held = path.open()
    threading.Timer(0.2, held.close).start()
    files.replace(str(path), b"new")
    assert path.read_text() == "new"


def test_a_cp1252_console_shows_any_name(box):
    box.move_home("→ 家")
    environ = {"PYTHONIOENCODING": "cp1252", "CLAUDE_CONFIG_DIR": box.folder / "家"}
    assert "\\u5bb6" in box.spawn("setup", "claude", "--dry-run", environ=environ).out
