"""A project's `.timeaware.json`, which is not trusted, and the machine's locks, which are."""

import json
import os
import re
import sys

import pytest

from tests.support.sandbox import OWN_LIMITS, REPOSITORY, payload, posix_only
from timeaware.runtime import settings
from timeaware.runtime.settings import editing, keys

from .claude_session import begun

FORBIDDEN = {
    "timezone": "Asia/Tokyo",
    "details": True,
    "check_in": "1s",
    "enabled": False,
    "midrun": "on",
    "debug": True,
    "visible": False,
    "exclude_platforms": ["cli"],
    "state_dir": "~/elsewhere",
    "retention": "1s",
    "compress_after": "1s",
}


def team(box, content):
    return box.write(box.project / ".timeaware.json", content)


def machine(box, **values):
    return box.write(box.install / "config.json", values)


def load(box, agent="pi"):
    return settings.load(agent, str(box.install), str(box.project))


def config(box, *words, code=0):
    return box.run(box.hook_command("config", *words), code=code)


def prompt(box, folder, **environ):
    return box.hook("claude", stdin=payload("claude/UserPromptSubmit", cwd=str(folder)), **environ)


def test_it_lies_above_the_users_file_and_below_the_environment(box, monkeypatch):
    box.configure(gap="1h", agents={"pi": {"gap": "2h"}})
    team(box, {"gap": "3h", "agents": {"codex": {"gap": "4h"}}})
    assert (load(box).gap, load(box).sources["gap"]) == (3 * 3600, "project")
    assert load(box, "codex").sources["gap"] == "project, codex"
    monkeypatch.setenv("TIMEAWARE_GAP", "5h")
    assert load(box, "codex").gap == 5 * 3600


def test_the_hook_takes_it_from_the_events_project_and_not_its_own_folder(box):
    team(box, {"preset": "every-turn", "ledger": False})
    (box.project / ".git").mkdir()
    (box.project / "src").mkdir()
    assert "T22:50-08:00 Mon" in prompt(box, box.project / "src").out
    assert box.rows("prompt") == []
    elsewhere = payload("claude/UserPromptSubmit", cwd=str(box.root), session_id="other")
    assert "Real time" in box.hook("claude", stdin=elsewhere).out


def test_without_the_file_no_module_is_loaded_for_it(box):
    machine(box, ledger=False, locked=["ledger"])
    command = [
        sys.executable,
        "-X",
        "importtime",
        *box.hook_command("claude", limits=OWN_LIMITS)[1:],
    ]
    listing = box.run(command, payload("claude/PostToolUse", cwd=str(box.project))).err
    assert set(re.findall(r"runtime\.settings\.(\w+)", listing)) == {"keys", "file"}


@pytest.mark.parametrize("nest", [dict, lambda values: {"agents": {"pi": values}}])
@pytest.mark.parametrize("spell", [str, lambda key: f" {key.upper().replace('_', '-')}"])
def test_it_reaches_no_other_key_and_each_attempt_is_named(box, nest, spell):
    box.configure(ledger=False)
    without = load(box)
    attempts = {**FORBIDDEN, "ledger": True}
    team(box, nest({spell(key): value for key, value in attempts.items()} | {"locked": ["gap"]}))
    chosen = load(box)
    assert all(getattr(chosen, key) == getattr(without, key) for key in keys.KEYS)
    assert chosen.sources == without.sources
    said = " ".join(map(str, editing.problems(chosen)))
    assert all(key in said for key in [*attempts, "locked"])


@pytest.mark.parametrize("own", keys.PRESETS)
def test_its_preset_neither_sets_nor_resets_what_it_may_not(box, own):
    box.configure(preset=own)
    without = load(box)
    for preset in keys.PRESETS:
        team(box, {"agents": {"pi": {"preset": preset}}})
        chosen = load(box)
        assert chosen.preset == preset
        assert all(getattr(chosen, key) == getattr(without, key) for key in FORBIDDEN)


