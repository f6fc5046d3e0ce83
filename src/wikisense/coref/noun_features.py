"""The features of a noun phrase paired with an earlier name or noun phrase."""

from collections.abc import Callable, Iterable, Set
from operator import contains, eq, le
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I64, Array, Bools
from wikisense.coref import mentions as m
from wikisense.coref.articles import MEASURES
from wikisense.coref.document import CorefDocument
from wikisense.coref.grammar import (
    CONTRASTS,
    GROUP,
    PERSON,
    RESTRICTING,
    UNKNOWN,
    are_among,
    grammar,
)
from wikisense.coref.pairs import MentionPairs
from wikisense.text.lang.en import singular

# The referent of the first mention.
TOPIC = 0
_NONE: frozenset[str] = frozenset()


class _Antecedent(NamedTuple):
    """The words of a name or noun phrase, and those that the sources have for it."""

    head: str
    words: tuple[str, ...]
    complement: str
    titles: Set[str]
    defined_as: Set[str]
    filed_as: Set[str]
    hearst_nouns: tuple[str, ...]
    known_as: Set[str]
    attributes: Set[str]
    lead: Set[str]
    senses: Set[int]
    hypernyms: Set[int]
    is_of_listed_kind: bool
    is_described: bool


class _Anaphor(NamedTuple):
    """The words of a noun phrase."""

    head: str
    words: tuple[str, ...]
    complement: str
    complement_head: str
    modifiers: Set[str]
    hyponyms: Set[str]  # the kinds of thing that its head may stand for
    senses: Set[int]
    is_of_listed_kind: bool  # of thing; people are many things
    is_contrast: bool
    has_age: bool
    has_name: bool


