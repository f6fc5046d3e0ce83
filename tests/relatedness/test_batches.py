import numpy as np

from wikisense.relatedness import batches


def test_long_texts_come_a_few_at_a_time(monkeypatch):
    monkeypatch.setattr(batches, "_CHARACTERS_AT_ONCE", 10)
    seen = []

    def score(texts, pairs):
        seen.append(texts)
        return np.array([float(len(texts[a] + texts[b])) for a, b in pairs])

    pairs = [("aaaa", "b"), ("aaaa", "aaaa"), ("b", "ccccc"), ("d", "aaaa")]
    assert batches.scores_in_batches(score, iter(pairs)).tolist() == [5, 8, 6, 5]
    assert seen == [["aaaa", "b", "ccccc"], ["d", "aaaa"]]
    assert list(batches.text_batches(["a" * 12, "b", "c"])) == [["a" * 12], ["b", "c"]]


def test_short_texts_come_in_batches_of_a_fixed_size():
    assert list(map(len, batches.text_batches(["a"] * 2050))) == [1024, 1024, 2]


def test_the_matrix_is_the_same_in_small_batches(sample, monkeypatch):
    texts = ["a lion hunts", "", "piano music", "the moon"]
    expected = sample.vectors(texts).toarray()
    monkeypatch.setattr(batches, "_CHARACTERS_AT_ONCE", 10)
    np.testing.assert_array_equal(sample.vectors(texts).toarray(), expected)
