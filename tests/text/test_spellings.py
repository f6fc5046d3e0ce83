import itertools
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wikisense
from wikisense._core.strings import Strings
from wikisense.text.content_words import is_content
from wikisense.text.doc import Docs, DocWords
from wikisense.text.joined_words import joined_words
from wikisense.text.spellings import base_forms, split_forms
from wikisense.text.wiki_tokens import wiki_tokens


@pytest.fixture(scope="module")
def store(sample):
    return sample.store


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Wi-Fi, e-mail and COVID‑19.", "wifi email covid19"),
        ("25,000 or 25 000, not 1,2 or 2019 100", "25000 25000"),
        ("a 25,000-strong crowd", "25000strong 25000"),
        ("Wi-Fi-enabled", "wifienabled wifi fienabled"),
        ("3.1.2, v2.10 at 10.0.4.7 (3-1) 10:30", "3.1.2 v2.10 2.10 10.0.4.7 3-1 10:30"),
        ("AT&T in the U.S.A. I/O and/or", "at&t usa i/o"),
        ("O’Brien's Qur'an, I'm sure they don't. Halley's", "obrien quran"),
        (".NET, A+ and B- but 1+1...so pre- and C++", ".net a+ b-"),
        ("ada@node.js", "ada@nodejs nodejs"),
        ("東-京", ""),
    ],
)
def test_joined_words(store, text, words):
    joined = joined_words(Docs(["", text, "plain"], store))
    assert joined.words.texts() == words.split()
    assert joined.bounds.tolist() == [0, 0, len(words.split()), len(words.split())]


def test_a_joined_word_is_the_token_that_is_spelt_so(store):
    docs = Docs(["wifi", "free Wi-Fi"], store)
    joined = joined_words(docs)
    assert joined.hashes.tolist() == [docs.tokens.hashes[0]]
    assert (joined.firsts.tolist(), joined.lengths.tolist()) == ([2], [2])


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("avA1é .,-'&+@", max_size=50), max_size=3))
def test_a_joined_word_is_made_of_its_tokens(store, texts):
    docs = Docs(texts, store)
    joined, tokens = joined_words(docs), docs.tokens.words.texts()
    for word, first, length in zip(joined.words.texts(), *joined[2:4], strict=True):
        letters = "".join(filter(str.isalnum, "".join(tokens[first : first + length])))
        assert "".join(filter(str.isalnum, word)) in (letters, letters.removeprefix("v"))
    assert len(is_content(docs)) == len(tokens)


@pytest.mark.parametrize(
    ("lang", "words", "bases"),
    [
        (
            "en",
            "düsseldorf kadıköy straße łódź œuvre año",
            "dusseldorf kadikoy strasse lodz oeuvre ano",
        ),
        ("es", "año canción", "año cancion"),
        ("ru", "ёлка мой", "елка мой"),
        ("en", "οδός שָׁלוֹם हिन्दी が ٢٥ hawaiʻi ʻ", "οδος שלום हिन्दी が 25 hawaii ʻ"),
        ("ko", "부산은 대구는 서울에서 apple은 국가 부산", "부산 대구 서울 apple 국가 부산"),
    ],
)
def test_base_forms(lang, words, bases):
    assert base_forms(Strings.from_texts(words.split()), lang).texts() == bases.split()


def test_run_together_words_are_split(store):
    words = Strings.from_texts(["covid19", "pacificocean", "qzqzqz", "1990", "a"])
    found = split_forms(words, store.terms.vocabulary)
    assert found == [["covid", "19"], ["pacific", "ocean"], [], [], []]


@pytest.mark.parametrize(
    ("query", "counted"),
    [
        ("what is a comet", "comet"),
        ("vitamin A in the diet", "vitamin a diet"),
        ("rich in vitamin a", "rich vitamin a"),
        ("IT jobs at the WHO", "it jobs who"),
        ("The Who concert", "the who concert"),
        ("The comet. Who saw it?", "comet saw"),
        ("AT&T's T-shirt, A+", "at t t shirt a"),
        ("can I visit Elizabeth I now", "visit elizabeth i now"),
        ("How To Bake The Bread", "bake bread"),
        ("WHAT IS THE COMET", "comet"),
        ("comets, i.e. ice", "comets e ice"),
        ("cats AND dogs", "cats dogs"),
    ],
)
def test_stop_words_count_within_names(store, query, counted):
    docs = Docs([query], store)
    assert docs.tokens.words.take(is_content(docs)).texts() == counted.split()


def test_a_small_letter_counts_where_it_ends_a_name_of_the_wiki(tmp_path):
    pages = [{"title": "Vitamin A", "text": "It is in ﬁsh oil and CO₂."}]
    wikisense.build(pages, tmp_path / "kb")
    store = wikisense.open(tmp_path / "kb").store
    docs = Docs(["vitamin a lack", "take a walk", "fish CO2"], store)
    assert is_content(docs).tolist() == [True] * 4 + [False] + [True] * 3
    assert np.all(docs.token_terms[-2:] >= 0)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aB2 .ﬁ₂é\u0301\u200b\u00ad’ʼ–ｶﾞＡµ𝐀…", max_size=12), max_size=3))
def test_the_build_finds_the_words_that_a_doc_has(store, texts):
    data, offsets = Strings.from_texts(texts)
    found = wiki_tokens(data, offsets[:-1], offsets[1:], store.alphabet)
    assert found.words.texts() == Docs(texts, store).tokens.words.texts()


def test_words_in_bulk_are_those_of_a_doc(store):
    pieces = [
        *"aA .-+,>'`#@_\n\t\fﬁ₂é\u0301\u200b\u00ad’–—«»ｶﾞＡ𝐀…東\u00a0😀ﷺ",
        *(
            "\r\n",
            "word ",
            "25",
            "000",
            "GoTeam",
            " the",
            "--",
            ". It is",
            "Paci-\nfic",
            "plain words " * 6,
            "\n\n",
        ),
    ]
    choose = random.Random(0).choices
    texts = ["".join(choose(pieces, k=size % 12)) for size in range(8_000)]
    both = Docs(texts, store), DocWords(Strings.from_texts(texts), store)
    for layer in (lambda docs: docs.words[:2], lambda docs: joined_words(docs)[::4]):
        slow, quick = (
            [words.between(*span).texts() for span in itertools.pairwise(bounds)]
            for words, bounds in map(layer, both)
        )
        assert [text for text, a, b in zip(texts, slow, quick, strict=True) if a != b] == []
