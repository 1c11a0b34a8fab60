"""A Dask cluster as a pool."""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..messages.errors import UserError, require
from ..messages.values import Message, warn
from .pools import Pool

CONNECT_SECONDS = 5


@contextmanager
def cluster_pool(address: str, tell: Callable[[Message], None]) -> Iterator[Pool]:
    require("distributed", "dask", "--scheduler")
    from distributed import Client, KilledWorker
    from distributed.comm import CommClosedError

    for name in ("distributed", "distributed.client"):  # they log a traceback for each lost connection
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise UserError("run.no_scheduler", address=address, cause=str(error)) from None
    with client:
        try:
            yield Pool(client.get_executor(pure=False), remote=True, watch=_Watch(client, address, tell))
        except KilledWorker:
            raise UserError("run.dask_workers_killed") from None
        except Exception as error:  # Dask has many kinds for a lost scheduler
            lost = client.status != "running" or isinstance(error, CancelledError | CommClosedError)
            if isinstance(error, UserError) or not lost:
                raise
            raise UserError("run.scheduler_lost", address=address) from None


@dataclass
class _Watch:
    client: Any
    address: str
    tell: Callable[[Message], None]
    had_workers: bool = True

    def __call__(self) -> None:
        if self.client.status != "running":
            raise UserError("run.scheduler_lost", address=self.address)
        has_workers = bool(self.client.nthreads())
        if self.had_workers and not has_workers:  # on a shared cluster they may still be queueing
            self.tell(warn("run.no_workers", address=self.address))
        self.had_workers = has_workers
