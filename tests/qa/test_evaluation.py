import json

import pytest

from wikisense.errors import InputError
from wikisense.qa.evaluation.datasets import read_questions
from wikisense.qa.evaluation.scoring import evaluate_questions
from wikisense.qa.results import Answer


@pytest.fixture
def keys(write):
    def keys(*items):
        return read_questions(write("\n".join(map(json.dumps, items)).encode(), "set.jsonl"))

    return keys


def answering(**replies):
    return lambda question, k, text: [
        Answer(reply, None, reply, 0.5, None, "factoid", "text") for reply in replies[question]
    ]


def test_factoids(keys):
    asked = keys(
        {"question": "a", "answer_regex": "sal?zburg"},
        {"question": "b", "answers": ["The Blue Danube"]},
        {"question": "c", "answer_regex": "Rome"},
        {"question": "d", "answer_regex": "Rome"},
    )
    ask = answering(a=["in Salzburg"], b=["Danube", "blue danube."], c=["Rome " * 10], d=[])
    (scores,) = evaluate_questions(ask, asked)
    assert (scores.count, scores.answered, scores.accuracy, scores.mrr) == (4, 0.75, 0.25, 0.375)
    assert scores.f == pytest.approx(2 / 3)


def test_a_list_item_counts_once(keys):
    asked = keys({"question": "a", "answer_regexes": ["Peru", "Chile", "Cuba", "Haiti"]})
    (scores,) = evaluate_questions(
        answering(a=["Peru", "Lima, Peru", "Spain", "Cuba", "Mali"]), asked
    )
    assert (scores.kind, scores.precision, scores.recall) == ("list", 0.4, 0.5)
    assert scores.f == pytest.approx(4 / 9)


def test_only_vital_nuggets_count_for_recall(keys):
    nuggets = ["American composer", "wrote ballets", "born in Brooklyn"]
    asked = keys({"question": "a", "answers": nuggets, "vital": [True, True, False]})
    (scores,) = evaluate_questions(answering(a=["An American composer of ballet."]), asked)
    assert (scores.kind, scores.recall, scores.precision) == ("definition", 0.75, 1)
    assert scores.f == pytest.approx(7.5 / 9.75)


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ({"question": "a"}, "no `answers`"),
        ({"question": " ", "answer": "x"}, "no question"),
        ({"question": "a", "answer_regex": "("}, "not valid"),
        ({"question": "a", "answers": ["x"], "vital": [True, False]}, "`vital`"),
    ],
)
def test_a_bad_key_is_named(keys, item, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        keys({"question": "fine", "answer": "x"}, item)


def test_the_command_reads_a_table(run, sample_kb, write):
    table = "\ufeffQuestion;Answer\r\nWhere was Mozart born?;Salzburg\r\n\r\nWho is Zorblax?;me\r\n"
    path = write(table.encode(), "set.csv")
    scores = json.loads(run("evaluate", "questions", path, "--kb", sample_kb, "--json")[1])
    assert (scores["count"], scores["accuracy"], scores["answered"]) == (2, 0.5, 0.5)


def test_the_command_gives_each_question_its_document(run, sample_kb, write):
    texts = write(b'{"_id": "d", "text": "Mozart was born in Oslo."}', "texts.jsonl")
    item = {"question": "Where was Mozart born?", "answers": ["Oslo"], "article_id": "d"}
    lines = [item, item | {"yes_no": True}]
    path = write("\n".join(map(json.dumps, lines)).encode(), "set.jsonl")
    arguments = "evaluate", "questions", path, "--documents", texts, "--kb", sample_kb, "--json"
    _, out, messages = run(*arguments)
    assert json.loads(out)["accuracy"] == 1 and "1 yes-or-no" in messages
    path.write_text(json.dumps(item | {"article_id": "e"}))
    assert "line 1: no document has the id 'e'" in run(*arguments)[2]
