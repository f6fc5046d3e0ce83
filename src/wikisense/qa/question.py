"""Works out what a question asks for: its kind, the type of its answer, and its key words."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import Bools
from wikisense.qa.english import english, stemmed
from wikisense.store.generation import Store
from wikisense.text.alphabet import CAPITAL
from wikisense.text.doc import Doc, Docs
from wikisense.text.lang.en import ARTICLES, NAME_PARTICLES, PREPOSITIONS, is_plural, singular

_ASKING = frozenset({"who", "whom", "whose", "what", "which", "when", "where", "why", "how"})
_BE = frozenset({"is", "are", "was", "were", "s"})
_ORDERS = frozenset({"name", "list", "give", "enumerate"})
_QUALIFIERS = frozenset({"not", "t", "no", "never", "without", "before", "after", "until"})
_ALSO_NAMES = frozenset({"us", "who", "may", "will", "don", "it"})
# "What colour hair ..." asks for a colour.
_QUALITIES = frozenset({"color", "colour", "flavor", "flavour", "shape", "size"})
_PREAMBLE = re.compile(
    r"\W*(?:please,? )?(?:(?:can|could|would) you (?:please )?)?"
    r"(?:(?:tell me|do you know|i (?:want|would like) to know),? (?=wh|how))?",
    re.I,
)
_RANK = re.compile(r"first|last|(?!forest|contest|protest|harvest|interest|\w*west)\w{3,}est")
_NAME = re.compile(
    rf"\b[A-ZÀ-Þ]\w*(?:(?: (?:{'|'.join(sorted(NAME_PARTICLES))}))*\.? [A-ZÀ-Þ]\w*)*"
)
_PASSING = re.compile(r"\bpass(?:ed)? away\b")
_CONTRACTED = re.compile(r"^(what|who|where|when)s\b", re.I)
_IN_GENERAL = re.compile(r" (?:(?:all )?about|(?:best |most )?(?:known|famous) for)$", re.I)
_DEFINITION = re.compile(
    r"(?:(?:what|who)(?: is| are| was| were|'s)(?: meant by| the (?:meaning|definition) of)?"
    r"|define|describe|explain|tell me about|(?:meaning|definition) of) (?P<subject>.+)"
    r"|what does (?:the (?:word|term) )?(?P<term>.+) mean",
    re.I,
)


class QuestionKind(StrEnum):
    FACTOID = "factoid"
    LIST = "list"
    DEFINITION = "definition"
    EVIDENCE = "evidence"  # yes or no, and why: no short phrase answers these


class AnswerType(StrEnum):
    PERSON = "person"
    PLACE = "place"
    DATE = "date"
    COUNT = "count"
    MEASURE = "measure"
    MEMBER = "member"  # of the class that the question names: "What river ..."
    NAME = "name"  # what something is called
    MANNER = "manner"
    THING = "thing"


NUMERIC = (AnswerType.DATE, AnswerType.COUNT, AnswerType.MEASURE)


class Keyword(NamedTuple):
    word: str
    stem: str
    is_name: bool
    is_light: bool


@dataclass(frozen=True)
class Question:
    """An analysed question. Its text is normalised, and has no preamble such as "Tell me"."""

    text: str
    words: list[str]  # in lower case
    stems: list[str]
    keywords: list[Keyword]
    kind: QuestionKind
    answer_type: AnswerType
    focus: str  # the stem of the noun that names the answer's class, or ""
    dimensions: set[str]  # of a measure
    subject: str  # what it may ask to have defined, or ""
    role: list[str]  # "first man" in "Who was the first man on ...", or none
    shortened: list[str]  # names such as "U.S.", which its text has in full

    @property
    def singular_focus(self) -> list[str]:
        """The stem of the focus's singular, which differs for "children" and "women"."""
        return stemmed(singular(k.word) for k in self.keywords if k.stem == self.focus)

    @cached_property
    def nouns(self) -> set[str]:
        """The stems that name the asked class: a film is a movie, and a novel is a work."""
        lexicon = english()
        if self.focus == "work":
            return set(lexicon.works)
        if self.focus in lexicon.akin("work"):
            return {self.focus}
        return {self.focus, *self.singular_focus} | (lexicon.akin(self.focus) - lexicon.making)

    def is_subclass(self, name: str) -> bool:
        """Whether a name is of a kind of what is asked for, as "double planet" is of planets."""
        *before, last = name.split() or [""]
        if not last.islower() or (
            before and english().is_nationality(before[-1]) and last[-1] != "s"
        ):
            return False
        return stemmed([last])[0] in self.nouns

    @cached_property
    def rank(self) -> str:
        """The stem of the role's superlative or ordinal, or ""."""
        ranks = [word for word in self.role[:-1] if _RANK.fullmatch(word)]
        return stemmed(ranks)[0] if len(ranks) == 1 else ""

    @property
    def size(self) -> int | None:
        """How many items it asks for, as in "the seven continents"."""
        # Only at the phrase's start: "Apollo 11 astronauts" are not eleven.
        opening = ARTICLES | _ASKING | _BE | _ORDERS | {"me", "all"}
        first = next((word for word in self.words if word not in opening), "")
        return _size(first)

    @cached_property
    def content(self) -> frozenset[str]:
        """The stems that an answer's source must account for."""
        return frozenset(keyword.stem for keyword in self.keywords if not keyword.is_light)

    @cached_property
    def verbs(self) -> Bools:
        """For each keyword, whether it seems to be the question's verb."""
        is_verb = np.array([english().is_past(keyword.word) for keyword in self.keywords])
        is_verb[-1] |= not {"did", "does", "do"}.isdisjoint(self.words) and self.words[-1] != "have"
        is_verb[[keyword.is_name for keyword in self.keywords]] = False
        return is_verb

    @cached_property
    def names(self) -> list[str]:
        """Its runs of capitalised words, such as "Elizabeth I"; none if case tells nothing."""
        is_cased = any(keyword.is_name for keyword in self.keywords)
        return _NAME.findall(self.text, 1) if is_cased else []

    @cached_property
    def is_name(self) -> Bools:
        """For each keyword, whether it has a capital."""
        return np.array([keyword.is_name for keyword in self.keywords])

    @cached_property
    def is_focus(self) -> Bools:
        return np.array([keyword.stem == self.focus for keyword in self.keywords])

    @cached_property
    def is_relation(self) -> Bools:
        """For each keyword, whether it says what is asked about the names, as a verb or role does.

        The class in "Which river ...?" does not, since the answer itself stands for it.
        """
        is_class = self.is_focus & (not self.role and self.answer_type != AnswerType.COUNT)
        return ~(self.is_name | is_class | [keyword.is_light for keyword in self.keywords])

    @property
    def query(self) -> str:
        """The words to search for."""
        words = [keyword.word for keyword in self.keywords if not keyword.is_light]
        return " ".join(words + self.shortened) or self.text

    @property
    def may_ask_members(self) -> bool:
        """Whether a plural subject asks for a list rather than a definition.

        "What are the noble gases?" does. "What are noble gases?" and "Who were the Goths?" do not.
        """
        if self.kind != QuestionKind.LIST or not self.subject.lower().startswith("the "):
            return False
        _, *words = self.subject.split()
        if self.words[0] == "who":
            return any(word.islower() for word in words)
        return len(words) > 1 or words[0].islower()

    @property
    def asks_holder(self) -> bool:
        """Whether it asks who has a role now, as "Who is the king of Spain?" does."""
        return self.words[:3] == ["who", "is", "the"] and not self.rank and "of" in self.words

    @property
    def is_bare(self) -> bool:
        """Whether it is only a name or keywords, as typed into a search box."""
        return not self.subject and _ASKING.isdisjoint(self.words)

    @property
    def is_qualified(self) -> bool:
        """Whether a function word changes what is asked, so that keywords alone would mislead."""
        return not _QUALIFIERS.isdisjoint(self.words)


