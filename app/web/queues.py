"""Requests of one kind wait together, and are served as a batch in one thread.

Nothing waits for a batch to fill: it is whatever arrived while the one before was being served.
"""

import asyncio
from collections import deque
from collections.abc import Hashable

from fastapi.concurrency import run_in_threadpool

from app.services.room import Visit, serve
from app.store.engine import Database

# Larger batches would save little more, and keep the first reply and the study's lock waiting.
_BATCH = 50

_Waiting = deque[tuple[Visit, asyncio.Event]]


class Queues:
    def __init__(self, database: Database, lane: asyncio.Semaphore) -> None:
        self._database, self._lane = database, lane
        self._queues: dict[Hashable, tuple[_Waiting, asyncio.Task[None]]] = {}

    async def settle(self, name: Hashable, visit: Visit, *, changes: bool) -> None:
        """Returns when the visit has its result or error, and any change has been committed."""
        key, served = (name, changes), asyncio.Event()
        if key not in self._queues:
            waiting: _Waiting = deque()
            self._queues[key] = waiting, asyncio.create_task(self._drain(key, waiting, changes))
        self._queues[key][0].append((visit, served))
        await served.wait()

    async def _drain(self, key: Hashable, waiting: _Waiting, changes: bool) -> None:
        try:
            while waiting:
                async with self._lane:
                    batch = dict(waiting.popleft() for _ in range(min(len(waiting), _BATCH)))
                    try:
                        await run_in_threadpool(self._serve, list(batch), changes)
                    except Exception as error:
                        for visit in batch:
                            visit.error = error
                for served in batch.values():
                    served.set()
        finally:
            del self._queues[key]

    def _serve(self, visits: list[Visit], changes: bool) -> None:
        with self._database() as db:
            serve(db, visits, changes=changes)
