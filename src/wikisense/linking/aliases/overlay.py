"""Finds users' aliases in a text, and lays them over what the wiki's own names gave."""

import bisect
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64
from wikisense._core.strings import Strings
from wikisense.linking.aliases.table import Alias, checked_pages, pages_of
from wikisense.linking.batching import TextBatch
from wikisense.linking.features.similarity import WINDOW
from wikisense.linking.mentions.words import COMMA, DOT, LOWER, STOP, UNKNOWN, Tokenised, tokenised
from wikisense.linking.name_mentions import NameMention
from wikisense.linking.reporting import Identity, identities
from wikisense.linking.results import Candidate, Mention
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store
from wikisense.store.types import types_of
from wikisense.text.normalisation import normal_form
from wikisense.text.phrases import HashedTexts, PhraseNumbering, find_phrases

# Among entities that share a name, each gets this much beside its cosine with the context.
_EVEN_CHANCE = 0.01
_BREAKS = DOT | COMMA | STOP

_log = logging.getLogger(__name__)


class _Meaning(NamedTuple):
    name: bytes
    breaks: list[int]  # the punctuation between its words
    tail: bytes  # signs after its last word, as in "GTK+"
    identity: Identity
    type: str | None
    entity_id: str | None
    vector: dict[int, float]


class _Match(NamedTuple):
    start: int  # in bytes
    end: int
    first: int  # in words
    stop: int
    meanings: list[_Meaning]


