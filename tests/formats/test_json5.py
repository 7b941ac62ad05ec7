"""We accept the JSON5 that the `json5` library accepts, and read the same values from it."""

import random

import json5
import pytest

from timeaware.formats.json_syntax import parse_json5
from timeaware.runtime.base.errors import TimeawareError

BLANKS = ["", "", "", " ", "\n", "\xa0", "\u2028", "\ufeff", "/* ' */", '// "\n', "/**/"]
KEYS = ["a", "$_1", "é", "null", "NaN", r"\u0061b", "1", "a-b", "a b", "'k'", '"k"', ""]
WORDS = [
    *("0", "-1", "+1", "01", "1.", ".5", "-.5e3", "1.e+2", "1e", ".", "1_0", "+-1", "1e999"),
    *("0x1F", "-0Xa", "0x", "Infinity", "-Infinity", "+Infinity", "NaN", "-NaN", "inf"),
    *("true", "null", "True", "word", "", "/", "/*", "'", '"', "#", "\x1c"),
]
IN_STRINGS = [
    *("a", "é", "😀", "'", '"', "//", "/*", ",]", "a:", "\t", "\n", "\r", "\u2028", "\xa0"),
    *(f"\\{escaped}" for escaped in "'\"\\/bnv01aéxu\n\r\t\u2028"),
    *("\\\r\n", r"\x41", r"\x4", r"\u00e9", r"\ud83d\ude00", r"\00"),
]


def some_text(chance, depth=0):
    def padded(text):
        return chance.choice(BLANKS) + text + chance.choice(BLANKS)

    kind = chance.choice(["word", "string", "list", "object"][: 2 if depth > 1 else 4])
    if kind == "word":
        return padded(chance.choice(WORDS))
    if kind == "string":
        quote = chance.choice("'\"")
        return padded(quote + "".join(chance.choices(IN_STRINGS, k=chance.randrange(4))) + quote)
    members = [some_text(chance, depth + 1) for _ in range(chance.randrange(3))]
    if kind == "object":
        members = [f"{padded(chance.choice(KEYS))}:{member}" for member in members]
    inside = ",".join(members) + padded(chance.choice(["", ","]))
    return f"{{{inside}}}" if kind == "object" else f"[{inside}]"


def reading(parse, text):
    try:
        return repr(parse(text))  # As text, since NaN does not equal itself.
    except (ValueError, TimeawareError):
        return "refused"


def test_generated_texts_are_read_or_refused_as_the_library_does():
    chance = random.Random(5)
    texts = [f"[{some_text(chance)}]" for _ in range(3000)]
    readings = [reading(json5.loads, text) for text in texts]
    assert 1000 < readings.count("refused") < 2000
    for text, expected in zip(texts, readings, strict=True):
        assert reading(parse_json5, text) == expected, text


def test_an_error_has_its_line_after_comments_and_continued_strings():
    with pytest.raises(TimeawareError, match="line 5 "):
        parse_json5("{/* one\ntwo */ a: 'three\\\nfour', b\n: 1,\nc: ?}")


def test_200_levels_are_read():
    assert parse_json5("{a: " + "[" * 199 + "]" * 199 + "}")


@pytest.mark.parametrize("repeated", ["/* ", "\\'", '\\"', "a ", ", ", "0"])
def test_a_long_bad_text_is_refused(repeated):
    with pytest.raises(TimeawareError, match="line 1 "):
        parse_json5("{a: " + repeated * 100_000)
