"""What a project is: a folder's working tree, and its repository. No process is started."""

from __future__ import annotations

import os

from . import files, paths


def checkout(folder: str) -> str | None:
    """The top of the git checkout around the folder.

    A home that is kept in git does not make one project of everything in it.
    """
    top = _git_top(folder)
    return None if top is None or is_inside(paths.home(), top) else top


def working_tree(folder: str) -> str:
    """Outside git, a folder is a project of its own."""
    return checkout(folder) or folder


def repository(folder: str) -> str:
    """A path that all worktrees of one repository share. Outside git it is the folder's own."""
    tree = working_tree(folder)
    if not os.path.exists(os.path.join(tree, ".git")):
        return os.path.realpath(tree)
    shared = os.path.realpath(_shared_folder(_git_folder(tree)))
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared


def head(folder: str) -> tuple[str, float] | None:
    """The commit that git is on in this folder, and when that was last written."""
    top = _git_top(folder)
    if top is None:
        return None
    try:
        git = _git_folder(top)
        holder = os.path.join(git, "HEAD")
        modified, commit = os.path.getmtime(holder), _line(holder)
        if commit.startswith("ref: "):
            holder, commit = _resolve(_shared_folder(git), commit.removeprefix("ref: "))
        return (commit, max(modified, os.path.getmtime(holder))) if commit else None
    except (OSError, ValueError):
        return None


def branch(folder: str) -> str | None:
    """The checked-out branch, or None if there is none or it cannot be read."""
    top = _git_top(folder)
    try:
        ref = _line(os.path.join(_git_folder(top), "HEAD")) if top else ""
    except (OSError, ValueError):
        return None
    name = ref.removeprefix("ref: refs/heads/")
    return name if name not in (ref, ".invalid") else None  # A reftable's is `.invalid`.


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder, or lies inside it."""
    inner, outer = (os.path.normcase(os.path.join(name, "")) for name in (path, folder))
    return inner.startswith(outer)


def _git_top(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    return folder


def _git_folder(top: str) -> str:
    git = os.path.join(top, ".git")
    if os.path.isfile(git):  # A worktree or submodule points to its real folder.
        return os.path.join(top, _line(git).partition("gitdir: ")[2])
    return git


def _shared_folder(git: str) -> str:
    return os.path.join(git, _line(os.path.join(git, "commondir")))


def _resolve(git: str, ref: str) -> tuple[str, str]:
    """The file that holds a ref, and its commit."""
    loose = os.path.join(git, ref)
    if commit := _line(loose):
        return loose, commit
    packed = os.path.join(git, "packed-refs")
    ending = os.fsencode(f" {ref}\n")
    with files.open_to_read(packed) as lines:
        for line in lines:
            if line.endswith(ending):
                return packed, line.split()[0].decode()
    return packed, ""


def _line(path: str) -> str:
    return os.fsdecode((files.read(path, 1024) or b"").strip()) if os.path.isfile(path) else ""
