"""Decides which runs of a task can be compared for how long they took."""

from __future__ import annotations

from ..base.values import word_set
from . import programs
from .steps import Step

# Options that leave the work the same. Any other argument makes a form, which at worst keeps
# two like runs apart.
SAME_WORK = word_set(
    "-- -q -qq -v -vv -vvv --color --colors --no-color --no-header --no-print-directory "
    "--no-progress --nocapture --pretty --quiet --silent --verbose"
)
SAME_WORK_WITH_VALUE = word_set(
    "--durations --loglevel --output-format --reporter --tb --timeout -timeout"
)
SAME_WORK_FOR = {
    "cargo": "--locked --no-fail-fast",
    "go": "-count=1 -failfast -json",
    "make": "-k -s --keep-going",
    "npm": "-s",
    "pytest": "-s -x -xq -xv -xvs -sv -vs -ra -rA -rf -l --disable-warnings",
    "vitest": "run --run",
}
# The only arguments that change git's work. The rest are messages, remotes and branches.
OTHER_WORK_FOR_GIT = word_set("--abort --continue --depth --dry-run --help --no-verify -h -n")

# Programs that run whatever they are given, so that their name says nothing of the duration.
RUN_ANYTHING = word_set(
    "bash curl dash eval node perl php powershell psql pwsh python ruby sh sqlite3 ssh ts-node tsx "
    "wget zsh"
)
RUNS_ANYTHING = ("bun", "bun run", "cargo run", "deno", "deno run", "go run", "docker run")
NEVER_END = word_set("gunicorn http-server nodemon serve uvicorn watch watchexec")
ARGUMENTS_FOR_NEVER_ENDING = {"--watch", "--watchAll", "--watch=true", "runserver", "http.server"}
JOINTS_AS_SPACES = str.maketrans(":_-", "   ")
WORDS_FOR_NEVER_ENDING = {"dev", "exec", "logs", "preview", "serve", "server", "start", "up"}


def of(main: Step, leading: list[Step]) -> str:
    """Describes the run's form, which is empty if the task ran whole, once and alone."""
    sharing = [step for step in leading if _takes_time(step)]
    parts = _narrowing(main)
    if len(sharing) > 1:
        parts = [repr([step.name, *_narrowing(step)]) for step in sharing]
    if main.looped:
        parts += ["in a loop", *(repr(step.rest) for step in leading if step.program == "for")]
    if main.program != "git" and not main.folder:  # A known folder joins the form later.
        before = leading[: leading.index(main)]
        parts += [f"in {step.rest}" for step in before if _enters_a_subfolder(step)]
    return repr(parts) if parts else ""


def scope_of(main: Step) -> tuple[str, str]:
    """The words for how much of the project it asks for, and any folder that they lead to."""
    words = [] if main.program == "git" else _narrowing(main)
    if not words:
        return "", ""
    from . import scopes

    return scopes.of(main, words)


def is_memorable(main: Step, leading: list[Step]) -> bool:
    runs_anything = main.program in RUN_ANYTHING or main.name in RUNS_ANYTHING
    if main.background or (runs_anything and main.name != programs.NODE_TEST):
        return False
    if "--help" in main.rest or "--version" in main.rest:
        return False
    return not any(never_ends(step) for step in leading if step.weight >= programs.WORK)


def never_ends(step: Step) -> bool:
    """A watcher or a server, which runs until it is stopped."""
    if step.program in NEVER_END or step.name == "vite":
        return True
    if not ARGUMENTS_FOR_NEVER_ENDING.isdisjoint(step.rest):
        return True
    words = step.name.translate(JOINTS_AS_SPACES).split()[1:]
    if "watch" in words or (step.program == "tsc" and "-w" in step.rest):
        return True
    return not WORDS_FOR_NEVER_ENDING.isdisjoint(words) and {"build", "test"}.isdisjoint(words)


def _takes_time(step: Step) -> bool:
    return step.weight >= programs.WORK or step.program in ("wait", "xargs")


def _enters_a_subfolder(step: Step) -> bool:
    """Whether this is a `cd` to a relative path. An absolute one is mostly the project's own."""
    folder = "".join(step.rest)
    is_whole = folder.startswith(("/", "~", "$")) or folder[1:2] == ":"
    return step.program == "cd" and folder not in (".", "./") and not is_whole


def _narrowing(step: Step) -> list[str]:
    if step.program == "git":
        return [word for word in step.rest if word.partition("=")[0] in OTHER_WORK_FOR_GIT]
    words = _without_same_work(step)
    if step.name in ("go build", "go test", "go vet"):  # With no path, one folder is built.
        return [word for word in words if word != "./..."] if "./..." in words else words or ["."]
    return [word for word in words if word not in (".", "./", "./...")]


def _without_same_work(step: Step) -> list[str]:
    own, with_value = SAME_WORK_FOR.get(step.program, "").split(), SAME_WORK_WITH_VALUE
    with_number = ("-n",) if step.program == "pytest" else ("-j", "--jobs")
    kept = []
    for before, word in zip(["", *step.rest], step.rest):
        option = word.partition("=")[0]
        is_option = word in SAME_WORK or word in own or option in with_value or option == "--color"
        is_value = before in with_value or (before == "--color" and word in ("always", "never"))
        is_count = before in with_number and (word.isdigit() or word.startswith(("auto", "$")))
        has_count = option.partition("$")[0].rstrip("0123456789") in with_number
        if not (is_option or is_value or is_count or has_count):
            kept.append(word)
    return kept
