"""With an agent's own sandbox on, notes arrive, or doctor says what to add so that they do."""

import json
from tempfile import TemporaryDirectory

import pytest

from tests.support.sandbox import system_programs
from tests.support.tools import NODE, tool

from .conversation import last_text, notes

pytestmark = pytest.mark.tools


def confined_turn(box, agent):
    """Returns the notes of a turn whose command ran, but could not write in the home folder."""
    escaped = box.home / "escaped"
    request = agent.turn(agent.shell(f'touch "{escaped}"; echo out$((6 * 7))'))[-1]
    assert "out42" in last_text(request) and not escaped.exists()
    return notes(request)


def copilot_problems(box, code):
    return box.timeaware("doctor", "--json", code=code).agent("copilot")["problems"]


def test_notes_arrive_with_claude_codes_sandbox_on(box, start):
    agent = start("claude")
    box.write(".claude/settings.json", {"sandbox": {"enabled": True, "failIfUnavailable": True}})
    agent.set_up("--set", "interval=every")
    # The sandbox puts sockets there, and a socket's path must be short.
    with TemporaryDirectory(dir="/tmp") as short:
        agent.environ["TMPDIR"] = short
        assert len(confined_turn(box, agent)) == 2


def test_notes_arrive_with_codexs_sandbox_on(box, start):
    agent = start("codex")
    agent.extra_arguments = ["--sandbox", "read-only"]
    agent.set_up("--set", "interval=every", "--set", "midrun=on")
    assert len(confined_turn(box, agent)) == 2


def test_notes_arrive_in_copilots_sandbox_with_the_lines_that_doctor_gives(box, start):
    agent = start("copilot")
    agent.environ["PATH"] += ":/usr/sbin"  # for iptables
    settings = box.write(".copilot/settings.json", {"sandbox": {"enabled": True}})
    original = settings.read_bytes()
    box.timeaware("setup", "copilot", "--yes", "--set", "interval=every")
    assert settings.read_bytes() == original
    request = agent.turn(agent.shell("echo out$((6 * 7))"))[-1]
    assert "out42" in last_text(request) and notes(request) == []

    hidden, silent = copilot_problems(box, code=3)
    assert "never ran in" in silent["problem"]
    assert "sandbox is on" in hidden["problem"]
    where, _, lines = hidden["fix"].partition("\n")
    assert f"sandbox.userPolicy.filesystem in {settings}" in where
    shown = box.timeaware("doctor", code=3).out
    assert all(line in shown for line in lines.splitlines()), "they can be copied as they are"
    policy = {"filesystem": json.loads("{" + lines + "}")}
    box.write(settings, {"sandbox": {"enabled": True, "userPolicy": policy}})
    (still_silent,) = copilot_problems(box, code=3)
    assert "never ran in" in still_silent["problem"]
    assert len(notes(agent.turn(agent.shell("true"))[-1])) == 2
    assert copilot_problems(box, code=0) == []

    box.state.rename(box.folder / "state")
    assert copilot_problems(box, code=3)[0]["fix"] == f"Make the folder {box.state}"


def test_copilots_tools_work_when_its_sandbox_cannot_start(box, start, monkeypatch):
    agent = start("copilot")
    programs = box.folder / "programs"
    programs.mkdir()
    for program in system_programs(box.folder.parent).iterdir():
        if program.name != "slirp4netns":
            (programs / program.name).symlink_to(program)
    assert (programs / "bwrap").exists()
    monkeypatch.setenv("PATH", str(programs))
    agent.environ["PATH"] = f"{tool(NODE).parent}:{programs}"
    box.write(".copilot/settings.json", {"sandbox": {"enabled": True}})
    agent.set_up()
    file = box.write(box.project / "file.txt", "the-content\n")
    assert "the-content" in last_text(agent.turn(agent.read(file))[-1])
    assert copilot_problems(box, code=3)[0]["fix"] == "Install slirp4netns."
