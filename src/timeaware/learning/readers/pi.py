"""Reads a session of Pi or oh-my-pi, which share a format, as the events of our extension."""

import glob
import os
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from timeaware.install.machine import Machine
from timeaware.runtime.adapters import Payload, shim, transcripts
from timeaware.runtime.base import files, paths
from timeaware.runtime.base.values import json_object, members, seconds, text, word_set
from timeaware.runtime.core.event import Event

from . import logs

FILES = ("sessions/*/*.jsonl",)
READ = "session message custom custom_message compaction"
OF_NO_USE = """
    branch_summary label mode_change model_change service_tier_change session_info session_init
    thinking_level_change title title_change ttsr_injection usage
"""
KINDS = word_set(f"{READ} {OF_NO_USE}")
ENDINGS = {"stop": "done", "length": "done", "aborted": "interrupted", "error": "error"}
JOB_HEADING = re.compile(r"(?m)^── Job ")
AT_ONCE = 5  # seconds after a result within which a prompt joined the turn


def moved(agent: str, homes: list[Path], machine: Machine) -> list[Path]:
    """The sessions that the agent's own settings keep outside its home."""
    chosen, found = [machine.environ.get("PI_CODING_AGENT_SESSION_DIR", "")], list[Path]()
    if agent == "pi":
        for home in *homes, machine.cwd / ".pi":
            with suppress(OSError):  # Then Pi cannot read its settings either.
                saved = json_object(files.read(str(home / "settings.json")))
                chosen.append(text(saved.get("sessionDir")))
    else:
        data = machine.data_folder / agent
        found += [*data.glob(FILES[0]), *data.glob(f"profiles/*/{FILES[0]}")]
    for folder in filter(paths.could_be_one, filter(None, chosen)):
        found += (machine.cwd / os.path.expanduser(folder)).glob("*Z_*.jsonl")
    return found


def parts(path: str) -> list[str]:
    """The session's own file, and then those of oh-my-pi's subagents."""
    folder = glob.escape(path.removesuffix(".jsonl"))
    return [path, *sorted(glob.glob(f"{folder}/**/*.jsonl", recursive=True))]


def events(path: str, passed_over: Counter[str]) -> list[Event]:
    """A session's events in time order. Those that a fork copied keep their first session's id."""
    # Pi and oh-my-pi may share a folder. Only oh-my-pi keeps a first row for the title.
    is_omps = transcripts.first(path).get("type") == "title" or ".omp" in re.split(r"[/\\]", path)
    found: list[Event] = []
    main = ""
    for part in parts(path):
        reading = _Reading("omp" if is_omps else "pi", main)
        for at, row in logs.dated(part, KINDS, passed_over, undated=("title",)):
            reading.take(row, at)
        reading.end_turn()
        found += reading.events
        main = main or reading.session
    return sorted((event for event in found if event.session), key=lambda event: event.at or 0)


class _Reading:
    def __init__(self, agent: str, main: str) -> None:
        self.events: list[Event] = []
        self.session = main
        self._agent, self._subagent, self._folder = agent, "", ""
        self._parent, self._forked_at = "", 0.0
        self._asked: dict[str, tuple[float, object]] = {}
        self._last_answer: tuple[float, str] | None = None  # (time, ending); a retry replaces it

    def take(self, row: Payload, at: float) -> None:
        message = members(row.get("message"))
        if row["type"] == "session":
            self._open(row, at)
        elif message.get("role") == "assistant":
            self._take_answer(message, at)
        elif message.get("role") == "toolResult":
            self._take_result(message, at)
        elif message.get("role") == "user":
            self._prompt(at, human=message.get("attribution") != "agent")
        elif row.get("customType") == "async-result":
            self._end_jobs(row, at)
        elif row["type"] == "compaction" and not self._subagent:
            self._add("compaction", at)

    def end_turn(self) -> None:
        if self._last_answer and not self._subagent:
            self._add("turn_end", self._last_answer[0], ending=self._last_answer[1])
        self._last_answer = None

    def _open(self, header: Payload, at: float) -> None:
        self._folder = text(header.get("cwd"))
        if self.session:
            self._subagent = text(header.get("id"))
            return
        self.session = text(header.get("id"))
        if parent := re.search(r"Z_([\w-]+)\.jsonl$", text(header.get("parentSession"))):
            self._parent, self._forked_at = parent[1], at

    def _prompt(self, at: float, *, human: bool) -> None:
        self.end_turn()
        if not self._subagent:
            # A prompt sent in mid-turn is written down just after the next tool result.
            last = self.events[-1] if self.events else None
            joins = bool(last and last.kind != "turn_end" and at - (last.at or 0) < AT_ONCE)
            self._add("prompt", at, human=human, joins_turn=joins, can_speak=True)

    def _take_answer(self, message: Payload, at: float) -> None:
        for block in logs.blocks(message, "toolCall"):
            self._asked[text(block.get("id"))] = at, block.get("arguments")
        ending = ENDINGS.get(text(message.get("stopReason")))
        self._last_answer = (at, ending) if ending else None

    def _take_result(self, message: Payload, at: float) -> None:
        call_id, details = text(message.get("toolCallId")), members(message.get("details"))
        if call_id not in self._asked or details.get("error"):
            return  # With an `error`, oh-my-pi had no such tool to run.
        asked_at, arguments = self._asked.pop(call_id)
        took = message.get("durationMs", details.get("wallTimeMs"))
        is_timed = seconds(took, 1000) is not None
        call = {
            "tool": message.get("toolName"),
            "args": arguments,
            "duration_ms": took if is_timed else 1000 * max(0, at - asked_at),
            "result": {**message, "text": logs.words(message)},
        }
        for job in _jobs(details):
            if job.get("status") != "running":
                self._end_job(job, text(job.get("errorText") or job.get("resultText")), at)
        made = self._add("call", at, id=call_id, call=call, can_speak=True).call
        if made and not is_timed:
            logs.mark_untimed(made)

    def _end_jobs(self, row: Payload, at: float) -> None:
        jobs = _jobs(members(row.get("details")))
        said = [logs.words(row)] if len(jobs) == 1 else JOB_HEADING.split(logs.words(row))[1:]
        for place, job in enumerate(jobs):
            self._end_job(job, said[place] if len(said) == len(jobs) else "", at)
        if self._last_answer:
            self._prompt(at, human=False)

    def _end_job(self, job: Payload, said: str, at: float) -> None:
        end = {"job": job.get("jobId") or job.get("id"), "duration_ms": job.get("durationMs")}
        self._add("job_end", at, call={**end, "result": {**job, "text": said}})

    def _add(self, kind: str, at: float, **fields: object) -> Event:
        session = self._parent if at < self._forked_at else self.session
        about = {"session": session, "subagent": self._subagent, "folder": self._folder}
        event = shim.read({"kind": kind, **about, **fields}, [self._agent])
        assert event is not None
        event.at = at
        self.events.append(event)
        return event


def _jobs(details: Payload) -> list[Payload]:
    listed = details.get("jobs")
    return list(map(members, listed)) if isinstance(listed, list) else []
