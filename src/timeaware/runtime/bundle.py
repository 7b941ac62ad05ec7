"""The compiled runtime as one file, since finding and opening each module slows every hook.

Run as a script, it writes that file for the Python that runs it. A launcher checks the file
(`templates/start.py`) and calls `start`. The file and the sources each mend the other.
"""

from __future__ import annotations

import marshal
import os
import sys
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

    Modules = dict[str, tuple[str, bytes]]  # by name: its source's path in the package, its code
    Compiled = tuple[Modules, bytes]  # with the sources, packed

FOLDER = os.path.abspath(os.path.dirname(__file__))
PACKAGE = os.path.basename(FOLDER)
# Bytecode is fixed for a version of Python only from its final release on.
PYTHON = f"{sys.implementation.cache_tag}-{sys.version_info.releaselevel}{sys.version_info.serial}"
FILE = os.path.join(FOLDER, "__pycache__", f"all.{PYTHON}.pyc")
CHECK_SOURCES_EVERY = 24 * 60 * 60


class Importer:
    """Both a finder and a loader, in the sense of `importlib.abc`, which is slow to import."""

    def __init__(self, modules: Modules) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        source = FOLDER + os.sep + self.modules[name][0]
        spec: ModuleSpec = type(sys.__spec__)(name, self, origin=source)  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source, code = self.modules.pop(module.__name__)
        module.__file__ = FOLDER + os.sep + source
        exec(marshal.loads(code), vars(module))


def start(install: str, compiled: Compiled | None) -> None:
    """`compiled` is None if the file is missing or damaged."""
    try:
        if compiled and abs(time.time() - os.path.getmtime(FILE)) > CHECK_SOURCES_EVERY:
            _mend_sources(compiled[1])
        elif not compiled and _is_ours_to_mend():
            compiled = write()
    except (OSError, SyntaxError, ValueError):
        pass  # Mending can wait, and the hook cannot.
    if compiled:
        sys.meta_path.insert(0, Importer(compiled[0]))
    else:
        sys.dont_write_bytecode = True  # Nothing would check or mend such files.
        sys.path.append(os.path.dirname(FOLDER))
    __import__(f"{PACKAGE}.hook").hook.main(install)


def write() -> Compiled:
    """No full path is kept, so the file also serves in an image or in a copy of the home."""
    from pathlib import Path

    sources, modules = {}, {}
    for source in sorted(Path(FOLDER).rglob("*.py")):
        path = source.relative_to(FOLDER)
        name = ".".join([PACKAGE, *path.with_suffix("").parts]).removesuffix(".__init__")
        sources[str(path)] = source.read_bytes()
        code = compile(sources[str(path)], str(path), "exec", dont_inherit=True)
        modules[name] = str(path), marshal.dumps(code)
    compiled = modules, zlib.compress(marshal.dumps(sources), 1)
    content = marshal.dumps((marshal.loads(modules[f"{PACKAGE}.bundle"][1]), compiled))
    _replace(FILE, zlib.crc32(content).to_bytes(4, "big") + content)
    return compiled


def _mend_sources(packed: bytes) -> None:
    """They are needed again on the day that the file is damaged or Python is upgraded."""
    if not _is_ours_to_mend():
        return
    from pathlib import Path

    os.utime(FILE)
    for name, content in marshal.loads(zlib.decompress(packed)).items():
        source = Path(FOLDER, name)
        if not source.exists() or source.read_bytes() != content:
            _replace(str(source), content)


def _is_ours_to_mend() -> bool:
    """Under `sudo -E`, a write would leave files that the copy's owner cannot replace."""
    is_own = sys.platform == "win32" or os.stat(FOLDER).st_uid == os.geteuid()
    return is_own and os.access(FOLDER, os.W_OK)


def _replace(path: str, content: bytes) -> None:
    temporary = f"{path}.{os.getpid()}.timeaware-tmp"
    umask = os.umask(0o022)  # Every user must be able to read a system's copy.
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(temporary, "wb") as file:
            file.write(content)
        os.replace(temporary, path)
    finally:
        os.umask(umask)
        if os.path.exists(temporary):
            os.unlink(temporary)


if __name__ == "__main__":
    write()
