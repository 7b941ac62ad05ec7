"""`report` and `sessions`, over ten times the sessions."""

from tests.support import week
from tests.support.sandbox import MONDAY
from timeaware.runtime.base.durations import DAY

from .measure import medians, peak_memory, seconds


def ten_times(box, measure, fewer, *arguments):
    def trial(count):
        environ = (
            f"TIMEAWARE_STATE_DIR={box.folder / str(count)}",
            f"TIMEAWARE_NOW={MONDAY + 5 * DAY}",
        )
        return lambda: measure(["env", *environ, *box.command(*arguments)])

    found = medians(3, few=trial(fewer), many=trial(10 * fewer))
    return found["many"] / found["few"]


def run(box):
    projects = [box.folder / f"project{number}" for number in range(8)]
    for count in 200, 1000, 2000, 10_000:
        week.fill(box.folder / str(count), projects, count)
    yield "report over 2,000 sessions against 200: time", ten_times(box, seconds, 200, "report"), 11
    yield "the same: peak memory", ten_times(box, peak_memory, 200, "report"), 2
    listing = ten_times(box, seconds, 1000, "sessions", "--since", "7d")
    yield "sessions, 10,000 against 1,000", listing, 11
