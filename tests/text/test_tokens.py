import itertools
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.strings import Strings
from wikisense.text.alphabet import CAPITAL, alphabet
from wikisense.text.stems import stemmer_for, stems
from wikisense.text.terms import counted, words_of
from wikisense.text.tokens import tokenise


def tokens_of(*texts):
    return tokenise(Strings.from_texts(texts), alphabet())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The mayor's 2nd house, (re)built.", ["the", "mayor", "s", "2nd", "house", "re", "built"]),
        ("STRAßE Ärger İzmir ΟΔΟΣ οδος", ["straße", "ärger", "izmir", "οδοσ", "οδοσ"]),
        ("Москва\u0301 Donau\u00adschiff", ["москва", "donauschiff"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("ＡＢＣ東京2020", ["abc", "東", "京", "2020"]),
        ("a😀b\u00a0c_d 𠀀", ["a", "b", "c", "d", "𠀀"]),
        ("C++11, c# (F#)", ["c++", "11", "c#", "f#"]),
        ("a+b x#y 1++ Ab++", ["a", "b", "x", "y", "1", "ab"]),
        ("", []),
    ],
)
def test_words_are_folded(text, words):
    assert tokens_of(text).words.texts() == words


@given(st.lists(st.text("aZ9 .é-ȺЖж😀\n", max_size=30), max_size=4))
def test_tokens_are_the_runs_of_letters_and_digits(texts):
    tokens = tokens_of(*texts)
    for number, text in enumerate(texts):
        runs = itertools.groupby(text, lambda c: unicodedata.category(c)[0] in "LN")
        expected = ["".join(run) for in_word, run in runs if in_word]
        own = range(tokens.bounds[number], tokens.bounds[number + 1])
        assert [text.encode()[tokens.starts[t] : tokens.ends[t]].decode() for t in own] == expected
        assert [tokens.words.text(t) for t in own] == [word.lower() for word in expected]
        assert [bool(tokens.flags[t] & CAPITAL) for t in own] == [w[0].isupper() for w in expected]


def test_scripts_without_spaces_also_give_pairs_within_a_run():
    words = words_of(Strings.from_texts(["東京都、京 x", "", "都"]), alphabet())
    assert words.strings.texts() == ["東", "東京", "京", "京都", "都", "京", "x", "都"]
    assert words.bounds.tolist() == [0, 7, 7, 8]


@given(st.lists(st.lists(st.integers(-1, 40) | st.integers(0, 2**31 - 1)), max_size=4))
def test_counts_agree_with_a_counter(texts):
    numbers = np.array([n for text in texts for n in text], np.int32)
    rows = counted(numbers, np.cumsum([0, *map(len, texts)]))
    for number, text in enumerate(texts):
        expected = Counter(n for n in text if n >= 0)
        assert list(zip(*rows.row(number), strict=True)) == list(expected.items())


@pytest.mark.parametrize(
    ("lang", "word", "stem"),
    [("en", "running", "run"), ("de-formal", "katzen", "katz"), ("ltg", "volūdys", "volūdys")],
)
def test_stems(lang, word, stem):
    assert stems(Strings.from_texts([word]), stemmer_for(lang)).texts() == [stem]
