"""Floors on real data. The linker learns from the wiki alone, so it was fitted on none of these."""

import functools

import pytest

from wikisense.linking.evaluation import scoring
from wikisense.linking.evaluation.datasets import read_labelled
from wikisense.linking.evaluation.labelled_spans import on_labelled_spans


@pytest.fixture(scope="module")
def sets(data):
    folder = data / "eval/entity-linking"
    return lambda name: read_labelled(folder / name)


def test_given_spans_beat_the_prior(linked, sets):
    def accuracy(method):
        disambiguate = functools.partial(linked.disambiguate, method=method)
        outcomes = scoring.outcomes_of(linked.store, sets("spotlight"), disambiguate)
        return scoring.span_report(outcomes).known_accuracy

    assert accuracy("full") >= 0.70 > accuracy("prior") >= 0.62


@pytest.mark.parametrize(
    ("name", "precision", "f1"), [("ace2004", 0.87, 0.82), ("rss500", 0.65, 0.64)]
)
def test_links_in_news(linked, sets, name, precision, f1):
    texts = sets(name)
    scores = on_labelled_spans(linked.store, texts, linked.link_many(t.text for t in texts))
    assert scores.precision >= precision and scores.f1 >= f1


def titles(wiki, text, **options):
    return {mention.text: mention.title for mention in wiki.link(text, **options)}


def test_verbs_and_trivial_words_are_linked_only_when_asked(linked):
    text = (
        "Last month the bishop said that Canada will bear the cost of the cathedral for a decade."
    )
    found = titles(linked, text)
    assert {"Canada", "cathedral"} <= found.keys() and not {
        "bear",
        "month",
        "decade",
    } & found.keys()
    assert found.keys() | {"decade"} <= titles(linked, text, all_concepts=True).keys()


def test_a_stranger_is_not_taken_for_a_namesake(linked):
    assert "Lincoln" in titles(linked, "Lincoln freed the slaves during the Civil War.")
    assert not titles(linked, "Gwenda Lincoln runs a shop. Lincoln was away.", names_only=True)


def test_a_legal_form_is_part_of_the_mention(linked):
    assert titles(linked, "Toyota Corp and Honda Ltd gained.") == {
        "Toyota Corp": "Toyota",
        "Honda Ltd": "Honda",
    }


def test_a_place_is_read_with_its_region(linked):
    text = "She drove from Portland, Maine, to Springfield, Ill., on her own."
    found = {name.rstrip("."): title for name, title in titles(linked, text).items()}
    assert found == {
        "Portland": "Portland, Maine",
        "Maine": "Maine",
        "Springfield": "Springfield, Illinois",
        "Ill": "Illinois",
    }


def test_a_slice_follows_the_redirects_that_it_lacks(linked):
    assert titles(linked, "They called the FBI.") == {"FBI": "Federal Bureau of Investigation"}


def test_link_and_tag_give_a_span_one_type(linked, sets):
    texts = [text.text for text in sets("ace2004")[:10]]
    pairs = [
        (mention.type, entity.label)
        for mentions, entities in zip(linked.link_many(texts), linked.tag_many(texts), strict=True)
        for mention in mentions
        for entity in entities
        if (mention.start, mention.end) == (entity.start, entity.end)
    ]
    assert len(pairs) > 100 and all(ours == theirs for ours, theirs in pairs)
