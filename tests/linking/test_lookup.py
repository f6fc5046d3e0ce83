import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wikis
import wikisense
from wikisense._core.strings import Strings
from wikisense.errors import InputError, UnsupportedError
from wikisense.linking.lookup import near_names
from wikisense.linking.lookup.spelling import Speller
from wikisense.text.alphabet import alphabet
from wikisense.text.sentences import sentences

PAGES = [
    ("Albert Einstein", "{{Infobox person|born=1879}}Dr. A. Einstein did physics. He had hair."),
    wikis.redirect("Einstein", "Albert Einstein"),
    ("Zürich", "== Site ==\nZürich lies on a lake (e.g. Zürichsee). It is Swiss."),
    ("Mercury", "{{disambiguation}}\n* [[Mercury (planet)]]\n* [[Quicksilver]]"),
    ("Mercury (planet)", "A planet."),
    ("Quicksilver", "A metal."),
    ("Wolfgang Amadeus Mozart", "A composer."),
    ("Paris", "A city."),
    ("Parish", "A district."),
    ("Hermit", "Nobody links here."),
    ("C++", "A language."),
    ("C", "A letter."),
    ("Sky", "[[Mercury (planet)|Mercury]] over [[Paris]], [[Paris|hermit]], [[C]] and [[C]]."),
    ("Sea", "[[Paris]] and [[Paris|Hermit]]."),
]
TABLE = (
    b"CREATE TABLE `page_props` (\n  `pp_page` int,\n  `pp_propname` varbinary(60),\n"
    b"  `pp_value` blob\n);\nINSERT INTO `page_props` VALUES (1,'wikibase_item','Q937');\n"
)


@pytest.fixture(scope="module", params=[["phrases"], ["names"]], ids=["phrases", "no phrases"])
def kb(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lookup")
    (folder / "dump.xml").write_bytes(wikis.dump(*PAGES))
    (folder / "page_props.sql").write_bytes(TABLE)
    sources = [folder / "dump.xml", folder / "page_props.sql"]
    wikisense.build(sources, folder / "kb", stages=request.param)
    return folder / "kb"


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("albert_EINSTEIN ", "Albert Einstein"),
        ("einstein", "Albert Einstein"),
        ("Albert Einstien", "Albert Einstein"),
        ("Alber Einstien", "Albert Einstein"),
        ("zurich", "Zürich"),
        ("Zu\u0308rich", "Zürich"),
        ("Mozzart", "Wolfgang Amadeus Mozart"),
        ("Pariss", "Paris"),
        ("Parish", "Parish"),
        ("Hermit", "Hermit"),
        ("hermit", "Hermit"),
        ("c++", "C++"),
        ("Q937", "Albert Einstein"),
        ("q937", "Albert Einstein"),
        ("http://www.wikidata.org/entity/Q937", "Albert Einstein"),
        ("https://wiki.test/wiki/Z%C3%BCrich#Site", "Zürich"),
        ("http://m.wiki.test/w/index.php?title=C%2B%2B&oldid=4", "C++"),
        ("https://wiki.test/?curid=3", "Zürich"),
    ],
)
def test_the_first_page(kb, query, title):
    pages = wikisense.open(kb).lookup(query)
    assert pages[0].title == title
    scores = [page.score for page in pages]
    assert scores == sorted(scores, reverse=True)
    assert 0 < sum(scores) <= 1.0001


def test_a_large_wiki_reads_only_its_prominent_titles(build, monkeypatch):
    monkeypatch.setattr(near_names, "_MOST_NAMES_READ", 0)
    monkeypatch.setattr(near_names, "_MOST_TITLES_READ", 1)
    pages = [(title, "Text.") for title in ("Albert Einstein", "Otto Lilienthal", "Zürich")]
    wiki = build(*pages, ("Physics", "By [[Albert Einstein]]. " * 3), stages=["phrases"])

    def first(query):
        return [page.title for page in wiki.lookup(query, 1)]

    assert first("Alber Einstien") == first("Einstien") == ["Albert Einstein"]
    for one_edit in ("Otto Lileinthal", "Oto Lilienthal", "otto lilienthall", "OttoLilienthal"):
        assert first(one_edit) == ["Otto Lilienthal"]
    assert first("Oto Lileinthal") == []


def test_a_disambiguation_page_gives_way(kb):
    wiki = wikisense.open(kb)
    assert [page.title for page in wiki.lookup("mercury")] == ["Mercury (planet)", "Quicksilver"]
    assert len(wiki.lookup("mercury", k=1)) == 1


@pytest.mark.parametrize("query", ["", " ", "Q1", "xylophone", "\ud800", "a" * 100_000])
def test_nothing_is_near(kb, query):
    assert wikisense.open(kb).lookup(query) == []


def test_another_wikis_url_is_refused(kb):
    with pytest.raises(InputError, match=r"which is of wiki\.test"):
        wikisense.open(kb).lookup("https://other.test/wiki/Paris")


def test_a_wiki_of_plain_text(build):
    pages = ("Bar", "Bar may mean:\n\nthings"), ("Bar (law)", "Lawyers."), ("Baron", "A lord.")
    wiki = build(*pages, stages=["phrases"])
    assert [page.title for page in wiki.lookup("bar")] == ["Bar (law)"]
    assert wiki.lookup("Barron")[0].title == "Baron"
    with pytest.raises(UnsupportedError, match="page_props"):
        wiki.lookup("Q42")


def test_the_command(kb, run):
    status, out, _ = run("lookup", "--kb", kb, "--json", "Albert", "Einstien")
    record = json.loads(out)
    assert (status, record["qid"], record["aliases"]) == (0, "Q937", ["Einstein"])
    assert record["summary"] == "Dr. A. Einstein did physics."
    assert record["infobox"] == {"born": "1879"}
    assert "Zürich lies on a lake (e.g. Zürichsee).\n" in run("lookup", "--kb", kb, "zurich")[1]


def test_a_summary_is_the_first_sentence_and_needs_no_numba(kb):
    page = wikisense.open(kb).page("Albert Einstein")
    assert page.summary == page.text[slice(*sentences(page.text)[0])]
    script = (
        "import sys, wikisense; assert wikisense.open(sys.argv[1]).page('zürich').summary;"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, kb], check=True)


def one_edit_from(word):
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])
        for letter in "abя":
            yield from (head + letter + tail, head + letter + tail[1:])


@given(st.text("abя", min_size=4, max_size=40), st.lists(st.text("abя", max_size=8)))
def test_the_scan_finds_all_names_one_edit_away(word, others):
    near = set(one_edit_from(word)) - {word}
    names = [word, *sorted(near), *others]
    numbers, edits = Speller(word, alphabet()).near(Strings.from_texts(names))
    found = {names[n]: count for n, count in zip(numbers, edits, strict=True) if count < 2}
    assert found == {word: 0} | dict.fromkeys(near, 1)
