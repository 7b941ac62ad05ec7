"""Chooses the Python that hooks run on: one that works, and will outlive our own environment."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from timeaware.runtime.base.errors import TimeawareError, usage_error

from ..machine import Machine, Target

PROBE = "import sys; assert sys.version_info >= (3, 9); import binascii, zlib; print('timeaware')"
SYSTEM = "/usr/bin/python3"
# On macOS /usr/bin/python3 is a stub that starts the first of these. We start it directly.
BEHIND_APPLES_STUB = (
    "/var/select/developer_dir/usr/bin/python3",
    "/var/db/xcode_select_link/usr/bin/python3",
    "/Applications/Xcode.app/Contents/Developer/usr/bin/python3",
    "/Library/Developer/CommandLineTools/usr/bin/python3",
)
HOMEBREW = ("/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew")
FIX = "Install Python 3.9 or later, or name one with --python PATH."


def choose(target: Target, given: str | None, recorded: str | None) -> str:
    machine = target.machine
    if target.is_system and machine.root:
        if given and not re.match(r"([A-Za-z]:)?[/\\]", given):
            raise usage_error("with --root, --python must be an absolute path", f"Try {SYSTEM}.")
        return given or recorded or SYSTEM  # An image's Python cannot be run from here.
    if given:
        found = shutil.which(os.path.expanduser(given), path=machine.environ.get("PATH"))
        path = unversioned(os.path.abspath(found)) if found else given
        if fault := why_unfit(path, target):
            raise TimeawareError(fault, FIX, given)
        return path
    if recorded and not why_unfit(recorded, target):
        return recorded
    for path in candidates(machine, getattr(sys, "_base_executable", sys.executable)):
        if not why_unfit(path, target):
            return path
    whose = " that belongs to root" if target.is_system else ""
    raise TimeawareError(f"found no lasting Python 3.9 or later{whose}", FIX)


def candidates(machine: Machine, our_base: str) -> Iterator[str]:
    paths = [] if machine.os == "windows" else [SYSTEM, *(f"{p}/bin/python3" for p in HOMEBREW)]
    on_path = map(machine.program, ("python3", "python"))
    # On 3.10 a venv names itself as its base, and only its link tells the real one.
    for path in dict.fromkeys(
        [*paths, our_base, os.path.realpath(our_base), *filter(None, on_path)]
    ):
        if not _is_throwaway(path) and not _is_stub(path, machine):
            yield unversioned(path)


def program_of(path: str, machine: Machine) -> str | None:
    """The program that a launcher naming this path would start, or None."""
    is_apples = machine.os == "macos" and path == SYSTEM
    return next(filter(os.path.isfile, BEHIND_APPLES_STUB if is_apples else [path]), None)


def unversioned(path: str) -> str:
    """The path by Homebrew's stable link, since an upgrade deletes a version's own folder."""
    return re.sub(r"/Cellar/([^/]+)/[^/]+/", r"/opt/\1/", path)


def why_unfit(path: str, target: Target) -> str | None:
    program = program_of(path, target.machine)
    if not program or not target.portable(Path(path)).isprintable():
        return "there is no such program"
    if target.is_system and target.machine.os != "windows" and not _is_roots(Path(path)):
        return "every user's hooks would run it, but it is not root's alone, or not open to all"
    import subprocess  # Late, since status does not need it.

    try:
        probe = [program, "-I", "-S", "-B", "-c", PROBE]
        result = subprocess.run(probe, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return "it does not run"
    works = result.stdout.strip() == b"timeaware"
    return None if works else "it is not a working Python 3.9 or later"


def _is_throwaway(path: str) -> bool:
    import tempfile

    folders = Path(path).parents
    in_venv = any((folder / "pyvenv.cfg").exists() for folder in folders[:2])
    in_cache = any(folder.name.lower() in (".cache", "cache", "caches") for folder in folders)
    return in_venv or in_cache or Path(tempfile.gettempdir()) in folders


def _is_stub(path: str, machine: Machine) -> bool:
    """Whether a path is a stub that opens a store or an install dialog when run."""
    if machine.os == "macos" and path == SYSTEM:
        return program_of(path, machine) is None
    return "windowsapps" in path.lower()


def _is_roots(path: Path) -> bool:
    steps = (step.stat() for each in (path, path.resolve()) for step in (each, *each.parents))
    return all(step.st_uid == 0 and step.st_mode & 0o003 == 0o001 for step in steps)
