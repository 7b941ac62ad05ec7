"""The sessions that were sent a prompt, by the agent's own records. No prompt's text is read out.

A subagent's session does not count, and nor does a fork that only holds copies of old prompts.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from timeaware.install.agents.manifest import Manifest
from timeaware.install.machine import Machine
from timeaware.learning import databases, sources
from timeaware.learning.readers import claude, codex, copilot, pi
from timeaware.runtime.adapters import transcripts
from timeaware.runtime.adapters.claude import rows as claude_rows
from timeaware.runtime.base import files
from timeaware.runtime.base.values import json_object, members, seconds, text

Row = dict[str, Any]


class Prompted(NamedTuple):
    began: float
    id: str
    folder: str  # empty where the agent does not say


def since(moment: float, manifest: Manifest, machine: Machine) -> Iterator[Prompted]:
    """Yields the prompted sessions that began after `moment`, in no order."""
    if manifest.id in databases.AGENTS:
        for path in databases.of(manifest.id, machine):
            yield from _in_database(path, moment)
    elif log := LOGS.get(manifest.id):
        paths = sources.log_files(manifest.id, log.files, machine)
        yield from filter(None, (_in_log(path, log, moment) for path in paths))


# Queries by the table that lists sessions. OpenCode 2 keeps version 1's tables beside its own.
QUERIES = {
    # OpenCode 1 and Kilo. A person's own shell command is a user message with synthetic text.
    "session": """
        SELECT time_created / 1000.0, id, directory FROM session
        WHERE time_created > 1000 * :moment AND parent_id IS NULL AND EXISTS (
            SELECT 1 FROM message JOIN part ON part.message_id = message.id
            WHERE message.session_id = session.id
            AND json_extract(message.data, '$.role') = 'user'
            AND json_extract(message.data, '$.time.created') >= session.time_created
            AND json_extract(part.data, '$.type') = 'text'
            AND NOT coalesce(json_extract(part.data, '$.synthetic'), 0))
    """,
    # OpenCode 2
    "session_v2": """
        SELECT time_created / 1000.0, id, directory FROM session_v2
        WHERE time_created > 1000 * :moment AND parent_id IS NULL AND EXISTS (
            SELECT 1 FROM session_message WHERE session_id = session_v2.id AND type = 'user'
            AND json_extract(data, '$.time.created') >= session_v2.time_created)
    """,
    # Hermes. Its gateway also keeps chats that it only listens to.
    "sessions": """
        SELECT started_at, id, cwd FROM sessions
        WHERE started_at > :moment AND parent_session_id IS NULL AND api_call_count > 0
    """,
}


def _in_database(path: Path, moment: float) -> list[Prompted]:
    with databases.opened(path) as database:
        return [
            Prompted(seconds(began) or 0, text(session), text(folder))
            for table in databases.tables(database) & QUERIES.keys()
            for began, session, folder in database.execute(QUERIES[table], {"moment": moment})
        ]


class Log(NamedTuple):
    """How to read the start of an agent's logs, where each line is a JSON object."""

    files: tuple[str, ...]  # patterns, in the agent's folder
    is_prompt: Callable[[Row], bool]
    about: Callable[[Row], Row] = lambda row: row  # the part of a row with the id and `cwd`
    id_key: str = "sessionId"
    counts: Callable[[Row], bool] = lambda first_row: True


def _in_log(path: str, log: Log, moment: float) -> Prompted | None:
    """The log's session, if begun after `moment` and prompted. Reads no more rows than it must."""
    try:
        if Path(path).stat().st_mtime <= moment or not log.counts(transcripts.first(path)):
            return None
        with files.open_to_read(path) as lines:
            return _first_prompted(map(json_object, lines), log, moment)
    except (OSError, ValueError):
        return None  # The agent has just deleted the file, or it is another user's.


def _first_prompted(rows: Iterator[Row], log: Log, moment: float) -> Prompted | None:
    began, session, folder = None, "", ""
    for row in rows:
        about, at = log.about(row), transcripts.time_of(row)
        session, folder = session or text(about.get(log.id_key)), folder or text(about.get("cwd"))
        began = began or at
        if at is None or began is None:
            continue
        if began <= moment:
            return None
        if at >= began and log.is_prompt(row):
            return Prompted(began, session, folder)
    return None


def _is_claude_prompt(row: Row) -> bool:
    said = claude_rows.words(members(row.get("message")).get("content"))
    is_own = row.get("type") == "user" and not row.get("isSidechain")
    return is_own and claude.is_prompt(row, said)


def _is_codex_own(first_row: Row) -> bool:
    """Whether a log is neither a subagent's, whose source is an object, nor a fork's."""
    about = members(first_row.get("payload"))
    return isinstance(about.get("source"), str) and not about.get("forked_from_id")


def _about_copilot(row: Row) -> Row:
    told = members(row.get("data"))
    return {**members(told.get("context")), **told}


def _pi_log(first_type: str) -> Log:
    """The logs of Pi or oh-my-pi, which may share a folder and differ in their first row's type."""
    return Log(
        pi.FILES,
        is_prompt=lambda row: members(row.get("message")).get("role") == "user",
        id_key="id",
        counts=lambda first_row: first_row.get("type") == first_type,
    )


LOGS = {
    "claude": Log(claude.FILES, _is_claude_prompt),
    "codex": Log(
        codex.FILES,
        lambda row: codex.is_prompt(members(row.get("payload"))),
        about=lambda row: members(row.get("payload")),
        id_key="id",
        counts=_is_codex_own,
    ),
    "copilot": Log(
        copilot.FILES, lambda row: row.get("type") == "user.message", about=_about_copilot
    ),
    "gemini": Log(
        ("tmp/*/chats/session-*.jsonl",),
        # Gemini CLI writes its context and slash commands as user rows, so look for an answer.
        is_prompt=lambda row: row.get("type") == "gemini",
        counts=lambda first_row: first_row.get("kind") == "main",
    ),
    "omp": _pi_log("title"),
    "pi": _pi_log("session"),
    "qwen": Log(("projects/*/chats/*.jsonl",), lambda row: row.get("provenance") == "real_user"),
}
