"""Reads a place with the region that follows it: "Portland, Maine", or "Portland, Ore."."""

import re
from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.spotting import WITH_REGION, Dictionary, Spots
from wikisense.linking.mentions.words import COMMA, DOT, LOWER, Tokenised, tokenised
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store

_ABBREVIATION_LETTERS = 5


def place_spots(
    store: Store, tables: LinkerTables, doc: Tokenised, names: TaggedNames
) -> Spots | None:
    """A spot for each such place under its full name, and one for its region if that is short."""
    rows = list(_places(store, tables, doc, names))
    if not rows:
        return None
    spelt = Strings.from_texts(row[0] for row in rows)
    spots = Dictionary(store, tables).at(
        tokenised(spelt, store.terms.vocabulary),
        spelt.offsets[:-1].copy(),
        spelt.offsets[1:].copy(),
    )
    starts, ends, firsts, stops = np.array([row[1:] for row in rows], np.int64).T
    spots.sources[:] = WITH_REGION
    return spots._replace(starts=starts, ends=ends, firsts=firsts, stops=stops)


def _places(
    store: Store, tables: LinkerTables, doc: Tokenised, names: TaggedNames
) -> Iterator[tuple[str, int, int, int, int]]:
    """Each name to look up, with its start and end in bytes and in words."""
    for name, after in enumerate(names.stops.tolist()):
        if doc.gaps.item(after) != COMMA or doc.cases.item(after) == LOWER:
            continue
        start, end, first = (column.item(name) for column in names[:3])
        is_tagged = name + 1 < len(names.firsts) and names.firsts[name + 1] == after
        # The tagger may pass over "N.J.".
        is_initial = doc.gaps[after + 1] == DOT and doc.starts[after] + 2 == doc.starts.take(
            after + 1, mode="clip"
        )
        stop = int(names.stops[name + 1]) if is_tagged else after + 1 + int(is_initial)
        region_start = int(doc.starts[after])
        region_end = int(names.ends[name + 1] if is_tagged else doc.ends[stop - 1])
        place, written = (
            doc.data[a:b].tobytes().decode(errors="replace")
            for a, b in ((start, end), (region_start, region_end))
        )
        place = place.title() if place.isupper() else place
        regions = list(_regions_shortened_to(store, tables, doc.spelt(after, stop)))
        for region in [written, *regions]:
            if store.names.table.find(full := f"{place}, {region}") != ABSENT:
                yield full, start, end, first, after
                if region != written:
                    yield region, region_start, region_end, after, stop
                break
        else:
            # After an unknown place, the abbreviation must speak for itself.
            letters = written.replace(".", "")
            fitting = [r for r in regions if letters in (_capitals(r), r[: len(letters)])]
            is_short = doc.gaps[stop] & DOT and len(letters) > 1 + (not is_initial)
            follows_place = names.codes[name] == names.code("LOC")
            if is_short and follows_place and fitting and letters != fitting[0]:
                yield fitting[0], region_start, region_end, after, stop


def _capitals(name: str) -> str:
    return "".join(filter(str.isupper, name))


def _regions_shortened_to(
    store: Store, tables: LinkerTables, words: tuple[str, ...]
) -> Iterator[str]:
    """Those that begin with the abbreviation's first letter, and have its others in order."""
    letters = "".join(words)
    if 1 < len(letters) <= _ABBREVIATION_LETTERS and len(regions := tables.usage.regions):
        titles = store.pages.titles.strings
        begins_alike = titles.data[titles.offsets[regions]] == letters.encode()[0]
        fits = re.compile(".*".join(map(re.escape, letters)), re.IGNORECASE).match
        yield from filter(fits, titles.texts_of(regions[begins_alike]))
