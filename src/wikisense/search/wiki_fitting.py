"""Fits the weights with which the wiki's articles and passages are ranked.

    python -m wikisense.search.wiki_fitting QUESTIONS.jsonl TEXT_ONLY_KB LINKED_KB

There are five models. "shortlist" ranks all candidate articles, and "articles" the best of those,
with their text. "sources" picks the articles that may answer a question, "scanned" ranks all
their pieces, and "passages" the best of those. Each question has an `answer_regex`, and is asked
of the first knowledge base, and for passages of both. Other queries are made from the articles.
The result is written to `data/wiki_weights.json`.
"""

import itertools
import json
import random
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from wikisense._core.arrays import ABSENT, Bools, offsets_of
from wikisense.ml.softmax_ranker import fit_softmax_ranker
from wikisense.search.keywords import Features, fitted_weights
from wikisense.search.wiki_passages import passage_pool, scanned_passages
from wikisense.search.wiki_search import WikiSearch
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import Store
from wikisense.store.page import read_page
from wikisense.text.lang import function_words

_WEIGHTS = Path(__file__).parent / "data/wiki_weights.json"
_ARTICLES, _SECTIONS, _HITS = 200, 60, 15
# Log-odds are divided by this, so that a good hit scores about 1.
_SCALE = 20

Example = tuple[Features, Bools]
MadeQuery = tuple[str, str, int]  # its kind, its text, and the article that it should find
Question = tuple[str, re.Pattern[str]]


def wiki_queries(store: Store, linked: Store, count: int, seed: int) -> Iterator[MadeQuery]:
    """Queries for articles of `store`. `linked` lends headings and other names for a subject."""
    rng, small = random.Random(seed), function_words(store.site.lang)
    pages = (read_page(linked, n) for n in rng.sample(range(linked.pages.article_count), count))
    headings = [s.title.lower() for page in pages for s in page.sections if s.level == 2]
    headings = [heading for heading in headings if re.fullmatch(r"\w+( \w+)?", heading)]
    # People search most for the subjects that have long articles.
    lengths = store.terms.article_lengths.tolist()
    for article in rng.choices(range(len(lengths)), lengths, k=count):
        page = read_page(store, article)
        title, there = page.title.partition(" (")[0], linked.pages.find(page.title)
        name = rng.choice([title, title.lower()])
        yield "title", name, article
        # The article need not have this word.
        aspect, other = rng.choice(headings), rng.choice(headings)
        yield "aspect", f"{name} {aspect}", article
        yield "aspect", f"{other} of {name}", article
        if len(parts := title.split()) == 2 and title.istitle():
            yield "last word", parts[1], article
        if there != ABSENT and (aliases := linked.names.aliases(there, 3)):
            yield "other name", rng.choice(aliases) + rng.choice(["", f" {aspect}"]), article
        sentence = rng.choice(rng.choice(page.text.split("\n")).split(". "))
        if len(own := [w for w in re.findall(r"\w+", sentence) if w.lower() not in small]) > 4:
            yield "words", " ".join(rng.sample(own, 4)), article


def section_queries(store: Store, count: int, seed: int) -> Iterator[tuple[str, tuple[int, str]]]:
    """A title with one of the article's own headings, and the article and heading to find."""
    rng, lengths = random.Random(seed), store.terms.article_lengths.tolist()
    for article in rng.choices(range(len(lengths)), lengths, k=count):
        page = read_page(store, article)
        sections = [s.title for s in page.sections if re.fullmatch(r"\w+( \w+)?", s.title)]
        # The last ones are mostly notes and references.
        if sections := sections[: len(sections) * 2 // 3]:
            heading, title = rng.choice(sections), page.title.partition(" (")[0]
            text = rng.choice([f"{heading.lower()} of {title}", f"{title} {heading}".lower()])
            yield text, (article, heading)


def read_questions(path: Path) -> list[Question]:
    items = map(json.loads, path.read_text("utf-8").splitlines())
    return [(item["question"], re.compile(item["answer_regex"], re.I)) for item in items]


def _article_examples(
    search: WikiSearch, made: list[MadeQuery], closely: bool
) -> Iterator[Example]:
    for _, text, article in made:
        articles = search.candidates(query := search.query(text), 0)
        features, titles = search.features(query, articles)
        if closely:
            best, features = search.shortlist(query, articles, features, titles)
            articles = articles[best]
        yield features, articles == article


def _source_examples(search: WikiSearch, questions: list[Question]) -> Iterator[Example]:
    for text, answer in questions:
        articles = search.candidates(query := search.query(text), 0)
        texts = search.store.pages.texts(articles).texts()
        yield search.features(query, articles)[0], _matches(answer, texts)


def _passage_examples(
    search: WikiSearch, questions: list[Question], made: list[MadeQuery], closely: bool
) -> Iterator[Example]:
    aspects = [(text, article) for kind, text, article in made[::5] if kind == "aspect"]
    wanted: list[tuple[str, re.Pattern[str] | int | tuple[int, str]]] = [*questions, *aspects]
    wanted += section_queries(search.store, _SECTIONS, 0)
    for text, right in wanted:
        if not (found := scanned_passages(search, query := search.query(text), _HITS)):
            continue
        articles, passages, places, features, _ = (
            passage_pool(search, query, found, _HITS) if closely else found
        )
        owners = articles[passages.pages[places]]
        if isinstance(right, tuple):
            is_in_section = [right[1] in path for path in passages.paths(places)]
            yield features, (owners == right[0]) & np.array(is_in_section, np.bool_)
        elif isinstance(right, int):
            yield features, owners == right
        else:
            yield features, _matches(right, passages.texts(places).texts())


def fitted(examples: Iterable[Example]) -> dict[str, float]:
    usable = [(features, right) for features, right in examples if right.any()]
    rows = np.vstack([np.array([*features.values()], float).T for features, _ in usable])
    rights = [right for _, right in usable]
    offsets = offsets_of(np.array(list(map(len, rights))))
    weights = fit_softmax_ranker(rows, np.concatenate(rights), offsets, penalty=0.1)
    return dict(zip(usable[0][0], np.round(weights / _SCALE, 4).tolist(), strict=True))


def _matches(answer: re.Pattern[str], texts: list[str]) -> Bools:
    return np.array([bool(answer.search(text)) for text in texts], np.bool_)


def main() -> None:
    questions = read_questions(Path(sys.argv[1]))
    plain, linked = (WikiSearch(KbDirectory.at(path).open()) for path in sys.argv[2:])
    made = {s: list(wiki_queries(s.store, linked.store, _ARTICLES, 0)) for s in (plain, linked)}
    # These are generators, since each model's examples depend on the models before it.
    examples = {
        "shortlist": (e for s, own in made.items() for e in _article_examples(s, own, False)),
        "articles": (e for s, own in made.items() for e in _article_examples(s, own, True)),
        "sources": _source_examples(plain, questions),
        **{
            model: itertools.chain(
                _passage_examples(plain, questions, made[plain], model == "passages"),
                _passage_examples(linked, questions, [], model == "passages"),
            )
            for model in ("scanned", "passages")
        },
    }
    weights = {}
    for model, own in examples.items():
        weights[model] = fitted(own)
        _WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n")
        fitted_weights.cache_clear()


if __name__ == "__main__":
    main()
