"""An empty file for each session that ran while recording was off, which `learn` must pass over.

The files outlive retention, since the agents' transcripts may too.
"""

from __future__ import annotations

import os
import time

from ..base import files
from . import names


def mark(state_folder: str, session_name: str) -> None:
    files.touch(os.path.join(state_folder, names.UNRECORDED, session_name), time.time())


def is_marked(state_folder: str, session_name: str) -> bool:
    return os.path.exists(os.path.join(state_folder, names.UNRECORDED, session_name))
