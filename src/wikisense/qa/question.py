"""Works out what a question asks for: its kind, the type of its answer, and its key words."""

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, Bools
from wikisense.qa.english import english, stemmed
from wikisense.text.alphabet import CAPITAL
from wikisense.text.terms import normalised
from wikisense.text.tokens import tokenise

_ASKING = frozenset({"who", "whom", "whose", "what", "which", "when", "where", "why", "how"})
_BE = frozenset({"is", "are", "was", "were", "s"})
_ORDERS = frozenset({"name", "list", "give", "enumerate"})
_ARTICLES = frozenset({"a", "an", "the"})
_QUALIFIERS = frozenset({"not", "t", "no", "never", "without", "before", "after", "until"})
_PREAMBLE = re.compile(
    r"\W*(?:please,? )?(?:(?:can|could|would) you (?:please )?)?"
    r"(?:(?:tell me|do you know|i (?:want|would like) to know),? (?=wh|how))?",
    re.I,
)
_RANK = re.compile(r"first|last|(?!forest|contest|protest|harvest|interest|\w*west)\w{3,}est")
_CONTRACTED = re.compile(r"^(what|who|where|when)s\b", re.I)
_IN_GENERAL = re.compile(r" (?:(?:all )?about|(?:best |most )?(?:known|famous) for)$", re.I)
_DEFINITION = re.compile(
    r"(?:(?:what|who)(?: is| are| was| were|['’]s)(?: meant by| the (?:meaning|definition) of)?"
    r"|define|describe|explain|tell me about|(?:meaning|definition) of) (?P<subject>.+)"
    r"|what does (?:the (?:word|term) )?(?P<term>.+) mean",
    re.I,
)


class Kind(StrEnum):
    FACTOID = "factoid"
    LIST = "list"
    DEFINITION = "definition"
    EVIDENCE = "evidence"  # yes or no, and why: no short phrase answers these


class Expected(StrEnum):
    PERSON = "person"
    PLACE = "place"
    DATE = "date"
    COUNT = "count"
    MEASURE = "measure"
    MEMBER = "member"  # of the class that the question names: "What river ..."
    NAME = "name"  # what something is called
    MANNER = "manner"
    THING = "thing"


class Keyword(NamedTuple):
    word: str
    stem: str
    is_name: bool
    is_light: bool


@dataclass(frozen=True)
class Question:
    text: str
    words: list[str]  # in lower case
    stems: list[str]
    keywords: list[Keyword]
    kind: Kind
    expected: Expected
    focus: str  # the stem of the noun that names the answer's class, or ""
    dimensions: set[str]  # of a measure
    subject: str  # what it may ask to have defined, or ""
    role: list[str]  # "first man" in "Who was the first man on ...", or none

    @property
    def nouns(self) -> set[str]:
        """The stems that name the asked class: a film is a movie, and a novel is a work."""
        lists = english()
        if self.focus == "work":
            return set(lists.works)
        return {self.focus} | (
            lists.akin(self.focus) - lists.making if self.focus not in lists.akin("work") else set()
        )

    def is_subclass(self, name: str) -> bool:
        """Whether a name is of a kind of what is asked for, as "double planet" is of planets."""
        *before, last = name.split() or [""]
        if not last.islower() or (
            before and english().is_nationality(before[-1]) and last[-1] != "s"
        ):
            return False
        return stemmed([last])[0] in self.nouns

    @property
    def rank(self) -> str:
        """The stem of the role's superlative or ordinal, or ""."""
        ranks = [word for word in self.role[:-1] if _RANK.fullmatch(word)]
        return stemmed(ranks)[0] if len(ranks) == 1 else ""

    @property
    def size(self) -> int | None:
        """How many items it asks for, as in "the seven continents"."""
        # Only at the phrase's start: "Apollo 11 astronauts" are not eleven.
        opening = _ARTICLES | _ASKING | _BE | _ORDERS | {"me", "all"}
        first = next((word for word in self.words if word not in opening), "")
        return _size(first)

    @property
    def content(self) -> frozenset[str]:
        """The stems that an answer's source must account for."""
        return frozenset(keyword.stem for keyword in self.keywords if not keyword.is_light)

    @property
    def verbs(self) -> Bools:
        """For each keyword, whether it seems to be the question's verb."""
        is_verb = np.array([english().is_past(keyword.word) for keyword in self.keywords])
        is_verb[-1] |= not {"did", "does", "do"}.isdisjoint(self.words) and self.words[-1] != "have"
        is_verb[[keyword.is_name for keyword in self.keywords]] = False
        return is_verb

    @property
    def is_bare(self) -> bool:
        """Whether it is only a name or keywords, as typed into a search box."""
        return not self.subject and _ASKING.isdisjoint(self.words)

    @property
    def is_qualified(self) -> bool:
        """Whether a function word changes what is asked, so that keywords alone would mislead."""
        return not _QUALIFIERS.isdisjoint(self.words)


