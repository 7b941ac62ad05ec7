"""A shared server's variables are those of the terminal that started it, not a session's."""

import json
import sys

import pytest

from tests.support.sandbox import MONDAY, payload, posix_only
from timeaware.runtime.base.durations import DAY

pytestmark = posix_only
# Stands in for a server: runs the hook as its child. Its arguments name it as one, or do not.
SERVER = "import json, subprocess, sys; subprocess.run(json.loads(sys.argv[1]), check=True)"


def served(box, agent="opencode", is_shared=True, **variables):
    """What a first prompt is answered, where the server has these TIMEAWARE_ variables."""
    if agent == "codex":
        hook, words = box.hook_command("codex"), ["app-server", "--listen"]
        sent = payload("codex/UserPromptSubmit", cwd=str(box.project))
    else:
        hook, words = box.hook_command("shim", agent), ["serve", "--service"]
        sent = {"kind": "prompt", "session": "s", "can_speak": True, "server": " --service"}
    environ = {f"TIMEAWARE_{key.upper()}": value for key, value in variables.items()}
    environ |= {"TZ": "UTC", "TIMEAWARE_NOW": str(MONDAY)}
    command = [sys.executable, "-c", SERVER, json.dumps(list(map(str, hook))), *words * is_shared]
    # The shell starts the server, so no terminal of the agent's is above it.
    return box.run(["sh", "-c", '"$@"; true', "sh", *command], sent, environ=environ).out


@pytest.mark.parametrize("agent", ["opencode", "codex"])
@pytest.mark.parametrize("is_shared", [True, False])
def test_settings_and_the_deadline_count_only_where_they_are_the_sessions(box, agent, is_shared):
    note = served(box, agent, is_shared, timezone="Asia/Kathmandu", deadline="45m")
    assert "[timeaware] " in note
    assert ("+05:45" in note, "45m left" in note) == (not is_shared, not is_shared)


@pytest.mark.parametrize("agent", ["opencode", "codex"])
@pytest.mark.parametrize("is_shared", [True, False])
def test_no_shared_server_hands_on_hurry(box, agent, is_shared):
    assert ("The user is waiting" in served(box, agent, is_shared, hurry="1")) != is_shared


@pytest.mark.parametrize("key", ["ledger", "enabled"])
def test_a_wish_to_record_nothing_holds_and_silences_no_session(box, key):
    assert "Real time" in served(box, **{key: "false"})
    assert not box.rows("prompt")


def test_no_variable_turns_recording_on(box):
    box.configure(ledger=False)
    served(box, ledger="true")
    assert not box.rows("prompt")


@pytest.mark.parametrize(("given", "kept"), [("1d", None), ("90d", 90 * DAY)])
def test_the_state_folder_holds_and_retention_only_grows(box, given, kept):
    served(box, state_dir=str(box.home / "moved"), retention=given)
    (state,) = box.home.glob("moved/sessions/*.json")
    assert json.loads(state.read_text()).get("own_retention") == kept
