"""The questions that we ask at a terminal. Ctrl-C and Ctrl-D both raise KeyboardInterrupt."""

from collections.abc import Callable
from typing import Any

import questionary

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


def choose(message: str, choices: list[questionary.Choice], default: str | None = None) -> str:
    question = questionary.select(
        message, choices, default, style=STYLE, pointer=">", instruction=" "
    )
    return str(ask(question))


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
