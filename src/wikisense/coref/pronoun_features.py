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
# Each kind of third-person pronoun has its own weights. It takes in the families up to this one.
_LAST_FAMILIES = {"personal": g.SHE, "neuter": g.IT, "plural": g.THEY}
_STEPS = np.array([*range(1, _BEHIND + 1), *range(-1, -_AHEAD - 1, -1)])


def pronoun_pairs(document: CorefDocument) -> Iterator[MentionPairs]:
    table = document.table
    pronouns = (table["form"] == m.PRONOUN).nonzero()[0]
    if not len(pronouns):
        return
    by_referent = np.sort(table["referent"].astype(np.int64) * len(table) + np.arange(len(table)))
    families = table["family"][pronouns]
    eligible = {f: _may_stand_for(f, table).nonzero()[0] for f in sorted(set(families.tolist()))}
    for start in range(0, len(pronouns), BLOCK):
        block, own = pronouns[start : start + BLOCK], families[start : start + BLOCK]
        near = {family: _nearest(block[own == family], some) for family, some in eligible.items()}
        # One pass serves he, she, it and they, since a pass costs the same for a few pairs or many.
        if third := [pairs for family, pairs in near.items() if family <= g.THEY]:
            yield from _third_person_pairs(table, by_referent, *_in_reach(table, third))
        if others := [pairs for family, pairs in near.items() if family > g.THEY]:
            anaphors, antecedents, ranks = _in_reach(table, others)
            features = _speakers(table.take(antecedents), table.take(anaphors), ranks)
            yield MentionPairs.of("speaker", anaphors, antecedents, features)


def _third_person_pairs(
    table: Array, by_referent: I64, anaphors: I64, antecedents: I64, ranks: I64
) -> Iterator[MentionPairs]:
    """The anaphors are in the order of their families."""
    a, b = table.take(antecedents), table.take(anaphors)
    features = _third_person(a, b, antecedents, ranks)
    features["in_persons_title"] = _is_in_persons_title(table, antecedents)
    features |= _elsewhere(table, by_referent, antecedents, anaphors)
    pairs, start = MentionPairs.of("", anaphors, antecedents, features), 0
    for kind, family in _LAST_FAMILIES.items():
        end = int(b["family"].searchsorted(family, "right"))
        if end > start:
            yield pairs.among(np.s_[start:end])._replace(kind=kind)
        start = end


def _may_stand_for(family: int, table: Array) -> Bools:
    is_phrase, is_one = (
        (table["form"] != m.PRONOUN) & (table["form"] != m.DATE),
        ~table["is_plural"],
    )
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


def _nearest(pronouns: I64, eligible: I64) -> tuple[I64, I64, I64]:
    """Each pronoun with the nearest mentions before and after it, and their ranks."""
    places = eligible.searchsorted(pronouns)[:, None] - _STEPS
    rows, columns = ((places >= 0) & (places < len(eligible))).nonzero()
    return pronouns[rows], eligible[places[rows, columns]], _STEPS[columns]


def _in_reach(table: Array, near: list[tuple[I64, I64, I64]]) -> tuple[I64, I64, I64]:
    """A mention after the pronoun is kept only if the pronoun comes before the subject."""
    anaphors, antecedents, ranks = map(np.concatenate, zip(*near, strict=True))
    a, b = table.take(antecedents), table.take(anaphors)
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
    inner, outer = table.take(antecedents), table.take(antecedents - 1)
    is_inside = (antecedents > 0) & (outer["form"] == m.NOUN) & (outer["last"] >= inner["head"])
    found: Bools = is_inside & (outer["semantic_class"] == g.PERSON) & (inner["person"] < 0.5)
    return found


def _elsewhere(table: Array, by_referent: I64, antecedents: I64, anaphors: I64) -> dict[str, Array]:
    """Features of where else the antecedent's name stands. "He met Lee" is not said of Lee."""
    a, b, size = table.take(antecedents), table.take(anaphors), len(table)
    key = a["referent"].astype(np.int64) * size
    places = np.searchsorted(by_referent, key + anaphors)
    later = table.take(by_referent.take(places, mode="clip") % size)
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
