"""Workers on a Dask cluster whose machines share a folder. See docs/deploy.md."""

import contextlib
import logging
import mmap
import os
import pickle
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from wikisense._core.extras import needing_extra
from wikisense._core.parallel.workers import Workers, local_workers
from wikisense.errors import ClusterError
from wikisense.version import VERSION

_Result = TypeVar("_Result")

_PATIENCE_SECONDS = 20
# A larger array goes to the workers once through the folder, rather than with every task.
_BYTES_SENT = 1 << 16
_ALIGNMENT = 64
# Two stages run at once, and each may feed one step from another.
_PARCELS_KEPT = 4


@contextlib.contextmanager
def workers_at(
    scheduler: str | None,
    most: int | None,
    read: Sequence[Path],
    scratch: Path | None = None,
) -> Iterator[Workers]:
    """A cluster's workers or, without a scheduler, this machine's.

    Each must see the paths in `read`, and the folder `scratch`, at the same place as we do.
    """
    if scheduler is None:
        with local_workers(most) as workers:
            yield workers
        return
    with _connected(scheduler) as client, _own_folder(scratch) as folder:
        with _explained(client, scheduler):
            _check_scheduler(client, scheduler)
            _check_workers(client, read, folder)
            threads = sum(client.nthreads().values())
        count = min(threads, most or threads)
        try:
            yield _Cluster(count, _Submitter(client), client, scheduler, folder)
        finally:
            # What they keep open would hold an old generation on disk.
            if client.status == "running":
                with contextlib.suppress(OSError):
                    client.run(_forget_parcels, on_error="ignore")


@contextlib.contextmanager
def _own_folder(scratch: Path | None) -> Iterator[Path | None]:
    """Newly named, so that a worker which sees it shares our `scratch`, not one of that name."""
    if scratch is None:
        yield None
        return
    for left_by_a_kill in scratch.glob("cluster-*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    (folder := scratch / f"cluster-{os.urandom(8).hex()}").mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True)
class _Cluster(Workers):
    client: Any = None
    address: str = ""
    scratch: Path | None = None

    def map(
        self, function: Callable[..., _Result], items: Iterable[Any], *shared: Any
    ) -> Iterator[_Result]:
        explained = _explained(self.client, self.address)
        with _packed((function, shared), self.scratch) as parcel, explained:
            yield from super().map(_run, items, parcel)


class _Submitter(Executor):
    """Dask's own executor reports a lost scheduler as if we had cancelled the task."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **_: Any) -> Future[Any]:
        # Dask would search the arguments for its own keys, and turn named tuples inside out.
        future: Future[Any] = self._client.submit(function, _Opaque(arguments), pure=False)
        return future


@dataclass(eq=False)
class _Opaque:
    __slots__ = ("arguments",)
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class _Parcel:
    """A function with the arguments that all its tasks share. Only arrays' bytes are on disk."""

    name: str
    pickled: bytes
    path: Path | None
    spans: list[tuple[int, int]]


@contextlib.contextmanager
def _packed(content: Any, scratch: Path | None) -> Iterator[_Parcel]:
    import cloudpickle

    name = os.urandom(8).hex()
    if scratch is None:
        yield _Parcel(name, cloudpickle.dumps(content), None, [])
        return
    path, spans = scratch / f"{name}.arrays", []
    try:
        with path.open("wb") as file:

            def is_sent(buffer: pickle.PickleBuffer) -> bool:
                if (raw := buffer.raw()).nbytes < _BYTES_SENT:
                    return True
                start = file.seek(-file.tell() % _ALIGNMENT, os.SEEK_CUR)
                spans.append((start, start + file.write(raw)))
                return False

            pickled = cloudpickle.dumps(content, 5, is_sent)
        yield _Parcel(name, pickled, path if spans else None, spans)
    finally:
        path.unlink(missing_ok=True)


# In a worker's process, the latest parcels, so that each is unpacked once.
_unpacked: dict[str, Any] = {}
_unpacking = threading.Lock()


def _run(task: _Opaque) -> Any:
    item, parcel = task.arguments
    with _unpacking:
        content = _unpacked.pop(parcel.name, None) or _unpack(parcel)
        _unpacked[parcel.name] = content
        for name in list(_unpacked)[:-_PARCELS_KEPT]:
            del _unpacked[name]
    function, shared = content
    return function(item, *shared)


def _unpack(parcel: _Parcel) -> Any:
    buffers = []
    if parcel.path:
        with parcel.path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        buffers = [content[start:end] for start, end in parcel.spans]
    return pickle.loads(parcel.pickled, buffers=buffers)


def _forget_parcels() -> None:
    with _unpacking:
        _unpacked.clear()


@contextlib.contextmanager
def _connected(address: str) -> Iterator[Any]:
    with needing_extra("dask", "Running on a cluster"):
        import dask.config
        from distributed import Client

    # We report what goes wrong ourselves, and a shard of XML is larger than Dask expects.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}):
        try:
            client = Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ClusterError(
                f"Cannot reach a Dask scheduler at {address!r}, given as tcp://HOST:PORT: {error}"
            ) from error
        with contextlib.closing(client):
            try:
                client.wait_for_workers(1, _PATIENCE_SECONDS)
            except TimeoutError as error:
                raise ClusterError(
                    f"The scheduler at {address} has no worker. Start one: dask worker {address}"
                ) from error
            yield client


def _check_scheduler(client: Any, address: str) -> None:
    """It unpickles each task before it hands it out."""
    try:
        client.run_on_scheduler(_seen, [])
    except (ImportError, AttributeError) as error:
        raise ClusterError(
            f"The scheduler at {address} needs wikisense {VERSION} as well: {error}."
        ) from error


def _check_workers(client: Any, read: Sequence[Path], own_folder: Path | None) -> None:
    paths = [*read, own_folder] if own_folder else list(read)
    for worker, seen in client.run(_seen, paths, on_error="return").items():
        if isinstance(seen, Exception):
            raise ClusterError(f"The worker {worker} cannot run wikisense: {seen}.")
        version, missing = seen
        if version != VERSION:
            raise ClusterError(f"The worker {worker} has wikisense {version}, not {VERSION}.")
        if missing:
            unseen = missing[0].parent if missing[0] == own_folder else missing[0]
            raise ClusterError(
                f"The worker {worker} cannot see {unseen}. Every machine needs the files at the "
                "same path, in a shared folder."
            )


def _seen(paths: list[Path]) -> tuple[str, list[Path]]:
    return VERSION, [path for path in paths if not path.exists()]


@contextlib.contextmanager
def _explained(client: Any, address: str) -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import FutureCancelledError
    from distributed.comm import CommClosedError

    try:
        yield
    except KilledWorker as error:
        raise ClusterError(
            f"Several workers of {address} died on one task, perhaps for lack of memory."
        ) from error
    except Exception as error:
        # A client without its scheduler fails in many ways.
        is_lost = isinstance(error, CommClosedError | FutureCancelledError)
        if client.status == "running" and not is_lost:
            raise
        raise ClusterError(f"The connection to the scheduler at {address} was lost.") from error
