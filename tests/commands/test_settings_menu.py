"""`timeaware config` in a pseudo-terminal, read from the screen as a person sees it."""

import os

import pexpect
import pyte
import pytest

from tests.support.sandbox import posix_only
from timeaware.runtime.commands.config import in_order
from timeaware.runtime.settings.keys import KEYS

pytestmark = posix_only
ENTER, DOWN, UP, PAGE_DOWN, ESC, CTRL_C = "\r", "\x1b[B", "\x1b[A", "\x1b[6~", "\x1b", "\x03"
QUESTION = "Change which setting?"


class Menu:
    def __init__(self, box, rows=24, columns=80):
        program, *rest = box.command("config")
        environ = os.environ | {"TERM": "xterm-256color"}
        self.child = pexpect.spawn(
            program, rest, env=environ, dimensions=(rows, columns), encoding="utf-8"
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(columns, rows)
        self.screen.write_process_input = self.child.send  # It is asked where the cursor is.
        self.stream = pyte.Stream(self.screen)
        self.press("", QUESTION, "Leave the menu")

    @property
    def text(self):
        return " ".join(" ".join(self.screen.display).split())

    def press(self, keys, *expected):
        """Waits until all that is expected is on the screen at once."""
        self.child.send(keys)
        while not all(part in self.text for part in expected):
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=30))
            except (pexpect.TIMEOUT, pexpect.EOF):
                pytest.fail(f"{expected} is not in\n" + "\n".join(self.screen.display))

    def open(self, name):
        self.press(DOWN * (in_order().index(name) + 1), f"> {name} ")
        self.press(ENTER, f"{name}?", "Esc goes back")

    def end(self, keys):
        self.child.send(keys)
        self.stream.feed(self.child.read())
        self.child.close()
        return self.child.exitstatus


@pytest.mark.parametrize(("rows", "columns"), [(24, 80), (10, 60)])
def test_each_key_is_on_the_screen_with_the_question_and_its_meaning(box, rows, columns):
    menu = Menu(box, rows, columns)
    for name in in_order():
        key = KEYS[name]
        menu.press(DOWN, QUESTION, f"> {name} ", f"{name}: {key.meaning}. The default is")
    menu.press(DOWN + PAGE_DOWN * 5 + UP, f"> {in_order()[-2]} ")
    assert menu.end(ESC) == 0


@pytest.mark.parametrize("name", ["enabled", "preset", "gap"])
def test_esc_goes_back_to_the_same_row_and_changes_nothing(box, name):
    before = box.tree()
    menu = Menu(box)
    menu.open(name)
    menu.press("5m" if name == "gap" else DOWN)
    menu.press(ESC, QUESTION, f"> {name} ")
    assert f"{name}?" not in menu.text
    assert menu.end(ESC) == 0 and box.tree() == before


def test_a_bad_value_is_refused_and_a_good_one_is_saved(box):
    menu = Menu(box)
    menu.open("interval")
    menu.press("5" + ENTER, "ambiguous", KEYS["interval"].meaning)
    menu.press(" min" + ENTER, "interval is now 5m (user)", QUESTION, "> interval 5m user")
    menu.press(UP * (in_order().index("interval") - 1) + ENTER, "preset?", "> balanced")
    menu.press(DOWN + ENTER, "preset is now glance", QUESTION)
    assert menu.end(UP * 2 + ENTER) == 0
    assert box.timeaware("config", "interval").out == "5m\n"
    assert box.timeaware("config", "preset").out == "glance\n"


def test_ctrl_c_leaves_at_once(box):
    menu = Menu(box)
    menu.open("enabled")
    assert menu.end(CTRL_C) == 130 and "Traceback" not in menu.text
