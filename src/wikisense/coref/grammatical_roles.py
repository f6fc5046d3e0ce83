"""Guesses each mention's grammatical role from the POS tags around it, without a parser."""

import re

import numpy as np

from wikisense._core.arrays import I64
from wikisense.coref.grammar import NOMINATIVE, are_among, grammar
from wikisense.coref.mentions import (
    APPOSITIVE,
    LIST,
    MODIFIER,
    NAME,
    NOBODY,
    NOUN,
    OBJECT,
    OBLIQUE,
    OTHER,
    POSSESSOR,
    PREDICATE,
    PRONOUN,
    SUBJECT,
    CorefMention,
)
from wikisense.coref.pos_tags import PosTags

_REACH = 60
_ASIDE = r"(?:\([^().]*+\))?+"
# What may stand between a subject and its verb: brackets, "of ...", "and ...", or an insertion.
_VERB_FOLLOWS = re.compile(
    rf"\"?{_ASIDE}(?:[IFB&][DTAOSJ#NMY\"]++{_ASIDE}){{0,3}}+(?:,[^.;]+?,|W[^.,;]+?(?=[XH]))?R*+[VEXH]"
)
_VERB_IS_NEXT = re.compile(r"R?[VXH]")
# A sentence that opens "When ...," or "After ...,".
_SUBORDINATE = re.compile(r"[.\"]R?,?[CI]")
_ENDS_APPOSITIVE = re.compile(r"[,.;()IFW]|&[DAJN]")


def add_roles(tags: PosTags, mentions: list[CorefMention]) -> None:
    letters = tags.letters
    _place(letters, mentions)
    outermost: dict[int, int] = {}
    for number, mention in enumerate(mentions):
        if mention.role != MODIFIER:
            mention.role = _role(tags, mention)
            _find_described(letters, mentions, mention, outermost)
            if mention.form != LIST:
                outermost.setdefault(mention.last, number)
    start = 0
    for end in range(1, len(mentions) + 1):
        if end == len(mentions) or mentions[end].sentence != mentions[start].sentence:
            _find_subjects(letters, mentions, range(start, end))
            start = end


def _place(letters: str, mentions: list[CorefMention]) -> None:
    """Sets each mention's sentence, clause and quotation, and whether it is in brackets."""
    codes = np.frombuffer(letters.encode(), np.uint8)
    heads = np.array([mention.head for mention in mentions], np.int64)

    def counted(wanted: bytes) -> I64:
        return are_among(codes, wanted).cumsum()

    sentences, depths, quotes = counted(b"."), counted(b"(") - counted(b")"), counted(b'"')
    starts = np.flatnonzero(codes == ord("."))[sentences[heads] - 1]
    columns = (
        sentences[heads],
        counted(b".VEG")[heads],
        depths[heads] > depths[starts],
        (quotes[heads] + 1) // 2 * (quotes[heads] % 2),
    )
    for mention, *values in zip(mentions, *(column.tolist() for column in columns), strict=True):
        mention.sentence, mention.clause, mention.is_aside, mention.quotation = values


def _role(tags: PosTags, mention: CorefMention) -> int:
    letters = tags.letters
    if letters[mention.last] in "OS" or (mention.form == NAME and letters[mention.head + 1] == "S"):
        return POSSESSOR
    if mention.words in (("he",), ("she",), ("they",), ("i",), ("we",)):
        return SUBJECT
    before = letters[max(mention.first - 3, 0) : mention.first].rstrip('"R')[-1:] or "."
    after = mention.last + 1
    can_be_subject = mention.form != PRONOUN or mention.pronoun.case == NOMINATIVE
    if before in "IFBt":
        is_clause = before == "I" and letters[mention.first - 2] in ".,"
        is_subject = can_be_subject and is_clause and letters[after] in "VEXH"
        return SUBJECT if is_subject else OBLIQUE
    if before in "VEGXH":
        # An -ed form is a verb in "said it hoped", and not in "had it removed".
        is_reported = (
            letters[after] == "E" and tags.word(mention.first - 1) in grammar().words["speaking"]
        )
        if can_be_subject and (is_reported or _VERB_IS_NEXT.match(letters, after)):
            return SUBJECT
        return PREDICATE if before == "X" and mention.form != PRONOUN else OBJECT
    is_subject = can_be_subject and bool(_VERB_FOLLOWS.match(letters, after, after + _REACH))
    return SUBJECT if is_subject else OTHER


def _find_described(
    letters: str, mentions: list[CorefMention], mention: CorefMention, outermost: dict[int, int]
) -> None:
    """Finds appositions: both "Ann Lee, the mayor," and "the mayor, Ann Lee,"."""
    at = mention.first - 1
    if letters[at] != "," or not _ENDS_APPOSITIVE.match(letters, mention.last + 1):
        return
    if letters[at - 1] == ")":
        at = letters.rfind("(", max(at - _REACH, 0), at)
    number = outermost.get(at - 1, NOBODY)
    if number == NOBODY or {mentions[number].form, mention.form} != {NAME, NOUN}:
        return
    other = mentions[number]
    # "In Paris, the mayor of Lyon said" has an opening phrase and a subject.
    is_opening = other.role == OBLIQUE and letters[other.first - 2] == "."
    is_subject = mention.role == SUBJECT and other.role != SUBJECT
    if not is_opening and not (is_subject and letters[mention.last + 1] != ","):
        mention.described = number
        if mention.form == NOUN:
            mention.role = APPOSITIVE
        else:
            mention.role = other.role


def _find_subjects(letters: str, mentions: list[CorefMention], sentence: range) -> None:
    subjects = [n for n in sentence if mentions[n].role == SUBJECT and not mentions[n].is_aside]
    opening = letters.rfind(".", 0, mentions[sentence[0]].head)
    if _SUBORDINATE.match(letters, opening):
        comma = letters.find(",", opening, opening + _REACH)
        subjects = [n for n in subjects if mentions[n].first > comma] or subjects
    main = subjects[0] if subjects else NOBODY
    governor = NOBODY
    for number in sentence:
        mention = mentions[number]
        mention.governor, mention.is_main = governor, number == main
        mention.is_fronted = main != NOBODY and mention.head < mentions[main].first
        if mention.role == PREDICATE and mention.form == NOUN:
            mention.described = governor
        has_relative = letters.startswith(("W", ",W"), mention.last + 1)
        if (mention.role == SUBJECT or has_relative) and not mention.is_aside:
            governor = number
