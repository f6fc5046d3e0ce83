"""What a knowledge base knows of names and words, looked up for many words at once."""

import json
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Array, Bools, offsets_of
from wikisense._core.strings import Strings, StringTable
from wikisense.ner.rules import Rules
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.quantities import Quantities
from wikisense.ner.tagger.truecasing import casings_of, truecased
from wikisense.ner.words import (
    CAPITALISED,
    DASH,
    HYPHEN,
    SMALL,
    UNCASED,
    ShapedWords,
    hashes_of,
    words_of,
)
from wikisense.store.generation import Store
from wikisense.store.types import CERTAIN, COMMON, TypedNames, WordCounts, gazetteers
from wikisense.text.lang import en, is_english
from wikisense.text.phrases import PhraseNumbering, find_phrases

# Why a word that is no name may have a capital: as "Dr" does, or as "May" does.
PERSONAL_TITLE, PLAIN_WORD = 1, 2
# A word is a personal title if this many links follow it, and this share of them are to people.
_FEWEST_BEARERS, _BEARER_SHARE = 3, 0.7
_FUNCTION_WORD_USES, _WELL_ATTESTED = 5000, 10


class GazetteerMatches(NamedTuple):
    """The gazetteer's names in some texts, overlapping ones too, the longest first."""

    names: WordSpans
    phrases: Array
    purities: Array
    supports: Array

    def where(self, chosen: Array) -> "GazetteerMatches":
        return GazetteerMatches(self.names.where(chosen), *(column[chosen] for column in self[1:]))


class LookedUp(NamedTuple):
    """Sentences, with all that the lexicon says of their words."""

    words: ShapedWords  # with their case restored, where the sentence's own tells nothing
    casings: U8  # of each sentence, as it was written
    matches: GazetteerMatches
    counts: WordCounts
    entries: I32  # each word's row in `counts`, or ABSENT
    roles: I32
    own_codes: U8  # in training, the code of the name that each word is part of; else 0


