"""Lists the programs that a script runs, and says whose exit codes can reach the caller."""

from __future__ import annotations

from ..core.usual_time import is_check
from . import folders, names, programs, shell, wrappers
from .shell import Command, Pipeline, Script

MOST_STEPS = 300
DEEPEST = 4  # of `bash -c` inside `bash -c`
TEST_A_STATUS = {"!", "if", "elif", "while", "until"}
RUN_A_TEXT = {*wrappers.SHELLS, "eval", "fish", "ksh", "nix-shell", "ssh", "su"}


class Step(programs.Run):
    written = ""  # the program as written, which may be a wrapper
    words: list[str]  # the whole command, with any wrappers
    may_be_value = False  # The program's word may be the tail of a value with a space or `&`.
    abuts = False  # The step follows an operator with no space, as in `a=b||c`.
    hidden = False  # The step can fail while the script still exits with 0.
    may_be_skipped = False  # The step follows `||`.
    piped = False  # The step reads the output of the step before.
    captured = False  # The step's output goes into a variable.
    looped = False
    background = False
    writes: tuple[str, ...] = ()  # the files that its output is sent to
    folder = folders.UNKNOWN
    limit: float | None = None  # the seconds that a `timeout` allows the step

    @property
    def shows_that_it_ran(self) -> bool:
        """Whether an exit code of 0 from the script proves that this step ran."""
        return not (self.hidden or self.background or self.abuts or self.may_be_skipped)


def steps_of(script: Script, folder: str = folders.UNKNOWN) -> list[Step]:
    """The script's steps in the order written, or none if there are too many."""
    walk = _Walk(script, 0, folder)
    walk.pipelines(script.pipelines, False)
    return walk.steps if len(walk.steps) <= MOST_STEPS else []


