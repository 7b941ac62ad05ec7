"""A timeline as one HTML page that runs no script and loads nothing."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from html import escape
from itertools import accumulate, groupby
from string import Template

from timeaware import resources
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import DAY, HOUR, MINUTE, brief
from timeaware.terminal import count

from .account import Use
from .entries import Entry
from .timeline import USE_WORDS, Timeline
from .timeline_text import headline, kind_word

ROWS_A_BLOCK = 200
LEFT, RIGHT, WIDTH, HEIGHT = 76, 970, 1000, 190
LANES = {"Prompts": 30, "Calls": 62, "Failures": 94, "Notes": 126}
LANE_HEIGHT, TOP, BOTTOM = 20, 22, 154
TICK_STEPS = (
    1,
    5,
    15,
    MINUTE,
    5 * MINUTE,
    15 * MINUTE,
    30 * MINUTE,
    HOUR,
    3 * HOUR,
    12 * HOUR,
    DAY,
)
LABEL_WIDTH = 70


def render(timeline: Timeline, zone: Zone) -> str:
    rows = _rows(timeline, zone)
    # The browser lays out a block only when it scrolls into view.
    blocks = (
        f"<ol>{''.join(rows[i : i + ROWS_A_BLOCK])}</ol>" for i in range(0, len(rows), ROWS_A_BLOCK)
    )
    return Template(resources.template("timeline.html")).substitute(
        title=escape(timeline.title),
        headline=f"{zone.full(timeline.start)}. {headline(timeline)}",
        chart=_chart(timeline, zone),
        shares=shares(timeline.shares()),
        tasks=_tasks(timeline),
        rows="\n".join(blocks),
    )


def shares(seconds: dict[Use, float], words: Callable[[float], str] = brief) -> str:
    """The HTML of a bar that is divided by use, and of its legend."""
    total = sum(seconds.values()) or 1
    bar, legend = "", ""
    for use, length in seconds.items():
        bar += f'<i class="{use}" style="flex-grow:{length / total:.5f}"></i>'
        figures = f"<b>{words(length)}</b> {length / total:.0%}"
        legend += f'<span><i class="{use}"></i>{USE_WORDS[use]} {figures}</span>'
    return f'<div class="bar">{bar}</div><div class="legend">{legend}</div>'


def _tasks(timeline: Timeline) -> str:
    tasks = "".join(
        f"<span>{escape(cost.name)} <b>{brief(cost.seconds)}</b> {count(cost.runs, 'run')}</span>"
        for cost in timeline.costliest()
    )
    return f'<h2>Costliest tasks</h2><div class="legend">{tasks}</div>' if tasks else ""


def _rows(timeline: Timeline, zone: Zone) -> list[str]:
    rows = []
    for _, of_one_day in groupby(timeline.entries, lambda entry: zone.day(entry.start)):
        entries = list(of_one_day)
        rows.append(f'<li class="day">{zone.dated(entries[0].start).rpartition(" ")[0]}</li>')
        rows += [_row(entry, zone) for entry in entries]
    return rows


def _row(entry: Entry, zone: Zone) -> str:
    kind, when = kind_word(entry).lower(), zone.format("%H:%M:%S", entry.start)
    cells = f"<time>{when}</time><b>{kind}</b><span>{escape(entry.text)}</span>"
    return f'<li class="is-{kind}">{cells}</li>'


class Scale:
    """Places moments on the chart. Time is to scale, but each gap is folded to a narrow band."""

    def __init__(self, timeline: Timeline) -> None:
        gaps = [entry for entry in timeline.entries if entry.kind == "gap"]
        self.starts = [timeline.start, *(gap.end for gap in gaps)]
        self.ends = [*(gap.start for gap in gaps), timeline.end]
        self.fold = min(46, (RIGHT - LEFT) * 0.3 / max(1, len(gaps)))
        lengths = [end - start for start, end in zip(self.starts, self.ends, strict=True)]
        self.per_second = (RIGHT - LEFT - self.fold * len(gaps)) / max(1, sum(lengths))
        self.lefts = list(
            accumulate((n * self.per_second + self.fold for n in lengths), initial=LEFT)
        )

    def x(self, moment: float) -> float:
        stretch = max(0, bisect_right(self.starts, moment) - 1)
        seconds = min(moment, self.ends[stretch]) - self.starts[stretch]
        return self.lefts[stretch] + seconds * self.per_second


def _chart(timeline: Timeline, zone: Zone) -> str:
    scale = Scale(timeline)
    parts = [
        f'<text x="{LEFT - 12}" y="{y + 14}" text-anchor="end">{name}</text>'
        for name, y in LANES.items()
    ]
    parts += [
        _rect(use, scale.x(start), scale.x(end), LANES["Prompts"] + 7, 6, USE_WORDS[use])
        for use, start, end, _ in timeline.spans
        if use in ("waiting", "approvals", "questions")
    ]
    parts += _ticks(scale, zone)
    drawn = set()
    for entry in timeline.entries:
        left, right = scale.x(entry.start), scale.x(entry.end)
        title = f"{zone.format('%H:%M:%S', entry.start)} {entry.text}"
        if entry.kind == "gap":
            parts.append(_rect("gap", left, right, TOP, BOTTOM - TOP, title))
            if scale.fold > 36:
                parts.append(_label((left + right) / 2, 15, brief(entry.end - entry.start)))
        # Marks on the same pixels are drawn once, which keeps a long session quick.
        elif (lane := _lane(entry)) and (place := (lane, round(left), round(right))) not in drawn:
            drawn.add(place)
            parts.append(
                _rect(lane.lower(), left, max(right - 1, left + 3), LANES[lane], LANE_HEIGHT, title)
            )
    about = f'viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="The session over time"'
    return f"<svg {about}>{''.join(parts)}</svg>"


def _lane(entry: Entry) -> str | None:
    lanes = {"prompt": "Prompts", "call": "Calls", "note": "Notes"}
    return "Failures" if entry.failed else lanes.get(entry.kind)


def _ticks(scale: Scale, zone: Zone) -> Iterator[str]:
    step = next((s for s in TICK_STEPS if s * scale.per_second >= LABEL_WIDTH), 7 * DAY)
    last_x, last_day = -LABEL_WIDTH * 1.0, None
    for start, end in zip(scale.starts, scale.ends, strict=True):
        first = start + -(start + zone.offset(start)) % step
        for moment in [start, *range(round(first), int(end) + 1, step)]:
            if (x := scale.x(moment)) - last_x < LABEL_WIDTH * 0.8:
                continue
            last_x = x
            yield f'<line x1="{x:.1f}" x2="{x:.1f}" y1="{TOP}" y2="{BOTTOM + 3}"/>'
            label = zone.format("%H:%M" if step >= MINUTE else "%H:%M:%S", moment)
            yield _label(x, BOTTOM + 16, label)
            if last_day != zone.day(moment):
                last_day = zone.day(moment)
                date = f"{zone.dated(moment)[:3]} {zone.format('%m-%d', moment)}"
                yield _label(x, BOTTOM + 30, date)


def _label(x: float, y: float, text: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" text-anchor="middle">{text}</text>'


def _rect(kind: str, left: float, right: float, top: float, height: float, title: str) -> str:
    place = (
        f'x="{left:.1f}" y="{top}" width="{max(0.5, right - left):.1f}" height="{height}" rx="1.5"'
    )
    return f'<rect class="{kind}" {place}><title>{escape(title)}</title></rect>'
