"""Reads a Copilot CLI log as the events that a hook would have seen."""

from collections import Counter
from typing import TYPE_CHECKING

from timeaware.runtime import calls
from timeaware.runtime.adapters.copilot import NOT_TYPED, SHORTEST_WAIT, own_log, polled_end, shells
from timeaware.runtime.adapters.copilot.own_log import Entry
from timeaware.runtime.base.values import identifier, members, text
from timeaware.runtime.core.event import Call, Event

from . import logs

if TYPE_CHECKING:
    from timeaware.runtime.core.event import Kind

FILES = ("session-state/*/events.jsonl",)
FAMILIES = "abort assistant hook permission session skill subagent system tool user"
NEVER_RAN = ("denied", "rejected")


class _Kinds:
    """The known kinds of row. There are many, so `tool.execution_start` is known by `tool`."""

    def __contains__(self, kind: object) -> bool:
        return text(kind).partition(".")[0] in FAMILIES.split()


def parts(path: str) -> list[str]:
    return [path]


def events(path: str, passed_over: Counter[str]) -> list[Event]:
    reading = _Reading()
    for at, row in logs.dated(path, _Kinds(), passed_over):
        if not row["type"].startswith(own_log.SKIPPED):
            reading.take(own_log.as_entry(row, at), identifier(row.get("agentId")))
    return sorted((each for each in reading.events if each.session), key=lambda e: e.at or 0)


class _Reading:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._session = self._folder = self._subagent = ""
        self._running: dict[str, Entry] = {}
        self._questions: dict[str, float] = {}
        self._idle_since: float | None = None

    def take(self, entry: Entry, subagent: str) -> None:
        self._subagent, told = subagent, entry.data
        if entry.type in ("session.start", "session.resume"):
            self._session = text(told.get("sessionId")) or self._session
            self._folder = text(members(told.get("context")).get("cwd")) or self._folder
        elif entry.type == "tool.execution_start" and "turnId" in told:
            self._running[entry.call_id] = entry  # Only the model's calls have a turn's id.
        elif entry.type == "tool.execution_complete" and entry.call_id in self._running:
            self._finish(self._running.pop(entry.call_id), entry)
        elif entry.type == "permission.requested":
            self._questions[entry.call_id] = entry.at
        elif entry.type == "permission.completed":
            self._answer_question(entry)
        elif entry.type == "system.notification":
            self._end_job(members(told.get("kind")), entry.at)
        elif not subagent:
            self._follow_turn(entry)

    def _follow_turn(self, entry: Entry) -> None:
        if entry.type == "user.message":
            prompt = self._add("prompt", entry.at)
            prompt.human = not text(entry.data.get("content")).startswith(NOT_TYPED)
        elif entry.type == "assistant.message" and not entry.data.get("toolRequests"):
            self._add("turn_end", entry.at)
        elif entry.type in own_log.ENDINGS:
            self._add("turn_end", entry.at).ending = own_log.ENDINGS[entry.type]
        elif entry.type == "session.compaction_complete":
            self._add("compaction", entry.at)
        if entry.type in ("user.message", "assistant.message"):
            is_over = entry.type == "assistant.message" and not entry.data.get("toolRequests")
            self._idle_since = entry.at if is_over else None

    def _answer_question(self, entry: Entry) -> None:
        asked_at = self._questions.pop(entry.call_id, None)
        if asked_at and entry.data.get("decisionSource") != "unattended_fallback":
            self._add("wait", asked_at, entry.call_id)
            self._add("wait_end", entry.at, entry.call_id)
        if entry.call_id in self._running:
            self._running[entry.call_id].at = entry.at  # An approved call begins now.

    def _finish(self, start: Entry, end: Entry) -> None:
        tool, error = start.data.get("toolName"), members(end.data.get("error"))
        if error.get("code") in NEVER_RAN:
            return
        result = members(end.data.get("result"))
        # A hook may have added to one of the two texts, so both are searched.
        shown = [text(result.get(key)) for key in ("content", "detailedContent")]
        of_shell = next((each for each in map(shells.result, shown) if each.job), None)
        own = of_shell if of_shell and tool in shells.SHELLS else shells.Result(output=shown[0])
        call = calls.describe(
            tool,
            start.data.get("arguments"),
            folder=self._folder,
            duration_ms=1000 * max(0, end.at - start.at),
            success=end.data.get("success"),
            exit_code=own.exit_code,
            output=error.get("message") or own.output,
            cut_short=own.cut_short,
            job=own.job,
        )
        # Another call's approval may have held this one up, and the log has each approval.
        call.includes_wait = call.waits_are_reported = True
        event = self._add("call", end.at, end.call_id, call)
        if of_shell and tool in shells.POLLS:
            event.earlier = polled_end(event, of_shell, call.duration)

    def _end_job(self, told: dict[str, object], at: float) -> None:
        if text(told.get("type")).startswith("shell_"):
            end = calls.job_end(told.get("shellId"), exit_code=told.get("exitCode"))
            end.end_is_reported = at - (self._idle_since or at) >= SHORTEST_WAIT
            self._add("job_end", at, call=end)

    def _add(self, kind: "Kind", at: float, call_id: str = "", call: Call | None = None) -> Event:
        event = Event(
            agent="copilot",
            kind=kind,
            session=self._session,
            subagent=self._subagent,
            id=call_id,
            folder=self._folder,
            call=call,
            at=at,
            can_speak=kind in ("prompt", "call"),
            ends_waits=True,
        )
        self.events.append(event)
        return event
