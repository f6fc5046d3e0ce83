"""Indexing and query speed beside tantivy, bm25s and all-MiniLM-L6-v2, in CPU time on one thread.

    python -m benchmarks search.speed SIMPLE_KB [--documents 100000] [--rounds 3]

Needs tantivy, bm25s, and what blend_speed.py needs. Documents are the wiki's
paragraphs, and past those, halves of two paragraphs joined. Queries are TREC's questions.
All stem and leave out stop words. Only wikisense stores the texts, and bm25s writes nothing.
Each keeps its best round, in which wikisense has met the queries' words before.
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bm25s
import Stemmer
import tantivy

import wikisense
from benchmarks.relatedness.blend_speed import MiniLM
from wikisense.search.options import IndexOptions
from wikisense.text.lang import stop_words

STOPS = stop_words("en").strings.texts()
EMBEDDED = 256


def documents(wiki: wikisense.Wiki, count: int) -> list[str]:
    pages, rng = wiki.store.pages, random.Random(0)
    texts = pages.bodies(range(pages.article_count)).texts(wiki.store.counted).texts()
    found = [line for text in texts for line in text.split("\n") if len(line) > 200]
    rng.shuffle(found)
    while len(found) < count:
        first, second = rng.choice(found).split(), rng.choice(found).split()
        found.append(" ".join(first[: len(first) // 2] + second[len(second) // 2 :]))
    return found[:count]


class Tantivy:
    def __init__(self, texts: list[str], folder: str) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("text", tokenizer_name="own", index_option="freq")
        self.schema, kinds = builder.build(), tantivy.Filter
        analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
        for step in (kinds.lowercase(), kinds.custom_stopword(STOPS), kinds.stemmer("english")):
            analyzer = analyzer.filter(step)
        self.index = tantivy.Index(self.schema, tempfile.mkdtemp(dir=folder))
        self.index.register_tokenizer("own", analyzer.build())
        writer = self.index.writer(1_000_000_000, 1)
        for text in texts:
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()
        self.index.reload()

    def search(self, queries: list[str]) -> list[Any]:
        searcher, parse = self.index.searcher(), self.index.parse_query
        return [searcher.search(parse(q, ["text"]), 10, count=False).hits for q in queries]


class Bm25s:
    def __init__(self, texts: list[str]) -> None:
        self.index, self.stemmer = bm25s.BM25(backend="numba"), Stemmer.Stemmer("english")
        self.index.index(self.tokens(texts), show_progress=False)

    def tokens(self, texts: list[str]) -> Any:
        return bm25s.tokenize(texts, stopwords=STOPS, stemmer=self.stemmer, show_progress=False)

    def search(self, queries: list[str]) -> Any:
        return self.index.retrieve(self.tokens(queries), k=10, show_progress=False, n_threads=1)[0]


def best_times(jobs: dict[str, Callable[[], Any]], rounds: int) -> tuple[dict, dict]:
    """Each job's least time, and its last result."""
    times, results = dict.fromkeys(jobs, float("inf")), {}
    for _ in range(rounds):
        for name, job in jobs.items():
            results.pop(name, None)
            start = time.process_time()
            results[name] = job()
            times[name] = min(times[name], time.process_time() - start)
    return times, results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    wiki, embed = wikisense.open(arguments.kb), MiniLM("onnx/model.onnx").vectors
    texts = documents(wiki, arguments.documents)
    docs = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    lines = Path(os.environ["WIKISENSE_DATA"], "eval/qa/curated-trec/train.jsonl").read_text()
    questions = [json.loads(line)["question"].lower() for line in lines.splitlines()]
    queries = ["".join(c if c.isalnum() else " " for c in question) for question in questions]
    with tempfile.TemporaryDirectory() as folder:
        wiki.index(docs[:200], f"{folder}/warm")
        Bm25s(texts[:200])
        plain = IndexOptions(vectors=False)
        jobs = {
            "tantivy": lambda: Tantivy(texts, folder),
            "bm25s": lambda: Bm25s(texts),
            "bm25": lambda: wiki.index(docs, f"{folder}/bm25", options=plain, replace=True),
            "fused": lambda: wiki.index(docs, f"{folder}/fused", replace=True),
            "MiniLM": lambda: embed(texts[:EMBEDDED]),
        }
        times, made = best_times(jobs, arguments.rounds)
        times["MiniLM"] *= len(texts) / EMBEDDED
        print(f"{len(texts):,} documents, {sum(map(len, texts)) / 1e6:.0f} MB; documents a second:")
        for name, seconds in times.items():
            print(f"  {name:32}{len(texts) / seconds:12,.0f}")
        index = made["fused"]
        jobs = {
            "tantivy": lambda: made["tantivy"].search(queries),
            "bm25s, batch": lambda: made["bm25s"].search(queries),
            "bm25s, singly": lambda: [made["bm25s"].search([query]) for query in queries],
        }
        for m in ("bm25", "fused"):
            jobs[f"{m}, batch"] = lambda m=m: [ids for ids, _ in index.rank(queries, 10, m)]
            jobs[f"{m}, singly"] = lambda m=m: [index.search(query, 10, m) for query in queries]
        jobs["bm25, singly with snippets"] = lambda: [
            [hit.snippet for hit in index.search(query, 10, "bm25")] for query in queries
        ]
        times, found = best_times(jobs, max(arguments.rounds, 3) + 1)
        print("microseconds a query, top 10:")
        for name, seconds in times.items():
            assert sum(len(hits) > 0 for hits in found[name]) > 0.9 * len(queries), name
            print(f"  {name:32}{seconds / len(queries) * 1e6:12,.0f}")


if __name__ == "__main__":
    main()
