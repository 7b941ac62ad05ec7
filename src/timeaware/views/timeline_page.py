"""A timeline as one HTML page that runs no script and loads nothing."""

from collections.abc import Callable
from html import escape
from itertools import groupby
from string import Template

from timeaware import resources
from timeaware.runtime.base.clock import Zone
from timeaware.runtime.base.durations import brief
from timeaware.terminal import count

from . import timeline_chart
from .account import Use
from .entries import Entry
from .timeline import USE_WORDS, Timeline
from .timeline_text import headline, kind_word

ROWS_A_BLOCK = 200


def render(timeline: Timeline, zone: Zone) -> str:
    rows = _rows(timeline, zone)
    # The browser lays out a block only when it scrolls into view.
    blocks = (
        f"<ol>{''.join(rows[i : i + ROWS_A_BLOCK])}</ol>" for i in range(0, len(rows), ROWS_A_BLOCK)
    )
    return Template(resources.template("timeline.html")).substitute(
        title=escape(timeline.title),
        headline=f"{zone.full(timeline.start)}. {headline(timeline)}",
        chart=timeline_chart.render(timeline, zone),
        shares=shares(timeline.shares()),
        tasks=_tasks(timeline),
        rows="\n".join(blocks),
    )


def shares(seconds: dict[Use, float], words: Callable[[float], str] = brief) -> str:
    """A bar, and its legend."""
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
