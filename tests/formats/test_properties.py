"""Seeded documents, judged by parsers that know nothing of our splicing."""

import json
import random
from pathlib import Path

import pyjson5
import pytest
import tomli
import yaml

from timeaware.formats.document import APPEND, Document

from . import generators

SEEDS = range(300)
PARSERS = {
    "json": json.loads,
    "jsonc": pyjson5.decode,
    "json5": pyjson5.decode,
    "yaml": yaml.safe_load,
    "toml": tomli.loads,
}
PATH = ("outer", "inner")


def example(syntax, seed):
    chance = random.Random(seed)
    if syntax == "toml":
        data = generators.config(chance, {"theirs": {"enabled": False}}, nulls=False)
        return generators.saved(chance, generators.toml_text(chance, data))
    data = generators.config(chance, ["theirs", "b"][: chance.randint(1, 2)])
    text = (
        generators.yaml_text(chance, data)
        if syntax == "yaml"
        else generators.json_text(chance, data, syntax)
    )
    return generators.saved(chance, text)


def parsed(content, syntax):
    return PARSERS[syntax](content.decode("utf-8-sig")) or {}


def add(content, syntax, name):
    document = Document(Path("config"), content, syntax, {})
    document.add(
        *(((*PATH, f"/a b:{name}", "hash"), name) if syntax == "toml" else ((*PATH, APPEND), name))
    )
    return document.after, json.loads(json.dumps(document.undo))


def remove(content, syntax, undo):
    document = Document(Path("config"), content, syntax, undo)
    document.remove((*PATH, "/a b:ours" if syntax == "toml" else document.get(*PATH).index("ours")))
    return document.after


def plus(data, syntax, name):
    outer = data["outer"] = data.get("outer") or {}
    if syntax == "toml":
        outer.setdefault("inner", {})[f"/a b:{name}"] = {"hash": name}
    else:
        outer["inner"] = [*(outer.get("inner") or []), name]
    return data


@pytest.mark.parametrize("syntax", PARSERS)
def test_an_add_gives_the_old_value_plus_ours_and_removing_it_gives_the_bytes(syntax):
    for seed in SEEDS:
        original = example(syntax, seed)
        edited, undo = add(original, syntax, "ours")
        assert parsed(edited, syntax) == plus(parsed(original, syntax), syntax, "ours"), seed
        assert b"\r" not in original or b"\n" not in edited.replace(b"\r\n", b""), seed
        assert remove(edited, syntax, undo) == original, seed


@pytest.mark.parametrize("syntax", PARSERS)
def test_text_that_the_user_changed_in_between_survives_byte_for_byte(syntax):
    for seed in SEEDS:
        original = example(syntax, seed)
        edited, undo = add(original, syntax, "ours")
        renamed = remove(edited.replace(b"other", b"renamed"), syntax, undo)
        assert renamed == original.replace(b"other", b"renamed"), seed


@pytest.mark.parametrize("syntax", PARSERS)
@pytest.mark.parametrize("with_receipt", [True, False])
def test_an_entry_that_the_user_added_after_ours_survives(syntax, with_receipt):
    for seed in SEEDS[:100]:
        original = example(syntax, seed)
        edited, undo = add(original, syntax, "ours")
        left = remove(add(edited, syntax, "later")[0], syntax, undo if with_receipt else None)
        assert parsed(left, syntax) == plus(parsed(original, syntax), syntax, "later"), seed
        assert [left.count(mark) for mark in (b"#", b"/*")] == [
            original.count(mark) for mark in (b"#", b"/*")
        ], seed
