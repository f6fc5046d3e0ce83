"""English closed-class words, and the one-letter part-of-speech tags that patterns match.

    D the        T this      A a, some    P pronoun   O his, their  Q something, there
    N noun       M name      J adjective  # number    Y date        S the possessive 's
    V verb       E -ed form  G -ing form  X be        H auxiliary   R adverb
    I in, with   F of        B by         t to        & and, or     C that, when   W who, which

Until context decides, `n` is likelier a noun than a verb, `v` the reverse, and `z` ends in -s.
Punctuation is one of `,;()"`, and `.` starts a sentence.
"""

import functools
import re
import tomllib
from collections.abc import Iterable, Sequence
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import Array, Bools
from wikisense.text.lang import en
from wikisense.text.lang.en import singular

# Semantic classes. THING is anything else that is known not to be a person.
UNKNOWN, PERSON, GROUP, PLACE, THING = range(5)
CLASS_OF_LABEL = {"PER": PERSON, "ORG": GROUP, "LOC": PLACE, "MISC": THING}
MALE, FEMALE = 1.0, -1.0

HE, SHE, IT, THEY, SPEAKER, SPEAKERS, HEARER = range(1, 8)

# With these, a phrase picks out something new.
CONTRASTS = frozenset(("other", "next", "following", "first", "second", "third", "last", "same"))

# POS tags, as the table of mentions holds them.
AND, OF = b"&F"
# After a noun, these begin to say which one is meant: "the city which", "the plan to".
RESTRICTING = b'"WtE'

NOMINATIVE, ACCUSATIVE, GENITIVE, REFLEXIVE = range(4)

# A word in two classes takes the later tag.
_CLOSED_CLASSES = {
    "A": en.ARTICLES | en.QUANTIFIERS,
    "D": {"the"},
    "T": en.DEMONSTRATIVES,
    "I": en.PREPOSITIONS,
    "B": {"by"},
    "F": {"of"},
    "t": {"to"},
    "&": en.COORDINATORS,
    "C": en.SUBORDINATORS,
    "W": en.RELATIVE_PRONOUNS,
    "X": en.FORMS_OF_BE,
    "H": en.AUXILIARIES,
    "R": en.LIGHT_ADVERBS,
    "Q": en.INDEFINITE_PRONOUNS,
    "V": en.IRREGULAR_PASTS,
}


class Pronoun(NamedTuple):
    family: int  # HE, SHE, IT, THEY, SPEAKER (I), SPEAKERS (we) or HEARER (you)
    case: int


class Grammar(NamedTuple):
    """The word lists of data/english.toml and text/lang/en. All words are in lower case."""

    closed_class: dict[str, str]  # the POS tag of each listed word
    pronouns: dict[str, Pronoun]
    words: dict[str, frozenset[str]]
    classes: dict[str, int]  # the semantic class of singular nouns
    genders: dict[str, float]  # of singular nouns
    given_names: dict[str, float]
    kinds: dict[str, int]  # the classes of more nouns, which do not decide the class of a name
    hyponyms: dict[str, frozenset[str]]  # the kinds of thing that a noun can stand for


@functools.cache
def grammar() -> Grammar:
    data = _read("wikisense.coref", "data/english.toml")
    tags = {word: tag for tag, words in _CLOSED_CLASSES.items() for word in words}
    tags |= {word: tag for tag, words in data["classes"].items() for word in words.split()}
    pronouns: dict[str, Pronoun] = {}
    for family, forms in enumerate(data["pronouns"].values(), HE):
        for case, words in enumerate(forms):
            pronouns |= dict.fromkeys(words.split(), Pronoun(family, case))
    tags |= {word: "O" if case == GENITIVE else "P" for word, (_, case) in pronouns.items()}
    people = dict.fromkeys(" ".join(data["people"].values()).split(), PERSON)
    return Grammar(
        tags,
        pronouns,
        {name: frozenset(words.split()) for name, words in data["words"].items()}
        | {"clitics": en.CLITICS, "particles": en.NAME_PARTICLES},
        _classes_in_type_rules() | people,
        _genders(data["people"]),
        _genders(data["given_names"]),
        _classes_of_kinds(data["kinds"]),
        _hyponyms(row for rows in data["kinds"].values() for row in rows.items()),
    )


def are_among(tags: Array, listed: bytes) -> Bools:
    """`np.isin` for tags, at a tenth of its fixed cost."""
    return _table_of(listed).take(tags)


@functools.cache
def _table_of(listed: bytes) -> Bools:
    return np.isin(np.arange(256), list(listed))


def class_of_name(words: Sequence[str]) -> int:
    """The semantic class of a name's head: PLACE for "Bay of Fundy", UNKNOWN for "Mary Hill"."""
    english, head = grammar(), head_of_name(words)
    is_personal = words[0] in english.given_names or english.classes.get(words[0]) == PERSON
    if len(words) < 2 or (is_personal and head in english.words["surnames"]):
        return UNKNOWN
    return english.classes.get(head, UNKNOWN)


def head_of_name(words: Sequence[str]) -> str:
    return singular(words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1])


def _read(package: str, path: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(package) / path).read_text("utf-8"))


def _genders(lists: dict[str, str]) -> dict[str, float]:
    return dict.fromkeys(lists["male"].split(), MALE) | dict.fromkeys(
        lists["female"].split(), FEMALE
    )


def _classes_of_kinds(tables: dict[str, dict[str, str]]) -> dict[str, int]:
    classes = {"person": PERSON, "group": GROUP, "place": PLACE, "thing": THING}
    return {
        noun: classes[name]
        for name, rows in tables.items()
        for row in rows.items()
        for noun in " ".join(row).split()
    }


def _hyponyms(rows: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    hyponyms: dict[str, frozenset[str]] = {}
    for wide, narrow in rows:
        for noun in wide.split():
            hyponyms[noun] = hyponyms.get(noun, frozenset()).union(wide.split(), narrow.split())
    return hyponyms


def _classes_in_type_rules() -> dict[str, int]:
    """The head of each kind of page that the rules for entity types name."""
    rules = _read("wikisense.ner", "data/en.toml")
    lists = [(rules["labels"][label]["categories"], s) for label, s in CLASS_OF_LABEL.items()]
    lists += [(rules["labels"][label]["kinds"], CLASS_OF_LABEL[label]) for label in ("PER", "ORG")]
    lists.append((rules["language"]["personal_titles"], PERSON))
    classes: dict[str, int] = {}
    for listed, semantic_class in lists:
        for head in re.findall(r"(\w+)\s*(?:,|$)", listed.lower()):
            classes.setdefault(singular(head), semantic_class)
    # These mark a person's page, but are not words for one.
    return {
        noun: semantic_class for noun, semantic_class in classes.items() if noun not in _NOT_KINDS
    }


_NOT_KINDS = frozenset(("biography", "born", "mythology", "royalty", "am", "fm", "broadcast"))
