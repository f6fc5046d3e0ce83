"""A floor on Linked, by model-labelled judgements of topics that no weight was fitted to."""

from pathlib import Path

from wikisense.wiqa.evaluation import read_judgements, run_of, score_run

JUDGEMENTS = Path(__file__).parents[2] / "benchmarks/wiqa/judgements.csv"


def test_snippets_beat_plain_search(linked):
    judged = read_judgements([JUDGEMENTS], linked)
    snippets, search = (
        score_run(method, run_of(linked, method, judged.topics), judged).p_10
        for method in ("snippets", "search")
    )
    assert snippets > 0.18
    assert snippets > 1.5 * search
