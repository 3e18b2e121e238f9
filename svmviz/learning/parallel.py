"""Spreads a long job of many fits over the cores. Other processes do the work, so it cannot hold up the window."""

import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from contextvars import ContextVar, copy_context
from itertools import islice
from typing import Any, TypeVar

from svmviz.learning.progress import Cancelled, as_substep, checkpoint, watched_by
from svmviz.learning.threads import use_one_blas_thread

# Each may need a gigabyte for the largest fits.
MOST_PROCESSES = 4
# Starting them takes about as long as this, so a job that is over sooner never does.
PATIENCE = 0.3

Item = TypeVar("Item")

_processes = 0
_stopped = threading.Event()
# A job inside another's task leaves the cores to that one.
_within_job = ContextVar("within_job", default=False)


def use_all_cores() -> None:
    """A new process imports the main module again, so only svmviz's own entry point may call this."""
    global _processes
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    _processes = min(cores, MOST_PROCESSES)
    # After Ctrl+C a process of Python's own tidies up the locks, and would warn the user that it did.
    sys.warnoptions.append("ignore:resource_tracker")


def in_parallel(work: Callable[..., Iterable[Item]], tasks: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Item]]:
    """All that `work(*task)` yields, with the task's position. This thread begins, and others may take over."""
    job = _Job(work, tasks)

    def meanwhile() -> float:
        job.hand_out(keeping=1)
        return job.done / len(tasks)

    try:
        while job.waiting or job.running:
            job.hand_out(keeping=0)
            checkpoint(job.done / len(tasks))
            if job.waiting and not job.has_helpers:
                index = job.waiting.popleft()
                items = iter(work(*tasks[index]))
                while True:
                    with as_substep(meanwhile):
                        found = copy_context().run(_next_within_job, items)
                    if not found:
                        break
                    yield index, found[0]
                job.done += 1
            else:
                yield from job.finished()
    finally:
        job.close()


def _next_within_job(items: Iterator[Item]) -> list[Item]:
    _within_job.set(True)
    checkpoint()
    return list(islice(items, 1))


class _Job:
    def __init__(self, work: Callable[..., Iterable[Any]], tasks: Sequence[tuple[Any, ...]]) -> None:
        self._work, self._tasks, self._began = work, tasks, time.perf_counter()
        self.waiting, self.done = deque(range(len(tasks))), 0
        self.running: dict[Future[list[Any]], int] = {}
        self._pool: ProcessPoolExecutor | None = None
        self._is_broken = _processes < 2 or _within_job.get()

    @property
    def has_helpers(self) -> bool:
        return self._pool is not None and not self._is_broken

    def hand_out(self, keeping: int) -> None:
        """`keeping` cores are left to this process."""
        if self._is_broken or not self.waiting or time.perf_counter() - self._began < PATIENCE:
            return
        try:
            if self._pool is None:
                self._far_end, self._lifeline = multiprocessing.Pipe(duplex=False)
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(_processes, context, _begin, (self._far_end,))
            while self.waiting and sum(not future.done() for future in self.running) < _processes - keeping:
                future = self._pool.submit(_listed, self._work, self._tasks[self.waiting[0]])
                self.running[future] = self.waiting.popleft()
        except (BrokenProcessPool, OSError):
            self._is_broken = True

    def finished(self) -> Iterator[tuple[int, Any]]:
        for future in wait(self.running, 0.05, FIRST_COMPLETED).done:
            index = self.running.pop(future)
            if isinstance(future.exception(), BrokenProcessPool):  # as when memory ran out; this thread tries alone
                self._is_broken = True
                self.waiting.append(index)
            else:
                self.done += 1
                yield from ((index, item) for item in future.result())

    def close(self) -> None:
        if self._pool:
            self._lifeline.close()
            self._pool.shutdown(cancel_futures=True)


def _begin(lifeline: Any) -> None:
    """Its work stops when the job does, and the process ends with its parent at the latest."""

    def follow() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _stopped.set()
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=follow, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)


def _listed(work: Callable[..., Iterable[Item]], task: tuple[Any, ...]) -> list[Item]:
    def watch(_: float | None) -> None:
        if _stopped.is_set():
            raise Cancelled

    use_one_blas_thread()
    with watched_by(watch):
        return list(work(*task))
