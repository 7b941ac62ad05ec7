"""How well real sessions are served: `python -m benchmarks.replay FOLDER...`.

Each FOLDER holds the Claude Code transcripts of one project. They are played in time order through
the real reader, core and store. What was told is read back from the notes' own words.
"""

import argparse
import os
import re
from collections import Counter
from pathlib import Path

from timeaware.learning.readers import claude
from timeaware.runtime.base import durations

from . import recordings
from .measure import in_process, sandbox

SLOW, QUICK = 30, 10
SHORTEST = 5  # A shorter time counts as this long.
LEAST_TOLD, LEAST_SHARP_OF_SLOW, LEAST_SHARP, MOST_FALSE = 0.6, 0.55, 0.75, 0.03
LIST = re.compile(r"Usually here: (.*?)\.(?: |$)")
ENTRY = re.compile(r"(.+?) (?:under )?(\d\w+)(?: \(one run\))?")
BESIDE_A_CALL = re.compile(r"That call [^.;]*; usually (?:under )?(\d\w+)")


class Tally(Counter):
    def share(self, part, whole):
        return self[part] / max(1, self[whole])

    def meets_targets(self):
        return (
            self.share("slow and told", "slow") >= LEAST_TOLD
            and self.share("slow and sharp", "slow and told") >= LEAST_SHARP_OF_SLOW
            and self.share("sharp", "told") >= LEAST_SHARP
            and self.share("false", "told") < MOST_FALSE
        )

    def lines(self):
        for part, whole, words in (
            ("withheld", "shell calls", "shell calls had no sure time, and were withheld"),
            ("slow and told", "slow", "sure calls over 30 s had been told"),
            ("slow and sharp", "slow and told", "told slow calls ran within a factor of two"),
            ("sharp", "told", "told calls of any length ran within a factor of two"),
            ("false", "told", "told calls were told as slow, and took under 10 s"),
            ("listed and run", "listed", "tasks that a session was told then ran in it"),
        ):
            yield f"{self.share(part, whole):7.1%} of {self[whole]} {words}"
        per_call = self.share("characters", "calls")
        yield f"{100 * per_call:7.0f} characters of notes for each 100 of {self['calls']} calls"

    def add_call(self, seconds, figure):
        is_slow = seconds > SLOW
        self["slow"] += is_slow
        if figure is not None:
            is_sharp = 1 / 2 <= max(seconds, SHORTEST) / max(figure, SHORTEST) <= 2
            self.update(told=1, sharp=is_sharp, false=figure >= SLOW and seconds < QUICK)
            self.update({"slow and told": is_slow, "slow and sharp": is_slow and is_sharp})


class Listener:
    """What the main agent, or one subagent, has heard since its last summary."""

    def __init__(self):
        self.figures, self.not_yet_run = {}, set()

    def figure_for(self, call):
        """The one for its form, or else the one under its task's bare name."""
        return self.figures.get(name_of(call), self.figures.get(call.task))

    def hear(self, note, call):
        """Returns how many names are new in a list."""
        if call and call.task and (beside := BESIDE_A_CALL.search(note)):
            self.figures[name_of(call)] = durations.parse(beside[1])
        listed = dict(figures_in(note))
        new = listed.keys() - self.figures.keys()
        self.figures.update(listed)
        self.not_yet_run |= new
        return len(new)

    def see_run(self, call):
        """Returns how many of the names that were listed belong to this call's task."""
        own = {name for name in self.not_yet_run if f"{name} ".startswith(f"{call.task} ")}
        self.not_yet_run -= own
        return len(own)


def name_of(call):
    return f"{call.task} {call.scope}".strip()


def figures_in(note):
    listed = LIST.search(note)
    for entry in listed[1].split(", ") if listed else ():
        name, figure = ENTRY.fullmatch(entry).groups()
        yield name.replace("`", ""), durations.parse(figure)


def play(events):
    """Each event with its note. A time that may hold a wait for approval is taken away."""
    os.environ.update(TIMEAWARE_RETENTION="off", TIMEAWARE_TIMEZONE="UTC")
    for event in sorted(events, key=lambda event: event.at):
        at, event.at = event.at, None
        if event.call and (event.call.duration_unreliable or event.call.includes_wait):
            event.call.duration = None
        yield event, in_process(event, at)


def tally(played):
    found, listeners = Tally(), {}
    for event, note in played:
        if event.kind == "compaction":
            listeners.pop((event.session, event.subagent), None)
        listener = listeners.setdefault((event.session, event.subagent), Listener())
        call = event.finished_call
        found.update(characters=len(note), calls=bool(call))
        if call and call.tool == "Bash":
            found.update({"shell calls": 1, "listed and run": listener.see_run(call)})
            if call.duration is None:
                found["withheld"] += 1
            elif call.outcome != "running" or call.duration > SLOW:  # Else it has only begun.
                found.add_call(call.duration, listener.figure_for(call))
        found["listed"] += listener.hear(note, call)
    return found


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
        whole.update(found)
    if len(folders) > 1:
        print("In all", *whole.lines(), sep="\n")
    return int(not whole.meets_targets())


if __name__ == "__main__":
    raise SystemExit(main())