def analyse(text: str, alphabet: I32) -> Question:
    text = _CONTRACTED.sub(r"\1 is", " ".join(text.split()))
    text = _PREAMBLE.sub("", text, count=1) if text[:1].isalpha() else text
    tokens = tokenise(normalised([text]), alphabet)
    words = tokens.words.texts()
    is_capital = (tokens.flags & CAPITAL > 0) & (np.arange(len(words)) > 0)
    if is_capital.sum() >= max(len(words) - 1, 2):  # in capitals, or in title case
        is_capital[:] = False
    capitals, stems = is_capital.tolist(), stemmed(words)
    asking = next((at for at, word in enumerate(words) if word in _ASKING), None)
    is_order = not _ORDERS.isdisjoint(words[:1])
    if asking is not None and words[asking] in ("when", "where") and asking == 0:
        # "When it rains, what forms?"
        later = re.search(r", (what|who|which|how)\b", text, re.I)
        asking = words.index(later[1].lower()) if later else 0
    start = 0 if is_order else asking
    phrase = _class_phrase(words, capitals, start)
    expected, dimensions = _expected(words, start, phrase)
    defined = _DEFINITION.fullmatch(_IN_GENERAL.sub("", text.rstrip("?!. ")))
    kind = _kind(words, start, phrase, expected)
    is_role = kind == Kind.FACTOID and _is_role(words, start, phrase)
    keywords = _keywords(words, stems, capitals)
    if kind == Kind.LIST and is_order and words[1:2] and _size(words[1]):
        # "Name three rivers" says how many, where "the seven seas" says which.
        keywords = [keyword for keyword in keywords if keyword.word != words[1]]
    return Question(
        text,
        words,
        stems,
        keywords,
        kind,
        expected,
        stemmed(phrase[-1:])[0] if phrase else "",
        dimensions,
        (defined["subject"] or defined["term"]) if defined else "",
        phrase if is_role else [],
    )