class Overlay:
    """An alias wins over the wiki's own names, unless one of those is longer and holds it."""

    def __init__(
        self, store: Store, tables: LinkerTables, given: Sequence[Alias], kept: Sequence[Alias]
    ) -> None:
        self._store, self._tables = store, tables
        aliases, pages = [*given, *kept], [*checked_pages(store, given), *pages_of(store, kept)]
        gone = [
            a.name
            for a, page in zip(aliases, pages, strict=True)
            if page == ABSENT and not a.is_entity
        ]
        if gone:
            _log.warning(
                "The pages of %d kept aliases, such as %r, are gone; they still link to their old "
                "titles. `wikisense aliases` lists them.",
                len(gone),
                gone[0],
            )
        names = Strings.from_texts(normal_form(alias.name, store.site.lang) for alias in aliases)
        doc = tokenised(names, store.terms.vocabulary, plain=False)
        descriptions = tokenised(
            Strings.from_texts(a.description or "" for a in aliases),
            store.terms.vocabulary,
            plain=False,
        )
        self._phrases = PhraseNumbering(len(doc.words))
        self._meanings: dict[int, list[_Meaning]] = defaultdict(list)
        phrases = self._phrases.add(HashedTexts(doc.words, doc.bounds)).tolist()
        types = types_of(store, pages)
        for number in np.flatnonzero(np.array(phrases) != ABSENT).tolist():
            first, stop = doc.bounds[number : number + 2]
            terms = descriptions.terms[
                descriptions.bounds[number] : descriptions.bounds[number + 1]
            ]
            meaning = _Meaning(
                names.data[doc.starts[first] : doc.ends[stop - 1]].tobytes(),
                (doc.gaps[first + 1 : stop] & _BREAKS).tolist(),
                names.data[doc.ends[stop - 1] : names.offsets[number + 1]].tobytes(),
                self._identity(aliases[number], pages[number]),
                types[number],
                aliases[number].id,
                self._vector(terms) or self._article_vector(pages[number]),
            )
            self._meanings[phrases[number]].append(meaning)

    def over_found(
        self, batch: TextBatch, doc: Tokenised, found: Sequence[tuple[int, NameMention]]
    ) -> list[tuple[int, NameMention]]:
        mentions = [(owner, name.mention) for owner, name in found]
        ends = [(owner, mention.end) for owner, mention in mentions]
        covered: set[int] = set()
        added, reached = [], 0
        for match in sorted(self._matches(doc), key=lambda match: (match.start, -match.end)):
            if match.start < reached:
                continue
            owner, mention = self._mention(batch, doc, match)
            first = last = bisect.bisect_right(ends, (owner, mention.start))
            while last < len(ends) and (mentions[last][0], mentions[last][1].start) < (
                owner,
                mention.end,
            ):
                last += 1
            if not any(other.title and _holds(other, mention) for _, other in mentions[first:last]):
                covered.update(range(first, last))
                added.append(
                    (owner, NameMention(mention, mention.start, mention.text, mention.type))
                )
                reached = match.end
        kept = [item for place, item in enumerate(found) if place not in covered]
        return sorted(kept + added, key=lambda item: (item[0], item[1].mention.start))

    def over_given(
        self, batch: TextBatch, doc: Tokenised, starts: I64, ends: I64
    ) -> Iterator[tuple[int, Mention]]:
        matches = {(match.first, match.stop): match for match in self._matches(doc)}
        for place, words in enumerate(zip(*doc.words_at(starts, ends), strict=True)):
            if match := matches.get(words):
                given = match._replace(start=starts[place], end=ends[place])
                yield place, self._mention(batch, doc, given)[1]

    def _matches(self, doc: Tokenised) -> Iterator[_Match]:
        found = find_phrases(self._phrases.slots, HashedTexts(doc.words, doc.bounds))
        for phrase, first, length in zip(*(column.tolist() for column in found[:3]), strict=True):
            stop = first + length
            fitting = [m for m in self._meanings[phrase] if _fits(m, doc, first, stop)]
            if fitting:
                start, end = int(doc.starts[first]), int(doc.ends[stop - 1])
                tails = [len(m.tail) * _has_tail(m, doc, stop) for m in fitting]
                longest = [m for m, tail in zip(fitting, tails, strict=True) if tail == max(tails)]
                yield _Match(start, end + max(tails), first, stop, longest)

    def _mention(self, batch: TextBatch, doc: Tokenised, match: _Match) -> tuple[int, Mention]:
        section = int(doc.texts_of(np.array(match.first)))
        meanings = list({(m.identity, m.entity_id): m for m in match.meanings}.values())
        scores = [1.0]
        if len(meanings) > 1:
            first, stop = doc.bounds[section : section + 2]
            before = doc.terms[max(first, match.first - WINDOW) : match.first]
            after = doc.terms[match.stop : min(stop, match.stop + WINDOW)]
            context = self._vector(np.append(before, after)).items()
            scores = [
                _EVEN_CHANCE + sum(w * m.vector.get(t, 0) for t, w in context) for m in meanings
            ]
        ranked = sorted(zip(scores, meanings, strict=True), key=lambda pair: -pair[0])
        candidates = [Candidate(m.identity[0] or "", score / sum(scores)) for score, m in ranked]
        spans = batch.offsets_of(*np.array([[section], [match.start], [match.end]]))
        start, end = (int(column[0]) for column in spans)
        (owner, base, text), best = batch.sections[section], ranked[0][1]
        words, confidence = text[start - base : end - base], candidates[0].score
        return owner, Mention(
            start, end, words, *best.identity, confidence, best.type, candidates, best.entity_id
        )

    def _identity(self, alias: Alias, page: int) -> Identity:
        if page == ABSENT:
            return alias.title or alias.name, None, alias.qid, alias.url
        title, page_id, qid, url = identities(self._store, np.array([page], np.int32))[0]
        return title, page_id, qid or alias.qid, url

    def _vector(self, terms: I32) -> dict[int, float]:
        distinct, counts = np.unique(terms[terms != ABSENT], return_counts=True)
        weights = counts * self._tables.terms.idfs[distinct]
        weights /= np.linalg.norm(weights) + 1e-12
        return dict(zip(distinct.tolist(), weights.tolist(), strict=True))

    def _article_vector(self, page: int) -> dict[int, float]:
        if not 0 <= page < self._tables.vectors.size:
            return {}
        terms, weights = self._tables.vectors.row(page)
        return dict(zip(terms.tolist(), weights.tolist(), strict=True))


def _fits(meaning: _Meaning, doc: Tokenised, first: int, stop: int) -> bool:
    """The name's capitals must be there, unless the text has no use for them: "IT" is not "it"."""
    breaks = (doc.gaps[first + 1 : stop] & _BREAKS).tolist()
    if any(found & ~own for found, own in zip(breaks, meaning.breaks, strict=True)):
        return False
    if meaning.tail.strip(b".!)") and not _has_tail(meaning, doc, stop):
        return False
    name = meaning.name.decode()
    if doc.cases[first] == UNKNOWN:
        return True
    if name.isupper() and stop - first == 1:
        return doc.data[doc.starts[first] : doc.ends[first]].tobytes().decode().isupper()
    return stop - first > 1 or not name[0].isupper() or bool(doc.cases[first] != LOWER)


def _has_tail(meaning: _Meaning, doc: Tokenised, stop: int) -> bool:
    gap = doc.data[doc.ends[stop - 1] : doc.gap_ends(np.array(stop - 1))]
    return gap.tobytes().startswith(meaning.tail)


def _holds(outer: Mention, inner: Mention) -> bool:
    is_longer = outer.end - outer.start > inner.end - inner.start
    return is_longer and outer.start <= inner.start and inner.end <= outer.end
