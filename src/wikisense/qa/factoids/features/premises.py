"""Features that tell whether a sentence says what a question takes for granted.

A sentence may have all of a question's words and still be about another entity or relation.
"""

import re
from itertools import pairwise

import numpy as np

from wikisense._core.arrays import Array, Bools
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import CandidateSpans
from wikisense.qa.question import NUMERIC, AnswerType

_WATERED_DOWN = re.compile(
    r"\b(?:(?:one|some|many|two|three) of(?: the)?(?: \w+'s)?|among(?: the)?"
    r"|second|third|[a-z]+(?:[efhnrx]|ven)th|\d+(?:nd|rd|th))[ -]$",
    re.I,
)
_DERIVED_VERB = re.compile(r"i[sz](?:e|es|ed|ing|ation)$")
# In words: from a superlative to its noun; from an owner to its role; and a complement's length.
_MOST_BETWEEN, _OWNER_BEFORE, _COMPLEMENT = 4, 3, 6
_PRONOUNS = frozenset({"he", "she", "it", "they", "his", "her", "its", "their"})
_COMPLEMENTS = frozenset({"of", "in", "on", "to", "known"})


def premise_features(context: QuestionContext) -> dict[str, Array]:
    """A value for each sentence."""
    question, count = context.question, len(context.sentences)
    has_role, has_anothers_role = _roles(context)
    has_rank, has_other_rank = _ranks(context)
    is_number = np.array([keyword.word[0].isdecimal() for keyword in question.keywords])
    has_subject = _has_topic_as_subject(context)
    return {
        "relation_negated": negated_relations(context),
        "is_on_topic": context.is_on_topic,
        "names_another": _names_another(context),
        "has_role": has_role,
        "has_anothers_role": has_anothers_role,
        "lacks_role": ~has_role & bool(question.role),
        "has_rank": has_rank,
        "has_other_rank": has_other_rank,
        "lacks_rank": ~has_rank & bool(question.rank),
        "lacks_verb": ~_has_verb(context) & question.verbs.any(),
        "only_related_verb": (context.with_title[:, question.verbs] < 1).any(1)
        & _has_verb(context),
        "lacks_number": (context.with_previous[:, is_number] == 0).any(1),
        "relation_in_sentence": context.in_sentence[:, question.is_relation].min(1, initial=1),
        "relation_nearby": context.with_previous[:, question.is_relation].min(1, initial=1),
        "names_in_sentence": context.in_sentence[:, question.is_name].min(1, initial=1),
        "names_whole": _share_of_whole_names(context) if question.names else np.ones(count),
        "topic_is_subject": has_subject,
        "relation_to_names": _relation_to_names(context, has_subject),
    }


def negated_relations(context: QuestionContext) -> Bools:
    """For each sentence, whether it denies what is asked, as in "She never married"."""
    is_negation = context.among({"not", "no", "never", "t", "without", "nor"})
    is_denied = np.roll(is_negation, 1) | np.roll(is_negation, 2) | np.roll(is_negation, 3)
    is_relation = _matching(context, context.question.is_relation)
    return context.anywhere(is_denied & is_relation) & (not context.question.is_qualified)


def _has_verb(context: QuestionContext) -> Bools:
    """For each sentence, whether it has the question's verb, or "by" for a verb of making."""
    question = context.question
    has_verb: Bools = context.with_title @ question.verbs > 0
    is_making = not english().making.isdisjoint(question.stems)
    has_by = context.anywhere(context.among({"by"}))
    return has_verb | (has_by & is_making & (question.answer_type == AnswerType.PERSON))


def _share_of_whole_names(context: QuestionContext) -> Array:
    """For each sentence, the share of the question's names that it or its title has unbroken."""
    names = [re.compile(rf"\b{re.escape(name)}(?! [A-Z]|\w\w)") for name in context.question.names]
    titles = (context.passages[owner].title for owner in context.owners.tolist())
    texts = [
        f"{title}: {sentence}" for title, sentence in zip(titles, context.sentences, strict=True)
    ]
    has = np.array([[bool(name.search(text)) for name in names] for text in texts])
    shares: Array = has.mean(1)
    return shares


