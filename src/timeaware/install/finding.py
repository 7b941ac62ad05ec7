"""Something to tell a person, with what to do about it. It stays a record until it is printed."""

from dataclasses import dataclass, field

from timeaware.runtime.base.errors import TimeawareError


@dataclass(frozen=True)
class Finding:
    problem: str
    fix: str  # Any further lines are text to copy.

    @classmethod
    def of(cls, error: TimeawareError) -> "Finding":
        return cls(f"{error.path}: {error.problem}" if error.path else error.problem, error.fix)

    @classmethod
    def of_unreadable_settings(cls, error: TimeawareError) -> "Finding":
        effect = "so timeaware is silent and records nothing until it is mended"
        return cls(f"{cls.of(error).problem}, {effect}", error.fix)

    def __str__(self) -> str:
        return f"{self.problem}. {self.fix}".rstrip()


@dataclass
class Findings:
    """What planning learnt about one agent."""

    obstacles: list[Finding] = field(default_factory=list)  # these stop notes until someone acts
    warnings: list[Finding] = field(default_factory=list)
    wants_consent: bool = False  # --trust would take an obstacle or a warning away
