import json

import pytest

import wikis
import wikisense
from wikisense.errors import InputError
from wikisense.linking.aliases.table import Alias, read_aliases

PAGES = [("One", "[[Venus]] and [[Mars]]"), ("Venus", "A planet."), ("Mars", "A planet.")]


@pytest.fixture
def aliased(sample, write):
    return lambda table: sample.with_aliases(write(table.encode(), "aliases.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "name,title\nEvening star,Venus\n",
        "\ufeffAlias;Page;Note\r\n\r\nEvening star ; Venus;seen\r\n",
        "Our aliases\n\nTITLE\tNAME\nVenus\tEvening star\n",
        "Evening star,Venus\n",
        '\n{"Name": "Evening star", "title": "Venus", "qid": null}\n',
    ],
)
def test_files_as_users_save_them(write, content):
    assert read_aliases(write(content.encode(), "aliases.txt")) == [Alias("Evening star", "Venus")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no aliases"),
        ("name,title\n", "no aliases"),
        ("name,title\nA,Venus\n,Mars\n", "line 3: an alias needs a name"),
        ("name,title\nA,\n", "line 2: say what 'A' stands for"),
        ("name,qid\nA,42x\n", "line 2: '42x' is not a Wikidata id"),
        ("a,b,c\n", "needs a header"),
        ('{"name": "A", "title": "Venus"}\n[1]\n', "line 2: this is not a JSON object"),
        ("name,title\nA,Venus\nB,Venuss\n", "line 3: this knowledge base has no page 'Venuss'"),
    ],
)
def test_mistakes_are_named(aliased, content, message):
    with pytest.raises(InputError, match=message):
        aliased(content).link("A")


def test_an_alias_has_the_type_of_its_page(aliased):
    wiki = aliased("name,title,id\nSalt Town,Salzburg,\nAtlas,Salzburg,p7\n")
    found = [(m.text, m.type) for m in wiki.link("Salt Town and Atlas")]
    assert found == [("Salt Town", "LOC"), ("Atlas", None)]


def test_an_alias_links_to_a_page_or_a_new_entity(sample, aliased):
    wiki = aliased("name,title,id,url\nEvening star,Venus,,\nAcme,Acme Ltd,c7,https://acme.test/\n")
    text = "😀 Acme saw the evening star and Mars."
    acme, star, mars = wiki.link(text)
    assert (acme.start, acme.title, acme.entity_id, acme.url) == (
        2,
        "Acme Ltd",
        "c7",
        "https://acme.test/",
    )
    assert (star.text, star.page_id, mars.title) == (
        "evening star",
        sample.page("Venus").id,
        "Mars",
    )
    assert wiki.disambiguate(text, [(2, 6)]) == [acme]
    assert "Acme" not in [mention.text for mention in sample.link(text)]


def test_an_alias_wins_but_not_within_a_longer_name(aliased):
    found = aliased("name,id\nMercury,p1\n").link("Mercury was named after Freddie Mercury.")
    assert [(m.text, m.entity_id) for m in found] == [("Mercury", "p1"), ("Freddie Mercury", None)]


def test_capitals_and_signs_count(aliased):
    found = aliased("name,id\nIT,d1\nK++,l1\n").link("It said that it asked IT for K++, not K.")
    assert [(m.text, m.entity_id) for m in found] == [("IT", "d1"), ("K++", "l1")]


def test_descriptions_tell_namesakes_apart(aliased):
    wiki = aliased(
        "name,id,description\nAtlas,a,our telescope for stars\nAtlas,b,a loan of money\n"
    )
    assert wiki.link("Atlas is a telescope.")[0].entity_id == "a"
    assert wiki.link("Atlas lends money.")[0].entity_id == "b"


def test_kept_aliases_survive_an_update_and_a_lost_page_is_reported(
    build, write, run, tmp_path, caplog
):
    build(*PAGES, stages=["linker"])
    kb, table = tmp_path / "kb", write(b"name,title\nHesperus,venus\nAres,Mars\n", "aliases.csv")
    assert run("aliases", "--kb", kb, "--add", table)[2].endswith("Added 2 aliases.\n")
    assert run("aliases", "--kb", kb, "--add", table)[2].endswith("Added 0 aliases.\n")

    wikisense.update(kb, write(wikis.dump(*PAGES[:2]), "newer.xml"))
    found = wikisense.open(kb).link("Hesperus and Ares")
    assert [(m.title, m.page_id) for m in found] == [("Venus", 2), ("Mars", None)]
    assert "'Ares'" in caplog.text
    listed = map(json.loads, run("aliases", "--kb", kb, "--json")[1].splitlines())
    assert [(alias["title"], alias["status"]) for alias in listed] == [
        ("Venus", "page"),
        ("Mars", "gone"),
    ]

    assert run("aliases", "--kb", kb, "--remove", "ares", "Nobody")[0] == 1
    assert run("aliases", "--kb", kb, "--remove", "ares")[0] == 0
    assert [m.title for m in wikisense.open(kb).link("Hesperus and Ares")] == ["Venus"]
