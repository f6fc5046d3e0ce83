"""What the wiki's links teach about names and words in general, in any language."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import (
    ABSENT,
    I8,
    I32,
    U8,
    U16,
    Array,
    Bools,
    lengths_of,
    offsets_of,
    split_evenly,
)
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.building.workspace import Workspace
from wikisense.linking.features.nouns import cells_around, noun_odds
from wikisense.linking.mentions.words import LOWER, tokenised
from wikisense.linking.name_variants import LEGAL_FORMS, acronyms, bare_name
from wikisense.linking.stored import (
    NOUN_SCALE,
    SHARE_SCALE,
    WORD_CELLS,
    IdLists,
    narrowed,
    typed_pages,
)
from wikisense.linking.training.articles import LinkedTexts
from wikisense.linking.training.keys import NAME_BYTES
from wikisense.ml.groups import logit, sigmoid
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT
from wikisense.store.types import labels_of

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
_MOST_REGIONS, _PLACES_IN_REGION = 1000, 20
# Nouns are learned from this much text. The links start a few rounds of expectation maximisation;
# with many more, the two classes would drift away from nouns and other words.
_NOUN_SAMPLE_BYTES, _NOUN_SAMPLE_RUNS, _NOUN_ROUNDS = 16 << 20, 16, 3
# How many uses' worth of weight the average gets: for a neighbour, the word, and a neighbour.
_LINK_SMOOTHING, _ROUND_SMOOTHING = (100, 10, 100), (10, 2, 10)
_NEIGHBOUR_WEIGHT, _WORD_ODDS = 1.5, (-3, 2.5)
_UNIT_SMOOTHING = 5


def likely_redirects(work: Workspace) -> I32:
    """For each page outside a slice: the page that it probably redirects to, or else itself.

    A slice lacks most redirects, so "FBI" is a page beside "Federal Bureau of Investigation".
    """
    pages = work.store.pages
    first = pages.article_count
    ranges = split_evenly(pages.titles.offsets[first:], NAME_BYTES)
    shards = [range(first + some.start, first + some.stop) for some in ranges]
    targets = np.arange(first, pages.count, dtype=np.int32)
    for pairs in work.map("redirects", _likely_redirects, shards, work.store):
        targets[pairs[:, 0] - first] = pairs[:, 1]
    return redirected(targets, first, targets)


def redirected(redirects: I32, article_count: int, pages: I32) -> I32:
    is_outside = pages >= article_count
    pages = pages.copy()
    if len(redirects):
        pages[is_outside] = redirects[pages[is_outside] - article_count]
    return pages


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
    for at in np.flatnonzero((own_links < _LINKS_FOR_TYPE) & ~fits).tolist():
        if texts[at].rpartition(" ")[2].rstrip(".").lower() in LEGAL_FORMS:
            pairs.append((own[at], _same_company(store, texts[at], pages[at])))
    return np.array(pairs, np.int32).reshape(-1, 2)


def _same_company(store: Store, title: str, page: int) -> int:
    """A better known organisation that goes by the title without its legal form; or the page."""
    name = store.names.table.find(" ".join(bare_name(title.replace(".", "").split())).rstrip(","))
    if name == ABSENT or not store.has("types"):
        return page
    other = int(_leaders(store.names.pages.take(np.array([name])))[0][0])
    in_links, code = store.links.incoming.offsets, typed_pages(store).codes[other]
    is_better_known = in_links[other + 1] - in_links[other] > in_links[page + 1] - in_links[page]
    return other if is_better_known and [None, *labels_of(store)][code] == "ORG" else page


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


def regions(store: Store) -> I32:
    """The pages that many titles end in after a comma, as "Ely, Nevada" does; commonest first."""
    titles = store.pages.titles.strings
    counts: Counter[str] = Counter()
    for some in split_evenly(titles.offsets, NAME_BYTES):
        texts = titles.between(some.start, some.stop).texts()
        counts.update(text.rpartition(", ")[2] for text in texts if ", " in text)
    common = (
        name for name, count in counts.most_common(_MOST_REGIONS) if count >= _PLACES_IN_REGION
    )
    pages = np.array([store.pages.find(name) for name in common], np.int32)
    return pages.compress(pages != ABSENT)


def name_words(store: Store, title_terms: IdLists) -> tuple[U16, I32]:
    """For each term, how many people have it in their page's title; and how many there are."""
    counts, people = np.zeros(store.terms.postings.size, np.int32), np.zeros(1, np.int32)
    if store.has("types") and "PER" in labels_of(store):
        is_person = typed_pages(store).codes == labels_of(store).index("PER") + 1
        terms = title_terms.ids[is_person.repeat(lengths_of(title_terms.offsets))]
        counts += np.bincount(terms, minlength=len(counts))
        people += is_person.sum()
    return narrowed(counts, np.uint16), people


def word_classes(store: Store) -> tuple[I8, U8]:
    """The weights of `features/nouns.py`; and for each cell, the share of uses after a number."""
    cells, is_link, follows_number = map(np.hstack, zip(*_common_words(store), strict=True))
    uses = [np.bincount(row, minlength=WORD_CELLS) for row in cells]
    weights = np.zeros((3, WORD_CELLS), np.float32)
    rate = (is_link.sum() + 1) / (len(is_link) + 1)
    for side, smoothing in enumerate(_LINK_SMOOTHING):
        links = np.bincount(cells[side], is_link, WORD_CELLS)
        weights[side] = np.log((links / rate + smoothing) / (uses[side] + smoothing))
    weights[::2] *= _NEIGHBOUR_WEIGHT
    weights[1] = weights[1].clip(-4, 1)
    for _ in range(_NOUN_ROUNDS if len(is_link) else 0):
        nouns = np.maximum(sigmoid(noun_odds(weights, cells).sum(0)), is_link)
        for side, smoothing in enumerate(_ROUND_SMOOTHING):
            counts = np.bincount(cells[side], nouns, WORD_CELLS) + smoothing * nouns.mean()
            weights[side] = logit(counts / (uses[side] + smoothing))
        weights[::2] -= logit(nouns.mean())
        weights[1] = weights[1].clip(*_WORD_ODDS)
    after_numbers = np.bincount(cells[1], follows_number, WORD_CELLS) / (uses[1] + _UNIT_SMOOTHING)
    return narrowed(NOUN_SCALE * weights, np.int8), narrowed(SHARE_SCALE * after_numbers, np.uint8)


def _common_words(store: Store) -> Iterator[tuple[I32, Bools, Bools]]:
    """The cells of some words in lower case; whether each is a link; and follows a number."""
    lengths = offsets_of(store.pages.articles.text_lengths.astype(np.int64))
    runs = split_evenly(lengths, _NOUN_SAMPLE_BYTES // _NOUN_SAMPLE_RUNS)
    for articles in runs[:: -(-len(runs) // _NOUN_SAMPLE_RUNS)]:
        linked = LinkedTexts.of(store, articles)
        doc = tokenised(linked.texts, store.terms.vocabulary, plain=False)
        is_number = doc.data[doc.starts] <= ord("9")
        is_counted = store.counted[linked.articles].repeat(np.diff(doc.bounds))
        words = np.flatnonzero((doc.cases == LOWER) & ~is_number & is_counted)
        firsts, stops = doc.words_at(linked.links.starts, linked.links.ends)
        is_link = np.isin(words, firsts[stops - firsts == 1])
        follows_number = is_number[words - 1] & (doc.gaps[words] == 0)
        yield cells_around(doc, words, words + 1).astype(np.int32), is_link, follows_number
