"""Spares a test the work that takes most of its time and is always the same.

A spawned program takes no shortcut, and neither does a test with real agents.
"""

import os
import re
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

from . import forked_hooks, looped_hooks

REAL_POPEN, REAL_RUN = subprocess.Popen, subprocess.run
# Here every hook is a new Python, with its own hash seed and with pipes as its streams.
WITH_REAL_HOOKS = ("runtime/test_hook.py", "runtime/test_keyed_hashes.py", "upgrade/*.py")
# These are about an agent's files. Setup copies a few of the runtime's sources for them,
# and their hooks run from the compiled file, which is whole.
WITH_FEW_SOURCES = (
    "install/test_advice.py",
    "install/test_agents.py",
    "install/test_awkward_files.py",
    "install/test_claude_settings.py",
    "install/test_codex_consent.py",
    "install/test_contract.py",
    "install/test_hook_entries.py",
    "install/test_limits.py",
    "install/test_meaning.py",
    "install/test_not_ours.py",
    "install/test_ownership.py",
    "install/test_shared_shim.py",
    "install/test_skill.py",
    "install/test_state_machine.py",
    "install/test_status_line.py",
    "install/test_newer_records.py",
    "commands/test_diff.py",
    "commands/test_backups.py",
    "commands/test_empty_settings.py",
)
# A hook knows an agent by its adapter's file, so those are among them.
FEW_SOURCES = re.compile(r"(__init__|bundle|hook|adapters/\w+(/__init__)?)\.py")
# The finished compiler and its files, by the Python and the runtime's folder.
# The folder is named for its content.
_compiled = {}
# What a Python answered when setup asked whether it works, by the command.
_probed = {}


def take(box, monkeypatch, test_file):
    has_real_hooks = any(map(test_file.match, WITH_REAL_HOOKS))

    def is_stand_in(python):
        """A Python in a sandbox was made by a test, so its behaviour matters."""
        return box.folder.parent in Path(python).parents

    class Popen(REAL_POPEN):
        def __new__(cls, args, *_, **options):
            is_compiling = isinstance(args, list) and str(args[-1]).endswith("bundle.py")
            if is_compiling and not is_stand_in(args[0]):
                return nullcontext(_compile_once(box, args, options))
            return super().__new__(cls)

    def run(command, **options):
        if isinstance(command, list):
            if not has_real_hooks and forked_hooks.can_run(command, options):
                return forked_hooks.run(command, options)
            if not has_real_hooks and looped_hooks.can_run(command, options):
                return looped_hooks.run(command, options, box.folder.parent)
            if str(command[-1]).endswith("print('timeaware')") and not is_stand_in(command[0]):
                return _probe_once(command, options)
        return REAL_RUN(command, **options)

    monkeypatch.setattr(subprocess, "Popen", Popen)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    if any(map(test_file.match, WITH_FEW_SOURCES)):
        copy_few_sources(box, monkeypatch)


def copy_few_sources(box, monkeypatch):
    """Makes setup leave out the runtime's other sources, which are most of the files it writes."""
    from timeaware.install.launcher import runtime_copy  # Python 3.9 cannot import this.

    def few_files(system):
        return {
            name: content
            for name, content in all_files(system).items()
            if FEW_SOURCES.fullmatch(name) or not name.endswith(".py")
        }

    def refuse(*_):
        raise AssertionError("A spawned timeaware needs a test file outside WITH_FEW_SOURCES.")

    all_files = runtime_copy._runtime_files
    monkeypatch.setattr(runtime_copy, "_runtime_files", few_files)
    monkeypatch.setattr(box, "command", refuse)


def _probe_once(command, options):
    if tuple(command) not in _probed:
        _probed[tuple(command)] = REAL_RUN(command, **options)
    return _probed[tuple(command)]


def _compile_once(box, command, options):
    package = Path(command[-1]).parent
    key, cache = (str(command[0]), package.parent.name), package / "__pycache__"
    if key not in _compiled:
        whole = _whole_runtime(box, package.name)
        compiler = REAL_POPEN([*command[:-1], str(whole / "bundle.py")], **options)
        if compiler.wait() != 0:
            return compiler
        bytecode = {path.name: path.read_bytes() for path in whole.glob("__pycache__/*.pyc")}
        _compiled[key] = compiler, bytecode
    compiler, bytecode = _compiled[key]
    cache.mkdir(exist_ok=True)
    cache.chmod(0o755)
    for name, content in bytecode.items():
        # As a real compile does: for every user to read, and in one step, since a hook may run.
        (cache / "next").write_bytes(content)
        (cache / "next").chmod(0o644)
        (cache / "next").replace(cache / name)
    return compiler


def _whole_runtime(box, package_name):
    """A new copy with every source, beside the sandbox."""
    from timeaware import resources

    package = Path(tempfile.mkdtemp(dir=box.folder.parent), package_name)
    for name, content in resources.runtime_sources().items():
        box.write(package / name, content)
    return package
