"""Accuracy of `classify`, alone and with an encoder, beside the encoder alone.

    python -m benchmarks relatedness.classification KB... [--encoder MODEL]

The short texts are in short_texts.toml. The articles are first paragraphs from Wikispeedia, under
its subjects; only those that the knowledge base lacks count. The settings of `classify` were
chosen on the other half of Wikispeedia's titles.
"""

import argparse
import functools
import tomllib
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.ml.vectors import unit_rows

Labels = dict[str, list[str]]

SUBJECTS = {
    "music": [
        "Musical Instruments",
        "Musical genres styles eras and events",
        "Performers and composers",
    ],
    "religion": [
        "Religious movements traditions and organizations",
        "Religious figures and leaders",
        "Religious texts",
    ],
    "sport": ["Sports", "Sports teams", "Sports events", "Sports and games people"],
    "war": ["Military History and War", "World War II"],
    "animals": ["Birds", "Mammals", "Insects Reptiles and Fish"],
    "chemistry": ["Chemical elements", "Chemical compounds"],
    "astronomy": ["Space Astronomy", "The Planets"],
    "mathematics": ["Mathematics"],
    "computing": ["Software", "Computer Programming", "Websites and the Internet"],
    "medicine": ["Health and medicine"],
    "food": ["Food and agriculture", "Drink"],
    "economics": ["Economics", "Business", "Currency"],
    "literature": ["Novels", "Writers and critics", "General Literature", "Poetry and Opera"],
    "transport": ["Railway transport", "Air and Sea transport", "Road transport"],
    "politics": ["Politics and government", "Political People"],
    "weather": ["Storms", "Climate and the Weather"],
}
_ARTICLES_A_SUBJECT = 20
_WORDS_OF_A_PARAGRAPH = 20


class LabelledTexts(NamedTuple):
    labels: Labels
    texts: list[str]
    answers: list[str]


def short_texts(given: str) -> Iterator[LabelledTexts]:
    """Each task, where a label has only its "name", or also its "description" or "examples"."""
    tasks = tomllib.loads(Path(__file__).with_name("short_texts.toml").read_text("utf-8"))
    for task in tasks.values():
        labels = {name: np.ravel(own.get(given, [])).tolist() for name, own in task.items()}
        texts = [(text, name) for name, own in task.items() for text in own["texts"]]
        yield LabelledTexts(labels, *map(list, zip(*texts, strict=True)))


@functools.cache
def _paragraphs() -> list[tuple[str, str, str]]:
    """The title, subject and first paragraph of each article in the test half."""
    dump = next((data_folder() / "wiki/wikispeedia-2007").glob("*.bz2"))
    found = []
    for article in wikisense.read_articles(dump):
        subjects = [name for name, own in SUBJECTS.items() if set(own) & set(article["categories"])]
        lines = (n for n in article["text"].split("\n") if len(n.split()) >= _WORDS_OF_A_PARAGRAPH)
        if len(subjects) == 1 and zlib.crc32(article["title"].encode()) % 2:
            found += [(article["title"], subjects[0], line) for line in lines][:1]
    return found


def unseen_articles(wiki: wikisense.Wiki) -> LabelledTexts:
    chosen: dict[str, list[str]] = {name: [] for name in SUBJECTS}
    for title, subject, text in _paragraphs():
        page = wiki.page(title)
        if not (page and page.text) and len(chosen[subject]) < _ARTICLES_A_SUBJECT:
            chosen[subject].append(text)
    texts = [(text, name) for name, own in chosen.items() for text in own]
    return LabelledTexts({name: [] for name in SUBJECTS}, *map(list, zip(*texts, strict=True)))


def by_wiki(wiki: wikisense.Wiki, texts: list[str], labels: Labels) -> list[str]:
    return [ranked[0].label for ranked in wiki.classify(texts, labels)]


def by_encoder(encoder: wikisense.Encoder, texts: list[str], labels: Labels) -> list[str]:
    means = [encoder.encode([name, *own]).mean(axis=0) for name, own in labels.items()]
    best = (encoder.encode(texts) @ unit_rows(np.array(means)).T).argmax(axis=1)
    return [list(labels)[number] for number in best]


def accuracy(classify: Callable[..., list[str]], tasks: list[LabelledTexts]) -> float:
    right = [np.equal(classify(task.texts, task.labels), task.answers) for task in tasks]
    return float(np.concatenate(right).mean())


def report(kb: str, encoder: wikisense.Encoder | None) -> None:
    wiki = wikisense.open(kb)
    sets = {given: list(short_texts(given)) for given in ("name", "description", "examples")}
    sets["articles"] = [unseen_articles(wiki)]
    rivals = {"wiki": functools.partial(by_wiki, wiki)}
    if encoder:
        rivals["encoder"] = functools.partial(by_encoder, encoder)
        rivals["joined"] = functools.partial(by_wiki, wiki.with_encoder(encoder))
    print(f"\n{kb}: {len(sets['articles'][0].texts)} unseen articles")
    print(*(f"{name:12}" for name in ("", *sets)))
    for name, classify in rivals.items():
        print(f"{name:12}", *(f"{accuracy(classify, tasks):<12.3f}" for tasks in sets.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kbs", nargs="+", metavar="KB")
    parser.add_argument("--encoder", metavar="MODEL")
    arguments = parser.parse_args()
    for kb in arguments.kbs:
        report(kb, arguments.encoder and wikisense.Encoder(arguments.encoder))


if __name__ == "__main__":
    main()
