"""Seeded commands with a secret in every place that is not a program's."""

import random

SECRET = "hunter2"
VALUES = r"""
@S
/tmp/@S
https://host/@S
'a @S b'
'a; @S b'
"a && @S b"
"a \" ; @S b"
"it's; @S"
'a\'\ @S
a\ @S
a\;@S
$'it\'s @S x'
$'a\\'@S
$(echo a; echo @S)
$(make test KEY=@S; pytest -k @S)
"$(echo ")"; cat /@S)"
$(case a in a) echo;; @S) echo;; esac)
`echo a; cat /@S`
${A:-a; @S b}
${A:-"}; @S "}
$((1 + (2) | @S))
<(cat /@S)
a#@S
""".strip().splitlines()
VALUES += ["'a\n@S\n'", '"a\n@S\n"', "a\\\n@S", "\"$(cat <<'E'\nit's )\n@S\nE\n)\"", "a\u00a0@S"]
PREFIXES = ["", "A=@V ", "A+=@V ", "A=(a @V) ", ">@V ", "2> @V ", "<@V ", "<<< @V ", "A= "]
PROGRAMS = ["make", "git push", "git", "./bin/tool", "pytest", "npm", "echo", "python", "cd"]
SUFFIXES = ["", " -f @V", " --key=@V", " ./@V", "<@V", ">@V", " 2>&1", " &>@V", " # a; @S"]
STATEMENTS = [
    "cd @V",
    "A=@V",
    "#@V",
    "export A=@V",
    "a[1]=/@V",
    "my-key=/@V",
    "https://host/@S",
    "for a in @V @S; do ls; done",
    "case a in\n(@S) ls;;\nesac",
    "[[ a && @S ]]",
    "(( a | @S ))",
    "A=(\n@S\n)",
    "<<E\n@S\nE\nls",
    "cat <<-'E' <<F\n@S\n\tE\n@S\n F\n@S\nF\nls",
    '$env:A= "@S"',
    "$env:A = '/@S'",
    '$env:A="a`"; @S `""',
    '$env:A="C:\\a\\"; echo "a; @S b"',
    'cd "C:\\a\\"; echo "a; @S b"',
    "$a = @{\n@S = 1\n}",
    "@'\nit's\n@S it's\n'@ | python",
    "'@S' | clip",
    '"/a/@S" | clip',
    "<# a\n@S\n#>",
    "A='a; @S",
]


def commands_with_secrets(count=3000):
    chance = random.Random(1)

    def statement():
        if chance.random() < 0.5:
            return chance.choice(STATEMENTS)
        return "".join(chance.choice(part) for part in (PREFIXES, PROGRAMS, SUFFIXES))

    for _ in range(count):
        command = statement()
        for _ in range(chance.randrange(3)):
            # After these, the rest would truly be a comment, or be quoted inside out.
            if not any(mark in command for mark in ("#", "A='a;", "C:")):
                command += chance.choice(["; ", " && ", " || ", " | ", "\n", " & "]) + statement()
        while "@V" in command:
            values = [value for value in VALUES if "\n" not in value or "#" not in command]
            command = command.replace("@V", chance.choice(values), 1)
        yield command.replace("@S", SECRET)


WRAPPERS = [
    "",
    "env A=@V ",
    "env -u @V ",
    "env A= @S ",
    "sudo -u @V ",
    "sudo --new-option @V ",
    "timeout -s @V 5 ",
    "timeout @V ",
    "uv run --with @V ",
    "uv run --new-option @V ",
    "npx -p @V ",
    "npx -c @V ",
    "mise exec @V -- ",
    "time -o @V ",
    "docker exec @V ",
    "docker compose exec -e @V @V ",
    "docker run --new-option @V @V ",
]
TASKS = [
    "make -C @V check",
    "make -sC @V check",
    "make -f @V",
    "make A=@V check",
    "make A= @S",
    "make --new-option @V",
    "make out/@S",
    "make @S.o",
    "make check @V",
    "npm @V",
    "npm --prefix @V run build",
    "npm run --new-option @V",
    "npm run build -- @V",
    "pnpm --filter @V build",
    "yarn add @V",
    "yarn workspace @V test",
    "docker run image @V",
    "bun @V",
    "bun run ./@S",
    "bun run @S.ts",
    "just --set @V @V",
    "mvn -D @V test",
    "git -c @V push @V",
    "git @V",
    "gh pr @V",
    "python @V",
    "python -m @V",
    "python -c @V",
    "uv run @S.py",
    "uv run -m @V",
    "bash @V",
    "bash -c 'A=@S pytest @S'",
    "pytest -k @V",
    "source @V",
]


def tasks_with_secrets():
    """The same, among the arguments of wrappers and runners."""
    chance = random.Random(1)
    for wrapper in WRAPPERS:
        for task in TASKS:
            for value in "@S", *chance.sample(VALUES, 3):
                yield (wrapper + task).replace("@V", value).replace("@S", SECRET)
