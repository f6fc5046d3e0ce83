"""Lays users' aliases over the names that the linker found, where their context allows."""

import bisect
import dataclasses
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64
from wikisense.linking.aliases.common_words import CommonWords, has_telling_capital
from wikisense.linking.aliases.matching import AliasMatch, AliasMatcher, is_part_of_address
from wikisense.linking.aliases.meanings import Meaning, Meanings, TermVector, cosine
from wikisense.linking.aliases.table import Alias
from wikisense.linking.batching import TextBatch
from wikisense.linking.entities.ids import name_key
from wikisense.linking.features.similarity import WINDOW
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.name_mentions import NameMention
from wikisense.linking.results import Candidate, Mention
from wikisense.linking.stored import LinkerTables
from wikisense.store.generation import Store
from wikisense.store.types import types_of
from wikisense.text.normalisation import normal_form

# Among entities that share a name, each gets this much beside its cosine with the context.
_EVEN_CHANCE = 0.01
# From this cosine on, a context speaks of what a description or an article does.
_ON_TOPIC = 0.05
# The tagger's type is believed from this probability.
_SURE_TYPE = 0.9
# What is left of an alias's probability where the text speaks of a namesake.
_BESIDE_NAMESAKE = 0.2

Owned = tuple[int, NameMention]  # with the number of its text


class _Placed(NamedTuple):
    """A match in its text, with the meaning that suits it best."""

    match: AliasMatch
    owner: int
    mention: Mention
    name: str  # the alias's, normalised
    meaning: Meaning
    context: TermVector


class Overlay:
    """An alias wins over the wiki's own names, unless it is part of a longer name, or its context
    shows that a common word or a namesake is meant."""

    def __init__(
        self, store: Store, tables: LinkerTables, aliases: Sequence[Alias], other_type: str | None
    ) -> None:
        """`other_type` is for a new entity that nothing gives a type."""
        self._store, self._other_type = store, other_type
        self._matcher = AliasMatcher(store, [alias.name for alias in aliases])
        self._meanings = Meanings(store, tables, aliases)
        self._common_words = CommonWords(store, tables)
        self._new_by_key: dict[str, list[int]] = {}
        for place, (alias, name) in enumerate(zip(aliases, self._matcher.names, strict=True)):
            if alias.new:
                self._new_by_key.setdefault(name_key(name), []).append(place)

    def over_found(
        self, batch: TextBatch, doc: Tokenised, found: Sequence[Owned], threshold: float
    ) -> list[Owned]:
        """`found` are in order, and so is the result. Neither has overlaps."""
        ends = [(owner, name.mention.end) for owner, name in found]
        starts = [(owner, name.mention.start) for owner, name in found]
        every = [self._placed(batch, doc, match) for match in self._matches(batch, doc, found)]
        told = {(each.owner, each.name) for each in every if has_telling_capital(doc, each.match)}
        added: list[Owned] = []
        covered: set[int] = set()
        of_groups: dict[tuple[int, int], NameMention] = {}
        reached = 0, 0
        for each in every:
            owner, start, end = each.owner, each.mention.start, each.mention.end
            places = range(
                bisect.bisect_right(ends, (owner, start)), bisect.bisect_left(starts, (owner, end))
            )
            others = [found[place][1] for place in places]
            if (owner, start) < reached or any(_is_longer_name(o, each) for o in others):
                continue
            probability = self._probability(doc, each, others, (owner, each.name) in told)
            if probability < threshold:
                # The wiki's own link to the same thing is no better than the alias.
                covered.update(place for place in places if _is_alike(found[place][1], each))
                continue
            name = self._name_mention(each, others, probability)
            added.append((owner, name))
            covered.update(places)
            reached = owner, name.mention.end
            # "Whitlock" follows "Dana Whitlock".
            of_groups |= {(owner, o.group): name for o in others if _is_same_name(o.name, each)}
        kept = [
            (owner, _following(name, of_groups.get((owner, name.group))))
            for place, (owner, name) in enumerate(found)
            if place not in covered
        ]
        return sorted(kept + added, key=lambda item: (item[0], item[1].mention.start))

    def over_given(
        self, batch: TextBatch, doc: Tokenised, starts: I64, ends: I64
    ) -> Iterator[tuple[int, Mention]]:
        """The spans that spell an alias, by their places. No context can reject them."""
        matches = {(match.first, match.stop): match for match in self._matcher.matches(doc)}
        for place, words in enumerate(zip(*doc.words_at(starts, ends), strict=True)):
            if match := matches.get(words):
                each = self._placed(
                    batch, doc, match._replace(start=starts[place], end=ends[place])
                )
                yield place, self._name_mention(each, [], 1.0).mention

    def _matches(
        self, batch: TextBatch, doc: Tokenised, found: Sequence[Owned]
    ) -> list[AliasMatch]:
        """In order, the longest first. An unlinked name matches a new entity in any legal form."""
        matches, in_address = list(self._matcher.matches(doc)), batch.docs.in_address
        for owner, name in found if self._new_by_key else ():
            if name.mention.title is None and _is_long_form(name):
                matches += self._by_key(batch, doc, owner, name)
        kept = (match for match in matches if not is_part_of_address(match, in_address))
        return sorted(kept, key=lambda match: (match.start, -match.end))

    def _by_key(
        self, batch: TextBatch, doc: Tokenised, owner: int, name: NameMention
    ) -> Iterator[AliasMatch]:
        if aliases := self._new_by_key.get(name_key(name.name)):
            start, end = name.mention.start, name.mention.end
            after = bisect.bisect_right(batch.sections, (owner, start), key=lambda s: s[:2])
            edges = batch.bytes_of(*np.array([[after - 1], [start], [end]]))
            start, end, first, stop = (int(c[0]) for c in (*edges, *doc.words_at(*edges)))
            yield AliasMatch(start, end, first, stop, aliases)

    def _placed(self, batch: TextBatch, doc: Tokenised, match: AliasMatch) -> _Placed:
        section = int(doc.texts_of(np.array(match.first)))
        first, stop = doc.bounds[section : section + 2]
        before = doc.terms[max(first, match.first - WINDOW) : match.first]
        terms = np.append(before, doc.terms[match.stop : min(stop, match.stop + WINDOW)])
        # The name itself, said again, tells nothing of its meaning.
        context = self._meanings.vector(terms[~np.isin(terms, doc.terms[match.first : match.stop])])
        distinct = {m[:2]: m for m in map(self._meanings.__getitem__, match.aliases)}.values()
        scored = [(_EVEN_CHANCE + cosine(context, meaning.vector), meaning) for meaning in distinct]
        scored.sort(key=lambda pair: -pair[0])
        total, best = sum(score for score, _ in scored), scored[0][1]
        candidates = [Candidate(m.identity[0] or "", score / total) for score, m in scored]
        spans = batch.offsets_of(*np.array([[section], [match.start], [match.end]]))
        start, end = (int(column[0]) for column in spans)
        owner, base, text = batch.sections[section]
        words, share = text[start - base : end - base], candidates[0].score
        mention = Mention(
            start, end, words, *best.identity, share, best.type, candidates, best.entity_id
        )
        return _Placed(match, owner, mention, self._matcher.names[match.aliases[0]], best, context)

    def _probability(
        self, doc: Tokenised, each: _Placed, others: Sequence[NameMention], is_told: bool
    ) -> float:
        """That the words mean the alias. `is_told` is whether a capital shows it elsewhere."""
        fit = cosine(each.context, each.meaning.vector)
        tagged = max((other.probability for other in others), default=0)
        support = 2 * is_told + (fit >= _ON_TOPIC) + tagged / 2
        probability = self._common_words.name_probability(doc, each.match, each.name, support)
        if any(self._is_namesake(other, each, fit) for other in others):
            probability *= _BESIDE_NAMESAKE
        return probability

    def _is_namesake(self, other: NameMention, each: _Placed, fit: float) -> bool:
        """Whether the linker's reading of the same words is of another type, and the text bears it
        out: by a longer name that they are short for, or by the topic of the page."""
        kind, title = each.meaning.type, other.mention.title
        if not kind or title == each.mention.title:
            return False
        if not _is_same_name(other.name, each) and not _is_long_form(other):
            return other.type not in (kind, None) and (bool(title) or other.type == "PER")
        if not (title and each.meaning.is_new):
            return False
        page = self._store.find_title(title)
        rival = cosine(each.context, self._meanings.article_vector(page))
        return types_of(self._store, [page]) != [kind] and rival >= fit + _ON_TOPIC

    def _name_mention(
        self, each: _Placed, others: Sequence[NameMention], probability: float
    ) -> NameMention:
        mention, meaning, name = each.mention, each.meaning, each.name
        for other in others:
            # "Acme" takes in the "Inc." after it.
            if _holds(other.mention, mention) and _is_same_name(other.mention.text, each):
                mention, name = _moved(mention, other.mention), other.name
        kind = meaning.type
        if meaning.is_new and not kind:
            tagged = (other.type for other in others if other.probability >= _SURE_TYPE)
            kind = next(tagged, self._other_type)
        confidence = mention.confidence * probability
        mention = dataclasses.replace(mention, type=kind, confidence=confidence)
        own_id = None
        if meaning.is_new:
            own_id = mention.entity_id or mention.url or f"own:{mention.title}"
        return NameMention(mention, mention.start, name, kind, confidence, True, own_id)


