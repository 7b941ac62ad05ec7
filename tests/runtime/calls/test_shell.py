import random

import pytest

from timeaware.runtime.calls import shell


def shape(pipelines):
    """Words are joined by commas, and a group is in brackets."""

    def shown(command):
        return f"[{shape(command.body)}]" if command.body else ",".join(command.words)

    return " ".join("|".join(map(shown, each.commands)) + each.then for each in pipelines)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 1 && b || c; d &\ne |& f | g", "a,1&& b|| c; d& e|f|g;"),
        ("a 'b c' \"d;e\" f\\ g '' $'h\\'i'", "a,b c,d;e,f g,,h\\'i;"),
        ("# one\na b#c # two; d\ne", "a,b#c; e;"),
        ("a \\\n  b &&\n\n c |\n d", "a,b&& c|d;"),
        ("A=1 B=(x y) a C=2 2>&1 >out <in 3", "a,C=2,3;"),
        ("a <<'E' | b\nit's; c\nE\nd", "a|b; d;"),
        ('a "$(b <<E\n)\'\nE\n)" && c', "a,$(b <<E\n)'\nE\n)&& c;"),
        ("a `b; c` ${d:-e f} $((1 << 2)) <(g | h)", "a,`b; c`,${d:-e f},$((1 << 2)),<(g | h);"),
        ("(a && b) 2>&1 | c; { d; e; }", "[a&& b;]|c; [d; e;];"),
        ("if ! a; then time b; fi", "a; b; ;"),
        ("[[ a && b < c ]] && d", "[[,a,&&,b,<,c,]]&& d;"),
        ("$env:A= 'b'; & .\\c\\d.exe e\r\n", "; & .\\c\\d.exe,e;"),
    ],
)
def test_a_command_is_split_as_a_shell_would(text, expected):
    script = shell.parse(text)
    assert (shape(script.pipelines), script.understood) == (expected, True)


@pytest.mark.parametrize(
    "rest",
    [
        *("'b", '"b', "`b", "$(b", "${b", "(b", "b)", "{ b", "b >", "[[ b", "b() { c; }"),
        *("case b in c) d;; esac", "$(" * 5000, "${" * 5000, "b;" * 50_000, "#" * 300_000),
    ],
    ids=lambda rest: rest[:10],
)
def test_of_what_is_broken_or_too_big_only_the_opening_command_is_left(rest):
    script = shell.parse(f"a 1 | b; {rest}")
    assert (shape(script.pipelines), script.understood) == ("a,1;", False)


def test_any_text_is_read_to_an_end_without_running_into_the_limit(monkeypatch):
    monkeypatch.setattr(shell, "MOST_STEPS", float("inf"))
    chance = random.Random(1)
    pieces = [*"a2= \n\r\t;&|<>(){}'\"`$\\#@", "<<", "$(", "[[ ", " ]]", "do ", "{ "]
    texts = ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(5000)]
    assert {shell.parse(text).understood for text in texts} == {True, False}
