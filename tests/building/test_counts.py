"""Names, graphs and postings, against counts worked out by hand."""

import numpy as np
import pytest

from wikis import redirect
from wikisense.errors import UnsupportedError
from wikisense.store.names import COUNT_SHIFT, IS_LISTED, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE

PAGES = [
    ("Pub", "A [[bar]] or [[Bar (law)|bar]], a [[bar]]. [[Category:Drink]]"),
    ("Bar", "Bars serve; see [[Pub]], [[Bar]]. {{Infobox x|a=[[Pub|inn]]}} [[Category:Drink]]"),
    ("Bar (law)", "The bar admits lawyers running courts."),
    ("Gym", "A bar runs. [[Far away]]"),
    redirect("Tavern", "Pub"),
    ("Category:Drink", "[[Category:Food]]"),
    ("Category:Food", "[[Category:Drink]] __HIDDENCAT__"),
]


def entries(rows, row, strings):
    return {strings.text(id): int(value) for id, value in zip(*rows.row(row), strict=True)}


def senses(store, name):
    return entries(store.names.pages, store.names.table.find(name), store.pages.titles.strings)


def postings(store, term):
    number = store.terms.vocabulary.terms.find(term)
    return entries(store.terms.postings, number, store.pages.titles.strings) if number >= 0 else {}


def link_probability(store, name):
    return store.phrases.link_probabilities(np.array([store.names.table.find(name)]))[0]


def test_names_have_counts_and_sources(build):
    store = build(*PAGES).store
    assert senses(store, "bar") == {"Bar": 2 << COUNT_SHIFT, "Bar (law)": 1 << COUNT_SHIFT}
    assert senses(store, "Pub") == {"Pub": 1 << COUNT_SHIFT | IS_TITLE}
    assert senses(store, "Tavern") == {"Pub": IS_REDIRECT}
    assert store.names.aliases(store.pages.find("Pub"), 5) == ["Tavern"]


def test_short_titles_and_disambiguation_entries_are_names(build):
    entries = "* [[Ely, Nevada]], near [[Reno]]\n* The [[Elysium]] {{disambiguation}}"
    pages = [(title, "x") for title in ("Ely, Nevada", "Elysium", "Reno", "Ely (river)")]
    wiki = build(*pages, ("Ely (disambiguation)", entries), ("Ely (surname)", entries))
    assert senses(wiki.store, "Ely") == {
        "Ely, Nevada": IS_SHORT_TITLE | IS_LISTED,
        "Elysium": IS_LISTED,
        "Ely (river)": IS_SHORT_TITLE,
        "Ely (disambiguation)": IS_SHORT_TITLE,
        "Ely (surname)": IS_SHORT_TITLE,
    }


def test_link_probability_counts_articles_by_case(build):
    store = build(*PAGES).store
    assert link_probability(store, "bar") == pytest.approx(1 / 3)
    assert link_probability(store, "Bar") == 1
    assert link_probability(store, "Tavern") == 0


def test_the_graph_is_typed_and_goes_both_ways(build):
    store = build(*PAGES).store
    titles, content, infobox = store.pages.titles.strings, 1, 2
    assert entries(store.links.outgoing, 1, titles) == {"Pub": content | infobox}
    assert entries(store.links.incoming, 0, titles) == {"Bar": content | infobox}
    assert entries(store.links.incoming, 1, titles) == {"Pub": content}


def test_the_category_graph_goes_both_ways_and_keeps_cycles(build):
    store = build(*PAGES).store
    categories, names = store.categories, store.categories.names.strings
    assert list(entries(categories.members, 0, store.pages.titles.strings)) == ["Pub", "Bar"]
    assert [list(entries(categories.parents, c, names)) for c in (0, 1)] == [["Food"], ["Drink"]]
    assert list(entries(categories.children, 1, names)) == ["Drink"]
    assert categories.hidden.tolist() == [False, True]


def test_postings_count_stems_of_title_and_running_text(build):
    store = build(*PAGES).store
    assert postings(store, "bar") == {"Pub": 3, "Bar": 3, "Bar (law)": 2, "Gym": 1}
    assert postings(store, "run") == {"Bar (law)": 1, "Gym": 1}
    assert postings(store, "inn") == {}


def test_held_out_articles_are_stored_but_count_for_nothing(build):
    wiki = build(*PAGES, holdout=["tavern", "Gym"], partial=True)
    store = wiki.store
    assert len(wiki.page("Pub").links) == 3
    assert store.names.table.find("bar") == store.names.table.find("Far away") == -1
    assert postings(store, "bar") == {"Bar": 3, "Bar (law)": 2}
    assert store.links.incoming.row(1)[0].tolist() == []
    assert store.categories.members.row(0)[0].tolist() == [1]
    assert {concept.title for concept in wiki.concepts("bar runs lawyers")} <= {"Bar", "Bar (law)"}


def test_a_text_holds_out_the_article_that_it_comes_from(build, caplog):
    quoted = "the bar admits lawyers , running courts"
    wiki = build(*PAGES, holdout=[quoted, "Words that no article has at all"])
    assert wiki.store.counted.tolist() == [True, True, False, True]
    assert "1 of the titles or texts to hold out match no article" in caplog.text


def test_a_stage_left_out_is_refused_with_the_reason(build):
    wiki = build(*PAGES, stages=["phrases"])
    assert wiki.page("Gym").text == "A bar runs. Far away"
    with pytest.raises(UnsupportedError, match="built without the stage 'esa'"):
        wiki.concepts("bar")
