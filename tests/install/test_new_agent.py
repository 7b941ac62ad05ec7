"""The recipe in CONTRIBUTING.md: a manifest and an adapter, and no change to anything else."""

import shutil

from tests.support.sandbox import REPOSITORY, posix_only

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


@posix_only
def test_a_manifest_and_an_adapter_make_an_agent(box):
    checkout = box.folder / "checkout"
    for part in "src", "platforms", "templates":
        shutil.copytree(REPOSITORY / part, checkout / part)
    box.write(checkout / "platforms/newt.toml", MANIFEST)
    box.write(checkout / "src/timeaware/runtime/adapters/newt.py", ADAPTER)
    config, environ = box.write(".newt/newt.json", "{}"), {"PYTHONPATH": checkout / "src"}
    box.spawn("setup", "--yes", environ=environ)
    assert "answers a probe" in box.spawn("doctor", environ=environ).out
    box.spawn("uninstall", "--yes", environ=environ)
    assert config.read_text() == "{}"
