"""The compiled runtime as one file, since finding and opening each module slows every hook.

Run as a script, this module writes the bundle for the Python that runs it. A launcher checks the
bundle's head (`templates/start.py`) and calls `start`. The bundle and the sources mend each other.

The head follows its checksum and its size. It holds this module, the modules that every tool call
needs, and the place of each piece after it. A piece is any other module, or the packed sources, and
is read and checked only when it is needed.
"""

from __future__ import annotations

import builtins
import marshal
import os
import sys
import time
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any

    Place = tuple[int, int, int]  # a piece's offset from the bundle's end, its size and checksum
    Head = tuple[dict[str, CodeType], dict[str, Place]]  # both by module name

FOLDER = os.path.abspath(os.path.dirname(__file__))
PACKAGE = os.path.basename(FOLDER)
# Bytecode is fixed for a version of Python only from its final release on.
PYTHON = f"{sys.implementation.cache_tag}-{sys.version_info.releaselevel}{sys.version_info.serial}"
FILE = os.path.join(FOLDER, "__pycache__", f"all.{PYTHON}.pyc")
CHECK_EVERY = 24 * 60 * 60
SOURCES = "packed sources"
# The head holds these modules and packages, and whatever they import at their top.
IN_THE_HEAD = ("hook", "core.facts", "calls.commands", "store.history")


class Importer:
    """Serves the runtime's relative imports, since Python's own machinery would slow a hook by 5%.

    `importlib` cannot find these modules, so the runtime calls `__import__` to load one by name.
    Each module gets `__bundled__`, which has the names of the modules outside the head.
    """

    def __init__(self, head: Head) -> None:
        self.codes, self.places = head
        self.modules: dict[str, ModuleType] = {}
        self.builtins = vars(builtins) | {"__import__": self.import_}

    def import_(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        if not level:
            return __import__(name, fromlist=fromlist)
        package = globals["__package__"].rsplit(".", level - 1)[0]
        name = f"{package}.{name}" if name else package
        module = self.modules.get(name) or self.load(name)
        for member in fromlist:
            if not hasattr(module, member):
                self.load(f"{name}.{member}")
        return module

    def load(self, name: str) -> ModuleType:
        parent, _, child = name.rpartition(".")
        if parent and parent not in self.modules:
            self.load(parent)
        if name not in self.modules:
            code = self.codes.get(name) or self._code_outside_the_head(name)
            module = self.modules[name] = sys.modules[name] = type(sys)(name)
            module.__file__ = FOLDER + os.sep + code.co_filename
            module.__package__ = name if code.co_filename.endswith("__init__.py") else parent
            vars(module).update(__builtins__=self.builtins, __bundled__=self.places)
            exec(code, vars(module))
            if parent:
                setattr(self.modules[parent], child, module)
        return self.modules[name]

    def _code_outside_the_head(self, name: str) -> CodeType:
        if name in self.places:
            if piece := _read_piece(self.places[name]):
                code: CodeType = marshal.loads(piece)
                return code
            _make_check_due()
        stem = os.path.join("", *name.split(".")[1:])
        is_package = os.path.isdir(os.path.join(FOLDER, stem))
        return _compile(os.path.join(stem, "__init__.py") if is_package else f"{stem}.py")


def start(install: str, head: Head | None) -> None:
    """Runs the hook. `head` is None if the bundle is missing or its head is damaged."""
    try:
        if head and abs(time.time() - os.path.getmtime(FILE)) > CHECK_EVERY and _is_ours_to_mend():
            os.utime(FILE)
            pieces = {name: _read_piece(place) for name, place in head[1].items()}
            head = head if all(pieces.values()) else None
            if packed := pieces[SOURCES]:
                _mend_sources(packed)
    except OSError:
        pass  # Mending can wait, and the hook cannot.
    Importer(head or _mend_bundle()).load(f"{PACKAGE}.hook").main(install)


def write() -> Head:
    """Writes the bundle. It holds no full path, so it still works in an image or a copied home."""
    from pathlib import Path

    paths = sorted(str(path.relative_to(FOLDER)) for path in Path(FOLDER).rglob("*.py"))
    codes = {_module_name(path): _compile(path) for path in paths}
    in_head = _for_the_head(codes)
    pieces = {name: marshal.dumps(code) for name, code in codes.items() if name not in in_head}
    sources = {path: Path(FOLDER, path).read_bytes() for path in paths}
    pieces[SOURCES] = zlib.compress(marshal.dumps(sources), 1)
    places, offset = {}, -sum(map(len, pieces.values()))
    for name, piece in pieces.items():
        places[name] = offset, len(piece), zlib.crc32(piece)
        offset += len(piece)
    head = marshal.dumps((codes[f"{PACKAGE}.bundle"], (in_head, places)))
    checksum, size = zlib.crc32(head).to_bytes(4, "big"), len(head).to_bytes(3, "big")
    _replace(FILE, b"".join([checksum, size, head, *pieces.values()]))
    return in_head, places


def _module_name(source: str) -> str:
    return f"{PACKAGE}.{source.replace(os.sep, '.')}".removesuffix(".py").removesuffix(".__init__")


def _compile(source: str) -> CodeType:
    """A flag stands for the `__future__` import, which a hook would otherwise have to run."""
    import __future__

    with open(os.path.join(FOLDER, source), "rb") as file:
        text = file.read().replace(b"\nfrom __future__ import annotations", b"\n")
    flag = __future__.annotations.compiler_flag
    level = 0 if source.startswith("commands") else 2  # Only a command's docstring is ever read.
    code: CodeType = compile(text, source, "exec", flag, optimize=level)
    return code


def _for_the_head(codes: dict[str, CodeType]) -> dict[str, CodeType]:
    """Loads the modules of `IN_THE_HEAD`, to see which others they import."""
    trial = Importer((codes, {}))
    for name in codes:
        if name.partition(".")[2].startswith(IN_THE_HEAD):
            trial.load(name)
    return {name: codes[name] for name in trial.modules}


def _read_piece(place: Place) -> bytes | None:
    """None if the piece is damaged or cannot be read."""
    offset, size, checksum = place
    try:
        with open(FILE, "rb", buffering=0) as file:
            file.seek(offset, os.SEEK_END)
            piece = file.read(size)
    except OSError:
        return None
    return piece if zlib.crc32(piece) == checksum else None


def _make_check_due() -> None:
    """The next hook mends the bundle before its time limit starts. This one might be cut off."""
    try:
        os.utime(FILE, (0, 0))
    except OSError:
        return


def _mend_bundle() -> Head:
    """If the bundle cannot be written, an empty head makes each module come from its source."""
    try:
        return write() if _is_ours_to_mend() else ({}, {})
    except Exception:  # Writing runs the sources, and a damaged one can raise anything.
        return {}, {}


def _mend_sources(packed: bytes) -> None:
    """Restores the sources, which are needed when the bundle is damaged or Python is upgraded."""
    from pathlib import Path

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
