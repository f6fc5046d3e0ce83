"""Scores pairs of mentions, and joins each mention to the best of its candidates."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from wikisense import limits
from wikisense.coref.document import CorefDocument, CorefReader
from wikisense.coref.grammar import IT, REFLEXIVE
from wikisense.coref.mentions import NOBODY, NOUN, OBJECT, PRONOUN, SUBJECT, CorefMention
from wikisense.coref.model import Weights, default_weights, load_weights, weights_for
from wikisense.coref.name_features import phrase_pairs
from wikisense.coref.noun_features import add_relatedness
from wikisense.coref.pairs import MentionPairs
from wikisense.coref.pronoun_features import pronoun_pairs
from wikisense.coref.wordnet import open_wordnet
from wikisense.errors import LimitError, UnsupportedError
from wikisense.store.generation import Store
from wikisense.text.lang import is_english

# A more specific entity is joined too, if it has this share of the best one's support.
_FAIR_SHARE = 0.1
_SPECIFICITY = {PRONOUN: 0, NOUN: 1}

Cluster = list[tuple[int, int]]


class Resolver:
    """A mention-pair resolver. It keeps only caches between calls, so threads can share it."""

    def __init__(self, store: Store) -> None:
        if not is_english(store.site.lang.lower()):
            raise UnsupportedError(
                f"Coreference works in English only, since its pronouns and rules of grammar are "
                f"English, and this wiki's language is {store.site.lang!r}."
            )
        self._reader = CorefReader(store)

    def clusters(
        self,
        text: str,
        wikipedia: bool = True,
        wordnet: Path | None = None,
        model: Path | None = None,
    ) -> list[Cluster]:
        weights = default_weights() if model is None else load_weights(model)
        document = self.read(text, wikipedia, wordnet)
        clusters: dict[int, Cluster] = {}
        roots = join(document, pairs_of(document, weights), weights)
        for root, span in zip(roots, document.spans, strict=True):
            clusters.setdefault(root, []).append(span)
        return sorted(sorted(cluster) for cluster in clusters.values() if len(cluster) > 1)

    def read(self, text: str, wikipedia: bool = True, wordnet: Path | None = None) -> CorefDocument:
        if len(text) > limits.COREFERENCE_CHARACTERS:
            raise LimitError(
                f"The text has {len(text):,} characters; the limit for coreference is "
                f"{limits.COREFERENCE_CHARACTERS:,}. Give one document at a time."
            )
        nouns = None if wordnet is None else open_wordnet(wordnet)
        return self._reader.read(text, wikipedia, nouns)


def pairs_of(document: CorefDocument, weights: Weights | None = None) -> Iterator[MentionPairs]:
    """Given weights, slow features are left out where they cannot change the result."""
    for pairs in phrase_pairs(document):
        if pairs.kind == "noun":
            add_relatedness(
                document, pairs, None if weights is None else weights_for(pairs, weights)
            )
        yield pairs
    yield from pronoun_pairs(document)


def join(document: CorefDocument, pairs: Iterable[MentionPairs], weights: Weights) -> list[int]:
    """The cluster of each mention, as the number of one of its members."""
    entities = _Entities(document)
    for anaphor, group in groupby(_links(document, pairs, weights), itemgetter(0)):
        support: dict[int, float] = {}
        subject = _own_subject(document.mentions, anaphor)
        barred = NOBODY if subject == NOBODY else entities.root(subject)
        for _, antecedent, score in group:
            if (root := entities.root(antecedent)) != barred and entities.agree(anaphor, root):
                support[root] = support.get(root, 0.0) + math.exp(score)
        if support:
            best = max(support, key=support.__getitem__)
            # If the best entity has only pronouns or nouns, a named one may be the same too.
            own = entities.specificity[entities.root(anaphor)]
            more_specific = [root for root in support if entities.specificity[root] > own]
            rival = max(more_specific, key=support.__getitem__, default=best)
            entities.merge(anaphor, best)
            if support[rival] > _FAIR_SHARE * support[best] and entities.agree(anaphor, rival):
                entities.merge(anaphor, rival)
    return [entities.root(number) for number in range(len(document.spans))]


def _own_subject(mentions: list[CorefMention], number: int) -> int:
    """For a pronoun that is the object of one verb, as in "Lee saw him", what it cannot be."""
    mention = mentions[number]
    is_object = mention.form == PRONOUN and mention.role == OBJECT
    if not is_object or mention.pronoun.case == REFLEXIVE or mention.governor != number - 1:
        return NOBODY
    subject = mentions[number - 1]
    is_near = mention.first - subject.last <= 3 and mention.clause - subject.clause == 1
    return number - 1 if is_near and subject.role == SUBJECT else NOBODY


def _links(
    document: CorefDocument, pairs: Iterable[MentionPairs], weights: Weights
) -> Iterator[tuple[int, int, float]]:
    """The pairs that score over 0. Pronouns come last, when each entity's names are together."""
    kept = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    for block in pairs:
        scores = block.scores(weights_for(block, weights))
        good = scores > 0
        kept.append((block.anaphors[good], block.antecedents[good], np.minimum(scores[good], 100)))
    columns = [np.concatenate(column) for column in zip(*kept, strict=True)]
    order = np.lexsort((columns[1], columns[0], document.table["form"][columns[0]] == PRONOUN))
    return zip(*(column[order].data for column in columns), strict=True)


class _Entities:
    """Disjoint sets of mentions. Once one has been called "she", it cannot be "he" or "it"."""

    def __init__(self, document: CorefDocument) -> None:
        self._parents = list(range(len(document.spans)))
        mentions = document.mentions
        # 2 if a set has a name, and else 1 if it has a noun.
        self.specificity = [_SPECIFICITY.get(mention.form, 2) for mention in mentions]
        self._families = [m.pronoun.family * (m.pronoun.family <= IT) for m in mentions]

    def root(self, mention: int) -> int:
        parents = self._parents
        while parents[mention] != mention:
            parents[mention] = mention = parents[parents[mention]]
        return mention

    def agree(self, a: int, b: int) -> bool:
        first, second = self._families[self.root(a)], self._families[self.root(b)]
        return not (first and second) or first == second

    def merge(self, mention: int, root: int) -> None:
        own = self.root(mention)
        self._parents[own] = root
        self.specificity[root] = max(self.specificity[root], self.specificity[own])
        self._families[root] = self._families[root] or self._families[own]
