"""Concepts from other sources than an encyclopedia, and words of other languages."""

import bz2
import json

import pytest

import wikisense
from wikis import dump
from wikisense.errors import InputError

ENGLISH_ENTRY = """==English==
===Etymology===
From {{inh|en|enm|hounde}}.
===Noun===
{{en-noun}}
# {{lb|en|hunting}} A [[dog]] with a good nose.
#: {{syn|en|tracker|sleuth}}
#: {{ux|en|An example sentence.}}
#* A quotation.
====Related terms====
* {{l|en|greyhound}}
====Translations====
* German: {{t|de|Jagdhund}}
==Middle English==
# A cur.
"""
GERMAN_ENTRY = """== Hund ({{Sprache|Deutsch}}) ==
{{Bedeutungen}}
:[1] ein [[Haustier]], das bellt
{{Herkunft}}
:uralt
{{Synonyme}}
:[1, 2] [[Köter]]
==== Übersetzungen ====
*{{en}}: dog
"""


def titles(wiki, text):
    return sorted(concept.title for concept in wiki.concepts(text))


@pytest.mark.parametrize(
    ("lang", "entry", "text"),
    [
        ("en", ENGLISH_ENTRY, "(hunting) A dog with a good nose.\ntracker, sleuth\ngreyhound"),
        ("de", GERMAN_ENTRY, "ein Haustier, das bellt\nKöter"),
    ],
)
def test_a_dictionary_entry_is_its_glosses_and_related_terms(write, tmp_path, lang, entry, text):
    pages = ("word", entry), ("chien", "==French==\n# A dog.")
    xml = dump(
        *pages, lang=lang, base=f"https://{lang}.wiktionary.org/wiki/M", case="case-sensitive"
    )
    wiki = wikisense.build(write(xml), tmp_path / "kb")
    assert wiki.page("word").text == text
    assert wiki.info().pages_skipped == {"with no meaning in the dictionary's language": 1}
    assert titles(wiki, text.split()[-1]) == ["word"]


DOCUMENTS = [
    {
        "title": "iOS: a <guide>",
        "text": "#REDIRECT [[x]] {{phones}} &amp; </nowiki>\n\n* ''tablets''",
    },
    {"title": "List of teas", "text": "green oolong"},
    {"title": "List of teas", "text": "black assam"},
]


@pytest.mark.parametrize("form", ["dicts", "jsonl"])
def test_own_documents_are_concepts_and_their_text_stays_text(write, tmp_path, form):
    lines = "\n".join(map(json.dumps, DOCUMENTS)).encode()
    wiki = wikisense.build(
        DOCUMENTS if form == "dicts" else write(lines, "d.jsonl"), tmp_path / "kb"
    )
    assert wiki.concept_titles() == ["iOS: a <guide>", "List of teas", "List of teas (2)"]
    assert wiki.page("iOS: a <guide>").text == DOCUMENTS[0]["text"].replace("\n\n", "\n")
    assert titles(wiki, "assam") == ["List of teas (2)"]


def test_a_folder_and_a_table_of_documents(write, tmp_path):
    (tmp_path / "notes").mkdir()
    write(b"Rotate the keys.", "notes/Security.txt")
    table = write(b"\xef\xbb\xbfTitle;Text\r\nLunch;Soup at noon\r\n", "more.csv")
    wiki = wikisense.build([tmp_path / "notes", table], tmp_path / "kb")
    assert (titles(wiki, "key"), titles(wiki, "soup")) == (["Security"], ["Lunch"])


def test_a_bad_document_stops_the_build_with_its_line(write, tmp_path):
    with pytest.raises(InputError, match=r"d\.jsonl, line 2"):
        wikisense.build(write(b'{"title": "a", "text": "b"}\n{oops\n', "d.jsonl"), tmp_path / "kb")


def test_a_dump_is_never_taken_for_documents(write, tmp_path):
    assert wikisense.build(write(dump(("A", "a")), "export.txt"), tmp_path / "kb").page("A").id == 1
    (tmp_path / "dumps/latest").mkdir(parents=True)
    write(b"sums", "dumps/md5sums.txt")
    write(dump(("A", "a")), "dumps/latest/pages.xml")
    write(b"sum", "dumps/latest/pages.xml.md5")
    with pytest.raises(InputError, match="holds a dump further down"):
        wikisense.build(tmp_path / "dumps", tmp_path / "kb")
    assert wikisense.build(tmp_path / "dumps/latest", tmp_path / "kb").info().articles == 1


def test_updated_documents_are_matched_by_title(tmp_path):
    old, new = ([{"title": title, "text": "x"} for title in titles] for titles in ("ABC", "BD"))
    wikisense.build(old, tmp_path / "kb")
    update = wikisense.update(tmp_path / "kb", new)
    assert (update.added, update.renamed, [c.title for c in update.deleted]) == (1, [], ["A", "C"])


def test_german_compounds_count_whole_and_in_parts(build):
    wiki = build(
        ("A", "Arbeit Arbeit Markt Markt Politik"),
        ("B", "Der Arbeitsmarkt"),
        ("C", "Politik Politik"),
        ("D", "Nichts davon"),
        lang="de",
    )
    assert titles(wiki, "Markt") == ["A", "B"]
    assert wiki.concepts("Arbeitsmarkt")[0].title == "B"
    assert titles(wiki, "Arbeitsmarktpolitik") == ["A", "B", "C"]
    assert wiki.explain("Marktpolitik", "Zzzz", "esa").unknown == ["zzzz"]


@pytest.mark.parametrize(
    ("lang", "written", "asked"),
    [("en", "mice", "mouse"), ("de", "ging", "gehen"), ("ru", "людей", "человека")],
)
def test_lemmas_join_forms_that_stems_do_not(build, lang, written, asked):
    pages = ("A", written), ("B", "zzz")
    assert titles(build(*pages, lang=lang, stages=["esa"]), asked) == []
    assert titles(build(*pages, lang=lang, stages=["esa"], lemmas=True), asked) == ["A"]


def test_a_language_without_lemmas_is_refused(build):
    with pytest.raises(InputError, match="no lemmas for 'ltg'"):
        build(("A", "a"), lang="ltg", lemmas=True)


def test_a_script_without_spaces(build):
    wiki = build(("甲", "東京は首都です。"), ("乙", "京都の東に山がある。"), lang="ja")
    assert [wiki.concepts(text)[0].title for text in ("東京", "京都")] == ["甲", "乙"]


def test_every_real_dump_builds_and_answers(data, tmp_path):
    folders = ("formats", "other-languages", "wiktionary", "ltgwiki-2017-complete")
    for path in (path for name in folders for path in (data / "wiki" / name).glob("*.xml.bz2")):
        # The Afar Wikipedia is closed, and its one article is blank.
        namespaces = "Wikipedia" if path.name.startswith("aawiki") else None
        out = tmp_path / path.name
        if path.name.startswith("bgwiki"):
            # This sample was saved as UTF-16, which a user must convert.
            xml, path = bz2.decompress(path.read_bytes()), tmp_path / "bgwiki.xml"
            path.write_bytes(xml.decode("utf-16").encode())
        wiki = wikisense.build(path, out, namespaces=namespaces)
        title = max(wiki.concept_titles(), key=lambda title: len(wiki.page(title).text))
        assert wiki.concepts(wiki.page(title).text)[0].title == title, path
