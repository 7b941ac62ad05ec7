"""Every setting: its default, how it is read, and the presets' values for it."""

from __future__ import annotations

import os
from collections.abc import Callable

from ..base import clock, durations
from ..base.durations import DAY, HOUR, MINUTE
from ..base.paths import USER_STATE
from ..base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Literal

YES, NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")
FOR_EVER = ("forever", "for-ever", "always", "unlimited", "infinite", "indefinitely", "keep")
NO_WARNINGS = {
    "slow_call": None,
    "slowdown": False,
    "retry_window": None,
    "unattended": None,
    "usual": False,
    "other_sessions": False,
}
STAMPS_ALONE = {**NO_WARNINGS, "baseline": False, "gap": None, "compaction": False}
PRESETS: dict[str, dict[str, Any]] = {
    "balanced": {},
    "glance": {**STAMPS_ALONE, "hourly": True, "interval": 5 * MINUTE},
    "sparse": {**NO_WARNINGS, "stamp": "full", "changes": False},
    "gaps": {
        **STAMPS_ALONE,
        "stamp": "none",
        "gap": 2 * HOUR,
        "changes": False,
        "exclude_platforms": ["cron"],
    },
    "every-turn": {**STAMPS_ALONE, "stamp": "iso", "interval": 0, "midrun": "off"},
    "detailed": {"details": True},
}


class Key:
    """`read` takes text as a person types it, and raises ValueError with what is allowed."""

    team: Literal["any", "off", "none"] = "none"  # the values that a project's file may give it

    def __init__(
        self, default: object, read: Callable[[str], Any], meaning: str, *choices: str
    ) -> None:
        self.default = default
        self.meaning = meaning
        self.choices = choices
        self._read = read

    def parse(self, given: object) -> Any:
        if isinstance(given, list) and self._read is _names:
            given = ",".join(map(str, given))
        if not isinstance(given, (str, int, float)):
            raise ValueError("expected one value")
        value = self._read(str(given).strip())
        if self.choices and value not in self.choices:
            raise ValueError(f"expected one of {', '.join(self.choices)}")
        return value


def key(default: object, read: Callable[[str], Any], meaning: str, *choices: str) -> Any:
    """Declares a setting in `Values`. Typed as Any, since an instance holds the parsed value."""
    return Key(default, read, meaning, *choices)


def team_key(
    default: object, read: Callable[[str], Any], meaning: str, *choices: str, only_off: bool = False
) -> Any:
    """Declares a setting that a project's file may set too.

    Such a setting must only shape the notes, and must tell the model nothing about the person.
    """
    made = Key(default, read, meaning, *choices)
    made.team = "off" if only_off else "any"
    return made


def key_name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def stored(value: object) -> object:
    """A parsed value as the settings file holds it."""
    if value is None:
        return "off"
    return durations.exact(value) if type(value) is int else value


def _switch(text: str) -> bool:
    if text.lower() not in YES + NO:
        raise ValueError("expected true or false")
    return text.lower() in YES


def _word(text: str) -> str:
    return text.lower().replace("_", "-").replace(" ", "-")


def _midrun(text: str) -> str:
    if text.lower() in YES:
        return "on"
    return "off" if text.lower() in NO else _word(text)


def _interval(text: str) -> int | None:
    if text.lower() in ("off", "never", "false", "no"):
        return None
    return 0 if text.lower() == "every" else durations.parse(text)


def _span(text: str) -> int | None:
    seconds = _interval(text)
    if seconds == 0:
        raise ValueError("expected a duration of 1s or more, or off")
    return seconds


def _retention(text: str) -> int | None:
    if _word(text) in FOR_EVER:
        return None
    seconds = _span(text)
    if seconds and seconds < HOUR and seconds % MINUTE == 0:
        count = seconds // MINUTE
        raise ValueError(f"{count}m is ambiguous, so write {count} months, or else 1h or more")
    return seconds


def _zone(text: str) -> str:
    # zoneinfo also tries a name as a module's, where these raise errors of other kinds.
    if len(text) > 64 or "." in text or "__" in text:
        raise ValueError("expected local, UTC or an IANA name such as Europe/Paris")
    name = {"local": "local", "utc": "UTC"}.get(text.lower(), text)
    try:
        clock.Zone(name)
    except ValueError:
        name = clock.zone_spellings().get(text.lower().replace(" ", "_"), text)
        clock.Zone(name)
    return name


