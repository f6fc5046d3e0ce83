import bz2
import json
import re
from xml.etree import ElementTree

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
