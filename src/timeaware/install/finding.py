"""A problem to tell a person of, with its fix."""

from dataclasses import dataclass, field

from timeaware.runtime.base.errors import TimeawareError
from timeaware.runtime.settings import Settings, editing


@dataclass(frozen=True)
class Finding:
    problem: str
    fix: str  # Any further lines are text to copy.

    @classmethod
    def of(cls, error: TimeawareError) -> "Finding":
        return cls(f"{error.path}: {error.problem}" if error.path else error.problem, error.fix)

    def __str__(self) -> str:
        return f"{self.problem}. {self.fix}".rstrip()


def in_settings(chosen: Settings) -> list[Finding]:
    """A finding for each settings file or value that the hook cannot follow."""
    found = []
    for error in editing.problems(chosen):
        problem = Finding.of(error).problem
        if error in chosen.refused:
            found.append(Finding(f"Ignored: {problem}", error.fix))
        else:
            found.append(Finding(problem, f"{error.fix} {editing.consequence(chosen)}"))
    return found


@dataclass
class Findings:
    """What planning learnt about one agent."""

    obstacles: list[Finding] = field(default_factory=list)  # these stop notes until someone acts
    warnings: list[Finding] = field(default_factory=list)
    wants_consent: bool = False  # --trust would take an obstacle or a warning away
