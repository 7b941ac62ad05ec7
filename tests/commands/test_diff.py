"""A dry run shows one unified diff a file, and no value or comment that is not ours."""

import re

import pytest

from tests.install.places import HOOKED, Place

HUNK = re.compile(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@")


def diffs(ran):
    changes = [c for agent in ran.json["agents"] for c in agent["changes"]] + ran.json["shared"]
    return {change["path"]: change["diff"] for change in changes if change["diff"]}


def patched(text, diff):
    """The text after the diff, where each line of context is taken from the text itself."""
    old, new, done = text.split("\n"), [], 0
    for line in diff.split("\n")[2:-1]:
        if hunk := HUNK.fullmatch(line):
            start = max(0, int(hunk[1]) - 1)
            new, done = new + old[done:start], start
        elif line[0] in " -":
            assert fits(line[1:], old[done])
            if line[0] == " ":
                new.append(old[done])
            done += 1
        elif line[0] == "+":
            new.append(line[1:])
    return "\n".join(new + old[done:])


def fits(masked, real):
    return re.fullmatch(re.escape(masked).replace(re.escape("..."), ".*"), real)


def content(path):
    try:
        with open(path, encoding="utf-8", newline="") as file:
            return file.read()
    except FileNotFoundError:
        return ""


@pytest.mark.sweep
@pytest.mark.parametrize("seeded", [True, False])
@pytest.mark.parametrize(("agent", "scope"), [place for place in HOOKED if place[1] == "user"])
def test_each_diff_leads_from_the_bytes_now_to_the_bytes_after(box, agent, scope, seeded):
    place = Place(box, agent, scope)
    if seeded:
        place.seed()
    for run in place.setup, place.uninstall:
        shown = diffs(run("--dry-run", "--json"))
        before = {path: content(path) for path in shown}
        assert set(map(str, place.configs())) <= set(shown)
        run()
        for path, diff in shown.items():
            assert fits(patched(before[path], diff).rstrip("\n"), content(path).rstrip("\n")), diff
            assert "theirs" not in diff


def test_a_new_file_is_one_hunk_that_holds_all_of_it(box):
    place = Place(box, "codex")
    path = place.folder / "hooks.json"
    diff = diffs(place.setup("--dry-run", "--json"))[str(path)]
    place.setup()
    lines = path.read_text().splitlines()
    assert diff.splitlines() == [
        "--- /dev/null",
        f"+++ {path}",
        f"@@ -0,0 +1,{len(lines)} @@",
        *(f"+{line}" for line in lines),
    ]
    assert diffs(place.uninstall("--dry-run", "--json"))[str(path)].splitlines()[1:] == [
        "+++ /dev/null",
        f"@@ -1,{len(lines)} +0,0 @@",
        *(f"-{line}" for line in lines),
    ]


def test_the_text_shows_the_same_diff_as_the_json(box):
    place = Place(box, "claude").seed()
    (diff,) = diffs(place.setup("--dry-run", "--json")).values()
    assert "".join(f"    {line}\n" for line in diff.splitlines()) in place.setup("--dry-run").out
    assert '"command": "..."' in diff and "timeaware-hook" in diff


@pytest.mark.parametrize(
    ("agent", "file", "text", "shown"),
    [
        (
            "claude",
            "settings.json",
            '{"n":424242,"hunter2":["hunter2: x"]}',
            '"n":...,"...":["..."]',
        ),
        ("cursor", "hooks.json", '{/* hunter2 */"a": 1} // hunter2', '/* ... */"a": ...'),
        ("openclaw", "openclaw.json", "{a: 'hunter2', b: true, c: 'x\\\nhunter2'}", "b: ..."),
        ("codex", "config.toml", 'a = [\n["hunter"],\n] # hunter2\nb.c = 424242', "b.c = ..."),
        ("codex", "config.toml", '[t]\na = """\nhunter = 1\n"""', " [t]"),
        ("hermes", "config.yaml", "a: &hunter |\n  hunter: x\nb: 1 # hunter2\n", "b: ... # ..."),
        ("hermes", "config.yaml", "\ufeffplugins: {enabled: [hunter]}", "[..., timeaware]"),
    ],
)
def test_values_and_comments_are_masked(box, agent, file, text, shown):
    place = Place(box, agent)
    path = box.write(place.folder / file, text)
    for run in place.setup, place.uninstall:
        diff = diffs(run("--dry-run", "--json"))[str(path)]
        assert shown in diff and "hunter" not in diff and "424242" not in diff
        run()
