"""jsonmerge, which knows nothing of our splicing, judges what each merged JSON config must mean."""

import json

import jsonmerge
import pytest

from .places import Place


def appending(value):
    """A schema under which objects are joined, and lists grow at their end."""
    if isinstance(value, dict):
        return {"properties": {key: appending(inner) for key, inner in value.items()}}
    return {"mergeStrategy": "append"} if isinstance(value, list) else {}


def theirs_beside(ours):
    """A person's own config, with something of theirs in each list and object that we add to."""
    if isinstance(ours, list):
        return json.loads(json.dumps(ours).replace("timeaware", "their-tool"))
    if isinstance(ours, dict):
        return {key: theirs_beside(value) for key, value in ours.items() if key != "timeaware"}
    return ours


def json_configs(place):
    return {
        path: json.loads(path.read_bytes())
        for path in place.folder.glob("*.json")
        if "Written by timeaware" not in path.read_text()
    }


@pytest.mark.parametrize(
    "where",
    [
        *("claude user", "claude project", "codex user", "codex project", "cursor user"),
        *("cursor project", "gemini project", "qwen project", "openclaw user"),
    ],
)
def test_a_merged_config_means_theirs_and_then_ours(box, where):
    place = Place(box, *where.split())
    place.setup()
    alone = json_configs(place)
    assert alone
    place.uninstall()
    theirs = {path: {"theirs": [1, {"a": None}], **theirs_beside(alone[path])} for path in alone}
    for path, content in theirs.items():
        box.write(path, content)
    place.setup()
    for path, merged in json_configs(place).items():
        assert merged == jsonmerge.merge(theirs[path], alone[path], appending(alone[path]))
