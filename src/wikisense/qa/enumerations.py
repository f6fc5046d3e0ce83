"""Answers a list question from running text: by a sentence that enumerates, or item by item."""

import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.factoids import Choice
from wikisense.qa.question import Expected
from wikisense.qa.results import is_short

_WORD = r"[^\W\d_][\w'’-]*"
_CAPITAL = r"(?:[A-Z]\.|[A-ZÀ-Þ][\w'’-]*)+"
_NAME = rf"{_CAPITAL}(?: (?:(?:of|the|de|la|da|del|van|von) ){{0,2}}{_CAPITAL})*"
_QUOTED = r'["“][^"“”]{1,60}["”]'
_PARTING = re.compile(r"(?:[,;]? (?P<last>and|or)|[,;]|(?<=,[\"”])) (?:the )?")
_ASIDE = re.compile(r" ?\([^()]*\)")
_ITEMS = [re.compile(item) for item in (_QUOTED, _NAME, rf"(?=[a-z]){_WORD}(?= ?[(,.;]| and |$)")]
# From the class's noun to its first member: "languages of Peru are", "moons, such as".
_LEAD_IN = re.compile(
    r"(?:(?P<between>(?: [\w'’-]+){0,8}?)"
    r"(?:,? (?:(?:which|they) )?(?:are|were|include[sd]?|including|such as|like|namely):? "
    r"|: | ?[—–] ?)"
    r"|,? )(?:the )?"
)
_LEAST_ITEMS = 2
# Set, not fitted: for an enumeration, and for each word by which it is narrower than the question.
_ENUMERATED, _NARROWER = 0.85, 0.75


class Enumeration(NamedTuple):
    items: list[str]
    sentence: int
    worth: float
    is_whole: bool  # "are" or a colon leads to it, and nothing narrows it


def enumerated(reading: Reading) -> list[Enumeration]:
    """Each "The planets are A, B and C", the worthiest first."""
    question, lists, found = reading.question, english(), []
    needed = [k.stem in question.content - lists.making for k in question.keywords]
    is_covered = reading.with_title[:, needed].min(axis=1, initial=1) > 0
    # On the page "Baltic states", "Baltic countries" and "these nations" are the same.
    focus = [keyword.stem == question.focus for keyword in question.keywords]
    is_own = (reading.is_about_topic & reading.in_title[:, focus].any(axis=1))[reading.sentence_of]
    follows = np.roll(reading.among({"these"}) | (reading.is_asked & ~reading.is_stop), 1)
    is_noun = reading.stems_among(question.nouns) | (is_own & follows)
    is_noun &= is_covered[reading.sentence_of]
    for at in is_noun.nonzero()[0].tolist():
        lead_in = _LEAD_IN.match(reading.text, reading.ends[at])
        if not (lead_in and lists.is_plural(reading.words[reading.numbers[at]])):
            continue
        # Without a verb or a colon, "planets, moons and comets" only goes on.
        forms = _ITEMS[:-1] if lead_in["between"] is None else _ITEMS
        items = _rejoined(reading, _items(reading.text, lead_in.end(), forms))
        if len(items) < _LEAST_ITEMS:
            continue
        narrowing = _narrowing(reading, at, lead_in["between"] or "")
        worth = _ENUMERATED * _NARROWER**narrowing * (1 - 0.5 / len(items))
        is_whole = not narrowing and lead_in[0].removesuffix("the ").endswith(
            (" are ", " were ", ": ")
        )
        found.append(Enumeration(items, int(reading.sentence_of[at]), worth, is_whole))
    return sorted(found, key=lambda enumeration: -enumeration.worth)


def _narrowing(reading: Reading, noun: int, between: str) -> int:
    """How far the sentence is about other things than were asked: "dwarf planets in the belt"."""
    question, lists, at = reading.question, english(), noun - 1
    sentence = reading.sentence_of[noun]
    # On its own page, "the members of the band" are the subject's.
    is_own = reading.is_about_topic[sentence] and re.fullmatch(r" of the [a-z]+", between)
    said = set() if is_own else set(reading.library.content_of(between))
    if not (reading.is_opening[noun] or reading.is_stop[at]):
        said.add(reading.stems[reading.numbers[at]])
    said -= lists.neutral | lists.making | set(question.stems)
    is_elsewhere = not (reading.is_about_topic[sentence] or reading.in_title[sentence].any())
    return 2 * len(said) + is_elsewhere


def _items(text: str, start: int, forms: list[re.Pattern[str]]) -> list[str]:
    """The items of one form that start here, through the one after "and"; else none."""
    for pattern in forms:
        items, at, is_last = [], start, False
        while item := pattern.match(text, at):
            items.append(item[0].strip('"“”,.'))
            aside = _ASIDE.match(text, item.end())
            parting = _PARTING.match(text, (aside or item).end())
            if not parting or (is_last and not parting["last"]):
                break
            at, is_last = parting.end(), bool(parting["last"])
        if items and is_last:
            return [i for i in items if is_short(i) and i.lower() not in english().stop_words]
    return []


def _rejoined(reading: Reading, items: list[str]) -> list[str]:
    """Some names have "and" in them, as "Trinidad and Tobago" has."""
    joined: list[str] = []
    for item in items:
        both = f"{joined[-1]} and {item}" if joined else ""
        is_one = both and both in reading.text and reading.library.store.pages.find(both) != ABSENT
        if is_one:
            joined[-1] = both
        else:
            joined.append(item)
    return joined


def members(reading: Reading, choices: list[Choice]) -> list[Choice]:
    """The choices that there is reason to count in the asked class."""
    question = reading.question
    names = [keyword.is_name for keyword in question.keywords]
    nouns = [keyword.stem == question.focus for keyword in question.keywords]
    choices = [
        choice
        for choice in choices
        if (not any(names) or reading.with_previous[choice.sentence, names].any())
        and not (question.focus in english().works and choice.text.islower())
        and not question.is_subclass(choice.text)
    ]
    is_sure = [_is_member(reading, choice) for choice in choices]
    listing = {choice.sentence for choice, sure in zip(choices, is_sure, strict=True) if sure}

    def is_likely(choice: Choice) -> bool:
        signs = choice.signs
        # No page is defined as a wife or a winner, so a person's own class says nothing.
        is_person = question.expected == Expected.PERSON and signs.get("asked_type")
        if signs.get("other_type") or (signs.get("of_other_class") and listing and not is_person):
            return False
        if sum(is_sure) >= _LEAST_ITEMS and choice.sentence in listing and signs.get("list_listed"):
            return True
        is_named = reading.with_previous[choice.sentence, nouns].any()
        return bool(is_named and (is_person or sum(is_sure) < _LEAST_ITEMS))

    return [c for c, sure in zip(choices, is_sure, strict=True) if sure or is_likely(c)]


def _is_member(reading: Reading, choice: Choice) -> bool:
    """By its own page; by its name, as the Arctic Ocean is; or as a title, by its quotes."""
    question, signs = reading.question, choice.signs
    if (
        question.focus in english().works
        and f'"{choice.text}' in reading.sentences[choice.sentence]
    ):
        return True
    if signs.get("has_focus"):
        words = reading.library.words_of(choice.text)
        is_other = signs.get("of_other_class") and not signs.get("class_in_first_sentence")
        return choice.text.istitle() and english().stop_words.isdisjoint(words) and not is_other
    return bool(signs.get("in_class"))