def _size(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 3 else english().spelt_numbers.get(word)


def _is_role(words: list[str], start: int | None, phrase: list[str]) -> bool:
    """As in "What is the capital of ...", or just "capital of ..."."""
    if start is None:
        return words[: len(phrase) + 1] == [*phrase, "of"]
    rest = words[start + 1 :]
    return bool(phrase) and rest[0] in _BE and rest[1 : 2 + len(phrase)] == ["the", *phrase]


def _keywords(words: list[str], stems: list[str], capitals: list[bool]) -> list[Keyword]:
    lists, found = english(), dict[str, Keyword]()
    for at, (word, stem, is_capital) in enumerate(zip(words, stems, capitals, strict=True)):
        if word not in lists.stop_words or (is_capital and word in ("us", "who", "may", "will")):
            is_degree = words[at - 1 : at] == ["how"] or word in lists.date_nouns
            is_light = not is_capital and (word in lists.light_words or is_degree)
            found.setdefault(stem, Keyword(word, stem, is_capital, is_light))
    return list(found.values())


def _class_phrase(words: list[str], capitals: list[bool], start: int | None) -> list[str]:
    """The noun phrase that says what is asked for: "rock band" in "What rock band sang ..."."""
    lists, at = english(), 0 if start is None else start + 1
    opener = "" if start is None else words[start]
    if opener == "how":
        return _noun_phrase(words, at + 1, True) if words[at : at + 1] == ["many"] else []
    if opener in ("when", "where", "why", "whose", "whom"):
        return []
    is_subject = opener in ("what", "which")
    if at < len(words) and words[at] in _BE:
        at, is_subject = at + 1, False
        at += words[at : at + 1] == ["another"]
        if _is_passive(words, capitals):
            return []
    elif opener == "who" or (at < len(words) and words[at] in lists.auxiliaries):
        return []
    skipped = _ARTICLES | lists.numbers | {"of", "all", "me", "some", "other"}
    while at < len(words) and (
        words[at] in skipped
        or words[at].isdecimal()
        or (words[at] in lists.classifiers and words[at + 1 : at + 2] == ["of"])
    ):
        at += 1
    if words[at : at + 2] == ["part", "of"]:
        return []
    phrase = _noun_phrase(words, at, is_subject)
    # "What is Africa's largest country?", but "What singer's first album ..."
    while words[at + len(phrase) : at + len(phrase) + 1] == ["s"]:
        if is_subject and phrase and not capitals[at + len(phrase) - 1]:
            break
        at += len(phrase) + 1
        phrase = _noun_phrase(words, at, is_subject)
    return phrase


def _is_passive(words: list[str], capitals: list[bool]) -> bool:
    """As in "What is tequila made from?", where the noun is not the answer's class."""
    lists, last = english(), words[-1]
    is_stranded = last in lists.stop_words and len(words) > 3 and lists.is_past(words[-2])
    return not capitals[-1] and (is_stranded or last in ("called", "named"))


def _noun_phrase(words: list[str], start: int, before_verb: bool) -> list[str]:
    lists = english()
    inner = lists.stop_words - {"most", "us", "only"}
    run = list(takewhile(lambda word: word not in inner, words[start:]))
    while len(run) > 1 and run[-1] in ("most", "only", "first"):
        run.pop()
    following = words[start + len(run) : start + len(run) + 1]
    is_closed = not following or following[0] in lists.auxiliaries | {"of", "s"}
    for at in range(1, len(run)):
        is_last = at == len(run) - 1
        if lists.is_past(run[at]) and (before_verb or is_last or lists.is_plural(run[at - 1])):
            return run[:at]
        if run[at].endswith("ly") and not is_last and lists.is_past(run[at + 1]):
            return run[:at]
        if not before_verb:
            continue
        if lists.is_plural(run[at - 1]) and not (is_last and is_closed and following):
            # The plural is a verb if a singular comes before it and an object after it.
            return run[: at - 1] if at > 1 and not _is_modifier(run[at - 2]) else run[:at]
        if is_last and lists.is_plural(run[at]) and not is_closed and not _is_modifier(run[at - 1]):
            return run[:at]
    return run


def _is_modifier(word: str) -> bool:
    return bool(re.search("(?:an|al|ic|ous|ish|ese|est|ern|jor|ing)$", word)) and word != "animal"


def _expected(words: list[str], start: int | None, phrase: list[str]) -> tuple[Expected, set[str]]:
    lists = english()
    opener, second = ("", "") if start is None else [*words, ""][start : start + 2]
    head = phrase[-1] if phrase else ""
    if opener == "how":
        return _expected_of_how(words, second)
    if opener in ("who", "whom", "whose", "when", "where"):
        return {"when": Expected.DATE, "where": Expected.PLACE}.get(opener, Expected.PERSON), set()
    if head in lists.date_nouns:
        return Expected.DATE, set()
    measured = phrase[-2] if head == "point" and len(phrase) > 1 else head
    if measured in lists.asked_dimensions and measured not in ("money", "area"):
        return Expected.MEASURE, lists.asked_dimensions[measured]
    if head == "area" and second in _BE:
        return Expected.MEASURE, lists.asked_dimensions[head]
    if head in lists.count_nouns:
        return Expected.COUNT, set()
    if head in lists.naming_nouns or words[-1:] in (["called"], ["named"]) or "stand" in words:
        return Expected.NAME, set()
    if head == "nationality":
        return Expected.MEMBER, set()
    by_label = {"PER": Expected.PERSON, "LOC": Expected.PLACE}
    label = lists.labels.get(stemmed([head])[0], "")
    return by_label.get(label, Expected.MEMBER if head else Expected.THING), set()


def _expected_of_how(words: list[str], degree: str) -> tuple[Expected, set[str]]:
    asked = english().asked_dimensions
    if degree == "many":
        return Expected.COUNT, set()
    if degree == "much":
        return Expected.MEASURE, set().union(*(asked.get(word, ()) for word in words))
    if degree == "long":
        lasts = not _BE.intersection(words)
        return Expected.MEASURE, {"time"} if lasts else asked[degree]
    if degree in asked:
        return Expected.MEASURE, asked[degree]
    return Expected.MANNER, set()


def _kind(words: list[str], start: int | None, phrase: list[str], expected: Expected) -> Kind:
    lists = english()
    opener = "" if start is None else words[start]
    if opener == "why" or (words and words[0] in lists.auxiliaries):
        return Kind.EVIDENCE
    if opener == "what" and {"happened", "happens"}.intersection(words[:2]):
        return Kind.EVIDENCE
    if expected == Expected.MANNER and not {"die", "say"}.intersection(words):
        return Kind.EVIDENCE
    if expected in (Expected.COUNT, Expected.MEASURE, Expected.DATE):
        return Kind.FACTOID
    is_plural = bool(phrase) and lists.is_plural(phrase[-1])
    is_one = start is not None and words[start + 1 : start + 2] in (["is"], ["was"], ["s"])
    return Kind.LIST if opener == "list" or (is_plural and not is_one) else Kind.FACTOID
