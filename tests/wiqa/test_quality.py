"""Floors on Linked, by model-labelled judgements of topics that no weight was fitted to.

They cover the sentences of `wiqa` and of plain search, so the default is judged on those alone.
"""

from pathlib import Path

import numpy as np

from wikisense.wiqa.evaluation import (
    JudgementKey,
    read_judgements,
    run_of,
    score_run,
    sentence_hash,
)

JUDGEMENTS = Path(__file__).parents[2] / "benchmarks/wiqa/judgements.csv"


def test_the_baseline_beats_plain_search(linked):
    judged = read_judgements([JUDGEMENTS], linked)
    wiqa, search = (
        score_run(method, run_of(linked, method, judged.topics), judged).p_10
        for method in ("wiqa", "search")
    )
    assert wiqa > 0.18
    assert wiqa > 1.5 * search


def test_a_higher_score_is_more_often_good(linked):
    judged = read_judgements([JUDGEMENTS], linked)
    keyed = (
        (JudgementKey(topic, found.title, sentence_hash(found.text)), found.score)
        for topic in judged.topics
        for found in linked.snippets(topic, 400, threshold=0)
    )
    scores, are_good = np.array(
        [(score, judged.verdicts[key].is_good) for key, score in keyed if key in judged.verdicts]
    ).T
    above, below = are_good[scores >= 0.2].mean(), are_good[scores < 0.2].mean()
    assert above > 0.26
    assert above > 2 * below