class NameLexicon:
    """The gazetteer, the counts of words and the rules of a knowledge base."""

    def __init__(self, store: Store) -> None:
        part = store.part("types")
        self.store = store
        self.rules = Rules(**json.loads(part.array("rules").tobytes()))
        self.vocabulary = part.columns("words", StringTable)
        self.counts = part.columns("word_counts", WordCounts)
        self._gazetteers = gazetteers(store)

    @cached_property
    def quantities(self) -> Quantities:
        return Quantities(self.rules.quantities)

    def look_up(self, words: ShapedWords) -> LookedUp:
        """Everything that the tagger's features need. Each text of `words` is a sentence."""
        entries = self.vocabulary.find_all(words.folded)
        casings = casings_of(words, entries, self.counts.cases)
        if casings.any():
            in_name = self._in_sure_names(words, np.repeat(casings > 0, np.diff(words.bounds)))
            words = truecased(words, casings, entries, self.counts.cases, in_name)
        roles, unnamed = self.roles(words, entries), np.zeros(words.size, np.uint8)
        matches = self.spot(words)
        # "The Senate" may be a little-known title, but mostly its "The" only opens the sentence.
        firsts = matches.names.firsts
        is_chance = words.firsts[firsts] & self.are_function_words(entries[firsts])
        if is_chance.any():
            matches = matches.where(~is_chance | (matches.supports >= _WELL_ATTESTED))
        return LookedUp(words, casings, matches, self.counts, entries, roles, unnamed)

    def spot(self, words: ShapedWords) -> GazetteerMatches:
        """Names that start as names do, and that no comma or bracket parts."""
        return self._spot(words, words.shapes > SMALL)

    def _spot(self, words: ShapedWords, may_start: Bools) -> GazetteerMatches:
        breaks = offsets_of(~words.joined & ((words.before != DASH) | words.firsts))
        may_end = may_start | (words.before == HYPHEN) | (not self.rules.language["title_case"])
        letters = offsets_of((words.shapes >= UNCASED) | (words.shapes == SMALL) & may_start)
        found = []
        for number, (slots, typed) in enumerate(self._gazetteers):
            phrases, firsts, lengths, _ = find_phrases(slots, words.hashed)
            starts_well = may_start[firsts]
            phrases, firsts = phrases[starts_well], firsts[starts_well]
            ends = firsts + lengths[starts_well]
            fits = may_end[ends - 1] & (breaks[ends] == breaks[firsts + 1])
            fits &= (letters[ends] > letters[firsts]) & (typed.supports[phrases] > 0)
            known = TypedNames(*(column[phrases[fits]] for column in typed))
            found.append(
                (firsts[fits], ends[fits], *known, 2 * phrases[fits].astype(np.int64) + number)
            )
        columns = found[0] if len(found) == 1 else map(np.concatenate, zip(*found, strict=True))
        firsts, ends, codes, purities, supports, phrases = columns
        names = WordSpans(*(column.astype(np.int64) for column in (firsts, ends, codes)))
        return GazetteerMatches(names, phrases, purities, supports).where(names.longest_first())

    def _in_sure_names(self, words: ShapedWords, chosen: Bools) -> Bools:
        """Whether each chosen word is in a well-known name of several words that is no work's."""
        found = self._spot(words, chosen)
        firsts, ends, codes = found.names
        is_sure = (codes != COMMON) & (codes != self.rules.code("MISC")) & (ends - firsts > 1)
        is_sure &= (found.purities > 0.6 * CERTAIN) & (found.supports >= 2)
        in_name: Bools = found.names.where(is_sure).owners(words.size) != ABSENT
        return in_name

    def word_counts(self, entries: I32) -> WordCounts:
        """The rows of these entries of the vocabulary; zeros for ABSENT."""
        return WordCounts(*(table[entries] * (entries != ABSENT)[:, None] for table in self.counts))

    def are_function_words(self, entries: I32) -> Bools:
        """Whether each word is very common, and nearly always in lower case."""
        small, capital = self.counts.cases[entries].T
        are: Bools = (small > np.maximum(6.0 * capital, _FUNCTION_WORD_USES)) & (entries != ABSENT)
        return are

    def plain_openers(self, text: LookedUp) -> list[int]:
        """The pronouns, interjections and greetings that open a sentence and start no name.

        A wiki has "My" and "Hello" mostly in the titles of works, so its counts cannot tell.
        """
        words = text.words
        firsts = np.flatnonzero(words.firsts & (words.shapes == CAPITALISED))
        return [
            first
            for first, word in zip(firsts.tolist(), words.hashes[firsts].tolist(), strict=True)
            if word in self._is_greeting and not _starts_name(text, first, self._is_greeting[word])
        ]

    @cached_property
    def _is_greeting(self) -> dict[int, bool]:
        """By the hash of each word that `plain_openers` looks for."""
        if not is_english(self.store.site.lang):
            return {}
        listed = sorted(en.PERSONAL_PRONOUNS | en.INTERJECTIONS | en.GREETINGS)
        hashes = hashes_of(listed, self.store.alphabet).tolist()
        return {key: word in en.GREETINGS for key, word in zip(hashes, listed, strict=True)}

    def _are_titles(self, entries: Array) -> Bools:
        """Whether the wiki puts each word before people's names, as it does "Judge" and "coach"."""
        person = self.rules.code("PER")
        links, cases = self.counts.before_links[entries], self.counts.cases[entries]
        bearers = links[:, person] * (person != ABSENT) * (entries != ABSENT)
        # A name may stand before a link too, but it is never in lower case, and is in many titles.
        in_titles = self.counts.in_titles[entries].sum(axis=1)
        is_word = (cases[:, 0] > 0.1 * cases[:, 1]) | (in_titles < 2.0 * bearers)
        are: Bools = (bearers >= _FEWEST_BEARERS) & (bearers >= _BEARER_SHARE * links.sum(axis=1))
        are_titles: Bools = are & is_word & cases.any(axis=1)
        return are_titles

    def roles(self, words: ShapedWords, entries: I32) -> I32:
        """PERSONAL_TITLE or PLAIN_WORD for each capitalised word that is one; else 0."""
        slots, of_phrases = self._listed
        phrases, firsts, lengths, _ = find_phrases(slots, words.hashed)
        roles = np.zeros(words.size, np.int32)
        for place in range(lengths.max(initial=0)):
            roles[(firsts + place)[lengths > place]] |= of_phrases[phrases[lengths > place]]
        roles[self._is_title[entries]] |= PERSONAL_TITLE
        roles *= words.capitals
        return roles

    @cached_property
    def legal_forms(self) -> I64:
        """Hashes of the rules' endings for firms that are short and no common words, as "Ltd"."""
        lists = self.rules.labels.get("ORG", {})
        # One that also starts names, as "FC" does, may follow a comma in a list.
        endings = sorted({*lists.get("title_endings", [])} - {*lists.get("title_starts", [])})
        short = [ending for ending in endings if len(ending) <= 4 and ending.isalpha()]
        words = words_of(Strings.from_texts(short), self.store.alphabet)
        small, capital = self.word_counts(self.vocabulary.find_all(words.folded)).cases.T
        hashes: I64 = words.hashes[small <= 0.05 * capital]
        return hashes

    @cached_property
    def _is_title(self) -> Bools:
        """For each entry, and last for ABSENT."""
        is_title = np.zeros(len(self.counts.cases) + 1, np.bool_)
        is_title[self.title_entries] = True
        return is_title

    @cached_property
    def title_entries(self) -> I64:
        often = self.counts.before_links[:, self.rules.code("PER")] >= _FEWEST_BEARERS
        entries = np.flatnonzero(often)
        return entries[self._are_titles(entries)]

    @cached_property
    def _listed(self) -> tuple[I64, I32]:
        language, quantities = self.rules.language, self.rules.quantities
        titles = language["personal_titles"]
        listed = [
            *titles,
            *language["capitalised_words"],
            *quantities["months"],
            *quantities["weekdays"],
        ]
        words = words_of(Strings.from_texts(listed), self.store.alphabet)
        table = PhraseNumbering(words.size)
        numbers, roles = table.add(words.hashed), np.full(len(listed) + 1, PLAIN_WORD, np.int32)
        roles[numbers[: len(titles)]] = PERSONAL_TITLE
        return table.slots, roles


def _starts_name(text: LookedUp, first: int, is_greeting: bool) -> bool:
    """Whether an opening word may start a name: "He Ping", "Hello Kitty is", not "Dear John,"."""
    words, names = text.words, text.matches.names

    def runs_on_to(word: int) -> bool:
        return word < words.size and bool(words.joints[word])

    if not is_greeting:
        return runs_on_to(first + 1) and bool(words.shapes[first + 1] >= CAPITALISED)
    ends = names.ends[names.firsts == first].tolist()
    return any(end > first + 1 and runs_on_to(end) for end in ends)
