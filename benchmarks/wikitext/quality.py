"""How faithful the clean text and categories are to MediaWiki's, and how much markup is left.

Usage: python -m benchmarks wikitext.quality
"""

import contextlib
import json
import lzma
import re
from collections import Counter
from pathlib import Path
from typing import Any

import lxml.html

import wikisense
from benchmarks.timing import data_folder
from wikisense.errors import DumpError

# Each wiki's dump, and the pages that MediaWiki made of it.
RENDERED = {
    "Kicksecure": ("kicksecure-2026/pages.xml.bz2", "kicksecure-2026/html.jsonl.xz"),
    "Papiamento": (
        "small-wikis-2022/papwiki-2022.xml.bz2",
        "small-wikis-2022/papwiki-html.jsonl.xz",
    ),
    "English, 2025": ("enwiki-2025-rock/pages.xml.bz2", "enwiki-2025-rock/html.jsonl.xz"),
}
_NOT_PROSE = "reference references noprint error thumb mwe-math-element geo-nondefault"
# What MediaWiki itself leaves, for lack of a file, template or extension, is no truth.
_UNRENDERED = re.compile(r"\{\{|\}\}|\[\[|\|\w+=|</?\w+[ >]|(Template|File):")
# Markup that no author means to show.
MARKUP = re.compile(r"\{\{|\[\[|\{\||<ref|<!--|__[^\W\d]+__|thumb\||\dpx\||\|\d+px|\w\|\w+\|\w")


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text)) + " "


def _paragraphs(html: str) -> list[str]:
    root = lxml.html.fromstring(html)
    for element in root.xpath("//table | //style | //pre | //*[@class]"):
        classes = element.get("class", "").split()
        if element.tag in ("table", "style", "pre") or set(classes) & set(_NOT_PROSE.split()):
            element.drop_tree()
    texts = (paragraph.text_content() for paragraph in root.iter("p"))
    return [_words(t) for t in texts if len(t.split()) >= 5 and not _UNRENDERED.search(t)]


def fidelity(dump: Path, rendered: Path) -> dict[str, Any]:
    """The share of MediaWiki's distinct paragraphs that we have whole, and the categories."""
    ours = {article["title"]: article for article in wikisense.read_articles(dump, workers=1)}
    whole: dict[str, bool] = {}
    our_categories, their_categories = set(), set()
    with lzma.open(rendered) as lines:
        for page in map(json.loads, lines):
            article = ours.get(page["title"], {"text": "", "categories": []})
            text = _words(article["text"])
            for paragraph in _paragraphs(page["html"]):
                whole[paragraph] = whole.get(paragraph) or paragraph in text
            if "categories" in page and page["title"] in ours:
                our_categories |= {(page["title"], name) for name in article["categories"]}
                their_categories |= {
                    (page["title"], n.replace("_", " ")) for n in page["categories"]
                }
    return {
        "whole": sum(whole.values()) / len(whole),
        "shared": our_categories & their_categories,
        "only ours": our_categories - their_categories,
        "only theirs": their_categories - our_categories,
    }


def with_markup(dump: Path) -> tuple[int, int]:
    """How many articles keep markup, and how many there are. The file's name tells the language."""
    lang = dump.name.partition("wiki")[0]
    texts = [article["text"] for article in wikisense.read_articles(dump, lang=lang, workers=1)]
    return sum(MARKUP.search(text) is not None for text in texts), len(texts)


def main() -> None:
    wikis = data_folder() / "wiki"
    for name, (dump, rendered) in RENDERED.items():
        found = fidelity(wikis / dump, wikis / rendered)
        missed = Counter(category for _, category in found["only theirs"])
        print(f"{name}: {found['whole']:.3f} of paragraphs whole")
        print(f"  categories: {len(found['shared'])} shared, {len(found['only ours'])} only ours")
        print(f"  only MediaWiki's: {dict(missed)}")
    for folder in ("slices-2023", "small-wikis-2022", "many-languages"):
        counts = {}
        for dump in sorted((wikis / folder).glob("*.xml.bz2")):
            with contextlib.suppress(DumpError):  # One file has only a redirect.
                counts[dump.name] = with_markup(dump)
        marked, articles = map(sum, zip(*counts.values(), strict=True))
        files = {name: count for name, count in counts.items() if count[0]}
        print(f"{folder}: {marked} of {articles} articles keep markup {files}")


if __name__ == "__main__":
    main()
