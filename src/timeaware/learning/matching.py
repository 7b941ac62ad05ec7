"""Tells which of a transcript's rows are stored already, by the hook or by an earlier run."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable
from typing import TYPE_CHECKING

from timeaware.runtime.base.clock import from_utc
from timeaware.runtime.base.durations import DAY, HOUR
from timeaware.runtime.store.formats.ledger_rows import ended_at

if TYPE_CHECKING:
    from timeaware.runtime.store.formats.ledger_rows import Row

# A rule for matching rows: a key that both share (None to skip a row), and the most seconds
# between them. A hook's time is a little off the transcript's, and a queued prompt's a lot.
Rule = tuple[Callable[["Row"], Hashable | None], float]
HOOK_DELAY = 10
NEIGHBOURS = 4  # on each side in time, among which a row's match is looked for


def _same_call(row: "Row") -> Hashable | None:
    return (_same_id(row), row.get("args_hash")) if row.get("tool_use_id") else None


def _same_run(row: "Row") -> Hashable | None:
    """A key without hashes, for rows whose hashes were made with a key file since lost."""
    return (_same_id(row), row.get("tool"), row.get("exit_code")) if _same_id(row) else None


def _same_id(row: "Row") -> Hashable | None:
    """A key without the arguments, which another hook may have rewritten."""
    return (row["tool_use_id"], row.get("subagent")) if row.get("tool_use_id") else None


def _same_arguments(row: "Row") -> Hashable | None:
    """A key without the call's id, which Copilot CLI does not give to a hook."""
    return (row["args_hash"], row.get("subagent")) if row.get("args_hash") else None


def _same_kind(row: "Row") -> Hashable:
    return row["kind"], row.get("tool"), row.get("subagent")


def _same_kind_of_moment(row: "Row") -> Hashable | None:
    return None if row["kind"] == "call" else _same_kind(row)


IN_ITS_SESSION: list[Rule] = [
    (_same_call, DAY),
    (_same_id, HOOK_DELAY),
    (_same_arguments, HOOK_DELAY),
    (_same_kind, HOOK_DELAY),
    (_same_kind_of_moment, HOUR),
    (_same_run, DAY),
]
# A parent session goes on after a fork, so only rows very close in time can be copies.
IN_A_RELATIVE: list[Rule] = [(_same_call, HOOK_DELAY), (_same_run, 1), (_same_kind_of_moment, 1)]


def time_of(row: "Row") -> float:
    return from_utc(row.get("background_at") or ended_at(row))


def unmatched(rows: list["Row"], stored: list["Row"], rules: list[Rule]) -> list["Row"]:
    """The rows that match no stored row. Each stored row matches one at most."""
    for rule in rules:
        if not (rows and stored):
            break
        pairs = _pairs(rows, stored, *rule)
        taken = set(pairs.values())
        rows = [row for place, row in enumerate(rows) if place not in pairs]
        stored = [row for place, row in enumerate(stored) if place not in taken]
    return rows


def _pairs(
    rows: list["Row"], stored: list["Row"], key: Callable[["Row"], Hashable | None], most: float
) -> dict[int, int]:
    """Maps indexes in `rows` to matching indexes in `stored`, the closest in time first."""
    alike: dict[Hashable, list[tuple[float, int]]] = {}
    for at, place in sorted((time_of(row), place) for place, row in enumerate(stored)):
        if (shared := key(stored[place])) is not None:
            alike.setdefault(shared, []).append((at, place))
    candidates = []
    for own, row in enumerate(rows):
        others, at = alike.get(key(row), []), time_of(row)
        first, last = bisect_left(others, (at, 0)), bisect_left(others, (at, len(stored)))
        near = others[max(0, first - NEIGHBOURS) : last + NEIGHBOURS]
        candidates += [(abs(at - then), own, place) for then, place in near]
    pairs: dict[int, int] = {}
    taken = set()
    for distance, own, place in sorted(candidates):
        if distance <= most and own not in pairs and place not in taken:
            pairs[own] = place
            taken.add(place)
    return pairs


class Relatives:
    """Finds the sessions that share a past with another. A fork need not say whose copy it is."""

    def __init__(self) -> None:
        self._holders: dict[int, list[tuple[float, str]]] = {}  # by a mark's hash, to save memory

    def add(self, session: str, timed_rows: Iterable[tuple[float, "Row"]]) -> None:
        for at, row in timed_rows:
            held = at, session
            for mark, _ in _marks(row):
                self._holders.setdefault(hash(mark), []).append(held)

    def of(self, session: str, rows: list["Row"]) -> list[str]:
        found = {
            holder
            for row in rows
            for mark, most_apart in _marks(row)
            for at, holder in self._holders.get(hash(mark), ())
            if holder != session and abs(at - time_of(row)) <= most_apart
        }
        return sorted(found)


def _marks(row: "Row") -> list[tuple[Hashable, float]]:
    """Keys that no two sessions share by chance, each with the most seconds between matches."""
    if row["kind"] == "call" and (call := _same_id(row)):
        run = call, row.get("tool"), row.get("exit_code"), row.get("task")
        return [((call, row.get("args_hash")), HOOK_DELAY), (run, 1)]
    return [(row["at"], 0)] if row["kind"] == "prompt" else []
