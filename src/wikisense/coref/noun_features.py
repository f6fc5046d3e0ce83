"""The features of a noun phrase paired with an earlier name or noun phrase."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Array
from wikisense.coref import mentions as m
from wikisense.coref.articles import MEASURES
from wikisense.coref.document import CorefDocument
from wikisense.coref.grammar import (
    CONTRASTS,
    GROUP,
    PERSON,
    RESTRICTING,
    UNKNOWN,
    grammar,
)
from wikisense.text.lang.en import singular

# The referent of the first mention.
TOPIC = 0


class _TextFeatures(NamedTuple):
    """What the text says."""

    same_head: bool = False
    same_words: bool = False
    new_modifier: bool = False
    name_modifier: bool = False
    other_name: bool = False  # Rome, for "the Paris area"
    new_complement: bool = False
    contrast: bool = False
    age: bool = False
    called_so: bool = False
    called_alike: bool = False  # a band, for "the group"


class _KnowledgeFeatures(NamedTuple):
    """What Wikipedia says, and then WordNet."""

    defined_as: bool = False  # by its first sentences
    filed_as: bool = False  # by its fine types, categories or title
    hearsay: bool = False  # by Hearst patterns
    known_alike: bool = False
    known_otherwise: bool = False  # a country, for "the city"
    attribute: bool = False
    modifier_in_lead: bool = False
    unsaid: bool = False  # the noun is not in the article's lead
    known_complement: bool = False
    synonym: bool = False
    hypernym: bool = False
    instance: bool = False


def noun_features(document: CorefDocument, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    a, b = document.table[antecedents], document.table[anaphors]
    pairs = list(zip(antecedents.tolist(), anaphors.tolist(), strict=True))
    is_name, apart = a["form"] == m.NAME, b["sentence"] - a["sentence"]
    is_said_of, agree = b["described"] == antecedents, is_name & are_alike(a, b)
    is_appositive, is_topic = b["role"] == m.APPOSITIVE, is_name & (a["referent"] == TOPIC)
    said = _columns([_text_features(document, i, j) for i, j in pairs])
    said |= _columns([_knowledge_features(document, i, j) for i, j in pairs])
    # The sources overlap, so only the first that calls the name by this noun counts.
    is_called = np.zeros(len(pairs), np.bool_)
    for source in _SOURCES:
        said[source] &= ~is_called
        is_called |= said[source]
    for doubt in ("unsaid", "known_otherwise"):
        said[doubt] &= ~is_called & ~is_said_of
    said["unsaid"] &= ~said["known_otherwise"]
    is_person = a["semantic_class"] == PERSON
    for hint in ("attribute", "modifier_in_lead"):
        said[hint] &= is_called | (agree & is_person)
    # "The young poet" is still the poet, but "the Greek language" picks out one language.
    said["narrowed"] = said["name_modifier"] & ~is_person
    return {
        **said,
        **_relatedness(document, pairs),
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
        "restricted": np.isin(b["after"], RESTRICTING) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "same_clause": (b["governor"] == antecedents) & (b["role"] != m.SUBJECT) & ~is_said_of,
        "demonstrative": (b["determiner"] == m.DEMONSTRATIVE) & ~is_name,
        "bare": (b["determiner"] == m.BARE) | (b["determiner"] == m.INDEFINITE),
        "possessed": b["determiner"] == m.POSSESSED,
        "possessed_name": (b["determiner"] == m.POSSESSED) & is_name,
        "subject": is_name & (a["role"] == m.SUBJECT),
        "acts_for_name": is_name & np.isin(b["role"], (m.SUBJECT, m.POSSESSOR)),
        "topic": is_topic,
        "topic_called_so": is_topic & is_called,
        "passing": is_name & (a["count"] == 1) & (a["role"] != m.SUBJECT) & (apart > 1),
        "modifier": a["role"] == m.MODIFIER,
        "repeated_name": np.log(np.minimum(a["count"], 20)),
        "sentences_apart": np.log1p(np.minimum(apart, 50)),
        "name_sentences_apart": is_name * np.log(np.clip(apart, 1, np.where(is_topic, 2, 50))),
        "mentions_apart": np.log(np.minimum(anaphors - antecedents, 200)),
    }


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


def _columns(rows: Sequence[_TextFeatures] | Sequence[_KnowledgeFeatures]) -> dict[str, Array]:
    return dict(zip(rows[0]._fields, np.array(rows, np.bool_).T, strict=True))


def _text_features(document: CorefDocument, i: int, j: int) -> _TextFeatures:
    first, second, referent = document.mentions[i], document.mentions[j], document.referents[i]
    head, is_name = singular(second.words[-1]), first.form == m.NAME
    if second.described == i:
        return _TextFeatures()
    is_same_head = not is_name and singular(first.words[-1]) == head
    is_modified = not _modifiers(second).issubset(first.words)
    return _TextFeatures(
        same_head=is_same_head,
        same_words=(first.words, first.complement) == (second.words, second.complement)
        and is_same_head,
        new_modifier=is_modified and not is_name,
        name_modifier=is_modified and is_name,
        other_name=is_name
        and is_modified
        and referent.semantic_class != PERSON
        and _has_name(document, j),
        new_complement=second.complement not in ("", first.complement),
        contrast=not CONTRASTS.isdisjoint(second.words[:-1]) and first.words != second.words,
        age=is_name and "year" in second.words[:-1] and referent.semantic_class == PERSON,
        called_so=head in referent.titles,
        called_alike=_covers(head, referent.titles),
    )


def _knowledge_features(document: CorefDocument, i: int, j: int) -> _KnowledgeFeatures:
    first, second, referent = document.mentions[i], document.mentions[j], document.referents[i]
    head, senses = singular(second.words[-1]), document.referents[j].entry.senses
    is_above = not senses.isdisjoint(referent.entry.hypernyms)
    if first.form != m.NAME:
        is_other = singular(first.words[-1]) != head
        is_synonym = not senses.isdisjoint(referent.entry.senses)
        return _KnowledgeFeatures(synonym=is_other and is_synonym, hypernym=is_other and is_above)
    article, kinds = referent.article, referent.known_as
    modifiers = _modifiers(second).difference(first.words)
    # One unknown modifier picks out another thing, but only adds to what is known of a person.
    if referent.semantic_class != PERSON and not modifiers <= article.lead:
        modifiers = set()
    is_echoed = not modifiers.isdisjoint(article.lead)
    # An article of no semantic class may be on the common noun: the fruit, for "Apple".
    is_described = article.has_text and article.semantic_class != UNKNOWN
    return _KnowledgeFeatures(
        defined_as=head in article.defined_as,
        filed_as=head in article.filed_as,
        hearsay=head in referent.hearst_nouns,
        known_alike=_covers(head, kinds),
        known_otherwise=_excludes(head, kinds),
        attribute=not modifiers.isdisjoint(article.attributes),
        modifier_in_lead=is_echoed,
        unsaid=is_described and not (head in article.lead or is_echoed),
        known_complement=referent.semantic_class == PERSON
        and head in article.defined_as
        and singular(second.complement) in article.lead,
        instance=is_above,
    )


def _has_name(document: CorefDocument, noun: int) -> bool:
    """Whether a name stands before the noun's head. Mentions are in the order of their heads."""
    before = document.mentions[noun - 1]
    return before.role == m.MODIFIER and before.head >= document.mentions[noun].first


def _covers(noun: str, kinds: Collection[str]) -> bool:
    """Whether one of these kinds of thing may be called by the noun."""
    return not grammar().hyponyms.get(noun, frozenset()).isdisjoint(kinds)


def _excludes(noun: str, kinds: Collection[str]) -> bool:
    """Whether the noun names a kind of thing, and so does one of these. People are many things."""
    listed = grammar().kinds
    return listed.get(noun, PERSON) != PERSON and any(kind in listed for kind in kinds)


def _modifiers(noun: m.CorefMention) -> set[str]:
    """Those that narrow a noun down, as an age does not."""
    words = (word for word in noun.words[:-1] if word.isalpha() and word != "year")
    return {word for word in words if word not in grammar().closed_class}


def _relatedness(document: CorefDocument, pairs: list[tuple[int, int]]) -> dict[str, Array]:
    if document.articles is None:
        return dict.fromkeys(MEASURES, np.zeros(len(pairs)))
    pages = [document.referents[i].article.page for i, _ in pairs]
    nouns = [singular(document.mentions[j].words[-1]) for _, j in pairs]
    return dict(zip(MEASURES, document.articles.relatedness(pages, nouns), strict=True))
