"""The compiled runtime as one file, since finding and opening each module slows every hook.

Run as a script, this module writes the bundle for the Python that runs it. A launcher checks the
bundle (`templates/start.py`) and calls `start`. The bundle and the sources each mend the other.

The bundle holds a checksum, this module's code with a table of offsets, each module's code, and
last the packed sources. A hook uses a view of those bytes, since a copy would slow it by 5%.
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

    # Offsets are negative: they count back from the bundle's end.
    Modules = dict[str, tuple[str, int]]  # by module name: its source's path, and its offset
    Compiled = tuple[memoryview, Modules, int]  # the content, the modules, and the sources' offset

FOLDER = os.path.abspath(os.path.dirname(__file__))
PACKAGE = os.path.basename(FOLDER)
# Bytecode is fixed for a version of Python only from its final release on.
PYTHON = f"{sys.implementation.cache_tag}-{sys.version_info.releaselevel}{sys.version_info.serial}"
FILE = os.path.join(FOLDER, "__pycache__", f"all.{PYTHON}.pyc")
CHECK_SOURCES_EVERY = 24 * 60 * 60


class Importer:
    """Both a finder and a loader, in the sense of `importlib.abc`, which is slow to import."""

    def __init__(self, content: memoryview, modules: Modules) -> None:
        self.content = content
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
        source, offset = self.modules[module.__name__]
        module.__file__ = FOLDER + os.sep + source
        exec(marshal.loads(self.content[offset:]), vars(module))


def start(install: str, compiled: Compiled | None) -> None:
    """Runs the hook. `compiled` is None if the bundle is missing or damaged."""
    try:
        if compiled and abs(time.time() - os.path.getmtime(FILE)) > CHECK_SOURCES_EVERY:
            content, _, offset = compiled
            _mend_sources(content[offset:])
        elif not compiled and _is_ours_to_mend():
            compiled = write()
    except (OSError, SyntaxError, ValueError):
        pass  # Mending can wait, and the hook cannot.
    if compiled:
        sys.meta_path.insert(0, Importer(*compiled[:2]))
    else:
        sys.dont_write_bytecode = True  # Nothing would check or mend ordinary .pyc files.
        sys.path.append(os.path.dirname(FOLDER))
    __import__(f"{PACKAGE}.hook").hook.main(install)


def write() -> Compiled:
    """Writes the bundle. It holds no full path, so it still works in an image or a copied home."""
    from pathlib import Path

    paths = sorted(path.relative_to(FOLDER) for path in Path(FOLDER).rglob("*.py"))
    sources = {str(path): Path(FOLDER, path).read_bytes() for path in paths}
    codes = {path: compile(text, path, "exec", dont_inherit=True) for path, text in sources.items()}
    pieces = [zlib.compress(marshal.dumps(sources), 1)]
    offset = sources_offset = -len(pieces[0])
    modules = {}
    for path in paths:
        pieces.insert(0, marshal.dumps(codes[str(path)]))
        offset -= len(pieces[0])
        name = ".".join([PACKAGE, *path.with_suffix("").parts]).removesuffix(".__init__")
        modules[name] = str(path), offset
    content = b"".join([marshal.dumps((codes["bundle.py"], modules, sources_offset)), *pieces])
    _replace(FILE, zlib.crc32(content).to_bytes(4, "big") + content)
    return memoryview(content), modules, sources_offset


def _mend_sources(packed: memoryview) -> None:
    """Restores the sources, which are needed when the bundle is damaged or Python is upgraded."""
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
