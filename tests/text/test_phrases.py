from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.strings import ABSENT, Strings
from wikisense.text.alphabet import alphabet
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases, whole_phrases
from wikisense.text.tokens import tokenise

words = st.sampled_from(["a", "b", "ab"])


def hashed(texts):
    return HashedTexts.of(tokenise(Strings.from_texts(texts), alphabet()))


@given(st.lists(st.lists(words, min_size=1, max_size=5)), st.lists(st.lists(words), max_size=3))
def test_every_occurrence_is_found(phrases, texts):
    table = PhraseNumbering(sum(map(len, phrases)))
    numbers = {phrase: n for n, phrase in enumerate(dict.fromkeys(map(tuple, phrases)))}
    added = table.add(hashed(map(" ".join, phrases)))
    assert added.tolist() == [numbers[tuple(phrase)] for phrase in phrases]

    expected, before = [], 0
    for text in texts:
        spans = [(a, b) for a in range(len(text)) for b in range(a + 1, len(text) + 1)]
        found = [(numbers.get(tuple(text[a:b])), before + a, b - a) for a, b in spans]
        expected += [match for match in found if match[0] is not None]
        before += len(text)
    searched = hashed(map(" ".join, texts))
    assert list(zip(*find_phrases(table.slots, searched)[:3], strict=True)) == expected
    wholes = [numbers.get(tuple(text), ABSENT) for text in texts]
    assert whole_phrases(table.slots, searched).tolist() == wholes


def test_case_and_punctuation_do_not_count_and_some_names_are_no_phrase():
    table = PhraseNumbering(30)
    names = ["St. Louis", "st louis", "!!!", "word " * 17]
    assert table.add(hashed(names)).tolist() == [0, 0, ABSENT, ABSENT]
