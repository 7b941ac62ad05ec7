"""The hook as a process: whatever it meets, it exits 0 and prints a valid answer or nothing."""

import json
import os
import random
import subprocess
import sys

import pytest

from tests.support.sandbox import (
    MONDAY,
    MORE_TIME_FOR_LOCKS,
    OWN_LIMITS,
    WINDOWS,
    payload,
    posix_only,
)
from timeaware.runtime.base import files
from timeaware.runtime.base.durations import DAY

PROMPT = payload("claude/UserPromptSubmit")
FAILURE = payload("claude/PostToolUseFailure")
ODD_VALUES = (None, True, -1, 1e308, float("nan"), "", "\ud800", [], [[]], {}, {"a": None})


def note(box, sent=PROMPT, at=MONDAY, **environ):
    ran = box.hook("claude", stdin=sent, at=at, **environ)
    assert ran.err == "" and ran.out.isascii()
    return json.loads(ran.out)["hookSpecificOutput"]["additionalContext"] if ran.out else ""


def state_file(box):
    (path,) = box.state.glob("sessions/*.json")
    return path


@pytest.mark.parametrize(
    "junk", [b"", b"\xff\0junk", b"[]", b"null", b"{}", b'{"a":', b"[" * 100_000], ids=range(7)
)
def test_junk_is_met_with_silence_and_touches_no_session(box, junk):
    assert note(box, junk) == ""
    assert not (box.state / "sessions").exists()


def test_a_payload_over_the_limit_is_drained_and_skipped(box):
    with subprocess.Popen(
        box.hook_command("claude"), stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as hook:
        hook.stdin.write(json.dumps({**PROMPT, "prompt": "x" * 33 * 2**20}).encode())
        assert hook.communicate()[0] == b""
    assert hook.returncode == 0


@pytest.mark.parametrize("field", FAILURE)
def test_a_wrongly_typed_field_leaves_the_session_sound(box, field):
    note(box)
    for odd in random.Random(field).sample(ODD_VALUES, 3):
        note(box, {**FAILURE, field: odd})
    assert "1d since" in note(box, at=MONDAY + DAY)
    assert "NaN" not in json.dumps(box.rows())


@pytest.mark.parametrize(
    "session", ["../../escape", "a/b:c\0", "x" * 5000, "CON", "\ud800é"], ids=range(5)
)
def test_a_hostile_session_id_is_only_an_id(box, session):
    assert "Real time" in note(box, {**PROMPT, "session_id": session})
    assert len(state_file(box).name) == len("claude-0123456789ab.json")


def test_a_byte_order_mark_and_bad_bytes_are_read(box):
    assert "Real time" in note(
        box, b"\xef\xbb\xbf" * 2 + json.dumps(PROMPT).encode().replace(b"hello", b"\xe9")
    )


@pytest.mark.parametrize(
    "corrupt",
    [
        "",
        '{"v": 1, "rea',
        "[]",
        '{"readers": 3}',
        '{"seen": 3}',
        '{"last_activity": "x"}',
        '{"readers": {"": {}}, "turns": []}',
    ],
)
def test_corrupt_state_starts_afresh(box, corrupt):
    note(box)
    state_file(box).write_text(corrupt)
    assert note(box, at=MONDAY + 5).endswith("Real time.")


def test_a_newer_releases_state_is_left_alone(box):
    note(box)
    state_file(box).write_text('{"v": 2}')
    assert note(box, at=MONDAY + DAY) == ""
    assert state_file(box).read_text() == '{"v": 2}'
    assert "Upgrade timeaware" in box.hook("ledger", code=1).err


def test_with_a_newer_releases_settings_the_hook_does_nothing(box):
    box.configure(v=2, preset="every-turn")
    assert note(box) == note(box, b"junk") == "" and not box.state.exists()
    for command in "config", "ledger":
        assert "config.json: was written by a newer" in box.hook(command, code=1).err


def test_32_hooks_at_once_lose_no_row_and_give_one_stamp(box):
    hooks = []
    for number in range(32):
        sent = box.write(f"sent/{number}", payload("claude/PostToolUse", tool_use_id=f"t{number}"))
        with sent.open("rb") as stdin:
            command = box.hook_command("claude", limits=MORE_TIME_FOR_LOCKS)
            hooks.append(subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE))
    answers = []
    for hook in hooks:
        with hook:
            answers.append(hook.stdout.read())
    assert sum(map(bool, answers)) == 1
    assert len({row["tool_use_id"] for row in box.rows()}) == 32


def test_without_the_lock_it_is_silent_but_keeps_its_row(box):
    note(box)
    with files.Lock(str(state_file(box).with_suffix(".lock")), wait=0):
        assert note(box, FAILURE, MONDAY + DAY) == ""
    assert len(box.rows()) == 1


