"""The timeline page of 10,000 calls against one of 10, opened in headless Chromium."""

import os

from tests.support.tools import chromium

from .hook import fill_session
from .measure import medians, seconds


def run(box):
    trials = {}
    for name, calls in ("few", 10), ("many", 10_000):
        fill_session(box, box.folder / name, calls)
        os.environ["TIMEAWARE_STATE_DIR"] = str(box.folder / name)
        box.timeaware("timeline", "--html", page := box.folder / f"{name}.html")
        command = [*chromium(box), f"--screenshot={box.folder / 'page.png'}", page.as_uri()]
        trials[name] = lambda command=command: seconds(command)
    time = medians(7, **trials)
    yield f"Chromium showing 10,000 calls ({time['many']:.1f} s)", time["many"] / time["few"], 2
