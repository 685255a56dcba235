"""Shares the reading of many journals among the processor's cores."""

import errno
import gc
import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from threading import Thread
from typing import Any, TypeVar

Job = TypeVar("Job")
Done = TypeVar("Done")
OnProgress = Callable[[float], None]
"""Is told what share of some long work is done, from 0 to 1."""

MOST_WORKERS = 4
NICENESS = 10
FEWEST_JOBS = 24
"""Fewer are done sooner than the workers could be started."""
JOBS_AHEAD = 32
"""No more results than this wait in memory, however slow the stick is."""

_work: Callable[[Any], Any]
"""In a worker, the function that it runs."""


def in_parallel(
    work: Callable[[Job], Done], jobs: Sequence[Job], on_progress: OnProgress | None = None
) -> Iterator[Done]:
    """Yields each job's result, in order. `work` runs in forks of this process, and must use no index."""
    # A daemon, such as the ladder's process, may have no children.
    workers = 1 if multiprocessing.current_process().daemon else min(MOST_WORKERS, os.cpu_count() or 1)
    results = (
        _from_workers(work, jobs, workers) if workers > 1 and len(jobs) >= FEWEST_JOBS else map(work, jobs)
    )
    for done, result in enumerate(results):
        if on_progress:
            on_progress(done / len(jobs))
        yield result


def _from_workers(work: Callable[[Job], Done], jobs: Sequence[Job], workers: int) -> Iterator[Done]:
    # Forks share this process's memory and open folders, which matters on a Pi with 512 MB.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start_worker, (work,)) as pool:
        waiting: deque[Future[Done]] = deque()
        try:
            for job in jobs:
                waiting.append(pool.submit(_run, job))
                if len(waiting) > JOBS_AHEAD:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenProcessPool:
            raise OSError(errno.ECHILD, "A process that was reading the journals was ended") from None


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # Searching for cycles among the parent's objects would copy their memory, and find none.
    gc.freeze()
    gc.set_threshold(50_000)
    run_in_background()


def _run(job: Any) -> Any:
    return _work(job)


def run_in_background() -> None:
    """Makes this child process give way to the board, and end when its parent does, even by a kill."""
    os.nice(NICENESS)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
