"""Drops events that an agent delivers twice, and pairs a call's start with its result."""

from __future__ import annotations

from ..base.record import copy_of, with_newest, without
from ..base.values import digest_of_bytes
from .event import Call, Event
from .state import SessionFields, State, memory_in

SAME_PAYLOAD_WINDOW = 2
SAME_ID_WINDOW = 10
MOST_SEEN = 96
MOST_STARTED = 32


class Memory(SessionFields):
    seen: dict[str, tuple[float, str]] = {}  # by event's key: when it came, and its payload's hash
    running: dict[str, float] = {}  # by call's key: when the call started


def mark_seen(event: Event, state: State, now: float, payload_hash: str) -> bool:
    """Returns False for a duplicate, as when two scopes or an imported entry each run the hook."""
    memory, key = memory_in(state, Memory), _key(event, payload_hash)
    seen = memory.seen
    if key in seen and _is_duplicate(event, now - seen[key][0], seen[key][1] == payload_hash):
        return False
    if event.kind == "prompt":
        recent = now - SAME_ID_WINDOW
        seen = {name: (then, hashed) for name, (then, hashed) in seen.items() if then >= recent}
    memory.seen = with_newest(seen, key, (now, payload_hash), MOST_SEEN)
    return True


def _is_duplicate(event: Event, seconds_later: float, has_same_payload: bool) -> bool:
    if not event.id:
        return abs(seconds_later) <= SAME_PAYLOAD_WINDOW
    # An id alone does not tell: some providers number their calls afresh in each reply.
    return abs(seconds_later) <= SAME_ID_WINDOW or has_same_payload


def with_duration(call: Call, event: Event, state: State, now: float) -> Call:
    """Times a call from its start to its result, for agents that tell waits but no duration."""
    memory = memory_in(state, Memory)
    key = event.subagent + call.args_hash
    if event.kind == "call_start":
        memory.running = with_newest(memory.running, key, now, MOST_STARTED)
    elif event.kind == "call" and key in memory.running:
        call = copy_of(call)
        call.duration = max(0, now - memory.running[key])
        call.includes_wait = call.waits_are_reported = True
        memory.running = without(memory.running, key)
    return call


def _key(event: Event, payload_hash: str) -> str:
    content = f"{event.id} {event.call and event.call.args_hash}" if event.id else payload_hash
    return digest_of_bytes(f"{event.kind} {event.subagent} {content}".encode(errors="replace"))
