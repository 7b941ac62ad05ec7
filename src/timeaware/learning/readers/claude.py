"""Reads a Claude Code transcript as the events that a hook would have seen."""

import glob
import os
from collections import Counter

from timeaware.runtime.adapters import Payload, transcripts
from timeaware.runtime.adapters.claude import job_ends, rows
from timeaware.runtime.base import files
from timeaware.runtime.base.values import identifier, members, text, word_set
from timeaware.runtime.core.event import Event

from . import claude_fields, logs
from .claude_calls import Calls, event_of

FILES = ("projects/*/*.jsonl",)
READ = word_set(
    "user assistant attachment call-started progress queue-operation system permission-mode"
)
OF_NO_USE = """
    agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-route
    api-request-shape atis-latch cost-state custom-title declined-call file-history-delta
    file-history-snapshot last-prompt mode pr-link summary tag tools-used worktree-state
"""
KINDS = READ | word_set(OF_NO_USE)
NOT_A_PROMPT = ("<local-command", "<bash-", "<command-name>")


def parts(path: str) -> list[str]:
    """The session's own file, and then its subagents'."""
    folder = path.removesuffix(".jsonl")
    if not os.path.isdir(folder):
        return [path]
    pattern = f"{glob.escape(folder)}/subagents/**/agent-*.jsonl"
    return [path, *sorted(glob.glob(pattern, recursive=True))]


def events(path: str, passed_over: Counter[str] | None = None) -> list[Event]:
    """A session's events in time order. Those that a fork copied keep their first session's id."""
    reading = _Reading(Counter() if passed_over is None else passed_over)
    for part in parts(path):
        for row in logs.every(part, KINDS, reading.passed_over, claude_fields.ROW):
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
        self._subagent = ""  # the subagent whose row is being read
        self._unanswered: list[Event] = []  # The model's next answer names their session.
        # The turn's end, unless a call follows: a hook's name for it, its fields and its time.
        self._ending: tuple[str, Payload, float] | None = None

    def take(self, row: Payload) -> None:
        kind = row["type"]
        is_message = kind in ("user", "assistant")
        if not (is_message or self._may_be_of_use(row)):
            return  # Over a third of all rows, in most versions.
        at = transcripts.time_of(row)
        if "permissionMode" in row and (mode := text(row["permissionMode"])):
            self._calls.permission_mode = mode
            self._modes += [(at, mode)] if at else []
        if at is None and is_message:
            self.passed_over[logs.UNDATED] += 1
        if at is None or (is_message and self._is_repeated(row, at)):
            return
        self._track_context(row, at)
        if kind == "assistant":
            self._take_answer(row, at)
        elif kind == "user":
            self._take_input(row, at)
        elif kind == "progress":
            self._take_progress(row, at)
        elif kind == "attachment":
            self._take_queued_prompt(members(row["attachment"]), at)
        elif row.get("subtype") == "compact_boundary" and not self._subagent:
            self._add_unanswered(event_of("SessionStart", self._about(), at, source="compact"))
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

    def _may_be_of_use(self, row: Payload) -> bool:
        if row["type"] == "progress":
            kind = members(row.get("data")).get("type")
            return self._calls.is_news(row) if kind == "bash_progress" else kind == "agent_progress"
        if row["type"] == "attachment":
            return members(row.get("attachment")).get("type") == "queued_command"
        return row["type"] in READ

    def _is_repeated(self, message: Payload, at: float) -> bool:
        """A subagent's rows may be in two files, and a compaction writes some again."""
        if not (name := text(message.get("uuid"))):
            return False
        is_known = (name, at) in self._seen
        self._seen.add((name, at))
        return is_known

    def _track_context(self, row: Payload, at: float) -> None:
        self._folder = text(row.get("cwd")) or self._folder
        self._subagent = rows.subagent(row)
        if row["type"] == "assistant" or not self._session:
            self._session = rows.first_session(row)
        if self._subagent and self._modes:  # A subagent's file is read after the main one.
            earlier = (mode for since, mode in reversed(self._modes) if since <= at)
            self._calls.permission_mode = next(earlier, "")

    def _about(self) -> Payload:
        return {"session_id": self._session, "agent_id": self._subagent, "cwd": self._folder}

    def _take_answer(self, row: Payload, at: float) -> None:
        about, message = self._about(), members(row.get("message"))
        uses = logs.blocks(message, "tool_use")
        for use in uses:
            self._calls.ask(use, row, about, at)
        if self._subagent:
            return
        while self._unanswered:
            self._unanswered.pop().session = self._session
        if row.get("isApiErrorMessage"):
            self._ending = "StopFailure", about, at
        elif uses or message.get("stop_reason") == "tool_use":
            self._ending = None
        elif message.get("model") != "<synthetic>":  # A resume writes one, maybe days later.
            self._ending = "Stop", about, at

    def _take_input(self, row: Payload, at: float) -> None:
        message = members(row.get("message"))
        results = logs.blocks(message, "tool_result")
        for result in results:
            if not self._calls.answer(result, row, at):
                self.passed_over[logs.UNPAIRED] += 1
        if self._subagent:
            return
        if results:
            self._ending = None
        elif rows.is_interruption(row):
            self._ending = "Interrupt", self._about(), at
        elif is_prompt(row, said := rows.words(message.get("content"))):
            self._end_turn()
            self._add_unanswered(self._prompt(said, row, at))

    def _take_queued_prompt(self, attached: Payload, at: float) -> None:
        if not self._subagent:
            prompt = self._prompt(rows.words(attached.get("prompt")), attached, at)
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

    def _prompt(self, said: str, sent: Payload, at: float) -> Event:
        origin = members(sent.get("origin")).get("kind", "human")
        source = "user" if origin == "human" and not sent.get("isMeta") else "system"
        return event_of("UserPromptSubmit", self._about(), at, prompt=said, source=source)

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
        if self._ending:
            self._events.append(event_of(*self._ending))
        self._ending = None


def is_prompt(row: Payload, said: str) -> bool:
    # Among the rows hidden from the person, only a timer's prompt has a permission mode.
    is_aside = row.get("isCompactSummary") or (row.get("isMeta") and "permissionMode" not in row)
    return not is_aside and not said.lstrip().startswith(NOT_A_PROMPT)
