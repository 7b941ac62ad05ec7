"""What a home holds after `learn`."""

from timeaware.runtime import settings
from timeaware.runtime.base import clock
from timeaware.runtime.handling import projects
from timeaware.runtime.store import sessions


def learn(box, *arguments, agent="claude", code=0):
    return box.timeaware("learn", agent, "--json", *arguments, code=code).json["agents"][0]


def rows(box, kind="call"):
    stored = reversed(sessions.newest_first(str(box.state)))
    return [row for _, each in stored for row in each.ledger.read() if kind in (None, row["kind"])]


def seconds(box):
    return [row["duration_ms"] and row["duration_ms"] / 1000 for row in rows(box)]


def runs(box, task="make test"):
    history = projects.history(str(box.project), settings.load(), clock.now())
    return [took for of_one_form in history.runs(task).values() for _, took, _ in of_one_form]


def forget_what_was_read(box):
    for bookmarks in box.state.glob("agents/*.learnt"):
        bookmarks.unlink()
