"""Snippets on Linked: quality against the baselines, novelty across languages, and time.

    python -m benchmarks wiqa.quality LINKED_KB --pool NEW.csv [--seed N] [--without TITLES.txt]
    python -m benchmarks wiqa.quality LINKED_KB --judgements FILLED.csv [--spanish KB]

The first command draws ten people, ten organisations and ten places, as WiQA's topics were, from
the articles that 20 or more others link to in running text, and pools all the methods' sentences.
The second scores them. Add `--encoder MODEL` to both. A sentence is good if it states a fact of the
topic itself that is worth adding, that the article lacks, and that can be understood given the
title of its page.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import wikisense
from wikisense import Wiki
from wikisense._core.arrays import Array
from wikisense.store.generation import Store
from wikisense.store.types import types_of
from wikisense.wikitext.scanned import LinkKind
from wikisense.wiqa import cross_lingual, evaluation, novelty
from wikisense.wiqa.evaluation import SourcedSentence
from wikisense.wiqa.prose import read_prose
from wikisense.wiqa.snippets import THRESHOLD
from wikisense.wiqa.topic import Topic

TYPES = ("PER", "ORG", "LOC")
FEWEST_INLINKS, TOPICS_OF_A_TYPE = 20, 10


def inlinks(store: Store) -> Array:
    incoming = store.links.incoming
    is_content = incoming.values & 1 << LinkKind.CONTENT
    return np.bincount(incoming.entry_rows(), is_content)[: store.pages.article_count]


def drawn(store: Store, seed: int, without: list[str]) -> list[str]:
    is_eligible = (inlinks(store) >= FEWEST_INLINKS) & (store.pages.articles.flags == 0)
    fresh = np.setdiff1d(np.flatnonzero(is_eligible), [store.find_title(t) for t in without])
    shuffled = np.random.default_rng(seed).permutation(fresh)
    kinds = np.array(types_of(store, shuffled))
    pages = np.concatenate([shuffled[kinds == kind][:TOPICS_OF_A_TYPE] for kind in TYPES])
    return store.pages.titles.strings.texts_of(pages)


def runs_of(wiki: Wiki, encoded: Wiki | None, topics: list[str]) -> dict[str, evaluation.Run]:
    runs = {method: evaluation.run_of(wiki, method, topics) for method in ("search", "wiqa")}
    for name, each in {"default": wiki, "encoder": encoded}.items():
        if each is not None:
            found = {topic: each.snippets(topic, threshold=0) for topic in topics}
            for label, least in ((name, THRESHOLD), (f"{name}, 0.3", 0.3), (f"{name}, 0", 0)):
                runs[label] = {
                    topic: [SourcedSentence(s.title, s.text) for s in own if s.score >= least]
                    for topic, own in found.items()
                }
    return runs


def quality(runs: dict[str, evaluation.Run], judged: evaluation.Judgements) -> None:
    print(f"{'':18}precision (95%)     returned  good   MRR  unjudged")
    for method, run in runs.items():
        each = [evaluation.score_run(method, {t: found}, judged) for t, found in run.items()]
        counts = np.array([(s.mean_yield, s.returned) for s in each])
        draws = np.random.default_rng(0).integers(len(each), size=(2000, len(each)))
        good, returned = counts[draws].sum(axis=1).T
        low, high = np.percentile(good / returned, [2.5, 97.5])
        s = evaluation.score_run(method, run, judged)
        print(
            f"{method:18}{s.precision:.2f} ({low:.2f} to {high:.2f}){s.returned / s.topics:9.1f}"
            f"{s.mean_yield:6.2f}{s.mrr:6.2f}{s.unjudged:10}"
        )


def speed(wiki: Wiki, topics: list[str]) -> None:
    def seconds(title: str) -> float:
        started = time.process_time()
        wiki.snippets(title)
        return time.process_time() - started

    hub = wiki.store.pages.titles.strings.text(int(inlinks(wiki.store).argmax()))
    *times, most = (min(seconds(title) for _ in range(2)) for title in [*topics, hub])
    print(f"CPU seconds a topic: median {np.median(times):.2f}; {hub}, most linked: {most:.2f}")


def across(wiki: Wiki, spanish: Wiki, topics: list[str]) -> None:
    """A Spanish article's first sentence is seldom new to the English one, and is to any other."""
    store, cases = wiki.store, []
    for title in topics:
        own = Topic.titled(store, title)
        if "es" not in store.languages.of_article(own.page):
            continue
        topic = cross_lingual.topic_across(own, spanish.store)
        if topic.has_article:
            first = read_prose(spanish.store, np.array([topic.page])).definitions.texts()
            cases.append((own, topic, first, novelty.statements(store, own.page)))
    for name, shift in (("its own", 0), ("another", 1)):
        novelties = [
            cross_lingual.novelty_across(own, topic, first, cases[at - shift][3])[0]
            for at, (own, topic, first, _) in enumerate(cases)
        ]
        print(
            f"Novelty of {len(cases)} first sentences to {name} article: {np.mean(novelties):.2f}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--spanish", metavar="KB")
    parser.add_argument("--pool", type=Path, help="write the unjudged sentences here")
    parser.add_argument("--judgements", type=Path, nargs="*", default=[])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", type=Path, help="titles not to draw, one a line")
    parser.add_argument("--encoder", metavar="MODEL")
    given = parser.parse_args()
    wiki = wikisense.open(given.kb)
    judged = evaluation.read_judgements(given.judgements, wiki)
    seen = given.without.read_text("utf-8").splitlines() if given.without else []
    topics = judged.topics or drawn(wiki.store, given.seed, seen)
    runs = runs_of(wiki, given.encoder and wiki.with_encoder(given.encoder), topics)
    if given.pool:
        evaluation.check_pool_name(given.pool)
        wanted = evaluation.Judgements(topics, judged.verdicts)
        evaluation.write_pool(given.pool, list(runs.values()), wanted)
    if judged.verdicts:
        quality(runs, judged)
    speed(wiki, topics)
    if given.spanish:
        across(wiki, wikisense.open(given.spanish), topics)


if __name__ == "__main__":
    main()