class _Walk:
    def __init__(self, script: Script, depth: int, folder: str) -> None:
        self.script = script
        self.steps: list[Step] = []
        self.depth = depth
        self.folder = folder
        self.variables: dict[str, str] = {}
        self.writes: tuple[str, ...] = ()  # since an `exec >log`
        self.loops = 0
        self.pipefail = self.errexit = False

    def pipelines(self, pipelines: list[Pipeline], hidden: bool) -> None:
        # The exit code is that of the last commands that `&&` joins, from this one on.
        deciding = len(pipelines) - 1
        while deciding > 0 and pipelines[deciding - 1].then == "&&":
            deciding -= 1
        for place, pipeline in enumerate(pipelines):
            first, stops_the_script = len(self.steps), self.errexit and pipeline.then == ";"
            self.pipeline(pipeline, hidden or (place < deciding and not stops_the_script))
            if place > 0 and pipelines[place - 1].then == "||":
                for step in self.steps[first:]:
                    step.may_be_skipped = True

    def pipeline(self, pipeline: Pipeline, hidden: bool) -> None:
        first = len(self.steps)
        keywords = pipeline.commands[0].keywords
        self.loops += pipeline.commands[0].words[:1] == ["for"]
        if keywords:
            self.loops += keywords.count("while") + keywords.count("until") - keywords.count("done")
            hidden = hidden or not TEST_A_STATUS.isdisjoint(keywords)
        for place, command in enumerate(pipeline.commands):
            if len(self.steps) > MOST_STEPS:
                return
            feeds_another = command is not pipeline.commands[-1]
            self.command(command, hidden or (feeds_another and not self.pipefail), place > 0)
        if self.loops or pipeline.then == "&":
            for step in self.steps[first:]:
                step.background |= pipeline.then == "&"
                step.looped |= self.loops > 0

    def command(self, command: Command, hidden: bool, piped: bool) -> None:
        # After a loop or an `if`, a redirection is taken to hold for all that came before.
        first = 0 if command.keywords[-1:] in (["done"], ["fi"]) else len(self.steps)
        if command.body:
            self.subshell(command.body, hidden)
        if command.words == ["exec"]:
            self.writes += _written_to(command)
        elif command.words:
            if command.expanded:  # The command's status is its own, whatever its arguments ran.
                self.captured(command.expanded, True)
            self.simple_command(command, hidden, piped)
        else:
            self.variables.update(word.partition("=")[::2] for word in command.assignments)
            if command.captured:
                self.captured(command.captured, hidden)
        if self.writes or command.redirections:
            for step in self.steps[first:]:
                step.writes += self.writes + _written_to(command)

    def subshell(self, pipelines: list[Pipeline], hidden: bool) -> None:
        outside = self.pipefail, self.errexit, self.folder
        self.pipelines(pipelines, hidden)
        self.pipefail, self.errexit, self.folder = outside

    def captured(self, pipelines: list[Pipeline], hidden: bool) -> None:
        """`out=$(make test)` does the work, but `root=$(go env GOROOT)` only looks a value up."""
        first = len(self.steps)
        self.subshell(pipelines, hidden)
        if not any(map(_is_real_work, self.steps[first:])):
            del self.steps[first:]
        for step in self.steps[first:]:
            step.captured = True

    def simple_command(self, command: Command, hidden: bool, piped: bool) -> None:
        program, arguments = _program(command)
        first, limit = len(self.steps), None
        written = names.with_subcommand(program, arguments)
        if program.lower() in folders.MOVES:
            program, self.folder = "cd", folders.after_move(self.folder, arguments, self.variables)
        elif program != "git" and not programs.is_light(program):
            program, arguments, limit = wrappers.unwrap(program, arguments, self.folder)
            text = wrappers.inner_script(program, arguments)
            if text and self.depth < DEEPEST:
                self.inner_script(text, hidden)
        if len(self.steps) == first:
            self.add(command, program, arguments)
            self.steps[first].hidden = hidden or _may_hide_status(program, command)
            self.steps[first].piped = piped
        self.steps[first].written = written
        for step in self.steps[first:]:
            step.limit = step.limit or limit

    def add(self, command: Command, program: str, arguments: list[str]) -> None:
        step = Step(program, arguments)
        step.words = command.words
        step.folder = folders.of_program(self.folder, program, arguments, self.variables)
        *before, word = command.assignments + command.words[: -len(arguments) or None]
        step.abuts = command.abuts and not before
        if step.abuts or (before and shell.is_assignment(before[-1])):
            step.may_be_value = "/" not in word.replace("\\", "/")
        self.steps.append(step)
        if program == "set":
            self.set_options(arguments)

    def inner_script(self, text: str, hidden: bool) -> None:
        inner = shell.parse(text, self.script)
        if inner.understood:
            walk = _Walk(self.script, self.depth + 1, self.folder)
            walk.pipelines(inner.pipelines, hidden)
            self.steps += walk.steps

    def set_options(self, arguments: list[str]) -> None:
        for before, word in zip(["", *arguments], arguments):
            if word == "pipefail":
                self.pipefail = before.startswith("-")
            elif word == "errexit":
                self.errexit = before.startswith("-")
            elif word.startswith(("-", "+")) and "e" in word:
                self.errexit = word.startswith("-")


def _is_real_work(step: Step) -> bool:
    """A check, a build or a script that is given by its path, as against a look-up."""
    if step.weight >= programs.CHECK:
        return is_check(step.name) or step.name.endswith(" build")
    return step.weight == programs.WORK and step.words[0].startswith("./")


def _may_hide_status(program: str, command: Command) -> bool:
    """Whether the program drops a command's status, or a shell gets a text that may drop one."""
    if program == "script" or (program == "find" and "-exec" in command.words):
        return True
    if programs.is_light(program) and program not in ("find", "xargs"):
        return False
    for place, word in enumerate(command.words):
        if word.rpartition("/")[2] in RUN_A_TEXT:
            texts = command.words[place + 1 :] + command.documents
            return any(mark in text.strip() for text in texts for mark in "|;\n")
    return False


def _written_to(command: Command) -> tuple[str, ...]:
    return tuple(to.rpartition(">")[2] for to in command.redirections if ">" in to)


def _program(command: Command) -> tuple[str, list[str]]:
    first, *arguments = command.words
    if first in (".", ":", "[", "[["):
        return first, arguments
    if first == "command" and arguments and not arguments[0].startswith("-"):
        return names.name_in(arguments[0]) or "", arguments[1:]
    return names.program(command) or "", arguments