def noun_features(document: CorefDocument, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    """Those of relatedness are 0, until `add_relatedness` fills them in."""
    a, b = document.table.take(antecedents), document.table.take(anaphors)
    is_name, apart = a["form"] == m.NAME, b["sentence"] - a["sentence"]
    is_said_of, agree = b["described"] == antecedents, is_name & are_alike(a, b)
    is_appositive, is_topic = b["role"] == m.APPOSITIVE, is_name & (a["referent"] == TOPIC)
    first = _Antecedent(*_columns(_antecedent, document, antecedents))
    second = _Anaphor(*_columns(_anaphor, document, anaphors))
    is_person = a["semantic_class"] == PERSON
    said = _word_features(first, second, is_name, is_person, is_said_of)
    # The sources overlap, so only the first that calls the name by this noun counts.
    is_called = np.zeros(len(anaphors), np.bool_)
    for source in _SOURCES:
        said[source] &= ~is_called
        is_called |= said[source]
    for doubt in ("unsaid", "known_otherwise"):
        said[doubt] &= ~is_called & ~is_said_of
    said["unsaid"] &= ~said["known_otherwise"]
    for hint in ("attribute", "modifier_in_lead"):
        said[hint] &= is_called | (agree & is_person)
    # "The young poet" is still the poet, but "the Greek language" picks out one language.
    said["narrowed"] = said["name_modifier"] & ~is_person
    return {
        **said,
        **dict.fromkeys(MEASURES, np.zeros(len(anaphors))),
        "name": is_name,
        "same_sort": agree,  # stored models call the semantic class "sort"
        "other_sort": (a["semantic_class"] > 0)
        & (b["semantic_class"] > 0)
        & (a["semantic_class"] != b["semantic_class"])
        & ~is_called,
        "both_people": is_name & is_person & (b["semantic_class"] == PERSON),
        "other_number": (a["is_plural"] != b["is_plural"]) & (b["is_plural"] | ~is_name),
        "other_gender": a["gender"] * b["gender"] < -0.5,
        "apposition": is_said_of & is_appositive & (b["determiner"] == m.DEFINITE),
        "said_of_another": is_appositive & ~is_said_of,
        "predicate": b["role"] == m.PREDICATE,
        "restricted": are_among(b["after"], RESTRICTING) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "same_clause": (b["governor"] == antecedents) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "demonstrative": (b["determiner"] == m.DEMONSTRATIVE) & ~is_name,
        "bare": (b["determiner"] == m.BARE) | (b["determiner"] == m.INDEFINITE),
        "possessed": b["determiner"] == m.POSSESSED,
        "possessed_name": (b["determiner"] == m.POSSESSED) & is_name,
        "subject": is_name & (a["role"] == m.SUBJECT),
        "acts_for_name": is_name & ((b["role"] == m.SUBJECT) | (b["role"] == m.POSSESSOR)),
        "topic": is_topic,
        "topic_called_so": is_topic & is_called,
        "passing": is_name & (a["count"] == 1) & (a["role"] != m.SUBJECT) & (apart > 1),
        "modifier": a["role"] == m.MODIFIER,
        "repeated_name": np.log(np.minimum(a["count"], 20)),
        "sentences_apart": np.log1p(np.minimum(apart, 50)),
        "name_sentences_apart": is_name
        * np.log(np.minimum(np.maximum(apart, 1), 50 - 48 * is_topic)),
        "mentions_apart": np.log(np.minimum(anaphors - antecedents, 200)),
    }


def add_relatedness(document: CorefDocument, pairs: MentionPairs, weights: F64 | None) -> None:
    """It is slow. So given weights, it is left out of pairs that it could not lift above 0."""
    if document.articles is None:
        return
    rows = [pairs.names.index(name) for name in MEASURES]
    is_wanted = document.table["page"][pairs.antecedents] >= 0
    if weights is not None:
        is_wanted &= pairs.scores(weights) + np.maximum(weights[rows], 0).sum() > 0
    if len(wanted := is_wanted.nonzero()[0]):
        pages = document.table["page"][pairs.antecedents[wanted]].tolist()
        nouns = [singular(document.mentions[n].words[-1]) for n in pairs.anaphors[wanted].tolist()]
        scores = document.articles.relatedness(list(zip(pages, nouns, strict=True)))
        pairs.features[rows, wanted[:, None]] = scores


_SOURCES = (
    *("called_so", "defined_as", "filed_as", "hearsay"),
    *("called_alike", "known_alike", "instance"),
)


def are_alike(a: Array, b: Array) -> Array:
    """Of one semantic class and number; but "the Beatles" are "the band"."""
    same_number = (a["is_plural"] == b["is_plural"]) | (
        a["is_plural"] & (a["semantic_class"] == GROUP)
    )
    alike: Array = (
        (a["semantic_class"] == b["semantic_class"]) & (a["semantic_class"] > 0) & same_number
    )
    return alike


def _word_features(
    first: Any, second: Any, is_name: Bools, is_person: Bools, is_said_of: Bools
) -> dict[str, Array]:
    """`first` is an `_Antecedent` and `second` an `_Anaphor`, with a column in each field."""
    size, is_noun, is_apart = len(is_name), ~is_name, ~is_said_of

    def each(test: Callable[..., bool], *columns: Iterable[Any]) -> Bools:
        return np.fromiter(map(test, *columns), np.bool_, size)

    def has_head(column: Iterable[Any]) -> Bools:
        return each(contains, column, second.head)

    def meets(sets: Iterable[Any], others: Iterable[Any]) -> Bools:
        return ~each(frozenset.isdisjoint, sets, others)

    modifiers = list(map(frozenset.difference, second.modifiers, first.words))
    is_modified, same_words = each(bool, modifiers), each(eq, first.words, second.words)
    same_head = each(eq, first.head, second.head) & is_noun
    same_complement = each(eq, first.complement, second.complement)
    from_text = {
        "same_head": same_head,
        "same_words": same_head & same_words & same_complement,
        "new_modifier": is_modified & is_noun,
        "name_modifier": is_modified & is_name,
        # Rome, for "the Paris area"
        "other_name": is_modified & is_name & ~is_person & each(bool, second.has_name),
        "new_complement": each(bool, second.complement) & ~same_complement,
        "contrast": each(bool, second.is_contrast) & ~same_words,
        "age": is_name & is_person & each(bool, second.has_age),
        "called_so": has_head(first.titles),
        "called_alike": meets(second.hyponyms, first.titles),  # a band, for "the group"
    }
    # One unknown modifier picks out another thing, but only adds to what is known of a person.
    counts = is_person | each(le, modifiers, first.lead)
    is_echoed, is_defined = counts & meets(modifiers, first.lead), has_head(first.defined_as)
    is_above = meets(second.senses, first.hypernyms)
    return {name: values & is_apart for name, values in from_text.items()} | {
        "defined_as": is_defined,  # by its first sentences
        "filed_as": has_head(first.filed_as),  # by its fine types, categories or title
        "hearsay": has_head(first.hearst_nouns),
        "known_alike": meets(second.hyponyms, first.known_as),
        # a country, for "the city"
        "known_otherwise": each(bool, first.is_of_listed_kind)
        & each(bool, second.is_of_listed_kind),
        "attribute": counts & meets(modifiers, first.attributes),
        "modifier_in_lead": is_echoed,
        "unsaid": each(bool, first.is_described) & ~has_head(first.lead) & ~is_echoed,
        "known_complement": is_person
        & is_defined
        & each(contains, first.lead, second.complement_head),
        "synonym": is_noun & ~same_head & meets(second.senses, first.senses),
        "hypernym": is_noun & ~same_head & is_above,
        "instance": is_name & is_above,
    }


def _columns(
    row_of: Callable[[CorefDocument, int], tuple[Any, ...]], document: CorefDocument, numbers: I64
) -> list[Any]:
    """Each field, for each of these mentions. One that is in many pairs is described once."""
    listed = numbers.tolist()
    rows = {number: row_of(document, number) for number in set(listed)}
    return list(zip(*map(rows.__getitem__, listed), strict=True))


def _antecedent(document: CorefDocument, number: int) -> _Antecedent:
    mention, referent = document.mentions[number], document.referents[number]
    article = referent.article
    return _Antecedent(
        singular(mention.words[-1]),
        mention.words,
        mention.complement,
        referent.titles,
        article.defined_as,
        article.filed_as,
        referent.hearst_nouns,
        referent.known_as,
        article.attributes,
        article.lead,
        referent.entry.senses,
        referent.entry.hypernyms,
        not grammar().kinds.keys().isdisjoint(referent.known_as),
        # An article of no semantic class may be on the common noun: the fruit, for "Apple".
        article.has_text and article.semantic_class != UNKNOWN,
    )


def _anaphor(document: CorefDocument, number: int) -> _Anaphor:
    noun, english = document.mentions[number], grammar()
    head, before = singular(noun.words[-1]), noun.words[:-1]
    # An age does not narrow a noun down.
    narrowing = (w for w in before if w.isalpha() and w != "year" and w not in english.closed_class)
    # Mentions are in the order of their heads, so a name before this head comes just before it.
    previous = document.mentions[number - 1]
    return _Anaphor(
        head,
        noun.words,
        noun.complement,
        singular(noun.complement),
        frozenset(narrowing),
        english.hyponyms.get(head, _NONE),
        document.referents[number].entry.senses,
        english.kinds.get(head, PERSON) != PERSON,
        not CONTRASTS.isdisjoint(before),
        "year" in before,
        previous.role == m.MODIFIER and previous.head >= noun.first,
    )
