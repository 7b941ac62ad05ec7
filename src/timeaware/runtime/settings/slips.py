"""What stands in for a setting that is misspelt or cannot be read.

A slip never turns on what the person may have meant to turn off.
"""

from __future__ import annotations

from difflib import get_close_matches

from .. import AGENTS
from .keys import KEYS, NO, PRESETS

LONGEST_KEY = 30
# If one of these is unreadable, we do not know where data may go, so the hook falls silent.
SILENCING = ("state_dir", "exclude_platforms")


def cautious_values(key: str, given: object, layer: str) -> dict[str, object]:
    is_teams = layer.startswith("project")
    if key in KEYS:
        found = _for_bad_value(key, given)
    elif off := off_in_section(key.removeprefix("agents."), given):
        found = off
    else:
        found = _for_misspelt_key(key, given, ["ledger"] if is_teams else list(KEYS))
    return {key: value for key, value in found.items() if not is_teams or KEYS[key].team != "none"}


def off_in_section(name: str, section: object) -> dict[str, object]:
    """What a section with a misspelt agent's name turns off. Others may be a later release's."""
    word = name.lower()[:LONGEST_KEY].replace("_", "-").replace(" ", "-").partition("-")[0]
    if not isinstance(section, dict) or not get_close_matches(word, ["agents", *AGENTS], 1, 0.75):
        return {}
    layers = [section, *(inner for inner in section.values() if isinstance(inner, dict))]
    switches = ((key, layer.get(key)) for layer in layers for key in ("enabled", "ledger"))
    return {key: False for key, value in switches if value is not None and str(value).lower() in NO}


def _for_misspelt_key(typed: str, given: object, candidates: list[str]) -> dict[str, object]:
    """Cautious values for a misspelt key. A key like none of ours may be a later release's."""
    for key in get_close_matches(typed[:LONGEST_KEY], candidates, n=1, cutoff=0.75):
        try:
            value = KEYS[key].parse(given)
        except ValueError:
            return _for_bad_value(key, given)
        if value in (False, None, "off", "none") or key in ("preset", "timezone"):
            return {key: value}
        return _for_bad_value(key, given) if key in (*SILENCING, "retention") else {}
    return {}


def _for_bad_value(key: str, given: object) -> dict[str, object]:
    if key in SILENCING:
        return {"enabled": False}
    if key == "preset":
        nearest = get_close_matches(str(given).lower()[:LONGEST_KEY], PRESETS, n=1)
        return {key: nearest[0]} if nearest else {}
    if key in ("timezone", "stamp", "midrun"):
        return {key: {"timezone": "UTC", "stamp": "none", "midrun": "off"}[key]}
    if isinstance(KEYS[key].default, bool):
        return {key: False}
    # A number was meant as some length of time, and not as `off`.
    is_a_length = str(given).strip().lstrip("-0.")[:1].isdigit()
    return {} if is_a_length and key != "retention" else {key: None}
