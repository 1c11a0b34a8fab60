"""Where tasks run: in this process, in worker processes, or on a Dask cluster. The results are the same."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from numbers import Integral
from typing import Any
lazy from multiprocessing import Pipe

lazy import loky
lazy from threadpoolctl import threadpool_limits

from ..messages.errors import UserError

WAIT_SECONDS = 0.5
_ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Pool:
    executor: Executor | None = None
    size: int = 1
    remote: bool = False
    watch: Callable[[], None] | None = None  # called while nothing finishes

    def run(self, task: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Each item's number and result, as they finish. Workers begin at once, and this process only when asked."""
        if self.executor is None:
            return enumerate(map(task, items))
        return self._finished({self.executor.submit(task, item): number for number, item in enumerate(items)})

    def map(
        self, task: Callable[[Any], Any], items: Sequence[Any], report: Callable[[int, int], None] = lambda *_: None
    ) -> list[Any]:
        """The results in the items' order. `report` hears how many of how many have finished."""
        found = {}
        report(0, len(items))
        for number, result in self.run(task, items):
            found[number] = result
            report(len(found), len(items))
        return [found[number] for number in range(len(items))]

    def _finished(self, numbers: dict[Future, int]) -> Iterator[tuple[int, Any]]:
        while numbers:
            done, _ = wait(numbers, WAIT_SECONDS, FIRST_COMPLETED)  # Windows cannot interrupt an endless wait
            if not done and self.watch:
                self.watch()
            for future in done:
                yield numbers.pop(future), future.result()

    def preload(self, modules: Sequence[str]) -> None:
        """Have local workers import what they will need while this process is busy with something else."""
        if self.executor and not self.remote:
            for _ in range(self.size):
                self.executor.submit(_load, modules)


def _load(modules: Sequence[str]) -> None:
    for module in modules:
        import_module(module)


def collect_seldom() -> None:
    """Loading the libraries makes so many lasting objects that Python's usual sweeps cost a tenth of a second."""
    gc.set_threshold(100_000)


def use_one_thread() -> None:
    """Call before NumPy loads, which then starts no threads of its own."""
    os.environ.update(_ONE_THREAD)


def one_thread() -> Any:
    """Small matrices gain nothing from threads, and their number would change the rounding."""
    import scipy.linalg  # noqa: F401  # its BLAS must be loaded to be limited

    return threadpool_limits(1)


def _serve(lifeline: Any) -> None:
    """A worker leaves Ctrl-C to its parent, and exits when the parent does, even if that was killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Pool]:
    """`jobs` fresh processes; None or -1 means one for each core."""
    if jobs in (None, -1):
        jobs = loky.cpu_count()
    if not isinstance(jobs, Integral) or jobs < 1:
        raise UserError("run.bad_jobs", value=repr(jobs))
    size = min(int(jobs), 61)  # Windows cannot wait on more
    if size == 1:
        yield Pool()
        return
    lifeline, held = Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(size, initializer=_serve, initargs=(lifeline,), env=_ONE_THREAD)
    try:
        yield Pool(executor, size)
    except loky.BrokenProcessPool:
        raise UserError("run.worker_killed") from None
    finally:
        executor.shutdown(kill_workers=True)
        held.close()
