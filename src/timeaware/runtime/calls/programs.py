"""What is known of programs: the name that a run goes by, and how much work it is likely to be."""

from __future__ import annotations

from ..base.values import word_set
from . import names, options, runners

# Weights. The heaviest run of a script is its task.
SET_UP, CHORE, QUICK, WORK, CHECK, TEST = range(6)

SETS_UP = word_set(
    ". : alias break cd continue declare disown exit export false for local popd Pop-Location read "
    "readonly return select set shift shopt source trap true ulimit umask unset"
)
CHORES = word_set(
    "[ [[ chmod clear cp date echo kill ln mkdir mv printf pwd rm sleep test touch wait yes "
    "Start-Sleep"
)
FILTERS = word_set(
    "awk cat cut egrep fgrep grep head jq less more nl rg sed sort tail tee tr uniq wc findstr "
    "Out-String Select-Object Select-String Tee-Object"
)
QUICK_PROGRAMS = word_set(
    "ag base64 cmp command diff du fd file find gofmt ls od pgrep ps stat tree type which xargs xxd"
)
COSTLY_GIT = word_set(
    "bisect cherry-pick clone commit fetch gc lfs merge pull push rebase submodule"
)
CHECKERS = word_set(
    "actionlint biome cargo eslint flake8 go golangci-lint markdownlint markdownlint-cli2 mypy "
    "pre-commit pyright ruff shellcheck staticcheck tsc"
)
TESTERS = word_set("jest mocha nox phpunit playwright pytest rspec tox unittest vitest")
# Runners take the name of a task, which may run anything.
RUNNERS = word_set(
    "bun composer deno gradle gradlew just make mise mvn mvnw npm pnpm rake task turbo yarn"
)

INTERPRETERS = word_set("bash dash node perl php powershell pwsh python ruby sh ts-node tsx zsh")
MORE_WITH_SUBCOMMANDS = word_set(
    "bazel cmake docker-compose golangci-lint next pip3 playwright ruff vite"
)
MORE_SUBCOMMANDS = word_set(
    "api audit bench blame checks create describe dev doc down download edit format generate grep "
    "i list ls-files merge-base mod nextest ps release remote repo rev-parse rm serve tidy up view "
    "watch workflow worktree analyze compile e2e migrate typecheck verify"
)
NODE_TEST = "node --test"
GROUPS_OF_SUBCOMMANDS = ("docker compose", "gh issue", "gh pr", "gh run", "go mod", "uv pip")

SUBCOMMANDS = names.SUBCOMMANDS | MORE_SUBCOMMANDS | COSTLY_GIT
LIGHT_WEIGHTS = {
    **dict.fromkeys(FILTERS | QUICK_PROGRAMS, QUICK),
    **dict.fromkeys(CHORES, CHORE),
    **dict.fromkeys(SETS_UP, SET_UP),
}


class Run:
    """A program and its arguments. The program is empty if it is not known."""

    def __init__(self, program: str, arguments: list[str]) -> None:
        self.program = program
        self.arguments = arguments
        self.name, self.rest = program, arguments
        if naming := _naming(program, arguments):
            self.name = " ".join([program, *(arguments[place] for place in naming)])
            self.rest = [word for place, word in enumerate(arguments) if place not in naming]
        self.weight = _weight(program, self.name.partition(" ")[2])


def is_light(program: str) -> bool:
    return program in LIGHT_WEIGHTS


def is_known(program: str) -> bool:
    tables = CHECKERS, TESTERS, RUNNERS, names.HAS_SUBCOMMANDS, MORE_WITH_SUBCOMMANDS, INTERPRETERS
    return is_light(program) or any(program in table for table in tables)


def is_subcommand(word: str) -> bool:
    return word in SUBCOMMANDS


def _naming(program: str, arguments: list[str]) -> list[int]:
    """The places of the arguments that belong to a run's name."""
    if is_light(program):
        return []
    if program in RUNNERS or program == "cargo":
        places = runners.naming(program, arguments)
        return _subcommand(program, arguments, 0) if places is None else places
    if program == "node" and "--test" in arguments:
        return [arguments.index("--test")]
    if not arguments or program in INTERPRETERS:
        return []
    first = _subcommand(program, arguments, 0)
    if first and f"{program} {arguments[first[0]]}" in GROUPS_OF_SUBCOMMANDS:
        return first + _subcommand(program, arguments, first[0] + 1)
    return first


def _subcommand(program: str, arguments: list[str], place: int) -> list[int]:
    place = options.skip(program, arguments, place)
    return [place] if place < len(arguments) and is_subcommand(arguments[place]) else []


def _weight(program: str, subcommand: str) -> int:
    if is_light(program):
        return LIGHT_WEIGHTS[program]
    if program == "git":
        return WORK if subcommand in COSTLY_GIT else QUICK
    if program == "gh":
        return QUICK
    if program in TESTERS or "test" in subcommand:
        return TEST
    return CHECK if program in CHECKERS or program in RUNNERS else WORK