def test_the_keys_that_it_may_set_are_those_that_the_docs_list():
    page = (REPOSITORY / "docs/settings.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", re.search(r"shapes the notes:([^.]*)", page)[1])
    assert sorted(listed) == sorted(name for name, key in keys.KEYS.items() if key.team == "any")
    assert not set(listed) & set(FORBIDDEN)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"stamp": "none",', "not valid JSON"),
        ('{"v": 2, "stamp": "none"}', "newer"),
        ('{"stamp": "none"}' + " " * 2**16, "64 KiB"),
        ("[" * 50_000, "timeaware.json"),
        ('{"agents": {"claude": 1}}', "not an object"),
        (b'{"stamp": "\xff"}', "not UTF-8"),
        ({"timezone": "a/" * 2000 + "a"}, "may not set timezone"),
        ({"timezone": "a\0b", "gap": {"a": 1}, "ledger": []}, "expected one value"),
    ],
    ids=lambda value: ascii(value)[:16],
)
def test_a_bad_one_is_named_and_never_silences_the_hook(box, content, said):
    team(box, content)
    assert "Real time" in prompt(box, box.project).out
    assert said in config(box).err


def test_many_spellings_of_a_key_are_looked_at_once(box):
    team(box, {" " * n + "stamp": "Nowhere" for n in range(300)})
    assert "Real time" in prompt(box, box.project).out
    assert config(box).err.count("bad value") == 1


@posix_only
def test_a_link_out_of_the_project_is_neither_read_nor_written(box):
    secret = box.write("secret.json", {"hunter2": 1})
    (box.project / ".timeaware.json").symlink_to(secret)
    assert "link out of" in config(box).err and "hunter2" not in config(box).said
    config(box, "--scope", "project", "gap", "1h", code=1)
    assert json.loads(secret.read_text()) == {"hunter2": 1}


def test_config_writes_it_and_refuses_what_it_may_not_hold(box):
    assert config(box, "--scope", "project", "gap", "1h").out == "gap = 1h (project)\n"
    assert config(box, "gap", "2h").out == "gap = 1h (project)\n"
    assert config(box, "gap", "--scope", "user").out == "2h\n"
    assert "may not set debug" in config(box, "--scope", "project", "debug", "on", code=2).err
    assert "only turn ledger off" in config(box, "--scope", "project", "ledger", "on", code=2).err
    assert config(box, "--scope", "project", "--unset", "gap").out == "gap = 2h (user)\n"
    assert os.listdir(box.project) == [".timeaware.json"]


def test_a_lock_wins_over_every_other_layer(box, monkeypatch):
    locked = ["ledger", "retention", "midrun", "gap", "exclude_platforms"]
    machine(box, ledger=False, retention="off", locked=locked)
    mine = {"ledger": True, "retention": "9d", "preset": "every-turn", "locked": []}
    box.configure(**mine, agents={"pi": mine})
    team(box, {"gap": "9h"})
    monkeypatch.setenv("TIMEAWARE_LEDGER", "true")
    chosen = load(box)
    assert [getattr(chosen, key) for key in locked] == [False, None, "auto", 1800, []]
    assert {chosen.sources[key] for key in locked} == {"locked"}
    assert chosen.stamp == "iso"
    assert prompt(box, box.project).out and box.rows("prompt") == []


def test_the_machines_own_value_for_an_agent_is_part_of_its_lock(box):
    machine(box, gap="1h", locked=["gap"], agents={"pi": {"gap": "2h"}})
    assert [load(box, agent).gap for agent in ("claude", "pi")] == [3600, 7200]


def test_config_shows_a_lock_and_refuses_a_change_with_the_reason(box):
    path = machine(box, ledger=False, locked=["ledger", "legder"])
    shown = config(box)
    assert re.search(r"ledger +false +locked", shown.out) and "'legder' to lock" in shown.err
    for flags in [], ["--agent", "pi"], ["--scope", "project"]:
        said = config(box, "ledger", "false", *flags, code=1).err
        assert "locked by this machine's policy" in said and str(path) in said
    assert not (box.home / ".config").exists()


def test_it_holds_after_the_model_leaves_the_project(box):
    box.write(box.project / ".timeaware.json", {"ledger": False})
    session = begun(box)
    session.folder = box.home
    session.run("ls")
    assert box.rows() == []
