"""It must read and write exactly what the json package does, or stored hashes would change."""

import json
import sys

import pytest

from tests.support.sandbox import REPOSITORY, TESTS
from timeaware.runtime.base import quick_json

ODD = [None, True, -0.0, 1e308, 2**70, float("inf"), 'é\ud800\n"', [], {"b": {}, "a": (1, 2.5)}]


@pytest.mark.parametrize("core_is_known", sorted({False, quick_json.CORE_IS_KNOWN}))
def test_every_captured_payload_and_odd_value(monkeypatch, core_is_known):
    monkeypatch.setattr(quick_json, "CORE_IS_KNOWN", core_is_known)
    texts = [path.read_text(encoding="utf-8") for path in TESTS.glob("payloads/*/*.json")]
    for text in [*texts, *map(json.dumps, ODD)]:
        value = quick_json.loads(text)
        assert value == json.loads(text)
        assert quick_json.dumps(value) == json.dumps(value, separators=(",", ":"))
        sorted_and_spaced = quick_json.dumps(value, quick_json.SPACED, sort_keys=True)
        assert sorted_and_spaced == json.dumps(value, sort_keys=True)


@pytest.mark.parametrize("text", ["", "{", '{"a": 1,}', '"\\x"', "1 2", "[1,]", '{"a" 1}', "nul"])
def test_what_is_not_json_is_a_value_error_without_the_package(box, text):
    script = (
        f"import sys; sys.path.append({str(REPOSITORY / 'src')!r})\n"
        "from timeaware.runtime.base import quick_json\n"
        f"try: quick_json.loads({text!r})\nexcept ValueError: print('refused')"
    )
    assert box.run([sys.executable, "-I", "-S", "-c", script]).out == "refused\n"
