import json

import numpy as np
import pytest

from wikisense.errors import InputError
from wikisense.linking.enriching import threshold_for
from wikisense.linking.methods import ENRICH_METHODS


def test_the_threshold_is_the_lowest_that_is_precise_enough():
    curve = np.array([[0.9, 0.99], [0.8, 0.97], [0.7, 0.98], [0.6, 0.9]])
    # Hidden links may have three fifths of the errors: they must reach .7, .976, .988 and .994.
    assert [threshold_for(curve, p) for p in (0.5, 0.96, 0.98, 0.99)] == [0.6, 0.7, 0.9, np.inf]


@pytest.mark.parametrize("method", ENRICH_METHODS)
def test_only_what_editors_left_out_is_proposed(build, method):
    wiki = build(
        (
            "Own",
            "😀 Own has [[Venus]]. It also has Mars, and Venus again, Mars-like www.Mars.test.",
        ),
        *((title, "It has [[Own]], [[Venus]] and [[Mars]].") for title in ("A", "B", "C")),
        ("Venus", "A planet."),
        ("Mars", "A planet."),
        stages=["linker"],
    )
    assert [m.title for m in wiki.enrich("Own", 0.8, method)] == ["Mars"]
    found = wiki.enrich("Own", 0.8, method, repeats=True)
    assert [(m.start, m.end, m.title) for m in found] == [(29, 33, "Mars"), (39, 44, "Venus")]
    assert wiki.enrich("Own", 1, method) == []


def test_bad_requests_are_refused(sample):
    for arguments, message in [
        (["Nowhere"], "no article"),
        (["Sun", 98], "precision"),
        (["Sun", 0.9, "prior"], "3w"),
    ]:
        with pytest.raises(InputError, match=message):
            sample.enrich(*arguments)


def test_the_whole_wiki_matches_each_article(sample, sample_kb, run, tmp_path):
    out = tmp_path / "new.jsonl"
    assert run("enrich", "--kb", sample_kb, "--all", "--precision", "0.9", "--out", out)[0] == 0
    records = list(map(json.loads, out.read_text("utf-8").splitlines()))
    assert len(records) > 20
    for record in records:
        assert (
            sample.page(record["article"]).text[record["start"] : record["end"]] == record["text"]
        )
    title = records[-1]["article"]
    alone = run("enrich", "--kb", sample_kb, "--precision", "0.9", "--json", title)[1]
    assert list(map(json.loads, alone.splitlines())) == [
        r for r in records if r["article"] == title
    ]
    assert run("enrich", "--kb", sample_kb)[0] == 1
    assert "Try a lower one" in run("enrich", "--kb", sample_kb, "--precision", "1", title)[2]
