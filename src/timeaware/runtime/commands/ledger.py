"""List a session's tool calls, with their times and results."""

from __future__ import annotations

import argparse
import json
from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..base import clock, durations
from ..base.errors import TimeawareError
from ..store import ledger
from . import lookup, parsing
from .table import printable, table

if TYPE_CHECKING:
    from ..store.recording import Row

EXAMPLES = """
  timeaware ledger --failed --since 10m   what has just failed
  timeaware ledger --tool Bash --last     the latest shell command
  timeaware ledger --json                 every call, one JSON object a line
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--session", metavar="ID", help="default: the calling agent's, else the newest here")
    add("--agent", metavar="ID", type=str.lower, help="only this agent's sessions")
    add("--tool", metavar="NAME", help="only this tool, or this task such as 'git push'")
    add("--args-hash", metavar="H", help="only calls with these arguments")
    add("--since", metavar="10m", type=parsing.duration, help="only calls this recent")
    add("--failed", action="store_true", help="only failures")
    add("--last", action="store_true", help="only the latest match")
    add("--count", action="store_true", help="print the number of matches")
    add("--path", action="store_true", help="print the ledger's file")
    add("--json", action="store_true", help="print JSON Lines")


def run(options: argparse.Namespace) -> int:
    session = lookup.find(options.install, options.session, options.agent)
    if options.path:
        if not session or not ledger.existing_files(session):
            raise TimeawareError(
                "there is no ledger yet", "It starts with an agent's first prompt."
            )
        print(*ledger.existing_files(session), sep="\n")
        return 0
    calls = _matching(ledger.read(session) if session else [], options)
    if options.last:
        calls = deque(calls, maxlen=1)
    if options.count:
        print(sum(1 for _ in calls))
    elif options.json:
        for call in calls:
            print(json.dumps(call))
    elif session and (listed := list(calls)):
        print(_table(listed, lookup.zone_of(session, options.install)))
    else:
        print("No calls match.")
    return 0


def precise(milliseconds: float | None) -> str | None:
    if milliseconds is None:
        return None
    if milliseconds < 1000:
        return f"{milliseconds}ms"
    seconds = milliseconds / 1000
    return f"{seconds:.1f}s" if seconds < 10 else durations.two_units(seconds)


def result(call: Row) -> str:
    outcome = ledger.outcome_of(call)
    if outcome == "failed" and call.get("exit_code"):
        return f"exit {call['exit_code']}"
    return outcome.replace("-", " ")


def task_of(call: Row) -> str | None:
    """Rows of the first release have only a label."""
    return call.get("task") or call.get("label")


def _is_wanted(row: Row, options: argparse.Namespace, earliest: str) -> bool:
    if row["kind"] != "call" or row["finished_at"] < earliest:
        return False
    names = row.get("tool"), row.get("label"), row.get("task")
    if options.tool and options.tool.lower() not in [name.lower() for name in names if name]:
        return False
    if options.args_hash and not (row.get("args_hash") or "").startswith(options.args_hash):
        return False
    return not options.failed or row.get("success") is False


def _matching(rows: Iterable[Row], options: argparse.Namespace) -> Iterable[Row]:
    earliest = "" if options.since is None else clock.utc(max(0, clock.now() - options.since))
    return (row for row in rows if _is_wanted(row, options, earliest))


def _table(calls: list[Row], zone: clock.Zone) -> str:
    agent, now = calls[0].get("agent"), clock.now()
    rows: list[tuple[object, ...]] = [("FINISHED", "AGO", "TOOL", "TASK", "TOOK", "RESULT", "ARGS")]
    for call in calls:
        finished = clock.from_utc(call["finished_at"])
        when = zone.format("%m-%d %H:%M:%S", finished), durations.brief(now - finished)
        what = call.get("tool"), task_of(call), precise(call.get("duration_ms"))
        rows.append((*when, *what, result(call), call.get("args_hash")))
    return printable(f"{agent} session {calls[0].get('session')}") + "\n" + table(rows)
