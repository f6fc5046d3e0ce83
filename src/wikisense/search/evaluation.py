"""Scores search methods on a test collection, by the measures of trec_eval."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from wikisense._core.arrays import F64
from wikisense._core.extras import needing_extra
from wikisense.errors import InputError
from wikisense.files.topics import read_judgements, read_topics, unpadded
from wikisense.results import Result
from wikisense.search.index import Index
from wikisense.search.index_queries import SearchChoices

log = logging.getLogger(__name__)

DEPTH = 1000
_MEASURES = {"map": "AP", "ndcg_10": "nDCG@10", "p_10": "P@10", "mrr": "RR", "recall_100": "R@100"}
_SHUFFLES, _SHUFFLES_AT_ONCE = 10_000, 100

Run = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Judged:
    """The queries that have a relevant document, and their judgements."""

    name: str
    topics: dict[str, str]
    grades: dict[str, dict[str, int]]

    @classmethod
    def read(
        cls, name: str, topics: Path, qrels: Path, fields: Sequence[str] = ("title",)
    ) -> "Judged":
        queries, grades = read_topics(topics, fields), read_judgements(qrels)
        grades = {key: own for key, own in grades.items() if max(own.values()) > 0}
        unjudged = {unpadded(key): key for key in queries if key not in grades}
        grades = {
            key if key in queries else unjudged.pop(unpadded(key), key): own
            for key, own in grades.items()
        }
        if not (asked := {key: text for key, text in queries.items() if key in grades}):
            raise InputError(f"No query of {topics} has a relevant document in {qrels}.")
        if lacking := len(grades) - len(asked):
            log.warning("%d judged queries are not in %s, and are left out.", lacking, topics)
        return cls(name, asked, {key: grades[key] for key in asked})

    @classmethod
    def of_folder(cls, folder: Path, split: str = "test") -> "Judged":
        """From a folder in BEIR's layout."""
        return cls.read(folder.resolve().name, folder / "queries.jsonl", qrels_in(folder, split))


@dataclass(frozen=True, slots=True)
class RetrievalReport(Result):
    """Means over the queries. One that finds nothing counts as 0."""

    name: str
    method: str
    queries: int
    map: float
    ndcg_10: float
    p_10: float
    mrr: float
    recall_100: float
    gain: float | None  # in MAP over the first method, as a share of that
    p_value: float | None  # of that difference, by a two-sided paired randomisation test


def qrels_in(folder: Path, split: str) -> Path:
    return (
        folder / "qrels" / f"{split}.tsv" if (folder / "qrels").is_dir() else folder / "qrels.tsv"
    )


def evaluate_retrieval(
    index: Index, judged: Judged, methods: Sequence[str], **choices: Unpack[SearchChoices]
) -> Iterator[RetrievalReport]:
    """A report for each method. The first is the baseline that the others are tested against."""
    if not any(key in index for own in judged.grades.values() for key in own):
        raise InputError(f"No judged document of {judged.name} is in the index: their ids differ.")
    baseline = None
    for method in methods:
        ranked = index.rank(judged.topics.values(), DEPTH, method, **choices)
        run = {
            topic: dict(zip(map(str, ids), scores, strict=True))
            for topic, (ids, scores) in zip(judged.topics, ranked, strict=True)
        }
        values = per_query(run, judged.grades, _MEASURES)
        gain = p_value = None
        if baseline is None:
            baseline = values["map"]
        else:
            gain = float(values["map"].mean() / baseline.mean() - 1) if baseline.any() else None
            p_value = paired_p_value(values["map"] - baseline)
        means = {name: float(column.mean()) for name, column in values.items()}
        yield RetrievalReport(judged.name, method, len(run), **means, gain=gain, p_value=p_value)


def per_query(
    run: Run, grades: Mapping[str, Mapping[str, int]], measures: Mapping[str, str]
) -> dict[str, F64]:
    """For each measure, its value for each judged query, in their order."""
    with needing_extra("evaluate", "Evaluating retrieval"):
        import ir_measures
    parsed = {_measure(ir_measures, code): name for name, code in measures.items()}
    places = {query: place for place, query in enumerate(grades)}
    values = {name: np.zeros(len(places)) for name in measures}
    for metric in ir_measures.iter_calc(parsed, grades, {q: r for q, r in run.items() if r}):
        values[parsed[metric.measure]][places[metric.query_id]] = metric.value
    return values


def paired_p_value(differences: F64) -> float:
    """How often random signs give the differences a sum as far from 0 as theirs."""
    random, observed, hits = np.random.default_rng(0), abs(differences.sum()) - 1e-12, 0
    for _ in range(_SHUFFLES // _SHUFFLES_AT_ONCE):
        signs = random.choice([-1.0, 1.0], (_SHUFFLES_AT_ONCE, len(differences)))
        hits += int((np.abs(signs @ differences) >= observed).sum())
    return (hits + 1) / (_SHUFFLES + 1)


def _measure(ir_measures: Any, code: str) -> Any:
    """Its own `parse_measure` fails on Python 3.14."""
    name, _, cutoff = code.partition("@")
    measure = getattr(ir_measures, name)
    return measure @ int(cutoff) if cutoff else measure
