"""Reads a Claude Code transcript as the events that a hook would have seen."""

import glob
from collections import Counter

from timeaware.runtime.adapters import Payload, transcripts
from timeaware.runtime.adapters.claude import job_ends, rows
from timeaware.runtime.base import files
from timeaware.runtime.base.values import identifier, members, text
from timeaware.runtime.core.event import Event

from . import logs
from .claude_calls import Calls, event_of

FILES = ("projects/*/*.jsonl",)
READ = "user assistant attachment call-started progress queue-operation system permission-mode"
OF_NO_USE = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch cost-state custom-title declined-call file-history-delta
    file-history-snapshot last-prompt mode pr-link summary tag tools-used worktree-state
"""
KINDS = frozenset(f"{READ} {OF_NO_USE}".split())
USEFUL_PROGRESS = ("bash_progress", "agent_progress")
NOT_A_PROMPT = ("<local-command", "<bash-", "<command-name>")


def parts(path: str) -> list[str]:
    """The session's own file, and then its subagents'."""
    folder = glob.escape(path.removesuffix(".jsonl"))
    return [path, *sorted(glob.glob(f"{folder}/subagents/**/agent-*.jsonl", recursive=True))]


def events(path: str, passed_over: Counter[str] | None = None) -> list[Event]:
    """A session's events in time order. Those that a fork copied keep their first session's id."""
    reading = _Reading(Counter() if passed_over is None else passed_over)
    for part in parts(path):
        for row in logs.every(part, KINDS, reading.passed_over):
            reading.take(row)
    return reading.finish()


def origin(path: str, folder: str) -> str:
    """The folder from which Claude Code made `folder`, if that is a worktree of its making."""
    start = files.read(path, 2**17) or b""
    for line in start.splitlines() if b'"worktreePath"' in start else ():
        made = members(logs.parsed(line).get("worktreeSession"))
        if made.get("worktreePath") == folder:
            return text(made.get("originalCwd"))
    return ""


class _Reading:
    def __init__(self, passed_over: Counter[str]) -> None:
        self.passed_over = passed_over
        self._events: list[Event] = []
        self._calls = Calls()
        self._modes: list[tuple[float, str]] = []
        self._seen: set[tuple[str, float]] = set()
        self._session = self._folder = ""
        self._unanswered: list[Event] = []  # The model's next answer names their session.
        self._answer: Event | None = None  # the turn's end, unless a call follows

    def take(self, row: Payload) -> None:
        kind = row.get("type")
        if kind == "progress" and members(row.get("data")).get("type") not in USEFUL_PROGRESS:
            return  # Over a third of all rows, in some versions.
        at = transcripts.time_of(row)
        if mode := text(row.get("permissionMode")):
            self._calls.permission_mode = mode
            self._modes += [(at, mode)] if at else []
        if at is None and kind in ("user", "assistant"):
            self.passed_over[logs.UNDATED] += 1
        if at is None or self._is_repeated(row, at):
            return
        self._track_context(row, at)
        if kind == "assistant":
            self._take_answer(row, at)
        elif kind == "user":
            self._take_input(row, at)
        elif kind == "progress":
            self._take_progress(row, at)
        elif kind == "attachment":
            self._take_attachment(row, at)
        elif row.get("subtype") == "compact_boundary" and not rows.subagent(row):
            self._add_unanswered(event_of("SessionStart", self._about(row), at, source="compact"))
        elif call_id := rows.started_call(row):
            self._calls.start(call_id, at)
        elif notification := rows.queued(row):
            self._end_jobs(notification, row, at)

    def finish(self) -> list[Event]:
        self._end_turn()
        if unanswered := sum(map(len, self._calls.open.values())):
            self.passed_over[logs.UNPAIRED] += unanswered
        found = [event for event in self._calls.finish() + self._events if event.session]
        return sorted(found, key=lambda event: (event.at, event.kind == "turn_end"))

    def _is_repeated(self, row: Payload, at: float) -> bool:
        """A subagent's rows may be in two files, and a compaction writes some again."""
        if row.get("type") not in ("user", "assistant") or not text(row.get("uuid")):
            return False
        known = len(self._seen)
        self._seen.add((row["uuid"], at))
        return len(self._seen) == known

    def _track_context(self, row: Payload, at: float) -> None:
        self._folder = text(row.get("cwd")) or self._folder
        if row.get("type") == "assistant" or not self._session:
            self._session = rows.first_session(row)
        if rows.subagent(row) and self._modes:  # A subagent's file is read after the main one.
            earlier = (mode for since, mode in reversed(self._modes) if since <= at)
            self._calls.permission_mode = next(earlier, "")

    def _about(self, row: Payload) -> Payload:
        return {"session_id": self._session, "agent_id": rows.subagent(row), "cwd": self._folder}

    def _take_answer(self, row: Payload, at: float) -> None:
        about, message = self._about(row), members(row.get("message"))
        uses = [block for block in rows.blocks(row) if block.get("type") == "tool_use"]
        for use in uses:
            self._calls.ask(use, row, about, at)
        if rows.subagent(row):
            return
        for event in self._unanswered:
            event.session = self._session
        self._unanswered = []
        if row.get("isApiErrorMessage"):
            self._answer = event_of("StopFailure", about, at)
        elif uses or message.get("stop_reason") == "tool_use":
            self._answer = None
        elif message.get("model") != "<synthetic>":  # A resume writes one, maybe days later.
            self._answer = event_of("Stop", about, at)

    def _take_input(self, row: Payload, at: float) -> None:
        results = [block for block in rows.blocks(row) if block.get("type") == "tool_result"]
        for result in results:
            if not self._calls.answer(result, row, at):
                self.passed_over[logs.UNPAIRED] += 1
        if rows.subagent(row):
            return
        said = rows.words(members(row.get("message")).get("content"))
        if results:
            self._answer = None
        elif rows.is_interruption(row):
            self._answer = event_of("Interrupt", self._about(row), at)
        elif is_prompt(row, said):
            self._end_turn()
            self._add_unanswered(self._prompt(said, row, row, at))

    def _take_attachment(self, row: Payload, at: float) -> None:
        attached = members(row.get("attachment"))
        if attached.get("type") == "queued_command" and not rows.subagent(row):
            prompt = self._prompt(rows.words(attached.get("prompt")), attached, row, at)
            prompt.joins_turn = True
            self._events.append(prompt)

    def _take_progress(self, row: Payload, at: float) -> None:
        told = members(row.get("data"))
        if told.get("type") == "bash_progress":
            self._calls.show_progress(row, at)
        elif told.get("type") == "agent_progress":
            whose = {"isSidechain": True, "agentId": identifier(told.get("agentId")) or "unknown"}
            inner = members(told.get("message"))
            if inner.get("type") in ("user", "assistant"):
                mode = self._calls.permission_mode
                self.take({"sessionId": self._session, **inner, **whose})
                self._calls.permission_mode = mode

    def _prompt(self, said: str, sent: Payload, row: Payload, at: float) -> Event:
        origin = members(sent.get("origin")).get("kind", "human")
        source = "user" if origin == "human" and not sent.get("isMeta") else "system"
        return event_of("UserPromptSubmit", self._about(row), at, prompt=said, source=source)

    def _end_jobs(self, notification: str, row: Payload, at: float) -> None:
        if notification.lstrip().startswith("<task-notification>"):
            about = Event(agent="claude", kind="prompt", session=text(row.get("sessionId")))
            for end in job_ends.ends_in(notification, about):
                end.at, end.folder = min(end.at or at, at), self._folder
                self._events.append(end)

    def _add_unanswered(self, event: Event) -> None:
        self._events.append(event)
        self._unanswered.append(event)

    def _end_turn(self) -> None:
        if self._answer:
            self._events.append(self._answer)
        self._answer = None


def is_prompt(row: Payload, said: str) -> bool:
    # Among the rows hidden from the person, only a timer's prompt has a permission mode.
    is_aside = row.get("isCompactSummary") or (row.get("isMeta") and "permissionMode" not in row)
    return not is_aside and not said.lstrip().startswith(NOT_A_PROMPT)
