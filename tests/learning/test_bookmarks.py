"""Which transcripts `learn` need not read again."""

from timeaware.learning import sources

from .stored import learn, runs
from .transcripts import Claude


def test_another_release_reads_each_transcript_once_more(box, monkeypatch):
    Claude(box).turn(took=30)
    assert [learn(box)["files_read"] for _ in range(2)] == [1, 0]
    monkeypatch.setattr(sources, "__version__", "99.0")
    assert [learn(box)["files_read"] for _ in range(2)] == [1, 0]
    assert runs(box) == [30]
