"""The plugin's slow path: does what setup would, with the standard library, and then runs the hook.

Claude Code owns the plugin's folder, and replaces it at an update. So the runtime is copied and
compiled in the plugin's data folder, which Claude Code deletes with the plugin. Hooks run at the
same time and may be killed, so each write is whole, and the next session finishes the job.
"""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).absolute().parents[1]
sys.path.append(str(ROOT / "src"))
sys.dont_write_bytecode = True  # The plugin's folder is only read.

from timeaware.runtime import LAUNCHER_COMMANDS  # noqa: E402
from timeaware.runtime.base import paths  # noqa: E402

PACKAGE = "timeaware_runtime"
LAUNCHER = "launcher.sh"
START = (ROOT / "templates/start.py").read_text(encoding="utf-8")


def main() -> None:
    data = os.environ.get("CLAUDE_PLUGIN_DATA", "")
    is_copied = False
    if os.path.isabs(data) and not paths.in_foreign_home(data):
        copy = Path(data, ROOT.name)  # By version, since an open session keeps the one it has.
        with suppress(OSError):
            copy_runtime(copy)
            is_copied = True
            write_launcher(copy)
            offer_queries(copy)
            remove_old_copies(copy)
    if is_copied:
        sys.argv[1:1] = [data, ROOT.name]
        exec(START, {})  # As the launcher does. It compiles the copy if need be.
    else:  # As it lies in the plugin: slower, but it needs no write.
        import_module("timeaware.runtime.hook").main(data or str(ROOT))


def copy_runtime(copy: Path) -> None:
    sources = ROOT / "src/timeaware/runtime"
    written = [
        write(copy / PACKAGE / source.relative_to(sources), source.read_bytes())
        for source in sources.rglob("*.py")
    ]
    if any(written):  # What is compiled may have been made from a damaged source.
        for compiled in (copy / PACKAGE).rglob("*.pyc"):
            compiled.unlink(missing_ok=True)


def write_launcher(copy: Path) -> None:
    # Its age tells the runtime of a reinstall, after which the time without us is no gap.
    os.makedirs(paths.users_folder(str(copy.parent), "claude"), exist_ok=True)
    # Past any version manager's shim, which is slow, and any venv, which may not last.
    python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    values = {"PYTHON": quoted(python), "COPY": quoted(copy), "START": shlex.quote(START)}
    write(copy / LAUNCHER, script(LAUNCHER, **values))


def offer_queries(copy: Path) -> None:
    """The skill names setup's launcher. Where there is none, a stand-in leads to ours."""
    install = Path(paths.home(), paths.USER_INSTALL)
    launcher, stand_in = install / "timeaware-hook", script("stand-in.sh")
    if paths.in_foreign_home(str(install)):
        return
    if os.path.lexists(launcher) and launcher.read_bytes() not in (stand_in, b""):
        return
    commands = " | ".join(LAUNCHER_COMMANDS)
    queries = script("queries.sh", LAUNCHER=quoted(copy / LAUNCHER), COMMANDS=commands)
    write(install / "plugin-queries", queries)
    if launcher.exists() and not launcher.stat().st_size:
        launcher.unlink()  # Cut short.
    # Only ever created, so it cannot replace what a setup has just written.
    with suppress(FileExistsError), launcher.open("xb") as file:
        file.write(stand_in)
        launcher.chmod(0o755)


def remove_old_copies(copy: Path) -> None:
    """Each goes once Claude Code has deleted its version."""
    for launcher in copy.parent.glob(f"*/{LAUNCHER}"):
        if not (ROOT.parent / launcher.parent.name).exists():
            shutil.rmtree(launcher.parent)


def script(name: str, **values: str) -> bytes:
    template = (ROOT / "templates/plugin" / name).read_text(encoding="utf-8")
    return os.fsencode(re.sub("@([A-Z]+)@", lambda slot: values[slot[1]], template))


def quoted(path: Path) -> str:
    return shlex.quote(path.as_posix())


def write(path: Path, content: bytes) -> bool:
    """Returns whether it had to."""
    if path.is_file() and path.read_bytes() == content:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}.timeaware-tmp")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
    return True


if __name__ == "__main__":
    main()
