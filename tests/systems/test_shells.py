"""The commands that we write, through each shell that may be given them."""

import json
from dataclasses import replace

import pytest

from tests.install.places import AGENTS, Place
from tests.support.tools import tool
from timeaware.install.agents import manifest
from timeaware.install.launcher import hook_command

pytestmark = pytest.mark.tools
WITH_COMMANDS = [agent for agent in AGENTS if manifest.load(agent).command]
POWERSHELL = {
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "POWERSHELL_TELEMETRY_OPTOUT": "1",
    "POWERSHELL_UPDATECHECK": "Off",
}


@pytest.mark.parametrize("shell", ["dash", "bash", "zsh", "fish"])
@pytest.mark.parametrize("agent", WITH_COMMANDS)
def test_a_posix_command_answers_and_is_silent_without_the_launcher(box, agent, shell):
    box.move_home("José O'Neil $x")
    place = Place(box, agent, "project")
    place.setup()
    entry = next(iter(place.entries().values()))
    command = [tool(f"/bin/{shell}"), "-c", entry.get("command") or entry["bash"]]
    assert "Real time" in json.dumps(box.run(command, place.manifest.probe).json)
    box.launcher.unlink()
    assert box.run(command, place.manifest.probe) == (0, "", "")


@pytest.mark.parametrize("scope", ["user", "project"])
def test_cursors_command_takes_a_here_document(box, scope):
    place = Place(box, "cursor", scope)
    place.setup()
    command = next(iter(place.entries().values()))["command"]
    assert (
        "Real time"
        in box.run(["sh", "-c", f"{command} <<'END'\n{json.dumps(place.manifest.probe)}\nEND"]).out
    )


@pytest.mark.parametrize("home", ["plain", "José O'Neil & (co)"])
@pytest.mark.parametrize(
    ("agent", "shell"), [("claude", "bash"), *((agent, "pwsh") for agent in WITH_COMMANDS)]
)
def test_a_windows_command_answers_and_cannot_block_without_the_launcher(box, agent, shell, home):
    """These are the shells' Linux builds, so the POSIX launcher stands in for the batch file."""
    box.move_home(home)
    place = Place(box, agent)
    place.setup()
    batch_file = box.launcher.rename(f"{box.launcher}.cmd")
    windows = replace(place.target, machine=replace(place.target.machine, os="windows"))
    line = hook_command.forms(place.manifest.command, windows, place.hooks.events[0])["{windows}"]
    assert hook_command.is_ours({"command": line}, place.manifest.command)
    powershell = [tool("powershell/bin/pwsh"), "-NoProfile", "-NonInteractive", "-Command"]
    command = [*(powershell if shell == "pwsh" else ["bash", "-c"]), line]
    assert "Real time" in json.dumps(
        box.run(command, place.manifest.probe, environ=POWERSHELL).json
    )
    batch_file.unlink()
    ran = box.run(command, place.manifest.probe, code=None, environ=POWERSHELL)
    # Only an exit of 2 blocks these two, and their command must also suit cmd.
    assert ran.code in ((0, 1) if agent in ("codex", "qwen") else (0,)) and ran.out == ""


def in_powershell(box, line, stdin=b""):
    command = [tool("powershell/bin/pwsh"), "-NoProfile", "-NonInteractive", "-Command", line]
    return box.run(command, stdin, environ=POWERSHELL)


def test_a_codex_project_has_a_command_for_a_teammate_on_windows(box):
    place = Place(box, "codex", "project")
    place.setup()
    line = next(iter(place.entries().values()))["commandWindows"]
    assert "||" not in line and str(box.home) not in line  # PowerShell 5.1 has no ||.
    assert in_powershell(box, line, place.manifest.probe) == (0, "", "")
    box.launcher.rename(f"{box.launcher}.cmd")
    assert "Real time" in in_powershell(box, line, place.manifest.probe).out


@pytest.mark.parametrize("agent", ["claude", "gemini", "cursor"])
def test_a_projects_one_command_also_serves_a_teammate_with_no_git_bash(box, agent):
    box.move_home("José O'Neil & (co)")
    place = Place(box, agent, "project")
    place.setup()
    line, probe = next(iter(place.entries().values()))["command"], place.manifest.probe
    if agent == "cursor":  # As its SDK 1.5.3 wraps a command.
        sent = box.write(box.project / "sent", json.dumps(probe))
        line = f"Get-Content -LiteralPath '{sent}' -Raw -Encoding UTF8 | & {{ $input | {line} }}"
        probe = b""
    assert in_powershell(box, line, probe) == (0, "", "")
    box.launcher.rename(f"{box.launcher}.cmd")
    ran = in_powershell(box, line, probe)
    assert "Real time" in json.dumps(ran.json) and not ran.err
    # PowerShell 5.1 has neither || nor &&, so they may stand only in a string.
    parse = "$t = $null; $null = [Management.Automation.Language.Parser]::ParseInput("
    kinds = in_powershell(
        box, f"{parse}[Console]::In.ReadToEnd(), [ref]$t, [ref]$null); $t.Kind", line.encode()
    )
    assert "Try" in kinds.out.split() and not {"OrOr", "AndAnd"} & set(kinds.out.split())


def test_cursors_windows_command_takes_a_pipe_and_hides_an_exit_of_2(box):
    place = Place(box, "cursor")
    place.setup()
    batch_file = box.launcher.rename(f"{box.launcher}.cmd")
    windows = replace(place.target, machine=replace(place.target.machine, os="windows"))
    line = hook_command.forms(place.manifest.command, windows, "stop")["{windows}"]
    wrapped = f"'{json.dumps(place.manifest.probe)}' | & {line}; exit $LASTEXITCODE"
    assert "Real time" in in_powershell(box, wrapped).out
    batch_file.write_text("#!/bin/sh\nexit 2\n")
    assert in_powershell(box, wrapped).code == 0


COMPLETE = {
    "bash": 'eval "$(timeaware completion bash)"; COMP_WORDS=(timeaware setup cl); COMP_CWORD=2; '
    '$(complete -p timeaware | grep -o "_shtab[a-z_]*") 2>/dev/null; echo "${COMPREPLY[@]}"',
    "zsh": "timeaware completion zsh >script && zsh -n script && grep -o claude script",
    "fish": "timeaware completion fish | source; complete -C 'timeaware setup cl'",
}


@pytest.mark.parametrize("shell", COMPLETE)
def test_completion_knows_the_agents(box, shell):
    box.program("timeaware", f'exec {box.python} -m timeaware "$@"')
    assert box.run([tool(f"/bin/{shell}"), "-c", COMPLETE[shell]]).out.split()[0] == "claude"
