"""Particular files: layout, comments, limits, and cases that fuzzing found."""

from pathlib import Path

import pytest

from timeaware.formats.document import APPEND, Document
from timeaware.runtime.base.errors import TimeawareError


def opened(text, syntax, undo=None):
    return Document(Path("config"), text.encode(), syntax, undo)


@pytest.mark.parametrize(
    ("syntax", "before", "after"),
    [
        ("json", '{\n\t"a": [\n\t\t1\n\t]\n}', '{\n\t"a": [\n\t\t1,\n\t\t"x"\n\t]\n}'),
        ("json", '{"b":1}', '{"b":1,"a":["x"]}'),
        ("json", '{"\\u0061": [1]}', '{"\\u0061": [1, "x"]}'),
        ("json", "null\n", '{\n  "a": [\n    "x"\n  ]\n}\n'),
        ("jsonc", '{"a": [\n  1 // one\n]}', '{"a": [\n  1, // one\n  "x"\n]}'),
        ("json", '{"b": 1,\n"c": "#//" }', '{"b": 1,\n"c": "#//",\n"a": [\n  "x"\n] }'),
        ("jsonc", '{"a": [\n  1 /* c */ ]}', '{"a": [\n  1, /* c */\n  "x" ]}'),
        ("jsonc", '{\n  "b": 1 /* c */ }', '{\n  "b": 1, /* c */\n  "a": [\n    "x"\n  ] }'),
        ("json5", "{a: [\n 1, /* c\n */]}", '{a: [\n 1, /* c\n */\n "x",]}'),
        ("yaml", "a: [ # c\n\n  ]\n", "a: [ # c\n  x\n\n  ]\n"),
        ("json5", "{a: [\u2028]}", '{a: ["x"]}'),
        ("json5", "{// c\u2028a: [1]}", '{// c\u2028a: [1, "x"]}'),
        ("json5", "{a: [1 /* c */, ]}", '{a: [1 /* c */, "x", ]}'),
        ("json5", "{a: [\n 1\xa0// c\n]}", '{a: [\n 1,\xa0// c\n "x"\n]}'),
        ("json5", "{a: [\n 1\u2028]}", '{a: [\n 1,\n "x"\u2028]}'),
        ("yaml", "a: &empty\n", "a: [x]\n"),
        ("jsonc", "// none", '{\n  "a": [\n    "x"\n  ]\n}\n// none'),
        ("json5", "{n: NaN, a: [\n  1,\n]}", '{n: NaN, a: [\n  1,\n  "x",\n]}'),
        ("yaml", "a:\n- b\n# end\n", "a:\n- b\n- x\n# end\n"),
        ("yaml", "a:\n  - b-c # d - e\n", "a:\n  - b-c # d - e\n  - x\n"),
        ("yaml", "p: &p b\na:\n  - *p\n", "p: &p b\na:\n  - *p\n  - x\n"),
        ("yaml", "n: .nan\n...\n", "n: .nan\na:\n  - x\n...\n"),
        ("yaml", "t: |\n  text", "a:\n  - x\nt: |\n  text"),
    ],
)
def test_an_addition_follows_the_files_style_and_comes_out_again(syntax, before, after):
    document = opened(before, syntax, {})
    document.add(("a", APPEND), "x")
    assert document.text == after
    document.remove(("a", len(document.get("a")) - 1))
    assert document.text == before


@pytest.mark.parametrize(
    ("syntax", "before", "after"),
    [
        ("jsonc", '{"b": 1, "a": [\n// mine\n"x"\n]}', '{"b": 1, "a": [\n// mine\n]}'),
        ("jsonc", '{"a": [ // one\n"x", 2]}', '{"a": [ // one\n2]}'),
        ("jsonc", '{"a": [1, // one\n"x"]}', '{"a": [1 // one\n]}'),
        ("yaml", "a:\n  - b\n  - x  # mine\n", "a:\n  - b\n  # mine\n"),
        ("jsonc", '{"a": [\n  1,\n  "x" /* c */ ]}', '{"a": [\n  1 /* c */ ]}'),
        ("yaml", "a: [x, b]\n", "a: [b]\n"),
    ],
)
def test_a_removal_keeps_comments_and_neighbours(syntax, before, after):
    document = opened(before, syntax)
    document.remove(("a", document.get("a").index("x")))
    assert document.text == after


@pytest.mark.parametrize(
    ("syntax", "text", "said"),
    [
        ("json", '{"a": ' + "[" * 200 + "]" * 200 + "}", "nested more than 200"),
        ("json", "[" * 1_000_000, "nested more than 200"),
        ("json5", "[" * 1_000_000, "nested more than 200"),
        ("yaml", "a: " + "[" * 1_000_000, "nested more than 200"),
        ("toml", "a = " + "[" * 1_000_000, "nested more than 200"),
        (
            "yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            "aliases",
        ),
        ("yaml", "a: &a [*a]", "nested more than 200"),
        ("jsonc", "{" + "/* " * 300_000, "line 1"),
        ("json", '{\n"key": hunter2}', "line 2"),
        ("json5", "{\nkey: hunter2}", "line 2"),
        ("toml", "\nkey = hunter2", "line 2"),
        ("yaml", "a: 1\nkey: *hunter2", "line 2"),
        ("yaml", "a: 1\nkey: !hunter2 x", "line 2"),
        ("yaml", "key: 2026-13-45", "date"),
        ("yaml", "key: !!bool hunter2", "tagged value"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_by_name_and_never_quoted(syntax, text, said):
    with pytest.raises(TimeawareError) as refused:
        opened(text, syntax)
    assert str(refused.value).startswith("config: ")
    assert said in str(refused.value) and "hunter2" not in str(refused.value)


def test_an_inline_table_with_only_a_comment_keeps_it_on_its_line():
    document = opened("a = {# c\n}\n", "toml", {})
    document.add(("a", "b"), 1)
    assert document.text == "a = {# c\n  b = 1\n}\n"
    document.remove(("a", "b"))
    assert document.text == "a = {# c\n}\n"


def test_200_levels_are_allowed():
    assert opened('{"a": ' + "[" * 199 + "]" * 199 + "}", "json").value


def test_a_list_that_an_alias_shares_is_not_edited():
    with pytest.raises(TimeawareError, match="without changing something else"):
        opened("a: &list [b]\nc: *list\n", "yaml").add(("a", APPEND), "x")


@pytest.mark.parametrize("text", ["b: 1\r", "{a: }"])
def test_yaml_that_could_not_be_given_back_exactly_is_refused(text):
    with pytest.raises(TimeawareError):
        opened(text, "yaml").add(("a", APPEND), "x")


@pytest.mark.parametrize(
    ("text", "syntax"),
    [("b: 1\rc: 2\r", "yaml"), ("b = 1\rc = 2\r", "toml"), ("# mine\rb = 1\r", "toml")],
)
def test_lines_that_end_in_a_bare_cr_are_named_as_the_cause(text, syntax):
    with pytest.raises(TimeawareError, match="bare CR"):
        opened(text, syntax).add(("a", "b"), "x")
