"""Infers the redirects that a slice of a wiki lacks, from its links and its titles."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import ABSENT, I32, Array, split_evenly
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.linking.name_variants import LEGAL_FORMS, acronyms, bare_name
from wikisense.linking.stored import typed_pages
from wikisense.linking.training.keys import NAME_BYTES
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.senses import is_disambiguation
from wikisense.store.types import labels_of
from wikisense.text.lang import en, is_english

# Editors seldom pipe a link to a redirect, so nearly all its links show its own title.
_MOST_PIPED_SHARE = 0.15
# The other page must have this share of the title's other links. It needs more if it only adds a
# qualifier, since "Cambridge" may be a page of its own beside "Cambridge, Massachusetts".
_LEAST_RIVAL_SHARE, _LEAST_QUALIFIED_SHARE = 0.35, 0.75
# How many times its in-links the other page must have: if that has an article, and if not.
_LEAST_FAME = 0.5, 2
# The type of a page with fewer links is a guess.
_LINKS_FOR_TYPE = 7
# Titles are alike if two of their words begin alike. A page this much better known need not be.
_STEM_LETTERS, _FAR_BETTER_KNOWN = 3, 50
# Of the articles that link a place's short title, this share link its region; and this much of the
# share that its long title has.
_LEAST_IN_REGION, _ALIKE_IN_REGION = 0.12, 0.6
_FIRM_ENDINGS = ("", " Company", " Corporation", " Inc.")


def likely_redirects(work: Workspace) -> I32:
    """For each page of a slice: the one that it probably redirects to, or else itself.

    A slice lacks most redirects, so "FBI" is a page beside "Federal Bureau of Investigation". A
    whole wiki has them all, and gets an empty array.
    """
    pages = work.store.pages
    first = pages.article_count
    if first == pages.count:
        return np.zeros(0, np.int32)
    ranges = split_evenly(pages.titles.offsets[first:], NAME_BYTES)
    shards = [range(first + some.start, first + some.stop) for some in ranges]
    targets = np.arange(pages.count, dtype=np.int32)
    for pairs in work.map("redirects", _likely_redirects, shards, work.store):
        targets[pairs[:, 0]] = pairs[:, 1]
    for page, twin in _places_with_two_titles(work.store):
        if targets[page] == page and targets[twin] != page:
            targets[page] = twin
    return targets[targets]


def _places_with_two_titles(store: Store) -> Iterator[tuple[int, int]]:
    """Pairs of a page and its target, like "Dallas, Texas" and "Dallas". The articles that link
    either one link Texas too, while those that link Birmingham seldom link Alabama."""
    pages, incoming = store.pages, store.links.incoming
    known = np.flatnonzero(incoming.lengths >= _LINKS_FOR_TYPE)

    def share_linking(page: int, region: int) -> float:
        return float(np.isin(incoming.row(page)[0], incoming.row(region)[0]).mean())

    for long, title in zip(known.tolist(), pages.titles.strings.texts_of(known), strict=True):
        name, _, region_name = title.partition(", ")
        if not region_name or ABSENT in (found := (pages.find(name), pages.find(region_name))):
            continue
        short, region = found
        if (
            short == long
            or _in_links(store, short) < _LINKS_FOR_TYPE
            or _label_of(store, short) != "LOC"
        ):
            continue
        least = max(_ALIKE_IN_REGION * share_linking(long, region), _LEAST_IN_REGION)
        if share_linking(short, region) >= least and not is_disambiguation(
            store, np.array([short])
        ):
            has_only_article = long < pages.article_count <= short
            is_usual = _in_links(store, long) > 2 * _in_links(store, short)
            yield (short, long) if has_only_article or is_usual else (long, short)


def _likely_redirects(pages: range, store: Store) -> I32:
    """Rows of a page and its target: one better known, of its type and with a like name, for which
    editors show the page's title too."""
    titles, in_links = store.pages.titles.strings, store.links.incoming.offsets
    own = np.arange(pages.start, pages.stop, dtype=np.int32)
    texts = titles.between(pages.start, pages.stop).texts()
    lowered = (text[0].lower() + text[1:] if text[0].isupper() else "" for text in texts)
    names = store.names.table.find_all(Strings.from_texts([*texts, *lowered]))
    rows = store.names.pages.take(names[names != ABSENT])
    owners = (np.flatnonzero(names != ABSENT) % len(own))[rows.entry_rows()]
    counts, is_own = rows.values >> COUNT_SHIFT, rows.ids == own[owners]
    unpiped = np.bincount(owners, counts * is_own, len(own))
    every = store.names.of_pages.between(pages.start, pages.stop)
    total = np.bincount(every.entry_rows(), every.values >> COUNT_SHIFT, len(own))
    others = Csr.summed(owners[~is_own], rows.ids[~is_own], counts[~is_own], len(own))
    rivals, shares = _leaders(others)
    own_links = in_links[own + 1] - in_links[own]
    fame = (in_links[rivals + 1] - in_links[rivals]) / np.maximum(own_links, 1)
    # Nor is a link piped if it shows the title of the article that it leads to in the end.
    is_article = (rivals < store.pages.article_count) & (shares > 0)
    shown_titles = np.full(len(own), ABSENT)
    shown_titles[is_article] = store.names.table.find_all(titles.take(rivals[is_article]))
    shows_rival = every.ids == shown_titles[every.entry_rows()]
    unpiped += np.bincount(
        every.entry_rows(), (every.values >> COUNT_SHIFT) * shows_rival, len(own)
    )
    fits = (shares >= _LEAST_RIVAL_SHARE) & (total - unpiped <= _MOST_PIPED_SHARE * total)
    is_better_known = fame > np.where(rivals < store.pages.article_count, *_LEAST_FAME)
    if store.has("types"):
        codes = typed_pages(store).codes
        fits &= (codes[own] == codes[rivals]) | (own_links < _LINKS_FOR_TYPE)
    pairs, shown = [], shares * np.bincount(owners, counts * ~is_own, len(own))
    for at in np.flatnonzero(fits).tolist():
        title, other = texts[at], titles.text(rivals[at])
        is_qualified = other.startswith((f"{title} (", f"{title}, "))
        if is_qualified and shares[at] < _LEAST_QUALIFIED_SHARE:
            continue
        if not is_better_known[at]:
            # Of two spellings without an article, the title is the one that editors show.
            if (
                rivals[at] >= store.pages.article_count
                and _stems(title) == _stems(other)
                and not is_qualified
                and shown[at] >= fame[at] * own_links[at] / 2
            ):
                pairs.append((rivals[at], own[at]))
        elif fame[at] >= _FAR_BETTER_KNOWN or _are_alike(title, other):
            pairs.append((own[at], rivals[at]))
    taken = {page for page, _ in pairs}
    is_obscure = own_links < _LINKS_FOR_TYPE
    # A page whose title editors mostly write in lower case is about a common noun.
    in_lower_case = (np.flatnonzero(names != ABSENT) >= len(own))[rows.entry_rows()]
    is_common = 3 * np.bincount(owners, counts * is_own * in_lower_case, len(own)) > total
    for at in np.flatnonzero(is_common).tolist():
        if texts[at].endswith("s") and pages[at] not in taken:
            other = _singular(store, texts[at])
            is_attested = is_obscure[at] or other in others.row(at)[0]
            if other != ABSENT and is_attested and _in_links(store, other) >= own_links[at]:
                pairs.append((own[at], other))
    for at in np.flatnonzero(is_obscure & ~is_common).tolist():
        if pages[at] not in taken and (spellings := _other_spellings(texts[at])):
            pairs.append((own[at], _best_known(store, pages[at], *spellings)))
    return np.array(pairs, np.int32).reshape(-1, 2)


