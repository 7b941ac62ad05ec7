"""Reads a Codex transcript as the events that a hook would have seen."""

from collections import Counter
from typing import TYPE_CHECKING

from timeaware.runtime import calls
from timeaware.runtime.adapters import Payload, transcripts
from timeaware.runtime.adapters.codex import rows
from timeaware.runtime.base.record import Record
from timeaware.runtime.base.values import identifier, json_object, members, seconds, text, word_set
from timeaware.runtime.core import counting
from timeaware.runtime.core.event import Call, Event
from timeaware.runtime.core.waits import QUICKEST_PERSON

from . import codex_unexplained, logs

if TYPE_CHECKING:
    from timeaware.runtime.core.event import Kind

FILES = tuple(
    f"{folder}/rollout-*.{ending}"
    for folder in ("sessions/*/*/*", "archived_sessions")
    for ending in ("jsonl", "jsonl.zst")
)
READ = "session_meta turn_context event_msg response_item compacted"
OF_NO_USE = "world_state token_usage_record inter_agent_communication_metadata"
KINDS = word_set(f"{READ} {OF_NO_USE}")
OTHER_TOOLS = ("request_user_input", "spawn_agent", "wait_agent")  # Codex writes no item for these.


class Asked(Record):
    at: float
    tool: str
    arguments: Payload
    left: Event | None = None  # the command's first result, if that left it running
    process: str = ""
    end: tuple[float, Payload] | None = None


def parts(path: str) -> list[str]:
    return [path]  # A subagent's file names its session, and is read by itself.


def events(path: str, passed_over: Counter[str]) -> list[Event]:
    about = members(logs.first(path).get("payload"))
    if "other" in members(members(about.get("source")).get("subagent")):
        return []  # Codex's own reviewer of approvals
    reading = _Reading(about)
    for at, row in logs.dated(path, KINDS, passed_over):
        reading.take(text(row["type"]), members(row.get("payload")), at)
    reading.leave_commands_running()
    if reading.scripts and about.get("history_mode") != "paginated":
        passed_over[logs.UNTOLD] += reading.scripts
    reading.account_for_time()
    return sorted((each for each in reading.events if each.session), key=lambda e: e.at or 0)


def origin(path: str, _folder: str) -> str:
    """The address of the remote of the session's repository."""
    return text(members(members(logs.first(path).get("payload")).get("git")).get("repository_url"))


def is_prompt(record: Payload) -> bool:
    item = members(record.get("item"))
    return record.get("type") == "user_message" or item.get("type") == "UserMessage"


