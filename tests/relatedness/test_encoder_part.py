"""The blend, `embed` and `classify`, joined with an encoder."""

import numpy as np
import pytest

from wikisense.relatedness import batches

SYNONYMS = {"xyzzy": "plugh"}


def by_words(texts):
    """Each word has a random vector. Two words that the wiki lacks share one."""
    rows = np.zeros((len(texts), 2000))
    for row, text in zip(rows, texts, strict=True):
        for word in text.lower().split():
            row += np.random.default_rng(list(SYNONYMS.get(word, word).encode())).normal(size=2000)
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def narrow(texts):
    """The same knowledge in cosines that all lie above 0.9, as some models' do."""
    return np.hstack([by_words(texts), np.full((len(texts), 1), 3.0)])


def test_the_encoder_knows_what_the_wiki_lacks(sample):
    wiki = sample.with_encoder(by_words)
    assert sample.relatedness("xyzzy", "plugh") == 0
    assert wiki.relatedness("xyzzy", "plugh") == 1
    assert wiki.knows(["xyzzy", " "]).tolist() == [True, False]
    assert wiki.explain("lion", " ").score == 0
    assert wiki.classify(["xyzzy"], ["lion", "plugh"])[0][0].label == "plugh"
    assert wiki.relatedness("lion", "tiger", "esa") == sample.relatedness("lion", "tiger", "esa")


def test_the_explanation_shows_the_encoders_share(sample):
    alone, joined = (w.explain("lion", "tiger") for w in (sample, sample.with_encoder(by_words)))
    encoder = next(part for part in joined.parts if part.measure == "encoder")
    # ESA and the links weigh 0.13 and 0.22 here.
    assert joined.score == pytest.approx((0.35 * alone.score + 0.6 * encoder.score) / 0.95)
    assert sum(part.share for part in joined.parts) == pytest.approx(1)
    assert joined.concepts[0].title == alone.concepts[0].title


def test_a_models_own_range_of_cosines_does_not_matter(sample):
    pairs = [("lion", "tiger"), ("a lion hunts at night", "the tiger hunts by day")]
    texts, labels = ["a lion hunts", "piano music"], {"cats": ["lion", "tiger", "puma"], "art": []}
    wide, shifted = sample.with_encoder(by_words), sample.with_encoder(narrow)
    assert shifted.relatedness_many(pairs) == pytest.approx(wide.relatedness_many(pairs), abs=1e-4)
    for one, other in zip(
        wide.classify(texts, labels), shifted.classify(texts, labels), strict=True
    ):
        assert {x.label: x.score for x in one} == pytest.approx(
            {x.label: x.score for x in other}, abs=1e-4
        )


def test_each_distinct_text_is_encoded_once_a_call(sample, monkeypatch):
    seen = []
    wiki = sample.with_encoder(lambda texts: seen.extend(texts) or by_words(texts))
    wiki.relatedness("measure", "baseline")
    wiki.embed(["the other baseline"])
    monkeypatch.setattr(batches, "_PAIRS_AT_ONCE", 2)
    monkeypatch.setattr(batches, "_TEXTS_AT_ONCE", 2)
    words = ["lion", "tiger", "café", "cafe\u0301"]
    for call in (
        lambda: wiki.relatedness_many((a, b) for a in words for b in words),
        lambda: wiki.embed(words * 3),
    ):
        seen.clear()
        call()
        assert seen == words[:3]


def test_embeddings_join_both_vectors(sample):
    texts = ["lion", "tiger", ""]
    rows = sample.with_encoder(by_words).embed(texts)
    assert rows.shape == (3, sample.embed([]).shape[1] + 2000) and rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)
    for half, own in (
        (rows[0, :-2000], sample.embed(texts)[0]),
        (rows[0, -2000:], by_words(["lion"])[0]),
    ):
        assert half / np.linalg.norm(half) == pytest.approx(own, abs=1e-6)