def _has_topic_as_subject(context: QuestionContext) -> Bools:
    """For each sentence, whether its first name or pronoun stands for what is asked about."""
    question = context.question
    asked = question.is_name if question.is_name.any() else ~question.verbs
    is_pronoun = context.among(_PRONOUNS)
    is_asked = _matching(context, asked)
    is_name = context.is_capital & ~context.is_stop & ~context.among(english().calendar)
    mentions = np.flatnonzero(is_pronoun | is_asked | is_name)
    firsts = mentions[np.diff(context.sentence_of[mentions], prepend=-1) > 0]
    sentences = context.sentence_of[firsts]
    is_own_page = context.is_about_topic | context.in_title[:, asked].all(1)
    is_topic = is_asked[firsts] | (is_pronoun[firsts] & is_own_page[sentences])
    # In "Ada Lovelace (...)", only the surname may have been asked.
    is_topic |= context.is_lead[sentences] & is_own_page[sentences]
    return np.bincount(sentences[is_topic], None, len(context.sentences)) > 0


def _relation_to_names(context: QuestionContext, has_subject: Bools) -> Array:
    """For each sentence, how close a word of the relation is to an asked name: from 0 to 1."""
    is_name = _matching(context, context.question.is_name)
    is_name |= context.among(_PRONOUNS) & has_subject[context.sentence_of]
    relations = np.flatnonzero(_matching(context, context.question.is_relation))
    names, closeness = np.flatnonzero(is_name), np.zeros(len(context.sentences))
    is_together = context.sentence_of[relations, None] == context.sentence_of[names]
    decayed = is_together * np.exp((1 - np.abs(relations[:, None] - names)) / 4)
    np.maximum.at(closeness, context.sentence_of[relations], decayed.max(1, initial=0))
    return closeness


def _roles(context: QuestionContext) -> tuple[Bools, Bools]:
    """For each sentence, whether it has "the king of Spain" as asked, and not just some king and
    Spain; and whether it has only the king of another place."""
    question = context.question
    is_role = context.stems_among(english().akin(question.focus) if question.role else ())
    is_role &= ~_is_other_use(context) if question.focus in english().attributes else True
    is_anothers = np.zeros_like(is_role)
    owners = _owners(context)
    if owners.any():
        is_owner = _owning(context, owners)
        is_owners_page = context.in_title[:, owners].sum(1) >= np.maximum(context.title_lengths, 1)
        for at in np.flatnonzero(is_role).tolist():
            sentence = context.sentence_of[at]
            # A name that follows after a comma is not the owner: "the capital, Lima, near Chile".
            reach = 0 if context.text[context.ends[at]] == "," else _COMPLEMENT
            near = slice(max(at - _OWNER_BEFORE, 0), at + reach + 1)
            is_near = (is_owner[near] & (context.sentence_of[near] == sentence)).any()
            is_implied = is_owners_page[sentence] or context.is_about_topic[sentence]
            is_anothers[at] = _is_anothers(context, at, is_owner)
            is_role[at] = (is_near or is_implied) and not is_anothers[at]
    has_role = context.anywhere(is_role)
    return has_role, context.anywhere(is_anothers) & ~has_role


def _is_other_use(context: QuestionContext) -> Bools:
    """For each token, whether it is a modifier or a verb: "capital letter", "capitalize"."""
    verbs = {word for word in context.words if _DERIVED_VERB.search(word)}
    inflected = {word for word in context.words if word[-1] == "s" or english().is_past(word)}
    is_noun = ~(context.is_stop | context.is_capital | context.is_asked)
    is_noun &= ~context.among(inflected | english().wholes)
    is_joined = np.roll(context.starts, -1) - context.ends == 1
    is_other: Bools = context.among(verbs) | (np.roll(is_noun, -1) & is_joined)
    return is_other


def _ranks(context: QuestionContext) -> tuple[Bools, Bools]:
    """For each sentence, whether it has "the longest river in Peru" as asked; and whether it has
    only "one of the longest", "the second longest", or the longest of something else."""
    question, lexicon = context.question, english()
    has = np.zeros(len(context.sentences), np.bool_)
    if not (rank := question.rank):
        return has, has
    is_rank, owners = context.stems_among(lexicon.akin(rank)), _owners(context)
    is_noun = context.stems_among(lexicon.akin(question.focus))
    is_owner = _owning(context, owners)
    is_passed = (context.is_stop | context.is_asked) & ~is_noun
    is_name = _owning(context, owners & question.is_name)
    places = context.among({"in", "of", "on", "the"})
    is_located = context.anywhere(is_name & (np.roll(places, 1) | context.is_opening))
    is_located |= context.is_about_topic | (not (owners & question.is_name).any())
    for at in np.flatnonzero(is_rank).tolist():
        start, last = context.starts[at], min(at + _MOST_BETWEEN, len(is_noun) - 1)
        if _WATERED_DOWN.search(context.text, max(start - 30, 0), start):
            continue
        noun = next((n for n in range(at + 1, last + 1) if not is_passed[n]), at)
        if not is_noun[noun]:
            if at < last and not (context.is_stop[at + 1] or context.is_opening[at + 1]):
                continue
            noun = at  # "The Nile is the longest."
        sentence = context.sentence_of[at]
        # The longest river in the world is so in Peru only if it is in Peru.
        is_placed = is_located[sentence] or "world" not in context.sentences[sentence]
        has[sentence] |= is_placed and not (owners.any() and _is_anothers(context, noun, is_owner))
    return has, context.anywhere(is_rank) & ~has


