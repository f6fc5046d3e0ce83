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
        ("name,title,description\nA,Venuss,a planet\n", "Did you mean 'Venus'"),
        ("id,name,title\n1,Big Smoke,Lodnon\n", "line 2: .* Did you mean 'London'"),
        ("name,title,type\nA,Quorra,ORG\n", "no page 'Quorra'"),
        ("name,new\nA,perhaps\n", "must be yes or no"),
        ('{"name": "A", "title": "Venus", "page": "Mars"}', "two fields give the title"),
    ],
)
def test_mistakes_are_named(aliased, content, message):
    with pytest.raises(InputError, match=message):
        aliased(content)


def test_an_alias_has_the_type_of_its_page(aliased):
    assert aliased("name,title\nSalt Town,Salzburg\n").link("We saw Salt Town.")[0].type == "LOC"


@pytest.mark.parametrize(
    ("row", "kind"),
    [
        ("Quorra,1,organisation,", "ORG"),
        ("Quorra,,Product line,", "PRODUCT_LINE"),
        ("Quorra,1,,a Danish shipping company based in Aarhus", "ORG"),
        ("Quorra,1,,a novelist", "PER"),
        ("Quorra Ltd,1,,", "ORG"),
    ],
)
def test_a_new_entity_has_a_type(aliased, row, kind):
    wiki, text = aliased(f"name,id,type,description\n{row}\n"), "We wrote to Quorra Ltd in Paris."
    assert [m.title for m in wiki.link(text, types=[kind])] == [row.split(",")[0]]
    assert [e.type for e in wiki.entities(text, types=[kind])] == [kind]


@pytest.mark.parametrize(
    "table",
    [
        "id,name,title\n1,Big Smoke,London\n",
        "name,title,description\nBig Smoke,london,the capital\n",
        "name,title,url\nBig Smoke,London,https://example.org/visit\n",
        "name,url\nBig Smoke,{url}\n",
    ],
)
def test_a_title_that_the_wiki_has_means_that_page(aliased, sample, table):
    page = sample.page("London")
    wiki = aliased(table.format(url=page.url))
    (mention,) = wiki.link("We left Big Smoke.")
    assert (mention.title, mention.page_id, mention.url) == ("London", page.id, page.url)
    (entity,) = wiki.entities("We left London, or Big Smoke.")
    assert (entity.id, len(entity.spans)) == ("page:London", 2)


def test_a_new_entity_may_have_the_title_of_a_page_if_it_says_so(aliased):
    (entity,) = aliased("name,title,new\nBig Smoke,London,yes\n").entities("We left Big Smoke.")
    assert (entity.id, entity.title, entity.url) == ("own:London", "London", None)


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (
            "name,title,id\nAtlas,Project Atlas,p7\n",
            "line 2: 'Atlas' has a title that the wiki lacks",
        ),
        ("name,title,url\nAtlas,Venus,https://example.org/a\n", "a page's title but another URL"),
        ("name,titel,id\nAtlas,Venus,1\n", "'titel' is ignored. Did you mean 'title'?"),
        ("name,title,id,url\nAtlas,Project Atlas,p7,https://example.org/a\n", ""),
        ("name,title,id,new\nAtlas,Venuss,p7,yes\n", ""),
        ("name,id,note\nAtlas,p7,ours\n", ""),
    ],
)
def test_a_row_that_could_be_a_slip_gets_a_warning(aliased, caplog, table, warning):
    assert aliased(table).link("We saw Atlas.")[0].confidence == 1
    assert warning in caplog.text
    assert bool(warning) == bool(caplog.text)


@pytest.mark.parametrize(
    "text", ["We ate at O’Quill‑Vance Café.", "We ate at O'Quill-Vance\u00a0Cafe\u0301."]
)
def test_names_match_in_any_form_that_reads_the_same(aliased, text):
    for name in ("O'Quill-Vance Café", "O’Quill–Vance Cafe\u0301"):
        (mention,) = aliased(f"name,id\n{name},r1\n").link(text, names_only=True)
        assert (mention.start, mention.end, mention.entity_id) == (10, len(text) - 1, "r1")


