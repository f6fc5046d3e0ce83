import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense.errors import InputError
from wikisense.graph.categories import Subtree
from wikisense.store.fine_types import category_heads, definition_in

ORLO = """{{Infobox company
| name = Orlo Luftfart, Inc.
| logo = Orlo.svg
| image_size = 200
| caption = The [[Arden]] office
| founder = [[Åsa Lind|Åsa]], [[Per Dahl]] ([[Arden|retired]]) and Tom Rask
| founded = [[March 4]], [[1951]]
| headquarters = Pier 3, Corva
| products = Flights, cargo and charters<br>[[Tea, Coffee and Cake]]
| fleet size = 1,200
| height = 30 [[metre]]s
}}
'''Orlo''' is a small regional airline based in [[Arden]]. [[Category:Airlines of Norland]]"""
PAGES = [
    ("Orlo", ORLO),
    ("Åsa Lind", "Åsa Lind founded [[Orlo]] in [[Old Arden]]. [[Category:Pilots]]"),
    ("Per Dahl", "Per Dahl flew for [[Orlo]] with [[Åsa Lind]], and left [[Orlo]]."),
    ("Arden", "Arden is a town. [[Category:Norland]]"),
    ("Old Arden", "#REDIRECT [[Arden]]"),
    *((title, "Text.") for title in ("March 4", "1951", "Metre", "Tea, Coffee and Cake")),
    ("Category:Airlines of Norland", "[[Category:Norland]] [[Category:Stubs]]"),
    ("Category:Norland", "[[Category:Countries]]"),
    ("Category:Countries", "[[Category:Airlines of Norland]]"),
    ("Category:Stubs", "__HIDDENCAT__"),
]


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    (folder / "dump.xml").write_bytes(wikis.dump(*PAGES))
    return wikisense.build(folder / "dump.xml", folder / "kb")


def test_facts_are_items_with_their_pages(wiki):
    assert [(fact.field, fact.value, fact.title) for fact in wiki.facts("orlo")] == [
        ("name", "Orlo Luftfart, Inc.", None),
        ("founder", "Åsa", "Åsa Lind"),
        ("founder", "Per Dahl (retired)", "Per Dahl"),
        ("founder", "Tom Rask", None),
        ("founded", "March 4, 1951", None),
        ("headquarters", "Pier 3, Corva", None),
        ("products", "Flights", None),
        ("products", "cargo", None),
        ("products", "charters", None),
        ("products", "Tea, Coffee and Cake", "Tea, Coffee and Cake"),
        ("fleet size", "1,200", None),
        ("height", "30 metres", None),
    ]
    assert wiki.facts("Arden") == []


def test_backlinks_follow_redirects_and_come_in_parts(wiki):
    assert wiki.backlinks("Orlo") == ["Åsa Lind", "Per Dahl"]
    assert wiki.backlinks("Orlo", 1, offset=1) == ["Per Dahl"]
    assert set(wiki.backlinks("Old Arden")) == {"Orlo", "Åsa Lind"}


@pytest.mark.parametrize("call", ["facts", "backlinks"])
def test_an_unknown_page_is_an_error(wiki, call):
    with pytest.raises(InputError, match="no page 'Nowhere'"):
        getattr(wiki, call)("Nowhere")


def test_a_category_in_a_cycle(wiki):
    found = wiki.category("Category:airlines_of Norland")
    assert (found.parents, found.children, found.articles) == (["Norland"], ["Countries"], ["Orlo"])
    assert [found.ancestors(n) for n in (0, 1, 10**30)] == [
        [],
        ["Norland"],
        ["Norland", "Countries"],
    ]
    assert pickle.loads(pickle.dumps(found)).ancestors(1) == ["Norland"]
    assert json.loads(found.to_json())["article_count"] == 1
    assert wiki.category("Norland", 0).articles == [] and wiki.category("Nowhere") is None


def test_the_pages_under_a_category(wiki):
    store = wiki.store
    pages = store.pages.find_all(store.pages.titles.strings)
    for depth, titles in ((0, {"Arden"}), (1, {"Arden", "Orlo"})):
        subtree = Subtree(store, "Norland", depth)
        assert set(store.pages.titles.strings.texts_of(pages[subtree.contains(pages)])) == titles
        assert set(store.pages.titles.strings.texts_of(subtree.articles())) == titles
    with pytest.raises(InputError, match="no category"):
        Subtree(store, "Nowhere")


def test_the_export_has_the_facts_of_every_page(wiki, tmp_path):
    wiki.export("facts", tmp_path / "facts.jsonl")
    rows = list(map(json.loads, (tmp_path / "facts.jsonl").read_text("utf-8").splitlines()))
    assert [(r["title"], r["field"], r["value"], r["target"]) for r in rows] == [
        ("Orlo", fact.field, fact.value, fact.title) for fact in wiki.facts("Orlo")
    ]
    assert rows[1]["target_id"] == wiki.page("Åsa Lind").id and rows[0]["target_id"] is None


def test_a_fine_type_comes_from_the_first_sentence_or_the_categories(wiki):
    found = [wiki.page(title).fine_type for title in ("Orlo", "Åsa Lind", "Per Dahl")]
    assert found == ["airline", "pilot", None]


@pytest.mark.parametrize(
    ("sentence", "heads"),
    [
        (
            "Ada (it is said) was a Swiss poet, critic and translator.",
            ["poet", "critic", "translator"],
        ),
        ("Ada is a film and television actress who sings.", ["actress"]),
        ("Ada was a painter best known for her seas.", ["painter"]),
        ("The moa is a heavy, flightless bird native to islands.", ["bird"]),
        ("The ruff is a species of wader.", ["wader", "species"]),
        ("The Aven is one of the longest rivers in Norland.", ["river"]),
        ("Orlo is a U.S. company making engines.", ["company"]),
        ("Orlo is a computer operating system.", ["system"]),
        ("Orlo was founded in 1951.", []),
    ],
)
def test_the_heads_of_a_definition(sentence, heads):
    assert definition_in(sentence).heads == heads


@pytest.mark.parametrize(
    ("name", "heads"),
    [("Cities in Peru", ["city"]), ("Welsh poets", ["poet"]), ("1951 births", []), ("Peru", [])],
)
def test_the_head_of_a_category(name, heads):
    assert category_heads(name) == heads


@given(st.lists(st.sampled_from("is a the of and , ( ) . one used cats ly 3 É".split())))  # noqa: SIM905
def test_any_words_give_heads_in_lower_case(words):
    found = definition_in("X is " + " ".join(words)).heads + category_heads(" ".join(words))
    assert all(head.islower() for head in found)


def test_real_facts_and_types(linked):
    founders = [fact.title for fact in linked.facts("Microsoft") if fact.field == "founder"]
    assert founders == ["Bill Gates", "Paul Allen"]
    types = {"Danube": "river", "Chile": "country", "Johannes Kepler": "mathematician"}
    assert {title: linked.page(title).fine_type for title in types} == types
    assert len(linked.backlinks("United States")) == 1000
