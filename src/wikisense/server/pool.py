"""The worker processes and their one queue. Processes, since much of a short request is Python.

No library's pool fits. ProcessPoolExecutor and loky fail every job when one worker dies. Pebble
does not, but it cannot say which workers are warm, stops for good if a worker fails to start, and
kills the worker of a cancelled job at once.
"""

import asyncio
import contextlib
import logging
import os
import pickle
import sys
from collections.abc import AsyncIterator
from typing import Any

from wikisense import limits
from wikisense.dispatch.served import Served
from wikisense.errors import InputError, WikisenseError
from wikisense.server.messages import LENGTH, Reply, WorkerJob, error_reply, frame
from wikisense.server.options import KEY_VARIABLE

# A job whose client has left gets this long to finish, since a new worker takes seconds to warm.
_ABANDONED_SECONDS = 5
_RETRY_SECONDS = 5
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_START = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from wikisense.server.worker import main; main(is_first=sys.argv[1] == '0')"
)
_ENDED = (asyncio.IncompleteReadError, ConnectionError)

_log = logging.getLogger(__name__)


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self.process, self._jobs, self._replies = process, process.stdin, process.stdout

    async def exchange(self, message: object) -> Any:
        if self._jobs.is_closing():
            raise BrokenPipeError
        self._jobs.write(frame(message))
        header = await self._replies.readexactly(LENGTH.size)
        return pickle.loads(await self._replies.readexactly(*LENGTH.unpack(header)))


@contextlib.asynccontextmanager
async def _worker(number: int) -> AsyncIterator[_Worker]:
    environment = _ONE_THREAD | {k: v for k, v in os.environ.items() if k != KEY_VARIABLE}
    pipe = asyncio.subprocess.PIPE
    command = sys.executable, "-P", "-c", _START, str(number), *sys.path
    process = await asyncio.create_subprocess_exec(
        *command,
        stdin=pipe,
        stdout=pipe,
        env=environment,
        limit=limits.MEGABYTE,
        start_new_session=True,
    )
    try:
        yield _Worker(process)
    finally:
        # A worker only reads, so it has nothing to save.
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


class Pool:
    def __init__(self, served: Served, count: int) -> None:
        try:
            frame(served)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise InputError(
                f"The wiki cannot be sent to the server's workers: {error}. Give its encoder by "
                "name, or as a function that they can import."
            ) from None
        self._served, self._count = served, count
        self.features: dict[str, str | None] = {}
        self.ready = 0
        self._waiting: dict[asyncio.Future[Reply], WorkerJob] = {}
        self._arrived = asyncio.Event()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Entered once every worker is warm."""
        warmed = [asyncio.Future[None]() for _ in range(self._count)]
        tasks = [asyncio.create_task(self._keep(n, future)) for n, future in enumerate(warmed)]
        try:
            await asyncio.gather(*warmed)
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def submit(self, job: WorkerJob) -> asyncio.Future[Reply]:
        """Cancelling the future gives up the job's place."""
        reply = asyncio.get_running_loop().create_future()
        self._waiting[reply] = job
        reply.add_done_callback(lambda done: self._waiting.pop(done, None))
        self._arrived.set()
        return reply

    async def _keep(self, number: int, warmed: asyncio.Future[None]) -> None:
        """Keeps one worker alive. Only a failure to start the first time ends the server."""
        while True:
            try:
                async with _worker(number) as worker:
                    await self._warm(worker)
                    if not warmed.done():
                        warmed.set_result(None)
                    await self._feed(worker)
            except (WikisenseError, OSError) as error:
                if not warmed.done():
                    warmed.set_exception(error)
                    return
                _log.warning("A worker could not be replaced: %s", error)
                if not self.ready:
                    self._turn_away(error_reply(503, f"No worker can be started: {error}"))
                await asyncio.sleep(_RETRY_SECONDS)

    def _turn_away(self, outcome: Reply) -> None:
        for reply in self._waiting:
            if not reply.done():
                reply.set_result(outcome)

    async def _warm(self, worker: _Worker) -> None:
        try:
            outcome = await worker.exchange(self._served)
        except _ENDED:
            status = await worker.process.wait()
            raise WikisenseError(f"A worker ended while starting, with status {status}.") from None
        if isinstance(outcome, WikisenseError):
            raise outcome
        self.features = outcome

    async def _feed(self, worker: _Worker) -> None:
        """Returns when the worker has to be replaced."""
        ended = asyncio.ensure_future(worker.process.wait())
        ended.add_done_callback(lambda _: self._arrived.set())
        self.ready += 1
        try:
            while not ended.done():
                if not self._waiting:
                    self._arrived.clear()
                    await self._arrived.wait()
                elif not await self._run_next(worker):
                    return
            _log.warning("A worker ended with status %s. Starting another.", ended.result())
        finally:
            self.ready -= 1

    async def _run_next(self, worker: _Worker) -> bool:
        """Runs the oldest job, and says whether the worker is fit for another."""
        reply = next(iter(self._waiting))
        job = self._waiting.pop(reply)
        if reply.done():
            return True
        deadline, is_running, is_fit = asyncio.timeout(limits.REQUEST_SECONDS), True, False

        def hurry(_: object) -> None:
            if is_running and not deadline.expired():
                deadline.reschedule(asyncio.get_running_loop().time() + _ABANDONED_SECONDS)

        reply.add_done_callback(hurry)
        try:
            async with deadline:
                outcome, is_fit = await worker.exchange(job), True
        except TimeoutError:
            limit = limits.REQUEST_SECONDS
            outcome = error_reply(413, f"The request took more than the limit of {limit} seconds.")
        except _ENDED:
            _log.warning("A worker ended during a request for %s. Starting another.", job.route)
            outcome = error_reply(500, "The worker ended during this request; memory may be short.")
        finally:
            is_running = False
        if not reply.done():
            reply.set_result(outcome)
        return is_fit
