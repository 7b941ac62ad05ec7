"""Says what a shell command ran: `pytest` for `cd api && uv run pytest -x | tail`."""

from __future__ import annotations

from ..base.values import digest
from ..core.event import Call
from . import forms, programs
from .shell import Script
from .steps import Step
from .wrappers import length_of

SLEEP = "sleep"  # the task of a command that mostly waits
SLEEPS = ("sleep", "Start-Sleep")
SHORTEST_WAIT = 5
WATCHES = {"--watch", "watch", "wait"}


def describe(call: Call, script: Script, steps: list[Step], start: str) -> None:
    """Adds the task and its form. Runs with the same task and form can be compared for length."""
    leading = _leading(steps)
    named = [step for step in leading if step.program and step.weight > programs.SET_UP]
    if not named:
        return
    # Of two steps that weigh the same, the earlier mostly prepares for the later.
    main = max(reversed(named), key=lambda step: (not step.background, step.weight))
    sleeps = [step for step in leading if step.program in SLEEPS and not step.background]
    sleep = sum(map(_length, sleeps))
    if sleeps and _mostly_waits(main, sleeps, sleep, call.duration):
        call.task, call.only_waits = SLEEP, True
    elif main.weight >= programs.WORK:
        # A pause of unknown length cannot be taken out of the run's time.
        is_timed = all(_length(step) and not step.looped for step in sleeps)
        call.task, call.form = main.name, _hashed(forms.of(main, leading))
        call.never_ends = forms.never_ends(main)
        call.is_memorable = script.understood and is_timed and forms.is_memorable(main, leading)
        call.folder, call.limit, call.sleep = main.folder or start, main.limit, sleep
        call.scope, call.named_folder = forms.scope_of(main) if call.is_memorable else ("", "")
        call.folders += (call.named_folder,) if call.named_folder else ()
    elif all(step.program for step in leading):  # Else a program with no name did the work.
        call.task, call.form = main.name, _hashed(repr(main.rest) if main.rest else "")
        call.is_mostly_quick = main.program == "git" and script.understood and not sleeps
        is_watching = not WATCHES.isdisjoint(main.arguments or ["wait"])
        call.only_waits = main.program in ("gh", "wait") and is_watching


def _hashed(form: str) -> str:
    """Hashes a form, since it holds arguments. The whole task's form stays empty."""
    return digest(form) if form else ""


def _mostly_waits(main: Step, sleeps: list[Step], sleep: float, duration: float | None) -> bool:
    is_polling = any(step.looped or not _length(step) for step in sleeps)
    if main.weight < programs.WORK or main.background:
        return is_polling or sleep >= SHORTEST_WAIT or main.program in SLEEPS
    if main.weight >= programs.CHECK:
        return False
    return is_polling or sleep >= max(SHORTEST_WAIT, (duration or 0) / 2)


def _length(sleep: Step) -> float:
    is_seconds = len(sleep.rest) == 1 or "".join(sleep.rest[:1]).lower() in ("-s", "-seconds")
    return (is_seconds and length_of(sleep.rest[-1])) or 0


def _leading(steps: list[Step]) -> list[Step]:
    """One step for each pipeline: the first that does real work, or else its first."""
    leading: list[Step] = []
    for step in steps:
        if not step.piped or not leading:
            leading.append(step)
        elif leading[-1].weight < programs.WORK <= step.weight:
            leading[-1] = step
    return leading
