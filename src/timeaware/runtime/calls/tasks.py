"""Says what a shell command ran: `pytest` for `cd api && uv run pytest -x | tail`."""

from __future__ import annotations

from ..base.record import Record
from . import programs
from .shell import Script
from .steps import Step

SLEEP = "sleep"  # the task of a command that mostly waits
SLEEPS = ("sleep", "Start-Sleep")
SHORTEST_WAIT = 5
WATCHES = ("--watch", "watch", "wait")


class Task(Record):
    """Runs with the same name and form can be compared for how long they took."""

    name: str
    form: str = ""  # Empty for the whole task. It holds arguments: keep only a hash.
    memorable: bool = False  # whether its duration says anything about the next run
    mostly_quick: bool = False
    folder: str = ""
    limit: float | None = None
    sleep: float = 0
    only_waits: bool = False


def find(script: Script, every: list[Step], duration: float | None = None) -> Task | None:
    leading = _leading(every)
    named = [step for step in leading if step.program and step.weight > programs.SET_UP]
    if not named:
        return None
    # Of two that weigh the same, the earlier mostly prepares for the later.
    main = max(reversed(named), key=lambda step: (not step.background, step.weight))
    sleeps = [step for step in leading if step.program in SLEEPS and not step.background]
    sleep = sum(map(_length, sleeps))
    if sleeps and _mostly_waits(main, sleeps, sleep, duration):
        return Task(name=SLEEP, only_waits=True)
    if main.weight >= programs.WORK:
        from . import forms

        # A pause of unknown length cannot be taken out of its time.
        is_timed = all(_length(step) and not step.looped for step in sleeps)
        return Task(
            name=main.name,
            form=forms.of(main, leading),
            memorable=script.understood and is_timed and forms.is_memorable(main, leading),
            folder=main.folder,
            limit=main.limit,
            sleep=sleep,
        )
    if any(not step.program for step in leading):
        return None  # The work was done by a program that has no name.
    watches = main.program in ("gh", "wait") and any(
        w in WATCHES for w in main.arguments or ["wait"]
    )
    return Task(
        name=main.name,
        form=repr(main.rest) if main.rest else "",
        mostly_quick=main.program == "git" and script.understood and not sleeps,
        only_waits=watches,
    )


def _mostly_waits(main: Step, sleeps: list[Step], sleep: float, duration: float | None) -> bool:
    is_polling = any(step.looped or not _length(step) for step in sleeps)
    if main.weight < programs.WORK or main.background:
        return is_polling or sleep >= SHORTEST_WAIT or main.program in SLEEPS
    if main.weight >= programs.CHECK:
        return False
    return is_polling or sleep >= max(SHORTEST_WAIT, (duration or 0) / 2)


def _length(sleep: Step) -> float:
    from .wrappers import length_of

    is_seconds = len(sleep.rest) == 1 or "".join(sleep.rest[:1]).lower() in ("-s", "-seconds")
    return (is_seconds and length_of(sleep.rest[-1])) or 0


def _leading(every: list[Step]) -> list[Step]:
    """One step for each pipeline: the first that does real work, or else its first."""
    leading: list[Step] = []
    for step in every:
        if not step.piped or not leading:
            leading.append(step)
        elif leading[-1].weight < programs.WORK <= step.weight:
            leading[-1] = step
    return leading
