"""Reads transcripts on several cores, where there are enough of them to gain by it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache

from . import playing
from .playing import Reading
from .sources import Transcript

MOST_PROCESSES = 4  # Each takes some 40 MB.
BYTES_FOR_A_PROCESS = 64 * 2**20  # A worker's start takes as long as reading a fifth of this.
QUEUED = 4  # transcripts for each worker
MOST_AHEAD = 32  # readings that wait for an earlier one
SWITCH_INTERVAL = 0.0005  # seconds

_workers_screen = cache(playing.screen_for)  # A worker lasts for one run, so nothing goes stale.


def readings(transcripts: list[Transcript], agent: str, install: str) -> Iterator[Reading]:
    """Yields the reading of each transcript, in the order given."""
    enough_for = sum(each.size for each in transcripts) // BYTES_FOR_A_PROCESS
    workers = min(MOST_PROCESSES, os.cpu_count() or 1, enough_for, len(transcripts)) - 1
    screen = playing.screen_for(agent, install)
    if workers < 1:
        yield from (playing.read(each, screen) for each in transcripts)
        return
    # A worker waits until a thread of ours takes its result, so that thread must get its turn soon.
    sys.setswitchinterval(SWITCH_INTERVAL)
    # A fork spares a worker its imports, but is not safe beside a thread, or on macOS.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start_worker)
    try:
        ahead: deque[Future[Reading]] = deque()
        for transcript in transcripts:
            if sum(not each.done() for each in ahead) < QUEUED * workers:
                ahead.append(pool.submit(_read_in_a_worker, transcript, install))
            else:  # The workers are busy, so this process reads one too.
                ahead.append(Future())
                ahead[-1].set_result(playing.read(transcript, screen))
            while ahead and (ahead[0].done() or len(ahead) > MOST_AHEAD):
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _read_in_a_worker(transcript: Transcript, install: str) -> Reading:
    return playing.read(transcript, _workers_screen(transcript.agent, install))


def _start_worker() -> None:
    def end_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # As in the main process. Rows hold no cycles, so collecting would free nothing.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_parent, daemon=True).start()
