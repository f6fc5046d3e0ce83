from math import log, sqrt, tanh

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.relatedness.methods import Method
from wikisense.relatedness.wikirelate.overlap_phrases import shared_phrases

STOP_WORD = 0
PAGES = [
    ("Lion", "Large wild cat from Africa, hunting in groups.\n\nIt eats red meat."),
    ("Tiger", "Striped large wild cat hunting alone across Asia.\n\nRed meat pleases."),
    ("Oak", "Tree."),
]


def phrases_by_search(a, b):
    """Take out the longest shared phrase, the first of equals, until none is left."""
    a, b, found = list(a), list(b), []
    for length in range(len(a), 0, -1):
        for i in range(len(a) - length + 1):
            for j in range(len(b) - length + 1):
                phrase = a[i : i + length]
                if phrase == b[j : j + length] and STOP_WORD not in (phrase[0], phrase[-1]):
                    a[i : i + length], b[j : j + length] = ["a"] * length, ["b"] * length
                    found.append(range(i, i + length))
    return found


@given(*[st.lists(st.integers(0, 2), max_size=14)] * 2)
def test_phrases_are_those_of_a_full_search(a, b):
    found = shared_phrases(
        np.array(a, np.int32), np.array(b, np.int32), np.array(a + b) == STOP_WORD
    )
    assert found == phrases_by_search(a, b)


def test_the_paper_adds_up_the_squares_of_phrase_lengths(build):
    wiki = build(*PAGES, stages="phrases,terms")
    gloss = wiki.explain("lion", "tiger", Method("gloss", "paper"))
    assert gloss.score == pytest.approx(tanh((3**2 + 1) / (8 + 8)))
    assert [(word.first, word.share) for word in gloss.words] == [
        ("large wild cat", 0.9),
        ("hunting", 0.1),
    ]
    whole = wiki.relatedness("lion", "tiger", Method("overlap", "paper"))
    assert whole == pytest.approx(tanh((3**2 + 1 + 2**2) / (12 + 11)))


def test_the_default_weighs_words_by_rarity(build):
    wiki = build(*PAGES, stages="phrases,terms")
    # Each gloss has four words that two of the three articles have, and four of its own.
    shared, own = 4 * log(4 / 2.5) ** 2, 4 * log(4 / 1.5) ** 2
    assert wiki.relatedness("lion", "tiger", "gloss") == pytest.approx(
        sqrt(shared / (shared + own))
    )
    words = {word.first for word in wiki.explain("lion", "tiger", "overlap").words}
    assert words == {"large", "wild", "cat", "hunting", "red", "meat"}
    assert wiki.explain("lion", "oak", "overlap").note.startswith("Lion and Oak have no")
