"""The questions that we ask at a terminal. Ctrl-C and Ctrl-D both raise KeyboardInterrupt."""

from collections.abc import Callable
from typing import Any

import questionary
from prompt_toolkit.key_binding import KeyBindings, merge_key_bindings

from timeaware.terminal import paint, wrap

# The selection is shown by a mark, so it is clear without colour too.
STYLE = questionary.Style(
    [("selected", "noreverse"), ("answer", "fg:ansigreen"), ("highlighted", "bold")]
)


def ask(question: questionary.Question) -> Any:
    try:
        return question.unsafe_ask()
    except EOFError:
        raise KeyboardInterrupt from None


def ask_or_go_back(question: questionary.Question, keys: KeyBindings | None = None) -> str | None:
    """None for Esc. The question leaves the screen afterwards, so that a menu stays in place."""
    application, keys = question.application, keys or KeyBindings()
    keys.add("escape", eager=True)(lambda event: event.app.exit())
    application.key_bindings = merge_key_bindings([application.key_bindings or KeyBindings(), keys])
    application.ttimeoutlen = 0.1  # How long an Esc may be the start of an arrow key.
    application.erase_when_done = True
    answer: str | None = ask(question)
    return answer


def tick(message: str, choices: list[questionary.Choice]) -> list[str]:
    instruction = "(space toggles, enter accepts)"
    question = questionary.checkbox(
        message, choices, style=STYLE, pointer=">", instruction=instruction
    )
    return list(ask(question))


def trust(agents: str) -> bool:
    why = f"{agents} runs only hooks that you trust. Your others are not affected."
    print(paint(wrap(why, "  "), "dim"))
    message = f"Trust timeaware's hooks in {agents}?"
    # Enter is always needed, so that the one after a typed y does not answer the next question.
    return bool(ask(questionary.confirm(message, auto_enter=False, style=STYLE)))


def status_line(agents: str) -> bool:
    what = 'It reads like "22:50 | turn 4m12s | 20m left". If you have your own, that stays.'
    print(paint(wrap(what, "  "), "dim"))
    message = f"Show the time in the status line of {agents}?"
    return bool(ask(questionary.confirm(message, default=False, auto_enter=False, style=STYLE)))


def learn(agents: str) -> bool:
    what = (
        "timeaware can read the transcripts on this machine. It keeps times, folders and task "
        "names, and never a prompt, an argument or any output."
    )
    print(paint(wrap(what, "  "), "dim"))
    message = f"Learn from your past sessions of {agents}?"
    return bool(ask(questionary.confirm(message, auto_enter=False, style=STYLE)))


def approve(message: str, diff: Callable[[], str] | None) -> bool:
    answers = ["Yes", "Show the diff", "No"] if diff else ["Yes", "No"]
    while True:
        choices = [questionary.Choice(answer, shortcut_key=answer[0].lower()) for answer in answers]
        answer = ask(
            questionary.select(
                message, choices, style=STYLE, pointer=">", instruction=" ", use_shortcuts=True
            )
        )
        if answer in ("Yes", "No") or not diff:
            print()
            return bool(answer == "Yes")
        print(f"\n{diff()}\n")
        answers.remove(answer)
