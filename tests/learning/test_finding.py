"""`learn` finds sessions where an agent's settings moved them, and says how far back it read."""

import pytest
import zstandard

from tests.support.sandbox import MONDAY
from timeaware.learning import playing
from timeaware.runtime.base.durations import DAY

from .stored import learn, seconds
from .transcripts import Claude, Codex, Transcript

NAME = "2026-12-11T00-00-00-000Z_s.jsonl"


def pi_session(box, path, agent="pi"):
    session = Transcript(box.home / path / NAME, MONDAY - 3 * DAY)
    if agent == "omp":
        session.write({"type": "title"})
    session.write({"type": "session", "id": "s", "cwd": str(box.project)})
    session.write({"type": "message", "message": {"role": "user"}}, 1)


@pytest.mark.parametrize(
    ("settings", "chosen", "folder"),
    [
        (".pi/agent/settings.json", "~/kept", "kept"),
        (".pi/agent/settings.json", "kept", "../project/kept"),
        ("../project/.pi/settings.json", ".pi/kept", "../project/.pi/kept"),
    ],
)
def test_pis_session_dir(box, settings, chosen, folder):
    box.write(settings, {"sessionDir": chosen})
    pi_session(box, folder)
    box.write(f"{folder}/other.jsonl", "{}\n{}\n")
    result = learn(box, agent="pi")
    assert (result["files"], result["sessions"]) == (1, 1)


@pytest.mark.parametrize(
    ("agent", "variable", "below"),
    [
        ("pi", "PI_CODING_AGENT_SESSION_DIR", ""),
        ("omp", "PI_CODING_AGENT_SESSION_DIR", ""),
        ("omp", "XDG_DATA_HOME", "omp/sessions/project"),
        ("omp", "XDG_DATA_HOME", "omp/profiles/work/sessions/project"),
    ],
)
def test_a_variable_moves_the_sessions(box, monkeypatch, agent, variable, below):
    monkeypatch.setenv(variable, str(box.home / "kept"))
    pi_session(box, f"kept/{below}", agent)
    assert learn(box, agent=agent)["sessions"] == 1


def test_a_compressed_transcript_of_codex_is_read_and_a_damaged_one_counted(box):
    codex = Codex(box)
    codex.prompt()
    codex.command("make test", 40)
    codex.path.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(codex.path.read_bytes()))
    codex.path.rename(codex.path.with_name("rollout-damaged.jsonl.zst"))
    assert learn(box, agent="codex")["passed_over"] == {playing.UNREADABLE: 1}
    assert seconds(box) == [40]


@pytest.mark.parametrize(("retention", "sessions"), [(30, 1), (90, 2)])
def test_more_days_than_are_kept_gives_the_reason(box, retention, sessions):
    box.configure(retention=f"{retention}d")
    Claude(box, "old", now=MONDAY - 60 * DAY).turn()
    Claude(box, "new").turn()
    said = " ".join(box.timeaware("learn", "--since", "90d").out.split())
    assert f"from {sessions} session" in said and f"report --since {retention}d" in said
    assert ("timeaware config retention 90d" in said) == (retention == 30)
