"""`ledger --count` over 100,000 rows against 10,000."""

from .hook import fill_session
from .measure import medians, peak_memory, seconds


def run(box):
    box.timeaware("setup", "claude", "--yes")
    commands = {}
    for name, calls in ("few", 10_000), ("many", 100_000):
        fill_session(box, box.folder / name, calls)
        commands[name] = [
            "env",
            f"TIMEAWARE_STATE_DIR={box.folder / name}",
            "sh",
            box.launcher,
            "ledger",
            "--count",
        ]
        assert box.run(commands[name]).json == calls
    for what, measure, most in ("time", seconds, 11), ("memory", peak_memory, 1.05):
        found = medians(
            7, **{name: lambda c=command, m=measure: m(c) for name, command in commands.items()}
        )
        yield f"ledger --count, ten times the rows: {what}", found["many"] / found["few"], most
