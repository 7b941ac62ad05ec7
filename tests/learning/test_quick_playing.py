"""What `learn` does for speed changes no row."""

import json

import pytest

from timeaware.learning import playing, sources
from timeaware.learning.readers import claude_fields, logs
from timeaware.runtime.base.values import json_object

from .transcripts import Claude


@pytest.mark.parametrize(
    "line",
    [
        b'{"a": 123456789012345678901234567890, "b": 1.10, "c": 1e400, "d": -0.0}',
        b'{"a": 123456789012345678901234567890, "b": 0.1, "b": 1e22, "c": "\\u00e9\\u0000"}',
        b'{"cut": "\\ud83d", "n": NaN}',
        b'\xef\xbb\xbf{"a": 1}\r\n',
        b'{"a": "\xff"}',
        b'{"a": ',
        b"[" * 5000,
        b"[]",
    ],
    ids=range(8),
)
def test_a_line_is_parsed_as_the_hook_would(line):
    assert json.dumps(logs.parsed(line)) == json.dumps(json_object(line))


@pytest.mark.parametrize(
    ("module", "shortcut", "everything"),
    [(playing, "SHAPE_ROWS", ()), (claude_fields, "ROW", dict)],
    ids=["facts", "fields"],
)
def test_what_is_skipped_shapes_no_row(box, monkeypatch, module, shortcut, everything):
    claude = Claude(box)
    for took in 100, 100, 900:
        claude.turn(took=took)
        claude.prompt(after=7200)
        claude.start_job("make check", "j")
        for _ in range(2):
            claude.answer(claude.ask("pytest"), 40, "Exit code 1\n1 failed", failed=True)
        claude.end_job("j", 300)
        claude.stop()

    def lessons():
        transcript = sources.Transcript("claude", str(claude.path), 0, 0)
        return playing.read(transcript, playing.screen_for("claude", "")).sessions[0].lessons

    quick = lessons()
    monkeypatch.setattr(module, shortcut, everything)
    assert quick == lessons() and any(lesson.row.get("repeats") for lesson in quick)
