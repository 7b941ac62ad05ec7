"""Looks past programs that only start another: `timeout 60`, `uv run`, `python -m`, `bash -c`."""

from __future__ import annotations

from . import names, options, shell

WRAPPERS = (
    "bunx caffeinate corepack cross-env env exec nice nohup npx pnpx rtk setsid stdbuf sudo time "
    "timeout unbuffer uvx xvfb-run"
)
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
# Any other module's name is an argument like another.
MODULES = "black build coverage flake8 mypy nox pip pylint pyright pytest ruff tox unittest venv"
SHELLS = ("bash", "dash", "sh", "zsh")
MOST_WRAPPERS = 8


def unwrap(program: str, arguments: list[str]) -> tuple[str, list[str]]:
    """The program that does the work and its arguments. It is empty if that cannot be told."""
    for _ in range(MOST_WRAPPERS):
        program = _usual_name(program)
        words = _wrapped(program, arguments)
        if words is None:
            return program, arguments
        if not words:
            break
        if words[0].endswith(".py"):
            return "python", words
        program, arguments = names.name_in(words[0]) or "", words[1:]
    return "", arguments


def inner_script(program: str, arguments: list[str]) -> str | None:
    """What `bash -c` is given to run."""
    is_given = program in SHELLS and len(arguments) == 2 and arguments[0] in ("-c", "-lc")
    return arguments[1] if is_given else None


def _usual_name(program: str) -> str:
    for ending in ".exe", ".cmd", ".bat":
        program = program.removesuffix(ending)
    return "python" if program.rstrip("0123456789.") in ("python", "py") else program


def _wrapped(program: str, arguments: list[str]) -> list[str] | None:
    """The command that a wrapper starts, or None if this is no wrapper."""
    words = arguments[options.skip(program, arguments) :]
    if program == "python":
        is_known = len(words) > 1 and words[0] == "-m" and words[1] in MODULES.split()
        return words[1:] if is_known else None
    if words and words[0] in WRAPPING_SUBCOMMANDS.get(program, "").split():
        if program == "mise":  # Tools and their versions come first.
            return words[words.index("--") + 1 :] if "--" in words else []
        words = words[options.skip(program, words, 1) :]
        return _wrapped("python", words) or [] if words[:1] == ["-m"] else words
    if program not in WRAPPERS.split():
        return None
    if program == "timeout":
        return words[1:] if words and not words[0].startswith("-") else []
    # One with no value stays: the word after `KEY=` may be its value, mistyped.
    given = (shell.is_assignment(word) and not word.endswith("=") for word in words)
    return words[next((place for place, skip in enumerate(given) if not skip), len(words)) :]
