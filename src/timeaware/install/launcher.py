"""Plans the launcher and the copy of the runtime that it starts."""

import hashlib
import io
import os
import re
import shlex
from functools import cache
from pathlib import Path

from timeaware import resources
from timeaware.runtime.base import clock, paths
from timeaware.runtime.base.errors import TimeawareError

from .change import Change, Role, files_under, read, towards
from .hook_command import LAUNCHER, short_name
from .machine import Target
from .receipt import read_record, record

PACKAGE = "timeaware_runtime"
ZONE_DATABASES = ("/usr/share/zoneinfo/UTC", "/usr/lib/zoneinfo/UTC", "/etc/zoneinfo/UTC")
FALLBACKS = {
    "linux": "python=$(command -v python3)",
    # Without the developer tools, macOS' own python3 opens an install dialog.
    "macos": "{ python=$(command -v python3) && "
    '{ [ "$python" != /usr/bin/python3 ] || xcode-select -p >/dev/null; }; }',
}


def recorded_python(target: Target) -> str | None:
    line = re.search(r"^python=('[^'\n]*'(?:\"'\"'[^'\n]*')*|[^\s'\"\\]+)$", _script(target), re.M)
    return shlex.split(line[1])[0] if line else None


def runtime_folder(target: Target) -> Path:
    """Named for its content, so that no hook ever sees two versions mixed."""
    sources = _runtime_files(target.machine.os)
    digest = hashlib.sha256(
        b"\0".join(name.encode() + content for name, content in sources.items())
    )
    return target.install / f"runtime-{digest.hexdigest()[:12]}"


def install(target: Target, python: str) -> list[Change]:
    name = runtime_folder(target).name
    changes = []
    for relative, content in _runtime_files(target.machine.os).items():
        changes += towards(target.install / name / PACKAGE / relative, content, Role.RUNTIME)
    # Hooks may be running from the one that the launcher names now, so that stays for one upgrade.
    if name not in (script := _script(target)):
        for old in target.install.glob("runtime-*"):
            if old.name != name and old.name not in script:
                changes += _deletions(old, Role.RUNTIME)
    for file_name, script in _scripts(target, python, name).items():
        changes += towards(target.install / file_name, script.encode(), Role.LAUNCHER, 0o755)
    return changes


def remove(target: Target) -> list[Change]:
    scripts = [target.install / LAUNCHER, target.install / f"{LAUNCHER}.cmd"]
    changes = [change for path in scripts for change in towards(path, None, Role.LAUNCHER)]
    for folder in [*target.install.glob("runtime-*"), target.install / "users"]:
        changes += _deletions(folder, Role.RUNTIME)
    return changes


def marker(target: Target, agent: str) -> Path:
    return Path(paths.users_folder(str(target.install), agent), target.key)


def marker_changes(target: Target, agent: str, *, wanted: bool) -> list[Change]:
    """Markers say who needs the runtime. They lie beside it, so they outlast a lost receipt."""
    about = {"records": target.portable(target.records)}
    if target.scope == "project":
        about["project"] = str(target.machine.project.resolve())
    return towards(marker(target, agent), record(about) if wanted else None, Role.MARKER)


def users(target: Target) -> list[Path]:
    """The markers still in force: a deleted project needs no runtime."""
    markers = [
        path for path in files_under(target.install / "users") if not path.name.startswith(".")
    ]
    return [path for path in markers if os.path.isdir(str(read_record(path).get("project", ".")))]


def _script(target: Target) -> str:
    return (read(target.install / LAUNCHER) or b"").decode(errors="replace")


def _scripts(target: Target, python: str, runtime: str) -> dict[str, str]:
    start = (
        f"import sys; install = sys.argv.pop(1); sys.path.append(install + '/{runtime}'); "
        f"from {PACKAGE}.hook import main; main(install)"
    )
    # A system launcher runs for every user, so it must not take a program from their PATH.
    fallback = "false" if target.is_system else FALLBACKS.get(target.machine.os, "false")
    values = {"@START@": start, "@FALLBACK@": fallback, "@PYTHON@": shlex.quote(python)}
    scripts = {LAUNCHER: _fill("launcher.sh", values)}
    if target.machine.os == "windows":  # The first one still serves projects, through Git Bash.
        values["@PYTHON@"] = _for_batch_file(python, target.machine.home)
        scripts[f"{LAUNCHER}.cmd"] = _fill("launcher.cmd", values).replace("\n", "\r\n")
    return scripts


def _fill(name: str, values: dict[str, str]) -> str:
    return re.sub("@[A-Z]+@", lambda slot: values[slot[0]], resources.template(name))


def _for_batch_file(python: str, home: Path) -> str:
    """cmd reads a batch file in the console's code page, so only ASCII is safe in one."""
    for path in python, short_name(python):
        if path.isascii():
            return path.replace("%", "%%")
    rest = str(Path(python).relative_to(home)) if Path(python).is_relative_to(home) else python
    if rest.isascii():
        return "%USERPROFILE%\\" + rest.replace("%", "%%")
    fix = "Name another with --python PATH."
    raise TimeawareError("a batch file cannot name this path, since it is not ASCII", fix, python)


@cache
def _runtime_files(operating_system: str) -> dict[str, bytes]:
    folder = resources.PACKAGE / "runtime"
    sources = {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in sorted(folder.rglob("*.py"))
    }
    if operating_system == "windows" or not any(map(os.path.exists, ZONE_DATABASES)):
        sources[clock.BUNDLED_ZONES] = _zone_archive()
    return sources


def _zone_archive() -> bytes:
    """The tzdata package as one importable file, with the same bytes every time."""
    import zipfile

    import tzdata

    folder, content = Path(tzdata.__file__).parent, io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path in files_under(folder):
            if path.suffix != ".pyc":
                name = path.relative_to(folder.parent).as_posix()
                archive.writestr(zipfile.ZipInfo(name), path.read_bytes())
    return content.getvalue()


def _deletions(folder: Path, role: Role) -> list[Change]:
    return [change for path in files_under(folder) for change in towards(path, None, role)]