def test_no_alias_is_found_inside_an_address(aliased):
    text = "See https://example.org/Quorra/a or ask Quorra."
    assert [m.start for m in aliased("name,id\nQuorra,1\n").link(text)] == [40]


def test_legal_forms_and_short_forms_follow_an_alias(linked, write):
    wiki = linked.with_aliases(write(b"name,id\nQuorra Ltd,c1\nDana Whitlock,p1\n", "a.csv"))
    text = "Dana Whitlock joined Quorra Inc. in May. Whitlock said that Quorra was growing."
    found = {e.id: [text[a:b] for a, b in e.spans] for e in wiki.entities(text)}
    assert found == {"p1": ["Dana Whitlock", "Whitlock"], "c1": ["Quorra Inc.", "Quorra"]}
    assert [m.entity_id for m in wiki.link(text) if m.entity_id] == ["p1", "c1", "p1", "c1"]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Target practice begins at noon.", 0),
        ("Target the weakest link first.", 0),
        ("we missed the target again", 0),
        ("It was the best buy of the year.", 0),
        ("Gerald Ford pardoned Nixon. Ford later lost the election.", 0),
        ("Target reported higher sales.", 1),
        ("Target opens a store", 1),
        ("Target shares fell.", 1),
        ("I bought it at Target.", 1),
        ("Target employees say that Target pays well.", 2),
        ("Ford recalled its trucks.", 1),
    ],
)
def test_the_context_can_reject_an_alias(linked, write, text, count):
    table = write(b"name,id,type\nTarget,1,ORG\nFord,2,ORG\nBest Buy,3,ORG\n", "a.csv")
    wiki = linked.with_aliases(table)
    assert sum(bool(m.entity_id) for m in wiki.link(text)) == count
    assert sum(len(e.spans) for e in wiki.entities(text) if e.id.isdecimal()) == count
    assert any(m.entity_id for m in wiki.link(text, threshold=0)) or "Gerald" in text


def test_a_rejected_alias_of_a_page_is_not_linked_by_the_wiki_instead(linked, write):
    wiki = linked.with_aliases(write(b"name,title\nTarget,Target Corporation\n", "a.csv"))
    texts = ["Walmart cut its prices. Target practice begins at noon.", "Target cut its prices."]
    titles = [[mention.title for mention in own] for own in wiki.link_many(texts)]
    assert ["Target Corporation" in own for own in titles] == [False, True]


def test_a_namesake_wins_where_the_text_is_on_its_topic(aliased):
    wiki = aliased("name,id,type,description\nMercury,m1,program,our system for invoices\n")
    texts = ["Mercury is the closest planet to the Sun.", "We asked why Mercury sent two invoices."]
    assert [own[0].entity_id for own in wiki.link_many(texts, names_only=True)] == [None, "m1"]


def test_a_kept_file_without_the_newer_fields_loads(build, tmp_path):
    build(*PAGES, stages=["linker"])
    empty = dict.fromkeys(["title", "qid", "id", "url", "description"])
    rows = [{"name": "Ares", "title": "Mars"}, {"name": "Atlas", "title": "Venuss", "id": "p7"}]
    content = {"format": 1, "aliases": [empty | row for row in rows]}
    (tmp_path / "kb/aliases.json").write_text(json.dumps(content))
    found = wikisense.open(tmp_path / "kb").link("Ares and Atlas")
    assert [(m.title, m.page_id, m.entity_id) for m in found] == [
        ("Mars", 3, None),
        ("Venuss", None, "p7"),
    ]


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
    kb, table = (
        tmp_path / "kb",
        write(b"id,name,title\n1,Hesperus,venus\n2,Ares,Mars\n", "aliases.csv"),
    )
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
