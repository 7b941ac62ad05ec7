"""No stored hash confirms a guess at a command, a prompt, an output, a file or a forgotten name."""

import gzip
import re
import stat

import pytest

from tests import homes
from tests.learning import stored, transcripts
from tests.runtime.claude_session import begun
from tests.support.sandbox import MONDAY, posix_only
from timeaware.runtime.base.values import digest

PIN = "echo 482913 | sudo -S apt-get update"
HASH = r"(?<![\w-])[0-9a-f]{12}(?:[0-9a-f]{4})?\b"


def all_stored(box):
    contents = (
        gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        for folder in ("sessions", "projects")
        for path in box.state.glob(f"{folder}/**/*.*")
    )
    return b"\n".join(contents).decode()


def work(box):
    box.write(box.project / "secret.txt", "482913")
    session = begun(box)
    session.run(PIN, took=3, output="482913")
    session.run("pytest -k 482913", took=40, output="FAILED a.py - 482913\n1 failed in 40s", code=1)
    session.run("make check", took=40)
    session.use("Read", "secret.txt")
    session.send("PermissionRequest", 1, tool_name="Bash", tool_input={"command": PIN})
    session.send("Stop", 1, session_crons=[{"prompt": "482913"}])
    box.hook("durations", "--forget", "make check")
    return set(re.findall(HASH, all_stored(box)))


def test_the_same_work_leaves_no_hash_in_common_in_two_homes(box):
    first = work(box)
    box.move_home("another home")
    # The path of a file that was read may be kept, so its hash hides nothing.
    assert len(first) > 15 and first & work(box) == {digest(str(box.project / "secret.txt"))}


@posix_only
def test_the_key_is_private_apart_from_the_rows_and_made_only_at_first_use(box):
    box.timeaware("setup", "claude", "--yes")
    box.timeaware("ledger")
    key = box.state / "key.json"
    assert not key.exists()
    begun(box).run(PIN)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert re.search("[0-9a-f]{64}", key.read_text())[0] not in all_stored(box)


def test_equal_calls_still_have_equal_hashes(box):
    session = begun(box)
    for command in PIN, "ls", PIN:
        session.run(command)
    assert len(session.calls("--args-hash", session.calls()[0]["args_hash"])) == 2


@pytest.mark.parametrize("damage", [None, b"", b'{"v": 1, "key": 7}'])
def test_with_the_key_lost_rows_and_times_stay_and_nothing_is_learnt_twice(
    box, monkeypatch, damage
):
    monkeypatch.setenv("TIMEAWARE_NOW", str(MONDAY))
    parent = transcripts.Claude(box)
    for _ in range(3):
        parent.turn("make test X=1")
    parent.fork(box, "fork").turn("make test X=1")
    assert stored.learn(box)["calls"] == 4
    rows, times = stored.rows(box, None), box.timeaware("durations", "--json").json
    key = box.state / "key.json"
    key.unlink() if damage is None else key.write_bytes(damage)
    stored.forget_what_was_read(box)
    assert stored.learn(box)["calls"] == 0
    assert (stored.rows(box, None), box.timeaware("durations", "--json").json) == (rows, times)


@posix_only
@pytest.mark.parametrize("release", homes.RELEASES)
@pytest.mark.parametrize("by", ["setup", "prompt"])
def test_the_plain_hashes_of_each_release_are_keyed(box, monkeypatch, release, by):
    monkeypatch.setenv("TIMEAWARE_NOW", str(homes.ASKED))
    home = homes.of_release(box, release).unpack()
    rows = [row for ledger in home["ledgers"].values() for row in ledger]
    plain = {row.get(field) for row in rows for field in ("args_hash", "part")} - {None}
    plain.add(digest("cargo fmt"))
    shown = "".join(box.timeaware("ledger", "--session", s, "--json").out for s in home["ledgers"])
    assert plain & set(re.findall(HASH, all_stored(box)))
    assert not plain & set(re.findall(HASH, shown))
    times = box.timeaware("durations", "--json").json
    if by == "setup":
        box.timeaware("setup", "--yes")
    else:
        begun(box, now=homes.ASKED)
    assert not plain & set(re.findall(HASH, all_stored(box)))
    assert box.timeaware("durations", "--json").json == times
