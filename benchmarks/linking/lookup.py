"""Accuracy and speed of `lookup` on titles with seeded typos.

    python -m benchmarks linking.lookup KB

Titles are drawn in proportion to their incoming links, and evenly. The rival is a scan of all
articles' titles with the standard library's `difflib`.
"""

import argparse
import difflib
import random
import string
import time
import unicodedata

import numpy as np

import wikisense
from wikisense.store.senses import is_disambiguation


def plain(title: str) -> str:
    letters = unicodedata.normalize("NFD", title.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def mistyped(title: str, typos: int, chance: random.Random) -> str:
    for _ in range(typos):
        at = chance.choice([at for at, letter in enumerate(title) if letter.isalpha()])
        old, new, after = title[at], chance.choice(string.ascii_lowercase), title[at + 1 : at + 2]
        edits = [after, new + after, old + new + after, after + old]
        title = title[:at] + chance.choice(edits) + title[at + 2 :]
    return title


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    wiki, chance = wikisense.open(arguments.kb), random.Random(arguments.seed)
    store = wiki.store
    articles = np.arange(store.pages.article_count, dtype=np.int32)
    articles = articles[~is_disambiguation(store, articles)]
    titles = store.pages.titles.strings.texts_of(articles)
    can_be_mistyped = np.array([sum(map(str.isalpha, title)) > 3 for title in titles])
    links = store.links.incoming.lengths[articles] + 1
    changes = {
        "exact": lambda title: title,
        "lower case, no accents": plain,
        "one typo": lambda title: mistyped(title, 1, chance),
        "two typos": lambda title: mistyped(title, 2, chance),
    }
    wiki.lookup("warming upp")
    print(f"{store.names.table.strings.size:,} names")
    print(f"{'drawn':10}{'query':24}{'top 1':>7}{'top 5':>7}{'ms':>7}{'difflib 1':>11}{'ms':>7}")
    for drawn, weights in ("by links", links), ("evenly", 1):
        wanted = chance.choices(titles, (weights * can_be_mistyped).tolist(), k=arguments.queries)
        for name, change in changes.items():
            queries = list(map(change, wanted))
            started = time.process_time()
            found = [[page.title for page in wiki.lookup(query)] for query in queries]
            ours = 1000 * (time.process_time() - started) / len(queries)
            first = np.mean([pages[:1] == [t] for pages, t in zip(found, wanted, strict=True)])
            among = np.mean([t in pages for pages, t in zip(found, wanted, strict=True)])
            started = time.process_time()
            theirs = [difflib.get_close_matches(query, titles, 1) for query in queries]
            rival = 1000 * (time.process_time() - started) / len(queries)
            right = np.mean([pages == [t] for pages, t in zip(theirs, wanted, strict=True)])
            print(
                f"{drawn:10}{name:24}{first:7.3f}{among:7.3f}{ours:7.1f}{right:11.3f}{rival:7.1f}"
            )


if __name__ == "__main__":
    main()
