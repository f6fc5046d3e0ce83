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
    ("name", "precision", "f1"), [("ace2004", 0.87, 0.83), ("rss500", 0.69, 0.66)]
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


@pytest.mark.parametrize(
    ("text", "linked_words", "unlinked_words"),
    [
        ("The council of Ohio meets on Monday night at noon.", {"Ohio"}, {"Monday", "noon"}),
        ("Mayor Elena Brandt opened a school in Ohio.", {"Ohio"}, {"Mayor"}),
        ("OK.", set(), {"OK"}),
        ("The TV arrived broken. Urgent!", set(), {"Urgent"}),
        ("Ms. Thatcher from HR will call you.", set(), {"Thatcher"}),
        ("Thanks for the update.\n\nRegards, Adam Smith, Support", set(), {"Adam", "Smith"}),
        ("The US asked the UN for help.", {"US", "UN"}, set()),
        ("we watched the bbc all night", {"bbc"}, {"night"}),
        ("Our teacher says vaccines do not cause autism.", {"vaccines", "autism"}, {"cause"}),
    ],
)
def test_plain_cases(linked, text, linked_words, unlinked_words):
    words = {word for mention in linked.link(text) for word in mention.text.split()}
    assert linked_words <= words and not unlinked_words & words


@pytest.mark.parametrize(
    ("text", "words", "title"),
    [
        ("She grew up in Paris, Texas, and moved to Dallas.", "Paris", "Paris, Texas"),
        ("She grew up in Paris, Texas, and moved to Dallas.", "Dallas", "Dallas"),
        ("Barnes and Noble will close a store.", "Barnes and Noble", "Barnes & Noble"),
        ("Ford Motor Co said that sales fell.", "Ford Motor Co", "Ford Motor Company"),
        ("Shell and BP reported record profits.", "Shell", "Royal Dutch Shell"),
    ],
)
def test_a_name_in_another_form_finds_its_page(linked, text, words, title):
    assert titles(linked, text)[words] == title


def test_a_title_with_and_without_brackets_is_one_entity(linked):
    texts = ["We rewrote the backend in Java and Python.", "Python is faster than Ruby and Perl."]
    assert {titles(linked, text)["Python"] for text in texts} == {"Python (programming language)"}


def test_a_sure_page_overrules_the_taggers_type(linked):
    for text in ("I tried Firefox and Chrome.", "We moved from Java to Python."):
        assert [mention.type for mention in linked.link(text)] == ["MISC", "MISC"]
        assert [entity.type for entity in linked.entities(text)] == ["MISC", "MISC"]


def test_a_long_text_is_not_about_its_passing_nouns(linked, sets):
    sentence = "He left his gloves in the kitchen."
    story = max((text.text for text in sets("ace2004")), key=len)[:2500]
    assert titles(linked, sentence)
    assert not [m for m in linked.link(f"{sentence} {story}") if m.start < len(sentence)]


def test_a_concept_does_not_hide_a_place_from_entities(linked):
    assert [
        entity.title for entity in linked.entities("The president of France met her husband.")
    ] == ["France"]


def test_link_entities_and_tag_give_a_span_one_type(linked, sets):
    texts = [text.text for text in sets("ace2004")[:10]]
    with_tag, with_entities = [], []
    found = linked.link_many(texts), linked.tag_many(texts), linked.entities_many(texts)
    for mentions, tagged, entities in zip(*found, strict=True):
        labels = {(name.start, name.end): name.label for name in tagged}
        types = {span: entity.type for entity in entities for span in entity.spans}
        for mention in mentions:
            span = mention.start, mention.end
            with_tag += [mention.type == labels[span]] if span in labels else []
            # One entity has both "France" and "French".
            if span in types and (mention.type, types[span]) != ("MISC", "LOC"):
                with_entities.append(mention.type == types[span])
    assert len(with_tag) > 100 and sum(with_tag) >= 0.97 * len(with_tag)
    assert len(with_entities) > 100 and sum(with_entities) >= 0.98 * len(with_entities)
