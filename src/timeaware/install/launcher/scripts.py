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

from .. import homes
from ..change import Change, Role, files_under, read, towards
from ..machine import Target
from ..record_format import MARKER
from ..records import store
from .hook_command import LAUNCHER, short_name

PACKAGE = "timeaware_runtime"
ZONE_DATABASES = ("/usr/share/zoneinfo/UTC", "/usr/lib/zoneinfo/UTC", "/etc/zoneinfo/UTC")
FALLBACKS = {
    "linux": "python=$(command -v python3)",
    # Without the developer tools, macOS' own python3 opens an install dialog.
    "macos": "{ python=$(command -v python3) && "
    '{ [ "$python" != /usr/bin/python3 ] || xcode-select -p >/dev/null; }; }',
}

IN_HOME = '"$HOME"/'
PYTHON_LINE = re.compile(
    rf"^python=(?P<in_home>{re.escape(IN_HOME)})?"
    r"""(?P<word>'[^'\n]*'(?:"'"'[^'\n]*')*|[^\s'"\\]+)$""",
    re.M,
)


def recorded_python(target: Target) -> str | None:
    line = PYTHON_LINE.search(_script(target))
    if not line:
        return None
    python, home = shlex.split(line["word"])[0], target.machine.home
    if line["in_home"]:
        return str(home / python)
    if target.is_system:
        return python
    # Beside version 1 records, it may lie in the home that this one was copied from.
    portable = homes.portable(Path(python), homes.former(home, target.records))
    return str(homes.expand(portable, home)) if portable.startswith("~") else python


def upgrades(target: Target) -> list[Change]:
    """Makes an older launcher name an interpreter in the home as today's does."""
    python = recorded_python(target)
    if not python or not (word := _for_shell(python, target)).startswith(IN_HOME):
        return []
    script = PYTHON_LINE.sub(lambda _: f"python={word}", _script(target))
    return towards(target.install / LAUNCHER, script.encode(), Role.LAUNCHER, 0o755)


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
    folder = Path(paths.users_folder(str(target.install), agent))
    return store.locate(target, folder, "*", MARKER)


def marker_changes(target: Target, agent: str, *, wanted: bool) -> list[Change]:
    """Markers say who needs the runtime. They lie beside it, so they outlast a lost receipt."""
    fields = {"records": target.portable(target.records), **target.about}
    return store.changes(marker(target, agent), fields if wanted else None, Role.MARKER)


def users(target: Target) -> list[Path]:
    """The markers still in force: a deleted project needs no runtime."""
    projects = {
        path: store.load(target, path, MARKER).get("project")
        for path in homes.markers(target.install)
    }
    return [
        path
        for path, project in projects.items()
        if project is None or os.path.isdir(target.from_portable(project))
    ]


def _script(target: Target) -> str:
    return (read(target.install / LAUNCHER) or b"").decode(errors="replace")


def _scripts(target: Target, python: str, runtime: str) -> dict[str, str]:
    start = (
        f"import sys; install = sys.argv.pop(1); sys.path.append(install + '/{runtime}'); "
        f"from {PACKAGE}.hook import main; main(install)"
    )
    # A system launcher runs for every user, so it must not take a program from their PATH.
    fallback = "false" if target.is_system else FALLBACKS.get(target.machine.os, "false")
    values = {"@START@": start, "@FALLBACK@": fallback, "@PYTHON@": _for_shell(python, target)}
    scripts = {LAUNCHER: _fill("launcher.sh", values)}
    if target.machine.os == "windows":  # The first one still serves projects, through Git Bash.
        values["@PYTHON@"] = _for_batch_file(python, target)
        scripts[f"{LAUNCHER}.cmd"] = _fill("launcher.cmd", values).replace("\n", "\r\n")
    return scripts


def _fill(name: str, values: dict[str, str]) -> str:
    return re.sub("@[A-Z]+@", lambda slot: values[slot[0]], resources.template(name))


def _for_shell(python: str, target: Target) -> str:
    portable = target.portable(Path(python))
    if portable.startswith("~/"):
        return IN_HOME + shlex.quote(portable.removeprefix("~/"))
    return shlex.quote(python)


def _for_batch_file(python: str, target: Target) -> str:
    """cmd reads a batch file in the console's code page, so only ASCII is safe in one."""
    portable = target.portable(Path(python))
    if portable.startswith("~/") and portable.isascii():
        return "%USERPROFILE%\\" + str(Path(portable.removeprefix("~/"))).replace("%", "%%")
    for path in python, short_name(python):
        if path.isascii():
            return path.replace("%", "%%")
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
