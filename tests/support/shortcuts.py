"""Spares a setup in this process the work that takes most of its time and is always the same.

A spawned program takes no shortcut, and neither does a test with real agents.
"""

import os
import subprocess
from contextlib import nullcontext
from pathlib import Path

REAL_POPEN = subprocess.Popen
# The finished compiler and its files, by the Python and the runtime's folder.
# The folder is named for its content.
_compiled = {}


def take(box, monkeypatch):
    class Popen(REAL_POPEN):
        def __new__(cls, args, *_, **options):
            is_compiling = isinstance(args, list) and str(args[-1]).endswith("bundle.py")
            # A Python in the sandbox is a test's stand-in, whose behaviour matters.
            if is_compiling and box.folder.parent not in Path(args[0]).parents:
                return nullcontext(_compile_once(args, options))
            return super().__new__(cls)

    monkeypatch.setattr(subprocess, "Popen", Popen)
    monkeypatch.setattr(os, "fsync", lambda _: None)


def _compile_once(command, options):
    package = Path(command[-1]).parent
    key, cache = (str(command[0]), package.parent.name), package / "__pycache__"
    if key not in _compiled:
        compiler = REAL_POPEN(command, **options)
        if compiler.wait() == 0:
            bytecode = {path.name: path.read_bytes() for path in cache.glob("*.pyc")}
            _compiled[key] = compiler, bytecode
        return compiler
    compiler, bytecode = _compiled[key]
    cache.mkdir(exist_ok=True)
    cache.chmod(0o755)
    for name, content in bytecode.items():
        # As a real compile does: for every user to read, and in one step, since a hook may run.
        (cache / "next").write_bytes(content)
        (cache / "next").chmod(0o644)
        (cache / "next").replace(cache / name)
    return compiler
