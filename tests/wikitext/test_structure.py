"""What lies outside the running text, and how a page is divided."""

import pytest

from wikisense._core.strings import Strings
from wikisense.errors import InputError, LimitError
from wikisense.limits import PAGE_BYTES
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import Infobox, Link, ListItem, Section, parse
from wikisense.wikitext.scanner import scan


def cells(table):
    return [[cell.text for cell in row] for row in table.rows]


def test_a_section_holds_its_subsections():
    page = parse("é\n==A==\nx\n=== ''B'' ===\ny\n== C ==")
    assert page.text == "é\nA\nx\nB\ny\nC"
    assert page.sections == [Section("A", 2, 2, 9), Section("B", 3, 6, 9), Section("C", 2, 10, 11)]


def test_list_items_have_depths():
    page = parse("* a\n*# b\n*\n<ul><li>c<li>d</ul>")
    assert page.list_items == [
        ListItem("a", 1, 0, 1),
        ListItem("b", 2, 2, 3),
        ListItem("c", 1, 4, 5),
        ListItem("d", 1, 6, 7),
    ]


def test_infobox_fields_keep_their_items_apart():
    page = parse(
        "{{Infobox_mill\n| river = [[Aa|the Aa]]<ref>x</ref>\n| empty =\n"
        "| owners = {{ubl|Ann|Bo}}\n| uses = {{plainlist|\n* corn\n* oil\n}}\n| at = a<br>b}}Text"
    )
    fields = [("river", "the Aa"), ("owners", "Ann\nBo"), ("uses", "corn\noil"), ("at", "a\nb")]
    assert page.infoboxes == [Infobox("Infobox mill", 0, fields)]
    assert page.text == "Text"
    assert page.links == [Link(4, 4, "the Aa", "Aa", "infobox")]


def test_infoboxes_inside_other_templates():
    outer, child = parse("{{stack|{{Infobox a|m={{Infobox b|x=1}}|y=2}}}}").infoboxes
    assert outer.fields[-1] == ("y", "2")
    assert child.fields == [("x", "1")]


def test_a_table_of_class_infobox_is_one():
    page = parse('{| class="infobox vcard"\n|-\n! colspan=2 | Top\n|-\n! Born\n| [[Ulm]]\n|}\nA')
    assert page.infoboxes == [Infobox("Infobox", 0, [("", "Top"), ("Born", "Ulm")])]
    assert (page.tables, page.links[0].kind) == ([], "infobox")


def test_table_cells():
    page = parse(
        'A\n{| border=1\n|+ Tons\n! x !! style="a" | y\n|- id=r\n| [[b|c]] || || d!!\n|}\nB'
    )
    (table,) = page.tables
    assert (page.text, table.caption, table.position) == ("A\nB", "Tons", 2)
    assert cells(table) == [["x", "y"], ["c", "", "d!!"]]
    assert [row[0].is_header for row in table.rows] == [True, False]
    assert page.links == [Link(3, 3, "c", "B", "table")]


def test_nested_and_html_tables():
    outer, nested = parse("{|\n|a\n<table><tr><th>b<td>c</table>\n|d\n|}").tables
    assert cells(outer) == [["a\nb\nc", "d"]]
    assert cells(nested) == [["b", "c"]]


@pytest.mark.parametrize(
    "wikitext",
    [
        "{|\n|a\n{{end}}\nAfter",
        "{|\n|a\n{{unknown end}}\n\nAfter",
        "{|\n|a\n==After==\n{|\n|}",
        "{{unknown start}}\n|-\n|a\n|}\nAfter",
    ],
)
def test_a_table_that_templates_open_or_close(wikitext):
    page = parse(wikitext)
    assert (page.text, cells(page.tables[0])) == ("After", [["a"]])


def test_captions():
    page = parse(
        "[[Image:A.png|thumb|A [[b]] [http://x.test c]|upright 1.2|20x30px|alt=d]]Text\n"
        "<gallery>\nE.png|alt=f|[[g|h]]\nI.png\n</gallery>[[File:J.png|left]]"
    )
    assert (page.text, page.captions) == ("Text", ["A b c", "h"])
    assert [(link.anchor, link.kind) for link in page.links] == [("b", "caption"), ("h", "caption")]


def test_links_of_dropped_templates_are_kept_aside():
    page = parse("{{Main|Oak|Elm}}{{box|see [[ash|it]]}}A<ref>{{box|[[fir]]}}</ref>")
    assert page.text == "A"
    assert page.links == [
        Link(1, 1, anchor, target, "template")
        for anchor, target in [("Oak", "Oak"), ("Elm", "Elm"), ("it", "Ash")]
    ]


def test_categories_and_languages_have_no_repeats():
    page = parse("A[[category:b_c|key]][[Category:B c]][[Category:D]][[FR:un]][[fr:Un]]")
    assert (page.text, page.links) == ("A", [])
    assert (page.categories, page.languages) == (["B c", "D"], {"fr": "Un"})


@pytest.mark.parametrize(
    ("lang", "wikitext", "target"),
    [
        ("en", " #Redirect: [[a_b#c|d]] words", "A b"),
        ("en", "#REDIRECT[[:category:x]]", "Category:X"),
        ("de", "#weiterleitung [[Category:x]]", "Kategorie:X"),
        ("ja", "＃転送 [[山]]", "山"),
    ],
)
def test_redirects(lang, wikitext, target):
    page = parse(wikitext + "\n[[Category:Kept]] [[dropped]]", lang)
    assert (page.redirect, page.text, page.links, page.categories) == (target, "", [], ["Kept"])


def test_a_numbered_item_is_no_redirect():
    assert parse("# Redirect [[water]]").redirect is None


def test_disambiguation_and_page_names():
    texts = ["{{Disambig|geo}}", "__DISAMBIG__", "{{Airport disambiguation}}", "a", "{{PAGENAME}}"]
    titles = Strings.from_texts(["A", "B", "C", "D (disambiguation)", "E (river)"])
    pages = scan(Strings.from_texts(texts), Dialect(), titles)
    assert pages.is_disambiguation.tolist() == [True, True, True, True, False]
    assert pages.bodies.text(4) == "E (river)"


def test_an_empty_batch():
    pages = scan(Strings.from_texts([]), Dialect())
    assert (pages.bodies.size, pages.link_offsets.tolist()) == (0, [0])


def test_parse_refuses_bad_input():
    with pytest.raises(LimitError):
        parse("a" * (PAGE_BYTES + 1))
    with pytest.raises(InputError, match="bytes"):
        parse(b"a")
