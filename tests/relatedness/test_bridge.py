"""Two knowledge bases used together: across languages, and combined."""

import pickle

import pytest

import wikisense
from dump_server import sql_table
from wikis import dump, redirect
from wikisense.errors import InputError, UnsupportedError


@pytest.fixture
def wiki_of(write, tmp_path):
    def wiki_of(name, lang, *pages, items=()):
        props = sql_table("page_props", [(id, "wikibase_item", qid, None) for id, qid in items])
        files = [write(dump(*pages, lang=lang), f"{name}.xml"), write(props, f"{name}.sql.gz")]
        return wikisense.build(files, tmp_path / name, stages=["esa", "phrases"])

    return wiki_of


@pytest.fixture
def english(wiki_of):
    return wiki_of(
        "en",
        "en",
        ("Dog", "Barks and guards. [[es:Can]]"),
        ("Mercury (planet)", "Orbits the sun."),
        ("Bread", "Baked from flour."),
        ("Tea", "Leaves that guard nothing. [[es:Té]] [[de:Tee]]"),
        items=[(3, "Q7802")],
    )


@pytest.fixture
def spanish(wiki_of):
    return wiki_of(
        "es",
        "es",
        ("Pan", "Se hace con harina."),
        ("Perro", "Ladra y vigila."),
        ("Mercurio (planeta)", "Gira en torno al sol. [[en:Mercury (planet)]]"),
        redirect("Can", "Perro"),
        items=[(1, "Q7802")],
    )


def test_articles_are_joined_by_ids_and_by_links_from_either_side(english, spanish):
    bridge = pickle.loads(pickle.dumps(english.bridge(spanish)))
    assert len(bridge) == 3
    pairs = [("barking", "ladra"), ("flour", "harina"), ("the sun", "sol"), ("flour", "ladra")]
    assert bridge.relatedness_many(pairs).tolist() == [1, 1, 1, 0]
    explained = bridge.explain("guards and leaves", "vigila xyz")
    assert [concept.title for concept in explained.concepts] == ["Dog"]
    assert explained.unknown == ["leaves", "xyz"]


def test_terms_are_translated_by_their_articles(english, spanish):
    bridge = english.bridge(spanish)
    terms = ["dog", "mercury", "Tea", "flour"]
    assert list(map(bridge.translate, terms)) == ["Perro", "Mercurio", "Té", None]
    assert spanish.bridge(english).translate("can") == "Dog"


def test_wikis_with_nothing_in_common_are_refused(english, wiki_of):
    with pytest.raises(UnsupportedError, match="language link"):
        english.bridge(wiki_of("fr", "fr", ("Chien", "Aboie.")))


def test_combined_vectors_stand_end_to_end(english, wiki_of):
    other = wiki_of("other", "en", ("Loaf", "Flour and yeast."), ("Star", "A sun."))
    both = english.combine(other)
    # Both know "flour", in one concept each; only the second knows "yeast".
    pairs = [("flour", "yeast"), ("flour", "flour"), ("barks", "yeast")]
    assert both.relatedness_many(pairs).tolist() == pytest.approx([0.5**0.5, 1, 0])
    assert [c.weight for c in both.concepts("flour")] == pytest.approx([0.5**0.5] * 2)
    explained = both.explain("flour", "yeast qqq")
    assert [(c.title, round(c.share, 6)) for c in explained.concepts] == [("testwiki:Loaf", 1)]
    assert explained.unknown == ["qqq"]


def test_languages_are_not_combined(english, spanish):
    with pytest.raises(InputError, match="different languages"):
        english.combine(spanish)


def test_the_commands_take_a_second_knowledge_base(english, spanish, run):
    first, second = ("--kb", english.info().path), spanish.info().path
    assert run("relate", *first, "--bridge", second, "flour", "harina")[1] == "1.0000\n"
    assert run("translate", *first, "--bridge", second, "dog")[1] == "translation\nPerro\n"
    assert "different languages" in run("relate", *first, "--combine", second, "a", "b")[2]
    assert "no other" in run("relate", *first, "--bridge", second, "--method", "lin", "a", "b")[2]


def multilingual(texts):
    return [[text in ("dog", "perro"), text == "Tea", text == "Bread"] for text in texts]


def test_the_first_wikis_encoder_joins_in(english, spanish):
    alone = english.bridge(spanish)
    joined = pickle.loads(pickle.dumps(english.with_encoder(multilingual).bridge(spanish)))
    why = joined.explain("dog", "perro")
    assert why.score == joined.relatedness("dog", "perro")
    assert why.score == pytest.approx(0.2 * alone.relatedness("dog", "perro") ** 0.5 + 0.8)
    assert {part.measure for part in why.parts} == {"esa", "encoder"}
    assert why.concepts[0].title == "Dog"