def _in_links(store: Store, page: int) -> int:
    offsets = store.links.incoming.offsets
    return int(offsets[page + 1]) - int(offsets[page])


def _singular(store: Store, title: str) -> int:
    """Wikis give a common noun's title in the singular: "Wetlands" leads to "Wetland"."""
    singular = en.singular(title) if is_english(store.site.lang) else title
    return ABSENT if singular == title else store.pages.find(singular)


def _other_spellings(title: str) -> tuple[list[str], str | None] | None:
    """Of a firm's name, or one with "and"; and the type that their page must have, if any."""
    if title.rpartition(" ")[2].rstrip(".").lower() in LEGAL_FORMS:
        bare = " ".join(bare_name(title.replace(".", "").split())).rstrip(",").removeprefix("The ")
        return [bare + ending for ending in _FIRM_ENDINGS], "ORG"
    if " & " in title:
        return [title.replace(" & ", " and ")], None
    return ([title.replace(" and ", " & ")], None) if " and " in title else None


def _best_known(store: Store, page: int, spellings: list[str], label: str | None) -> int:
    """Among the page, and the likeliest one of each spelling that has this type."""
    rivals = [page]
    for name in map(store.names.table.find, spellings):
        if name != ABSENT:
            others, values = store.names.pages.row(name)
            other = int(others[values.argmax()])
            rivals += [other] * (label is None or _label_of(store, other) == label)
    return max(rivals, key=lambda rival: _in_links(store, rival))


def _label_of(store: Store, page: int) -> str | None:
    return [None, *labels_of(store)][typed_pages(store).codes[page]] if store.has("types") else None


def _stems(title: str) -> set[str]:
    return {word.lower()[:_STEM_LETTERS] for word in title.split() if len(word) > 2}


def _are_alike(title: str, other: str) -> bool:
    letters = title.replace(".", "").lower()
    is_acronym = any(form.endswith(letters) for (form,) in acronyms(other.split()))
    return is_acronym or bool(_stems(title) & _stems(other))


def _leaders(rows: Csr) -> tuple[I32, Array]:
    """The id with the highest value in each row, and its share of the row's sum; 0 for none."""
    owners = rows.entry_rows()
    order = np.lexsort((rows.values, owners))
    filled = rows.lengths > 0
    last = order[rows.offsets[1:][filled] - 1]
    leaders, shares = np.zeros(rows.size, np.int32), np.zeros(rows.size)
    sums = np.bincount(owners, rows.values, rows.size)[filled]
    leaders[filled], shares[filled] = rows.ids[last], rows.values[last] / np.maximum(sums, 1)
    return leaders, shares
