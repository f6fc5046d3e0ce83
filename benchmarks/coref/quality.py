"""Coreference on GAP, GUM and WikiCoref, with each source of knowledge; and how its time grows.

    python -m benchmarks coref.quality KB [--wordnet DIR] [--only development|test|speed]

If KB does not exist, Linked is built there with the evaluated articles held out.
"""

import argparse
import tempfile
import time
import tomllib
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote

import numpy as np

import wikisense
from benchmarks.ner.entity_types import LINKED
from benchmarks.timing import data_folder
from wikisense.coref.evaluation import Resolve, Score, evaluate_file, name_to_noun
from wikisense.coref.model import Weights, default_weights, save_weights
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


def designed_weights() -> Weights:
    designed = Path(__file__).with_name("designed_weights.toml").read_text("utf-8")
    return default_weights() | tomllib.loads(designed)


def show(path: Path, name: str, resolve: Resolve) -> None:
    shown = "  ".join(f"{score.measure} {score.f1:.3f}" for score in evaluate_file(path, resolve))
    print(f"{path.parent.name + '/' + path.name:25} {name:10} {shown}", flush=True)


def show_gap(wiki: wikisense.Wiki, path: Path) -> None:
    show(path, "default", wiki.corefer)
    with tempfile.TemporaryDirectory() as folder:
        save_weights(designed_weights(), model := Path(folder, "designed.json"))
        show(path, "designed", partial(wiki.corefer, model=model))


def show_scores(wiki: wikisense.Wiki, path: Path, wordnet: Path | None) -> None:
    knowledge = {"none": (False, None), "Wikipedia": (True, None)}
    if wordnet:
        knowledge |= {"WordNet": (False, wordnet), "both": (True, wordnet)}
    links = {}
    for name, (wikipedia, nouns) in knowledge.items():
        resolve = cache(partial(wiki.corefer, wikipedia=wikipedia, wordnet=nouns))
        show(path, name, resolve)
        links[name] = np.array(
            [name_to_noun(text, chains, resolve(text)) for _, text, chains in read_chains(path)]
        )
    for with_it, without in (("Wikipedia", "none"), ("both", "WordNet")):
        if with_it in links:
            gain, low, high = paired_gain(links[with_it], links[without])
            print(f"  name-noun, {with_it} less {without}: {gain:+.3f} ({low:+.3f} to {high:+.3f})")


def paired_gain(better: np.ndarray, worse: np.ndarray) -> tuple[float, float, float]:
    """The gain in F1, from each document's tallies; and its 95% interval by resampling them."""

    def gain(chosen: np.ndarray) -> float:
        return Score.of("", better[chosen]).f1 - Score.of("", worse[chosen]).f1

    samples = np.random.default_rng(0).integers(len(better), size=(5000, len(better)))
    low, high = np.percentile([gain(sample) for sample in samples], [2.5, 97.5])
    return gain(np.arange(len(better))), low, high


def show_growth(wiki: wikisense.Wiki, folder: Path) -> None:
    prose = "\n".join(document.text for document in read_chains(folder / SETS["development"][1]))
    texts = {
        "prose": prose,
        "one endless sentence": prose.replace("\n", " ").replace(".", ",").replace("?", ","),
        "one name repeated": "Kurt Cobain, ",
        "one endless name": "Cobain ",
        "pronouns alone": "he she it they ",
    }
    print(f"{'CPU microseconds a word, for':28} {'2,000':>8} {'20,000':>8} {'200,000':>8} words")
    for name, text in texts.items():
        words, costs = text.split(" "), []
        for size in (2_000, 20_000, 200_000):
            sized = " ".join((words * (size // len(words) + 1))[:size])
            costs.append(min(cpu_seconds(wiki, sized) for _ in range(2)) / size * 1e6)
        print(f"{name:28}", *(f"{cost:8.1f}" for cost in costs), flush=True)


def cpu_seconds(wiki: wikisense.Wiki, text: str) -> float:
    started = time.process_time()
    wiki.corefer(text)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--wordnet", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=(*SETS, "speed"))
    arguments, folder = parser.parse_args(), data_folder() / "eval/coreference"
    if not arguments.kb.exists():
        sources = [data_folder() / "wiki" / name / "*.bz2" for name in LINKED]
        wikisense.build(sources, arguments.kb, partial=True, holdout=evaluated_titles(folder))
    wiki = wikisense.open(arguments.kb)
    for part, names in SETS.items():
        for name in names if arguments.only in (None, part) else ():
            if name.startswith("gap"):
                show_gap(wiki, folder / name)
            else:
                show_scores(wiki, folder / name, arguments.wordnet)
    if arguments.only in (None, "speed"):
        show_growth(wiki, folder)


if __name__ == "__main__":
    main()
