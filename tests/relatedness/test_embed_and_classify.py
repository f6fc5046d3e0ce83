import json

import numpy as np
import pytest

from wikisense.errors import InputError

TEXTS = ["Lions hunt zebras.", "Mozart wrote operas.", "The Moon orbits the Earth."]


def test_every_text_gets_a_unit_row_whatever_its_batch(sample):
    texts = [*TEXTS, "", None, "the", "xyzzy", "plugh"]
    rows = sample.embed(iter(texts))
    assert rows.dtype == np.float32 and sample.embed([]).shape == (0, rows.shape[1])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    assert np.allclose(rows, np.vstack([sample.embed([text]) for text in texts]), atol=1e-7)
    assert abs(rows[-1] @ rows[-2]) < 0.5


def test_a_small_wikis_embeddings_have_esas_cosines(sample):
    lion, tiger = sample.embed(["lion", "tiger"])
    assert lion @ tiger == pytest.approx(sample.relatedness("lion", "tiger", "esa"), abs=0.02)


@pytest.mark.parametrize(
    "labels",
    [
        ["space", "music", "animals"],
        {"space": "planets and stars", "music": "composers", "animals": None},
        {"space": ["Mars is red."], "music": ("a piano sonata", "Beethoven"), "animals": ["tiger"]},
    ],
)
def test_labels_are_words_descriptions_or_examples(sample, labels):
    ranked = sample.classify([*TEXTS, None], labels)
    assert [row[0].label for row in ranked[:3]] == ["animals", "music", "space"]
    assert all(1 >= row[0].score > row[1].score >= row[2].score >= 0 for row in ranked[:3])
    assert [(each.label, each.score) for each in ranked[3]] == [(name, 0) for name in labels]
    assert sample.classify(TEXTS[1:2], labels) == ranked[1:2]


def test_a_label_that_the_wiki_lacks_matches_its_own_word(sample):
    assert sample.classify(["Our Zorblat is down"], ["lion", "zorblat"])[0][0].label == "zorblat"


@pytest.mark.parametrize(
    "labels",
    [[], "music", ["a", "a"], [" "], [1], {"a": 3}, {"a": [None]}, None, map(str, range(10**6))],
)
def test_bad_labels_are_refused(sample, labels):
    with pytest.raises(InputError, match=r"label|example"):
        sample.classify(TEXTS, labels)


@pytest.fixture
def documents(write):
    rows = "".join(f"{n},{text}\n" for n, text in enumerate([*TEXTS, "xyzzy"]))
    return write(f"id,text\n{rows}".encode(), "texts.csv")


def test_the_command_embed(run, sample, sample_kb, documents, tmp_path):
    import pyarrow.parquet

    assert run("embed", documents, "--kb", sample_kb, "-o", tmp_path / "out.parquet")[0] == 0
    vectors = pyarrow.parquet.read_table(tmp_path / "out.parquet")["vector"].to_pylist()
    assert np.allclose(vectors[:3], sample.embed(TEXTS), atol=1e-6)
    _, out, _ = run("embed", TEXTS[0], "--kb", sample_kb, "--json")
    assert np.allclose(json.loads(out)["vector"], vectors[0], atol=1e-6)


def test_the_command_classify(run, sample_kb, documents, write):
    def labels(*options):
        _, out, _ = run("classify", documents, "--kb", sample_kb, "--json", *options)
        return [json.loads(line)["label"] for line in out.splitlines()]

    assert labels("--labels", "space, music,animals") == ["animals", "music", "space", None]
    table = write(b"text;label\ntiger;cat\nzebra;cat\npiano;art\n;planet\n", "labels.csv")
    assert labels("--labels-file", table) == ["cat", "art", "planet", None]
    assert labels("--labels-file", table, "--threshold", "1") == [None] * 4
    for wrong, message in [
        (["--labels", table], "--labels-file"),
        (["--labels-file", table, "-o", table], "labels.csv"),
        (["--labels", "a,b", "--encoder", "./absent"], "no folder"),
    ]:
        status, _, said = run("classify", documents, "--kb", sample_kb, *wrong)
        assert status == 1 and message in said
