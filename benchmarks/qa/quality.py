"""The quality of `ask`; its time beside that of `passages`; and the time of the graph's calls.

    python -m benchmarks qa.quality SIMPLE_KB [SET ...] [--neural] [--encoder NAME] [--step N]
    python -m benchmarks qa.quality LINKED_KB --facts
    python -m benchmarks qa.quality KB --speed

The sets are named in wikisense/qa/evaluation/sets.py; the default is all that were held out of
fitting, and `--step` takes every nth question. `--neural` takes half a second a question. `--facts`
asks for the infobox facts of held-out articles, with the infoboxes hidden.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.qa.asking import Asker
from wikisense.qa.evaluation.datasets import KeyedQuestion
from wikisense.qa.evaluation.fact_questions import TEST, fact_questions
from wikisense.qa.evaluation.scoring import evaluate_questions
from wikisense.qa.evaluation.sets import HELD_OUT, documents, question_set
from wikisense.qa.training.examples import is_right

TIMED, FACTS, HUBS = 100, 400, 20


def questions(name: str) -> list[KeyedQuestion]:
    return question_set(name, data_folder())


def cpu_seconds(function: Callable, *arguments: object) -> float:
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def speed(path: str) -> None:
    """Each question is asked once, so that little is remembered from those before."""
    wiki = wikisense.open(path)
    for question in ("Name the rivers of Peru", "Who built the first car?", "What is a cat?"):
        wiki.ask(question)
    for name, count in (("trec", TIMED), ("lists", TIMED // 4)):
        asked = [key.question for key in questions(name)[:count]]
        times = [[cpu_seconds(call, q) for call in (wiki.ask, wiki.passages)] for q in asked]
        ask, passages = np.median(times, 0) * 1000
        print(f"{name}: ask {ask:.1f} ms, passages {passages:.1f} ms at the median")
    store = wiki.store
    hubs = np.argsort(-store.links.incoming.lengths[: store.pages.article_count])[:HUBS]
    titles = store.pages.titles.strings.texts_of(hubs)
    largest = np.argsort(-store.categories.members.lengths)[:HUBS]
    categories = store.categories.names.strings.texts_of(largest)
    for call, names in (
        (wiki.facts, titles),
        (wiki.backlinks, titles),
        (wiki.category, categories),
    ):
        if names:
            call(names[-1])
            worst = max(cpu_seconds(call, name) for name in names)
            print(f"{call.__name__}: {worst * 1000:.1f} ms at worst, on the {HUBS} largest")


def report(name: str, ask: Callable, keys: list[KeyedQuestion]) -> None:
    """ "Loosely" also counts an answer that has a few more or fewer words than its key."""
    texts, firsts = documents(data_folder()) if keys[0].document else None, {}

    def recorded(question: str, k: int, text: str | None) -> list:
        answers = ask(question, k, text)
        firsts[question] = answers[:1]
        return answers

    for row in (score.to_dict() for score in evaluate_questions(recorded, keys, texts)):
        if row["kind"] == "factoid" and keys[0].answers:
            right = sum(is_right(key, a.text) for key in keys for a in firsts[key.question])
            row["loosely"] = right / len(keys)
        cells = (f"{k} {v:.3f}" for k, v in row.items() if isinstance(v, float))
        print(f"{name:18}{row['count']:5}", *cells, sep="  ", flush=True)


def facts(path: str) -> None:
    store = wikisense.open(path).store
    asker, keys = Asker(store), fact_questions(store, TEST, FACTS)
    report("facts", lambda question, k, _: asker.ask_running_text(question, k), keys)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("sets", nargs="*", default=list(HELD_OUT))
    parser.add_argument("--encoder")
    parser.add_argument("--step", type=int, default=1)
    for flag in ("--neural", "--facts", "--speed"):
        parser.add_argument(flag, action="store_true")
    given = parser.parse_args()
    if given.speed:
        speed(given.kb)
    elif given.facts:
        facts(given.kb)
    else:
        wiki = wikisense.open(given.kb)
        wiki = wiki.with_encoder(given.encoder) if given.encoder else wiki
        for name in given.sets:
            report(name, partial(wiki.ask, neural=given.neural), questions(name)[:: given.step])
