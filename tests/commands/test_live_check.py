"""`doctor --live` with stand-in programs: skips, causes, limits and what is left behind."""

import json
import os
import plistlib
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from tests.install.places import AGENTS, LIVE
from tests.support.sandbox import posix_only
from timeaware.install.agents import manifest
from timeaware.install.machine import Machine

pytestmark = posix_only
HOOK = """echo '{"hook_event_name": "UserPromptSubmit", "session_id": "s"}' |
  sh "$HOME/.local/share/timeaware/timeaware-hook" claude"""
POST = """
import os, sys, urllib.request
urllib.request.urlopen(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", sys.stdin.buffer.read())
"""
SEND = f"'{sys.executable}' -c '{POST}'"
QUOTING = json.dumps({"system": "Notes look like this: [timeaware] Monday 2026-12-14 22:50"})
# One stays a child, one leaves its parent and its group, and neither heeds a polite request.
HANG = """trap '' TERM
(setsid sleep 600 & echo $! >>pids); sleep 600 & echo $! $$ >>pids; touch started; wait"""
REDIRECT = {"env": {"ANTHROPIC_BASE_URL": "http://127.0.0.1:1"}}
POLICIES = [
    ("claude", "/etc/claude-code/managed-settings.json", REDIRECT),
    ("claude", "/etc/claude-code/managed-settings.json", "{ // not JSON"),
    ("claude", "/etc/claude-code/managed-settings.d/50-timeaware.json", REDIRECT),
    ("claude", "/etc/claude-code/managed-mcp.json", {"mcpServers": {}}),
    ("claude", ".claude/remote-settings.json", REDIRECT),
    (
        "claude",
        "/Library/Managed Preferences/pat/com.anthropic.claudecode.plist",
        plistlib.dumps(REDIRECT),
    ),
    ("codex", "/etc/codex/managed_config.toml", 'model_provider = "theirs"'),
    ("codex", "/etc/codex/requirements.toml", 'allowed_sandbox_modes = ["read-only"]'),
    ("opencode", "/etc/opencode/opencode.jsonc", '{"model": "theirs/theirs"} // managed'),
]


@pytest.fixture(autouse=True)
def machine_under_root(box, monkeypatch):
    current = Machine.current
    monkeypatch.setattr(Machine, "current", lambda root=None: replace(current(), root=box.root))


def trust(box, folder, record=".claude.json", answer=True):
    box.write(record, {"projects": {str(folder): {"hasTrustDialogAccepted": answer}}})


def stand_in(box, script, name="claude", *flags, version="1.19.5"):
    in_project = f'echo "$PWD" >"{box.folder}/place"; cd "{box.project}"'
    printed = version if name == "opencode" else ""
    early = f"case $1 in --version) printf '{printed}'; exit;; app-server) exit;; esac"
    box.program(name, f"{early}\n{in_project}\n{script}")
    box.timeaware("setup", name, "--yes", "--trust", *flags)


def live_check(box, name="claude", code=None):
    (check,) = box.timeaware("doctor", name, "--live", "--json", code=code).json["live"]
    return check


def left_running(box):
    import psutil  # Late, since Wine collects this file too.

    pids = list(map(int, (box.project / "pids").read_text().split()))
    assert len(pids) == 3
    return list(filter(psutil.pid_exists, pids))


def test_setup_ends_with_the_check_that_its_agents_can_take(box):
    assert box.timeaware("setup", "gemini", "--yes").out.endswith(": timeaware doctor\n")
    assert box.timeaware("setup", "pi", "--yes").out.endswith(": timeaware doctor --live\n")
    assert "doctor" not in box.timeaware("uninstall", "pi", "--yes").out


def test_only_live_starts_the_agent_and_it_says_so_first(box):
    stand_in(box, f"touch started; {HOOK} | {SEND}")
    assert box.timeaware("doctor", "--json").json["live"] == []
    assert not (box.project / "started").exists()

    ran = box.timeaware("doctor", "--live", "--json")
    assert ran.err.startswith("Starting Claude Code") and ran.json["healthy"]
    assert ran.json["live"][0]["note"].endswith("Real time.")


@pytest.mark.parametrize(
    ("script", "reason", "cause"),
    [
        (f"echo '{QUOTING}' | {SEND}", "held no note", "one of these: --bare"),
        (f"{HOOK}; echo '{QUOTING}' | {SEND}", "held no note", "another plugin dropped it"),
        (
            f"export TIMEAWARE_STAMP=none TIMEAWARE_BASELINE=no; {HOOK}; echo {{}} | {SEND}",
            "held no note",
            "A TIMEAWARE_ variable",
        ),
        (
            f"{HOOK.replace('echo ', 'echo broken')}; echo {{}} | {SEND}",
            "held no note",
            "The hook failed with JSONDecodeError",
        ),
        ("echo sk-secret; echo sk-secret >&2; exit 7", "exited 7 and sent no request", "an error"),
    ],
    ids=["no hook", "dropped", "silenced", "failed", "no request"],
)
def test_a_missing_note_exits_3_with_its_likely_cause_first(box, script, reason, cause):
    stand_in(box, script)
    ran = box.spawn("doctor", "--live", code=3)
    first_cause = ran.said.partition(f"{reason}. likely ")[2].partition(" fix ")[0]
    assert cause in first_cause and ran.out.endswith("Found 1 problem.\n")
    assert "sk-secret" not in ran.said


