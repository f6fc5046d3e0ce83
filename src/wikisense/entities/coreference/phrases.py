"""The candidates of each name and definite noun phrase, and the features of those pairs."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from wikisense.arrays import ABSENT, I64, Array
from wikisense.entities.coreference import mentions as m
from wikisense.entities.coreference.articles import MEASURES
from wikisense.entities.coreference.document import Document
from wikisense.entities.coreference.grammar import PERSON, UNKNOWN, grammar, singular
from wikisense.entities.coreference.pairs import BLOCK, Pairs

_RECENT, _FOR_EACH_KEY = 6, 3
_ANY_NAME, _ANY_NOUN = "name", "noun"

# The referent of the first mention.
_TOPIC = 0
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
                found = recalled(
                    [*keys, _ANY_NAME, ("called", head), ("sort", referent.sort), _TOPIC]
                )
            elif mention.determiner == m.BARE:
                found = recalled(keys[:1])
        elif mention.form != m.PRONOUN:
            keys = [referent.number, mention.words]
            keys += [("page", article.page)] * (article.page != ABSENT)
            found = recalled(keys)
            if mention.form == m.NAME:
                nouns = referent.titles | article.defined_as | article.filed_as | referent.hearsay
                keys += [("sort", referent.sort)] * (
                    referent.sort != UNKNOWN and referent.count > 1
                )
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
    agree: Array = (a["sort"] == b["sort"]) & (a["sort"] > 0) & (a["is_plural"] == b["is_plural"])
    return agree


def _noun_features(document: Document, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    a, b = document.table[antecedents], document.table[anaphors]
    pairs = list(zip(antecedents.tolist(), anaphors.tolist(), strict=True))
    is_name, apart = a["form"] == m.NAME, b["sentence"] - a["sentence"]
    is_said_of, agree = b["described"] == antecedents, is_name & _agree(a, b)
    is_appositive = b["role"] == m.APPOSITIVE
    words = _columns(_OF_WORDS, [_of_words(document, i, j) for i, j in pairs])
    known = _columns(_OF_KNOWLEDGE, [_of_knowledge(document, i, j) for i, j in pairs])
    # A name is one thing or it is not: only the first source that says so counts.
    is_called = words["called_so"] > 0
    for source in ("defined_as", "filed_as", "hearsay", "instance"):
        known[source] *= ~is_called
        is_called |= known[source] > 0
    for hint in ("attribute", "modifier_in_lead"):
        known[hint] *= (is_called | agree) & (a["sort"] == PERSON)
    # "The young poet" is still the poet, but "the Greek language" picks out one language.
    words["narrowed"] = words["name_modifier"] * (a["sort"] != PERSON)
    is_topic = is_name & (a["referent"] == _TOPIC)
    for doubt in ("in_lead", "unsaid"):
        known[doubt] *= ~is_called
    return {
        **words,
        **known,
        **_relatedness(document, pairs),
        "name": is_name,
        "same_sort": agree,
        "other_sort": (a["sort"] > 0) & (b["sort"] > 0) & (a["sort"] != b["sort"]) & ~is_called,
        "both_people": is_name & (a["sort"] == PERSON) & (b["sort"] == PERSON),
        "other_number": (a["is_plural"] != b["is_plural"]) & (b["is_plural"] | ~is_name),
        "other_gender": a["gender"] * b["gender"] < -0.5,
        "apposition": is_said_of & is_appositive & (b["determiner"] == m.DEFINITE),
        "said_of_another": is_appositive & ~is_said_of,
        "predicate": b["role"] == m.PREDICATE,
        "restricted": np.isin(b["after"], list(b'"WtE')) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "same_clause": (b["governor"] == antecedents) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "demonstrative": (b["determiner"] == m.DEMONSTRATIVE) & ~is_name,
        "bare": (b["determiner"] == m.BARE) | (b["determiner"] == m.INDEFINITE),
        "possessed": b["determiner"] == m.POSSESSED,
        "possessed_name": (b["determiner"] == m.POSSESSED) & is_name,
        "subject": is_name & (a["role"] == m.SUBJECT),
        "topic": is_topic,
        "passing": is_name & (a["count"] == 1) & (a["role"] != m.SUBJECT) & (apart > 1),
        "modifier": a["role"] == m.MODIFIER,
        "repeated_name": np.log(np.minimum(a["count"], 20)),
        "sentences_apart": np.log1p(np.minimum(apart, 50)),
        "name_sentences_apart": is_name * np.log(np.clip(apart, 1, np.where(is_topic, 2, 50))),
        "mentions_apart": np.log(np.minimum(anaphors - antecedents, 200)),
    }


_OF_WORDS = "same_head same_words new_modifier name_modifier new_complement contrast called_so age"
_OF_KNOWLEDGE = """defined_as filed_as hearsay in_lead attribute modifier_in_lead unsaid
known_complement synonym hypernym instance"""


def _of_words(document: Document, i: int, j: int) -> tuple[float, ...]:
    first, second = document.mentions[i], document.mentions[j]
    head, modifiers, is_name = singular(second.words[-1]), _modifiers(second), first.form == m.NAME
    is_same_head, is_said_of = (
        not is_name and singular(first.words[-1]) == head,
        second.described == i,
    )
    return (
        is_same_head,
        is_same_head and (first.words, first.complement) == (second.words, second.complement),
        not is_name and not modifiers.issubset(first.words),
        is_name and not modifiers.issubset(first.words) and not is_said_of,
        second.complement not in ("", first.complement) and not is_said_of,
        not _CONTRASTS.isdisjoint(second.words[:-1])
        and first.words != second.words
        and not is_said_of,
        head in document.referents[i].titles and not is_said_of,
        is_name and "year" in second.words[:-1] and document.referents[i].sort == PERSON,
    )


def _of_knowledge(document: Document, i: int, j: int) -> tuple[float, ...]:
    first, second, referent = document.mentions[i], document.mentions[j], document.referents[i]
    article, head, modifiers = referent.article, singular(second.words[-1]), _modifiers(second)
    senses, is_name = document.referents[j].entry.senses, first.form == m.NAME
    is_other_noun = not is_name and singular(first.words[-1]) != head
    is_above = not senses.isdisjoint(referent.entry.above)
    is_echoed = not modifiers.isdisjoint(article.lead)
    return (
        head in article.defined_as,
        head in article.filed_as,
        head in referent.hearsay,
        head in article.lead,
        not modifiers.isdisjoint(article.attributes),
        is_echoed,
        article.has_text and not (head in article.lead or is_echoed) and second.described != i,
        head in article.defined_as and singular(second.complement) in article.lead,
        is_other_noun and not senses.isdisjoint(referent.entry.senses),
        is_other_noun and is_above,
        is_name and is_above,
    )


def _modifiers(noun: m.Mention) -> set[str]:
    """Those that narrow a noun down, as an age does not."""
    words = (word for word in noun.words[:-1] if word.isalpha() and word != "year")
    return {word for word in words if word not in grammar().symbols}


def _relatedness(document: Document, pairs: list[tuple[int, int]]) -> dict[str, Array]:
    if document.articles is None:
        return dict.fromkeys(MEASURES, np.zeros(len(pairs)))
    pages = [document.referents[i].article.page for i, _ in pairs]
    nouns = [singular(document.mentions[j].words[-1]) for _, j in pairs]
    return dict(zip(MEASURES, document.articles.relatedness(pages, nouns), strict=True))


_FEATURES = {"name": _name_features, "noun": _noun_features}
