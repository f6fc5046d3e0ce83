"""The candidates of each name and definite noun phrase, and the features of those pairs."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from wikisense.arrays import ABSENT, I64, Array
from wikisense.entities.coreference import mentions as m
from wikisense.entities.coreference.articles import MEASURES
from wikisense.entities.coreference.document import Document
from wikisense.entities.coreference.grammar import PERSON, singular
from wikisense.entities.coreference.pairs import BLOCK, Pairs

_RECENT, _FOR_EACH_KEY = 6, 3
_ANY_NAME, _ANY_NOUN = "name", "noun"
_ANAPHORIC = (m.DEFINITE, m.DEMONSTRATIVE, m.POSSESSED)
# With these, a phrase picks out something new.
_CONTRASTS = frozenset(("other", "next", "following", "first", "second", "third", "last", "same"))


def phrase_pairs(document: Document) -> Iterator[Pairs]:
    waiting: dict[str, list[tuple[int, int]]] = {kind: [] for kind in _FEATURES}
    for kind, anaphor, antecedents in _candidates(document):
        waiting[kind] += [(anaphor, antecedent) for antecedent in antecedents]
        if len(waiting[kind]) >= BLOCK:
            yield _pairs(document, kind, waiting[kind])
            waiting[kind] = []
    yield from (_pairs(document, kind, pairs) for kind, pairs in waiting.items() if pairs)


def _pairs(document: Document, kind: str, pairs: list[tuple[int, int]]) -> Pairs:
    anaphors, antecedents = np.array(pairs, np.int64).T
    features = _FEATURES[kind](document, antecedents, anaphors)
    return Pairs.of(kind, anaphors, antecedents, features)


def _candidates(document: Document) -> Iterator[tuple[str, int, list[int]]]:
    """The latest few mentions under each key, however far back: so the work is linear."""
    latest: dict[Hashable, deque[int]] = {}

    def recalled(keys: Iterable[Hashable]) -> set[int]:
        return {number for key in keys for number in latest.get(key, ())}

    for number, mention in enumerate(document.mentions):
        referent = document.referents[number]
        article, head = referent.article, singular(mention.words[-1])
        keys: list[Hashable] = []
        found: set[int] = set()
        if mention.form == m.NOUN:
            keys = [("head", head), *([_ANY_NOUN] if referent.entry.senses else [])]
            if mention.determiner in _ANAPHORIC:
                found = recalled([*keys, _ANY_NAME, ("called", head)])
        elif mention.form != m.PRONOUN:
            keys = [referent.number, mention.words]
            keys += [("page", article.page)] * (article.page != ABSENT)
            found = recalled(keys)
            if mention.form == m.NAME:
                nouns = referent.titles | article.defined_as | article.filed_as
                keys += [_ANY_NAME, *(("called", noun) for noun in nouns)]
        if mention.described != m.NOBODY:
            found.add(mention.described)
        apart = [n for n in sorted(found) if document.mentions[n].last < mention.first]
        yield "noun" if mention.form == m.NOUN else "name", number, apart
        for key in keys:
            size = _RECENT if key in (_ANY_NAME, _ANY_NOUN) else _FOR_EACH_KEY
            latest.setdefault(key, deque(maxlen=size)).append(number)


def _columns(names: str, rows: list[tuple[float, ...]]) -> dict[str, Array]:
    return dict(zip(names.split(), np.array(rows, np.float32).T, strict=True))


def _name_features(document: Document, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    mentions, referents = document.mentions, document.referents
    a, b = document.table[antecedents], document.table[anaphors]
    rows: list[tuple[float, ...]] = [
        (
            mentions[i].words == mentions[j].words,
            referents[i].article.page == referents[j].article.page != ABSENT,
        )
        for i, j in zip(antecedents.tolist(), anaphors.tolist(), strict=True)
    ]
    is_variant = a["referent"] == b["referent"]
    features = _columns("same_words same_page", rows)
    features["same_page"] *= ~is_variant
    return features | {
        "variant": is_variant,
        "other_gender": a["gender"] * b["gender"] < -0.5,
        "both_people": ~is_variant & (a["sort"] == PERSON) & (b["sort"] == PERSON),
        "modifier": (a["role"] == m.MODIFIER) | (b["role"] == m.MODIFIER),
        "apposition": (b["described"] == antecedents) & _agree(a, b),
        "sentences_apart": np.log1p(np.minimum(b["sentence"] - a["sentence"], 30)),
    }


def _agree(a: Array, b: Array) -> Array:
    return (a["sort"] == b["sort"]) & (a["sort"] > 0) & (a["is_plural"] == b["is_plural"])


def _noun_features(document: Document, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    a, b = document.table[antecedents], document.table[anaphors]
    pairs = list(zip(antecedents.tolist(), anaphors.tolist(), strict=True))
    is_name, apart = a["form"] == m.NAME, b["sentence"] - a["sentence"]
    is_said_of = b["described"] == antecedents
    are_sorted = (a["sort"] > 0) & (b["sort"] > 0)
    features = _columns(_OF_WORDS, [_of_words(document, i, j) for i, j in pairs])
    is_known = features["defined_as"] + features["filed_as"] + features["called_so"] > 0
    return features | {
        "name": is_name,
        "same_sort": is_name & _agree(a, b),
        "other_sort": are_sorted & (a["sort"] != b["sort"]) & ~is_known,
        "both_people": is_name & (a["sort"] == PERSON) & (b["sort"] == PERSON),
        "other_number": (a["is_plural"] != b["is_plural"]) & (b["is_plural"] | ~is_name),
        "other_gender": a["gender"] * b["gender"] < -0.5,
        "apposition": is_said_of & (b["role"] == m.APPOSITIVE) & (b["determiner"] == m.DEFINITE),
        "predicate": b["role"] == m.PREDICATE,
        "same_clause": (b["governor"] == antecedents) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "demonstrative": (b["determiner"] == m.DEMONSTRATIVE) & ~is_name,
        "possessed": b["determiner"] == m.POSSESSED,
        "possessed_name": (b["determiner"] == m.POSSESSED) & is_name,
        "subject": is_name & (a["role"] == m.SUBJECT),
        "modifier": a["role"] == m.MODIFIER,
        "repeated_name": np.log(np.minimum(a["count"], 20)),
        "sentences_apart": np.log1p(np.minimum(apart, 50)),
        "name_sentences_apart": is_name * np.log(np.clip(apart, 1, 50)),
        "mentions_apart": np.log(np.minimum(anaphors - antecedents, 200)),
        **_relatedness(document, pairs),
    }


_OF_WORDS = """same_head same_words new_modifier new_complement contrast called_so defined_as
filed_as in_lead attribute unsaid synonym hypernym instance"""


def _of_words(document: Document, i: int, j: int) -> tuple[float, ...]:
    first, second = document.mentions[i], document.mentions[j]
    referent, senses = document.referents[i], document.referents[j].entry.senses
    article, head, modifiers = referent.article, singular(second.words[-1]), set(second.words[:-1])
    is_name = first.form == m.NAME
    is_same_head = not is_name and singular(first.words[-1]) == head
    is_defined, is_filed = head in article.defined_as, head in article.filed_as
    is_above = not is_same_head and not senses.isdisjoint(referent.entry.above)
    complement = singular(second.complement)
    return (
        is_same_head,
        is_same_head and (first.words, first.complement) == (second.words, second.complement),
        not is_name and not modifiers.issubset(first.words),
        second.complement not in ("", first.complement) and complement not in article.lead,
        not modifiers.isdisjoint(_CONTRASTS) and first.words != second.words,
        head in referent.titles and second.described != i,
        is_defined,
        is_filed and not is_defined,
        head in article.lead and not (is_defined or is_filed),
        not modifiers.isdisjoint(article.attributes),
        article.has_text and head not in article.lead and not is_filed,
        not (is_name or is_same_head) and not senses.isdisjoint(referent.entry.senses),
        is_above and not is_name,
        is_above and is_name,
    )


def _relatedness(document: Document, pairs: list[tuple[int, int]]) -> dict[str, Array]:
    if document.articles is None:
        return dict.fromkeys(MEASURES, np.zeros(len(pairs)))
    pages = [document.referents[i].article.page for i, _ in pairs]
    nouns = [singular(document.mentions[j].words[-1]) for _, j in pairs]
    return dict(zip(MEASURES, document.articles.relatedness(pages, nouns), strict=True))


_FEATURES = {"name": _name_features, "noun": _noun_features}
