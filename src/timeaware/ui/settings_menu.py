"""`timeaware config` at a terminal."""

import questionary
from rich.text import Text

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.table import printable
from timeaware.runtime.commands.config import in_order, shown
from timeaware.runtime.settings import Settings, editing
from timeaware.runtime.settings.keys import KEYS, PRESETS
from timeaware.terminal import wrap
from timeaware.views import preview

from . import picker, prompts
from .picker import Option

DONE = Option("done", "done", "Leave the menu. Each change is saved as you make it.")
VALUE_WIDTH = 26


def ask_change(chosen: Settings, agent: str, start: str = "") -> tuple[str, str] | None:
    """Asks for a setting and its new value, which is empty for a reset. None when done."""
    options = [DONE, *(Option(name, _title(chosen, name), _explained(name)) for name in in_order())]
    question = f"Change which setting for {agent}?" if agent else "Change which setting?"
    while (name := picker.pick(question, options, start)) and name != DONE.value:
        typed = _ask_value(name, shown(chosen, name))
        if typed is not None:
            return name, typed
        start = name
    return None


def now_in_force(chosen: Settings, name: str) -> str:
    return wrap(f"{name} is now {shown(chosen, name)} ({chosen.sources[name]})")


def _presets() -> list[Option]:
    return [
        Option(name, f"{name:11} {preview.SUMMARIES[name]}", preview.sample(name))
        for name in PRESETS
    ]


def _title(chosen: Settings, name: str) -> str:
    value = Text(printable(shown(chosen, name)))
    value.truncate(VALUE_WIDTH, overflow="ellipsis", pad=True)
    return f"{name:{max(map(len, KEYS))}}  {value}  {chosen.sources[name]}"


def _explained(name: str) -> str:
    return f"{name}: {KEYS[name].meaning}. The default is {shown(settings.resolve([]), name)}."


def _ask_value(name: str, current: str) -> str | None:
    """The new value as text, or None for Esc."""
    if name == "preset":
        return picker.pick("preset?", _presets(), current)
    key = KEYS[name]
    if values := ("true", "false") if isinstance(key.default, bool) else key.choices:
        options = [Option(value, value, _explained(name)) for value in values]
        return picker.pick(f"{name}?", options, current)
    return _ask_text(name, current)


def _ask_text(name: str, current: str) -> str | None:
    def check(typed: str) -> bool | str:
        try:
            return not typed.strip() or bool(editing.checked(name, typed))
        except TimeawareError as error:
            return error.fix or error.problem.partition(": ")[2]

    hint = f"(now {printable(current)}; empty resets; Esc goes back)"
    question = questionary.text(
        f"{name}?",
        instruction=f"{hint}\n{wrap(_explained(name), '   ')}\n >",
        validate=check,
        validate_while_typing=False,
        style=prompts.STYLE,
    )
    typed = prompts.ask_or_go_back(question)
    return typed and typed.strip()
