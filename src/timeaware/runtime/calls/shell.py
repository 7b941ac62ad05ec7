"""Splits a shell command into pipelines of simple commands. Nothing is expanded or run.

Where the syntax is broken or unsupported (`case`, functions, most of PowerShell), the parser stops
and says so: past that point a value could be mistaken for a program.
"""

from __future__ import annotations

MOST_CHARACTERS = 200_000
MOST_STEPS = 50_000  # A step of the parser is about a character, or a here-document's line.
DEEPEST = 16
AT_ONCE = 200  # characters

KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "time", "!")
REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")
MAY_OPEN_A_REDIRECTION = "0123456789*<>&"
OPEN_A_GROUP = ("(", "{ ", "{\n", "{\t", "{\r")
CONTINUATIONS = ("\\\n", "\\\r\n")
OPERATORS = ("&&", "||", "|&", "|", "&", ";", "\n")
ENDS_A_WORD = " \t\r\n;&|<>()"
SPECIAL_IN_QUOTES = frozenset('\\"`$')
SPECIAL = SPECIAL_IN_QUOTES.union(ENDS_A_WORD, "'")
ENDS_PLAIN_WORDS = SPECIAL - {" "} | {"#"}
HERE_STRINGS = ("@'\n", '@"\n', "@'\r", '@"\r')  # PowerShell's


class Command:
    """A simple command. Its words have lost their quotes, but expansions stay as written."""

    def __init__(self) -> None:
        self.keywords: list[str] = []  # before the command, such as `do`
        self.assignments: list[str] = []
        self.words: list[str] = []
        self.redirections: list[str] = []  # such as `2>&1`
        self.documents: list[str] = []  # the text of its here-documents
        self.body: list[Pipeline] = []  # of a subshell or a group, which has no words
        self.captured: list[Pipeline] = []  # what its assignments run, as in `out=$(make)`
        self.expanded: list[Pipeline] = []  # what its arguments run, as in `echo "$(make)"`
        self.start = 0  # where its first word is in the text
        self.quoted = False  # whether its first word opens with a quote
        self.abuts = False  # whether it follows another with no space, as in `a=b&c`


class Pipeline:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.then = ";"  # or `&&`, `||` or `&`