def analyse(text: str, store: Store) -> Question:
    text = _CONTRACTED.sub(r"\1 is", " ".join(Doc(text, store).text.split()))
    text, shortened = _spelt_out(_PASSING.sub("die", text))
    text = _PREAMBLE.sub("", text, count=1) if text[:1].isalpha() else text
    tokens = Docs([text], store).tokens
    words = tokens.words.texts()
    is_capital = (tokens.flags & CAPITAL > 0) & (np.arange(len(words)) > 0)
    if is_capital.sum() >= max(len(words) - 1, 2):  # in capitals, or in title case
        is_capital[:] = False
    # "Leonardo da Vinci" is one name.
    is_particle = np.array([word in NAME_PARTICLES for word in words], np.bool_)
    is_capital |= is_particle & np.roll(is_capital, -1)
    capitals, stems = is_capital.tolist(), stemmed(words)
    asking = next((at for at, word in enumerate(words) if word in _ASKING), None)
    is_order = not _ORDERS.isdisjoint(words[:1])
    if asking is not None and words[asking] in ("when", "where") and asking == 0:
        # "When it rains, what forms?"
        later = re.search(r", (what|who|which|how)\b", text, re.I)
        asking = words.index(later[1].lower()) if later else 0
    start = 0 if is_order else asking
    phrase = _class_phrase(words, capitals, start)
    answer_type, dimensions = _answer_type(words, start, phrase)
    defined = _DEFINITION.fullmatch(_IN_GENERAL.sub("", text.rstrip("?!. ")))
    kind = _kind(words, start, phrase, answer_type)
    is_role = kind == QuestionKind.FACTOID and _is_role(words, start, phrase)
    keywords = _keywords(words, stems, capitals, phrase)
    if kind == QuestionKind.LIST and is_order and words[1:2] and _size(words[1]):
        # "Name three rivers" says how many, where "the seven seas" says which.
        keywords = [keyword for keyword in keywords if keyword.word != words[1]]
    return Question(
        text,
        words,
        stems,
        keywords,
        kind,
        answer_type,
        stemmed(phrase[-1:])[0] if phrase else "",
        dimensions,
        (defined["subject"] or defined["term"]) if defined else "",
        phrase if is_role else [],
        shortened,
    )


