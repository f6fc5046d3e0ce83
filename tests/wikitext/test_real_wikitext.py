import bz2
import json
import re
from xml.etree import ElementTree

import pytest

from benchmarks.wikitext.quality import RENDERED, fidelity, with_markup
from wikisense._core.strings import Strings
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import parse
from wikisense.wikitext.scanner import scan

MARKUP = re.compile(
    r"\{\{|\}\}|\[\[|\]\]|\{\||\|\}|''|<ref|<!--|</[a-zA-Z]+>|&#?\w+;|__[A-Z]+__|\[https?://"
    r"|<(?:br|div|span|small|su[bp]|table|t[dhr]|font|center|gallery|math|nowiki)\b[^<>\n]*>"
    r"|thumb\||\dpx\||\b(?:style|class|align|colspan|rowspan|bgcolor)=|^==|==$|^\|-",
    re.MULTILINE,
)


def test_cases(data):
    lines = (data.parent / "cases" / "wikitext.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        page = parse(case["wikitext"], case["lang"])
        text = " ".join(page.text.split())
        links = [[link.anchor, link.target] for link in page.links if link.kind == "content"]
        assert [part for part in case["contains"] if part not in text] == [], case["id"]
        assert [part for part in case["absent"] if part in text] == [], case["id"]
        assert case["links"] in (None, links), case["id"]
        assert case["categories"] in (None, page.categories), case["id"]


def articles(path, dialect):
    with bz2.open(path) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.endswith("}page"):
                if dialect.split_namespace(element.findtext("{*}title"))[0] == 0:
                    yield element.findtext("{*}revision/{*}text")
                element.clear()


def test_few_articles_keep_any_markup(data):
    dialect = Dialect()
    texts = []
    for folder in ("enwiki-2016-a-slice", "enwiki-2006-enwik8"):
        (path,) = (data / "wiki" / folder).glob("*.xml.bz2")
        pages = scan(Strings.from_texts(articles(path, dialect)), dialect)
        bodies = zip(pages.bodies.raws(), pages.text_lengths, pages.redirects.lengths, strict=True)
        texts += [body[:length].decode() for body, length, redirect in bodies if not redirect]
    marked = sum(MARKUP.search(text) is not None for text in texts)
    assert len(texts) > 10_000
    assert marked / len(texts) < 0.005, f"{marked} of {len(texts)}"


@pytest.mark.parametrize(("name", "floor"), [("Kicksecure", 0.96), ("Papiamento", 0.975)])
def test_paragraphs_and_categories_are_mediawikis(data, name, floor):
    found = fidelity(*(data / "wiki" / file for file in RENDERED[name]))
    assert found["whole"] > floor
    assert len(found["shared"]) > 500
    assert not found["only ours"]


def test_present_day_english_paragraphs_are_mediawikis(data):
    assert fidelity(*(data / "wiki" / file for file in RENDERED["English, 2025"]))["whole"] > 0.98


@pytest.mark.parametrize("folder", ["slices-2023", "small-wikis-2022"])
def test_few_articles_in_other_languages_keep_markup(data, folder):
    counts = [with_markup(dump) for dump in (data / "wiki" / folder).glob("*.xml.bz2")]
    marked, articles = map(sum, zip(*counts, strict=True))
    assert marked / articles < 0.005
