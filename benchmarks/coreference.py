"""Coreference on GAP, GUM and WikiCoref, with each source of knowledge; and how its time grows.

    python benchmarks/coreference.py KB [--wordnet DIR] [--only development|test|speed]

If KB does not exist, Linked is built there with the evaluated articles held out.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from urllib.parse import unquote

import wikisense
from entity_types import LINKED
from timing import data_folder
from wikisense.evaluation.coreference import evaluate_file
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


def show_scores(wiki: wikisense.Wiki, path: Path, wordnet: Path | None) -> None:
    knowledge = {"none": (False, None), "Wikipedia": (True, None)}
    if wordnet:
        knowledge |= {"WordNet": (False, wordnet), "both": (True, wordnet)}
    for name, (wikipedia, nouns) in knowledge.items():
        if path.parent.name != "gap" or name == "Wikipedia":
            scores = evaluate_file(path, partial(wiki.corefer, wikipedia=wikipedia, wordnet=nouns))
            shown = "  ".join(f"{score.measure} {score.f1:.3f}" for score in scores)
            print(f"{path.parent.name + '/' + path.name:25} {name:10} {shown}", flush=True)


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
            show_scores(wiki, folder / name, arguments.wordnet)
    if arguments.only in (None, "speed"):
        show_growth(wiki, folder)


if __name__ == "__main__":
    main()
