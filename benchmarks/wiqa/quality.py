"""Snippets on Linked: quality against plain search, novelty across languages, and time.

    python -m benchmarks wiqa.quality LINKED_KB [--spanish KB] [--pool FILE.csv]

The topics are ten people, ten organisations and ten places, as WiQA's were, drawn with a fixed
seed from the articles that 20 or more others link to in running text. The short topics are five
more of each kind whose articles have under 5,000 bytes of text. Topics of the other two seeds were
seen in development, and are left out. The judgements in judgements.csv are model-labelled:
a sentence is good if it states a fact of the topic itself that is worth adding, that the article
lacks, and that can be understood given the title of its page.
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
from wikisense.wiqa.prose import read_prose
from wikisense.wiqa.topic import Topic

JUDGEMENTS = Path(__file__).with_name("judgements.csv")
TYPES = ("PER", "ORG", "LOC")
FEWEST_INLINKS = 20
SHORT_BYTES = 5000
DEVELOPMENT_SEED, DEVELOPMENT_DRAWS, VALIDATION_SEED, TEST_SEED = 1, 100, 2006, 2007


def inlinks(store: Store) -> Array:
    incoming = store.links.incoming
    is_content = incoming.values & 1 << LinkKind.CONTENT
    return np.bincount(incoming.entry_rows(), is_content)[: store.pages.article_count]


def drawn(store: Store) -> list[list[str]]:
    """The test topics, and the short ones."""
    eligible = np.flatnonzero(
        (inlinks(store) >= FEWEST_INLINKS) & (store.pages.articles.flags == 0)
    )
    seen = np.random.default_rng(DEVELOPMENT_SEED).permutation(eligible)[:DEVELOPMENT_DRAWS]
    fresh = np.setdiff1d(eligible, seen)
    fresh = np.setdiff1d(fresh, of_each_type(store, fresh, VALIDATION_SEED, 10))
    tested = of_each_type(store, fresh, TEST_SEED, 10)
    short = np.setdiff1d(fresh[store.pages.articles.text_lengths[fresh] < SHORT_BYTES], tested)
    short = of_each_type(store, short, TEST_SEED, 5)
    return [store.pages.titles.strings.texts_of(pages) for pages in (tested, short)]


def of_each_type(store: Store, articles: Array, seed: int, count: int) -> Array:
    shuffled = np.random.default_rng(seed).permutation(articles)
    kinds = np.array(types_of(store, shuffled))
    return np.concatenate([shuffled[kinds == kind][:count] for kind in TYPES])


def quality(wiki: Wiki, topics: list[str], short: list[str], pool: Path | None) -> None:
    judged = evaluation.read_judgements([JUDGEMENTS] if JUDGEMENTS.exists() else [], wiki)
    runs = {
        method: evaluation.run_of(wiki, method, topics + short) for method in evaluation.METHODS
    }
    if pool:
        evaluation.check_pool_name(pool)
        evaluation.write_pool(
            pool, list(runs.values()), evaluation.Judgements(topics + short, judged.verdicts)
        )
    print(f"{'':9}{'topics':8}{'yield':>6}{'MRR':>6}{'P@10':>6}{'returned':>10}{'unjudged':>10}")
    typed = {kind: [t for t in topics if wiki.entity_type(t) == kind] for kind in TYPES}
    for method, run in runs.items():
        for kind, some in {"all": topics, **typed, "short": short}.items():
            s = evaluation.score_run(method, {topic: run[topic] for topic in some}, judged)
            figures = f"{s.mean_yield:6.2f}{s.mrr:6.2f}{s.p_10:6.2f}{s.returned:10}{s.unjudged:10}"
            print(f"{method:9}{kind:8}{figures}")


def speed(wiki: Wiki, topics: list[str]) -> None:
    def seconds(title: str) -> float:
        started = time.process_time()
        wiki.snippets(title)
        return time.process_time() - started

    hub = wiki.store.pages.titles.strings.text(int(inlinks(wiki.store).argmax()))
    *times, most = (min(seconds(title) for _ in range(3)) for title in [*topics, hub])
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
    arguments = parser.parse_args()
    wiki = wikisense.open(arguments.kb)
    topics, short = drawn(wiki.store)
    quality(wiki, topics, short, arguments.pool)
    speed(wiki, topics)
    if arguments.spanish:
        across(wiki, wikisense.open(arguments.spanish), topics)


if __name__ == "__main__":
    main()
