"""A fork's transcript does not say when its conversation was last used. Its parent's does."""

from __future__ import annotations

import glob
import os

from ...base.values import text
from .. import transcripts
from .own_files import TURN_ENDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .. import Payload


def last_activity(transcript: str, about: Payload) -> float | None:
    sessions = os.path.normpath(os.path.join(transcript, *[os.pardir] * 4))
    name = f"rollout-*-{glob.escape(text(about.get('forked_from_id')))}.jsonl"
    forked_at = transcripts.time_of(about) or 0
    for parent in glob.glob(os.path.join(glob.escape(sessions), "*", "*", "*", name)):
        ends = (at for at, _ in transcripts.latest(parent, *TURN_ENDS))
        return next((at for at in ends if at <= forked_at), None)
    return None
