"""The questions that we ask at a terminal. Ctrl-C and Ctrl-D both raise KeyboardInterrupt."""

from collections.abc import Callable
from typing import Any

import questionary
from prompt_toolkit.key_binding import KeyBindings, merge_key_bindings

from timeaware.terminal import paint, wrap

# A mark shows the selection, so that no colour is needed.
STYLE = questionary.Style(
    [("selected", "noreverse"), ("answer", "fg:ansigreen"), ("highlighted", "bold")]
)


def ask(question: questionary.Question) -> Any:
    try:
        return question.unsafe_ask()
    except EOFError:
        raise KeyboardInterrupt from None


def ask_or_go_back(question: questionary.Question, keys: KeyBindings | None = None) -> str | None:
    """The answer, or None for Esc. The question is then erased, so that a menu stays in place."""
    application, keys = question.application, keys or KeyBindings()
    keys.add("escape", eager=True)(lambda event: event.app.exit())
    application.key_bindings = merge_key_bindings([application.key_bindings or KeyBindings(), keys])
    application.ttimeoutlen = 0.1  # seconds to tell Esc from the start of an arrow key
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
    return _confirm(why, f"Trust timeaware's hooks in {agents}?")


def status_line(agents: str) -> bool:
    what = 'It reads like "22:50 | turn 4m12s | 20m left". If you have your own, that stays.'
    return _confirm(what, f"Show the time in the status line of {agents}?", default=False)


def alerts() -> bool:
    what = (
        "One small process in the background then notifies you of an approval, a question, a hang "
        "or the end of a long turn, if you have not replied within a minute."
    )
    return _confirm(what, "Call you when an agent needs you?", default=False)


def learn(agents: str) -> bool:
    what = (
        "timeaware can read the transcripts on this machine. It keeps times, folders and task "
        "names, and never a prompt, an argument or any output."
    )
    print()
    return _confirm(what, f"Learn from your past sessions of {agents}?")


def _confirm(explanation: str, message: str, *, default: bool = True) -> bool:
    print(paint(wrap(explanation, "  "), "dim"))
    # Without auto_enter, the Enter after a typed y cannot answer the next question.
    return bool(ask(questionary.confirm(message, default, auto_enter=False, style=STYLE)))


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
