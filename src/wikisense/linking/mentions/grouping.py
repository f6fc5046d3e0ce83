"""Puts a text's mentions of one name into one group, so that they share one decision.

A short name takes its long form's candidates. If the wiki lacks the long form, it has none: after
an unknown "Tessa Altman", "Altman" is not Robert Altman.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I64, U8
from wikisense.linking.mentions.arrays import MentionArrays
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.spotting import EXPANDED, LinkCounts, Spots
from wikisense.linking.mentions.words import BRACKET, LINE, LOWER, UPPER, Tokenised
from wikisense.linking.name_variants import WrittenName, long_forms

# A word that is a link this often has a meaning of its own, like "Chad". Only a long form that is
# this sure to be a name takes it over.
_OWN_MEANING, _SURE_NAME = 0.15, 0.6
# A word that is less sure than this to be a place may be short for a firm, as "Hanover" may.
_SURE_LABEL = 0.8
# A word is no common word, as "Dominion" is, if this share of its uses have a capital.
_ONLY_A_NAME = 0.9
# The label of a name that has none. It goes by its acronym, but not by its first or last word.
_UNTAGGED = "MISC"


@dataclass(slots=True)
class NameUse:
    """One use of a name in a text."""

    first: int  # in words
    stop: int
    start: int  # in bytes
    end: int
    label: str | None
    probability: float = 0.0  # of the label
    mention: int = ABSENT  # whose candidates it takes; ABSENT if the wiki lacks the name
    is_loose: bool = False  # a capitalised word that is a name only if it is short for one
    head: "NameUse | None" = None  # the use that stands for its group
    long_form: "NameUse | None" = None  # the same, even where it is judged apart from that


class FoundMentions(NamedTuple):
    mentions: MentionArrays
    # For each mention, the one that stands for its group. A group's candidates are all the same.
    groups: I64
    # Every name, also those without candidates. One that the wiki lacks may hold mentions.
    uses: list[NameUse]


def grouped(
    doc: Tokenised, mentions: MentionArrays, names: TaggedNames, page_codes: U8, idfs: F32
) -> FoundMentions:
    """`page_codes` has each page's type, or is empty."""
    uses, parts = _name_uses(doc, mentions.spots, names, idfs)
    _match_heads(doc, uses)
    detached: dict[tuple[int, int], NameUse] = {}
    for use in uses:
        head, at = use.head or use, use.mention
        if at != ABSENT and head.stop - head.first > use.stop - use.first:
            has_own_meaning = (
                mentions.counts.linked[at] > 2 + _OWN_MEANING * mentions.counts.used[at]
            )
            is_doubted = has_own_meaning and (
                head.probability < _SURE_NAME or use.first < head.first
            )
            # "Boeing" is known, although "Boeing Spares Unit" is not.
            is_parent = head.mention == ABSENT and head.label != "PER" and len(page_codes) > 0
            is_parent = is_parent and mentions.counts.capital_shares[at] >= _ONLY_A_NAME
            page = mentions.candidates.pages[mentions.candidates.offsets[at]]
            # Only a headline shortens a person's name before the text has given it.
            if use.first < head.first and len(page_codes) and page_codes[page] != names.code("PER"):
                is_doubted |= doc.gaps[use.stop : head.first + 1].max() < LINE
            if (is_doubted and head.label == "PER") or (
                is_parent and page_codes[page] == names.code("ORG")
            ):
                use.head = detached.setdefault((head.first, int(mentions.spots.keys[at])), use)
    uses = [use for use in uses if not (use.head or use).is_loose]
    followers = [use for use in uses if (use.head or use) is not use]
    if not followers:
        return FoundMentions(mentions, np.arange(len(mentions.roles)), uses)

    # For each mention of the result: the one whose candidates it takes, and its own extent.
    rows = np.array([np.arange(len(mentions.roles)), *mentions.spots[:4], mentions.spots.sources]).T
    is_kept, added = np.ones(len(rows), np.bool_), []
    for use in followers:
        head = use.head or use
        is_kept[use.mention if use.mention != ABSENT else parts.get(use.first, [])] = False
        # The surname of an unknown name may be known, if the tagger took in a title.
        taken = head.mention if head.mention != ABSENT else _surname(doc, use, parts, rows)
        if taken != ABSENT:
            is_short = head.stop - head.first > use.stop - use.first
            source = EXPANDED if is_short else rows[taken, 5]
            added.append((taken, use.start, use.end, use.first, use.stop, source))
    if not added and is_kept.all():
        return FoundMentions(mentions, np.arange(len(rows)), uses)
    return _regrouped(mentions, rows[is_kept], added, uses)


def _match_heads(doc: Tokenised, uses: Sequence[NameUse]) -> None:
    """Set the `head` of each use. They are in the order of the texts."""
    if len(uses) < 2:
        for use in uses:
            use.head = use.long_form = use
        return
    texts = doc.texts_of(np.array([use.first for use in uses])).tolist()
    for _, pairs in groupby(zip(texts, uses, strict=True), lambda pair: pair[0]):
        own, written, reached = [use for _, use in pairs], [], ABSENT
        for use in own:
            in_brackets = use.first == reached and doc.gaps[use.first] & BRACKET > 0
            spelt = doc.spelt(use.first, use.stop)
            is_doubted = len(spelt) == 1 and use.label == "LOC" and use.probability < _SURE_LABEL
            written.append(WrittenName(spelt, None if is_doubted else use.label, in_brackets))
            reached = use.stop
        # Among those that are written alike, the head is one with candidates if there is any.
        heads = long_forms(written)
        chosen = {head: own[head] for head in heads}
        for use, head in zip(own, heads, strict=True):
            other = chosen[head]
            is_better = (use.mention != ABSENT, not use.is_loose) > (
                other.mention != ABSENT,
                not other.is_loose,
            )
            if is_better and use.stop - use.first >= other.stop - other.first:
                chosen[head] = use
        for use, head in zip(own, heads, strict=True):
            use.head = use.long_form = chosen[head]


