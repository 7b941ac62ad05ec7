"""Reads transcripts on several cores, where there are enough of them to gain by it."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from . import playing
from .playing import Reading
from .sources import Transcript

MOST_WORKERS = 4  # Each worker takes some 40 MB.
BYTES_FOR_A_WORKER = 64 * 2**20  # A worker's start takes as long as reading a fifth of this.
READ_AHEAD = 4  # transcripts for each worker


def readings(transcripts: list[Transcript], install: str) -> Iterator[Reading]:
    """Yields the reading of each transcript, in the order given."""
    enough_for = sum(each.size for each in transcripts) // BYTES_FOR_A_WORKER
    workers = min(MOST_WORKERS, os.cpu_count() or 1, enough_for, len(transcripts))
    if workers < 2:
        yield from (playing.read(each, install) for each in transcripts)
        return
    # Workers are spawned, since a fork would copy our locks and the progress bar's thread.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
    try:
        ahead: deque[Future[Reading]] = deque()
        for transcript in transcripts:
            ahead.append(pool.submit(playing.read, transcript, install))
            if len(ahead) >= READ_AHEAD * workers:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    def end_with_the_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.disable()  # As in the main process. Rows hold no cycles, so collecting would free nothing.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_the_parent, daemon=True).start()
