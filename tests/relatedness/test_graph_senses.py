"""What all the graph measures promise, and how they get from texts to pages."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikis import redirect
from wikisense.errors import InputError, UnsupportedError
from wikisense.relatedness.methods import CATEGORY_METHODS, Method

NAMES = ["links", *CATEGORY_METHODS, "gloss", "overlap", "walk"]
METHODS = [Method(name, preset) for name in NAMES for preset in (None, "paper")]
METHODS += [Method("walk", preset, teleport="names") for preset in (None, "paper")]
WORDS = ["Moon", "Earth", "Sun", "Mercury", "telescope", "planet", "Galileo", "United States"]
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda m: f"{m.name}{m.settings}")

AMBIGUOUS = [
    ("Jaguar", "{{disambiguation}}\n* [[Jaguar (animal)]]\n* [[Jaguar (car)]]"),
    ("Jaguar (animal)", "A spotted cat. [[Category:Cats]]"),
    ("Jaguar (car)", "A fast vehicle. [[Category:Vehicles]]"),
    ("Lion", "A maned cat. Lions roar. [[Category:Cats]]"),
    ("Car", "A road vehicle. [[Category:Vehicles]]"),
    redirect("Automobile", "Car"),
]


@every_method
def test_scores_are_bounded_symmetric_and_explained(sample, method):
    pairs = [(a, b) for a in WORDS for b in WORDS]
    scores = sample.relatedness_many(pairs, method).reshape(len(WORDS), -1)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert (scores == scores.T).all()
    assert (scores.diagonal() == sample.knows(WORDS, method)).all()
    for word, score in zip(WORDS, scores[0], strict=True):
        explanation = sample.explain("Moon", word, method)
        assert explanation.score == score
        assert (explanation.note is None) == (score > 0)
    explanation = sample.explain("Moon", "Earth", method)
    assert explanation.concepts and explanation.paths


@every_method
def test_empty_and_unknown_texts_score_0_with_a_reason(sample, method):
    assert sample.relatedness_many([("", ""), ("Moon", " "), ("qzx", "qzx")], method).max() == 0
    explanation = sample.explain("Moon", "qzx", method)
    assert explanation.unknown == ["qzx"]
    assert explanation.note.startswith("The second text")
    assert sample.explain("", "", method).note.startswith("Neither text")
    assert len(sample.knows([], method)) == 0


def test_a_document_is_not_listed_as_an_unknown_word(sample):
    explanation = sample.explain("The Moon circles the Earth. " * 100, "qzx", "links")
    assert explanation.unknown == ["qzx"]
    assert explanation.note.startswith("Neither text names a page")


@settings(max_examples=25)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=8), max_size=3).map(" ".join))
def test_any_text_gets_a_score(sample, text):
    for method in METHODS:
        assert 0 <= sample.explain(text, "Moon", method).score <= 1


@pytest.mark.parametrize("name", ["links", "wup", "overlap", "walk"])
def test_threads_get_the_same_scores(sample, name):
    pairs = [(a, b) for a in WORDS for b in WORDS]
    expected = sample.relatedness_many(pairs, name)
    with ThreadPoolExecutor(4) as pool:
        for scores in pool.map(lambda _: sample.relatedness_many(pairs, name), range(8)):
            np.testing.assert_array_equal(scores, expected)


@pytest.mark.parametrize("preset", [None, "paper"])
def test_the_other_word_picks_the_sense(build, preset):
    wiki, method = build(*AMBIGUOUS, stages="taxonomy,phrases,terms"), Method("path", preset)
    assert wiki.explain("jaguar", "lion", method).paths == [
        ["Jaguar (animal)", "Category:Cats", "Lion"]
    ]
    assert wiki.explain("car", "jaguar", method).paths == [
        ["Car", "Category:Vehicles", "Jaguar (car)"]
    ]
    assert wiki.relatedness("automobile", "Car", method) == 1


def test_other_forms_of_a_word_are_tried(build):
    wiki = build(*AMBIGUOUS, stages="taxonomy,phrases,terms")
    assert wiki.relatedness("LIONS", "Lion", "path") == 1
    assert wiki.relatedness("Jaguar_(car)", " cars ", "path") == pytest.approx(1 / 3)


def test_a_wiki_of_plain_text_refuses_all_but_overlap(build):
    wiki = build(
        ("Cat", "A small animal."), ("Dog", "A loyal animal."), stages="esa,phrases,taxonomy"
    )
    for name in ["links", "walk", *CATEGORY_METHODS]:
        with pytest.raises(UnsupportedError, match=r"needs (links|categories), but none"):
            wiki.relatedness("Cat", "Dog", name)
    assert wiki.relatedness("Cat", "Dog", "gloss") > 0


def test_links_and_categories_that_a_method_passes_over_do_not_support_it(build):
    wiki = build(
        ("Cat", "It fears a [[Dog]]. [[Category:All stub articles]]"),
        ("Dog", "It barks at a [[Cat]]. [[Category:All stub articles]]"),
        ("Category:Pets", "[[Category:Animals]]"),
        stages="esa,phrases,taxonomy",
    )
    for method in [*CATEGORY_METHODS, Method("walk", edges=("category",))]:
        with pytest.raises(UnsupportedError, match="other than hidden and maintenance"):
            wiki.relatedness("Cat", "Dog", method)
    with pytest.raises(UnsupportedError, match="needs infobox links"):
        wiki.relatedness("Cat", "Dog", Method("walk", edges=("infobox",)))
    assert wiki.relatedness("Cat", "Dog", Method("walk", "paper")) > 0


@pytest.mark.parametrize(
    ("name", "setting", "values"),
    [
        ("links", "preset", ["best"]),
        ("path", "depth", [0, 101, 2.5, "4", True]),
        ("walk", "teleport", ["words"]),
        ("walk", "edges", [(), ("tables",), 3]),
        ("walk", "generality", [float("nan"), "2"]),
        ("walk", "min_words", [-1, 10**6]),
        ("walk", "exact", ["no"]),
    ],
)
def test_bad_settings_are_named(sample, name, setting, values):
    for value in values:
        with pytest.raises(InputError, match=setting):
            sample.relatedness("Moon", "Earth", Method(name, **{setting: value}))


def test_a_rare_sense_does_not_stand_in_for_one_that_cannot_be_scored(build):
    wiki = build(
        ("Cat", "A pet, unlike a [[Dog|dog]]. [[Category:Words]]"),
        ("Spelling", "How a [[Dog|dog]] or a pet is written. [[Category:Words]]"),
        ("Primer", "A book with a [[Dog|dog]], and the word [[Spelling|dog]]. [[Category:Words]]"),
        stages="taxonomy,phrases,terms",
        partial=True,
    )
    for method in ("path", "gloss"):
        explanation = wiki.explain("cat", "dog", method)
        assert (explanation.score, explanation.paths) == (0, [])
        assert "The usual sense, Dog, has no" in explanation.note
        assert wiki.knows(["cat", "dog"], method).tolist() == [True, False]


@pytest.mark.parametrize("method", [*NAMES, "blend", Method("walk", edges=("content", "category"))])
def test_paths_are_real_and_concepts_are_articles(sample, method):
    def leads_to(title, other):
        if title.startswith("Category:"):
            return other.removeprefix("Category:") in sample.category(title).parents
        page = sample.page(title)
        return other in [
            *(f"Category:{name}" for name in page.categories),
            *sample.backlinks(title),
        ]

    for a, b in [("Lion", "Jupiter"), ("Moon", "Earth"), ("Lion", "Tiger"), ("Piano", "Sun")]:
        explanation = sample.explain(a, b, method)
        assert all(sample.page(concept.title) for concept in explanation.concepts)
        for path in explanation.paths:
            assert [path[0], path[-1]] == [a, b]
            assert all(leads_to(x, y) or leads_to(y, x) for x, y in itertools.pairwise(path))
