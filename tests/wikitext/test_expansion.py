"""A wiki's own templates. The expected texts are those that MediaWiki 1.39 shows."""

import bz2
import pickle
from collections import Counter
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wikisense
from wikisense._core.parallel.workers import Workers
from wikisense._core.progress import silent
from wikisense._core.strings import Strings
from wikisense.dumps.passes import DumpPasses
from wikisense.dumps.scanning import PageScanner
from wikisense.dumps.sources import find_sources
from wikisense.dumps.templates import read_templates
from wikisense.export.extracting import extract, read_articles
from wikisense.limits import EXPANSION_BYTES, TEMPLATE_DEPTH
from wikisense.wikitext.parsed import decode_page, parse
from wikisense.wikitext.scanner import scan_and_count

NAMESPACES = {"Template": 10, "Help": 12, "Category": 14}
PAGES = {
    "Template:Product": "Kestrel<noinclude>\nThe name.[[Category:Names]]</noinclude>",
    "Template:Alias": "#REDIRECT [[Template:Product]]",
    "Template:Keep together": "#REDIRECT [[Template:Nowrap]]",
    "Template:Nowrap": "the pattern comes first",
    "Template:MS": "Main Street",
    "Template:Pair": "({{{1}}}/{{{2|two}}}/{{{name|{{{other|none}}}}}})",
    "Template:Wrap": "{{Pair|{{{1}}}|name={{{1}}}}}",
    "Template:Only": "a<onlyinclude>b</onlyinclude>c<onlyinclude>d</onlyinclude>",
    "Template:Filed": "<includeonly>[[Category:{{{1}}} tools]]</includeonly>",
    "Template:Items": "* one\n* two",
    "Template:Call": "{{{{{1}}}}}",
    "Template:Unset": "{{#if:{{{1}}}|set|unset}} {{#if:{{{1|}}}|set|unset}}",
    "Template:Literal": "<nowiki>{{{1}}}|</nowiki><!-- {{Product}} -->",
    "Template:Box": "<div>\n{{{1}}}\n</div>",
    "Template:Loop": "{{Loop}}",
    "Template:Lua": "{{#invoke:Words|main}}",
    "Template:Labelled": "[[Welsh]]: {{#invoke:Words|main}}",
    "Template:Checked": "<i>{{{1}}}</i>{{#invoke:Check|main|first|second}}",
    "Template:Fetched": "{{#if:{{#property:P1}}|has|lacks}}",
    "Template:Vessel": '{| class="infobox"\n!Built\n|{{{built}}}\n|}[[Category:Vessels]]',
    "Template:Pilot": '<infobox><data source="age"/></infobox>',
    "Template:Town": "{{Infobox|label1=Mayor|data1={{{mayor}}}}}{{PAGENAME}} is a town.",
    "Template:Side": '{| style="float: right"\n|{{{a}}}\n|}',
    "Template:Infobox tool": "{{Infobox|data1={{{use}}}}}[[Category:Tools]]",
    "Template:Fleet": '<div class="navbox"><div>[[Lark]]</div>[[Wren]]</div>[[Category:Fleet]]',
    "Template:Plain fleet": "{|\n|align=left|[[Lark]] [[Wren]] [[Tern]] [[Rook]] [[Kite]]\n|}",
    "Template:Source": '<cite class="citation">{{{title}}}</cite>',
    "Template:Same name": "This page lists [[name]]s.__DISAMBIG__",
    "Template:Old list": '<div id="disambigbox">This page lists names.</div>',
    "Template:Laugh 0": "ha " * 50,
    **{f"Template:Laugh {n}": f"{{{{Laugh {n - 1}}}}}" * 10 for n in range(1, 12)},
    "Template:Idle 0": "",
    **{f"Template:Idle {n}": f"{{{{Idle {n - 1}}}}}" * 10 for n in range(1, 12)},
    **{f"Template:Deep {n}": f"{{{{Deep {n - 1}}}}}" for n in range(2, TEMPLATE_DEPTH + 2)},
    "Template:Deep 1": "bottom",
    "Template:Guide": "{{:Guide/{{{1}}}}}",
    "Guide/Mooring": "Tie up.",
    "Template:Warning": '{| class="warning"\n|-\n|[[File:W.png|9px]]\n|align=left| {{{1}}}\n|}',
    "Template:Scores": "{|\n!Team\n|-\n|{{{1}}}\n|}",
    "Terms": "Intro. <onlyinclude>Pay in {{{1|ten}}} days.</onlyinclude>",
    "Conditions": "#REDIRECT [[Terms]]",
    "Help:Keys": "Press {{Product}}.",
    "Harbour/Tides": "Twice a day.",
    "Harbour": "{{:Conditions}} {{help:keys}} {{/Tides}}",
}


