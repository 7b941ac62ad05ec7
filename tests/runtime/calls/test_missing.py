"""A word that was not found is no name, since it may be part of a value."""

import pytest

from timeaware.runtime.calls import describe, shell

NOT_FOUND = "bash: line 1: Zq9secret: command not found"


def names(command, exit_code=None, output="", **more):
    call = describe("Bash", {"command": command}, exit_code=exit_code, output=output, **more)
    return call.task, call.label


@pytest.mark.parametrize(
    ("command", "exit_code", "output"),
    [
        ("PGPASSWORD=ab&Zq9secret psql -h db", 127, NOT_FOUND),
        ("PGPASSWORD=ab Zq9secret psql", 127, "bash: Zq9secret : commande introuvable"),
        ("mysql -pab;Zq9secret", 127, ""),
        ("mysql -pab; Zq9secret | tail", 0, "zsh: command not found: Zq9secret"),
        ("mysql -pab; Zq9secret; echo $?", 0, "sh: 1: Zq9secret: not found\n127"),
        ("mysql -pab; Zq9secret", 1, "Zq9secret : The term 'Zq9secret' is not recognized as"),
        ("A=b c/Zq9secret | tail", 0, "bash: line 1: c/Zq9secret: No such file or directory"),
        ("PGPASSWORD=ab&Zq9secret psql 2>/dev/null | tail", 0, ""),
        ("PGPASSWORD=ab&Zq9secret psql", None, ""),
        ("env A=b Zq9secret psql", 127, "env: 'Zq9secret': No such file or directory"),
        ("PGPASSWORD=ab&Zq9secret psql &", 0, ""),
        ("PGPASSWORD=ab Zq9secret psql &", 0, ""),
        ("PGPASSWORD=ab||Zq9secret psql", 0, ""),
        ("mysql -pab&&Zq9secret", 1, "Access denied"),
        ("cd nope && PGPASSWORD=ab Zq9secret psql", 1, ""),
        ("timeout 5 env A=b Zq9secret psql 2>/dev/null | tail", 0, ""),
        ("npx cross-env A=b Zq9secret psql | tail", 0, ""),
        ("nohup Zq9secret | tail", 0, "nohup: failed to run command 'Zq9secret': No such file"),
        ("./gradlew -Ppassword=ab Zq9secret publish | tail -2", 0, "BUILD FAILED in 2s"),
        ("make PASSWORD=ab Zq9secret >log 2>&1", 2, ""),
        ("./gradlew -Ppassword= Zq9secret publish", 0, ""),
        ("./gradlew -P password= Zq9secret publish", 0, ""),
        ("mvn -Dpassword= Zq9secret deploy", 0, ""),
        ("./gradlew -Ppassword=ab Zq9secret", 1, "Task 'Zq9secret' not found in root project"),
        ("make A=b Zq9secret", 2, "make: *** No rule to make target 'Zq9secret'.  Stop."),
        ("mvn -Dpassword Zq9secret deploy 2>&1 | tail -3", 0, "[ERROR] [Help 1] http://x"),
        ("mvn -q -Dpassword Zq9secret deploy >log", 1, ""),
        ("mvn -D password Zq9secret deploy | tail", 0, ""),
        ("./gradlew --password=ab Zq9secret | tail -1", 0, ""),
        ("yarn --token=ab Zq9secret publish | head", 0, ""),
        ("make test || mvn -Dpassword Zq9secret deploy", 0, ""),
        ("npm run Zq9secret | tail", 0, 'npm error Missing script: "Zq9secret"'),
    ],
)
def test_it_is_not_kept(command, exit_code, output):
    assert "Zq9secret" not in str(names(command, exit_code, output))


def test_nor_while_nothing_is_known_of_it():
    assert names("A=b&Zq9secret psql", cut_short="running") == (None, None)


def test_what_was_found_keeps_its_name():
    assert names("npm run build", 127, "sh: 1: tsc: not found") == ("npm run build", "npm run")
    assert names("CI=1 mytool", 3, "404 not found") == ("mytool", "mytool")
    assert names("make CC=clang firmware", 0)[0] == "make firmware"
    assert names("make CC=clang test | tail", 0)[0] == "make test"
    assert names("CI=1 uv run mytool | tail", 0)[0] == "mytool"
    assert names("pytest", 127, "bash: pytest: command not found") == (None, None)


def test_a_word_that_may_be_a_value_is_kept_once_the_project_shows_it_to_be_a_task(box):
    box.write(box.project / "Makefile", "firmware: main.c\n")
    box.write(box.project / "package.json", {"scripts": {"storybook": "x"}})

    def task(command):
        return names(f"{command} | tail", 0, folder=str(box.project))[0]

    assert task("make CC=clang firmware") == "make firmware"
    assert task("make CC=clang bootloader") == "make"
    assert task("make -j8 bootloader") == "make bootloader"
    assert task("pnpm --filter web storybook") == "pnpm storybook"
    assert task("pnpm --filter web test:unit") == "pnpm test:unit"


def test_the_scripts_inside_a_command_share_its_budget(monkeypatch):
    read, until = [], shell._Reader.until

    def counted(reader, ends):
        read.append(until(reader, ends))
        return read[-1]

    monkeypatch.setattr(shell._Reader, "until", counted)
    names("; ".join([f"bash -c 'make {'x ' * 2400} | tail'"] * 40), 1, "no")
    assert 0.9 * shell.MOST_STEPS < len("".join(read)) < shell.MOST_STEPS + 1000
