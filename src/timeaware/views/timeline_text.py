"""A timeline for the terminal."""

from itertools import groupby

from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import brief
from timeaware.runtime.base.table import printable
from timeaware.terminal import count, paint, width, wrap

from .entries import Entry
from .timeline import USE_WORDS, Timeline

COLOURS = {"prompt": "bold", "note": "dim", "turn_end": "dim", "wait": "yellow", "gap": "yellow"}
BAR = 30


def render(timeline: Timeline, zone: Zone) -> str:
    lines = [paint(timeline.title, "bold")]
    for _, of_one_day in groupby(timeline.entries, lambda entry: zone.day(entry.start)):
        entries = list(of_one_day)
        lines += ["", zone.full(entries[0].start), *(_line(entry, zone) for entry in entries)]
    lines += ["", paint("Where the time went", "bold"), wrap(headline(timeline), "  ")]
    shares = timeline.shares()
    for use, seconds in shares.items():
        share = seconds / (sum(shares.values()) or 1)
        bar = "#" * round(share * min(BAR, width() - 36))
        lines.append(f"  {USE_WORDS[use]:20}{brief(seconds):>6} {share:4.0%}  {bar}".rstrip())
    if costs := timeline.costliest():
        lines += ["", paint("Costliest tasks", "bold")]
        lines += [
            f"  {printable(cost.name):19} {brief(cost.seconds):>6}  {count(cost.runs, 'run')}"
            for cost in costs
        ]
    return "\n".join(lines)


def headline(timeline: Timeline) -> str:
    own = f"{brief(sum(timeline.shares().values()))} in session"
    away = f", and {brief(timeline.away)} away" if timeline.away >= 1 else ""
    counts = ", ".join(count(number, noun) for noun, number in timeline.counts().items())
    return f"{own}{away}. {counts}."


def _line(entry: Entry, zone: Zone) -> str:
    line = wrap(entry.text, f"  {zone.format('%H:%M:%S', entry.start)}  {kind_word(entry):8}")
    return paint(line, "red" if entry.failed else COLOURS.get(entry.kind, ""))


def kind_word(entry: Entry) -> str:
    words = {"turn_end": "end", "session_end": "end", "compaction": "summary"}
    return "FAILED" if entry.failed else words.get(entry.kind, entry.kind)
