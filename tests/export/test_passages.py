import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikis import dump, page
from wikisense._core.strings import Strings
from wikisense.export.extracting import read_articles
from wikisense.store.passages import cut_passages
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.scanner import scan

ENGLISH = Dialect()


def cut(wikitext, size=1000, **options):
    pages = scan(Strings.from_texts([wikitext]), ENGLISH)
    return cut_passages(pages, "en", size, **options).texts.texts()


@pytest.fixture
def passages(write):
    return lambda *pages, **options: list(
        read_articles(write(dump(*pages)), passages=True, **options)
    )


@pytest.mark.parametrize(
    ("wikitext", "size", "expected"),
    [
        ("One two. Three four. Five six.", 20, ["One two. Three four.", "Five six."]),
        ("One two. Three four. Five six.", 19, ["One two.", "Three four.", "Five six."]),
        ("It is. Dr. Who came by.", 16, ["It is.", "Dr. Who came by."]),
        ("Use it. [[Yahoo! Mail]] is on.", 18, ["Use it.", "Yahoo! Mail is on."]),
        ("aa bb [[cc dd]] ee", 9, ["aa bb", "cc dd ee"]),
        (
            "A full paragraph.\n\nHi. And more of it.",
            25,
            ["A full paragraph.", "Hi. And more of it."],
        ),
        ("他来了。她走了。天黑了。", 9, ["他来了。她走了。", "天黑了。"]),
        ("一二三[[四五]]六七", 4, ["一二三", "四五六七"]),
        ("😀😀😀😀😀", 2, ["😀😀", "😀😀", "😀"]),
        ("กขกิข", 3, ["กข", "กิข"]),
        ("[[Abcdefg]]", 3, ["Abc", "def", "g"]),
        ("Lead.\n== A ==\n== B ==\nBody.", 99, ["Lead.", "Body."]),
    ],
)
def test_where_passages_end(wikitext, size, expected):
    assert cut(wikitext, size) == expected


PIECES = ["Ab", "c", ". ", " ", "\n\n", "。", "语", "😀", "\u0301", "[[L m. N]]", "\n== H ==\n"]
PIECES += [
    "\n{|\n!h!![[g]]\n|-\n|x||[[y z]]\n|}\n",
    "{{Infobox|k=[[v]]<br>w}}",
    "\n* ",
    "\n|",
    "}}",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=3),
    st.integers(1, 30),
)
def test_passages_are_bounded_and_cover_the_text(wikitexts, size):
    pages = scan(Strings.from_texts(wikitexts), ENGLISH)
    found = cut_passages(pages, "en", size, asides=True)
    covered = [b""] * len(wikitexts)
    for number, text in enumerate(found.texts.raws()):
        body = pages.bodies.raw(found.pages[number])
        assert 0 < len(text.decode()) <= size
        assert text == text.strip()
        if found.kinds[number] == 0:
            assert body[found.starts[number] : found.ends[number]] == text
            covered[found.pages[number]] += text
        for at in range(found.link_offsets[number], found.link_offsets[number + 1]):
            link = found.links[at]
            anchor = body[pages.link_starts[link] : pages.link_ends[link]]
            assert text[found.link_starts[at] : found.link_ends[at]] == anchor
    for number, text in enumerate(covered):
        running = bytearray(pages.bodies.raw(number)[: pages.text_lengths[number]])
        for kind, _, start, end in pages.marks[slice(*pages.mark_offsets[number : number + 2])]:
            if kind == 0:
                running[start:end] = b" " * (end - start)
        assert b"".join(text.split()) == b"".join(running.split())


def test_a_passage_says_where_it_is_from(passages):
    text = "Léad.\n== Life ==\n=== Youth ===\nÉ [[paris|Paris]] won.\n== Work ==\nBooks."
    lead, youth, work = passages(page("Zoë B", text, id=7, revision=55))
    assert youth == {
        "id": youth["id"],
        "page_id": 7,
        "revision": 55,
        "title": "Zoë B",
        "url": "https://wiki.test/wiki/Zo%C3%AB_B?oldid=55",
        "qid": None,
        "section": "Life > Youth",
        "section_path": ["Life", "Youth"],
        "kind": "text",
        "start": 17,
        "end": 29,
        "text": "É Paris won.",
        "links": [{"start": 2, "end": 7, "anchor": "Paris", "target": "Paris", "kind": "content"}],
    }
    assert (lead["section_path"], work["section_path"]) == ([], ["Work"])


def test_ids_are_distinct_and_outlast_edits_elsewhere(passages):
    tail = "\n== B ==\nSame.\n== C ==\nSame.\n== C ==\nSame."
    before = [p["id"] for p in passages(page("T", "Old." + tail, id=7))]
    edited = page("Renamed", "New.\n== A ==\nAdded." + tail, id=7, revision=9)
    after = [p["id"] for p in passages(("Other", "Same."), edited)]
    assert len(set(before)) == 4
    assert after[-3:] == before[1:]
    assert before[0] not in after


def test_infoboxes_and_tables_come_on_request_where_they_stood(passages):
    text = (
        "{{Infobox city|image=Town hall.jpg|mayor=[[Ann Ö]]|rivers=Aa<br>[[Bb]]|motto=}}\nLead.\n"
        "== Data ==\n{|\n|+ Census\n! Year !! [[Population|People]]\n|-\n| 1990 || 5\n"
        "|-\n| [[2000]] ||\n|-\n| colspan=2 | Lost\n|}\n== End ==\nBye."
    )
    assert [p["text"] for p in passages(("T", text))] == ["Lead.", "Bye."]
    found = passages(("T", text), tables=True)
    assert [(p["kind"], p["section"], p["text"]) for p in found] == [
        ("text", "", "Lead."),
        ("infobox", "", "Infobox city\nmayor: Ann Ö\nrivers: Aa, Bb"),
        ("table", "Data", "Census\nYear: 1990; People: 5\nYear: 2000\nLost"),
        ("text", "End", "Bye."),
    ]
    spans = [(p["text"][k["start"] : k["end"]], k["target"]) for p in found for k in p["links"]]
    assert spans == [("Ann Ö", "Ann Ö"), ("Bb", "Bb"), ("People", "Population"), ("2000", "2000")]


def test_a_long_table_is_cut_between_rows_that_keep_their_headers():
    table = "{|\n! N !! Note\n" + "|-\n| 1 || Yes. No\n" * 3 + "|}"
    assert cut(table, 35, asides=True) == ["N: 1; Note: Yes. No"] * 3


def test_cells_get_no_header_that_may_be_wrong():
    table = "{|\n! A !! B !! C\n|-\n| rowspan=2 | 1 || 2 || 3\n|-\n| 4 || 5\n|}"
    assert cut(table, asides=True) == ["A: 1; B: 2; C: 3\n4 | 5"]


def test_a_page_with_only_a_table_gives_passages(passages):
    (found,) = passages(("T", "{|\n! Born\n| 1900\n|}"), tables=True)
    assert found["text"] == "Born: 1900"
