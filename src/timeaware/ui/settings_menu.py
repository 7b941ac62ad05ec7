"""`timeaware config` at a terminal, and the preset picker that setup shares."""

import textwrap

import questionary
from questionary import Choice

from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.commands.config import shown
from timeaware.runtime.commands.table import printable
from timeaware.runtime.settings import Settings, editing
from timeaware.runtime.settings.keys import KEYS, PRESETS
from timeaware.terminal import width
from timeaware.views import preview

from . import prompts

DONE = "done"


def ask_change(chosen: Settings, agent: str) -> tuple[str, str] | None:
    """A setting and its new value as typed, which is empty for a reset. None when done."""
    rows = [
        Choice(
            printable(f"{name:18}{shown(chosen, name):26} {chosen.sources[name]}"),
            name,
            description=key.meaning,
        )
        for name, key in KEYS.items()
    ]
    question = f"Change which setting for {agent}?" if agent else "Change which setting?"
    name = prompts.choose(question, [Choice(DONE), *rows])
    return None if name == DONE else (name, _ask_value(name, shown(chosen, name)))


def pick_preset(current: str) -> str:
    choices = [
        Choice(
            f"{name:11} {preview.SUMMARIES[name]}",
            name,
            description=textwrap.shorten(preview.sample(name), width() - 18, placeholder="..."),
        )
        for name in PRESETS
    ]
    return prompts.choose("Preset?", choices, current)


def _ask_value(name: str, current: str) -> str:
    if name == "preset":
        return pick_preset(current)
    key = KEYS[name]
    options = ("true", "false") if isinstance(key.default, bool) else key.choices
    if options:
        return prompts.choose(f"{name}?", [Choice(option) for option in options], current)

    def check(typed: str) -> bool | str:
        try:
            return not typed.strip() or bool(editing.checked(name, typed))
        except TimeawareError as error:
            return error.fix or error.problem.partition(": ")[2]

    hint = f"(now {printable(current)}; empty resets)"
    question = questionary.text(
        f"{name}?",
        instruction=hint,
        validate=check,
        validate_while_typing=False,
        style=prompts.STYLE,
    )
    return str(prompts.ask(question)).strip()
