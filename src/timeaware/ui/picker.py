"""A list that scrolls, with the current row explained below it.

questionary's own explanation is the list's last line, so a long list pushes it off the screen.
"""

from dataclasses import dataclass

from prompt_toolkit import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import Dimension, FormattedTextControl, HSplit, Layout, Window
from questionary import Question

from timeaware.terminal import wrap

from . import prompts

MOST_ROWS = 16
EXPLANATION_ROWS = 3
MOVES = {"up": -1, "k": -1, "c-p": -1, "down": 1, "j": 1, "c-n": 1}
JUMPS = {"pageup": -MOST_ROWS, "pagedown": MOST_ROWS}


@dataclass(frozen=True)
class Option:
    value: str
    title: str
    explanation: str


def pick(question: str, options: list[Option], start: str) -> str | None:
    """The value chosen, or None for Esc."""
    picker = _Picker(question, options, start)
    application: Application[str] = Application(picker.layout(), key_bindings=picker.keys())
    return prompts.ask_or_go_back(Question(application))


class _Picker:
    def __init__(self, question: str, options: list[Option], start: str) -> None:
        self._question, self._options = question, options
        self._row = next((row for row, option in enumerate(options) if option.value == start), 0)

    def layout(self) -> Layout:
        rows = FormattedTextControl(
            self._rows, show_cursor=False, get_cursor_position=lambda: Point(0, self._row)
        )
        height = Dimension(min=1, max=MOST_ROWS)
        parts = [
            Window(FormattedTextControl(self._heading), height=1, always_hide_cursor=True),
            Window(rows, height=height, dont_extend_height=True),
            Window(height=1),
            Window(FormattedTextControl(self._explanation), height=EXPLANATION_ROWS),
        ]
        return Layout(HSplit(parts))

    def keys(self) -> KeyBindings:
        keys = KeyBindings()
        for name in MOVES | JUMPS:
            keys.add(name)(self._move)
        keys.add("enter")(lambda event: event.app.exit(self._options[self._row].value))
        for name in "c-c", "c-d":
            keys.add(name)(lambda event: event.app.exit(exception=KeyboardInterrupt))
        return keys

    def _move(self, event: KeyPressEvent) -> None:
        key, count = event.key_sequence[0].key, len(self._options)
        if key in MOVES:
            self._row = (self._row + MOVES[key]) % count
        else:
            self._row = max(0, min(self._row + JUMPS[key], count - 1))

    def _heading(self) -> StyleAndTextTuples:
        hint = f" ({self._row + 1} of {len(self._options)}; Esc goes back)"
        return [("bold", f"? {self._question}"), ("", hint)]

    def _rows(self) -> StyleAndTextTuples:
        lines: StyleAndTextTuples = []
        for row, option in enumerate(self._options):
            style, pointer = ("bold", ">") if row == self._row else ("", " ")
            lines += [(style, f" {pointer} {option.title}"), ("", "\n")]
        return lines[:-1]

    def _explanation(self) -> str:
        return wrap(self._options[self._row].explanation, "   ")
