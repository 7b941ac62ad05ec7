"""Finds how much of a project a command asks for: a folder, single files or tests, or all of it."""

from __future__ import annotations

import os
from collections.abc import Collection

from ..base import project
from ..base.values import word_set
from ..core.event import IN_PART, SINGLE_FILES
from . import folders, programs
from .steps import Step

SOURCE_FILES = word_set(
    "c cc cjs cpp cs dart ex exs go java js jsx kt md mjs php py rb rs swift ts tsx vue"
)
PICK_TESTS = word_set("-Dtest -g -k -run -t --filter --grep --test --test-name-pattern --tests")
PICK_A_PACKAGE = {
    "bun": "--filter -F",
    "cargo": "--package -p",
    "mvn": "-pl",
    "mvnw": "-pl",
    "npm": "--workspace -w",
    "pnpm": "--filter -F",
    "turbo": "--filter -F",
    "yarn": "workspace",
}
PACKAGE_HOMES = (".", "apps", "crates", "libs", "packages")
# The path after an option with one of these in its name is not what the command works on.
OTHER_PATHS = ("config", "deselect", "dir", "exclude", "ignore", "import", "out", "require")
OTHER_PATH_OPTIONS = ("-c", "-o", "-r", "-t", "-I", "--basetemp", "--cov", "--preload")
MOST_WORDS = 40  # Each may cost a look at the disk.


def of(step: Step, words: list[str]) -> tuple[str, str]:
    """The words for the scope, and the full path of a folder that belongs after them.

    `words` are the arguments that may change the step's work.
    """
    words = words[:MOST_WORDS]
    targets = [word for before, word in zip(["", *words], words) if _is_target(before, word)]
    if any(map(_is_file, targets)) or _picks_tests(step, words):
        return SINGLE_FILES, ""
    if packages := _values(_package_options(step), words):
        folder = _folder_of_package(packages[0], step) if len(packages) == 1 else ""
        return ("in", folder) if folder else (IN_PART, "")
    named = [folder for word in targets if (folder := _folder(word, step.folder))]
    if len(named) == 1:
        return "", named[0]
    has_path = step.weight == programs.TEST and any("/" in word for word in targets)
    if named or has_path or (step.program == "pytest" and _values(("-k", "-m"), words)):
        return IN_PART, ""
    return SINGLE_FILES if _names_a_test(step, words) else "", ""


def _is_target(before: str, word: str) -> bool:
    is_option = before.startswith("--") and "=" not in before
    is_other = before in OTHER_PATH_OPTIONS or (is_option and any(map(before.count, OTHER_PATHS)))
    return not (word.startswith("-") or "=" in word.partition("::")[0] or is_other)


def _is_file(word: str) -> bool:
    ending = os.path.splitext(word.partition(":")[0] if word[1:2] != ":" else word)[1]
    return "::" in word or (ending[1:] in SOURCE_FILES and "*" not in word)


def _picks_tests(step: Step, words: list[str]) -> bool:
    """`-k "not slow"` picks most of the tests, and so no single ones."""
    options = PICK_TESTS.difference(_package_options(step))
    runs_tests = step.weight == programs.TEST or "e2e" in step.name
    return runs_tests and any(not name.startswith("not ") for name in _values(options, words))


def _names_a_test(step: Step, words: list[str]) -> bool:
    """As in `cargo test parses_dates`. After `make test`, a word is another target."""
    takes_names = step.program in ("bun", "cargo", "jest", "npm", "playwright", "pnpm", "vitest")
    first = "".join(words[:1])
    return takes_names and step.weight == programs.TEST and first[:1].isalpha() and first != "run"


def _package_options(step: Step) -> list[str]:
    return PICK_A_PACKAGE.get(step.program, "").split()


def _values(options: Collection[str], words: list[str]) -> list[str]:
    given = zip((word.partition("=") for word in words), [*words[1:], ""])
    values = (value or following for (option, _, value), following in given if option in options)
    return [value for value in values if value and not value.startswith("-")]


def _folder_of_package(package: str, step: Step) -> str:
    """A package mostly has its folder's name, as `@shop/web` has in `apps/web`."""
    name = package.partition("/")[2] if package.startswith("@") else package
    top = step.folder and project.working_tree(step.folder)
    found = (_folder(f"{home}/{name}", top) for home in PACKAGE_HOMES if name)
    return next(filter(None, found), "")


def _folder(word: str, start: str) -> str:
    """Go writes a folder with all that is below it as `./pkg/...`."""
    path = folders.entered(start, word.removesuffix("/..."), {})
    return path if word and os.path.isdir(path) else ""
