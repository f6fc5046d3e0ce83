"""The candidates of each pronoun, and the features of those pairs."""

from collections.abc import Iterator

import numpy as np

from wikisense._core.arrays import I64, Array, Bools
from wikisense.coref import grammar as g
from wikisense.coref import mentions as m
from wikisense.coref.document import CorefDocument
from wikisense.coref.pairs import BLOCK, MentionPairs

_BEHIND, _AHEAD, _SENTENCES = 12, 2, 6
# Beyond this, a gender rules out the other's pronouns.
SURE = 0.75
_KINDS = {g.HE: "personal", g.SHE: "personal", g.IT: "neuter", g.THEY: "plural"}


def pronoun_pairs(document: CorefDocument) -> Iterator[MentionPairs]:
    table = document.table
    by_referent = np.sort(table["referent"].astype(np.int64) * len(table) + np.arange(len(table)))
    for family in np.unique(table["family"][table["form"] == m.PRONOUN]).tolist():
        pronouns = np.flatnonzero(table["family"] == family)
        eligible = np.flatnonzero(_may_stand_for(family, table))
        for start in range(0, len(pronouns), BLOCK):
            anaphors, antecedents, ranks = _nearest(table, pronouns[start:][:BLOCK], eligible)
            a, b = table[antecedents], table[anaphors]
            if family in _KINDS:
                features = _third_person(a, b, antecedents, ranks)
                features["in_persons_title"] = _is_in_persons_title(table, antecedents)
                features |= _elsewhere(table, by_referent, antecedents, anaphors)
                yield MentionPairs.of(_KINDS[family], anaphors, antecedents, features)
            else:
                yield MentionPairs.of("speaker", anaphors, antecedents, _speakers(a, b, ranks))


def _may_stand_for(family: int, table: Array) -> Bools:
    is_phrase, is_one = ~np.isin(table["form"], (m.PRONOUN, m.DATE)), ~table["is_plural"]
    if family in (g.HE, g.SHE):
        gender = table["gender"] * (g.MALE if family == g.HE else g.FEMALE)
        fits = is_one & (gender > -SURE) & (table["person"] > 0)
    elif family == g.IT:
        fits = (is_one | (table["form"] == m.NAME)) & (table["person"] < SURE)
    elif family == g.THEY:
        fits = ~is_one | (table["semantic_class"] == g.GROUP)
    else:
        fits = (table["speaks"] | table["is_told"]) & (table["person"] > 0.5) & is_one
        fits, is_phrase = fits & (family == g.SPEAKER), table["family"] <= g.SHE
    eligible: Bools = (table["family"] == family) | (is_phrase & fits)
    return eligible


def _nearest(table: Array, pronouns: I64, eligible: I64) -> tuple[I64, I64, I64]:
    """Some mentions before each pronoun; and after it, if it comes before the subject."""
    steps = np.array([*range(1, _BEHIND + 1), *range(-1, -_AHEAD - 1, -1)])
    places = np.searchsorted(eligible, pronouns)[:, None] - steps
    rows, columns = np.nonzero((places >= 0) & (places < len(eligible)))
    anaphors, antecedents, ranks = pronouns[rows], eligible[places[rows, columns]], steps[columns]
    a, b = table[antecedents], table[anaphors]
    apart = b["sentence"] - a["sentence"]
    looks_ahead = b["is_fronted"] | ((b["family"] == g.SPEAKER) & (b["quotation"] > 0))
    is_near = (apart <= _SENTENCES) | (ranks == 1)
    kept = np.where(ranks > 0, is_near, (apart == 0) & looks_ahead)
    kept &= (b["head"] < a["first"]) | (b["head"] > a["last"])
    return anaphors[kept], antecedents[kept], ranks[kept]


