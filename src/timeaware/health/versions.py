"""Asks an agent for its version, and compares that with the versions in its manifest."""

import re
import subprocess
import tempfile
from pathlib import Path

from timeaware import __version__
from timeaware.install.agents import detect
from timeaware.install.agents.manifest import Manifest
from timeaware.install.finding import Finding, Findings
from timeaware.install.machine import Machine

VERSION = re.compile(r"\d{1,9}\.\d{1,9}\.\d{1,9}")
WAIT = 20


def findings(manifest: Manifest, machine: Machine) -> Findings:
    program = detect.binary(manifest, machine)
    if not (program and manifest.tested):
        return Findings()
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            moved = {manifest.scratch_variable: scratch} if manifest.scratch_variable else {}
            version = _ask(program, {**machine.environ, **moved})
    except (OSError, subprocess.TimeoutExpired):
        return Findings([Finding(f"{program} does not run", f"Install {manifest.name} again.")])
    if version is None:
        return Findings()
    if manifest.oldest and _numbers(version) < _numbers(manifest.oldest):
        fix = f"Upgrade it to {manifest.oldest} or later."
        return Findings([Finding(f"{manifest.name} {version} is too old", fix)])
    tested = VERSION.findall(manifest.tested)
    if _numbers(version)[0] in [_numbers(each)[0] for each in tested]:
        return Findings()
    problem = (
        f"{manifest.name} {version} is a major version that timeaware {__version__} "
        f"was not tested with (tested: {', '.join(tested)})"
    )
    fix = "Send it a prompt, and run doctor again. A later timeaware may know this version."
    return Findings(warnings=[Finding(problem, fix)])


def _ask(program: str, environ: dict[str, str]) -> str | None:
    answer = subprocess.run(
        [program, "--version"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=WAIT,
        env=environ,
        cwd=Path(program).parent,  # A program may load files from the folder that it starts in.
    )
    found = VERSION.search(answer.stdout.decode(errors="replace"))
    return found[0] if found else None


def _numbers(version: str) -> list[int]:
    return list(map(int, version.split(".")))
