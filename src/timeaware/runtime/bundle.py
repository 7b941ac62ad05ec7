"""The compiled runtime as one file, since finding and opening each module slows every hook.

Run as a script, it writes that file for the Python that runs it. The launcher calls `use`.
"""

from __future__ import annotations

import marshal
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

FOLDER = os.path.dirname(__file__)
PACKAGE = os.path.basename(FOLDER)
# Bytecode is fixed for a version of Python only from its final release on.
PYTHON = f"{sys.implementation.cache_tag}-{sys.version_info.releaselevel}{sys.version_info.serial}"
FILE = os.path.join(FOLDER, "__pycache__", f"all.{PYTHON}.pyc")


class Importer:
    """Both a finder and a loader, in the sense of `importlib.abc`, which is slow to import."""

    def __init__(self, modules: dict[str, tuple[str, bytes]]) -> None:
        self.modules = modules

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.modules:
            return None
        source = FOLDER + os.sep + self.modules[name][0]
        spec = type(__spec__)(name, self, origin=source)  # type: ignore[arg-type]
        if source.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(source)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        source, code = self.modules[module.__name__]
        module.__file__ = FOLDER + os.sep + source
        exec(marshal.loads(code), vars(module))


def use() -> None:
    """What the file lacks is imported from its source, as usual."""
    sys.meta_path.insert(0, Importer(read()))


def read() -> dict[str, tuple[str, bytes]]:
    """By each module's name, its source's path in the package and its code."""
    try:
        with open(FILE, "rb") as file:
            return dict(marshal.loads(file.read()))
    except (OSError, EOFError, TypeError, ValueError):
        return {}


def write() -> None:
    """No full path is kept, so the file also serves in an image or in a copy of the home."""
    import py_compile
    from pathlib import Path

    modules = {}
    for source in Path(FOLDER).rglob("*.py"):
        path = source.relative_to(FOLDER)
        name = ".".join([PACKAGE, *path.with_suffix("").parts]).removesuffix(".__init__")
        code = compile(source.read_bytes(), str(path), "exec", dont_inherit=True)
        modules[name] = str(path), marshal.dumps(code)
    for loaded_first in "__init__.py", "bundle.py":
        py_compile.compile(os.path.join(FOLDER, loaded_first), dfile=loaded_first)
    temporary = Path(f"{FILE}.{os.getpid()}.timeaware-tmp")
    temporary.write_bytes(marshal.dumps(modules))
    temporary.replace(FILE)


if __name__ == "__main__":
    write()
