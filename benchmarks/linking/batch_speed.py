"""Words a second of a linking batch, in one thread, in several threads, and in processes.

    python -m benchmarks linking.batch_speed KB [--workers N] [--method NAME]

The documents are the openings of the knowledge base's own articles. Times are by the clock, so the
machine must be idle, and they include starting the processes.
"""

import argparse
import time

import wikisense
from wikisense._core.parallel.workers import local_workers
from wikisense.batch.linking import Linking
from wikisense.batch.running import Job, Tally, link_records
from wikisense.export.row_formats import Format
from wikisense.files.documents import Document

CHARACTERS, CHUNK = 4000, 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--documents", type=int, default=5000)
    parser.add_argument("--method")
    arguments = parser.parse_args()
    wiki, linking, count = (
        wikisense.open(arguments.kb),
        Linking(arguments.method),
        arguments.workers,
    )
    pages = wiki.store.pages
    texts = (
        pages.body_blocks.raw(article)[: pages.articles.text_lengths[article]].decode()
        for article in range(min(arguments.documents, pages.article_count))
    )
    documents = [Document(n, text[:CHARACTERS], None, "", n) for n, text in enumerate(texts)]
    job = Job(wiki, linking, Format("jsonl", ("id", *linking.columns)))
    chunks = [(documents[at : at + CHUNK], Tally()) for at in range(0, len(documents), CHUNK)]

    def in_threads() -> int:
        with local_workers(count) as pool:
            return sum(len(linked.content) for linked in pool.map(job.link, chunks))

    def in_processes(workers: int) -> int:
        return sum(len(linked.content) for linked in link_records(job, documents, Tally(), workers))

    ways = {
        "one thread": lambda: in_processes(1),
        f"{count} threads": in_threads,
        f"{count} processes": lambda: in_processes(count),
    }
    job.link(chunks[0])
    seconds = {name: [] for name in ways}
    for _ in range(3):
        for name, way in ways.items():
            started = time.perf_counter()
            way()
            seconds[name].append(time.perf_counter() - started)
    words = sum(len(document.text.split()) for document in documents)
    for name, times in seconds.items():
        print(f"{name:14}{words / min(times):12,.0f} words a second")


if __name__ == "__main__":
    main()
