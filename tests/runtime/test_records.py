"""The runtime's records: what mypy catches, and that modules keep out of each other's fields."""

import hashlib
import sys
from collections import Counter
from importlib import import_module
from pkgutil import walk_packages

import pytest

from tests.support.sandbox import REPOSITORY
from timeaware.runtime import core
from timeaware.runtime.base import values
from timeaware.runtime.core.state import Reader, State

SLIPS = """
settings.gapp
state.last_activty = 1
Event(agent="a", kind="prompt", session=42)
Event(agent="a", kind="promt", session="s")
Event(agent="a", kind="prompt")
event.kind == "turnend"
state.status = "wating"
part_of(state, repeat.Memory).edit
row["durationms"]
Adapter(reed=adapter.read, answer=adapter.answer)
Dialect(agent="a", is_typd=None)
"""
PREAMBLE = """
from timeaware.runtime.adapters import Adapter
from timeaware.runtime.adapters.claude_format import Dialect
from timeaware.runtime.base.record import part_of
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.facts import repeat
from timeaware.runtime.core.state import State
from timeaware.runtime.settings import Settings
from timeaware.runtime.store.recording import Row
settings: Settings; state: State; event: Event; row: Row; adapter: Adapter
"""


@pytest.mark.parametrize(("whole", "part"), [(State, "Memory"), (Reader, "ReaderMemory")])
def test_no_two_modules_remember_under_one_name(whole, part):
    modules = [import_module(m.name) for m in walk_packages(core.__path__, f"{core.__name__}.")]
    records = {whole, *(getattr(module, part) for module in modules if hasattr(module, part))}
    names = Counter(name for record in records for name in record.__annotations__)
    assert len(records) > 3 and max(names.values()) == 1


@pytest.mark.tools
def test_mypy_catches_each_slip(box):
    box.write(box.project / "slips.py", PREAMBLE + SLIPS)
    command = [sys.executable, "-m", "mypy", "--strict", "slips.py"]
    said = box.run(command, environ={"MYPYPATH": REPOSITORY / "src"}, code=1).out
    numbers = {int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line}
    lines = (PREAMBLE + SLIPS).splitlines()
    assert [lines[number - 1] for number in sorted(numbers)] == SLIPS.strip().splitlines()


@pytest.mark.parametrize("own", [values.OWN_SHA256, "left_out_of_this_build"])
@pytest.mark.parametrize("content", [b"short", bytes(2**20)], ids=["short", "long"])
def test_a_digest_is_the_same_whichever_module_makes_it(monkeypatch, own, content):
    monkeypatch.setattr(values, "OWN_SHA256", own)
    assert values.digest_of_bytes(content) == hashlib.sha256(content).hexdigest()[:12]
