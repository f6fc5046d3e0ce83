import csv
import json

import pytest

from wikisense import WikisenseError
from wikisense.wiqa import evaluation
from wikisense.wiqa.evaluation import (
    Judgement,
    JudgementKey,
    Judgements,
    SourcedSentence,
    sentence_hash,
)


def test_scores_count_repeats_and_unjudged_sentences_as_not_good():
    run = {"A": [SourcedSentence("S", text) for text in "vwxyz"], "B": []}
    given = {"v": (False, "v"), "w": (True, "one"), "x": (True, "one"), "z": (True, "two")}
    verdicts = {JudgementKey("A", "S", sentence_hash(t)): Judgement(*v) for t, v in given.items()}
    scores = evaluation.score_run("m", run, Judgements(["A", "B"], verdicts))
    assert (scores.mean_yield, scores.mrr, scores.p_10) == (1, 0.25, 0.1)
    assert (scores.topics, scores.returned, scores.unjudged) == (2, 5, 1)


def test_a_filled_in_pool_is_scored(sample, sample_kb, run, tmp_path):
    pool, evaluate = tmp_path / "pool.csv", ("evaluate", "snippets", "--kb", sample_kb)
    assert run(*evaluate, "--topic", "Mozart", "--pool", pool)[0] == 0
    assert "No sentence is judged" in run(*evaluate, pool)[2]
    rows = list(csv.DictReader(pool.read_text("utf-8").splitlines()))
    second = sample.snippets("Mozart")[1].text
    with pool.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"good": int(row["text"] == second)} for row in rows)
    search, _, found = map(json.loads, run(*evaluate, pool, "--json")[1].splitlines())
    assert (found["mean_yield"], found["mrr"], found["p_10"]) == (1, 0.5, 0.1)
    assert (search["method"], search["unjudged"], found["unjudged"]) == ("search", 0, 0)

    filled = pool.read_bytes()
    assert "exists" in run(*evaluate, pool, "--pool", pool)[2]
    assert pool.read_bytes() == filled


def test_search_gives_sentences_of_other_pages_that_have_the_title(sample):
    found = evaluation.searched(sample, "Salzburg")
    assert found
    assert all("Salzburg" in text and source != "Salzburg" for source, text in found)


def test_a_pool_holds_no_formula_and_its_text_reads_back(sample, tmp_path):
    pool, text = tmp_path / "pool.csv", "=1+1 is two."
    evaluation.write_pool(
        pool, [{"Lion": [SourcedSentence("Cat", text)]}], Judgements(["Lion"], {})
    )
    (row,) = csv.DictReader(pool.read_text().splitlines())
    assert row["text"] == "'" + text
    pool.write_text(f"topic,source,text,good\nLion,Cat,{row['text']},1\n")
    assert list(evaluation.read_judgements([pool], sample).verdicts) == [
        ("Lion", "Cat", row["hash"])
    ]


@pytest.mark.parametrize(
    "table",
    [
        "topic,source,text,good\nLion,Cat,A b.,1.0E+00\n",
        "\ufeffMy labels\r\n\r\nGood;Topic;Source;Text\r\n\r\nYES;Panthera leo;cat; A  b. \r\n",
        f"topic\tsource\thash\tgood\nLion\tCat\t{sentence_hash('A b.').upper()}\tTRUE\n",
    ],
)
def test_a_table_is_read_however_it_was_saved(sample, write, table):
    verdicts = evaluation.read_judgements([write(table.encode(), "j.csv")], sample).verdicts
    assert [(*key, verdict.is_good) for key, verdict in verdicts.items()] == [
        ("Lion", "Cat", sentence_hash("A b."), True)
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Lion,Cat,,A.,maybe", "line 2: `good` must be"),
        ("Nobody,Cat,,A.,1", "line 2: .* no page 'Nobody'"),
        ("Lion,Cat,1E+11,A.,1", "line 2: .* is not a hash"),
        ("Lion,Cat,,,1", "line 2: .* neither"),
        ("Lion,Cat,,A.,1\nLion,Cat,,A.,0", "line 3: An earlier row"),
    ],
)
def test_a_bad_row_is_named(sample, write, rows, message):
    path = write(f"topic,source,hash,text,good\n{rows}\n".encode(), "j.csv")
    with pytest.raises(WikisenseError, match=message):
        evaluation.read_judgements([path], sample)
