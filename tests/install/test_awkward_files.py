"""Odd but ordinary config files: each is edited and given back, or refused with its cause."""

import pytest

from tests.support.sandbox import TESTS

from .places import Place

FOLDER = TESTS / "configs"
VERDICTS = [line.split("\t") for line in (FOLDER / "verdicts.tsv").read_text().splitlines()]
CAUSES = {
    "comments": "a comment",
    "trailing-comma": "a trailing comma",
    "duplicate-hooks": "duplicate of the key hooks",
    "duplicate-plugins": "line 3 is a duplicate",
    "hooks-list": "hooks is a list, not an object",
    "event-object": "is an object, not a list",
    "root-list": "the top level is a list",
    "utf16": "not UTF-8",
    "latin1": "not UTF-8",
    "truncated": "is not valid",
    "flag-off": "switched off",
    "duplicate-table": "line 4",
    "include": "$include",
    "enabled-scalar": "is a string, not a list",
    "anchor-shared": "is an alias",
    "two-documents": "a second document",
    "tab-indent": "a tab",
}


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "verdict"), VERDICTS)
def test_the_verdict(box, name, verdict):
    agent, _, file = name.partition("/")
    case, _, file_name = file.partition(".")
    place = Place(box, agent, "project" if agent == "gemini" else "user")
    original = (FOLDER / name).read_bytes()
    path = box.write(place.folder / file_name, original)
    before = box.tree()
    if verdict == "refuse":
        said = place.setup(code=1).said
        assert CAUSES[case] in said and file_name in said
        assert box.tree() == before
        return
    place.setup()
    assert path.read_bytes() != original
    assert place.state() == "current"
    place.uninstall()
    assert path.read_bytes() == original
