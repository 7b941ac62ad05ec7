"""Looks past programs that only start another: `timeout 60`, `uv run`, `python -m`, `bash -c`."""

from __future__ import annotations

from ..base import durations
from ..base.values import word_set
from . import names, options, programs, shell

WRAPPERS = word_set(
    "arch bunx caffeinate corepack cross-env env exec gtimeout ionice nice nohup npx pnpx rtk "
    "setsid stdbuf sudo time timeout unbuffer uvx wsl xcrun xvfb-run"
)
# With one of these words and then `--`, a program that we do not know starts another.
STARTS_ANOTHER = ("run", "exec")
WRAPPING_SUBCOMMANDS = {
    "bun": "x",
    "bundle": "exec",
    "mise": "exec x",
    "npm": "exec",
    "pdm": "run",
    "pipenv": "run",
    "pipx": "run",
    "pnpm": "exec dlx",
    "poetry": "run",
    "rtk": "err proxy test",
    "uv": "run",
    "yarn": "exec dlx",
}
# After `exec` or `run`, these take a container's name and then a command.
CONTAINERS = ("docker", "docker-compose", "podman", "podman-compose")
TAKES_A_PACKAGE = ("bun", "bunx", "npm", "npx", "pipx", "pnpm", "pnpx", "uvx", "yarn")
# Any other module's name is an argument like another.
MODULES = word_set(
    "black build coverage flake8 mypy nox pip pylint pyright pytest ruff tox unittest venv"
)
RUN_SOURCE = ("bun", "deno", "go")  # These can run a script, as an interpreter does.
SHELLS = ("bash", "dash", "sh", "zsh")
SCRIPT_FOLLOWS = {
    "cmd": ("/c", "//c"),
    "powershell": ("-command", "-c"),
    "pwsh": ("-command", "-c"),
}
MOST_WRAPPERS = 8


def unwrap(program: str, arguments: list[str], folder: str) -> tuple[str, list[str], float | None]:
    """The program that does the work, its arguments, and any limit on its time.

    The program is empty if that cannot be told.
    """
    limit = None
    for _ in range(MOST_WRAPPERS):
        program = _usual_name(program)
        words = _wrapped(program, arguments)
        if words is None:
            return (*_or_its_script(program, arguments, folder), limit)
        if not words:
            break
        if program in ("timeout", "gtimeout"):
            limit = length_of(arguments[-len(words) - 1])
        if program in TAKES_A_PACKAGE:
            words = [_program_of_package(words[0]), *words[1:]]
        if words[0].endswith(".py") and not words[0].startswith("./"):
            words = ["python", *words]
        program, arguments = names.name_in(words[0]) or "", words[1:]
    return "", arguments, limit


def inner_script(program: str, arguments: list[str]) -> str | None:
    """What `bash -c`, `cmd /c` or `pwsh -Command` is given to run."""
    flags = [word.lower() for word in arguments]
    if program in SHELLS:
        is_given = len(flags) > 1 and all(flag.startswith("-") for flag in flags[:-1])
        return arguments[-1] if is_given and flags[-2].endswith("c") else None
    for flag in SCRIPT_FOLLOWS.get(program, ()):
        if flag in flags:
            return " ".join(arguments[flags.index(flag) + 1 :])
    return None


def length_of(word: str) -> float | None:
    """The seconds in an argument of `timeout` or `sleep`."""
    try:
        if word.replace(".", "", 1).isdecimal():
            return min(float(word), durations.LONGEST) or None
        return durations.parse(word) or None
    except ValueError:
        return None


def _or_its_script(program: str, arguments: list[str], folder: str) -> tuple[str, list[str]]:
    if folder and arguments and (program in programs.INTERPRETERS or program in RUN_SOURCE):
        from . import scripts

        return scripts.given_to(program, arguments, folder) or (program, arguments)
    return program, arguments


def _usual_name(program: str) -> str:
    for ending in ".exe", ".cmd", ".bat":
        program = program.removesuffix(ending)
    return "python" if program.rstrip("0123456789.") in ("python", "py") else program


def _wrapped(program: str, arguments: list[str]) -> list[str] | None:
    """The command that a wrapper starts, or None if this is no wrapper."""
    words = arguments[options.skip(program, arguments) :]
    if program == "python":
        is_known = len(words) > 1 and words[0] == "-m" and words[1] in MODULES
        return words[1:] if is_known else None
    if words and words[0] in WRAPPING_SUBCOMMANDS.get(program, "").split():
        if program == "mise":  # Tools and their versions come first.
            return words[words.index("--") + 1 :] if "--" in words else []
        words = words[options.skip(program, words, 1) :]
        return _wrapped("python", words) or [] if words[:1] == ["-m"] else _past_options(words)
    if program in CONTAINERS:
        return _in_container(words)
    if program not in WRAPPERS:
        return _after_unknown_wrapper(program, arguments)
    if program in ("timeout", "gtimeout"):
        return words[1:] if words and not words[0].startswith("-") else []
    # Skip assignments, but stop at `KEY=`: the next word may be its value, mistyped.
    given = (shell.is_assignment(word) and not word.endswith("=") for word in words)
    words = words[next((place for place, skip in enumerate(given) if not skip), len(words)) :]
    return _past_options(words) if program in TAKES_A_PACKAGE else words


def _past_options(words: list[str]) -> list[str]:
    """The word after an option that is not known may be its value, unless it is a known program."""
    if not "".join(words[:1]).startswith("-"):
        return words
    for place in range(1, len(words)):
        if _is_known(words[place]) and not programs.is_light(words[place]):
            return words[place:]
        if not (words[place].startswith("-") or words[place - 1].startswith("-")):
            break
    return []


def _in_container(words: list[str]) -> list[str] | None:
    """As in `compose exec web pytest`. The container's name is a value."""
    if words[:1] == ["compose"]:
        words = words[options.skip("docker", words, 1) :]
    if "".join(words[:1]) not in STARTS_ANOTHER:
        return None
    container, *command = words[options.skip("docker", words, 1) :] or [""]
    if container.startswith("-") or not command:
        return None
    # After `run`, the words may be arguments for the image's own program.
    return command if words[0] == "exec" or _is_known(command[0]) else None


def _program_of_package(package: str) -> str:
    """`vitest` for `vitest@latest`, and `playwright` for `@playwright/test`."""
    name = package[:1] + package[1:].partition("@")[0]
    owner, _, own_name = name.partition("/")
    return owner[1:] if owner.startswith("@") and own_name in ("cli", "test") else name


def _is_known(word: str) -> bool:
    program = _usual_name(names.name_in(word) or "")
    return program in WRAPPERS or programs.is_known(program)


def _after_unknown_wrapper(program: str, arguments: list[str]) -> list[str] | None:
    """The known command that an unknown wrapper starts, as in `doppler run -- bun test`."""
    if programs.is_known(program) or "--" not in arguments or arguments[0] not in STARTS_ANOTHER:
        return None
    words = arguments[arguments.index("--") + 1 :]
    return words if _is_known("".join(words[:1])) else None
