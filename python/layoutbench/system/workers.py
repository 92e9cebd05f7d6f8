"""Runs functions on all cores, in forked processes that end with this one."""

import ctypes
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

PR_SET_PDEATHSIG = 1

T = TypeVar("T")

# In a worker. They come with the fork, so only their results need to be pickled.
_jobs: list[Callable[[], Any]] = []


def _start(jobs: Sequence[Callable[[], Any]]) -> None:
    _jobs[:] = jobs
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for number in (signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)


def _run(number: int) -> Any:
    return _jobs[number]()


@contextmanager
def results_of(jobs: Sequence[Callable[[], T]], jobs_per_worker: int) -> Iterator[Iterator[T]]:
    """In the jobs' order. Those that have not started when the block ends never do."""
    workers = min(len(os.sched_getaffinity(0)), len(jobs) // jobs_per_worker)
    if workers < 2:
        yield (job() for job in jobs)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (jobs,))
    try:
        yield pool.map(_run, range(len(jobs)))
    finally:
        pool.shutdown(cancel_futures=True)