def _is_longer_name(other: NameMention, each: _Placed) -> bool:
    """Whether the alias is only a part of it, as "Atlas" is of "Sam Atlas"."""
    if not _holds(other.mention, each.mention) or _is_same_name(other.mention.text, each):
        return False
    is_person = other.type == "PER" and other.probability >= _SURE_TYPE
    return bool(other.mention.title) or (is_person and each.meaning.type not in ("PER", None))


def _is_alike(other: NameMention, each: _Placed) -> bool:
    """Whether the linker takes the same words for the alias's page, or for a name of its type."""
    is_same_span = (other.mention.start, other.mention.end) == (
        each.mention.start,
        each.mention.end,
    )
    is_same_type = other.type is not None and other.type == each.meaning.type
    return is_same_span and (other.mention.title == each.mention.title or is_same_type)


def _is_same_name(written: str, each: _Placed) -> bool:
    return _key(written) == _key(each.name)


def _is_long_form(name: NameMention) -> bool:
    return _key(name.mention.text) == _key(name.name)


def _key(written: str) -> str:
    return name_key(normal_form(written))


def _holds(outer: Mention, inner: Mention) -> bool:
    is_longer = outer.end - outer.start > inner.end - inner.start
    return is_longer and outer.start <= inner.start and inner.end <= outer.end


def _following(name: NameMention, alias: NameMention | None) -> NameMention:
    """A mention of the group whose long form an alias has taken means that alias too."""
    return alias._replace(mention=_moved(alias.mention, name.mention)) if alias else name


def _moved(mention: Mention, place: Mention) -> Mention:
    return dataclasses.replace(mention, start=place.start, end=place.end, text=place.text)