def dump_of(pages):
    names = "".join(f'<namespace key="{n}">{name}</namespace>' for name, n in NAMESPACES.items())
    xml = (
        f"<mediawiki><siteinfo><sitename>Docs</sitename><namespaces>{names}</namespaces></siteinfo>"
    )
    for number, (title, text) in enumerate(pages.items(), 1):
        xml += (
            f"<page><title>{title}</title><ns>{NAMESPACES.get(title.partition(':')[0], 0)}</ns>"
            f"<id>{number}</id><revision><timestamp>2020-03-09T00:00:00Z</timestamp>"
            f"<text>{escape(text)}</text></revision></page>\n"
        )
    return (xml + "</mediawiki>").encode()


@pytest.fixture(scope="module")
def expand(tmp_path_factory):
    """A function from wikitext to the page and its dropped templates, with PAGES as the wiki."""
    folder = tmp_path_factory.mktemp("templates")
    (folder / "wiki.xml").write_bytes(dump_of(PAGES))
    sources = find_sources([folder / "wiki.xml"])
    scanner = PageScanner.for_file(sources.xml_files[0], sources.site, frozenset({0}), None)
    passes = DumpPasses(sources.xml_files, silent)
    library = read_templates(sources.site, passes, [scanner], folder, Workers())
    library = pickle.loads(pickle.dumps(library))

    def expanded(wikitext, title="Harbour"):
        texts, titles = Strings.from_texts([wikitext]), Strings.from_texts([title])
        page, dropped = scan_and_count(texts, scanner.dialect, titles, library)
        links = page.link_starts, page.link_ends, page.link_kinds, page.link_targets.texts()
        body, is_disambiguation = page.bodies.raw(0), bool(page.is_disambiguation[0])
        parsed = decode_page(
            body, page.text_lengths[0], *links, page.marks, is_disambiguation=is_disambiguation
        )
        return parsed, dropped

    return expanded


AS_MEDIAWIKI = {
    "{{Product}}, {{ product }}": "Kestrel, Kestrel",
    "{{Template:Product}}, {{alias}}": "Kestrel, Kestrel",
    "{{Pair|a}} {{Pair|a|b|name= c }} {{Pair| a |other=d}}": "(a/two/none) (a/b/c) ( a /two/d)",
    "{{Pair|a|1=b|2=}} {{Pair|2=x|y|z}}": "(b//none) (y/z/none)",
    "{{Pair|[[a|b]]|c{{!}}d|name=e=f}}": "(b/c|d/e=f)",
    "{{Wrap|1=a=b}} {{Wrap|{{Product}}}}": "(a=b/two/a=b) (Kestrel/two/Kestrel)",
    "{{Pair|a|{{#if:x|name}}=b}}": "(a/two/b)",
    "{{Only}} {{Call|Product}} {{Unset}} {{Literal|a}}": "bd Kestrel set unset {{{1}}}|",
    "List: {{Items}}": "List:\none\ntwo",
    "{{Box|\n== Head ==\nText}}": "Head\nText",
    "{{:Terms|six}} {{:Conditions}}": "Pay in six days. Pay in ten days.",
    "{{Help:Keys}}": "Press Kestrel.",
    "{{#ifexist:Template:Product|a|b}} {{#ifexist:Template:None|c|d}}": "a d",
    "{{#ifexist:terms|a|b}} {{#ifexist:No such page|c|d}}": "a d",
    "{{Guide|Mooring}} {{lc:ÉЖ}} {{lcfirst:ÉÉ}}": "Tie up. éж éÉ",
    "[{{fullurl:Main Page|action=edit}} Edit it]": "Edit it",
    "{{PAGENAME}} {{NAMESPACE}}{{NAMESPACENUMBER}}": "Harbour 0",
    "{{ns:10}} {{ns:image}}": "Template File",
    "{{BASEPAGENAME:Help:A/B/C}} {{SUBPAGENAME:Help:A/B}} {{ROOTPAGENAME:Help:A/B/C}}": "A/B B A",
    "{{#switch:{{lc:AB}}|ab=one|two}} {{uc:é}} {{ucfirst:ab}} {{plural:2|is|are}}": "one É Ab are",
    "{{padleft:7|3}} {{padright:a|4|xy}} {{padleft:|1|word}}": "007 axyx w",
    "{{#expr:{{formatnum:1,234.5|R}}*2}} {{formatnum:{{#expr:10^4}}}}": "2469 10,000",
}
FUNCTIONS = {
    "{{#ifeq:01|1|a|b}}{{#ifeq:a|A|c|d}}{{#ifeq:||e}}": "ade",
    "{{#switch:2.0|1=a|2=b}}{{#switch:x|#default|y=c|z=d}}{{#switch:x|y=e}}": "bc",
    "{{#iferror:{{#expr:1/0}}|a|b}}{{#iferror:c|d}}{{#iferror:e|f|g}}": "acg",
    "{{#ifexpr:2>1 and not 0|a|b}}{{#ifexpr:|c|d}}{{#ifexpr:1<>1|e|f}}": "adf",
    "{{#expr:2+3*4^2}} {{#expr:-2^2}} {{#expr:(1+2)*-3}} {{#expr:7-2-1}}": "50 4 -9 4",
    "{{#expr:2/3}} {{#expr:1.005 round 2}} {{#expr:1250 round -2}}": "0.66666666666667 1.01 1300",
    "{{#expr:-7 mod 3}} {{#expr:floor -1.5}} {{#expr:trunc -1.5}} {{#expr:2e3}}": "-1 -2 -1 2000",
    "{{#expr:1<=1}}{{#expr:2<=1}}{{#expr:1>=2}}{{#expr:1<2}}{{#expr:1=2 or 3!=4}}": "10011",
    "{{#len:été}} {{#pos:a-b|b}} {{#sub:abcdef|1|-2}} {{#sub:abc|-1}}": "3 2 bcd c",
    "{{#replace:a-b-c|-|+}} {{#explode:a b c||1}} {{#explode:a,b,c|,|-1}}": "a+b+c b c",
    "{{#titleparts:A/b/c|2}} {{#titleparts:A/b/c|1|2}} {{#titleparts:A/b/c|-1}}": "A/b b A/b",
    '{{#time:j F Y|2001-02-03}}; {{#time:d.m "in" Y|2001-02-03}}': "3 February 2001; 03.02 in 2001",
    "a{{#tag:ref|b}} {{#tag:nowiki|''c''}}": "a ''c''",
}


