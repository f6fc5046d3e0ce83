import json

import numpy as np
import pytest

import wikisense
from wikisense.coref.pairs import MentionPairs
from wikisense.coref.training import RankingExamples
from wikisense.errors import InputError

TEXT = "Adam met Brian. Then he left."


@pytest.fixture
def conll(tmp_path):
    """Documents in which, against the default, "he" is always the object."""
    lines = []
    for number in range(40):
        rows = "Paul -", "met -", "John (1)", ". -", "", "Then -", "he (1)", "left -", ". -"
        lines += [f"#begin document (d{number}); part 000"]
        lines += [row and f"d{number} 0 {place} {row}" for place, row in enumerate(rows)]
        lines += ["", "#end document"]
    (tmp_path / "train.conll").write_text("\n".join(lines))
    return tmp_path / "train.conll"


def test_training_follows_the_files(people, tied, conll, tmp_path):
    model = tmp_path / "model.json"
    trained = wikisense.train_coreference(people, conll, model)
    assert (trained.documents, trained.mentions, trained.found) == (40, 80, 80)
    assert tied(people, TEXT, "he") == ["Adam"]
    assert tied(people, TEXT, "he", model=model) == ["Brian"]
    assert tied(people, "A storm came. It ended.", "It", model=model) == ["A storm"]


def test_the_commands(run, sample_kb, conll, tmp_path):
    model, kb = tmp_path / "model.json", ("--kb", sample_kb)
    for _ in range(2):
        assert run("corefer", *kb, "--train", conll, "--out", model)[0] == 0

    def conll_f1(*options):
        _, out, _ = run("evaluate", "coreference", conll, *kb, "--json", *options)
        return json.loads(out.splitlines()[0])["f1"]

    # By default one of two mentions is shared: MUC 0, B3 1/4 and CEAF-e 1/2.
    assert (conll_f1(), conll_f1("--model", model)) == (0.25, 1)
    status, _, message = run("corefer", *kb, "--train", conll)
    assert (status, "--out" in message) == (1, True)


def test_training_never_replaces_another_file(people, conll):
    before = conll.read_bytes()
    with pytest.raises(InputError, match="exists and is not a coreference model"):
        wikisense.train_coreference(people, [conll], conll)
    assert conll.read_bytes() == before


@pytest.mark.parametrize(("out", "cause"), [(".", "is a folder"), ("no/m.json", "no folder no")])
def test_a_model_that_cannot_be_written_is_refused(people, conll, monkeypatch, out, cause):
    monkeypatch.chdir(conll.parent)
    with pytest.raises(InputError, match=cause):
        wikisense.train_coreference(people, conll, out)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "has format 2"),
        ({"kind": "other"}, "is not a coreference model"),
        ({"weights": {"personal": {"bias": "high"}}}, "is damaged"),
        ({"weights": {"personal": {"bias": float("nan")}}}, "is damaged"),
    ],
)
def test_a_bad_model_is_refused(people, conll, tmp_path, change, cause):
    model = tmp_path / "model.json"
    wikisense.train_coreference(people, conll, model)
    people.corefer(TEXT, model=model)
    model.write_text(json.dumps(json.loads(model.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        people.corefer(TEXT, model=model)


def test_each_anaphor_has_its_own_candidates_in_whatever_order_they_come():
    anaphors = np.array([7, 7, 2, 5, 5, 5])
    pairs = MentionPairs.of("personal", anaphors, np.zeros(6, np.int64), {})
    examples = RankingExamples.of(pairs, np.array([0, 1, 0, 0, 0, 1], np.bool_))
    assert examples.sizes.tolist() == [3, 2, 4]
    assert examples.are_right.tolist() == [0, 0, 1, 1, 0, 0, 0, 0, 1]
