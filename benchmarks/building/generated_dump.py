"""Writes a dump of any size, whose words, names, links and categories grow as a real wiki's do.

Usage:
    python -m benchmarks building.generated_dump OUT.xml --articles N [--article-bytes N]
        [--seed N]

The same arguments give the same bytes. See docs/maintainers/architecture.md.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.building.generated_grammar import KINDS
from benchmarks.building.generated_text import (
    KIND_COUNT,
    LONGEST_PAGE,
    RULE_NAMES,
    UPKEEP_CATEGORIES,
    World,
    expanded,
)
from wikisense._core.arrays import ABSENT, I32, I64, Array, offsets_of
from wikisense._core.strings import Numbering, Strings

# For each article of English Wikipedia.
_REDIRECTS, _CATEGORIES, _LISTS = 1.6, 0.35, 0.02
_SIZE_SPREAD = 1.1  # of the logarithm of an article's length
_PAGES_AT_ONCE = 4000
_HEADER = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" \
xml:lang="en">
  <siteinfo>
    <sitename>Wikipedia</sitename>
    <dbname>generatedwiki</dbname>
    <base>https://generated.example.org/wiki/Main_Page</base>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="10" case="first-letter">Template</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
"""


def write_dump(path: Path, articles: int, article_bytes: int, seed: int = 0) -> None:
    """Lists and disambiguation pages come on top of `articles`."""
    world = _world(articles, article_bytes, seed)
    with path.open("wb") as file:
        file.write(_HEADER.encode())
        for pages in _pages(world):
            file.write(pages.data)
        file.write(b"</mediawiki>\n")


def _world(count: int, article_bytes: int, seed: int) -> World:
    random, pages, none = np.random.default_rng(seed), np.arange(count), Strings.from_texts([])
    kinds = random.choice(np.repeat(np.arange(KIND_COUNT), list(KINDS.values())), count)
    sizes = random.lognormal(0, _SIZE_SPREAD, count) * (pages + 100.0) ** -0.2
    sizes = np.minimum(sizes * article_bytes / sizes.mean(), LONGEST_PAGE).astype(np.float32)
    world = World(
        *(seed, max(int(count**0.5 / 2), 1), kinds.astype(np.uint8), sizes, none, none),
        *(np.zeros(0, np.int32), none, np.zeros(0, np.int64), none),
    )
    names = expanded(world, _rules(*(f"{kind}_name" for kind in KINDS))[kinds], pages, pages)
    namesakes = _namesakes(Numbering().add(names))
    qualifiers = _by_rule(world, "qualifier", pages, pages).emptied(~np.isin(pages, namesakes))
    world = world._replace(names=names, titles=qualifiers.prefixed(names), namesakes=namesakes)

    owners = np.sort(count * random.random(int(count * _REDIRECTS)) ** 2).astype(np.int64)
    redirects = _by_rule(world, "other_name", np.arange(len(owners)), owners)
    numbers = Numbering().add(Strings.joined([world.titles, redirects]))
    new = np.sort(np.unique(numbers, return_index=True)[1])[count:] - count

    categories = np.arange(max(int(count * _CATEGORIES) // KIND_COUNT, 1) * KIND_COUNT)
    first_of_kind = np.array([np.argmax(kinds == kind) for kind in range(KIND_COUNT)])
    return world._replace(
        redirects=redirects.take(new),
        redirect_offsets=offsets_of(np.bincount(owners[new], minlength=count)),
        categories=_by_rule(
            world, "category_name", categories, first_of_kind[categories % KIND_COUNT]
        ),
    )


def _namesakes(names: I32) -> I32:
    order = np.argsort(names, stable=True)
    is_same = names[order[1:]] == names[order[:-1]]
    namesakes = np.full(len(names), ABSENT, np.int32)
    namesakes[order[:-1][is_same]] = order[1:][is_same]
    return namesakes


def _pages(world: World) -> Iterator[Strings]:
    """Pages of all sorts are mixed, as in a real dump."""
    count = len(world.kinds)
    pages, categories = np.arange(count), np.arange(world.categories.size)
    ambiguous = np.flatnonzero((world.namesakes != ABSENT) & ~np.isin(pages, world.namesakes))
    lists, upkeep = pages[:: int(1 / _LISTS)], np.arange(UPKEEP_CATEGORIES)
    owners = np.repeat(pages, np.diff(world.redirect_offsets))
    sorts = [
        (_rules(*KINDS)[world.kinds], pages, pages),
        (_rules("list"), lists, lists),
        (_rules("disambiguation"), ambiguous, ambiguous),
        (_rules("redirect"), np.arange(len(owners)), owners),
        (_rules("category"), categories, categories % count),
        (_rules("upkeep_category"), upkeep, upkeep % count),
    ]
    columns = np.hstack([np.broadcast_arrays(*sort) for sort in sorts])
    order = np.argsort(np.concatenate([np.linspace(0, 1, len(s[1])) for s in sorts]), stable=True)
    for start in range(0, len(order), _PAGES_AT_ONCE):
        yield expanded(world, *columns.take(order[start : start + _PAGES_AT_ONCE], 1), start + 1)


def _rules(*names: str) -> I64:
    return np.array(list(map(RULE_NAMES.index, names)))


def _by_rule(world: World, name: str, items: Array, pages: Array) -> Strings:
    return expanded(world, _rules(name).repeat(len(items)), items, pages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--articles", type=int, required=True)
    parser.add_argument("--article-bytes", type=int, default=3900, help="mean, before categories")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    write_dump(arguments.out, arguments.articles, arguments.article_bytes, arguments.seed)


if __name__ == "__main__":
    main()