@pytest.mark.parametrize("wikitext", [*AS_MEDIAWIKI, *FUNCTIONS])
def test_templates_expand_as_in_mediawiki(expand, wikitext):
    page, dropped = expand(wikitext)
    assert (page.text, dropped) == ((AS_MEDIAWIKI | FUNCTIONS)[wikitext], {})


@pytest.mark.parametrize("wikitext", FUNCTIONS)
def test_parser_functions_need_no_dump(wikitext):
    assert parse(wikitext).text == FUNCTIONS[wikitext]


def test_variables_come_from_the_dump(expand):
    page = expand("{{SITENAME}} {{CURRENTYEAR}} {{CURRENTMONTHNAME}} {{#time:j}} {{/Tides}}")[0]
    assert page.text == "Docs 2020 March 9 Twice a day."


def test_a_gallery_in_an_argument_keeps_its_pipes_and_has_its_templates_expanded(expand):
    page = expand("{{Box|<gallery>\nA.png|The {{Product}}\n</gallery>Text|unused}}")[0]
    assert (page.captions, page.text) == (["The Kestrel"], "Text")


def test_a_plain_infobox_pairs_its_labels_with_its_data():
    page = parse("{{Infobox|title=Mill|label1=Built|data1=1901|label2=Gone|data2=|data3=Open}}")
    assert page.infoboxes[0].fields == [("title", "Mill"), ("Built", "1901"), ("data3", "Open")]


def test_a_table_that_only_frames_a_text_gives_prose(expand):
    page = expand("One.\n{{Warning|Back [[Disk|it]] up.}}\nTwo.\n{{Scores|Lark}}")[0]
    assert page.text == "One.\nBack it up.\nTwo."
    assert [[cell.text for cell in row] for row in page.tables[0].rows] == [["Team"], ["Lark"]]


def test_a_link_to_a_translated_page(expand):
    assert [link.target for link in expand("[[Special:MyLanguage/keel|it]]")[0].links] == ["Keel"]


def test_links_and_categories(expand):
    page = expand("[[{{Product}}]]s {{Filed|Hand}}")[0]
    assert [(link.anchor, link.target) for link in page.links] == [("Kestrels", "Kestrel")]
    assert page.categories == ["Hand tools"]