def test_a_repeated_delivery_is_dropped(box):
    for at in MONDAY, MONDAY + 2, MONDAY + 10:
        note(box, at=at)
    for at in MONDAY + 10, MONDAY + 70:
        note(box, FAILURE, at)
    assert (len(box.rows("prompt")), len(box.rows())) == (2, 1)


@posix_only
def test_a_full_disk_is_silent_and_the_note_stays_due(box):
    import resource

    note(box)
    full = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))  # noqa: E731
    ran = box.run(
        box.hook_command("claude"), PROMPT, environ={"TIMEAWARE_NOW": MONDAY + DAY}, preexec_fn=full
    )
    assert ran.out + ran.err == ""
    assert "1d since" in note(box, at=MONDAY + DAY)


def test_a_state_folder_that_cannot_be_made_is_silent(box):
    box.write(".local/state", "a file in the way")
    assert note(box) == ""


@pytest.mark.tools
@pytest.mark.parametrize("options", ["ro", "size=4k"])
def test_a_really_read_only_or_full_disk_is_silent(box, options):
    mount = (
        f'mount -t tmpfs -o {options} none "$HOME" && {{ yes 2>&- >"$HOME/fill"; }} 2>&-; exec "$@"'
    )
    ran = box.run(
        ["unshare", "--mount", "sh", "-c", mount, "-", *box.hook_command("claude")], PROMPT
    )
    assert ran.out + ran.err == ""


@pytest.mark.tools
def test_nothing_is_written_in_another_users_home(box):
    os.chown(box.home, 4242, 4242)
    assert note(box) == note(box, b"junk") == ""
    assert list(box.home.iterdir()) == []


def test_a_pause_invents_no_gap(box):
    note(box)
    assert note(box, at=MONDAY + DAY, TIMEAWARE_ENABLED="false") == ""
    assert note(box, at=MONDAY + DAY + 60) == "[timeaware] Tuesday 2026-12-15 22:51 -08:00"
    assert len(box.rows("prompt")) == 2


def test_nothing_private_is_stored_and_all_files_are_private(box):
    secrets = {"tool_input": {"command": "curl hunter2"}, "error": "hunter2", "prompt": "hunter2"}
    for sent in {**PROMPT, **secrets}, {**FAILURE, **secrets}, b"hunter2":
        note(box, sent, TIMEAWARE_DEBUG="true")
    stored = [path for path in box.state.rglob("*") if path.is_file()]
    assert {"debug.log", "errors.log"} < {path.name for path in stored}
    for path in stored:
        assert b"hunter2" not in path.read_bytes()
        assert WINDOWS or path.stat().st_mode & 0o777 == 0o600


def test_logs_are_capped(box):
    box.write(box.state / "errors.log", "x" * 70_000)
    note(box, b"junk")
    assert (box.state / "errors.log").stat().st_size < 1000


@posix_only
def test_the_local_zone_comes_from_tz(box):
    told = note(box, TIMEAWARE_TIMEZONE="local", TZ="Asia/Tokyo", TIMEAWARE_PRESET="every-turn")
    assert told == "[timeaware] 2026-12-15T15:50+09:00 Tue Asia/Tokyo"


def test_a_quiet_call_imports_nothing_heavy(box):
    note(box)
    command = [sys.executable, "-X", "importtime", *box.hook_command("claude")[1:]]
    listing = box.run(command, payload("claude/PostToolUse")).err
    imported = {line.rpartition("|")[2].strip() for line in listing.splitlines()}
    assert "_json" in imported
    assert not imported & {
        "typing",
        "dataclasses",
        "pathlib",
        "argparse",
        "zoneinfo",
        "subprocess",
        "shutil",
    }


def test_a_provider_that_reuses_a_call_id_hides_no_failure(box):
    note(box, FAILURE)
    assert "(2 times)" in note(box, {**FAILURE, "duration_ms": 99}, MONDAY + 20)


def test_a_payload_of_millions_of_values_is_skipped_unparsed(box):
    assert note(box, {**PROMPT, "more": [[]] * 300_000}) == ""
    assert "Real time" in note(box, {**PROMPT, "prompt": "plain words " * 300_000})


def test_it_ends_by_itself_when_its_input_never_does(box):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(box.hook_command("claude", limits=OWN_LIMITS), **pipes) as hook:
        assert hook.wait(timeout=60) == 0 and hook.stdout.read() == b""


@posix_only
def test_a_pipe_in_place_of_the_settings_is_named_and_not_waited_for(box):
    (box.home / ".config/timeaware").mkdir(parents=True)
    os.mkfifo(box.home / ".config/timeaware/config.json")
    assert note(box) == ""
    assert "config.json: is not a regular file" in box.hook("config").err


@posix_only
@pytest.mark.parametrize("home", ["-uHOME", "HOME="])
def test_with_no_home_variable_it_uses_the_home_that_it_lies_in(box, home):
    ran = box.run(["env", home, *box.hook_command("claude")], PROMPT)
    assert "Real time" in ran.out and len(box.rows("prompt")) == 1
