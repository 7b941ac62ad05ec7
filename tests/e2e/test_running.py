"""A call is named while it runs, and one that Esc stops is no failure, whatever its tool."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from timeaware.runtime.base.durations import DAY
from timeaware.runtime.sessions import session_rows

from .model import Use
from .terminal import ESCAPE, PATIENCE
from .watched import Watched, until_exists

pytestmark = pytest.mark.tools
PI_TOOL = """import { writeFileSync } from "node:fs";
export default (pi) => pi.registerTool({
  name: "fetch", label: "fetch", description: "Waits.", parameters: { type: "object" },
  execute: (_id, _input, signal) => new Promise((_, fail) => {
    writeFileSync("began", "");
    signal.addEventListener("abort", () => fail(new Error("No answer came")));
  }),
});"""
HELD = f"touch began; {until_exists('go')}"
JAVASCRIPT = "require('fs').writeFileSync('began', ''); await new Promise(() => {})"
CHILD = {"description": "look", "prompt": "child task"}


def doing(box):
    return [row.words for row in session_rows.read(str(box.install), DAY)]


@pytest.mark.parametrize("name", ["copilot", "hermes", "omp", "opencode", "opencode2"])
def test_a_running_call_is_named(box, start, name):
    def shows(words):
        deadline = time.monotonic() + 3 * PATIENCE
        while not any(each.startswith(words) for each in doing(box)):
            assert time.monotonic() < deadline and not turn.done(), doing(box)
            time.sleep(0.2)

    agent, may_reply = start(name), threading.Event()
    box.timeaware("setup", agent.id, "--yes")
    make = box.program("make", HELD).rename(box.project / "make")  # Copilot asks for any outside.
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(agent.turn, agent.shell(f"{make} check"), may_reply.wait)
        try:
            shows("make check, ")
            (box.project / "go").touch()
            shows("thinking")
        finally:
            (box.project / "go").touch()
            may_reply.set()
        turn.result()


@pytest.mark.parametrize("name", ["hermes", "omp", "opencode", "opencode2", "pi"])
def test_esc_during_a_tool_that_is_no_shell_is_no_failure(box, start, open_terminal, name):
    agent = start(name)
    agent.environ["TMPDIR"] = str(box.folder.parent)  # Hermes' socket needs a short path.
    box.write(".pi/agent/extensions/fetch.js", PI_TOOL)
    code = f"import time; open({str(box.project / 'began')!r}, 'w'); time.sleep(100)"
    script = {
        "hermes": [Use("execute_code", {"code": code})],
        "omp": [Use("eval", {"language": "js", "title": "wait", "code": JAVASCRIPT})],
        "opencode": [Use("task", {**CHILD, "subagent_type": "general"}), agent.shell(HELD)],
        "opencode2": [Use("subagent", {**CHILD, "agent": "general"}), agent.shell(HELD)],
        "pi": [Use("fetch", {})],
    }[name]
    session = Watched(agent, open_terminal, *["--yolo"] * (name == "hermes"))
    session.terminal.prompt("go", *script)
    session.wait_for_file("began")
    session.terminal.press("\x03" if name == "hermes" else ESCAPE)
    if agent.id == "opencode":
        session.terminal.wait_for("again to interrupt")
        session.terminal.press(ESCAPE)
    session.wait_for_status("interrupted")
    session.terminal.wait_until(lambda: len(box.rows()) == len(script))
    assert {row["outcome"] for row in box.rows()} == {"interrupted"}


def test_claude_codes_subagent_in_the_background_and_its_question(box, start, open_terminal, model):
    held = box.program("held", HELD)
    claude = Watched(start("claude"), open_terminal, "--allowedTools", f"Bash({held})")
    terminal = claude.terminal

    def step():
        """The subagent and its parent ask in either order."""
        is_parent = "delegate it" in str(model.requests[-1]["messages"])
        model.script[:] = [None if is_parent else Use("Bash", {"command": str(held)}), step]

    terminal.prompt("delegate it", Use("Agent", {**CHILD, "run_in_background": True}), step)
    claude.wait_for_file("began")
    claude.let_pass(4)
    terminal.wait_until(lambda: doing(box)[0].startswith("background: a subagent, "))
    model.script = []
    (box.project / "go").touch()
    terminal.wait_until(lambda: doing(box)[0].startswith("waiting for you"))

    options = [{"label": label, "description": label} for label in "ab"]
    question = {"question": "Which?", "header": "H", "options": options, "multiSelect": False}
    terminal.prompt("ask me", Use("AskUserQuestion", {"questions": [question]}))
    terminal.wait_until(lambda: doing(box)[0].startswith("asks a question"))


def test_of_pis_calls_side_by_side_only_the_unfinished_is_shown(box, start, open_terminal):
    box.program("make", until_exists('"$1.done"'))
    pi = Watched(start("pi"), open_terminal)
    pi.terminal.prompt("go", [pi.agent.shell(f"make {target}") for target in ("docs", "check")])
    for target in "docs", "check":
        pi.terminal.wait_until(lambda task=f"make {target}, ": doing(box)[0].startswith(task))
        (box.project / f"{target}.done").touch()
    pi.wait_for_status("waiting")
    assert session_rows.read(str(box.install), DAY)[0].terminal.startswith("pts/")
