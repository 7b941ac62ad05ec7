"""`timeaware config` at a terminal."""

from typing import NamedTuple

import questionary
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension, FormattedTextControl, HSplit, Layout, Window
from questionary.prompts.common import InquirerControl
from rich.text import Text

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.base.table import printable
from timeaware.runtime.commands.config import in_order, shown
from timeaware.runtime.settings import Settings, editing
from timeaware.runtime.settings.keys import KEYS, PRESETS
from timeaware.terminal import wrap
from timeaware.views import preview

from . import prompts

MOST_ROWS = 16
EXPLANATION_ROWS = 3
VALUE_WIDTH = 26


class Option(NamedTuple):
    value: str
    title: str
    explanation: str


DONE = Option("done", "done", "Leave the menu. Each change is saved as you make it.")


def ask_change(chosen: Settings, agent: str, start: str = "") -> tuple[str, str] | None:
    """Asks for a setting and its new value, which is empty for a reset. None when done."""
    options = [DONE, *(Option(name, _title(chosen, name), _explained(name)) for name in in_order())]
    question = f"Change which setting for {agent}?" if agent else "Change which setting?"
    while (name := _pick(question, options, start)) and name != DONE.value:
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
        return _pick("preset?", _presets(), current)
    key = KEYS[name]
    if values := ("true", "false") if isinstance(key.default, bool) else key.choices:
        options = [Option(value, value, _explained(name)) for value in values]
        return _pick(f"{name}?", options, current)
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


def _pick(message: str, options: list[Option], start: str) -> str | None:
    """A list with the current row explained below it. The value chosen, or None for Esc."""
    choices = [questionary.Choice(option.title, option.value) for option in options]
    default = next((choice for choice in choices if choice.value == start), None)
    question = questionary.select(
        message, choices, default, style=prompts.STYLE, pointer=">", instruction="(Esc goes back)"
    )
    layout = question.application.layout
    window, rows = next(
        (window, window.content)
        for window in layout.find_all_windows()
        if isinstance(window.content, InquirerControl)
    )
    window.height = Dimension(min=1, max=MOST_ROWS)
    # questionary's own explanation is the list's last line, which a long list pushes off screen.
    explanation = FormattedTextControl(lambda: wrap(options[rows.pointed_at].explanation, "   "))
    below = [Window(height=1), Window(explanation, height=EXPLANATION_ROWS)]
    question.application.layout = Layout(HSplit([layout.container, *below]))

    def jump(event: KeyPressEvent) -> None:
        step = MOST_ROWS if event.key_sequence[0].key == "pagedown" else -MOST_ROWS
        rows.pointed_at = max(0, min(rows.pointed_at + step, len(options) - 1))

    keys = KeyBindings()
    keys.add("pageup")(jump)
    keys.add("pagedown")(jump)
    keys.add("c-d")(lambda event: event.app.exit(exception=KeyboardInterrupt))
    return prompts.ask_or_go_back(question, keys)
