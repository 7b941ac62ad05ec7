"""A timeline for the terminal."""

from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import brief
from timeaware.terminal import count, paint, wrap

from .timeline import Entry, Timeline

COLOURS = {"prompt": "bold", "note": "dim", "turn_end": "dim", "gap": "yellow"}
BAR = 30


def render(timeline: Timeline, zone: Zone) -> str:
    lines, day = [paint(timeline.title, "bold")], None
    for entry in timeline.entries:
        if day != (day := zone.day(entry.start)):
            lines += ["", zone.full(entry.start)]
        line = wrap(entry.text, f"  {zone.format('%H:%M:%S', entry.start)}  {kind_word(entry):8}")
        lines.append(paint(line, "red" if entry.failed else COLOURS.get(entry.kind, "")))
    total = timeline.end - timeline.start
    lines += ["", paint("Where the time went", "bold") + f" ({headline(timeline)})"]
    for name, seconds in timeline.shares().items():
        share = seconds / total if total else 0
        lines.append(
            f"  {name:16}{brief(seconds):>7} {share:4.0%}  {'#' * round(share * BAR)}".rstrip()
        )
    return "\n".join(lines)


def headline(timeline: Timeline) -> str:
    counts = (count(number, noun) for noun, number in timeline.counts().items())
    return ", ".join([brief(timeline.end - timeline.start), *counts])


def kind_word(entry: Entry) -> str:
    words = {"turn_end": "end", "compaction": "summary"}
    return "FAILED" if entry.failed else words.get(entry.kind, entry.kind)
