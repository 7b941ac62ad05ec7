"""questionary's list, with the current row explained below it.

questionary puts an explanation on the list's last line, which a long list pushes off the screen.
"""

from typing import NamedTuple

import questionary
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension, FormattedTextControl, HSplit, Layout, Window
from questionary.prompts.common import InquirerControl

from timeaware.terminal import wrap

from . import prompts

MOST_ROWS = 16
EXPLANATION_ROWS = 3


class Option(NamedTuple):
    value: str
    title: str
    explanation: str


def pick(message: str, options: list[Option], start: str) -> str | None:
    """The value chosen, or None for Esc."""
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
