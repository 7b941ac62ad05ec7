"""Makes the folders and scripts that recorded transcripts name, in a scratch folder."""

import json
import os
import re
from pathlib import Path

from timeaware.runtime.base.values import json_object

PATH_FIELDS = ("cwd", "command", "file_path", "path")
WORKTREE_HOMES = ("worktrees", ".worktrees")
MOVE = re.compile(r"""\bcd +["']?([\w./ -]+?)["']? *(?:&&|;|\n)""")
SCRIPT = re.compile(r"[\w./-]*\w\.(?:sh|py|[cm]?js|ts|ps1|rb)\b")
# A word of a command that is written as a folder, such as `tests/`, `./cmd/api` or `./pkg/...`.
FOLDER = re.compile(r"(?<!\S)((?:\./|[\w-]+/)[\w/-]*)(?:\.\.\.)?(?!\S)")


def staged(recordings, stage):
    """Copies of the transcripts, in which each starting folder is a worktree of one repository."""
    paths = sorted(Path(recordings).glob("*.jsonl"))
    starts = sorted(filter(None, {_first_folder(path) for path in paths}), key=len)
    trees = {}
    for start in starts:
        if not any(spelling.match(start) for spelling in trees):
            trees[_spellings(start)] = _worktree(stage, len(trees))
    for path in paths:
        rows = [_moved(json_object(line), trees) for line in path.read_bytes().splitlines()]
        for row in rows:
            _make_what_it_names(row, row.get("cwd", ""), stage)
        copy = stage / path.name
        copy.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
        yield copy


def _first_folder(path):
    with path.open("rb") as lines:
        return next(filter(None, (json_object(line).get("cwd") for line in lines)), None)


def _spellings(folder):
    """A Windows folder is written in Git Bash's and WSL's ways too."""
    first, *parts = re.split(r"[\\/]", folder)
    drive = f"(?:{first}|/mnt/{first[0]}|/{first[0]})" if first else ""
    whole = r"[\\/]+".join([drive, *map(re.escape, parts)])
    return re.compile(rf"""{whole}(?![\w.-])((?:[\\/][^\s"']*)?)""", re.IGNORECASE)


def _worktree(stage, number):
    tree, git = stage / f"tree{number}", stage / f"repository.git/worktrees/{number}"
    for folder in tree, git:
        folder.mkdir(parents=True)
    (git / "commondir").write_text("../..")
    (tree / ".git").write_text(f"gitdir: {git}")
    return tree


def _moved(value, trees, key=""):
    if isinstance(value, dict):
        return {name: _moved(each, trees, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_moved(each, trees) for each in value]
    if isinstance(value, str) and key in PATH_FIELDS:
        for spelling, tree in trees.items():
            value = spelling.sub(lambda found, tree=tree: f"{tree}{_slashes(found[1])}", value)
    return value


def _slashes(path):
    return path.replace("\\", "/")


def _make_what_it_names(value, folder, stage):
    if isinstance(value, list):
        for each in value:
            _make_what_it_names(each, folder, stage)
    elif isinstance(value, dict):
        _make(Path(folder), stage)
        if isinstance(file := value.get("file_path"), str):
            _make(Path(file).parent, stage)
        command = value.get("command")
        if isinstance(command, str):
            moves = MOVE.findall(command)[:1]
            is_there = not moves or folder.endswith("/" + moves[0].strip("/"))
            here = Path(folder) if is_there else Path(folder, moves[0])
            _make(here, stage)
            for script in SCRIPT.findall(command):
                _make(here / script, stage, is_file=True)
            for named in FOLDER.findall(command):
                _make(here / named, stage)
        _make_what_it_names(list(value.values()), folder, stage)


def _make(path, stage, is_file=False):
    """Only inside a worktree."""
    if not path.is_absolute() or os.path.exists(path):
        return
    if not str(path.resolve()).startswith(f"{stage}/tree"):
        return
    try:
        (path.parent if is_file else path).mkdir(parents=True, exist_ok=True)
        path.touch()
        for folder in path, *path.parents:
            if folder.parent.name in WORKTREE_HOMES and not (folder / ".git").exists():
                (folder / ".git").write_text(f"gitdir: {stage}/repository.git/worktrees/0")
    except OSError:
        return  # The same name was a file in one command, and a folder in another.
