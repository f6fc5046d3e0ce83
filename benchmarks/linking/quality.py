"""The linker's quality on held-out articles and on outside sets, and what `enrich` adds.

    WIKISENSE_DATA=... python -m benchmarks linking.quality KB [--dev]

If the folder KB holds no knowledge base, the two slices of English Wikipedia are built there, less
400 development articles, 400 test articles, and the sources of the outside sets.
"""

import argparse
import functools
import gzip
import json
import os
import tempfile
from pathlib import Path

import numpy as np

import wikisense
from wikisense.linking.evaluation import scoring
from wikisense.linking.evaluation.datasets import LabelledText, held_out_articles, read_labelled
from wikisense.linking.evaluation.senses import common_nouns, evaluate_senses
from wikisense.linking.methods import ENRICH_METHODS, METHODS
from wikisense.store.directory import KbDirectory

DATA = Path(os.environ["WIKISENSE_DATA"])
SETS = DATA / "eval/entity-linking"
SLICES = [DATA / "wiki" / name / "*.bz2" for name in ("enwiki-2013-crawl", "enwiki-2006-enwik8")]
SPLIT_ARTICLES = 400


def split_of(wiki: wikisense.Wiki) -> tuple[list[str], list[str]]:
    """The titles of the development and the test articles."""
    articles = wiki.store.pages.articles
    usable = np.flatnonzero((articles.flags == 0) & (articles.text_lengths > 500))
    drawn = np.random.default_rng(5).permutation(usable)[: 2 * SPLIT_ARTICLES]
    titles = wiki.store.pages.titles.strings.texts_of(drawn)
    return titles[:SPLIT_ARTICLES], titles[SPLIT_ARTICLES:]


def build(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        dev, test = split_of(wikisense.build(SLICES, Path(scratch, "kb"), partial=True, stages=[]))
    with gzip.open(SETS / "wiki-fair/docs.jsonl.gz") as lines:
        sources = [json.loads(line)["article_title"] for line in lines]
    sources += [text.text for text in read_labelled(SETS / "oke2015")]
    holdout = dev + test + sources
    wikisense.build(SLICES, folder, partial=True, stages=["linker"], holdout=holdout)


def show(*cells: object) -> None:
    print(
        "".join(f"{c:11.3f}" if isinstance(c, float) else f"{c!s:>11}" for c in cells), flush=True
    )


def on_articles(wiki: wikisense.Wiki, texts: list[LabelledText]) -> None:
    show("method", "ambiguous", "accuracy", "with text", "accuracy", "ECE")
    for method in METHODS:
        outcomes = scoring.outcomes_of(
            wiki.store, texts, functools.partial(wiki.disambiguate, method=method)
        )
        figures = scoring.ambiguity_report(wiki.store, outcomes).to_dict().values()
        show(method, *figures, scoring.span_report(outcomes).calibration_error)
    commonest = functools.partial(wiki.disambiguate, method="prior")
    senses = evaluate_senses(wiki.store, common_nouns(texts), wiki.disambiguate, commonest)
    show("nouns", "ambiguous", "full", "prior", "error cut")
    show("all", *list(senses.to_dict().values())[2:6])
    show("with text", *list(senses.to_dict().values())[6:])


def on_outside_sets(wiki: wikisense.Wiki) -> None:
    show("set", "method", "mentions", "accuracy", "known", "accuracy", "ECE")
    sets = {
        name: read_labelled(SETS / name) for name in ("kore50", "spotlight", "rss500", "oke2015")
    }
    for method in ("prior", "full"):
        accuracies = []
        for name, texts in sets.items():
            disambiguate = functools.partial(wiki.disambiguate, method=method)
            report = scoring.span_report(scoring.outcomes_of(wiki.store, texts, disambiguate))
            show(name, method, *report.to_dict().values())
            accuracies.append((report.accuracy, report.known_accuracy))
        overall, known = np.mean(accuracies, 0)
        show("mean", method, "", overall, "", known)
    show("set", "precision", "recall", "F1", "prior's F1")
    for name in ("spotlight", "oke2015"):
        texts, plain = sets[name], [text.text for text in sets[name]]
        ours = scoring.end_to_end_report(wiki.store, texts, wiki.link_many(plain))
        best = max(
            scoring.end_to_end_report(
                wiki.store, texts, wiki.link_many(plain, "prior", threshold)
            ).f1
            for threshold in [0, *np.geomspace(0.001, 0.8, 30)]
        )
        show(name, *ours.to_dict().values(), best)


def on_enriching(wiki: wikisense.Wiki, titles: list[str]) -> None:
    show("enrich", "links", "proposed", "more", "new target")
    for method in ENRICH_METHODS:
        links = proposed = to_new_targets = 0
        for title in titles:
            page, mentions = wiki.page(title), wiki.enrich(title, method=method)
            targets = {link.target for link in page.links}
            links += sum(link.kind == "content" for link in page.links)
            proposed += len(mentions)
            to_new_targets += sum(mention.title not in targets for mention in mentions)
        show(method, links, proposed, proposed / links, to_new_targets / max(proposed, 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--dev", action="store_true", help="use only the development articles")
    arguments = parser.parse_args()
    if not KbDirectory.at(arguments.kb).is_built:
        build(arguments.kb)
    wiki = wikisense.open(arguments.kb)
    titles = split_of(wiki)[not arguments.dev]
    held_out = wiki.store.pages.titles.strings.texts_of(np.flatnonzero(~wiki.store.counted))
    texts = dict(zip(held_out, held_out_articles(wiki.store), strict=True))
    on_articles(wiki, [texts[title] for title in titles])
    on_enriching(wiki, titles)
    if not arguments.dev:
        on_outside_sets(wiki)


if __name__ == "__main__":
    main()
