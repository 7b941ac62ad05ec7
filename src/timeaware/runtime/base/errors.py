"""The one error that a person is shown."""

from __future__ import annotations


class TimeawareError(Exception):
    """What is wrong, what to do about it, and the file concerned."""

    def __init__(
        self, problem: str, fix: str = "", path: object = None, exit_code: int = 1
    ) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix
        self.path = None if path is None else str(path)
        self.exit_code = exit_code

    def __str__(self) -> str:
        where = f"{self.path}: " if self.path else ""
        return f"{where}{self.problem}. {self.fix}".rstrip()


class TooNew(TimeawareError):
    """A file in a format that a later release wrote. It is left alone."""

    def __init__(self, path: object) -> None:
        super().__init__(
            "was written by a newer timeaware",
            "Upgrade timeaware, since going back would lose what it holds.",
            path,
        )


def usage_error(problem: str, fix: str = "", path: object = None) -> TimeawareError:
    return TimeawareError(problem, fix, path, exit_code=2)


def from_os_error(error: OSError, path: object = None) -> TimeawareError:
    fix = "Check the path, its permissions and the free space, then run this again."
    return TimeawareError(error.strerror or str(error), fix, path or error.filename)


def explained(error: TimeawareError | OSError) -> TimeawareError:
    return from_os_error(error) if isinstance(error, OSError) else error


def suggestion(word: str, known: dict[str, str] | list[str]) -> str:
    """A "Did you mean" for the nearest known word. `known` may map other spellings to words."""
    from difflib import get_close_matches

    spellings = known if isinstance(known, dict) else {name: name for name in known}
    nearest = get_close_matches(word.lower(), spellings, n=1)
    return f"Did you mean {spellings[nearest[0]]}? " if nearest else ""