@pytest.mark.parametrize("name", sorted(set(AGENTS) - set(LIVE)))
def test_each_other_agent_says_why_not_and_keeps_its_exit_code(box, name):
    box.timeaware("setup", name, "--yes")
    check = live_check(box, name, code=box.timeaware("doctor", name, code=None).code)
    assert check["outcome"] == "skipped"
    assert check["reason"] == manifest.load(name).no_live_check != manifest.Manifest.no_live_check


def test_a_program_that_cannot_start_is_named(box):
    stand_in(box, "")
    program = box.write(box.bin / "claude", "#!/gone/node\n")
    assert live_check(box, code=3)["reason"].startswith(f"{program} could not be run")


def test_an_agent_with_no_program_or_no_hooks_is_skipped(box):
    box.timeaware("setup", "claude", "--yes")
    assert live_check(box, code=0)["reason"] == "claude is not on PATH"
    stand_in(box, "exit 1", "claude", "--skill-only")
    assert live_check(box, code=0)["reason"] == "our hooks are not set up in it"


@pytest.mark.parametrize(("name", "path", "content"), POLICIES)
def test_a_managed_policy_is_a_skip(box, name, path, content):
    stand_in(box, "touch started", name)
    policy = box.write(box.root / path[1:] if path.startswith("/") else path, content)
    check = live_check(box, name, code=box.timeaware("doctor", name, code=None).code)
    assert check["outcome"] == "skipped" and check["reason"].endswith(str(policy))
    assert not (box.project / "started").exists()


@pytest.mark.parametrize("name", ["claude", "codex", "opencode"])
def test_our_own_system_install_is_no_policy(box, name):
    stand_in(box, "touch started", name, "--scope", "system", "--root", box.root)
    live_check(box, name)
    assert (box.project / "started").exists()


@pytest.mark.parametrize(
    ("name", "answer"), [("codex", "oops"), ("opencode", "oops"), ("opencode", "{}")]
)
def test_no_prompt_is_sent_while_its_servers_or_provider_are_unknown(box, name, answer):
    stand_in(box, f'echo "$1" >>started; echo {answer}', name)
    assert live_check(box, name)["outcome"] == "skipped"
    assert (box.project / "started").read_text() in ("mcp\n", "debug\n")


@pytest.mark.parametrize("answer", ["oops", "[]", "[7]", '[{"info": {"policies": []}}]'])
def test_opencode_2_gets_no_prompt_unless_our_config_is_its_last(box, answer):
    stand_in(box, f"echo \"$*\" >>started; echo '{answer}'", "opencode", version="opencode v2.2.5")
    assert live_check(box, "opencode")["outcome"] == "skipped"
    assert (box.project / "started").read_text() == "debug config --standalone\n"


def test_an_opencode_of_unknown_version_is_not_started(box):
    stand_in(box, "touch started", "opencode", version="")
    assert "--version" in live_check(box, "opencode")["reason"]
    assert not (box.project / "started").exists()


def test_the_time_limit_leaves_no_process(box, monkeypatch):
    stand_in(box, HANG)
    monkeypatch.setattr("timeaware.health.live.attempt.TIME_LIMIT", 2)
    assert live_check(box, code=3)["reason"] == "it sent no request within 2 seconds"
    assert not left_running(box)


def test_an_agent_that_ends_leaves_no_process_either(box):
    stand_in(box, HANG.replace("wait", f"{HOOK} | {SEND}"))
    assert live_check(box, code=0)["outcome"] == "arrived"
    assert not left_running(box)


@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_process_and_no_folder(box, stop):
    stand_in(box, HANG)
    with subprocess.Popen(box.command("doctor", "--live")) as doctor:
        while not (box.project / "started").exists() and doctor.poll() is None:
            time.sleep(0.02)
        doctor.send_signal(getattr(signal, stop))
    assert doctor.returncode == 130
    assert not left_running(box) and not list((box.folder / "tmp").iterdir())
    assert not list(box.home.glob(".timeaware-*"))


@pytest.mark.parametrize(
    ("trusted", "answer", "is_in_place"),
    [
        ("project/inner", True, True),
        ("project", True, True),
        ("project", False, False),
        ("", True, False),
        ("another", True, False),
    ],
)
def test_claude_starts_only_where_it_is_trusted(box, monkeypatch, trusted, answer, is_in_place):
    box.git("init")
    (box.project / "inner").mkdir()
    monkeypatch.chdir("inner")
    trust(box, box.folder / trusted, answer=answer)
    stand_in(box, f"{HOOK} | {SEND}")
    assert live_check(box, code=0)["in_empty_folder"] is not is_in_place
    assert ((box.folder / "place").read_text() == f"{box.project}/inner\n") is is_in_place


def test_trust_is_read_from_claudes_own_folder_where_that_is_moved(box, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(box.home / "moved"))
    stand_in(box, f"{HOOK} | {SEND}")
    trust(box, box.project)
    assert "It ran in an empty folder" in box.timeaware("doctor", "--live").said
    trust(box, box.project, "moved/.claude.json")
    assert "It ran in an empty folder" not in box.timeaware("doctor", "--live").said


@pytest.mark.parametrize("name", ["claude", "opencode"])
def test_hooks_that_are_only_in_an_untrusted_project_are_a_skip(box, name):
    stand_in(box, "touch started", name, "--scope", "project")
    assert "not been told to trust" in live_check(box, name, code=0)["reason"]
    assert not (box.project / "started").exists()


def test_a_program_in_the_working_folder_is_never_taken_for_the_agent(box, monkeypatch):
    stand_in(box, "touch started")
    (box.bin / "claude").rename(box.project / "claude")
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    assert live_check(box, code=0)["reason"] == "claude is not on PATH"
