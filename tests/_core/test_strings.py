import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikisense._core.strings import ABSENT, Numbering, Strings, StringTable

texts = st.lists(st.text(max_size=6))


@given(texts, texts)
def test_numbering_agrees_with_a_dict(known, asked):
    expected = {text: number for number, text in enumerate(dict.fromkeys(known))}
    numbering = Numbering()
    assert numbering.add(Strings.from_texts(known)).tolist() == [expected[t] for t in known]
    wanted = [expected.get(text, ABSENT) for text in known + asked]
    for table in (numbering.table, StringTable.of(known)):
        assert table.strings.texts() == list(expected)
        assert table.find_all(Strings.from_texts(known + asked)).tolist() == wanted
        assert [table.find(text) for text in known + asked] == wanted


def test_numbers_survive_growth():
    words = [f"word {n}" for n in range(50_000)] + ["x" * 3_000_000]
    numbering = Numbering()
    numbering.add(Strings.from_texts(words))
    assert numbering.add(Strings.from_texts(words[::-1])).tolist() == list(range(50_000, -1, -1))


def test_take_between_and_joined():
    strings = Strings.from_texts(["α", "", "gamma", "δδ"])
    assert strings.take(np.array([3, 0, 1])).texts() == ["δδ", "α", ""]
    assert strings.take(np.array([True, False, True, False])).texts() == ["α", "gamma"]
    assert Strings.joined([strings.between(2, 4), strings]).texts()[:3] == ["gamma", "δδ", "α"]
