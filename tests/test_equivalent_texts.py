"""Texts that a reader would call the same give the same results, in every feature."""

import dataclasses
import random
import textwrap
import unicodedata
from itertools import accumulate

import numpy as np
import pytest

from wikisense.relatedness.methods import METHODS
from wikisense.text.normalisation import normal_form

TEXTS = [
    "Marie Curie left Warsaw for Paris. She wrote to Albert Einstein about her first café, and he "
    'called it "a fine idea". It\'s a long way from the Pacific Ocean to New York.',
    "The Paris-Berlin train wasn't late - it reached Zürich at five. Charles Darwin's finches "
    "never flew to São Paulo, but Darwin said that they might reach the United States.",
    "A jaguar lives in the forests of South America.\n\nIts coat is like a leopard's. The Moon "
    "reflects the light of the Sun, as Isaac Newton knew.",
]
QUESTIONS = ["What's the capital of France?", "Who wrote Die Zauberflöte?"]
NAMES = ["Die Zauberflöte", "Jaguar E-Type", "Marie Curie", "Mozart's first flute"]
OTHER_FORMS = {
    "'": "’‘ʼ",
    '"': "“”„",
    "-": "\u2010\u2011\u2013",
    " ": ["\u00a0", "\u202f", "\u2009", "  "],
    "\n": ["\r\n"],
}
UNSEEN = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
LIGATURES = {"fi": "ﬁ", "fl": "ﬂ"}
SEEDS = range(6)


class Variant:
    """Another way to write a text. It knows where each of the text's characters went."""

    def __init__(self, text, seed):
        chance = random.Random(f"{seed} {text}")
        width = chance.randint(30, 80) if seed % 2 else len(text)
        paragraphs = (textwrap.fill(p, width, break_on_hyphens=False) for p in text.split("\n"))
        wrapped = "\n".join(paragraphs)
        assert len(wrapped) == len(text)
        pieces = [self._written(character, chance) for character in wrapped]
        for at in range(len(text) - 1):
            if text[at : at + 2] in LIGATURES and chance.random() < 0.7:
                pieces[at : at + 2] = LIGATURES[text[at : at + 2]], ""
            elif text[at : at + 2].isalpha() and pieces[at] and chance.random() < 0.05:
                pieces[at] += chance.choice(UNSEEN)
        before, after = chance.choice(["", "\ufeff", " \n"]), chance.choice(["", "\r\n"])
        self.text = before + "".join(pieces) + after
        self.places = list(accumulate(map(len, pieces), initial=len(before)))

    @staticmethod
    def _written(character, chance):
        if character in OTHER_FORMS and chance.random() < (0.2 if character == " " else 0.8):
            return chance.choice(OTHER_FORMS[character])
        if character.isascii() and character.isalnum() and chance.random() < 0.05:
            return chr(ord(character) + 0xFEE0)  # Full width.
        return unicodedata.normalize("NFD", character)


def comparable(value, source=None, places=None):
    """Results as plain data. `places` moves their offsets, and strings are in normal form."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if source is not None and {"start", "end", "text"} <= value.keys():
            assert value["text"] == source[value["start"] : value["end"]]
        if places and "start" in value:
            value |= {"start": places[value["start"]], "end": places[value["end"]]}
        if places and "spans" in value:
            value["spans"] = [(places[start], places[end]) for start, end in value["spans"]]
    if isinstance(value, dict):
        return {name: comparable(item, source, places) for name, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [comparable(item, source, places) for item in value]
    return " ".join(normal_form(value).split()) if isinstance(value, str) else value


def check(call, texts, *, has_offsets=False):
    found = [call(text) for text in texts]
    assert any(comparable(result) for result in found)
    for text, result in zip(texts, found, strict=True):
        for variant in (Variant(text, seed) for seed in SEEDS):
            places = variant.places if has_offsets else None
            expected = comparable(result, text if has_offsets else None, places)
            written = variant.text if has_offsets else None
            assert comparable(call(variant.text), written) == expected, ascii(variant.text)


@pytest.mark.parametrize("call", ["link", "entities", "tag"])
def test_spans(sample, call):
    check(getattr(sample, call), TEXTS, has_offsets=True)


@pytest.mark.parametrize("call", ["link_many", "tag_many"])
def test_spans_in_a_batch(sample, call):
    def in_batch(text):
        return getattr(sample, call)(["Zürich’s  ﬁrst", text, ""])[1]

    check(in_batch, TEXTS, has_offsets=True)


def test_clusters(sample):
    for text in TEXTS:
        clusters = sample.corefer(text)
        assert clusters
        for variant in (Variant(text, seed) for seed in SEEDS):
            moved = [[tuple(variant.places[at] for at in span) for span in c] for c in clusters]
            assert sample.corefer(variant.text) == moved


def test_given_spans(sample):
    text = TEXTS[0]
    spans = [(mention.start, mention.end) for mention in sample.link(text)]
    for variant in (Variant(text, seed) for seed in SEEDS):
        moved = [(variant.places[start], variant.places[end]) for start, end in spans]
        expected = comparable(sample.disambiguate(text, spans), text, variant.places)
        assert comparable(sample.disambiguate(variant.text, moved), variant.text) == expected


@pytest.mark.parametrize("call", ["concepts", "related", "search", "passages", "lookup", "ask"])
def test_rankings(sample, call):
    texts = {"ask": QUESTIONS, "lookup": NAMES}.get(call, TEXTS[:1] + NAMES)
    check(getattr(sample, call), texts)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "vectors"])
def test_relatedness(sample, method):
    check(lambda text: sample.relatedness(text, "Opera", method), TEXTS[:1] + NAMES)


def test_dense_vectors(linked):
    """The sample wiki is too small to have any."""
    check(lambda text: linked.relatedness(text, "Opera", "vectors"), TEXTS[:1] + NAMES)


def test_embeddings_and_labels(sample):
    check(lambda text: sample.embed([text]), TEXTS + NAMES)
    check(lambda text: sample.classify([text], ["science", "travel"]), TEXTS)
    check(lambda label: [c.score for c in sample.classify(TEXTS, [label, "art"])[0]], NAMES)


def test_questions_to_an_index(sample, tmp_path):
    index = sample.index([{"id": 1, "text": TEXTS[0]}], tmp_path / "index")
    check(index.ask, ["Who wrote to Albert Einstein about her first café?"])


def test_an_index(sample, tmp_path):
    def indexed(name, texts):
        documents = [{"id": number, "text": text} for number, text in enumerate(texts)]
        return sample.index(documents, tmp_path / name)

    queries = ["first café", "Darwin's finches in Zürich", "Paris-Berlin", "light of the Sun"]
    plain = indexed("plain", TEXTS)
    for call in (plain.search, plain.passages):
        check(call, queries)
    for seed in SEEDS[:2]:
        texts = [Variant(text, seed).text for text in TEXTS]
        other = indexed(str(seed), texts)
        for query in queries:
            for call in ("search", "passages"):
                ours, theirs = (getattr(index, call)(query) for index in (plain, other))
                assert [(hit.id, hit.score) for hit in theirs] == [(h.id, h.score) for h in ours]
            for passage, expected in zip(theirs, ours, strict=True):
                assert passage.text == texts[passage.id][passage.start : passage.end]
                assert comparable(passage.text) == comparable(expected.text)