def _spelt_out(text: str) -> tuple[str, list[str]]:
    """The text with "United States" for "U.S." and the like, and what was replaced."""
    shortened = []
    for name, short in english().short_names.items():
        shortened += short.asked.findall(text)
        text = short.asked.sub(name, text)
    return text, shortened


def _size(word: str) -> int | None:
    return int(word) if word.isdecimal() and len(word) < 3 else english().spelt_numbers.get(word)


def _is_role(words: list[str], start: int | None, phrase: list[str]) -> bool:
    """As in "What is the capital of ...", or just "capital of ..."."""
    if start is None:
        return words[: len(phrase) + 1] == [*phrase, "of"]
    rest = words[start + 1 :]
    return bool(phrase) and rest[0] in _BE and rest[1 : 2 + len(phrase)] == ["the", *phrase]


def _keywords(
    words: list[str], stems: list[str], capitals: list[bool], phrase: list[str]
) -> list[Keyword]:
    lexicon, found = english(), dict[str, Keyword]()
    dating = lexicon.date_nouns.intersection(() if "many" in words else phrase)
    for at, (word, stem, is_capital) in enumerate(zip(words, stems, capitals, strict=True)):
        if word not in lexicon.stop_words or (is_capital and word in _ALSO_NAMES):
            is_degree = words[at - 1 : at] == ["how"] or word in dating
            is_light = not is_capital and (word in lexicon.light_words or is_degree)
            found.setdefault(stem, Keyword(word, stem, is_capital, is_light))
    return list(found.values())


def _class_phrase(words: list[str], capitals: list[bool], start: int | None) -> list[str]:
    """The noun phrase that says what is asked for: "rock band" in "What rock band sang ..."."""
    lexicon, at = english(), 0 if start is None else start + 1
    opener = "" if start is None else words[start]
    if opener == "how":
        return _noun_phrase(words, at + 1, True) if words[at : at + 1] == ["many"] else []
    if opener in ("when", "where", "why", "whose", "whom"):
        return []
    is_subject = opener in ("what", "which")
    if at < len(words) and words[at] in _BE:
        at, is_subject = at + 1, False
        at += words[at : at + 1] == ["another"]
        if _is_passive(words, capitals) or any(map(lexicon.is_past, words[at : at + 1])):
            return []
    elif opener == "who" or (at < len(words) and words[at] in lexicon.auxiliaries):
        return []
    skipped = ARTICLES | lexicon.numbers | {"of", "all", "me", "some", "other"}
    while at < len(words) and (
        words[at] in skipped
        or words[at].isdecimal()
        or (words[at] in lexicon.classifiers and words[at + 1 : at + 2] == ["of"])
    ):
        at += 1
    if words[at : at + 2] == ["part", "of"]:
        return []
    phrase = _noun_phrase(words, at, is_subject)
    if phrase[-2:] == ["capital", "city"] or (
        phrase[:1] and phrase[0] in _QUALITIES and is_subject
    ):
        return phrase[:-1] if phrase[-1] == "city" else phrase[:1]
    # "What is Africa's largest country?", but "What singer's first album ..."
    while words[at + len(phrase) : at + len(phrase) + 1] == ["s"]:
        if is_subject and phrase and not capitals[at + len(phrase) - 1]:
            break
        at += len(phrase) + 1
        phrase = _noun_phrase(words, at, is_subject)
    return phrase


def _is_passive(words: list[str], capitals: list[bool]) -> bool:
    """As in "What is tequila made from?", where the noun is not the answer's class."""
    lexicon, last = english(), words[-1]
    is_stranded = last in lexicon.stop_words and len(words) > 3 and lexicon.is_past(words[-2])
    return (is_stranded and not capitals[-1]) or _asks_naming(words)


def _asks_naming(words: list[str]) -> bool:
    """As in "What is a young goat called?" and "What was Oslo called before?"."""
    is_passive = words[:1] == ["what"] and not _BE.isdisjoint(words[1:2])
    following = next((b for a, b in pairwise(words) if a == "called"), "")
    return words[-1:] in (["called"], ["named"]) or (is_passive and following in PREPOSITIONS)


