"""The quality of `ask`, and its time beside that of `passages`.

    python -m benchmarks qa.quality SIMPLE_KB [SET ...] [--neural]
    python -m benchmarks qa.quality LINKED_KB --facts
    python -m benchmarks qa.quality KB --speed

The sets are named in wikisense/qa/evaluation/sets.py; the default is all that were held out of
fitting. `--neural` takes most of a second a question. `--facts` asks for the infobox facts of
held-out articles, with the infoboxes hidden.
"""

import sys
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
from wikisense.qa.evaluation.sets import HELD_OUT, cmu_documents, question_set

ROUNDS, TIMED, FACTS = 2, 200, 400


def questions(name: str) -> list[KeyedQuestion]:
    return question_set(name, data_folder())


def cpu_seconds(function: Callable, *arguments: object) -> float:
    started = time.process_time()
    function(*arguments)
    return time.process_time() - started


def speed(path: str) -> None:
    """Each round opens the wiki anew, so that nothing is remembered from the one before."""
    asked = [key.question for key in questions("trec")[:TIMED] + questions("lists")[: TIMED // 5]]
    rounds = []
    for _ in range(ROUNDS):
        wiki = wikisense.open(path)
        for question in ("Name the rivers of Peru", "Who built the first car?", "What is a cat?"):
            wiki.ask(question)
        rounds.append([[cpu_seconds(f, q) for f in (wiki.ask, wiki.passages)] for q in asked])
    ask, passages = np.min(rounds, 0).T
    ratios = ask / passages
    print(f"ask {ask.mean() * 1000:.1f} ms, passages {passages.mean() * 1000:.1f} ms:", end=" ")
    print(
        f"{ask.sum() / passages.sum():.1f}x in all, {np.median(ratios):.1f}x at the median,",
        end=" ",
    )
    print(f"{ratios.max():.1f}x at worst")


def report(name: str, ask: Callable, keys: list[KeyedQuestion]) -> None:
    documents = cmu_documents(data_folder()) if keys[0].document else None
    started = time.process_time()
    scores = evaluate_questions(ask, keys, documents)
    each = (time.process_time() - started) / len(keys)
    for row in (score.to_dict() for score in scores):
        cells = (f"{k} {v:.3f}" for k, v in row.items() if isinstance(v, float))
        print(f"{name:18}{row['count']:5}", *cells, f"{each * 1000:.0f} ms", sep="  ", flush=True)


def quality(path: str, names: list[str], neural: bool) -> None:
    ask = partial(wikisense.open(path).ask, neural=neural)
    for name in names or HELD_OUT:
        report(name, ask, questions(name))


def facts(path: str) -> None:
    store = wikisense.open(path).store
    asker, keys = Asker(store), fact_questions(store, TEST, FACTS)
    report("facts", lambda question, k, _: asker.ask_running_text(question, k), keys)


if __name__ == "__main__":
    kb, *sets = (argument for argument in sys.argv[1:] if not argument.startswith("--"))
    if "--speed" in sys.argv:
        speed(kb)
    elif "--facts" in sys.argv:
        facts(kb)
    else:
        quality(kb, sets, "--neural" in sys.argv)
