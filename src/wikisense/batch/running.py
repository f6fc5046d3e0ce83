"""Links a stream of documents in chunks, in order and in bounded memory."""

import contextlib
import gc
import multiprocessing
import os
import signal
import threading
import zlib
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import NamedTuple

from wikisense._core.parallel.cluster import workers_at
from wikisense._core.parallel.workers import Workers, worker_count
from wikisense.batch.task import Task
from wikisense.errors import WikisenseError
from wikisense.export.row_formats import Format, Row, id_type
from wikisense.files.documents import BadRecord, Document
from wikisense.wiki import Wiki

Records = list[Document | BadRecord]

_CHUNK_CHARACTERS, _CHUNK_RECORDS = 200_000, 1000
# Fewer chunks than this are linked before a process would have started.
_CHUNKS_WORTH_PROCESSES = 12


@dataclass(frozen=True)
class Tally:
    """What a batch has done so far."""

    records: int = 0
    bad: int = 0
    rows: int = 0
    checksum: int = 0  # of the records
    id_type: str = ""


class Linked(NamedTuple):
    """A chunk's rows are in `content` if the job has a format, and else in `rows`."""

    content: bytes
    rows: list[Row]
    bad: list[BadRecord]
    tally: Tally


@dataclass(frozen=True)
class Job:
    wiki: Wiki
    task: Task
    format: Format | None

    def link(self, chunk: tuple[Records, Tally]) -> Linked:
        """The result's tally counts the rows and bad records of this chunk alone."""
        rows, bad = self.task.rows_of_records(self.wiki, chunk[0])
        tally = replace(chunk[1], rows=len(rows), bad=len(bad))
        if self.format is None:
            return Linked(b"", rows, bad, tally)
        return Linked(self.format.encode(rows), [], bad, tally)


def link_records(
    job: Job,
    records: Iterable[Document | BadRecord],
    done: Tally,
    workers: int | None,
    scheduler: str | None = None,
) -> Generator[Linked, None, None]:
    """Each chunk's result, with the tally of the whole batch up to its end."""
    # A method that cannot be used stops the batch here, and is not blamed on its records.
    job.task.rows_of_text(job.wiki, "Ready", None)
    chunks = _chunks(records, done)
    results = (
        _here(job, chunks, workers)
        if scheduler is None
        else _on_cluster(job, chunks, workers, scheduler)
    )
    with contextlib.closing(results):
        for linked in results:
            own = linked.tally
            done = replace(own, rows=done.rows + own.rows, bad=done.bad + own.bad)
            yield linked._replace(tally=done)


def _here(
    job: Job, chunks: Iterator[tuple[Records, Tally]], workers: int | None
) -> Generator[Linked, None, None]:
    count = worker_count(workers)
    first = list(islice(chunks, _CHUNKS_WORTH_PROCESSES if count > 1 else 0))
    if len(first) < _CHUNKS_WORTH_PROCESSES:
        yield from map(job.link, chain(first, chunks))
        return
    with _processes(count, job) as pool:
        yield from pool.map(_link_in_process, chain(first, chunks))


def _on_cluster(
    job: Job, chunks: Iterator[tuple[Records, Tally]], workers: int | None, scheduler: str
) -> Generator[Linked, None, None]:
    with workers_at(scheduler, workers, [job.wiki.store.folder]) as pool:
        yield from pool.map(job.link, chunks)


def checksum_of(records: Iterable[Document | BadRecord], checksum: int = 0) -> int:
    for record in records:
        if isinstance(record, Document):
            checksum = zlib.crc32(ascii((record.id, record.extra)).encode(), checksum)
            checksum = zlib.crc32(record.text.encode(errors="replace"), checksum)
        else:
            checksum = zlib.crc32(b"bad", checksum)
    return checksum


def _chunks(
    records: Iterable[Document | BadRecord], done: Tally
) -> Iterator[tuple[Records, Tally]]:
    """The cuts depend on the records alone, so neither workers nor a resumption can move them."""
    remaining = iter(records)
    while chunk := list(_next_chunk(remaining)):
        done = Tally(
            done.records + len(chunk),
            checksum=checksum_of(chunk, done.checksum),
            id_type=id_type(done.id_type, (r.id for r in chunk if isinstance(r, Document))),
        )
        yield chunk, done


def _next_chunk(records: Iterator[Document | BadRecord]) -> Iterator[Document | BadRecord]:
    characters = 0
    for record in islice(records, _CHUNK_RECORDS):
        yield record
        characters += len(record.text) if isinstance(record, Document) else 0
        if characters >= _CHUNK_CHARACTERS:
            return


@contextlib.contextmanager
def _processes(count: int, job: Job) -> Iterator[Workers]:
    """Not threads: making and writing the results holds the GIL."""
    context = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(count, context, _start_process, (job,)) as executor:
            yield Workers(count, executor)
    except BrokenProcessPool as error:
        raise WikisenseError(
            "A worker was killed, perhaps for lack of memory. Try again with fewer --workers."
        ) from error


# In a worker's process, the job, so that the knowledge base is opened only once.
_own_job: Job


def _start_process(job: Job) -> None:
    global _own_job
    _own_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(1_000_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _link_in_process(chunk: tuple[Records, Tally]) -> Linked:
    return _own_job.link(chunk)
