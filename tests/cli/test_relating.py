import json

import pytest

from wikisense import Method

RATED = b"a\tb\tscore\nlion\ttiger\t9\ncar\tengine\t7\nlion\tpiano\t1\nxyzzy\tcar\t-2\n"


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_relate_passes_every_setting_on(run, sample, sample_kb):
    options = ["--method", "walk", "--teleport", "names", "--edges", "Content, category"]
    options += ["--generality", "-2", "--min-words", "5", "--exact"]
    method = Method("walk", None, None, "names", ("content", "category"), -2, 5, True)
    (record,) = records(run("relate", "--kb", sample_kb, "--json", *options, "Lion", "Tiger")[1])
    assert record["score"] == sample.relatedness("Lion", "Tiger", method)
    assert record["score"] != sample.relatedness("Lion", "Tiger", "walk")


def test_relate_explains_with_parts_articles_and_paths(run, sample, sample_kb):
    lines = run("relate", "--kb", sample_kb, "--explain", "Lion", "Tiger")[1].splitlines()
    assert lines[0] == f"{sample.relatedness('Lion', 'Tiger'):.4f}"
    assert {"measure", "esa", "links", "title"} <= {line.split("\t")[0] for line in lines}
    assert lines[-1].startswith("Lion - ")


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--depth", "3"], "does not apply"), (["--method", "vectors"], "no vectors part")],
)
def test_a_refusal_comes_before_any_output(run, write, sample_kb, options, message):
    pairs = write(RATED, "pairs.tsv")
    status, out, messages = run("relate", "--kb", sample_kb, "--pairs", pairs, *options)
    assert (status, out) == (1, "")
    assert message in messages


def test_related(run, sample, sample_kb):
    found = records(run("related", "--kb", sample_kb, "--json", "-k", "3", stdin=b"piano")[1])
    expected = [(page.title, page.score) for page in sample.related("piano", 3)]
    assert [(record["title"], record["score"]) for record in found] == expected
    assert "knows no word" in run("related", "--kb", sample_kb, "xyzzy")[2]


def test_evaluate_writes_scores_intervals_and_settings(run, write, sample, sample_kb, tmp_path):
    line = ["evaluate", "relatedness", write(RATED, "rated.tsv"), "--kb", sample_kb]
    line += ["--method", "wup", "--preset", "paper", "--depth", "3"]
    (report,) = records(run(*line, "--json", "--scores", tmp_path / "scores.jsonl")[1])
    assert (report["method"], report["settings"]) == ("wup", {"preset": "paper", "depth": 3})
    assert report["spearman_interval"][0] <= report["spearman"] <= report["spearman_interval"][1]
    rows = records((tmp_path / "scores.jsonl").read_text())
    scores = sample.relatedness_many([(r["a"], r["b"]) for r in rows], Method("wup", "paper", 3))
    assert [row["score"] for row in rows] == scores.tolist()
    assert [(row["rating"], row["covered"]) for row in rows[::3]] == [(9, True), (-2, False)]
    heading, cells = (row.split("\t") for row in run(*line)[1].splitlines())
    table = dict(zip(heading, cells, strict=True))
    assert table["method"] == "wup preset=paper depth=3"
    assert json.loads(table["spearman_95"]) == pytest.approx(report["spearman_interval"], abs=1e-3)


def test_scores_never_replace_the_ratings(run, write, sample_kb):
    rated = write(RATED, "rated.tsv")
    assert run("evaluate", "relatedness", rated, "--kb", sample_kb, "--scores", rated)[0] == 1
    assert rated.read_bytes() == RATED


def test_scores_never_replace_the_documents(run, write, sample_kb):
    documents = write(b"a lion\na tiger\n", "documents.jsonl")
    line = ["evaluate", "relatedness", write(b"a,b,score\n0,1,5\n", "rated.csv"), "--kb", sample_kb]
    assert run(*line, "--documents", documents, "--scores", documents)[0] == 1
    assert documents.read_bytes() == b"a lion\na tiger\n"


def test_scores_on_standard_output_are_not_mixed_with_the_report(run, write, sample_kb):
    rated = write(RATED, "rated.tsv")
    _, out, messages = run("evaluate", "relatedness", rated, "--kb", sample_kb, "--scores", "-")
    assert {"rating" in record for record in records(out)} == {True}
    assert "spearman" in messages
