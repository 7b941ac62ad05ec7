"""A timeline as one HTML page that runs no script and loads nothing."""

from html import escape
from string import Template

from timeaware import resources
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import brief

from . import timeline_chart
from .timeline import Timeline
from .timeline_text import headline, kind_word

ROWS_A_BLOCK = 200
SHARE_CLASSES = ("calls", "waiting", "rest")


def render(timeline: Timeline, zone: Zone) -> str:
    shares = list(zip(SHARE_CLASSES, timeline.shares().items(), strict=True))
    total = (timeline.end - timeline.start) or 1
    rows = _rows(timeline, zone)
    # The browser lays out a block only when it scrolls into view.
    blocks = (
        f"<ol>{''.join(rows[i : i + ROWS_A_BLOCK])}</ol>" for i in range(0, len(rows), ROWS_A_BLOCK)
    )
    return Template(resources.template("timeline.html")).substitute(
        title=escape(timeline.title),
        headline=f"{zone.full(timeline.start)}. {headline(timeline)}.",
        chart=timeline_chart.render(timeline, zone),
        bar="".join(
            f'<i class="{kind}" style="flex-grow:{seconds / total:.5f}"></i>'
            for kind, (_, seconds) in shares
        ),
        legend="".join(
            f'<span><i class="{kind}"></i>{name} <b>{brief(seconds)}</b> '
            f"{seconds / total:.0%}</span>"
            for kind, (name, seconds) in shares
        ),
        rows="\n".join(blocks),
    )


def _rows(timeline: Timeline, zone: Zone) -> list[str]:
    rows, day = [], None
    for entry in timeline.entries:
        if day != (day := zone.day(entry.start)):
            rows.append(f'<li class="day">{zone.dated(entry.start).rpartition(" ")[0]}</li>')
        kind = kind_word(entry).lower()
        when = zone.format("%H:%M:%S", entry.start)
        cells = f"<time>{when}</time><b>{kind}</b><span>{escape(entry.text)}</span>"
        rows.append(f'<li class="is-{kind}">{cells}</li>')
    return rows
