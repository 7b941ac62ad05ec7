"""A command that we advise runs in the shell that it was printed to."""

import os
import re
import sys

import pytest

from tests.support.sandbox import posix_only
from timeaware import cli
from timeaware.runtime.base import advice

SCRIPT = "import sys\nfrom timeaware.__main__ import main\nsys.exit(main())\n"


def installed_in(box, folder):
    """The script that an installer writes."""
    script = box.write(folder / "timeaware", f"#!{sys.executable}\n{SCRIPT}")
    script.chmod(0o755)
    return script


@posix_only
@pytest.mark.parametrize("folder", [".venv/bin", "it's mine/bin", "../else where"])
def test_off_the_path_each_command_is_given_in_full(box, monkeypatch, folder):
    monkeypatch.setenv("COLUMNS", "50")
    box.program("timeaware", "exit 9")  # another release's
    script = installed_in(box, box.home / folder)
    box.write(".claude/settings.json", {})
    runs = [["setup", "--yes"], [], ["timeline"], ["sesions"], ["config", "gpa"], ["--help"]]
    printed = [box.run([script, *words], code=None) for words in runs]
    for ran, ending in zip(
        printed,
        [
            "config timezone Europe/Paris",
            "--help",
            "sessions",
            "--help",
            "config",
            "COMMAND --help",
        ],
        strict=True,
    ):
        command = re.search(
            rf"(?m)(?:: |^ +|`)([~/][^`:\n]*timeaware) {ending}", ran.out + ran.err
        )[1]
        assert box.run(["sh", "-c", f"{command} --version"]).out.startswith("timeaware 0.")
    assert re.search(r"/timeaware doctor --live$", printed[0].out, re.M)


@posix_only
def test_on_the_path_the_name_is_enough_unless_uv_put_it_there(box):
    script = installed_in(box, box.home / "tool/bin")
    os.symlink(script, box.bin / "timeaware")
    assert "`timeaware config`" in box.run(["timeaware", "config", "gpa"], code=2).err
    by_uv = box.run([script, "config", "gpa"], code=2, environ={"UV": "/bin/uv"})
    assert "`~/tool/bin/timeaware config`" in by_uv.err


@posix_only
def test_the_launcher_advises_itself_where_the_package_is_off_the_path(box):
    box.timeaware("setup", "claude", "--yes")
    launcher = box.install / "timeaware-hook"
    advised = re.search("`(.*)`", box.run([launcher, "config", "gpa"], code=2).err)[1]
    assert "retention" in box.run(["sh", "-c", advised]).out
    assert "run: timeaware uninstall" in box.run([launcher, "uninstall"], code=1).err
    box.program("timeaware", "exit 0")
    assert "`timeaware config`" in box.run([launcher, "config", "gpa"], code=2).err


def test_a_module_is_advised_as_it_was_started(box):
    assert " -m timeaware config`" in box.spawn("config", "gpa", code=2).err


@pytest.mark.parametrize(
    "text",
    [
        "Each user runs: timeaware learn",
        "Its administrator must run: timeaware setup --scope system",
        "first run `timeaware uninstall` with the later one",
        "error: timeaware cannot read this",
        "~/notes/my timeaware setup/a.txt",
    ],
)
def test_other_text_and_advice_for_others_stay(monkeypatch, text):
    monkeypatch.setattr(advice, "program", lambda: "~/bin/timeaware")
    assert (
        advice.runnable(f"{text}. Run: timeaware doctor") == f"{text}. Run: ~/bin/timeaware doctor"
    )


def test_every_command_that_is_typed_by_hand_can_be_advised():
    assert set(cli.COMMANDS) - set(advice.COMMANDS.split()) == {"completion", "statusline"}
