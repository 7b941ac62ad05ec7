"""What `learn` took from past sessions, and a first look at the person's own work."""

from collections import Counter
from math import ceil

from timeaware.install.agents import manifest
from timeaware.learning.run import Result
from timeaware.runtime import settings
from timeaware.runtime.base import clock
from timeaware.runtime.base.durations import DAY
from timeaware.runtime.sessions import lookup
from timeaware.terminal import columns, count, indented, paint, wrap
from timeaware.views.report import Report, add_usual_times, build
from timeaware.views.report_text import hours, name_of, short_name_of, task_words, usual_words

from .progress import with_progress

MONTH = 30 * DAY
PROJECTS_SHOWN, TASKS_SHOWN = 5, 5


def as_json(results: list[Result], dry_run: bool) -> dict[str, object]:
    return {"dry_run": dry_run, "agents": list(map(vars, results))}


def as_text(results: list[Result], install: str, since: float | None, *, dry_run: bool) -> str:
    text = _outcome(results, dry_run=dry_run)
    if dry_run or not any(result.sessions for result in results):
        return text
    chosen, now, known = settings.load("", install), clock.now(), lookup.known(install)
    # Show the last month. For someone who has been away, reach back to their last month of use.
    last_used = min(now, known[0][0])
    away = now - last_used if now - last_used > MONTH else 0
    days = ceil((since or away + MONTH) / DAY)
    start = max(0, now - days * DAY)
    sessions = with_progress([session for used, session in known if used >= start], "Adding up")
    found = build(sessions, start, now, clock.Zone(chosen.timezone), chosen.gap)
    add_usual_times(found, install, now)
    return f"{text}\n\n{_first_look(found, days)}".rstrip()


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


def _first_look(report: Report, days: int) -> str:
    busy = [project for project in report.projects if project.times.active >= 1]
    if not busy:
        return ""
    when = f"In the last {count(days, 'day')}"
    rows = [
        (hours(project.times.active), name_of(project), count(project.sessions, "session"))
        for project in busy[:PROJECTS_SHOWN]
    ]
    lines = [
        paint(wrap(f"{when}, your agents were active for {hours(report.times.active)}:"), "bold"),
        indented(columns(rows)),
    ]
    if len(busy) > PROJECTS_SHOWN:
        lines.append(f"  and {count(len(busy) - PROJECTS_SHOWN, 'more project')}")
    if tasks := _costliest(report):
        lines += ["", paint("The tasks that cost the most:", "bold"), indented(columns(tasks))]
    return "\n".join([*lines, "", wrap(f"To see more: timeaware report --since {days}d")])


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


def _costliest(report: Report) -> list[tuple[str, ...]]:
    found = [(task, project) for project in report.projects for task in project.costliest()]
    found.sort(key=lambda pair: pair[0].seconds, reverse=True)
    return [
        (
            hours(task.seconds),
            task_words(task),
            short_name_of(project),
            count(task.runs, "run")
            + (f", usually {usual}" if (usual := usual_words(task)) else ""),
        )
        for task, project in found[:TASKS_SHOWN]
    ]


def _listed(names: list[str], joint: str) -> str:
    return f" {joint} ".join(filter(None, (", ".join(names[:-1]), names[-1])))