class _Reading:
    def __init__(self, about: Payload) -> None:
        self.events: list[Event] = []
        self.scripts = 0  # Older versions wrote no item for a code-mode script's commands.
        own = text(about.get("id"))
        self._session = text(about.get("session_id") or about.get("parent_thread_id")) or own
        self._subagent = identifier(own) if own != self._session else ""
        self._folder = text(about.get("cwd"))
        self._is_headless = about.get("originator") == "codex_exec"
        self._reviewer = ""  # who approves commands; older versions do not say
        self._forked_at = transcripts.time_of(about) if about.get("forked_from_id") else None
        self._is_copy = False
        self._turn = ""
        self._asked: dict[str, Asked] = {}
        self._jobs: set[str] = set()
        self._finished: set[str] = set()
        self._requests: dict[str, codex_unexplained.Request] = {}

    def take(self, kind: str, record: Payload, at: float) -> None:
        what, item = text(record.get("type")), members(record.get("item"))
        if what == "task_started":
            self._start_turn(record, at)
        if self._is_copy:
            return
        self._reviewer = rows.reviewer(record) or self._reviewer
        codex_unexplained.keep_track(self._requests, record, at)
        if kind == "turn_context":
            self._folder = text(record.get("cwd")) or self._folder
        elif what in ("function_call", "custom_tool_call"):
            self._ask(record, at)
        elif what == "function_call_output":
            self._answer(text(record.get("call_id")), record, at)
        elif item.get("type") == "CommandExecution":
            self._end_command(text(item.get("id")), item, at)
        elif item.get("type") == "FileChange" or what == "patch_apply_end":
            self._patch(item or record, at)
        elif item.get("type") == "McpToolCall" or what == "mcp_tool_call_end":
            self._use_server(item or {**record, **members(record.get("invocation"))}, at)
        elif not self._subagent:
            self._follow_turn(kind, record, at)

    def leave_commands_running(self) -> None:
        """Turns the commands still running into jobs, as the hook does at a turn's end."""
        for call_id, asked in self._asked.items():
            if asked.left:
                self._add_wait(asked, asked.left)
                self.events.append(asked.left)
                self._jobs.add(call_id)
            if asked.end:
                self._end_command(call_id, asked.end[1], asked.end[0])
        self._asked = {}

    def account_for_time(self) -> None:
        """Adds events for the time that tools took and no other event shows."""
        for request, gaps in list(codex_unexplained.gaps(self._requests, self.events)):
            if request.is_tools_time:
                call = calls.describe(request.tool, {}, duration_ms=1000 * request.length)
                self.events.append(self._event("call", request.answered, request.id, call))
            else:
                self.events += [logs.unexplained(self._event("wait", 0), *g) for g in gaps]

    def _start_turn(self, record: Payload, at: float) -> None:
        self.leave_commands_running()
        self._turn = text(record.get("turn_id"))
        # Older versions copied a parent's rows into a fork, and gave them all a new time.
        started = seconds(record.get("started_at")) or at
        self._is_copy = started < int(self._forked_at or 0)

    def _follow_turn(self, kind: str, record: Payload, at: float) -> None:
        if is_prompt(record):
            prompt = self._event("prompt", at)
            prompt.human, prompt.turn = True, self._turn
            self.events.append(prompt)
        elif ending := rows.ending(record):
            self.leave_commands_running()
            self.events.append(end := self._event("turn_end", at))
            end.ending = ending
        elif kind == "compacted":
            self.events.append(self._event("compaction", at))

    def _ask(self, record: Payload, at: float) -> None:
        tool, call_id = text(record.get("name")), text(record.get("call_id"))
        self.scripts += tool == "exec"
        arguments = json_object(text(record.get("arguments"))) or {"command": record.get("input")}
        self._asked[call_id] = Asked(at=at, tool=tool, arguments=arguments)
        self._finished.discard(call_id)

    def _answer(self, call_id: str, record: Payload, at: float) -> None:
        if (asked := self._asked.get(call_id)) is None:
            return
        told = rows.result(record)
        if asked.tool == "exec_command" and told and told.exit_code is None:
            call = rows.left_running(asked.arguments, told, self._folder)
            call.job = counting.key(call_id)
            asked.left, asked.process = self._event("call", at, call_id, call), told.process
            return
        del self._asked[call_id]
        if asked.tool == "exec_command" and told:
            self._finish(call_id, asked, _as_item(record, told, told.seconds), at)
        elif asked.tool == "write_stdin" and told and told.exit_code is not None:
            self._finish_polled(str(asked.arguments.get("session_id")), record, told, at)
        elif asked.tool in OTHER_TOOLS:
            call = calls.describe(asked.tool, asked.arguments, success=True)
            call.duration = max(0, at - asked.at)
            self.events.append(self._event("call", at, call_id, call))

    def _finish_polled(self, process: str, record: Payload, told: rows.Result, at: float) -> None:
        for call_id, asked in self._asked.items():
            if asked.left and asked.process == process:
                # A poll that had to wait came back as the command ended.
                took = at - asked.left.began(asked.left.at or at) if told.seconds >= 0.1 else None
                ended, item = asked.end or (at, _as_item(record, told, took))
                self._finish(call_id, self._asked.pop(call_id), item, ended)
                return

    def _end_command(self, call_id: str, item: Payload, at: float) -> None:
        asked = self._asked.get(call_id)
        if not rows.ran_for_the_model(item) or call_id in self._finished:
            return
        if call_id in self._jobs:
            self._jobs.remove(call_id)
            self.events.append(self._event("job_end", at, call=rows.end(call_id, item)))
        elif asked and asked.left:
            asked.end = at, item  # The model may still poll the command.
        else:
            self._finish(call_id, self._asked.pop(call_id, None), item, at)

    def _finish(self, call_id: str, asked: Asked | None, item: Payload, at: float) -> None:
        given = asked.arguments if asked else {}
        call = calls.describe(
            "Bash",
            {"command": given.get("cmd") or rows.command(item)},
            folder=rows.folder(item) or rows.workdir(given, self._folder),
            duration_ms=rows.milliseconds(item),
            exit_code=item.get("exit_code"),
            output=item.get("aggregated_output"),
        )
        event = self._event("call", at, call_id, call)
        if asked:
            self._add_wait(asked, event)
        self.events.append(event)
        self._finished.add(call_id)

    def _add_wait(self, asked: Asked, event: Event) -> None:
        needs_approval = asked.arguments.get("sandbox_permissions") == "require_escalated"
        asks_person = needs_approval and self._reviewer == "user" and not self._is_headless
        if asks_person and event.began(event.at or 0) - asked.at >= QUICKEST_PERSON:
            self.events.append(self._event("wait", asked.at, event.id))

    def _patch(self, item: Payload, at: float) -> None:
        call_id = text(item.get("id") or item.get("call_id"))
        asked = self._asked.pop(call_id, None)
        if item.get("status") == "completed":  # No hook fires for a patch that failed.
            call = calls.describe("apply_patch", asked.arguments if asked else {}, success=True)
            self.events.append(self._event("call", at, call_id, call))

    def _use_server(self, item: Payload, at: float) -> None:
        name = f"mcp__{text(item.get('server'))}__{text(item.get('tool'))}"
        has_failed = item.get("status") == "failed" or "Err" in members(item.get("result"))
        took = rows.milliseconds(item)
        call = calls.describe(name, item.get("arguments"), duration_ms=took, success=not has_failed)
        self.events.append(
            self._event("call", at, text(item.get("id") or item.get("call_id")), call)
        )

    def _event(self, kind: "Kind", at: float, call_id: str = "", call: Call | None = None) -> Event:
        return Event(
            agent="codex",
            kind=kind,
            session=self._session,
            subagent=self._subagent,
            id=call_id,
            folder=self._folder,
            call=call,
            at=at,
            can_speak=kind in ("prompt", "call"),
            abilities=rows.ABILITIES,
        )


def _as_item(record: Payload, told: rows.Result, took: float | None) -> Payload:
    """A command's item made from the model's result, for older versions that wrote no item."""
    output = text(record.get("output")).partition("\nOutput:\n")[2]
    return {"duration": {"secs": took}, "exit_code": told.exit_code, "aggregated_output": output}
