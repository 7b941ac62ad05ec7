"""List a session's tool calls, with their times and results."""

from __future__ import annotations

import argparse
import json
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ..base import clock, durations
from ..base.errors import TimeawareError
from ..base.table import printable, table
from ..sessions import lookup
from ..store.sessions import Session
from ..when import since

if TYPE_CHECKING:
    from ..store.formats.ledger_rows import Row

HEAD = "FINISHED", "AGO", "TOOL", "TASK", "TOOK", "RESULT"
EXAMPLES = """
  timeaware ledger --failed --since 10m   what has just failed
  timeaware ledger --tool Bash --last     the latest shell command
  timeaware ledger --project --tool make  every session's runs of make
  timeaware ledger --json                 every call, one JSON object a line
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    whose = parser.add_mutually_exclusive_group().add_argument
    whose("--session", metavar="ID", help="default: the calling agent's, else the newest here")
    whose("--project", action="store_true", help="every session of this project")
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")
    add("--tool", metavar="NAME", help="only this tool, program or task, such as 'git push'")
    add("--args-hash", metavar="H", help="only calls with this args_hash, from --json")
    add("--since", metavar="10m", help=since.HELP)
    add("--failed", action="store_true", help="only failures")
    add("--last", action="store_true", help="only the latest match")
    add("--count", action="store_true", help="print the number of matches")
    add("--path", action="store_true", help="print the ledger's file")
    add("--json", action="store_true", help="print JSON Lines")


def run(options: argparse.Namespace) -> int:
    lookup.warn_of_slips(options.install)
    sessions = _sessions(options)
    if options.path:
        _print_paths(sessions)
        return 0
    calls: Iterable[Row] = (row for row in _rows(sessions, options) if _is_wanted(row, options))
    if options.project and not options.count:
        calls = sorted(calls, key=lambda call: call["finished_at"])
    if options.last:
        calls = deque(calls, maxlen=1)
    if options.count:
        print(sum(1 for _ in calls))
    elif options.json:
        for call in calls:
            print(json.dumps(call))
    elif listed := list(calls):
        zone = lookup.zone_of(sessions[-1], options.install)
        print(_project_table(listed, zone) if options.project else _session_table(listed, zone))
    else:
        print(options.with_learn_advice("No calls match."))
    return 0


def precise(milliseconds: float | None) -> str | None:
    if milliseconds is None:
        return None
    if milliseconds < 1000:
        return f"{milliseconds}ms"
    seconds = milliseconds / 1000
    return f"{seconds:.1f}s" if seconds < 10 else durations.two_units(seconds)


def result(call: Row) -> str:
    outcome = call["outcome"]
    if outcome == "failed" and call.get("exit_code"):
        return f"exit {call['exit_code']}"
    return "says passed" if call.get("says_passed") else outcome.replace("-", " ")


def _is_wanted(row: Row, options: argparse.Namespace) -> bool:
    if row["kind"] != "call":
        return False
    program = (row.get("task") or "").partition(" ")[0]
    names = row.get("tool"), row.get("label"), row.get("task"), program
    if options.tool and options.tool.lower() not in [name.lower() for name in names if name]:
        return False
    if options.args_hash and not (row.get("args_hash") or "").startswith(options.args_hash):
        return False
    return not options.failed or row.get("success") is False


def _rows(sessions: list[Session], options: argparse.Namespace) -> Iterator[Row]:
    earliest = since.start(options.since, options.install)
    for session in sessions:
        if options.project:
            yield from lookup.readable_rows(session, earliest)
        else:
            yield from session.ledger.read(earliest)


def _sessions(options: argparse.Namespace) -> list[Session]:
    if options.project:
        return lookup.in_this_project(options.install, options.agent)
    session = lookup.find(options.install, options.session, options.agent)
    return [session] if session else []


def _print_paths(sessions: list[Session]) -> None:
    paths = [path for session in sessions for path in session.ledger.existing_files()]
    if not paths:
        raise TimeawareError("there is no ledger yet", "It starts with an agent's first prompt.")
    print(*paths, sep="\n")


def _session_table(calls: list[Row], zone: clock.Zone) -> str:
    title = printable(f"{calls[0].get('agent')} session {calls[0].get('session')}")
    return f"{title}\n{table([HEAD, *(_cells(call, zone) for call in calls)])}"


def _project_table(calls: list[Row], zone: clock.Zone) -> str:
    starts = lookup.shortest_starts([call.get("session") or "" for call in calls])
    rows = [
        (call.get("agent"), starts[call.get("session") or ""], *_cells(call, zone))
        for call in calls
    ]
    return table([("AGENT", "SESSION", *HEAD), *rows])


def _cells(call: Row, zone: clock.Zone) -> tuple[object, ...]:
    finished = clock.from_utc(call["finished_at"])
    when = zone.format("%m-%d %H:%M:%S", finished), durations.brief(clock.now() - finished)
    what = call.get("tool"), call.get("task"), precise(call.get("duration_ms"))
    return (*when, *what, result(call))
