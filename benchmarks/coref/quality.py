"""Coreference on GAP, GUM and WikiCoref, with each source of knowledge.

    python -m benchmarks coref.quality KB [--wordnet DIR] [--only development|test]

If KB does not exist, Linked is built there with the evaluated articles held out. In any other
build they are only hidden from the resolver.
"""

import argparse
import tempfile
from functools import cache, partial
from pathlib import Path
from unittest import mock
from urllib.parse import unquote

import numpy as np

import wikisense
from benchmarks.ner.entity_types import LINKED
from benchmarks.timing import data_folder
from wikisense.coref.document import CorefDocument
from wikisense.coref.evaluation import CorefScore, Resolve, evaluate_file, name_to_noun
from wikisense.coref.fitting import designed_weights
from wikisense.coref.model import save_weights
from wikisense.coref.resolver import Resolver
from wikisense.files.chains import read_chains
from wikisense.files.lines import read_lines

SETS = {
    "development": ("gap/gap-validation.tsv", "gum/dev.conllu.gz"),
    "test": ("gap/gap-test.tsv.gz", "gum/test.conllu.gz", "wikicoref/test.conll.gz"),
}
GUM_BIOGRAPHIES = ("Lord Byron", "Emperor Norton", "Antonín Dvořák", "Otto Jespersen")


def evaluated_titles(folder: Path) -> list[str]:
    rows = (line for path in folder.glob("gap/gap-*") for line in read_lines(path))
    urls = (row.rstrip().rpartition("\t")[2] for row in rows)
    titles = [unquote(url.partition("/wiki/")[2]) for url in urls]
    titles += [*GUM_BIOGRAPHIES, *read_lines(folder / "wikicoref/titles.txt")]
    return sorted({title.strip().replace("_", " ") for title in titles} - {""})


def hide(wiki: wikisense.Wiki, titles: list[str]) -> None:
    """The resolver reads no article that is not counted."""
    pages = [wiki.store.find_title(title) for title in titles]
    is_hidden = np.isin(np.arange(wiki.store.pages.article_count), pages)
    print(f"{is_hidden.sum()} of the evaluated articles are in the wiki.")
    mock.patch.object(type(wiki.store), "counted", wiki.store.counted & ~is_hidden).start()


def show(path: Path, name: str, resolve: Resolve) -> None:
    shown = "  ".join(f"{score.measure} {score.f1:.3f}" for score in evaluate_file(path, resolve))
    print(f"{path.parent.name + '/' + path.name:25} {name:10} {shown}", flush=True)


def show_gap(wiki: wikisense.Wiki, path: Path) -> None:
    show(path, "default", wiki.corefer)
    with tempfile.TemporaryDirectory() as folder:
        save_weights(designed_weights(), model := Path(folder, "designed.json"))
        show(path, "designed", partial(wiki.corefer, model=model))


def show_scores(wiki: wikisense.Wiki, path: Path, wordnet: Path | None) -> list[np.ndarray]:
    """Returns each document's tallies on names that have an article, with and without Wikipedia."""
    knowledge = {"none": (False, None), "Wikipedia": (True, None)}
    if wordnet:
        knowledge |= {"WordNet": (False, wordnet), "both": (True, wordnet)}
    documents, resolver = read_chains(path), Resolver(wiki.store)
    known = {text: names_with_articles(resolver.read(text)) for _, text, _ in documents}
    every, with_article = {}, {}
    for name, (wikipedia, nouns) in knowledge.items():
        resolve = cache(partial(wiki.corefer, wikipedia=wikipedia, wordnet=nouns))
        show(path, name, resolve)
        rows = [(text, chains, resolve(text)) for _, text, chains in documents]
        every[name] = np.array([name_to_noun(*row) for row in rows])
        with_article[name] = np.array([name_to_noun(*row, known[row[0]]) for row in rows])
    show_gain("all names", every["Wikipedia"], every["none"])
    show_gain("names with an article", with_article["Wikipedia"], with_article["none"])
    return [with_article["Wikipedia"], with_article["none"]]


def names_with_articles(document: CorefDocument) -> list[tuple[int, int]]:
    mentions = zip(document.spans, document.referents, strict=True)
    return [span for span, referent in mentions if referent.article.has_text]


def show_gain(names: str, with_it: np.ndarray, without: np.ndarray) -> None:
    gain, low, high = paired_gain(with_it, without)
    print(
        f"  Wikipedia's gain in name-noun, {names} ({with_it[:, 3].sum()} links): "
        f"{CorefScore.of('', without).f1:.3f} {gain:+.3f} ({low:+.3f} to {high:+.3f})"
    )


def paired_gain(better: np.ndarray, worse: np.ndarray) -> tuple[float, float, float]:
    """The gain in F1, from each document's tallies; and its 95% interval by resampling them."""

    def gain(chosen: np.ndarray) -> float:
        return CorefScore.of("", better[chosen]).f1 - CorefScore.of("", worse[chosen]).f1

    samples = np.random.default_rng(0).integers(len(better), size=(5000, len(better)))
    low, high = np.percentile([gain(sample) for sample in samples], [2.5, 97.5])
    return gain(np.arange(len(better))), low, high


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--wordnet", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=SETS)
    arguments, folder = parser.parse_args(), data_folder() / "eval/coreference"
    if not arguments.kb.exists():
        sources = [data_folder() / "wiki" / name / "*.bz2" for name in LINKED]
        wikisense.build(sources, arguments.kb, partial=True, holdout=evaluated_titles(folder))
    wiki = wikisense.open(arguments.kb)
    hide(wiki, evaluated_titles(folder))
    for part, names in SETS.items():
        if arguments.only in (None, part):
            show_gap(wiki, folder / names[0])
            tallies = [show_scores(wiki, folder / name, arguments.wordnet) for name in names[1:]]
            show_gain(f"names with an article, all {part} sets", *np.concatenate(tallies, axis=1))


if __name__ == "__main__":
    main()
