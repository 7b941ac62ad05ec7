"""The recipes in CONTRIBUTING.md, followed in a copy of the checkout with no other change."""

import json

from tests.support.sandbox import copy_of_checkout, payload, posix_only

MANIFEST = """
name = "Newt"
binaries = ["newt"]
next_step = "Restart Newt."
probe = { chat = "probe" }
folder.user = ["~/.newt"]
command.posix = 'sh "{launcher}" newt 2>/dev/null || true'
shell.posix = [["sh", "-c"]]
hooks = { events = ["onPrompt"], entry = { command = "{command}" }, grouped = false }
edit = [{ kind = "skill", path = "skills/SKILL.md" }, { kind = "hooks", path = "newt.json" }]
"""
ADAPTER = """
from ..core.event import Event
from . import Adapter

def read(payload, _):
    return Event(agent="newt", kind="prompt", session=payload["chat"], human=True, can_speak=True)

ADAPTER = Adapter(read=read, answer=lambda payload, reply: {"context": reply.note})
"""

CODE = """
from ..finding import Finding
from .code import Code

CODE = Code(
    profiles=lambda home, machine: [home, home / "work"],
    diagnose=lambda wiring: [Finding("It is asleep", "Wake it.")],
)
"""

DIALECT = """
from . import claude_format

ADAPTER = claude_format.adapter(claude_format.Dialect(agent="newt"))
"""
COPY_OF_CLAUDE = """
name = "Newt"
binaries = ["newt"]
next_step = "Restart Newt."
probe = { hook_event_name = "UserPromptSubmit", session_id = "probe" }
folder.user = ["~/.newt"]
command.posix = 'sh "{launcher}" newt 2>/dev/null || true'
shell.posix = [["sh", "-c"]]
hooks = { events = ["PostToolUseFailure"], entry = { type = "command", command = "{command}" } }
edit = [{ kind = "hooks", path = "settings.json" }]
"""
FACT = """
from ..state import SessionFields, memory_in

class Memory(SessionFields):
    prompts_heard: int = 0

def tell(context, note):
    memory = memory_in(context.state, Memory)
    if context.event.kind == "prompt":
        memory.prompts_heard += 1
        note.add(f"Prompt number {memory.prompts_heard}")
"""


@posix_only
def test_a_manifest_and_an_adapter_make_an_agent(box):
    checkout = copy_of_checkout(box)
    box.write(checkout / "platforms/newt.toml", MANIFEST)
    box.write(checkout / "src/timeaware/runtime/adapters/newt.py", ADAPTER)
    config, environ = box.write(".newt/newt.json", "{}"), {"PYTHONPATH": checkout / "src"}
    box.spawn("setup", "--yes", environ=environ)
    assert "answers a test prompt" in box.spawn("doctor", environ=environ).out
    box.spawn("uninstall", "--yes", environ=environ)
    assert config.read_text() == "{}"


@posix_only
def test_a_manifest_and_one_record_make_a_copy_of_claude_codes_format(box):
    checkout = copy_of_checkout(box)
    box.write(checkout / "platforms/newt.toml", COPY_OF_CLAUDE)
    box.write(checkout / "src/timeaware/runtime/adapters/newt.py", DIALECT)
    box.spawn("setup", "newt", "--yes", environ={"PYTHONPATH": checkout / "src"})
    hooks = json.loads((box.home / ".newt/settings.json").read_text())["hooks"]
    command = hooks["PostToolUseFailure"][0]["hooks"][0]["command"]
    answer = box.run(["sh", "-c", command], payload("claude/PostToolUseFailure")).json
    assert "Real time" in answer["hookSpecificOutput"]["additionalContext"]
    assert [(row["agent"], row["exit_code"]) for row in box.rows()] == [("newt", 3)]


@posix_only
def test_one_module_says_what_a_manifest_cannot(box):
    checkout = copy_of_checkout(box)
    box.write(checkout / "platforms/newt.toml", MANIFEST)
    box.write(checkout / "src/timeaware/runtime/adapters/newt.py", ADAPTER)
    agents, environ = checkout / "src/timeaware/install/agents", {"PYTHONPATH": checkout / "src"}
    box.write(agents / "newt.py", CODE)
    box.spawn("setup", "newt", "--yes", environ=environ)
    assert (box.home / ".newt/work/newt.json").exists()
    assert "It is asleep" in box.spawn("doctor", environ=environ, code=3).said


@posix_only
def test_one_file_and_one_line_make_a_fact(box):
    checkout = copy_of_checkout(box)
    facts = checkout / "src/timeaware/runtime/core/facts"
    box.write(facts / "counting.py", FACT)
    listing = (facts / "__init__.py").read_text()
    box.write(facts / "__init__.py", listing.replace('"stamp",', '"counting",\n"stamp",'))
    box.spawn("setup", "claude", "--yes", environ={"PYTHONPATH": checkout / "src"})
    for number in 1, 2:
        sent = payload("claude/UserPromptSubmit", prompt=str(number))
        assert f"Prompt number {number}." in box.run(["sh", box.launcher, "claude"], sent).out