def _matching(context: QuestionContext, keywords: Bools) -> Bools:
    """For each token, whether it matches one of these keywords."""
    is_match: Bools = context.matches @ keywords > 0
    return is_match


def _owning(context: QuestionContext, owners: Bools) -> Bools:
    """For each token, whether it names an owner: not in "South Africa" or "Africa Province"."""
    is_part = context.among(english().region_words) & context.is_capital & ~context.is_asked
    is_kind = context.among(english().division_nouns) & context.is_capital & ~context.is_asked
    is_owner: Bools = _matching(context, owners) & ~np.roll(is_part, 1) & ~np.roll(is_kind, -1)
    return is_owner


def _names_another(context: QuestionContext) -> Bools:
    """For each sentence, whether it has "the Lisbon office" for "the Tallinn office"."""
    question, found = context.question, np.zeros(len(context.sentences), np.bool_)
    pairs = set(pairwise(question.stems))
    is_other = context.is_capital & ~(context.is_stop | context.is_opening | context.matches.any(1))
    follows = np.roll(is_other, 1) & (context.starts - np.roll(context.ends, 1) == 1)
    for at, (name, noun) in enumerate(pairwise(question.keywords)):
        is_noun = not (noun.is_name or question.verbs[at + 1])
        if name.is_name and is_noun and (name.stem, noun.stem) in pairs:
            has_other = context.anywhere(follows & (context.matches[:, at + 1] == 1))
            found |= has_other & (context.with_title[:, at] == 0)
    return found


def _owners(context: QuestionContext) -> Bools:
    """For each keyword, whether it says whose role is asked for."""
    role = context.question.role
    return np.array([k.word not in role and not k.is_light for k in context.question.keywords])


def _is_anothers(context: QuestionContext, noun: int, is_owner: Bools) -> bool:
    """Whether the noun goes on with "of", "in" or "to", and nothing that was asked."""
    end = min(context.tokens.bounds[context.sentence_of[noun] + 1], noun + _COMPLEMENT + 1)
    words = [context.words[number] for number in context.numbers[noun + 1 : end].tolist()]
    if noun >= 2 and context.words[context.numbers[noun - 1]] == "s":  # "Peru's capital"
        return bool(context.is_capital[noun - 2] and not is_owner[noun - 2])
    if "city" in words[:3] and words[0] in ("city", "and"):  # "capital and largest city of"
        words = words[words.index("city") + 1 :]
    if not words or words[0] not in _COMPLEMENTS or is_owner[noun:end].any():
        return False
    is_named = words[0] == "of" and context.is_capital[noun + 1 : end].any()
    if not is_named and is_owner[max(noun - _OWNER_BEFORE, 0) : noun].any():
        return False
    # What is first in the world is so in any part of it; and "of the country" is the page's.
    return english().wholes.isdisjoint(words[:3]) and not (len(words) > 1 and words[1].isdecimal())


def owns_role(context: QuestionContext, found: CandidateSpans) -> Bools:
    """For each candidate, whether it stands where the question has its name.

    "The capital of England" does not say what the capital of London is.
    """
    question = context.question
    is_relation = (
        question.focus in english().attributes or question.answer_type == AnswerType.PERSON
    )
    if not (question.role and is_relation) or question.answer_type in NUMERIC:
        return np.zeros(len(found.texts), np.bool_)
    owning = re.compile(
        rf"\b{re.escape(question.role[-1])}(?:(?: and \w+)? city)? of (?:the )?", re.I
    )
    owners: Bools = np.isin(found.starts, [match.end() for match in owning.finditer(context.text)])
    return owners
