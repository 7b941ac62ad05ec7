"""Spares a setup in this process the work that takes most of its time and is always the same.

A spawned program takes no shortcut, and neither does a test with real agents.
"""

import os
import subprocess
from pathlib import Path

REAL_RUN = subprocess.run
# By the Python and the runtime's folder, which is named for its content
_compiled = {}


def take(box, monkeypatch):
    def run(command, *arguments, **options):
        is_compiling = isinstance(command, list) and str(command[-1]).endswith("bundle.py")
        # A Python in the sandbox is a test's stand-in, whose behaviour matters.
        if is_compiling and box.folder.parent not in Path(command[0]).parents:
            return _compile_once(command, options)
        return REAL_RUN(command, *arguments, **options)

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(os, "fsync", lambda _: None)


def _compile_once(command, options):
    package = Path(command[-1]).parent
    key, cache = (str(command[0]), package.parent.name), package / "__pycache__"
    if key not in _compiled:
        done = REAL_RUN(command, **options)
        if done.returncode == 0:
            bytecode = {path.name: path.read_bytes() for path in cache.glob("*.pyc")}
            times = {path.name: path.stat().st_mtime_ns for path in package.glob("*.py")}
            _compiled[key] = done, bytecode, times
        return done
    done, bytecode, times = _compiled[key]
    cache.mkdir(exist_ok=True)
    for name, content in bytecode.items():
        # In one step, as a real compile does it, since a hook may be running.
        (cache / "next").write_bytes(content)
        (cache / "next").replace(cache / name)
    # Bytecode holds only while its source has the time that it had then.
    for name, modified in times.items():
        os.utime(package / name, ns=(modified, modified))
    return done
