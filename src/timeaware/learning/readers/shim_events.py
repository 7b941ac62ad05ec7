"""Makes a database's session into the events that our shim would have sent."""

from timeaware.learning.databases import StoredSession
from timeaware.runtime.adapters import Payload, shim
from timeaware.runtime.core.event import Event

from . import logs

SLOWEST_START = 3  # A command that began later than this after it was asked for, awaited approval.


class Events:
    def __init__(self, agent: str, session: StoredSession) -> None:
        self._agent, self._found = agent, list[Event]()
        self.is_subagent = session.id != session.root
        subagent = session.id if self.is_subagent else ""
        self._about = {"session": session.root, "subagent": subagent, "folder": session.folder}

    def in_order(self) -> list[Event]:
        return sorted(self._found, key=lambda event: event.at or 0)

    def add(self, kind: str, at: float, **fields: object) -> Event:
        event = shim.read({"kind": kind, **self._about, **fields}, [self._agent])
        assert event is not None
        event.at = at
        if not self.is_subagent or kind in ("call", "wait", "job_end"):
            self._found.append(event)
        return event

    def add_call(
        self, call_id: object, call: Payload, asked: float, started: float | None, ended: float
    ) -> None:
        """`started` is after any approval, and None where the agent does not say when that was."""
        took = 1000 * max(0, ended - (started or asked))
        made = self.add("call", ended, id=call_id, call={**call, "duration_ms": took}).call
        assert made is not None
        if made.asks_person or (started and started - asked > SLOWEST_START):
            self.add("wait", asked, id=call_id, call={"tool": made.tool})
        elif started is None:
            logs.mark_untimed(made)
