"""Reads recorded requests, whatever their protocol."""

import json
import re
from itertools import pairwise

NOTE = re.compile(r'\[timeaware\] [A-Z0-9][^"\\<]*')
# What the agents themselves change between requests, with no hook installed.
UNSTABLE_KEYS = ("cache_control", "name", "id", "thoughtSignature", "__copilotMessageSource")
UNSAVED = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>"
QWEN_DATE = "<system-reminder>\nThe current date is: "  # It drops this on resume.


def messages(request):
    listed = request.get("messages") or request.get("input") or request["contents"]
    return [_plain(message) for message in listed if UNSAVED not in json.dumps(message)[:200]]


def notes(request):
    return [note.strip() for note in NOTE.findall(json.dumps(messages(request)))]


def last_text(request):
    """Everything after the model's last turn."""
    listed = messages(request)
    spoken = [
        i
        for i, m in enumerate(listed)
        if m.get("role") in ("assistant", "model") or m.get("type") == "function_call"
    ]
    return json.dumps(listed[spoken[-1] + 1 if spoken else 0 :])


def assert_only_appended(requests):
    for earlier, later in pairwise(requests):
        assert messages(later)[: len(messages(earlier))] == messages(earlier)


def _plain(value, key=None):
    if isinstance(value, dict):
        return {
            k: _plain(v, k) for k, v in value.items() if k not in UNSTABLE_KEYS and v is not None
        }
    if isinstance(value, list):
        return [_plain(item) for item in value if not _is_qwens_date(item)]
    if key == "content" and isinstance(value, str):
        return [{"type": "text", "text": value}]
    return json.loads(value) if key == "arguments" and isinstance(value, str) else value


def _is_qwens_date(item):
    return isinstance(item, dict) and str(item.get("text")).startswith(QWEN_DATE)
