"""Whether a sentence says what a question takes for granted, or only has its words."""

import re
from collections.abc import Mapping

import numpy as np

from wikisense._core.arrays import Array, Bools
from wikisense.qa.candidates import NUMERIC, Candidates
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.question import Expected

_WATERED_DOWN = re.compile(
    r"\b(?:(?:one|some|many|two|three) of(?: the)?(?: \w+['’]s)?|among(?: the)?"
    r"|second|third|[a-z]+(?:[efhnrx]|ven)th|\d+(?:nd|rd|th))[ -]$",
    re.I,
)
# In words: from a superlative to its noun; from an owner to its role; and a complement's length.
_MOST_BETWEEN, _OWNER_BEFORE, _COMPLEMENT = 4, 3, 6
_COMPLEMENTS = frozenset({"of", "in", "on", "to", "known"})


def supported(reading: Reading, found: Candidates, features: Mapping[str, Array]) -> Bools:
    """Whatever its score, an answer needs a passage on the topic, and what was taken for granted.

    A count needs its noun; whoever did something, the verb; and whoever was something, that.
    """
    question, sentences = reading.question, reading.sentence_of[found.firsts]

    def has(name: str) -> Bools:
        return features.get(name, np.zeros(len(sentences))) > 0

    fits: Bools = reading.is_on_topic[sentences] & ~has("owns_role")
    if question.rank:
        fits &= has("has_rank")
    if question.expected == Expected.COUNT:
        counted = [keyword.stem == question.focus for keyword in question.keywords]
        fits &= reading.with_previous[sentences][:, counted].all(axis=1)
    if question.role and question.expected == Expected.PERSON:
        fits &= has("has_role") | has("defined_as_class")
    elif question.role and question.focus in english().attributes:
        fits &= has("has_role")
    elif question.verbs.any():
        fits &= _has_verb(reading)[sentences] | has("life_date")
    return fits


def _has_verb(reading: Reading) -> Bools:
    """For each sentence, whether it has as much of the question's verb as the question needs."""
    question = reading.question
    has_verb: Bools = reading.with_title @ question.verbs > 0
    if question.expected == Expected.PERSON:
        is_making = not english().making.isdisjoint(question.stems)
        return has_verb | (reading.anywhere(reading.among({"by"})) & is_making)
    if not {"born", "die"}.isdisjoint(question.stems):
        return has_verb
    if question.expected == Expected.DATE and reading.sources[0].title is None:
        # One text has so few dates that any of them would win.
        return has_verb | reading.in_passage[:, question.verbs].any(axis=1)
    return np.ones_like(has_verb)


def has_role(reading: Reading) -> Bools:
    """For each sentence, whether it has "the king of Spain", and not just some king and Spain."""
    question = reading.question
    if not question.role:
        return np.zeros(len(reading.sentences), np.bool_)
    is_role = reading.stems_among(english().akin(question.focus))
    owners = _owners(reading)
    if owners.any():
        is_owner = _matching(reading, owners)
        is_owners_page = reading.in_title[:, owners].sum(1) >= np.maximum(reading.title_lengths, 1)
        for at in np.flatnonzero(is_role).tolist():
            sentence = reading.sentence_of[at]
            near = slice(max(at - _OWNER_BEFORE, 0), at + _COMPLEMENT + 1)
            is_near = (is_owner[near] & (reading.sentence_of[near] == sentence)).any()
            is_implied = is_owners_page[sentence] or reading.is_about_topic[sentence]
            is_role[at] = (is_near or is_implied) and not _is_anothers(reading, at, is_owner)
    return reading.anywhere(is_role)


def ranks(reading: Reading) -> tuple[Bools, Bools]:
    """For each sentence, whether it has "the longest river in Peru" as asked; and whether it has
    only "one of the longest", "the second longest", or the longest of something else."""
    question, lists = reading.question, english()
    has = np.zeros(len(reading.sentences), np.bool_)
    if not (rank := question.rank):
        return has, has
    is_rank, owners = reading.stems_among(lists.akin(rank)), _owners(reading)
    is_noun = reading.stems_among(lists.akin(question.focus))
    is_owner = _matching(reading, owners)
    is_passed = (reading.is_stop | reading.is_asked) & ~is_noun
    for at in np.flatnonzero(is_rank).tolist():
        start, last = reading.starts[at], min(at + _MOST_BETWEEN, len(is_noun) - 1)
        if _WATERED_DOWN.search(reading.text, max(start - 30, 0), start):
            continue
        noun = next((n for n in range(at + 1, last + 1) if not is_passed[n]), at)
        if not is_noun[noun]:
            if at < last and not (reading.is_stop[at + 1] or reading.is_opening[at + 1]):
                continue
            noun = at  # "The Nile is the longest."
        has[reading.sentence_of[at]] |= not (owners.any() and _is_anothers(reading, noun, is_owner))
    return has, reading.anywhere(is_rank) & ~has


def _matching(reading: Reading, keywords: Bools) -> Bools:
    """For each token, whether it matches one of these keywords."""
    is_match: Bools = reading.matches @ keywords > 0
    return is_match


def _owners(reading: Reading) -> Bools:
    """For each keyword, whether it says whose role is asked for."""
    role = reading.question.role
    return np.array([k.word not in role and not k.is_light for k in reading.question.keywords])


def _is_anothers(reading: Reading, noun: int, is_owner: Bools) -> bool:
    """Whether the noun goes on with "of", "in" or "to", and nothing that was asked."""
    end = min(reading.tokens.bounds[reading.sentence_of[noun] + 1], noun + _COMPLEMENT + 1)
    words = [reading.words[number] for number in reading.numbers[noun + 1 : end].tolist()]
    if "city" in words[:3] and words[0] in ("city", "and"):  # "capital and largest city of"
        words = words[words.index("city") + 1 :]
    if not words or words[0] not in _COMPLEMENTS or is_owner[noun:end].any():
        return False
    is_named = words[0] == "of" and reading.is_capital[noun + 1 : end].any()
    if not is_named and is_owner[max(noun - _OWNER_BEFORE, 0) : noun].any():
        return False
    # What is first in the world is so in any part of it; and "of the country" is the page's.
    return english().wholes.isdisjoint(words[:3]) and not (len(words) > 1 and words[1].isdecimal())


def has_other_object(reading: Reading) -> Bools:
    """For each sentence, whether the question's verb goes on with "a" or "the" and nothing asked.

    Whoever "invented a planetarium of the Moon" did not invent the Moon.
    """
    verbs = reading.question.verbs
    is_verb = _matching(reading, verbs)
    is_other = _matching(reading, ~verbs)
    has_article = np.roll(reading.among(english().cues["after_article"]), -1)
    has_object = np.any([np.roll(is_other, -n) for n in range(1, _MOST_BETWEEN + 1)], 0)
    is_astray = is_verb & has_article & ~has_object
    return reading.anywhere(is_astray) & ~reading.anywhere(is_verb & ~is_astray)


def owns_role(reading: Reading, found: Candidates) -> Bools:
    """For each candidate, whether it stands where the question has its name.

    "The capital of England" does not say what the capital of London is.
    """
    question = reading.question
    is_relation = question.focus in english().attributes or question.expected == Expected.PERSON
    if not (question.role and is_relation) or question.expected in NUMERIC:
        return np.zeros(len(found.texts), np.bool_)
    owning = re.compile(
        rf"\b{re.escape(question.role[-1])}(?:(?: and \w+)? city)? of (?:the )?", re.I
    )
    owners: Bools = np.isin(found.starts, [match.end() for match in owning.finditer(reading.text)])
    return owners
