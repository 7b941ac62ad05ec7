"""Which release installed the hooks. Most commands check that, so this module imports little."""

import hashlib
import os
import re
from collections.abc import Iterator
from functools import cache

from timeaware import __version__, resources
from timeaware.runtime.base import paths
from timeaware.runtime.base.errors import TimeawareError

LAUNCHER = "timeaware-hook"
QUERIES = "plugin-queries"
# Every later release must keep this line in its launcher. Releases before 0.3 have none.
WRITER = re.compile(r"^# Written by timeaware (\d[\w.+]{0,40})\.$", re.M)
RUNTIME = re.compile(r"\bruntime-[0-9a-f]{12}")
PLUGINS_VERSION = re.compile(r"^launcher=.*/(\d[\w.+]{0,40})/launcher\.sh", re.M)


@cache
def runtime_name() -> str:
    """The runtime folder's name, from its content, so that two builds of one version differ."""
    named = (name.encode() + content for name, content in resources.runtime_sources().items())
    return "runtime-" + hashlib.sha256(b"\0".join(named)).hexdigest()[:12]


def is_later(version: str, than: str = __version__) -> bool:
    return _numbers(version) > _numbers(than)


def refuse_if_later(install: object, *, is_system: bool) -> None:
    """Refuses to change a later release's install, whose entries we might miss or double."""
    path = os.path.join(str(install), LAUNCHER)
    if is_later(writer := _writer(script_text(path))):
        problem = f"was written by timeaware {writer}, and this is {__version__}"
        raise TimeawareError(f"{problem}, so nothing was changed", _way_back(is_system), path)


def notices() -> Iterator[str]:
    """Yields a notice for each install whose hooks are not this package's."""
    own = os.path.join(paths.home(), paths.USER_INSTALL)
    for install, is_system in (own, False), (paths.SYSTEM_INSTALL, True):
        launcher = script_text(os.path.join(install, LAUNCHER))
        hooks = "this machine's hooks" if is_system else "your hooks"
        if not (runtime := RUNTIME.search(launcher)):
            yield from _of_plugin(install)
        elif is_later(writer := _writer(launcher)):
            yield f"{hooks} are of {writer}, and this is {__version__}. {_way_back(is_system)}"
        elif (writer, runtime[0]) != (__version__, runtime_name()):
            how = "are of another build than" if writer == __version__ else "are older than"
            run = "Its administrator must run" if is_system else "Run"
            fix = f"{run}: timeaware setup{_scope_flag(is_system)}"
            yield f"{hooks} {how} this package, and may not do what it says. {fix}"


def _of_plugin(install: str) -> Iterator[str]:
    found = PLUGINS_VERSION.search(script_text(os.path.join(install, QUERIES)))
    if found and is_later(__version__, than=found[1]):
        fix = "Run: claude plugin update timeaware@timeaware"
        yield f"Claude Code last ran the plugin {found[1]}, which is older than this package. {fix}"


def _way_back(is_system: bool) -> str:
    uninstall = f"timeaware uninstall{_scope_flag(is_system)}"
    return f"Upgrade timeaware. To go back instead, first run `{uninstall}` with the later one."


def _scope_flag(is_system: bool) -> str:
    return " --scope system" if is_system else ""


def _writer(launcher: str) -> str:
    found = WRITER.search(launcher)
    return found[1] if found else "0"


def script_text(path: str) -> str:
    """A script's text, or nothing if it cannot be read, which status and doctor report."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(2**16)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]
