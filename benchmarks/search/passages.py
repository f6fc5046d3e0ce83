"""How well the wiki's own search finds an article, and `passages` the answer to a question.

    python -m benchmarks search.passages SIMPLE_KB LINKED_KB

The questions are curated TREC's test split. The other queries are made from articles as those
that the weights were fitted on, with another seed.
"""

import sys
import time
from collections import defaultdict

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.search.wiki_fitting import read_questions, wiki_queries

DEPTHS = (1, 5, 20)
TIMED = 100


def report_passages(wiki: wikisense.Wiki) -> None:
    ranks, questions = [], read_questions(data_folder() / "eval/qa/curated-trec/test.jsonl")
    for question, answer in questions:
        hits = wiki.passages(question, max(DEPTHS))
        ranks.append(next((n for n, hit in enumerate(hits, 1) if answer.search(hit.text)), np.inf))
    print("passages" + "".join(f"  top {k}: {np.mean(np.array(ranks) <= k):.3f}" for k in DEPTHS))
    for call in (wiki.passages, wiki.search):
        start = time.process_time()
        for question, _ in questions[:TIMED]:
            call(question)
        print(f"{call.__name__}: {(time.process_time() - start) / TIMED * 1000:.1f} ms a call")


def report_articles(wiki: wikisense.Wiki, linked: wikisense.Wiki) -> None:
    found = defaultdict(list)
    for kind, query, article in wiki_queries(wiki.store, linked.store, 200, seed=1):
        title = wiki.store.pages.titles.strings.text(article)
        runs = (wiki.search(query, 3, method) for method in ("bm25", "fused"))
        found[kind].append([title in [hit.id for hit in hits] for hits in runs])
    for kind, rows in found.items():
        lexical, fused = np.mean(rows, axis=0)
        print(f"{kind:10} {len(rows):4} in the top 3: bm25 {lexical:.2f}, fused {fused:.2f}")


def main() -> None:
    wikis = [wikisense.open(path) for path in sys.argv[1:]]
    for wiki in wikis:
        print(wiki)
        report_passages(wiki)
        report_articles(wiki, wikis[-1])


if __name__ == "__main__":
    main()
