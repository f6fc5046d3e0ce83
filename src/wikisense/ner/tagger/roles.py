"""What a word does in its sentence. Roles are bits, and most come from the rules' lists."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array
from wikisense._core.strings import Strings
from wikisense.ner.rules import Rules
from wikisense.ner.tagger.word_table import WordTable, entry_of
from wikisense.ner.words import ShapedWords, words_of
from wikisense.store.generation import Store
from wikisense.text.lang import en, is_english
from wikisense.text.phrases import PhraseNumbering
from wikisense.text.sentences import sentence_rules

# Why a word that is no name may have a capital: as "Dr" does, or as "May" does.
PERSONAL_TITLE, PLAIN_WORD = 1, 2
CAPITAL_ROLES = PERSONAL_TITLE | PLAIN_WORD
# A wiki has "My" and "Hello" mostly in the titles of works, so its counts cannot tell these.
PRONOUN, GREETING = 4, 8  # an interjection is both
LEGAL_FORM = 16  # such as "Ltd"
ABBREVIATION = 32  # the full stop after it is its own
OPENS_SENTENCE = 64
NO_NAME = 128  # it cannot be in a name, as a word of a web address cannot

# A legal form has at most so many letters, and so many uses in lower case for one with a capital.
_LONGEST_FORM, _MOST_SMALL_USES = 4, 0.05


class ListedPhrases(NamedTuple):
    """A phrase table of all the lists, with each phrase's roles."""

    slots: I64
    roles: I32


def listed_phrases(store: Store, rules: Rules, words: WordTable) -> ListedPhrases:
    language = rules.language
    # Where months are written in lower case, "Julio" is a name.
    calendar = rules.quantities["months"] + rules.quantities["weekdays"]
    sentences = sentence_rules(store.site.lang)
    lists = {
        PERSONAL_TITLE: language["personal_titles"],
        PLAIN_WORD: [*language["capitalised_words"], *filter(str.istitle, calendar)],
        LEGAL_FORM: _legal_forms(rules, words, store.alphabet),
        ABBREVIATION: sentences.words.strings.texts()[: sentences.abbreviation_count],
    }
    if is_english(store.site.lang):
        lists[PRONOUN] = sorted(en.PERSONAL_PRONOUNS | en.INTERJECTIONS)
        lists[GREETING] = sorted(en.GREETINGS | en.INTERJECTIONS)
    phrases = [phrase for listed in lists.values() for phrase in listed]
    tokens = words_of(Strings.from_texts(phrases), store.alphabet)
    table = PhraseNumbering(tokens.size)
    # The spare last place takes phrases without words.
    numbers, roles = table.add(tokens.hashed), np.zeros(len(phrases) + 1, np.int32)
    np.bitwise_or.at(roles, numbers, np.repeat(list(lists), list(map(len, lists.values()))))
    return ListedPhrases(table.slots, roles)


def _legal_forms(rules: Rules, words: WordTable, alphabet: I32) -> list[str]:
    """The rules' endings for firms that are short and no common words."""
    lists = rules.labels.get("ORG", {})
    # One that also starts names, as "FC" does, may follow a comma in a list.
    endings = sorted({*lists.get("title_endings", [])} - {*lists.get("title_starts", [])})
    short = [ending for ending in endings if len(ending) <= _LONGEST_FORM and ending.isalpha()]
    tokens = words_of(Strings.from_texts(short), alphabet)
    with np.errstate(over="ignore"):
        entries = [entry_of(words.keys, word) for word in tokens.nth(tokens.hashes, 0)]
    small, capital = words.counts.cases[entries].T
    return list(compress(short, small <= _MOST_SMALL_USES * capital))


def byte_spans(firsts: Array, ends: Array, words: ShapedWords, roles: I32) -> tuple[I64, I64]:
    """A name takes in the full stop of its last abbreviation, as "U.S." and "Acme Inc." do."""
    lasts = ends - 1
    return words.starts[firsts], words.ends[lasts] + (roles[lasts] & ABBREVIATION > 0)
