"""The candidates of each name and definite noun phrase, and the features of pairs of names."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array
from wikisense.coref import mentions as m
from wikisense.coref.document import CorefDocument
from wikisense.coref.grammar import PERSON, UNKNOWN, grammar
from wikisense.coref.noun_features import TOPIC, are_alike, noun_features
from wikisense.coref.pairs import BLOCK, MentionPairs
from wikisense.text.lang.en import singular

_RECENT, _FOR_EACH_KEY = 6, 3
_ANY = _ANY_NAME, _ANY_NOUN = "name", "noun"
_ANAPHORIC = (m.DEFINITE, m.DEMONSTRATIVE, m.POSSESSED)


def phrase_pairs(document: CorefDocument) -> Iterator[MentionPairs]:
    waiting: dict[str, list[tuple[int, int]]] = {kind: [] for kind in _FEATURES}
    for kind, anaphor, antecedents in _candidates(document):
        waiting[kind] += [(anaphor, antecedent) for antecedent in antecedents]
        if len(waiting[kind]) >= BLOCK:
            yield _pairs(document, kind, waiting[kind])
            waiting[kind] = []
    yield from (_pairs(document, kind, pairs) for kind, pairs in waiting.items() if pairs)


def _pairs(document: CorefDocument, kind: str, pairs: list[tuple[int, int]]) -> MentionPairs:
    anaphors, antecedents = np.array(pairs, np.int64).T
    features = _FEATURES[kind](document, antecedents, anaphors)
    return MentionPairs.of(kind, anaphors, antecedents, features)


def _candidates(document: CorefDocument) -> Iterator[tuple[str, int, list[int]]]:
    """The latest few mentions under each key, however far back: so the work is linear."""
    latest: defaultdict[Hashable, list[int]] = defaultdict(list)

    def recalled(keys: Iterable[Hashable]) -> set[int]:
        lasts = (
            latest[k][-_RECENT if k in _ANY else -_FOR_EACH_KEY :] for k in keys if k in latest
        )
        return set().union(*lasts)

    for number, mention in enumerate(document.mentions):
        referent = document.referents[number]
        article, head = referent.article, singular(mention.words[-1])
        keys: list[Hashable] = []
        found: set[int] = set()
        if mention.form == m.NOUN:
            keys = [("head", head), *([_ANY_NOUN] if referent.entry.senses else [])]
            if mention.determiner in _ANAPHORIC:
                called = [("called", noun) for noun in (head, *grammar().hyponyms.get(head, ()))]
                found = recalled(
                    [*keys, *called, _ANY_NAME, ("semantic_class", referent.semantic_class), TOPIC]
                )
            elif mention.determiner == m.BARE:
                found = recalled(keys[:1])
        elif mention.form != m.PRONOUN:
            keys = [referent.number, mention.words]
            keys += [("page", article.page)] * (article.page != ABSENT)
            found = recalled(keys)
            if mention.form == m.NAME:
                nouns = referent.titles | referent.known_as
                keys += [("semantic_class", referent.semantic_class)] * (
                    referent.semantic_class != UNKNOWN and referent.count > 1
                )
                keys += [_ANY_NAME, *(("called", noun) for noun in nouns)]
        if mention.described != m.NOBODY:
            found.add(mention.described)
        if apart := [n for n in sorted(found) if document.mentions[n].last < mention.first]:
            yield "noun" if mention.form == m.NOUN else "name", number, apart
        for key in keys:
            latest[key].append(number)


def _name_features(document: CorefDocument, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    a, b = document.table.take(antecedents), document.table.take(anaphors)
    is_variant = a["referent"] == b["referent"]
    return {
        "same_words": a["words"] == b["words"],
        "same_page": ~is_variant & (a["page"] == b["page"]) & (a["page"] != ABSENT),
        "variant": is_variant,
        "other_gender": a["gender"] * b["gender"] < -0.5,
        "both_people": ~is_variant
        & (a["semantic_class"] == PERSON)
        & (b["semantic_class"] == PERSON),
        "modifier": (a["role"] == m.MODIFIER) | (b["role"] == m.MODIFIER),
        "apposition": (b["described"] == antecedents) & are_alike(a, b),
        "sentences_apart": np.log1p(np.minimum(b["sentence"] - a["sentence"], 30)),
    }


_FEATURES = {"name": _name_features, "noun": noun_features}
