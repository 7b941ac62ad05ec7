"""Generated documents, judged by parsers that know nothing of our splicing."""

import json
from pathlib import Path

import json5
import pytest
import tomli
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from timeaware.formats.document import APPEND, Document

from .generators import configs

# The same examples on every run, however busy the machine.
seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
PARSERS = {
    "json": json.loads,
    "jsonc": json5.loads,
    "json5": json5.loads,
    "yaml": yaml.safe_load,
    "toml": tomli.loads,
}
pytestmark = pytest.mark.parametrize("syntax", PARSERS)


def table_name(name):
    return f"/a b/My%20Project/~1:{name}"


def parsed(content, syntax):
    return PARSERS[syntax](content.decode("utf-8-sig")) or {}


def add(content, syntax, path, name):
    document = Document(Path("config"), content, syntax, {})
    if syntax == "toml":
        document.add((*path, table_name(name), "hash"), name)
    else:
        document.add((*path, APPEND), name)
    return document.after, json.loads(json.dumps(document.undo))


def remove(content, syntax, path, undo):
    document = Document(Path("config"), content, syntax, undo)
    ours = table_name("ours") if syntax == "toml" else document.get(*path).index("ours")
    document.remove((*path, ours))
    return document.after


def plus(data, syntax, path, name):
    outer_key, inner_key = path
    outer = data[outer_key] = data.get(outer_key) or {}
    if syntax == "toml":
        outer.setdefault(inner_key, {})[table_name(name)] = {"hash": name}
    else:
        outer[inner_key] = [*(outer.get(inner_key) or []), name]
    return data


def comment_marks(content):
    # The keys that an add makes may hold a # of their own.
    content = content.replace(b"outer#", b"").replace(b"inner#", b"")
    return [content.count(mark) for mark in (b"#", b"/*", b"note")]


@seeded
@given(data=st.data())
def test_an_add_gives_the_old_value_plus_ours_and_removing_it_gives_the_bytes(syntax, data):
    original, path = data.draw(configs(syntax))
    edited, undo = add(original, syntax, path, "ours")
    assert parsed(edited, syntax) == plus(parsed(original, syntax), syntax, path, "ours")
    assert b"\r" not in original or b"\n" not in edited.replace(b"\r\n", b"")
    assert remove(edited, syntax, path, undo) == original


@seeded
@given(data=st.data())
def test_text_that_the_user_changed_in_between_survives_byte_for_byte(syntax, data):
    original, path = data.draw(configs(syntax))
    edited, undo = add(original, syntax, path, "ours")
    renamed = remove(edited.replace(b"other", b"renamed"), syntax, path, undo)
    assert renamed == original.replace(b"other", b"renamed")


@seeded
@given(data=st.data())
def test_an_entry_that_the_user_added_after_ours_survives(syntax, data):
    original, path = data.draw(configs(syntax))
    edited, undo = add(original, syntax, path, "ours")
    both, _ = add(edited, syntax, path, "later")
    for receipt in undo, None:
        left = remove(both, syntax, path, receipt)
        assert parsed(left, syntax) == plus(parsed(original, syntax), syntax, path, "later")
        assert comment_marks(left) == comment_marks(original)
