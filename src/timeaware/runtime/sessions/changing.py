"""Changes a session's state for a command, from a shell or typed inside the agent."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from ..base import files, paths, processes
from ..base.errors import TimeawareError, from_os_error
from ..core.event import Event
from ..core.state import State
from ..handling.handler import LOCK_WAIT
from ..store.sessions import Session

FORBIDDEN = (errno.EROFS, errno.EACCES, errno.EPERM)


@contextmanager
def state_of(session: Session, now: float, typed: Event | None) -> Iterator[State]:
    """Saves the state afterwards, and the session looks no more recent or active than it did."""
    with writing(session.state_folder, typed), files.Lock(session.lock_file, LOCK_WAIT):
        state = session.load()
        if typed:  # The command may be the first that we hear of the session.
            state.agent, state.session = typed.agent, typed.session[:200]
            state.folder = state.folder_after(typed)
            if typed.process and not state.process:
                state.process = typed.process, processes.pid_namespace()
        yield state
        session.save(state, files.modified(session.state_file) or now)


@contextmanager
def writing(folder: str, typed: Event | None) -> Iterator[None]:
    """Explains a failure to write in the state folder."""
    if paths.in_foreign_home(folder):
        raise TimeawareError("is another user's", "Run this as that user, without sudo.", folder)
    try:
        yield
    except TimeoutError:
        raise TimeawareError("the session is busy", "Try again.") from None
    except OSError as error:
        explained = from_os_error(error, folder)
        if error.errno in FORBIDDEN and not typed:
            explained.fix += " From an agent's sandbox, type it in the session or a terminal."
        raise explained from None
