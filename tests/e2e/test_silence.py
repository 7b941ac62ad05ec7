"""Doctor notices a real session that our hook never ran in, and raises no false alarm."""

import os
from contextlib import contextmanager

import pytest

pytestmark = pytest.mark.tools
SILENT = "never ran in"
THROW = 'throw new Error("broken");\n'
# Each plugin's first file, a piece of that file, and what makes it fail just before that piece.
PLUGINS = {
    "opencode": (".config/opencode/plugins/timeaware.js", "", THROW),
    "opencode2": (".config/opencode/plugins/timeaware.js", "", THROW),
    "kilo": (".config/kilo/plugins/timeaware.js", "", THROW),
    "hermes": (".hermes/plugins/timeaware/__init__.py", "", 'raise RuntimeError("broken")\n'),
    # Within the extension's own guard, since Pi does not start at all after any other throw.
    "pi": (".pi/agent/extensions/timeaware.js", "reportEvents(pi);", THROW),
    "omp": (".omp/agent/extensions/timeaware-omp.js", "", THROW),
}
WITH_COMMAND_HOOKS = ["claude", "codex", "copilot", "gemini", "qwen"]


def set_up(box, start, name):
    """On the real clock, since the agent dates its sessions by that."""
    agent, known_as = start(name), name.removesuffix("2")
    box.timeaware("setup", known_as, "--yes", "--trust", "--python", box.python)
    return agent, known_as


@contextmanager
def broken(box, agent):
    """The file is whole again afterwards, so only the session can show doctor what happened."""
    name, piece, failure = PLUGINS.get(agent.name, (box.launcher, "", "exit 0\n"))
    path = box.home / name
    whole, times = path.read_text(), path.stat()
    assert piece in whole
    path.write_text(whole.replace(piece, failure + piece, 1))
    yield
    path.write_text(whole)
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize("name", [*PLUGINS, *WITH_COMMAND_HOOKS])
def test_a_session_with_no_hook_is_noticed(box, start, name):
    agent, known_as = set_up(box, start, name)
    with broken(box, agent):
        agent.turn()
    (problem,) = box.timeaware("doctor", known_as, "--json", code=3).agent(known_as)["problems"]
    assert SILENT in problem["problem"]
    assert "Next: timeaware doctor" in box.timeaware().said

    # A paused hook keeps no state, so this also holds the agent's times to the hook's own.
    agent.environ["TIMEAWARE_ENABLED"] = "false"
    agent.turn()
    assert not list(box.state.glob("sessions/*"))
    assert SILENT not in box.timeaware("doctor", known_as).said + box.timeaware().said


@pytest.mark.parametrize("name", [*PLUGINS, *WITH_COMMAND_HOOKS])
def test_the_hook_and_the_agents_records_give_a_session_one_id(box, start, name):
    agent, known_as = set_up(box, start, name)
    agent.turn()
    (box.state / f"agents/{known_as}.fired").unlink()
    assert SILENT not in box.timeaware("doctor", known_as).said
    for path in box.state.glob("sessions/*"):
        path.unlink()
    assert SILENT in box.timeaware("doctor", known_as, code=3).said


@pytest.mark.parametrize("name", ["claude", "codex", "pi"])
def test_a_session_in_a_terminal_counts_from_its_first_prompt(box, start, open_terminal, name):
    agent, _ = set_up(box, start, name)
    with broken(box, agent):
        terminal = open_terminal(agent)
        assert SILENT not in box.timeaware().said
        terminal.prompt("hello")
        terminal.wait_until(lambda: SILENT in box.timeaware().said)


@pytest.mark.parametrize("name", ["claude", "codex", "opencode", "opencode2", "pi"])
def test_the_live_check_is_no_silent_session(box, start, name):
    agent, known_as = set_up(box, start, name)
    environ = {"PATH": f"{agent.program.parent}:{agent.environ['PATH']}"}
    checked = box.spawn("doctor", known_as, "--live", "--json", environ=environ)
    assert checked.json["live"][0]["outcome"] == "arrived"
    assert SILENT not in box.timeaware("doctor", known_as).said


@pytest.mark.parametrize("name", [*PLUGINS, *WITH_COMMAND_HOOKS])
def test_the_version_that_is_tested_here_is_not_called_untested(box, start, name):
    agent, known_as = set_up(box, start, name)
    environ = {"PATH": f"{agent.program.parent}:{agent.environ['PATH']}"}
    before = box.tree(box.home / ".gemini")
    assert "major version" not in box.spawn("doctor", known_as, environ=environ).said
    assert box.tree(box.home / ".gemini") == before  # Its --version leaves temporary files.
