"""What `learn` took from past sessions, and a first look at the person's own work."""

from collections import Counter
from math import ceil

from timeaware.install.agents import manifest
from timeaware.learning.run import Result
from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import DAY, two_units
from timeaware.runtime.sessions import lookup
from timeaware.terminal import columns, count, indented, paint, wrap
from timeaware.views import report, report_text

from .progress import with_progress

MONTH = 30 * DAY
PROJECTS_SHOWN = 5


def as_json(results: list[Result], dry_run: bool) -> dict[str, object]:
    return {"dry_run": dry_run, "agents": list(map(vars, results))}


def as_text(results: list[Result], install: str, since: float | None, *, dry_run: bool) -> str:
    text = _outcome(results, dry_run=dry_run)
    limits = [result.limited_to_seconds for result in results if result.limited_to_seconds]
    if since and limits:
        text += "\n" + wrap(
            f"Only the last {two_units(min(limits))} were read, since nothing older is kept. "
            f"To keep more, and then learn again: timeaware config retention {ceil(since / DAY)}d"
        )
        since = max(each.limited_to_seconds or since for each in results)
    if dry_run or not any(result.sessions for result in results):
        return text
    now, known = clock.now(), lookup.known(install)
    # Show the last month. For someone who has been away, reach back to their last month of use.
    last_used = min(now, known[0][0])
    away = now - last_used if now - last_used > MONTH else 0
    days = ceil((since or away + MONTH) / DAY)
    found = report.build(install, days * DAY, now, None, with_progress)
    if found.times.active < 1:
        return text
    first_look = report_text.overview(found), report_text.projects(found, PROJECTS_SHOWN)
    return "\n\n".join([text, *first_look, wrap(f"To see more: timeaware report --since {days}d")])


def _outcome(results: list[Result], *, dry_run: bool) -> str:
    lines = [wrap(_headline(results, dry_run=dry_run))]
    passed_over = sum((result.passed_over for result in results), Counter[str]())
    if untimed := sum(result.calls_without_duration for result in results):
        lines.append(wrap(f"The transcripts give no sure duration for {untimed:,} of the calls."))
    if passed_over:
        causes = [(f"{cause}:", f"{number:,}") for cause, number in passed_over.most_common()]
        lines += ["Passed over:", indented(columns(causes))]
    errors = dict.fromkeys(error for result in results for error in result.errors)
    lines += [paint(wrap(error), "red") for error in errors]
    return "\n".join(lines)


def _headline(results: list[Result], *, dry_run: bool) -> str:
    if not any(result.files or result.errors for result in results):
        names = _listed([manifest.load(result.agent).name for result in results], "or")
        return f"Found no past session of {names} in that time."
    learnt = [result for result in results if result.sessions]
    if not learnt:
        has_failed = any(result.errors for result in results)
        return "Nothing was learnt." if has_failed else "There was nothing new to learn."
    sources = [
        f"{count(result.sessions, 'session')} of {manifest.load(result.agent).name}"
        for result in learnt
    ]
    calls = count(sum(result.calls for result in learnt), "call")
    return f"{'Would learn' if dry_run else 'Learnt'} {calls} from {_listed(sources, 'and')}."


def _listed(names: list[str], joint: str) -> str:
    return f" {joint} ".join(filter(None, (", ".join(names[:-1]), names[-1])))
