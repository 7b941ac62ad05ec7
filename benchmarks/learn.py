"""`learn` against release 0.3's, over four times the transcripts, and run again.

LEARN_RECORDINGS may name a folder of real transcripts, laid out as Claude Code's `projects`.
Release 0.3 is taken from git's history.
"""

import os
import resource
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.learning.transcripts import Claude
from timeaware.runtime.base.durations import DAY

from .measure import GIVEN, NUMBERS, medians, seconds

MEGABYTES = int(GIVEN.get("LEARN_MEGABYTES", "200"))  # 1000 is a heavy month.
RECORDINGS = GIVEN.get("LEARN_RECORDINGS")
CHECKOUT, RELEASE_0_3 = Path(__file__).parents[1], "9ac2213"
LIST = """
import glob, os, sys
import timeaware.learning.run, timeaware.ui.learnt
list(map(os.stat, glob.glob(sys.argv[1] + "/projects/*/*.jsonl")))
"""
COMMANDS = ("make test 2>&1 | tail -20", "git diff --stat && git status", "pytest -k case{}")
OUTPUT = "src/app/module.py:12: a line of a listing, or of a test's output\n" * 90


def fill(box, folder, megabytes):
    """Sessions of about 2 MB, with a call to each 14 kB, as in public recordings."""
    size, number = 0, 0
    while size < megabytes * 10**6:
        number += 1
        claude = Claude(box, f"{folder.name}-{number}", now=time.time() - 20 * DAY + number * 1000)
        for turn in range(10):
            claude.prompt()
            for call in range(15):
                if call % 3:
                    read = claude.ask(str(call), tool="Read")
                    claude.answer(read, 0.1, OUTPUT, toolUseResult={"file": {"content": OUTPUT}})
                else:
                    claude.run(COMMANDS[call // 3 % 3].format(turn), 5, OUTPUT)
                for _ in range(4):
                    claude.row("progress", data={"type": "hook_progress", "command": "callback"})
            claude.stop()
        size += claude.path.stat().st_size
    (box.home / ".claude").rename(folder)


def time_and_memory(command, **environ):
    """The memory is that of all its processes together, at their peak."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=os.environ | environ, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.1)
    assert process.returncode == 0
    return time.perf_counter() - started, peak / 10**6


def release_0_3(folder):
    """Returns a folder for PYTHONPATH, compiled as an installed package would be."""
    folder.mkdir()
    archive = subprocess.check_output(["git", "-C", CHECKOUT, "archive", RELEASE_0_3])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "src"], check=True)
    return str(folder / "src")


def against(earlier, box, transcripts):
    """Our processor time over that of the source in `earlier`, with each one's workers."""

    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def afresh(**environ):
        # A new folder, since ext4 is slow to make files where many have just been deleted.
        environ["TIMEAWARE_STATE_DIR"] = str(box.folder / f"state{next(NUMBERS)}")
        before = used()
        environ |= {"CLAUDE_CONFIG_DIR": str(transcripts), "TIMEAWARE_RETENTION": "3650d"}
        seconds(box.command("learn", "claude"), **environ)
        return used() - before

    took = medians(7, now=afresh, earlier=lambda: afresh(PYTHONPATH=earlier))
    return took["now"] / took["earlier"]


def run(box):
    learn, memory = box.command("learn", "claude"), []
    few, many = box.folder / "few", box.folder / "many"
    fill(box, few, MEGABYTES // 4)
    fill(box, many, MEGABYTES)

    def afresh(folder):
        shutil.rmtree(box.state, ignore_errors=True)
        took, peak = time_and_memory(learn, CLAUDE_CONFIG_DIR=str(folder))
        memory.append(peak)
        return took

    took = medians(
        3,
        few=lambda: afresh(few),
        many=lambda: afresh(many),
        again=lambda: seconds(learn, CLAUDE_CONFIG_DIR=str(many)),
        listing=lambda: seconds([sys.executable, "-c", LIST, many]),
    )
    earlier = release_0_3(box.folder / "0.3")
    yield f"learn {MEGABYTES} MB: processor time against 0.3's", against(earlier, box, many), 0.5
    if RECORDINGS:
        (real := box.folder / "real").mkdir()
        (real / "projects").symlink_to(RECORDINGS)
        yield (
            "learn real recordings: processor time against 0.3's",
            against(earlier, box, real),
            0.5,
        )
    yield "learn, four times the transcripts: time", took["many"] / took["few"], 4.4
    yield f"learn {MEGABYTES} MB: megabytes of memory, in all its processes", max(memory), 300
    yield "learn again, against starting and listing files", took["again"] / took["listing"], 2