class Script:
    """A parsed command line. If not `understood`, it holds at most the text's first command."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.pipelines: list[Pipeline] = []
        self.understood = True
        self.steps_left = MOST_STEPS  # the parser's budget, shared with inner scripts


class _UnsureError(Exception):
    pass


def parse(text: str, outer: Script | None = None) -> Script:
    script = Script(text)
    payer = outer or script
    reader = _Reader(text[:MOST_CHARACTERS], payer.steps_left)
    try:
        reader.pipelines(script.pipelines, "")
        script.understood = len(text) <= MOST_CHARACTERS
    except _UnsureError:
        script.understood = False
    payer.steps_left = reader.steps_left
    if not script.understood:
        del script.pipelines[1:]
        for pipeline in script.pipelines:
            first = pipeline.commands[0]
            pipeline.commands = [first if first.words and not first.assignments else Command()]
    return script


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.rstrip("+").isidentifier()


class _Reader:
    def __init__(self, text: str, steps_left: int) -> None:
        self.text = text
        self.steps_left = steps_left
        self.at = self.depth = 0
        self.awaited: list[tuple[Command, str]] = []  # here-documents, with their last lines
        self.substituted: list[Pipeline] = []  # what `$(...)` runs in the word being read

    def pipelines(self, found: list[Pipeline], closer: str) -> None:
        """Read into `found` up to and past `closer`, or to the end if that is empty."""
        self.depth += 1
        operator = ";"
        while self.skip_to_command() not in (closer, ""):
            if operator not in ("|", "|&"):
                found.append(Pipeline())
            found[-1].commands.append(Command())
            self.command(found[-1].commands[-1])
            operator = self.take(OPERATORS)
            if operator == "\n":
                self.documents()
            elif operator in ("&&", "||", "&"):
                found[-1].then = operator
        if closer and not self.take((closer,)):
            raise _UnsureError
        self.depth -= 1

    def command(self, command: Command) -> None:
        start = self.at
        while (character := self.skip_blanks()) not in ("", ")"):
            if character in MAY_OPEN_A_REDIRECTION and self.redirection(command):
                continue
            if character in OPERATORS:
                break
            if character in "({" and not command.words and self.sees(OPEN_A_GROUP):
                self.group(command)
            elif command.body:
                if self.sees(("}",)):
                    break
                raise _UnsureError
            elif command.words and character not in SPECIAL and (plain := self.plain_words()):
                command.words += plain
            elif command.words:
                word, substituted = self.word_and_what_it_runs()
                command.words.append(word)
                command.expanded += substituted
            else:
                self.opening_word(command)
        if self.at == start and self.sees((")",)):
            raise _UnsureError
        if command.words and command.words[0].startswith("$") and "=" in "".join(command.words[:2]):
            self.powershell_assignment(command)

    def opening_word(self, command: Command) -> None:
        start = self.at
        word, substituted = self.word_and_what_it_runs()
        written = self.text[start : self.at]
        if written in ("case", "function", "coproc", "}"):
            raise _UnsureError
        if written in KEYWORDS:
            command.keywords.append(word)
        elif written == "-p" and command.keywords[-1:] == ["time"]:
            pass  # The keyword's one option.
        elif is_assignment(written):
            command.assignments.append(word)
            command.captured += substituted
        else:
            command.words, command.start, command.quoted = [word], start, written[0] in "'\""
            command.abuts = self.text[start - 1 : start] in ("&", ";", "|", "(")
        while written == "[[" and command.words[-1] != "]]":  # Its `&&` and `<` are plain words.
            self.skip_blanks()
            command.words.append(self.take((*OPERATORS, "<", ">", "(", ")")) or self.word())

    def powershell_assignment(self, command: Command) -> None:
        written = self.text[command.start : self.at]
        if any(mark in written for mark in ("`", "@", "{", '\\"')):
            raise _UnsureError  # The assignment may end elsewhere than in a POSIX shell.
        command.assignments, command.words = [" ".join(command.words)], []

    def group(self, command: Command) -> None:
        start = self.at
        if self.sees(("((",)):
            self.brackets("(", ")")
            command.words, command.start = [self.text[start : self.at]], start
        else:
            self.pipelines(command.body, ")" if self.take(("(", "{")) == "(" else "}")

    def redirection(self, command: Command) -> bool:
        start = self.at
        self.at += self.text[start] in "0123456789*"
        operator = "" if self.sees(("<(", ">(")) else self.take(REDIRECTIONS)
        if not operator:
            self.at = start
            return False
        written = self.text[start : self.at]
        self.skip_blanks()
        target = self.word()
        command.redirections.append(written + target)
        if operator in ("<<", "<<-"):
            indent = "\t" if operator == "<<-" else ""
            self.awaited.append((command, indent + target.replace("\\", "")))
        return True

    def documents(self) -> None:
        for command, last_line in self.awaited:
            start, line = self.at, None
            indent = "\t" if last_line.startswith("\t") else ""
            while line != last_line.lstrip(indent) and self.peek():
                line = self.through("\n", or_end=True).rstrip("\r").lstrip(indent)
            command.documents.append(self.text[start : self.at])
        self.awaited = []

    def plain_words(self) -> list[str]:
        """Reads in one go the words that have no special character, as most arguments are."""
        words = self.until(ENDS_PLAIN_WORDS).split(" ")
        if not (self.at == len(self.text) or self.sees(("\n",))):
            self.at -= len(words.pop())  # The last word may go on, or open a redirection.
        return list(filter(None, words))

    def word_and_what_it_runs(self) -> tuple[str, list[Pipeline]]:
        outer, self.substituted = self.substituted, []
        word = self.word()
        substituted, self.substituted = self.substituted, outer
        return word, substituted

    def word(self) -> str:
        start = self.at
        parts = [self.until(SPECIAL)]
        if parts[0] and self.text[self.at : self.at + 1] in ("", " ", "\n", ";"):
            return parts[0]  # Most words have no special character.
        if self.text.startswith(HERE_STRINGS, start):
            raise _UnsureError
        if not parts[0] and self.take(("<(", ">(")):
            self.substitution()
            return self.text[start : self.at]
        while character := self.peek():
            if character == "(" and parts[-1].endswith("="):  # an array
                parts.append(self.brackets("(", ")"))
            elif character in ENDS_A_WORD:
                break
            else:
                parts.append(self.part() if character in SPECIAL else self.until(SPECIAL))
        if self.at == start:
            raise _UnsureError
        return "".join(parts)

    def part(self) -> str:
        """One quoted string, escape, expansion or plain character."""
        character = self.text[self.at]
        if character in "\\`$":
            return self.escaped_through("'") if self.take(("$'",)) else self.expansion()
        self.at += 1
        if character == "'":
            return self.through("'")
        return self.double_quoted() if character == '"' else character

    def double_quoted(self) -> str:
        parts = [self.until(SPECIAL_IN_QUOTES)]
        while self.peek() != '"':
            parts += self.expansion(), self.until(SPECIAL_IN_QUOTES)
        self.at += 1
        return "".join(parts)

    def expansion(self) -> str:
        """Reads an escape or expansion that works inside double quotes too, or one character."""
        start, character = self.at, self.peek()
        if not character:
            raise _UnsureError
        self.at += 1
        if character == "\\":
            if self.take(("\n", "\r\n")):
                return ""
            # Before a plain character the backslash stays, as in a Windows path.
            return self.take(tuple(SPECIAL)) or character
        if character == "`":
            self.substituted += parse(self.escaped_through("`")).pipelines
        elif character == "$" and self.sees(("((",)):
            self.brackets("(", ")")
        elif character == "$" and self.sees(("{",)):
            self.brackets("{", "}")
        elif character == "$" and self.take(("(",)):
            self.substitution()
        return self.text[start : self.at]

    def substitution(self) -> None:
        inner: list[Pipeline] = []
        outer, self.substituted = self.substituted, []
        self.pipelines(inner, ")")
        self.substituted = outer + inner

    def brackets(self, opener: str, closer: str) -> str:
        start, outside = self.at, self.depth
        while self.at == start or self.depth > outside:
            if not (character := self.peek()):
                raise _UnsureError
            self.depth += (character == opener) - (character == closer)
            self.part()
        return self.text[start : self.at]

    def until(self, ends: frozenset[str]) -> str:
        """Reads the plain characters before any of `ends`, in one go."""
        plain = self.text[self.at : self.at + AT_ONCE]
        for character in plain:
            if character in ends:
                plain = plain.partition(character)[0]
                break
        self.at += len(plain)
        self.steps_left -= len(plain) - bool(plain)
        return plain

    def through(self, closer: str, or_end: bool = False) -> str:
        start, end = self.at, self.text.find(closer, self.at)
        if end < 0 and not or_end:
            raise _UnsureError
        end = len(self.text) if end < 0 else end
        self.at = end + 1
        return self.text[start:end]

    def escaped_through(self, closer: str) -> str:
        start = self.at
        while (character := self.peek()) not in (closer, ""):
            self.at += 2 if character == "\\" else 1
        return self.text[start : self.at] + self.through(closer)

    def skip_to_command(self) -> str:
        while (character := self.skip_blanks()) == "\n":
            self.at += 1
            self.documents()
        return character

    def skip_blanks(self) -> str:
        """Skips blanks and a comment, and returns the next character."""
        while character := self.peek():
            if character in " \t\r":
                self.at += 1
            elif character == "#":
                self.through("\n", or_end=True)
                self.at -= 1
            elif character != "\\" or not self.take(CONTINUATIONS):
                break
        return character

    def take(self, choices: tuple[str, ...]) -> str:
        if self.text.startswith(choices, self.at):
            for choice in choices:
                if self.text.startswith(choice, self.at):
                    self.steps_left -= 1
                    self.at += len(choice)
                    return choice
        return ""

    def sees(self, choices: tuple[str, ...]) -> bool:
        return self.text.startswith(choices, self.at)

    def peek(self) -> str:
        """The next character, if any. Every loop comes by here, so the limits are kept here."""
        self.steps_left -= 1
        if self.steps_left < 0 or self.depth > DEEPEST:
            raise _UnsureError
        return self.text[self.at : self.at + 1]
