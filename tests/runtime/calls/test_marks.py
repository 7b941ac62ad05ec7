"""A pattern is tried only where its mark is in the text, so a wrong mark would hide a failure."""

import re

import pytest

from timeaware.runtime.calls import missing, tool_words

parser = getattr(re, "_parser", None) or __import__("sre_parse")


def spellings(parsed):
    """Each way through a pattern's alternatives, with NUL for all that is not a plain character."""
    found = [""]
    for kind, content in parsed:
        if kind is parser.LITERAL:
            ways = [chr(content)]
        elif kind is parser.BRANCH:
            ways = [way for branch in content[1] for way in spellings(branch)]
        else:
            ways = ["\0"]
        found = [start + way for start in found for way in ways]
    return found


def is_marked(mark, pattern):
    return all(mark in way for way in spellings(parser.parse(pattern)))


def test_a_wrong_mark_is_noticed():
    assert is_marked("failed", r"\d+ failed|Tests (?:failed|have failed)")
    assert not is_marked("failed", r"\d+ failed|\d+ errors")
    assert not is_marked("errors", r"\d+ errors?")


@pytest.mark.parametrize("table", ["ANY_FAILURE", "ANY_PASS", "STOPPED_EARLY"])
def test_every_match_of_a_tools_words_holds_their_mark(table):
    words = getattr(tool_words, table)
    assert words and [each for each in words.items() if not is_marked(*each)] == []


def test_every_complaint_holds_its_mark():
    assert all(is_marked(*each) for each in missing.NOT_FOUND_WORDS.items())