def test_patterns_come_first_unless_they_have_nothing_to_show(expand):
    text = "{{nowrap|{{Pair|a{{!}}b|name=c}}}} {{Keep together|d}} {{MS|Lark}}, {{MS}}"
    assert expand(text)[0].text == "(a|b/two/c) d MS Lark, Main Street"


def test_a_users_pattern_always_comes_first(tmp_path):
    (tmp_path / "wiki.xml").write_bytes(dump_of(PAGES | {"Harbour": "{{Product}} {{MS}} {{Only}}"}))
    (tmp_path / "own.toml").write_text('[inline]\nproduct = "Merlin"\nms = "Mill{1}"')
    articles = read_articles(tmp_path / "wiki.xml", templates=tmp_path / "own.toml")
    assert [a["text"] for a in articles if a["title"] == "Harbour"] == ["Merlin Mill bd"]


@pytest.mark.parametrize(
    ("wikitext", "text", "dropped"),
    [
        ("It is {{Lua|cy|afon fach}} here.", "It is afon fach here.", {"Lua": 1}),
        ("It is {{Labelled|afon}} here.", "It is afon here.", {"Labelled": 1}),
        ("It is {{Checked|afon}} here.", "It is afon here.", {"#invoke:Check": 1}),
        ("{{Absent|{{Product}}}} is {{absent}} here.", "Kestrel is here.", {"Absent": 2}),
        ("{{Lua|A banner}}\nText.{{Absent|May 2020}}", "Text.", {"Lua": 1, "Absent": 1}),
        ("It {{Fetched}} one {{#expr:1+}}.", "It lacks one.", {"#expr": 1}),
        ("A {{lang|de}} b {{#lst:Terms|part}} c", "A b c", {"Lang": 1, "#lst": 1}),
        ("A {{Loop}} b {{Product}}", "A b Kestrel", {"Loop": 1}),
        ("A {{Laugh 11}} b {{Product}}", "A b Kestrel", {"Laugh 11": 1}),
        ("{{Box|A {{Idle 11}} b}} {{Product}}", "A b\nKestrel", {"Idle 11": 1}),
        (f"{{{{Deep {TEMPLATE_DEPTH}}}}}", "bottom", {}),
        (f"A {{{{Deep {TEMPLATE_DEPTH + 1}}}}}", "A", {f"Deep {TEMPLATE_DEPTH + 1}": 1}),
    ],
)
def test_what_cannot_be_expanded_is_counted(expand, wikitext, text, dropped):
    page, counts = expand(wikitext)
    assert (page.text, counts) == (text, dropped)


def test_a_page_grows_no_further_than_the_limit(expand):
    page, dropped = expand("Start. " + "{{Laugh 3}}" * 1000 + " End.")
    assert EXPANSION_BYTES // 2 < len(page.text) < EXPANSION_BYTES + 20_000
    assert page.text.endswith("End.")
    assert dropped["Laugh 3"] > 900


def test_a_lone_page_may_grow_by_the_whole_limit(expand):
    calls = int(0.95 * EXPANSION_BYTES) // len(PAGES["Template:Laugh 0"] * 100)
    page, dropped = expand("{{Laugh 2}} " * calls)
    assert (page.text.count("ha"), dropped) == (calls * 100 * 50, {})


@pytest.mark.parametrize(
    ("wikitext", "name", "text", "categories"),
    [
        ("{{Vessel|built=1901}}", "Vessel", "", ["Vessels"]),
        ("{{Pilot|age=1901}}", "Pilot", "", []),
        ("{{Town|mayor=1901}}", "Town", "Harbour is a town.", []),
        ("{{Side|a=1901|b=|c=}}", "Side", "", []),
        ("{{Infobox tool|use=1901}}", "Infobox tool", "", ["Tools"]),
        ("{{#invoke:Infobox mill|main|built=1901}}", "Infobox mill", "", []),
    ],
)
def test_infoboxes_are_known_by_what_they_give(expand, wikitext, name, text, categories):
    page, dropped = expand(wikitext)
    assert [(box.name, [v for _, v in box.fields]) for box in page.infoboxes] == [(name, ["1901"])]
    assert (page.text, page.tables, page.categories, dropped) == (text, [], categories, {})


def test_navigation_and_citations_are_left_out(expand):
    page, dropped = expand("Text. {{Source|title=Tides}}\n{{Fleet}}\n{{Plain fleet}}")
    assert (page.text, page.links, page.categories, dropped) == ("Text.", [], ["Fleet"], {})


