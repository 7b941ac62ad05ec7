"""What we tell people to add to their own files is harmless once we are gone."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.sandbox import REPOSITORY, posix_only
from tests.support.tools import tool
from timeaware.install.planning.status_line import how_to_combine

from .places import Place

pytestmark = posix_only
OLD = 'sh "$HOME/.local/share/timeaware/timeaware-hook" statusline'
PAYLOAD = {"session_id": "s"}


def with_own_line(box, command, agent="claude"):
    slot = {"statusLine": {"type": "command", "command": command}}
    place = Place(box, agent)
    box.write(place.folder / "settings.json", slot)
    return place


@pytest.mark.parametrize("source", ["setup", "manual"])
def test_a_status_line_with_our_advice_in_it_outlives_us(box, source):
    place = with_own_line(box, "bash ~/mine.sh")
    warnings = place.setup("--status-line", "--json").agent("claude")["warnings"]
    manual = (REPOSITORY / "docs/deadlines-and-the-status-line.md").read_text(encoding="utf-8")
    advised = re.search(r'sh ".*" statusline.*', warnings[0] if source == "setup" else manual)[0]
    script = box.write("mine.sh", f"set -eo pipefail\necho mine\ncat | {advised}\n")
    assert re.fullmatch(r"mine\n.*\d\d:\d\d.*\n?", box.run(["bash", script], PAYLOAD).out)
    assert "mine.sh" not in place.uninstall().said
    assert box.run(["bash", script], PAYLOAD) == (0, "mine\n", "")


@pytest.mark.parametrize(
    ("command", "file", "text"),
    [
        ("~/mine.sh", "mine.sh", f"#!/bin/sh\ncat | {OLD}\n"),
        ('bash "$HOME/my line.sh" --wide', "my line.sh", f"# {OLD}\r\n{OLD}\r\n"),
        ("sh ${HOME}/mine.sh|cat", "mine.sh", "echo mine\ntimeaware statusline"),
        ("npx -y ccstatusline@latest", ".config/ccstatusline/settings.json", {"commandPath": OLD}),
    ],
)
@pytest.mark.parametrize("agent", ["claude", "copilot"])
def test_uninstall_names_the_line_that_has_the_old_command(box, agent, command, file, text):
    place, path = with_own_line(box, command, agent), box.write(file, text)
    before = path.read_bytes()
    place.setup()
    (warning,) = place.uninstall("--json").agent(agent)["warnings"]
    assert warning.startswith(f"{path}: line 2 calls our status line")
    assert path.read_bytes() == before


def test_uninstall_finds_the_old_command_in_the_settings_themselves(box):
    place = with_own_line(box, f"echo mine / /dev/null {'long' * 100} \0; {OLD}")
    place.setup()
    assert "settings.json: line 4 calls our" in box.timeaware("uninstall", "--yes").said


@pytest.mark.tools
@pytest.mark.parametrize(("index", "shell"), [(1, "/bin/bash"), (2, "powershell/bin/pwsh")])
def test_the_lines_for_windows_answer_and_then_do_nothing(box, index, shell):
    """These are the shells' Linux builds, so the POSIX launcher stands in for the batch file."""
    place = Place(box, "claude")
    place.setup()
    batch_file = box.launcher.rename(f"{box.launcher}.cmd")
    windows = replace(place.target, machine=replace(place.target.machine, os="windows"))
    line = how_to_combine(Path("settings.json"), windows).fix.splitlines()[index]
    script = f"$payload = $input | Out-String; {line}" if index == 2 else line
    command = [tool(shell), box.write("mine.ps1", script)]
    environ = {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    assert re.search(r"\d\d:\d\d", box.run(command, PAYLOAD, environ=environ).out)
    batch_file.unlink()
    assert box.run(command, PAYLOAD, environ=environ) == (0, "", "")


@pytest.mark.tools
@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_the_line_for_completion_works_and_then_does_nothing(box, shell):
    examples = box.timeaware("completion", "--help").out
    line = re.search(f".*timeaware completion {shell}.*", examples)[0]
    program = box.program("timeaware", f'exec {box.python} -m timeaware "$@"')
    listing = {"bash": "complete -p timeaware", "fish": "complete -c timeaware"}[shell]
    assert "timeaware" in box.run([tool(f"/bin/{shell}"), "-c", f"{line}; {listing}"]).out
    program.unlink()
    assert box.run([tool(f"/bin/{shell}"), "-c", line]) == (0, "", "")