def _noun_phrase(words: list[str], start: int, before_verb: bool) -> list[str]:
    lexicon = english()
    inner = lexicon.stop_words - {"most", "us", "only"}
    run = list(takewhile(lambda word: word not in inner, words[start:]))
    while len(run) > 1 and run[-1] in ("most", "only", "first"):
        run.pop()
    following = words[start + len(run) : start + len(run) + 1]
    is_closed = not following or following[0] in lexicon.auxiliaries | {"of", "s"}
    for at in range(1, len(run)):
        is_last = at == len(run) - 1
        if lexicon.is_past(run[at]) and (before_verb or is_last or is_plural(run[at - 1])):
            return run[:at]
        is_adverb = run[at].endswith("ly") or (run[at] == "first" and before_verb)
        if is_adverb and not is_last and lexicon.is_past(run[at + 1]):
            return run[:at]
        if is_plural(run[at - 1]) and run[at].endswith("ing") and not is_last:
            return run[:at]
        if not before_verb:
            continue
        if is_plural(run[at - 1]) and not (is_last and is_closed and following):
            # The plural is a verb if a singular comes before it and an object after it.
            return run[: at - 1] if at > 1 and not _is_modifier(run[at - 2]) else run[:at]
        if is_last and is_plural(run[at]) and not is_closed and not _is_modifier(run[at - 1]):
            return run[:at]
    return run


def _is_modifier(word: str) -> bool:
    return bool(re.search("(?:an|al|ic|ous|ish|ese|est|ern|jor|ing)$", word)) and word != "animal"


def _answer_type(
    words: list[str], start: int | None, phrase: list[str]
) -> tuple[AnswerType, set[str]]:
    lexicon = english()
    opener, second = ("", "") if start is None else [*words, ""][start : start + 2]
    head = phrase[-1] if phrase else ""
    if opener == "how":
        return _answer_type_of_how(words, second)
    if opener in ("who", "whom", "whose", "when", "where"):
        return {"when": AnswerType.DATE, "where": AnswerType.PLACE}.get(
            opener, AnswerType.PERSON
        ), set()
    if head in lexicon.date_nouns and words[2:5] != ["the", "name", "of"]:
        return AnswerType.DATE, set()
    measured = phrase[-2] if head == "point" and len(phrase) > 1 else head
    if measured in lexicon.asked_dimensions and measured not in ("money", "area"):
        return AnswerType.MEASURE, lexicon.asked_dimensions[measured]
    if head == "area" and second in _BE:
        return AnswerType.MEASURE, lexicon.asked_dimensions[head]
    if head in lexicon.count_nouns:
        return AnswerType.COUNT, set()
    if head in lexicon.naming_nouns or _asks_naming(words) or "stand" in words:
        return AnswerType.NAME, set()
    if head == "nationality":
        return AnswerType.MEMBER, set()
    by_label = {"PER": AnswerType.PERSON, "LOC": AnswerType.PLACE}
    label = lexicon.labels.get(stemmed([head])[0], "")
    return by_label.get(label, AnswerType.MEMBER if head else AnswerType.THING), set()


def _answer_type_of_how(words: list[str], degree: str) -> tuple[AnswerType, set[str]]:
    asked = english().asked_dimensions
    if degree == "many":
        return AnswerType.COUNT, set()
    if degree == "much":
        return AnswerType.MEASURE, set().union(*(asked.get(word, ()) for word in words))
    if degree == "long":
        lasts = not _BE.intersection(words)
        return AnswerType.MEASURE, {"time"} if lasts else asked[degree]
    if degree in asked:
        return AnswerType.MEASURE, asked[degree]
    return AnswerType.MANNER, set()


def _kind(
    words: list[str], start: int | None, phrase: list[str], answer_type: AnswerType
) -> QuestionKind:
    lexicon = english()
    opener = "" if start is None else words[start]
    if opener == "why" or (words and words[0] in lexicon.auxiliaries):
        return QuestionKind.EVIDENCE
    if opener == "what" and {"happened", "happens"}.intersection(words[:2]):
        return QuestionKind.EVIDENCE
    if answer_type == AnswerType.MANNER and not {"die", "say"}.intersection(words):
        return QuestionKind.EVIDENCE
    if answer_type in NUMERIC:
        return QuestionKind.FACTOID
    has_plural_verb = start is not None and words[start + 1 : start + 2] in (["are"], ["were"])
    head = phrase[-1] if phrase else ""
    is_many = is_plural(head) or (has_plural_verb and head.endswith("s"))
    is_one = start is not None and words[start + 1 : start + 2] in (["is"], ["was"], ["s"])
    return (
        QuestionKind.LIST if opener == "list" or (is_many and not is_one) else QuestionKind.FACTOID
    )