@pytest.mark.parametrize("name", ["Same name", "Old list"])
def test_disambiguation_templates_are_known_by_what_they_give(expand, name):
    page = expand(f"* [[Lark]]\n{{{{{name}}}}}")[0]
    assert (page.text, page.is_disambiguation) == ("Lark", True)


SPACED_PIECES = """
{{ }} {{{ }}} [[ ]] | = <!-- --> <ref> </ref> <nowiki> </nowiki> <div> </div> {| |} é a 1 ( *
{{Pair| {{Wrap| {{Call| {{Box| {{Lua| {{Town|mayor= {{Vessel|built= {{Fleet}} {{Loop}} {{nowrap|
{{#if: {{#ifeq: {{#switch: {{#expr: {{#sub: {{#time: {{#replace: {{padleft: {{uc: {{#tag: {{!}}
}} }} <gallery> </gallery> <tabber> </tabber> {{lc: {{#ifexist: {{Infobox|label1=
"""


@settings(max_examples=400, deadline=None)
@given(st.lists(st.sampled_from([*SPACED_PIECES.split(), "\n", " ", "\x0e"]), max_size=30))
def test_any_markup_gives_well_formed_text(expand, pieces):
    page = expand("Before.\n\n" + "".join(pieces))[0]
    assert page.text.startswith("Before.")
    assert min(page.text.replace("\n", " ")) >= " "


def test_a_repeated_notice_stays_on_one_page(tmp_path):
    notice = "This page is out of date, so ask before you rely on it."
    pages = {f"Page {n}": f"{{{{Old}}}}\n{{{{Mill|{n}}}}} It has {{{{Maker}}}}." for n in range(30)}
    templates = {
        "Template:Old": f"<div>{notice}</div>[[Category:Old]]",
        "Template:Mill": "Mill {{{1}}} stands by the weir of the old town.",
        "Template:Maker": "a wheel by the Worshipful Company of Wheelwrights",
    }
    (tmp_path / "wiki.xml").write_bytes(dump_of(pages | templates))
    articles = list(read_articles(tmp_path / "wiki.xml"))
    assert [a["title"] for a in articles if notice in a["text"]] == ["Page 0"]
    for number, article in enumerate(articles):
        assert article["categories"] == ["Old"]
        assert f"Mill {number} stands" in article["text"]
        assert article["text"].endswith("Wheelwrights.")


def test_templates_may_be_in_another_file_and_may_be_left_unread(tmp_path):
    files = [tmp_path / "articles.xml", tmp_path / "templates.xml.bz2"]
    files[0].write_bytes(dump_of({"Harbour": "{{Product}} is {{Absent}} here."}))
    files[1].write_bytes(bz2.compress(dump_of({"Template:Product": "Kestrel"})))
    assert [a["text"] for a in read_articles(files, workers=2)] == ["Kestrel is here."]
    assert extract(files, tmp_path / "out.jsonl").dropped_templates == {"Absent": 1}
    unread = extract(files, tmp_path / "out.jsonl", expand_templates=False)
    assert unread.dropped_templates == Counter(["Absent", "Product"])


@pytest.mark.parametrize("kept_bytes", [0, 1 << 20])
def test_pages_are_transcluded_in_a_wiki_without_templates(tmp_path, monkeypatch, kept_bytes):
    monkeypatch.setattr("wikisense.export.reading._KEPT_BYTES", kept_bytes)
    pages = {
        "A": "Tea.",
        "Help:B": "{{:A}} Milk.",
        "C": "{{help:b}}",
        "D": " {{:C}}",
        "E": "{{:F}}e",
    }
    (tmp_path / "wiki.xml").write_bytes(dump_of(pages))
    texts = [article["text"] for article in read_articles(tmp_path / "wiki.xml")]
    assert texts == ["Tea.", "Tea. Milk.", "Tea. Milk.", "e"]


def test_a_build_expands_templates_and_counts_the_dropped(tmp_path):
    pages = {"Lark": "{{Product}} is {{Absent}} a ship.{{Filed|Sea}}", "Category:Old": "{{Hide}}"}
    (tmp_path / "wiki.xml").write_bytes(dump_of(PAGES | pages | {"Template:Hide": "__HIDDENCAT__"}))
    wiki = wikisense.build(tmp_path / "wiki.xml", tmp_path / "kb", stages=[], workers=1)
    assert wiki.page("Lark").text == "Kestrel is a ship."
    assert wiki.page("Lark").categories == ["Sea tools"]
    assert (wiki.info().dropped_templates, wiki.info().hidden_categories) == ({"Absent": 1}, 1)
