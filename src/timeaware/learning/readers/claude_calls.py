"""Pairs each call in a Claude Code transcript with its result, and works out when it began."""

import re

from timeaware.runtime import calls
from timeaware.runtime.adapters import Payload, claude, claude_format
from timeaware.runtime.adapters.claude import job_ends, rows
from timeaware.runtime.base.record import Record
from timeaware.runtime.base.values import members, seconds, text
from timeaware.runtime.core.event import Event
from timeaware.runtime.core.waits import QUICKEST_PERSON

from . import logs

DIALECT = claude_format.Dialect(agent="claude", abilities=claude.DIALECT.abilities)
NOBODY_IS_ASKED = ("bypassPermissions", "auto", "dontAsk")
RUN_ALONE = calls.SHELLS | calls.EDITS
REFUSED = "The user doesn't want"
NEVER_RAN = ("<tool_use_error>", REFUSED, rows.INTERRUPTED, "Permission to use ")
JOB = re.compile(r"Command [^\n]{0,80}background[^\n]{0,20}[ (]ID: (\w+)")
FIRST_PROGRESS = 4  # A version that writes progress rows does so within this many seconds.


class Use(Record):
    """A call that the model has asked for."""

    id: str
    tool: str
    arguments: object
    about: Payload  # the fields that every hook payload has
    version: str
    due: float  # when the calls ahead of this one let it begin
    started: float | None = None  # after any approval


class Calls:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.open: dict[str, list[Use]] = {}  # by id, which may come twice in a redacted copy
        self.permission_mode = ""
        self._starts: dict[str, float] = {}  # by id; a start may be written before its call
        self._marks_starts = False
        # Only as seen in this transcript: under an SDK host, the same version writes no such row.
        self._versions_with_progress: set[str] = set()
        self._unsure_commands: list[tuple[Use, Event]] = []

    def ask(self, block: Payload, row: Payload, about: Payload, at: float) -> None:
        use = Use(
            id=text(block.get("id")),
            tool=text(block.get("name")),
            arguments=block.get("input"),
            about=about,
            version=text(row.get("version")),
            due=at,
        )
        self.open.setdefault(use.id, []).append(use)

    def start(self, call_id: str, at: float) -> None:
        self._starts[call_id], self._marks_starts = at, True

    def is_news(self, progress: Payload) -> bool:
        """A command gets a progress row every second, and only the first tells anything."""
        is_known_version = text(progress.get("version")) in self._versions_with_progress
        return not (is_known_version and text(progress.get("parentToolUseID")) in self._starts)

    def show_progress(self, row: Payload, at: float) -> None:
        """Takes a call's start from a progress row, in versions that write no row for a start."""
        elapsed = seconds(members(row.get("data")).get("elapsedTimeSeconds"))
        if elapsed is not None:
            self._versions_with_progress.add(text(row.get("version")))
            self._starts.setdefault(text(row.get("parentToolUseID")), at - elapsed)

    def answer(self, block: Payload, row: Payload, at: float) -> bool:
        """Pairs a result with its call. False if the call is not known."""
        call_id = text(block.get("tool_use_id"))
        if call_id not in self.open:
            return False
        use = self.open[call_id].pop(0)
        if not self.open[call_id]:
            del self.open[call_id]
        if (started := self._starts.pop(call_id, None)) is not None:
            use.started = min(max(started, use.due), at)
        if self.open:
            self._let_the_next_begin(use, at)
        if not (block.get("is_error") and _was_refused(block, row)):
            self._add(use, _finished(use, block, row, at), row)
        elif rows.was_stopped(row) or use.started is not None:
            self._add(use, _stopped(use, at), row)
        elif row.get("toolDenialByPerson"):
            self.events.append(_wait(use))
        elif at - use.due >= QUICKEST_PERSON:  # Older versions word a refusal and Esc alike.
            self.events.append(logs.unexplained(_wait(use), use.due, at))
        return True

    def finish(self) -> list[Event]:
        """Marks the durations that only the whole transcript shows to be unreliable."""
        for use, event in self._unsure_commands:
            if event.call and use.version in self._versions_with_progress:
                # A command with no progress row was quick, so any longer time was a wait.
                event.call.duration_unreliable = (event.call.duration or 0) > FIRST_PROGRESS
                if event.call.duration_unreliable:
                    event.call.duration = None
                    self.events.append(_wait(use))
        unsure = [each.at or 0 for each in self.events if each.subagent and _may_have_waited(each)]
        for event in self.events:
            if event.call and event.call.delegates and event.call.outcome != "running":
                ended = event.at or 0
                event.call.duration_unreliable = any(
                    event.began(ended) < at <= ended for at in unsure
                )
        return self.events

    def _add(self, use: Use, event: Event, row: Payload) -> None:
        call = event.call
        assert call is not None
        approver = text(members(row.get("permissionDecision")).get("source"))
        if use.started is not None:
            was_asked = use.started - use.due > FIRST_PROGRESS and not approver
            if approver.startswith("user") or (was_asked and self._may_ask(approver)):
                self.events.append(_wait(use))
        elif call.asks_person:
            self.events.append(_wait(use))
        elif approver.startswith("user"):
            call.duration_unreliable = call.includes_wait = True
            self.events.append(_wait(use))
        elif self._may_ask(approver) and not call.delegates:
            # If only a task's quick runs counted, it would seem to be quick.
            call.duration_unreliable = call.is_memorable or (call.duration or 0) >= QUICKEST_PERSON
            if use.tool == "Bash" and not event.subagent:
                self._unsure_commands.append((use, event))
        self.events.append(event)
        if use.tool == "TaskStop" and call.outcome == "ok":
            event.earlier = job_ends.stopped_by(members(row.get("toolUseResult")), event)

    def _may_ask(self, approver: str) -> bool:
        return approver != "config" and self.permission_mode not in NOBODY_IS_ASKED

    def _let_the_next_begin(self, ended: Use, at: float) -> None:
        """Moves on `due` for the calls that stood behind `ended`. Only read-only calls overlap."""
        for waiting in (use for uses in self.open.values() for use in uses):
            is_behind = waiting.about["agent_id"] == ended.about["agent_id"]
            if is_behind and (self._runs_alone(ended) or self._runs_alone(waiting)):
                waiting.due = max(waiting.due, at)

    def _runs_alone(self, use: Use) -> bool:
        if self._marks_starts and not use.about["agent_id"]:
            return use.started is not None
        return use.tool.lower() in RUN_ALONE


