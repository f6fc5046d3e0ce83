from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.relatedness.link_measure.measure import link_closeness, shared_count
from wikisense.relatedness.methods import Method

PAPER = Method("links", "paper")
STAGES = "phrases,terms"


def numbers(items):
    return np.array(sorted(items), np.int32)


def linking(**targets):
    """Pages with these links, and plain ones for their targets."""
    texts = {title: " ".join(f"[[{link}]]" for link in links) for title, links in targets.items()}
    return list(({link: "Text." for links in targets.values() for link in links} | texts).items())


@given(st.sets(st.integers(0, 60), max_size=4), st.sets(st.integers(0, 60)), st.booleans())
def test_shared_count_is_that_of_sets(a, b, is_long):
    b |= set(range(100, 200 if is_long else 100))
    assert (
        shared_count(numbers(a), numbers(b)) == shared_count(numbers(b), numbers(a)) == len(a & b)
    )


@pytest.mark.parametrize(
    ("a", "b", "articles", "expected"),
    [
        ({1, 2, 3, 4}, {3, 4}, 32, 1 - 1 / 4),
        ({1, 2}, {1, 2}, 2, 1),
        ({1}, {2}, 10, 0),
        (set(), set(), 10, 0),
        ({1, 2, 3, 4}, {4, 5, 6, 7}, 8, 0),
    ],
)
def test_the_formula(a, b, articles, expected):
    assert link_closeness(len(a & b), len(a), len(b), articles) == pytest.approx(expected)


def test_the_paper_preset_is_the_formula(build):
    wiki = build(*linking(P="AB", Q="AB", R="A", S="C"), stages=STAGES)
    explanation = wiki.explain("A", "B", PAPER)
    assert explanation.score == pytest.approx(1 - log(3 / 2) / log(7 / 2))
    assert [(c.title, c.share) for c in explanation.concepts] == [("P", 0.5), ("Q", 0.5)]
    assert explanation.paths == [["A", "P", "B"]]
    assert wiki.explain("A", "C", PAPER).note == "A and C have too few links in common."


def test_the_paper_takes_the_commonest_sense_of_those_nearly_as_related(build):
    pages = linking(P="BC", Q="BC", R="AC", S="AC")
    pages += [(f"Other {n}", "Text.") for n in range(40)]
    pages += [("T", "[[A|word]] [[A|word]] [[A|word]]"), ("U", "[[B|word]] [[C]]")]
    wiki = build(*pages, stages=STAGES)
    by_a, by_b = wiki.relatedness_many([("A", "C"), ("B", "C")], PAPER)
    assert 0.6 * by_b < by_a < by_b
    assert wiki.relatedness("word", "C", PAPER) == by_a


def test_the_default_also_compares_the_links_nearby(build):
    wiki = build(*linking(P="AC", Q="BC"), stages=STAGES)
    # A has itself, its source and its neighbour C, each times its rarity among five articles.
    own, source, neighbour = log(6), log(6) / 2, log(3) * 2 / 3
    cosine = neighbour**2 / (own**2 + source**2 + neighbour**2)
    explanation = wiki.explain("A", "B", "links")
    assert explanation.score == pytest.approx(sqrt(cosine))
    assert [concept.title for concept in explanation.concepts] == ["C"]
    assert wiki.relatedness("A", "B", PAPER) == 0


def test_pages_outside_a_slice_compare_by_their_in_links(build):
    wiki = build(("P", "[[A]] [[B]]"), ("Q", "[[C]]"), stages=STAGES, partial=True)
    assert wiki.relatedness("A", "B", PAPER) == 1
    assert wiki.relatedness("A", "B", "links") > wiki.relatedness("A", "C", "links") == 0
