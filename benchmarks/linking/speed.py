"""CPU time of `link` and `entities` on one sentence, and of `link_many`, beside spaCy's NER alone.

    WIKISENSE_DATA=... python -m benchmarks linking.speed KB

It needs spaCy and `en_core_web_sm`. Any knowledge base will do. The texts are news, and the wiki's
own articles, which have its names. Rivals take turns, and each keeps its best round.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import spacy

import wikisense
from benchmarks.timing import best_of, data_folder
from wikisense.linking.evaluation.datasets import read_labelled
from wikisense.text.sentences import sentences

WORDS = range(18, 23)
ARTICLES, ARTICLE_BYTES = 150, 1500


def cpu_seconds(call: Callable[..., object], arguments: Iterable[object]) -> float:
    started = time.process_time()
    for argument in arguments:
        call(argument)
    return time.process_time() - started


def compare(
    label: str, calls: dict[str, Callable[..., object]], arguments: Sequence[object], rounds: int
) -> None:
    """The first call is the rival."""
    timed = {name: partial(cpu_seconds, call, arguments) for name, call in calls.items()}
    seconds = best_of(rounds + 1, timed)
    rival = next(iter(seconds.values()))
    for name, taken in seconds.items():
        print(f"{label:42}{name:11}{1000 * taken / len(arguments):9.2f} ms{rival / taken:6.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--model", default="en_core_web_sm", help="spaCy's, by name or folder")
    parser.add_argument("--sentences", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    wiki, ner = wikisense.open(arguments.kb), spacy.load(arguments.model, enable=["ner"])
    pages = wiki.store.pages
    articles = np.random.default_rng(0).integers(pages.article_count, size=ARTICLES).tolist()
    news = read_labelled(data_folder() / "eval/entity-linking/news-fair")
    corpora = {
        "news": [text.text for text in news],
        "articles": [pages.text(article, ARTICLE_BYTES) for article in articles],
    }
    single = {"spaCy": lambda text: ner(text).ents, "link": wiki.link, "entities": wiki.entities}
    many = {
        "spaCy": lambda texts: [doc.ents for doc in ner.pipe(texts)],
        "link_many": wiki.link_many,
    }
    for name, texts in corpora.items():
        every = (text[start:end] for text in texts for start, end in sentences(text))
        short = [text for text in every if len(text.split()) in WORDS][: arguments.sentences]
        compare(f"{name}: each of {len(short)} sentences", single, short, arguments.rounds)
        words = sum(len(text.split()) for text in texts)
        compare(f"{name}: {len(texts)} texts, {words:,} words", many, [texts], 1)

    titles = pages.titles.strings.texts_of(np.array(articles))
    surnames = Counter(title.split()[-1] for title in titles if " " in title and title[-1] != ")")
    for label, call, asked in (
        (
            "senses of titles' last words",
            wiki.senses,
            [word for word, _ in surnames.most_common(20)],
        ),
        (
            "lookup of titles with a letter dropped",
            wiki.lookup,
            [t[:2] + t[3:] for t in titles[:20]],
        ),
    ):
        call(asked[0])
        each = [1000 * cpu_seconds(call, [one]) for one in asked]
        print(f"{label:42}median {np.median(each):.1f} ms, slowest {max(each):.1f} ms")


if __name__ == "__main__":
    main()