def event_of(name: str, about: Payload, at: float, **fields: object) -> Event:
    """The event that the hook's adapter makes of such a payload."""
    event = claude_format.read(DIALECT, {"hook_event_name": name, **about, **fields})
    assert event is not None
    event.at = at
    return event


def _was_refused(block: Payload, row: Payload) -> bool:
    return "toolDenialKind" in row or rows.words(block.get("content")).startswith(NEVER_RAN)


def _finished(use: Use, block: Payload, row: Payload, at: float) -> Event:
    if block.get("is_error"):
        return _result("PostToolUseFailure", use, at, error=rows.words(block.get("content")))
    response = row.get("toolUseResult")
    if not isinstance(response, dict):  # A subagent's rows have only what the model was shown.
        said = rows.words(block.get("content"))
        job = JOB.match(said) if use.tool == "Bash" else None
        response = {"backgroundTaskId": job[1]} if job else {"stdout": said}
    return _result("PostToolUse", use, at, tool_response=response)


def _stopped(use: Use, at: float) -> Event:
    event = _result("PostToolUseFailure", use, at, is_interrupt=True)
    event.can_speak = False  # No hook fires when a call is stopped.
    return event


def _result(name: str, use: Use, at: float, **result: object) -> Event:
    took = max(0, at - (use.due if use.started is None else use.started))
    result.update(tool_use_id=use.id, tool_name=use.tool, tool_input=use.arguments)
    return event_of(name, use.about, at, duration_ms=1000 * took, **result)


def _wait(use: Use) -> Event:
    call = {"tool_name": use.tool, "tool_use_id": use.id}  # The id spares reading a command twice.
    return event_of("PermissionRequest", use.about, use.due, **call)


def _may_have_waited(event: Event) -> bool:
    """Whether a call may have waited for the person, with no wait recorded."""
    call = event.call
    is_unsure = call is not None and call.duration_unreliable and not call.includes_wait
    return is_unsure and event.began(0) < -FIRST_PROGRESS
