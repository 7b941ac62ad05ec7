"""A home that commit 8501308 set up and used is upgraded, used, and given back.

It was made with that commit's code: users' own configs, setup of seven agents with
--trust, Pi uninstalled by name, two settings changed, and three sessions played through the
launcher, one so long ago that its ledger was compressed. The stored answers are that commit's too.
Never make it again to get a test to pass: it stands for what is on people's machines.
"""

import json

import pytest
import tomli

from tests import homes
from tests.support.sandbox import MONDAY, payload, posix_only

pytestmark = posix_only
DAY = 86400
LAST_USED = MONDAY + 3 * DAY
AGENTS = ["claude", "codex", "copilot", "gemini", "hermes", "opencode", "pi"]
QUERIES = {
    "config": ["config"],
    "codex config": ["config", "--agent", "codex"],
    "sessions": ["sessions", "--since", "30d"],
}
CODEX = [".codex/hooks.json", ".codex/config.toml"]


@pytest.fixture
def stored(box, monkeypatch):
    """The package is new, and setup has not run again."""
    found = homes.of_release(box, "8501308").unpack()
    monkeypatch.setenv("TIMEAWARE_NOW", str(LAST_USED + 300))
    return found


@pytest.fixture
def upgraded(box, stored):
    box.timeaware("setup", "--yes")
    return stored


@pytest.fixture(params=["stored", "upgraded"])
def either(request):
    return request.getfixturevalue(request.param)


def as_far_as(old, new):
    """`new`, less the fields that have been added since `old`."""
    if isinstance(old, dict):
        return {key: as_far_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_settings_sessions_and_ledgers_read_as_they_did(box, either):
    assert any(name.endswith(".jsonl.gz") for name in either["used"])
    for name in "config", "codex config", "sessions":
        old = either["answers"][name]
        assert as_far_as(old, box.timeaware(*QUERIES[name], "--json").json) == old
    for session, old in either["ledgers"].items():
        lines = box.timeaware("ledger", "--session", session, "--json").out.splitlines()
        assert len(old) == 2 and as_far_as(old, list(map(json.loads, lines))) == old


def test_timeline_and_report_show_the_old_sessions(box, either):
    timeline = box.timeaware("timeline", "--session", "claude-old").said
    assert "pytest" in timeline and "1m30s" in timeline and "22:50" in timeline
    (project,) = box.timeaware("report", "--json").json["projects"]
    assert (project["folder"], project["sessions"]) == (str(box.project), 3)
    assert project["active_seconds"] == 3 * 209
    assert project["tool_seconds"] == pytest.approx(2 * 90, abs=1)  # Codex gave no durations.


def test_every_backup_is_listed_and_restores_the_users_file(box, either):
    listed = {each["id"]: each for each in box.timeaware("backups", "--json").json["backups"]}
    assert len(either["answers"]["backups"]["backups"]) == 4
    for old in either["answers"]["backups"]["backups"]:
        assert as_far_as(old, listed[old["id"]]) == old
        box.timeaware("restore", old["id"], "--yes")
        name = old["path"]
        assert (box.home / name).read_bytes().decode() == either["original"][name]["text"]


def test_every_agent_is_current_with_no_consent_and_codex_is_untouched(box, upgraded):
    box.program("pi", "")  # It is there to be found, but was uninstalled by name.
    status = box.timeaware("status", "--json").json
    states = {agent["id"]: agent["state"] for agent in status["agents"]}
    assert states == {agent: "current" for agent in AGENTS if agent != "pi"}
    assert not status["changed"]
    for name in CODEX:
        assert (box.home / name).read_bytes().decode() == upgraded["used"][str(box.home / name)][
            "text"
        ]


def test_consent_to_new_hooks_keeps_the_old_trust(box, upgraded):
    box.timeaware("setup", "--yes", "--trust")
    old = tomli.loads(upgraded["used"][f"{box.home}/.codex/config.toml"]["text"])
    new = tomli.loads((box.home / ".codex/config.toml").read_text())
    assert as_far_as(old, new) == old != new


@pytest.mark.parametrize(("session", "gap"), [("claude-old", "4d"), ("codex-new", "1d1h")])
def test_an_old_session_goes_on_with_its_gap_and_no_second_first_note(box, upgraded, session, gap):
    agent = session.partition("-")[0]

    def fire(event, offset):
        sent = payload(f"{agent}/{event}", session_id=session, cwd=str(box.project))
        now = {"TIMEAWARE_NOW": LAST_USED + DAY + offset}
        return box.run(["sh", box.launcher, agent], sent, environ=now).out

    note = fire("UserPromptSubmit", 600)
    assert f"Friday 2026-12-18 23:00 -08:00. {gap} since the last activity" in note
    assert "Real time" not in note
    fire("PostToolUse", 605)
    assert box.timeaware("ledger", "--session", session, "--count").out == "3\n"
    assert not (box.state / "errors.log").exists()


@pytest.mark.parametrize("setup", [None, [], ["--trust"]], ids=["never", "plain", "trust"])
def test_uninstall_gives_the_bytes_back(box, stored, setup):
    if setup is not None:
        box.timeaware("setup", "--yes", *setup)
    box.timeaware("uninstall", "--yes")
    left = box.tree(box.home, without_records=True)
    del left[box.home / ".config/timeaware/config.json"]
    assert {str(path): (f[0].decode(), oct(f[1] & 0o777)) for path, f in left.items() if f} == {
        name: (file["text"], file["mode"]) for name, file in stored["original"].items()
    }
    box.timeaware("uninstall", "--yes", "--purge")
    original = {box.home / name for name in stored["original"]}
    around = {folder for path in original for folder in path.parents if box.home in folder.parents}
    assert set(box.home.rglob("*")) == original | around