def expanded(doc: Tokenised, found: FoundMentions, given: Spots, counts: LinkCounts) -> Spots:
    """The spots, each short name among them under the name of its long form among those found."""
    # The "I" after "Agrippa I" is a pronoun, and the "Lake" of "Lake Erie" no short name.
    is_word = (given.stops - given.firsts == 1) & (given.ends - given.starts > 1)
    goes_on = (doc.gaps[given.stops] == 0) & (doc.cases.take(given.stops, mode="clip") == UPPER)
    places = (is_word & (given.cases != LOWER) & ~goes_on).nonzero()[0]
    heads = {
        use.first: use.head
        for use in found.uses
        if use.head and use.stop - use.first == 1 < use.head.stop - use.head.first
    }
    pairs = [(place, heads[w]) for place in places if (w := int(given.firsts[place])) in heads]
    # A word with a meaning of its own gives way only to a known person whose surname it is.
    has_own_meaning = counts.linked > 2 + _OWN_MEANING * counts.used
    pairs = [
        (place, head)
        for place, head in pairs
        if not has_own_meaning[place]
        or (
            head.mention != ABSENT
            and head.probability >= _SURE_NAME
            and found.mentions.counts.link_probabilities[head.mention] >= _OWN_MEANING
            and doc.words[head.stop - 1] == doc.words[given.firsts[place]]
        )
    ]
    if not pairs:
        return given
    numbers = np.array([head.mention for _, head in pairs])
    # The last row has no name, so ABSENT takes that.
    nameless = Spots._make(np.full(1, ABSENT).astype(column.dtype) for column in given)
    long = Spots.joined(
        [found.mentions.spots, nameless._replace(cases=np.full(1, UPPER, np.uint8))]
    )
    return given.renamed(np.array([place for place, _ in pairs]), long.take(numbers), EXPANDED)


def _name_uses(
    doc: Tokenised, spots: Spots, names: TaggedNames, idfs: F32
) -> tuple[list[NameUse], dict[int, list[int]]]:
    """All in the order of the text; and by each name's first word, the mentions that lie in it."""
    tagged = [
        NameUse(first, stop, start, end, names.labels[code - 1], probability)
        for start, end, first, stop, code, probability in zip(
            *[column.tolist() for column in names[:6]], strict=True
        )
    ]
    uses: dict[int, NameUse] = {use.first: use for use in tagged}
    parts: dict[int, list[int]] = {}
    covered = {word for use in tagged for word in range(use.first, use.stop)}
    at, columns = 0, [column.tolist() for column in (*spots[:4], spots.cases)]
    for mention, (start, end, first, stop, case) in enumerate(zip(*columns, strict=True)):
        covered.update(range(first, stop))
        while at < len(tagged) and tagged[at].stop <= first:
            at += 1
        name = tagged[at] if at < len(tagged) and tagged[at].first < stop else None
        # "Who" at the start of a sentence is not the WHO.
        if name is None and (case != UPPER or (stop - first == 1 and idfs.item(first) == 0)):
            continue
        if name and (name.first, name.stop) == (first, stop):
            name.mention, name.start, name.end = mention, start, end
        elif name and name.first <= first and stop <= name.stop:
            parts.setdefault(name.first, []).append(mention)
        else:
            # A longer name of the wiki's takes the place of the tagger's.
            other = at
            while other < len(tagged) and tagged[other].first < stop:
                uses.pop(tagged[other].first, None)
                other += 1
            uses[first] = NameUse(first, stop, start, end, None, 0.0, mention)
            if name and name.label == "PER" and name.stop == stop:
                uses[first].label, uses[first].probability = name.label, name.probability
            elif stop - first > 1:
                uses[first].label = _UNTAGGED
    for word in (doc.cases == UPPER).nonzero()[0].tolist():
        if word not in covered and idfs.item(word) != 0:
            start, end = doc.starts.item(word), doc.ends.item(word)
            uses[word] = NameUse(word, word + 1, start, end, None, is_loose=True)
    return [uses[first] for first in sorted(uses)], parts


def _surname(doc: Tokenised, use: NameUse, parts: dict[int, list[int]], rows: I64) -> int:
    """The mention within the use's long form that has the same words as the use, or ABSENT."""
    for part in parts.get((use.head or use).first, ()):
        _, _, _, first, stop, _ = rows[part].tolist()
        if np.array_equal(doc.words[first:stop], doc.words[use.first : use.stop]):
            return part
    return ABSENT


def _regrouped(
    mentions: MentionArrays, kept: I64, added: Sequence[tuple[int, ...]], uses: list[NameUse]
) -> FoundMentions:
    rows = np.concatenate([kept, np.array(added, np.int64).reshape(-1, kept.shape[1])])
    taken, starts, ends, firsts, stops, sources = np.array(rows[rows[:, 3].argsort()].T, order="C")
    groups = firsts.searchsorted(mentions.spots.firsts[taken])
    mentions = mentions.take(taken)
    spots = mentions.spots._replace(
        starts=starts, ends=ends, firsts=firsts, stops=stops, sources=sources.astype(np.uint8)
    )
    places = {
        (a, b): n for n, (a, b) in enumerate(zip(firsts.tolist(), stops.tolist(), strict=True))
    }
    for use in uses:
        use.mention = places.get((use.first, use.stop), ABSENT)
    return FoundMentions(mentions._replace(spots=spots), groups, uses)
