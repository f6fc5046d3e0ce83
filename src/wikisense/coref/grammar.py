"""English closed-class words, and the one-letter symbols in which a sentence is written.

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

from wikisense.text.lang.en import singular

# What a mention stands for. THING is anything else that is known not to be a person.
UNKNOWN, PERSON, GROUP, PLACE, THING = range(5)
SORT_OF_LABEL = {"PER": PERSON, "ORG": GROUP, "LOC": PLACE, "MISC": THING}
MALE, FEMALE = 1.0, -1.0

HE, SHE, IT, THEY, SPEAKER, SPEAKERS, HEARER = range(1, 8)

# With these, a phrase picks out something new.
CONTRASTS = frozenset(("other", "next", "following", "first", "second", "third", "last", "same"))

# Symbols, as the table of mentions holds them.
AND, OF = b"&F"
# After a noun, these begin to say which one is meant: "the city which", "the plan to".
RESTRICTING = list(b'"WtE')

NOMINATIVE, ACCUSATIVE, GENITIVE, REFLEXIVE = range(4)


class Pronoun(NamedTuple):
    family: int
    case: int


class Grammar(NamedTuple):
    symbols: dict[str, str]
    pronouns: dict[str, Pronoun]
    words: dict[str, frozenset[str]]
    sorts: dict[str, int]  # of singular nouns
    genders: dict[str, float]  # of singular nouns
    given_names: dict[str, float]
    kinds: dict[str, int]  # the sorts of more nouns, which do not decide the sort of a name
    covered: dict[str, frozenset[str]]  # the kinds of thing that a noun can stand for


@functools.cache
def grammar() -> Grammar:
    data = _read("wikisense.coref", "data/english.toml")
    symbols = {word: symbol for symbol, words in data["classes"].items() for word in words.split()}
    pronouns: dict[str, Pronoun] = {}
    for family, forms in enumerate(data["pronouns"].values(), HE):
        for case, words in enumerate(forms):
            pronouns |= dict.fromkeys(words.split(), Pronoun(family, case))
    symbols |= {word: "O" if case == GENITIVE else "P" for word, (_, case) in pronouns.items()}
    people = dict.fromkeys(" ".join(data["people"].values()).split(), PERSON)
    return Grammar(
        symbols,
        pronouns,
        {name: frozenset(words.split()) for name, words in data["words"].items()},
        _sorts_in_type_rules() | people,
        _genders(data["people"]),
        _genders(data["given_names"]),
        _sorts_of_kinds(data["kinds"]),
        _covered(row for rows in data["kinds"].values() for row in rows.items()),
    )


def sort_of_name(words: Sequence[str]) -> int:
    """What its head says that a name is: a place for "Bay of Fundy", nothing for "Mary Hill"."""
    english, head = grammar(), head_of_name(words)
    is_personal = words[0] in english.given_names or english.sorts.get(words[0]) == PERSON
    if len(words) < 2 or (is_personal and head in english.words["surnames"]):
        return UNKNOWN
    return english.sorts.get(head, UNKNOWN)


def head_of_name(words: Sequence[str]) -> str:
    return singular(words[words.index("of", 1) - 1] if "of" in words[1:] else words[-1])


def _read(package: str, path: str) -> dict[str, Any]:
    return tomllib.loads((resources.files(package) / path).read_text("utf-8"))


def _genders(lists: dict[str, str]) -> dict[str, float]:
    return dict.fromkeys(lists["male"].split(), MALE) | dict.fromkeys(
        lists["female"].split(), FEMALE
    )


def _sorts_of_kinds(tables: dict[str, dict[str, str]]) -> dict[str, int]:
    sorts = {"person": PERSON, "group": GROUP, "place": PLACE, "thing": THING}
    return {
        noun: sorts[name]
        for name, rows in tables.items()
        for row in rows.items()
        for noun in " ".join(row).split()
    }


def _covered(rows: Iterable[tuple[str, str]]) -> dict[str, frozenset[str]]:
    covered: dict[str, frozenset[str]] = {}
    for wide, narrow in rows:
        for noun in wide.split():
            covered[noun] = covered.get(noun, frozenset()).union(wide.split(), narrow.split())
    return covered


def _sorts_in_type_rules() -> dict[str, int]:
    """The head of each kind of page that the rules for entity types name."""
    rules = _read("wikisense.ner", "data/en.toml")
    lists = [(rules["labels"][label]["categories"], s) for label, s in SORT_OF_LABEL.items()]
    lists += [(rules["labels"][label]["kinds"], SORT_OF_LABEL[label]) for label in ("PER", "ORG")]
    lists.append((rules["language"]["personal_titles"], PERSON))
    sorts: dict[str, int] = {}
    for listed, sort in lists:
        for head in re.findall(r"(\w+)\s*(?:,|$)", listed.lower()):
            sorts.setdefault(singular(head), sort)
    # These mark a person's page, but are not words for one.
    return {noun: sort for noun, sort in sorts.items() if noun not in _NOT_KINDS}


_NOT_KINDS = frozenset(("biography", "born", "mythology", "royalty", "am", "fm", "broadcast"))
