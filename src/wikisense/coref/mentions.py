"""Finds names, noun phrases and pronouns in a text's symbols."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wikisense.coref.grammar import (
    CONTRASTS,
    IT,
    PERSON,
    UNKNOWN,
    Pronoun,
    grammar,
    sort_of_name,
)
from wikisense.coref.pos_tags import Symbols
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
# After an "it" that refers to nothing: "is clear that", "was a pity for us to".
_EMPTY_IT = re.compile(r"H?R?XR?R?(?:[JE]|A?J?N)(?:I[PMN])?[tC]|Jt")
_MOST_OWNERS = 3


@dataclass(slots=True)
class Mention:
    form: int
    first: int  # in symbols, all inclusive
    head: int
    last: int
    words: tuple[str, ...]  # a name without its titles; a phrase without its determiner
    determiner: int = BARE
    pronoun: Pronoun = Pronoun(0, 0)  # noqa: RUF009
    titles: list[str] = field(default_factory=list)  # nouns that the text calls a name by
    label: str | None = None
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


def find_mentions(symbols: Symbols) -> list[Mention]:
    """In the order of their heads."""
    mentions: list[Mention] = []
    before: Mention | None = None
    owners = 0
    for match in _PHRASE.finditer(symbols.letters):
        first, last = match.start(), match.end() - 1
        if symbols.letters[first] in "PO":
            mentions += _pronoun(symbols, first)
        if symbols.letters[last] in "PO":
            continue
        mentions += _modifiers(symbols, first, last)
        phrase = _phrase(symbols, first, last)
        if symbols.letters[first] == "S":
            owners += 1
            is_owned = before is not None and before.last == first and owners <= _MOST_OWNERS
            phrase.first = before.first if before and is_owned else first + 1
        else:
            owners = 0
        if before is not None and _is_named_by(symbols, before, phrase):
            mentions.pop()
            phrase.first = before.first
            phrase.titles.append(before.words[-1])
        elif before is not None:
            mentions += _joined(symbols, before, phrase)
        mentions.append(before := phrase)
    mentions += _dates(symbols)
    return sorted(mentions, key=lambda mention: (mention.head, mention.form == LIST))


def span_of(symbols: Symbols, mention: Mention, text: str) -> tuple[int, int]:
    """In code points. An abbreviation such as "U.S." keeps its last stop."""
    end = int(symbols.word_ends[symbols.ends[mention.last] - 1])
    is_short = end > 2 and text[end - 2] == "." and text[end : end + 1] == "."
    return int(symbols.word_starts[symbols.firsts[mention.first]]), end + is_short


def _pronoun(symbols: Symbols, at: int) -> Iterator[Mention]:
    word = symbols.word(at)
    pronoun = grammar().pronouns.get(word)
    is_empty = word == "it" and (
        _EMPTY_IT.match(symbols.letters, at + 1)
        or symbols.word(at + 1) in grammar().words["impersonal"]
    )
    if pronoun and not (pronoun.family == IT and is_empty):
        yield Mention(PRONOUN, at, at, at, (word,), pronoun=pronoun)


def _dates(symbols: Symbols) -> Iterator[Mention]:
    for match in _DATE.finditer(symbols.letters):
        first, last = match.start(), match.end() - 1
        yield Mention(DATE, first, last, last, tuple(symbols.words_of(first, last)))


def _modifiers(symbols: Symbols, first: int, last: int) -> Iterator[Mention]:
    """The names before a head, as in "the Seattle band"."""
    for at in range(first, last):
        if symbols.letters[at] == "M" and (name := _name(symbols, at, at)).form == NAME:
            name.role = MODIFIER
            yield name


def _phrase(symbols: Symbols, first: int, head: int) -> Mention:
    letters = symbols.letters
    determiner = _DETERMINERS.get(letters[first], BARE)
    if letters[head] == "M":
        mention = _name(symbols, first, head)
    else:
        words = symbols.words_of(first + (determiner != BARE), head)
        mention = Mention(NOUN, first, head, head, tuple(words))
    mention.determiner = INDEFINITE if letters[first] == "#" else determiner
    mention.last += letters[head + 1] == "S"
    return mention


def _name(symbols: Symbols, first: int, head: int) -> Mention:
    """A capital does not make a name of "the President"."""
    words, sorts = symbols.words_of(head, head), grammar().sorts
    label = symbols.labels.get(symbols.ends[head] - 1)
    is_determined = symbols.letters[first] in "DTAO"
    if is_determined and (
        (len(words) == 1 and words[0] in sorts) or (sorts.get(words[-1]) == PERSON and not label)
    ):
        return Mention(NOUN, first, head, head, tuple(symbols.words_of(first + 1, head)))
    titles = [singular(symbols.word(head - 1))] if symbols.letters[head - 1] == "N" else []
    if label in (None, "PER", "LOC") and sort_of_name(words) == UNKNOWN:
        titled = [at for at, word in enumerate(words[:-1]) if sorts.get(word) == PERSON]
        titles += [words[at] for at in titled]
        words = words[titled[-1] + 1 :] if titled else words
    return Mention(NAME, first, head, head, tuple(words), titles=titles, label=label)


def _is_named_by(symbols: Symbols, noun: Mention, name: Mention) -> bool:
    """As in "the state of Nevada", which is one mention."""
    is_shaped = symbols.letters[noun.first : name.last + 1] in ("DNFM", "DJNFM")
    is_kind = noun.form == NOUN and noun.words[-1] in grammar().words["before_of"]
    return is_shaped and is_kind and name.form == NAME and CONTRASTS.isdisjoint(noun.words)


def _joined(symbols: Symbols, before: Mention, phrase: Mention) -> Iterator[Mention]:
    """Extends "the mayor" over "of Paris", and makes one more mention of "Ann and Tom"."""
    if before.last + 2 != phrase.first or phrase.last != phrase.head:
        return
    between = symbols.letters[before.last + 1]
    if between == "F" and before.form == NOUN:
        before.last, before.complement = phrase.last, phrase.words[-1]
        if phrase.form == NAME and " ".join(before.words) in grammar().words["before_names"]:
            phrase.titles += before.words
    elif between == "&" and before.form == phrase.form == NAME:
        words = (*before.words, "and", *phrase.words)
        yield Mention(LIST, before.first, phrase.head, phrase.last, words)