def _third_person(a: Array, b: Array, antecedents: I64, ranks: I64) -> dict[str, Array]:
    """`a` holds the antecedents, and `b` the pronouns."""
    apart, is_behind = b["sentence"] - a["sentence"], ranks > 0
    is_within, role = (apart == 0) & is_behind, a["role"]
    is_name, is_noun = a["form"] == m.NAME, a["form"] == m.NOUN
    governs, owns = b["governor"] == antecedents, b["role"] == m.POSSESSOR
    is_subject, is_reflexive = b["role"] == m.SUBJECT, b["case"] == g.REFLEXIVE
    is_object = ~(owns | is_subject | is_reflexive)
    verbs, gap = b["clause"] - a["clause"], b["first"] - a["last"]
    is_below = (role == m.OBJECT) | (role == m.OBLIQUE)
    agreement = a["gender"] * b["gender"] * (a["form"] != m.PRONOUN)
    return {
        "same_sentence": is_within,
        "sentences_apart": np.log2(np.maximum(apart, 1)),
        "mentions_apart": np.log(np.abs(ranks)),
        "words_apart": np.log1p(np.abs(gap) / 10),
        "subject": role == m.SUBJECT,
        "main_subject": a["is_main"],
        "object": role == m.OBJECT,
        "oblique": role == m.OBLIQUE,
        "possessor": role == m.POSSESSOR,
        "modifier": role == m.MODIFIER,
        "description": (a["described"] != m.NOBODY) & is_noun,
        "in_brackets": a["is_aside"] & ~b["is_aside"],
        "across_quotation": (a["quotation"] > 0) & (b["quotation"] == 0),
        "after_of": a["before"] == g.OF,
        "in_list": (a["before"] == g.AND) & (role != m.SUBJECT) & (a["form"] != m.PRONOUN),
        "joint_subject": (a["before"] == g.AND) & (role == m.SUBJECT) & (a["form"] != m.PRONOUN),
        "before_and": a["after"] == g.AND,
        "in_opening_phrase": a["is_fronted"],
        "subject_within": is_within & (role == m.SUBJECT),
        "main_within": is_within & a["is_main"],
        "nearest_owner": owns & (ranks == 1),
        "adjacent_owner": owns & is_within & (verbs == 0),
        "fronted_back": b["is_fronted"] & is_behind & ~is_within,
        "pronoun": a["form"] == m.PRONOUN,
        "noun": is_noun,
        "bare_noun": is_noun & (a["determiner"] == m.BARE),
        "short_name": is_name & (a["length"] == 1),
        "repeated_name": np.log(np.minimum(a["count"], 8)),
        "person": np.where(a["form"] == m.PRONOUN, b["person"], a["person"]),
        "hardly_person": is_name & (a["person"] < 0.25),
        "group": a["semantic_class"] == g.GROUP,
        "same_gender": np.maximum(agreement, 0),
        "other_gender": np.maximum(-agreement, 0),
        "both_subjects": is_subject & (role == m.SUBJECT),
        "object_within": is_object & is_within,
        "owner_within": owns & is_within,
        "governs_owner": governs & owns,
        "governs_subject": governs & is_subject,
        "governs_object": governs & is_object,
        "governs_reflexive": governs & is_reflexive,
        "same_clause": is_within & (verbs <= 1) & is_object & (gap < 5) & (role != m.POSSESSOR),
        "and_owner": owns & (gap == 2) & (b["before"] == g.AND),
        "just_before_owner": owns & is_within & (gap <= 3) & is_below,
        "receiver": owns
        & (role == m.OBJECT)
        & ((gap == 1) | (gap == 2) & (a["after"] == ord("G"))),
        "opening_phrase": is_within & a["is_fronted"] & b["is_main"] & (role == m.OBLIQUE),
        "ahead": ~is_behind,
        "ahead_subject": ~is_behind & a["is_main"],
    }


def _is_in_persons_title(table: Array, antecedents: I64) -> Bools:
    """Whether each is a place or body in a phrase for a person, as in "the mayor of Lyon"."""
    # Mentions are in the order of their heads, so the phrase comes just before its complement.
    inner, outer = table[antecedents], table[antecedents - 1]
    is_inside = (antecedents > 0) & (outer["form"] == m.NOUN) & (outer["last"] >= inner["head"])
    found: Bools = is_inside & (outer["semantic_class"] == g.PERSON) & (inner["person"] < 0.5)
    return found


def _elsewhere(table: Array, by_referent: I64, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    """Features of where else the antecedent's name stands. "He met Lee" is not said of Lee."""
    a, b, size = table[antecedents], table[anaphors], len(table)
    key = a["referent"].astype(np.int64) * size
    places = np.searchsorted(by_referent, key + anaphors)
    later = table[by_referent.take(places, mode="clip") % size]
    recurs = (places < size) & (later["referent"] == a["referent"])
    is_close = recurs & (later["sentence"] == b["sentence"]) & (antecedents < anaphors)
    return {
        "named_later": recurs & ~is_close,
        "named_after_pronoun": is_close & ~b["is_fronted"],
        "named_in_its_clause": is_close & (later["governor"] == anaphors),
        "named_again_first": by_referent[places - 1] > key + antecedents,
        "named_first": (a["referent"] == antecedents) & (a["form"] == m.NAME),
    }


def _speakers(a: Array, b: Array, ranks: I64) -> dict[str, Array]:
    """For I, we and you."""
    is_same, apart = a["family"] == b["family"], np.abs(b["sentence"] - a["sentence"])
    return {
        "same_voice": is_same & (a["quotation"] == b["quotation"]) & (ranks > 0),
        "both_quoted": is_same & (a["quotation"] > 0) & (b["quotation"] > 0) & (ranks > 0),
        "said_it": ~is_same & (a["quotation"] == 0) & (b["quotation"] > 0) & (apart <= 1),
        "mentions_apart": np.log(np.abs(ranks)),
        "sentences_apart": np.log1p(np.minimum(apart, 10)),
    }
