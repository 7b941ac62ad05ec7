"""What is known of programs: the name that a run goes by, and how much work it is likely to be."""

from __future__ import annotations

from . import names, options, runners

# Weights. The heaviest run of a script is its task.
SET_UP, CHORE, QUICK, WORK, CHECK, TEST = range(6)

SETS_UP = (
    ". : alias break cd continue declare disown exit export false for local popd Pop-Location read "
    "readonly return select set shift shopt source trap true ulimit umask unset"
)
CHORES = (
    "[ [[ chmod clear cp date echo kill ln mkdir mv printf pwd rm sleep test touch wait yes "
    "Start-Sleep"
)
FILTERS = (
    "awk cat cut egrep fgrep grep head jq less more nl rg sed sort tail tee tr uniq wc findstr "
    "Out-String Select-Object Select-String Tee-Object"
)
QUICK_PROGRAMS = (
    "ag base64 cmp command diff du fd file find gofmt ls od pgrep ps stat tree type which xargs xxd"
)
COSTLY_GIT = "bisect cherry-pick clone commit fetch gc lfs merge pull push rebase submodule"
CHECKERS = (
    "actionlint biome cargo eslint flake8 go golangci-lint markdownlint markdownlint-cli2 mypy "
    "pre-commit pyright ruff shellcheck staticcheck tsc"
)
TESTERS = "jest mocha nox phpunit playwright pytest rspec tox unittest vitest"
# Runners take the name of a task, which may run anything.
RUNNERS = "bun composer deno gradle gradlew just make mise mvn mvnw npm pnpm rake task turbo yarn"

INTERPRETERS = "bash dash node perl php powershell pwsh python ruby sh ts-node tsx zsh"
MORE_WITH_SUBCOMMANDS = "bazel cmake docker-compose golangci-lint next pip3 playwright ruff vite"
MORE_SUBCOMMANDS = (
    "api audit bench blame checks create describe dev doc down download edit format generate grep "
    "i list ls-files merge-base mod nextest ps release remote repo rev-parse rm serve tidy up view "
    "watch workflow worktree analyze compile e2e migrate typecheck verify"
)
NODE_TEST = "node --test"
GROUPS_OF_SUBCOMMANDS = ("docker compose", "gh issue", "gh pr", "gh run", "go mod", "uv pip")

# The tables that every step is looked up in, as sets.
SUBCOMMANDS = frozenset(f"{names.SUBCOMMANDS} {MORE_SUBCOMMANDS} {COSTLY_GIT}".split())
LIGHT_WEIGHTS = {
    **dict.fromkeys(f"{FILTERS} {QUICK_PROGRAMS}".split(), QUICK),
    **dict.fromkeys(CHORES.split(), CHORE),
    **dict.fromkeys(SETS_UP.split(), SET_UP),
}


class Run:
    """A program and its arguments. The program is empty if it is not known."""

    def __init__(self, program: str, arguments: list[str]) -> None:
        self.program = program
        self.arguments = arguments
        naming = _naming(program, arguments)
        self.name = " ".join([program, *(arguments[place] for place in naming)])
        self.rest = [word for place, word in enumerate(arguments) if place not in naming]
        self.weight = _weight(program, self.name.partition(" ")[2])


def is_light(program: str) -> bool:
    return program in LIGHT_WEIGHTS


def is_known(program: str) -> bool:
    tables = CHECKERS, TESTERS, RUNNERS, names.HAS_SUBCOMMANDS, MORE_WITH_SUBCOMMANDS, INTERPRETERS
    return is_light(program) or program in " ".join(tables).split()


def is_subcommand(word: str) -> bool:
    return word in SUBCOMMANDS


def _naming(program: str, arguments: list[str]) -> list[int]:
    """The places of the arguments that belong to a run's name."""
    if is_light(program):
        return []
    if program in RUNNERS.split() or program == "cargo":
        places = runners.naming(program, arguments)
        return _subcommand(program, arguments, 0) if places is None else places
    if program == "node" and "--test" in arguments:
        return [arguments.index("--test")]
    if not arguments or program in INTERPRETERS.split():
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
        return WORK if subcommand in COSTLY_GIT.split() else QUICK
    if program == "gh":
        return QUICK
    if program in TESTERS.split() or "test" in subcommand:
        return TEST
    return CHECK if program in f"{CHECKERS} {RUNNERS}".split() else WORK
