import json

import numpy as np
import pytest

from wikisense.linking.evaluation.scoring import calibration_error


def labelled(write, *records):
    return write("\n".join(map(json.dumps, records)).encode(), "set.jsonl")


def test_calibration_error():
    confidences, right = np.array([0.9, 1, 0.2, 0.2]), np.array([True, False, False, False])
    assert calibration_error(confidences, right) == pytest.approx((0.9 + 0.4) / 4)


def test_linking_figures(sample_kb, run, write):
    labels = [(0, 5, "venus"), (7, 11, "Jupiter"), (13, 18, None), (20, 25, "Not in the wiki")]
    mentions = [{"start": a, "end": b, "title": title} for a, b, title in labels]
    path = labelled(write, {"text": "Venus, Mars, Xyzzy, Plugh and London", "mentions": mentions})
    report = json.loads(run("evaluate", "linking", path, "--kb", sample_kb, "--json")[1])
    assert (report["accuracy"], report["known"], report["known_accuracy"]) == (0.5, 2, 0.5)
    assert [report["precision"], report["recall"], report["f1"]] == pytest.approx([1 / 3] * 3)


def test_senses_of_held_out_articles(build, run, tmp_path):
    build(
        ("Test1", "A muddy river [[Shore|bank]]."),
        ("Test2", "The [[Lender|bank]] lends money."),
        *((title, "A [[Lender|bank]] lends money.") for title in "AB"),
        ("C", "The muddy river [[Shore|bank]]."),
        ("Shore", "The side of a muddy river."),
        ("Lender", "It lends money."),
        holdout=["Test1", "Test2"],
        stages=["linker"],
    )
    report = json.loads(run("evaluate", "senses", "--kb", tmp_path / "kb", "--json")[1])
    assert (report["ambiguous"], report["commonest_accuracy"], report["error_cut"]) == (2, 0.5, 1)


def test_a_sense_is_a_title_in_lower_case(sample_kb, run, write):
    path = labelled(
        write, {"text": "kurt cobain sang", "start": 0, "end": 11, "sense": "kurt cobain"}
    )
    assert (
        json.loads(run("evaluate", "senses", path, "--kb", sample_kb, "--json")[1])["accuracy"] == 1
    )


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"text": "Venus"}, "line 1: the field 'mentions' is missing"),
        (
            {"text": "Venus", "mentions": [{"start": 0, "end": 9, "title": "Venus"}]},
            "outside its text",
        ),
        ({"text": "Venus", "mentions": []}, "no labelled mentions"),
    ],
)
def test_bad_sets_are_refused(sample_kb, run, write, record, message):
    status, _, errors = run("evaluate", "linking", labelled(write, record), "--kb", sample_kb)
    assert status == 1 and message in errors