def _names(text: str) -> list[str]:
    names = (name.strip("[]\"'").lower() for name in text.replace(",", " ").split())
    return [name for name in names if name]


def _folder(text: str) -> str:
    if "\0" in text or not os.path.isabs(os.path.expanduser(text)):
        raise ValueError("expected an absolute path, or one that starts with ~")
    return text


def command_words(text: str) -> list[str]:
    """Split as a shell would, though none is used. On Windows a backslash is part of a path."""
    import shlex

    words = shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    return [os.path.expanduser(word) for word in words]


def _command(text: str) -> str | None:
    if text.lower() in ("", *NO):
        return None
    words = command_words(text)
    if "\0" in text or set(words) & {"|", "||", "&&", ";", "&", ">", ">>", "<"}:
        raise ValueError("expected one program and its arguments, since no shell runs it")
    if words[0].lower().endswith((".bat", ".cmd")):
        raise ValueError("expected a program, since Windows gives a batch file's words to a shell")
    return text


class Values(Record):
    """The value of every setting. Durations are seconds, or None for off."""

    enabled: bool = key(True, _switch, "false pauses everything")
    preset: str = team_key("balanced", _word, "a set of values for the other settings", *PRESETS)
    interval: int | None = team_key(
        10 * MINUTE, _interval, "between stamps; every stamps each message"
    )
    gap: int | None = team_key(30 * MINUTE, _span, "a pause this long is told")
    midnight: bool = team_key(True, _switch, "speak when the date changes")
    hourly: bool = team_key(False, _switch, "a full stamp in each new hour")
    stamp: str = team_key("short", _word, "the form of a stamp", "short", "full", "iso", "none")
    timezone: str = key("local", _zone, "local, UTC or an IANA name")
    baseline: bool = team_key(True, _switch, "the first note says that its time is real")
    compaction: bool = team_key(True, _switch, "tell the time that a summary covers")
    changes: bool = team_key(True, _switch, "after a gap, name the files that changed")
    details: bool = key(False, _switch, "turn number and session length on prompts")
    slow_call: int | None = team_key(2 * MINUTE, _span, "a call this long is told")
    slowdown: bool = team_key(True, _switch, "tell when a call takes twice its usual time")
    usual: bool = team_key(True, _switch, "tell how long this project's costly tasks take")
    other_sessions: bool = team_key(
        True, _switch, "tell of other sessions' edits in this working tree"
    )
    retry_window: int | None = team_key(
        10 * MINUTE, _span, "a failure repeated within this is told"
    )
    unattended: int | None = team_key(15 * MINUTE, _span, "this long with no user input is told")
    check_in: int | None = key(None, _span, "unattended this long, ask the model to check in")
    hurry: bool = key(False, _switch, "ask the model for speed, which may mean fewer checks")
    midrun: str = key("auto", _midrun, "notes on tool results", "auto", "on", "off")
    visible: bool = key(True, _switch, "show notes to you too, where the agent can")
    alerts: bool = key(False, _switch, "call you when a session needs you, with no watch open")
    alert_after: int | None = key(MINUTE, _span, "an alert comes after a wait or a delay this long")
    alert_turn: int | None = key(2 * MINUTE, _span, "the end of a turn this long gets an alert")
    alert_command: str | None = key(None, _command, "a program to run in the notifier's place")
    exclude_platforms: list[str] = key([], _names, "platforms and triggers that get no notes")
    ledger: bool = team_key(
        True, _switch, "record calls, prompts, notes and durations", only_off=True
    )
    compress_after: int | None = key(DAY, _span, "compress a ledger idle this long")
    retention: int | None = key(30 * DAY, _retention, "delete a session idle this long")
    state_dir: str = key(f"~/{USER_STATE}", _folder, "where state and ledgers go")
    debug: bool = key(False, _switch, "log each decision to debug.log")


KEYS = {name: field for name, field in vars(Values).items() if isinstance(field, Key)}
