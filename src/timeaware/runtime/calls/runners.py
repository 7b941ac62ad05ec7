"""Finds the word that a runner, such as make or npm, takes as a task's name."""

from __future__ import annotations

from ..base.values import word_set
from . import names, options

TAKES_A_TASK_FIRST = word_set("gradle gradlew just make mvn mvnw pnpm rake task turbo yarn")
TAKES_SEVERAL = ("gradle", "gradlew", "make", "mvn", "mvnw", "rake")
FAMILIAR_TASKS = ("build", "check", "clean", "install", "lint", "package", "test", "verify")
MOST_TASKS = 3
TAKES_A_TASK_AFTER = (
    "bun run",
    "composer run",
    "deno task",
    "mise run",
    "npm run",
    "npm run-script",
    "pnpm run",
    "turbo run",
    "yarn run",
)


def naming(program: str, arguments: list[str]) -> list[int] | None:
    """The places of the arguments that belong to the name, such as `run` and `build`.

    None where the runner is not asked for a task, as in `npm install`.
    """
    place, word = _next_word(program, arguments, 0)
    if f"{program} {word}" == "yarn workspace":  # The workspace's name is a value.
        place, word = _next_word(program, arguments, place + 2)
    if f"{program} {word}" in TAKES_A_TASK_AFTER:
        task_place, task = _next_word(program, arguments, place + 1)
        return [place, task_place] if _is_task(task) else [place]
    if program in TAKES_SEVERAL and _is_task(word):
        return _several(program, arguments, place)
    if program in TAKES_A_TASK_FIRST:
        return [place] if _is_task(word) else []
    # For bun and cargo, subcommands and scripts look alike. `missing` drops any other word.
    if program in ("bun", "cargo") and _is_task(word) and _is_a_word(word):
        return [place]
    return None


def _several(program: str, arguments: list[str], first: int) -> list[int]:
    """As in `mvn clean install`. An unfamiliar word may be a value, so none is taken after it."""
    places = [first]
    while len(places) < MOST_TASKS and (last := arguments[places[-1]]) in FAMILIAR_TASKS:
        place, word = _next_word(program, arguments, places[-1] + 1)
        if not (_is_task(word) and (last == "clean" or word in FAMILIAR_TASKS)):
            break
        places.append(place)
    return places


def _next_word(program: str, arguments: list[str], place: int) -> tuple[int, str]:
    while (place := options.skip(program, arguments, place)) < len(arguments):
        word = arguments[place]
        if word.startswith("-") or "=" not in word or word.endswith("="):
            return place, word
        place += 1  # `make CC=clang all`
    return place, ""


def _is_task(word: str) -> bool:
    is_option_or_number = word.startswith("-") or word.isdigit()
    return word.isascii() and names.is_plain(word, ":_-") and not is_option_or_number


def _is_a_word(word: str) -> bool:
    return word.islower() and not any(map(str.isdigit, word.replace("e2e", "").replace("i18n", "")))
