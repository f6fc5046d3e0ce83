"""Finds names, noun phrases and pronouns in a text's POS tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wikisense.coref.grammar import (
    CONTRASTS,
    IT,
    PERSON,
    UNKNOWN,
    Pronoun,
    class_of_name,
    grammar,
)
from wikisense.coref.pos_tags import PosTags
from wikisense.text.lang.en import singular

PRONOUN, NAME, NOUN, LIST, DATE = range(5)
BARE, DEFINITE, DEMONSTRATIVE, INDEFINITE, POSSESSED = range(5)
OTHER, SUBJECT, OBJECT, OBLIQUE, POSSESSOR, MODIFIER, APPOSITIVE, PREDICATE = range(8)
NOBODY = -1

_DETERMINERS = {"D": DEFINITE, "T": DEMONSTRATIVE, "A": INDEFINITE, "O": POSSESSED, "S": POSSESSED}
# A pronoun; or a determiner, modifiers and a head. The letters are explained in grammar.py.
# Every repeat is bounded, so that no text makes the search slow.
_PHRASE = re.compile(r"P|[DTAOS]?(?:(?:J[,&](?=J)|[J#N]|M(?![#])|(?<=[DTAOS])Y){0,7}[NM])|O")
# After a preposition: "May 3, 1994", "3 May 1994", "May 1994" or "1994".
_DATE = re.compile(r"(?<=[IFBt])(?:Y#,?Y|#Y,?Y|YY|Y)(?![#NJY])")
# After a pleonastic "it": "is clear that", "was a pity for us to".
_EMPTY_IT = re.compile(r"H?R?XR?R?(?:[JE]|A?J?N)(?:I[PMN])?[tC]|Jt")
_MOST_OWNERS = 3


@dataclass(slots=True)
class CorefMention:
    """A pronoun, name, noun phrase, list of two names or date, with its place in its sentence."""

    form: int
    first: int  # in POS tags, all inclusive
    head: int
    last: int
    words: tuple[str, ...]  # a name without its titles; a phrase without its determiner
    determiner: int = BARE
    pronoun: Pronoun = Pronoun(0, 0)  # noqa: RUF009
    titles: list[str] = field(default_factory=list)  # nouns that the text calls a name by
    label: str | None = None  # the name tagger's
    complement: str = ""  # the head after "of"
    role: int = OTHER
    sentence: int = 0
    clause: int = 0
    quotation: int = 0  # counted from 1; 0 outside
    is_aside: bool = False  # in brackets
    is_main: bool = False  # the subject of its sentence
    is_fronted: bool = False  # before that subject
    governor: int = NOBODY  # the subject of its clause
    described: int = NOBODY  # what an appositive or a predicate is said of


def find_mentions(tags: PosTags) -> list[CorefMention]:
    """In the order of their heads."""
    mentions: list[CorefMention] = []
    before: CorefMention | None = None
    owners = 0
    for match in _PHRASE.finditer(tags.letters):
        first, last = match.start(), match.end() - 1
        if tags.letters[first] in "PO":
            mentions += _pronoun(tags, first)
        if tags.letters[last] in "PO":
            continue
        mentions += _modifiers(tags, first, last)
        phrase = _phrase(tags, first, last)
        if tags.letters[first] == "S":
            owners += 1
            is_owned = before is not None and before.last == first and owners <= _MOST_OWNERS
            phrase.first = before.first if before and is_owned else first + 1
        else:
            owners = 0
        if before is not None and _is_named_by(tags, before, phrase):
            mentions.pop()
            phrase.first = before.first
            phrase.titles.append(before.words[-1])
        elif before is not None:
            mentions += _joined(tags, before, phrase)
        mentions.append(before := phrase)
    mentions += _dates(tags)
    return sorted(mentions, key=lambda mention: (mention.head, mention.form == LIST))


def span_of(tags: PosTags, mention: CorefMention, text: str) -> tuple[int, int]:
    """In code points. An abbreviation such as "U.S." keeps its last stop."""
    end = int(tags.word_ends[tags.ends[mention.last] - 1])
    is_short = end > 2 and text[end - 2] == "." and text[end : end + 1] == "."
    return int(tags.word_starts[tags.firsts[mention.first]]), end + is_short


def _pronoun(tags: PosTags, at: int) -> Iterator[CorefMention]:
    word = tags.word(at)
    pronoun = grammar().pronouns.get(word)
    is_empty = word == "it" and (
        _EMPTY_IT.match(tags.letters, at + 1) or tags.word(at + 1) in grammar().words["impersonal"]
    )
    if pronoun and not (pronoun.family == IT and is_empty):
        yield CorefMention(PRONOUN, at, at, at, (word,), pronoun=pronoun)


def _dates(tags: PosTags) -> Iterator[CorefMention]:
    for match in _DATE.finditer(tags.letters):
        first, last = match.start(), match.end() - 1
        yield CorefMention(DATE, first, last, last, tuple(tags.words_of(first, last)))


def _modifiers(tags: PosTags, first: int, last: int) -> Iterator[CorefMention]:
    """The names before a head, as in "the Seattle band"."""
    for at in range(first, last):
        if tags.letters[at] == "M" and (name := _name(tags, at, at)).form == NAME:
            name.role = MODIFIER
            yield name


def _phrase(tags: PosTags, first: int, head: int) -> CorefMention:
    letters = tags.letters
    determiner = _DETERMINERS.get(letters[first], BARE)
    if letters[head] == "M":
        mention = _name(tags, first, head)
    else:
        words = tags.words_of(first + (determiner != BARE), head)
        mention = CorefMention(NOUN, first, head, head, tuple(words))
    mention.determiner = INDEFINITE if letters[first] == "#" else determiner
    mention.last += letters[head + 1] == "S"
    return mention


def _name(tags: PosTags, first: int, head: int) -> CorefMention:
    """A capital does not make a name of "the President"."""
    words, classes = tags.words_of(head, head), grammar().classes
    label = tags.labels.get(tags.ends[head] - 1)
    is_determined = tags.letters[first] in "DTAO"
    if is_determined and (
        (len(words) == 1 and words[0] in classes)
        or (classes.get(words[-1]) == PERSON and not label)
    ):
        return CorefMention(NOUN, first, head, head, tuple(tags.words_of(first + 1, head)))
    titles = [singular(tags.word(head - 1))] if tags.letters[head - 1] == "N" else []
    if label in (None, "PER", "LOC") and class_of_name(words) == UNKNOWN:
        titled = [at for at, word in enumerate(words[:-1]) if classes.get(word) == PERSON]
        titles += [words[at] for at in titled]
        words = words[titled[-1] + 1 :] if titled else words
    return CorefMention(NAME, first, head, head, tuple(words), titles=titles, label=label)


def _is_named_by(tags: PosTags, noun: CorefMention, name: CorefMention) -> bool:
    """As in "the state of Nevada", which is one mention."""
    is_shaped = tags.letters[noun.first : name.last + 1] in ("DNFM", "DJNFM")
    is_kind = noun.form == NOUN and noun.words[-1] in grammar().words["before_of"]
    return is_shaped and is_kind and name.form == NAME and CONTRASTS.isdisjoint(noun.words)


def _joined(tags: PosTags, before: CorefMention, phrase: CorefMention) -> Iterator[CorefMention]:
    """Extends "the mayor" over "of Paris", and makes one more mention of "Ann and Tom"."""
    if before.last + 2 != phrase.first or phrase.last != phrase.head:
        return
    between = tags.letters[before.last + 1]
    if between == "F" and before.form == NOUN:
        before.last, before.complement = phrase.last, phrase.words[-1]
        if phrase.form == NAME and " ".join(before.words) in grammar().words["before_names"]:
            phrase.titles += before.words
        if (
            phrase.form == NAME
            and phrase.label != "ORG"
            and before.words[-1] in grammar().words["offices"]
        ):
            phrase.label = "LOC"
    elif between == "&" and before.form == phrase.form == NAME:
        words = (*before.words, "and", *phrase.words)
        yield CorefMention(LIST, before.first, phrase.head, phrase.last, words)
