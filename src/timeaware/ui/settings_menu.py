"""`timeaware config` at a terminal, and the preset picker that setup shares."""

import textwrap

import questionary
from questionary import Choice

from timeaware.runtime import settings
from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.commands.config import shown
from timeaware.runtime.commands.table import printable
from timeaware.runtime.settings import editing
from timeaware.runtime.settings.keys import KEYS, PRESETS
from timeaware.terminal import width, wrap
from timeaware.views import preview

from . import prompts

DONE = "done"


def run(agent: str) -> None:
    for problem in editing.problems(settings.load(agent)):
        print(wrap(f"Ignored: {problem}"))
    while True:
        chosen = settings.load(agent)
        rows = [
            Choice(
                printable(f"{name:18}{shown(chosen, name):26} {chosen.sources[name]}"),
                name,
                description=key.meaning,
            )
            for name, key in KEYS.items()
        ]
        name = prompts.choose(
            f"Change which setting{f' for {agent}' * bool(agent)}?", [Choice(DONE), *rows]
        )
        if name == DONE:
            return
        typed = _ask_value(name, shown(chosen, name))
        editing.update({name: editing.checked(name, typed)[1] if typed else None}, agent)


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
    if options := key.choices or (("true", "false") if isinstance(key.default, bool) else ()):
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
