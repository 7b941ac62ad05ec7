"""One module for each fact: what it remembers, when it is due, and its words.

Its `tell(context, note)` is called for every event, whether or not the note will be heard.
"""

from . import (
    baseline,
    changes,
    deadline,
    details,
    gap,
    repeat,
    slowness,
    stamp,
    summary,
    unattended,
)

# In the order that they are told. The stamp depends on the others, so it is decided last.
FACTS = (
    baseline.tell,
    summary.tell,
    gap.tell,
    changes.tell,
    deadline.tell,
    slowness.tell,
    repeat.tell,
    details.tell,
    unattended.tell,
    stamp.tell,
)
