"""How well real sessions are served: `python -m benchmarks.replay FOLDER...`.

Each FOLDER holds the Claude Code transcripts of one project. They are played in time order through
the real reader, core and store. What was told is read back from the notes' own words.
"""

import argparse
import os
import re
from collections import Counter
from pathlib import Path
from statistics import median

from timeaware.learning.readers import claude
from timeaware.runtime.base import durations
from timeaware.runtime.core import usual_time

from . import recordings
from .measure import in_process, sandbox

SLOW = 30
LEAST_TOLD, LEAST_WITHIN, MOST_UNKNOWN = 0.6, 0.8, 0.15
TOLD = re.compile(
    r"(?:^|, )`?(.+?)`? (?:(?:under )?(\d\w+) to )?(?:under )?(\d\w+)(?: \(one run\))?(?=, |$)"
)
BESIDE_A_CALL = re.compile(
    r"That call \D+(\d\w+)[^.;]*; usually (?:(\d\w+) to )?(?:under )?(\d\w+)"
)


class Tally:
    def __init__(self):
        self.counts, self.widths = Counter(), []

    def add(self, other):
        self.counts += other.counts
        self.widths += other.widths

    def share(self, part, whole):
        return self.counts[part] / max(1, self.counts[whole])

    def meets_targets(self):
        return (
            self.share("told", "slow") >= LEAST_TOLD
            and self.share("within", "told") >= LEAST_WITHIN
            and self.share("unknown", "checks") < MOST_UNKNOWN
        )

    def lines(self):
        counts, width = self.counts, median(self.widths or [0])
        yield f"{self.share('told', 'slow'):7.1%} of {counts['slow']} calls over 30 s had been told"
        yield f"{self.share('within', 'told'):7.1%} of those ran within a factor of two of that"
        yield f"{width:7.1f} times its lower figure is the median range's upper one"
        yield f"{counts['held']:7} of the slow calls' times may hold an approval"
        share, tasks = self.share("told tasks", "tasks"), counts["tasks"]
        yield f"{share:7.1%} had been told of the {tasks} that ran a task which can be remembered"
        yield f"{self.share('unknown', 'checks'):7.1%} of {counts['checks']} checks ended unknown"
        per_call = self.share("characters", "calls")
        yield f"{100 * per_call:7.0f} characters of notes for each 100 of {counts['calls']} calls"


def ranges_in(note, call):
    """A usual time is told in a list of tasks, or beside the length of the call that just ended."""
    listed = re.search(r"Usually here: (.*?)\.(?: |$)", note)
    found = TOLD.findall(listed[1]) if listed else []
    if call and call.task and (beside := BESIDE_A_CALL.search(note)):
        took, low, high = beside.groups()
        found.insert(0, (call.task, low or high, max(took, high, key=durations.parse)))
    return {
        task: (durations.parse(low or high), durations.parse(high)) for task, low, high in found
    }


def play(events):
    """Each event with its note. In old recordings most times may hold an approval, so all count."""
    os.environ.update(TIMEAWARE_RETENTION="off", TIMEAWARE_TIMEZONE="UTC")
    for event in sorted(events, key=lambda event: event.at):
        at, event.at, duration_unreliable = (
            event.at,
            None,
            bool(event.call and event.call.duration_unreliable),
        )
        if duration_unreliable:
            event.call.duration_unreliable = event.call.includes_wait = False
        yield event, duration_unreliable, in_process(event, at)


def tally(played):
    found, told = Tally(), {}
    for event, duration_unreliable, note in played:
        known, call = told.setdefault(event.session, {}), event.finished_call
        found.counts.update(characters=len(note), calls=bool(call))
        if call and call.tool == "Bash":
            _count(call, duration_unreliable, known.get(call.task), found)
        known.update(ranges_in(note, call))
    return found


def _count(call, duration_unreliable, told, found):
    if usual_time.is_check(call.task or "") and call.outcome in ("ok", "failed", "unknown"):
        found.counts.update(checks=1, unknown=call.outcome == "unknown")
    if (call.duration or 0) > SLOW:
        found.counts.update(slow=1, held=duration_unreliable, tasks=call.is_memorable)
        found.counts["told tasks"] += bool(told) and call.is_memorable
        if told:
            low, high = told
            found.counts.update(told=1, within=low / 2 <= call.duration <= high * 2)
            found.widths.append(high / max(low, 1))


def events_in(folder, stage):
    """A fork copies its parent's rows, which are played once."""
    events = (
        event for path in recordings.staged(folder, stage) for event in claude.events(str(path))
    )
    return {(event.at, event.kind, event.id): event for event in events}.values()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", nargs="+", type=lambda to: Path(to).resolve())
    whole = Tally()
    for folder in (folders := parser.parse_args().folders):
        with sandbox() as box:
            found = tally(play(events_in(folder, box.project)))
        print(folder.name, *found.lines(), sep="\n", flush=True)
        whole.add(found)
    if len(folders) > 1:
        print("In all", *whole.lines(), sep="\n")
    return int(not whole.meets_targets())


if __name__ == "__main__":
    raise SystemExit(main())
