"""How often a query that uses another name for a document's subject finds that document.

    python -m benchmarks search.thesaurus LINKED_KB

A document is an article's title and opening. A query is the text of a link to that article in a
held-out article, which the wiki's thesaurus has not seen, where that text is not the title.
Linked is built again for this, without every twentieth article of the build that is named.
"""

import random
import re
import sys
import tempfile

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.store.generation import Store
from wikisense.wikitext.scanned import LinkKind

OPENING_BYTES = 500
SLICES = ("enwiki-2013-crawl", "enwiki-2006-enwik8")


def other_names(store: Store) -> list[tuple[str, int]]:
    """Each distinct link text of the held-out articles, with its target."""
    pairs = set()
    for article in np.flatnonzero(~store.counted).tolist():
        links = store.links.spans.between(article, article + 1)
        links = links.where(
            (links.kinds == LinkKind.CONTENT) & (links.pages < store.pages.article_count)
        )
        anchors = links.anchors(store.pages.bodies(range(article, article + 1))).texts()
        pairs.update(zip(anchors, links.pages.tolist(), strict=True))
    titles = store.pages.titles.strings
    return sorted(p for p in pairs if words(p[0]) and words(p[0]) != words(titles.text(p[1])))


def words(text: str) -> set[str]:
    """By their first letters, so that a plural is no other name."""
    return {word[:5].removesuffix("s") for word in re.findall(r"\w+", text.split(" (")[0].lower())}


def found_shares(wiki: wikisense.Wiki, count: int) -> dict[str, tuple[int, float, float]]:
    """For each kind of query: how many, and the shares found by `bm25` and by `fused`."""
    pages, pairs = wiki.store.pages, other_names(wiki.store)
    texts = [pages.text(article, OPENING_BYTES) for article in range(pages.article_count)]
    titles = pages.titles.strings.between(0, pages.article_count).texts()
    used = [words(" ".join(both).replace("(", "")) for both in zip(titles, texts, strict=True)]
    kinds = {
        "any other name": pairs,
        "no word of the title": [(q, n) for q, n in pairs if not words(q) & words(titles[n])],
        "not in the document": [(q, n) for q, n in pairs if not words(q) <= used[n]],
        "no word of it": [(q, n) for q, n in pairs if not words(q) & used[n]],
    }
    docs = ({"id": n, "title": titles[n], "text": text} for n, text in enumerate(texts))
    shares = {}
    with tempfile.TemporaryDirectory() as folder, wiki.index(docs, folder) as index:
        for kind, own in kinds.items():
            queries, targets = zip(*random.Random(0).sample(own, min(count, len(own))), strict=True)
            runs = (index.rank(queries, 10, method) for method in ("bm25", "fused"))
            hits = ([n in ids for n, (ids, _) in zip(targets, run, strict=True)] for run in runs)
            shares[kind] = (len(queries), *map(np.mean, hits))
    return shares


def main() -> None:
    titles = wikisense.open(sys.argv[1]).store.pages
    held_out = titles.titles.strings.texts_of(np.arange(0, titles.article_count, 20))
    dumps = [data_folder() / "wiki" / name / "*.bz2" for name in SLICES]
    with tempfile.TemporaryDirectory() as folder:
        wiki = wikisense.build(
            dumps, folder, partial=True, holdout=held_out, stages=["terms", "phrases"], workers=1
        )
        for kind, (count, lexical, fused) in found_shares(wiki, 600).items():
            print(f"{kind:22}{count:5} queries, top ten: bm25 {lexical:.3f}, fused {fused:.3f}")


if __name__ == "__main__":
    main()
