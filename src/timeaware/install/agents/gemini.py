"""Warns of Gemini CLI's sandbox, which holds hooks too. Read in 0.72.0's source, and not run."""

from collections.abc import Iterator

from timeaware.formats import values

from ..finding import Finding
from . import switches
from .code import Code
from .wiring import Wiring

# The first of these files that has the key decides.
SETTINGS = [
    "{system}/settings.json",
    "{project}/settings.json",
    "{user}/settings.json",
    "{system}/system-defaults.json",
]
PROBLEM = "Gemini CLI's sandbox is on, and keeps the hook from its launcher or its state"
FIX = "For notes, run Gemini CLI without it. To keep it, run: timeaware setup gemini --skill-only"


def diagnose(wiring: Wiring) -> Iterator[Finding]:
    environ = wiring.target.machine.environ
    if environ.get("SANDBOX"):
        return  # Inside the sandbox, doctor's probe shows whether the hook works.
    choices = {"GEMINI_SANDBOX": environ.get("GEMINI_SANDBOX", "").strip().lower() or None}
    for path, content in switches.agents_files(SETTINGS, "jsonc", wiring).items():
        choices[f"{path}: tools.sandbox"] = values.at(content, ("tools", "sandbox"))
    for where, choice in choices.items():
        if choice is not None:
            if _is_on(choice):
                yield Finding(f"{where}: {PROBLEM}", FIX)
            return


def _is_on(choice: object) -> bool:
    if isinstance(choice, dict):
        return bool(choice.get("enabled"))
    return bool(choice) and choice not in ("0", "false")


CODE = Code(diagnose=diagnose)
