"""The runtime's records: what mypy catches, and that modules keep out of each other's fields."""

import sys
from importlib import import_module
from pkgutil import walk_packages

import pytest

from tests import homes
from tests.support.sandbox import REPOSITORY
from timeaware import runtime
from timeaware.runtime.core.state import (
    MODEL_CONTEXT_FIELDS,
    SESSION_FIELDS,
    ModelContextFields,
    SessionFields,
)
from timeaware.runtime.store.formats import state as state_format

SINCE_THE_LAST_RELEASE = {
    "is_keyed",
    "title",
    "is_headless",
    "is_muted",
    "work_began",
    "worked_for",
    "awaited_jobs",
    "assignments",
    "hurry",
    "told_hurry",
    "owed_hurry",
    "told_left",
    "told_hangs",
}
SLIPS = """
settings.gapp
state.last_activty = 1
Event(agent="a", kind="prompt", session=42)
Event(agent="a", kind="promt", session="s")
Event(agent="a", kind="prompt")
event.kind == "turnend"
state.status = "wating"
memory_in(state, repeat.Memory).edit
row["durationms"]
Adapter(reed=adapter.read, answer=adapter.answer)
Dialect(agent="a", is_typd=None)
"""
PREAMBLE = """
from timeaware.runtime.adapters import Adapter
from timeaware.runtime.adapters.claude_format import Dialect
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.facts import repeat
from timeaware.runtime.core.state import State, memory_in
from timeaware.runtime.settings import Settings
from timeaware.runtime.store.formats.ledger_rows import Row
settings: Settings; state: State; event: Event; row: Row; adapter: Adapter
"""


def declared():
    for module in walk_packages(runtime.__path__, f"{runtime.__name__}."):
        import_module(module.name)
    return set(SESSION_FIELDS), set(MODEL_CONTEXT_FIELDS)


def as_stored(fields):
    return {state_format.STORED_AS.get(name, name) for name in fields}


def test_every_field_that_a_release_stored_is_still_read_under_its_name():
    """A renamed field would be lost in silence. Give it an upgrade in formats/state.py."""
    states = list(homes.state_files())
    readers = [reader for state in states for reader in state["readers"].values()]
    stored = [{name for record in records for name in record} for records in (states, readers)]
    session_fields, reader_fields = declared()
    assert stored[0] - {"v", "checksum"} == as_stored(session_fields) - SINCE_THE_LAST_RELEASE
    assert stored[1] - {"failures"} == reader_fields - SINCE_THE_LAST_RELEASE


@pytest.mark.parametrize(
    ("kind", "name"), [(SessionFields, "durations"), (ModelContextFields, "gap")]
)
def test_a_name_cannot_be_taken_twice(kind, name):
    declared()
    with pytest.raises(TypeError, match=name):
        type("Memory", (kind,), {"__annotations__": {name: "int"}})


def test_each_stored_state_opens(box):
    for number, saved in enumerate(homes.state_files()):
        saved.pop("checksum", None)  # It held for other paths than this sandbox's.
        path = box.write(f"{number}.json", {**saved, "folder": str(box.project)})
        assert state_format.read(str(path)).session == saved["session"]


@pytest.mark.tools
def test_mypy_catches_each_slip(box):
    box.write(box.project / "slips.py", PREAMBLE + SLIPS)
    command = [sys.executable, "-m", "mypy", "--strict", "slips.py"]
    said = box.run(command, environ={"MYPYPATH": REPOSITORY / "src"}, code=1).out
    numbers = {int(line.split(":")[1]) for line in said.splitlines() if ": error:" in line}
    lines = (PREAMBLE + SLIPS).splitlines()
    assert [lines[number - 1] for number in sorted(numbers)] == SLIPS.strip().splitlines()
