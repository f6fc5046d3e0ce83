"""Sentences as tokens with their cue words marked, and as weighted terms."""

import functools
import tomllib
from enum import IntEnum
from importlib import resources
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wikisense._core.arrays import ABSENT, F64, I32, Array, Bools, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings, StringTable
from wikisense.store.generation import Store
from wikisense.text.alphabet import CAPITAL
from wikisense.text.lang import en, is_english, stop_words
from wikisense.text.terms import counted, words_of
from wikisense.text.tokens import tokenise

_VERB_SHARE = 0.5


class Cue(IntEnum):
    """Bits for the lists of `data/cues.toml`."""

    OPENERS = 1 << 0
    PRONOUNS = 1 << 1
    POINTERS = 1 << 2
    ARTICLES = 1 << 3
    PREPOSITIONS = 1 << 4
    JOINERS = 1 << 5
    VERBS = 1 << 6
    ADVERBS = 1 << 7
    RELATIVES = 1 << 8
    NOTABLE = 1 << 9
    AGENTS = 1 << 10
    EXAMPLES = 1 << 11
    REPORTS = 1 << 12
    DEMONSTRATIVES = 1 << 13


# English takes its closed classes from the shared lexicon. The data file adds to them.
_ENGLISH = {
    Cue.PREPOSITIONS: en.PREPOSITIONS,
    Cue.JOINERS: en.COORDINATORS,
    Cue.VERBS: en.FORMS_OF_BE | en.AUXILIARIES | en.IRREGULAR_PASTS,
    Cue.ADVERBS: en.LIGHT_ADVERBS,
    Cue.RELATIVES: en.RELATIVE_PRONOUNS,
    Cue.OPENERS: en.PERSONAL_PRONOUNS | en.DEMONSTRATIVES | en.COORDINATORS,
    Cue.POINTERS: en.DEMONSTRATIVES,
}


class CueLexicon(NamedTuple):
    """One language's cue words and endings. `data/cues.toml` explains each list."""

    words: StringTable
    cues: I32  # the bits of each word, then a 0 for any other word
    plurals: list[str]
    verb_endings: tuple[str, ...]
    verb_proofs: list[str]


@functools.cache
def cue_lexicon(code: str) -> CueLexicon:
    text = (resources.files(__package__) / "data/cues.toml").read_text("utf-8")
    lists = tomllib.loads(text).get("en" if is_english(code) else code.partition("-")[0], {})
    cues: dict[str, int] = {}
    for cue in Cue:
        shared = _ENGLISH.get(cue, ()) if is_english(code) else ()
        for word in [*sorted(shared), *lists.get(cue.name.lower(), "").split()]:
            cues[word] = cues.get(word, 0) | cue
    plurals, endings, proofs = (
        lists.get(name, "").split() for name in ("plurals", "verb_endings", "verb_proofs")
    )
    bits = np.array([*cues.values(), 0], np.int32)
    return CueLexicon(StringTable.of(cues), bits, plurals, tuple(endings), proofs)


class SentenceTokens:
    """The tokens of sentences. The arrays have a value for each token."""

    def __init__(self, store: Store, sentences: Strings) -> None:
        self.store, self.sentences, self.cue_lexicon = (
            store,
            sentences,
            cue_lexicon(store.site.lang),
        )
        self.tokens = tokens = tokenise(sentences, store.alphabet)
        self.owners = rows_of(tokens.bounds)
        self.places = np.arange(len(self.owners)) - tokens.bounds[self.owners]
        self.lengths = np.diff(tokens.bounds)
        self.is_capital = tokens.flags & CAPITAL > 0
        self.is_stop = stop_words(store.site.lang).find_all(tokens.words) != ABSENT
        self.cues = self.cue_lexicon.cues[self.cue_lexicon.words.find_all(tokens.words)]
        bases = sentences.offsets[self.owners]
        self.starts, self.ends = tokens.starts + bases, tokens.ends + bases
        self.is_number = np.isin(sentences.data[self.starts], list(b"0123456789"))
        self.is_year = self.is_number & (tokens.words.lengths == 4)
        self.is_name = self.is_capital & ~self.is_stop
        # The byte after each token: a space, a comma and so on.
        self.marks = sentences.data.take(self.ends, mode="clip")
        self.is_last = self.places == self.lengths[self.owners] - 1
        self.is_spaced = (self.marks == ord(" ")) & ~self.is_last
        self.is_spaced[:-1] &= self.starts[1:] == self.ends[:-1] + 1

    @property
    def is_possessor(self) -> Bools:
        """Whether an apostrophe follows each token."""
        following = self.sentences.data.take(self.ends[:, None] + np.arange(3), mode="clip")
        is_curly = (following == list("’".encode())).all(axis=1)
        return np.asarray((self.marks == ord("'")) | is_curly)

    @property
    def is_inner_name(self) -> Bools:
        """A sentence's first word has its capital whatever it is."""
        return np.asarray(self.is_name & (self.places > 0))

    @property
    def opens_with_preposition(self) -> Bools:
        """For each token, whether its sentence does."""
        return self.has(Cue.PREPOSITIONS)[self.tokens.bounds[self.owners]]

    def has(self, cues: int) -> Bools:
        return self.cues & cues > 0

    def are_verbs(self, tokens: Array) -> Bools:
        """Whether each of these tokens, coming after a name, starts its predicate."""
        rules = self.cue_lexicon
        if not rules.verb_endings:
            return ~self.is_capital[tokens]
        _, firsts, numbers = np.unique(self.tokens.hashes[tokens], True, True)
        words = self.tokens.words.texts_of(tokens[firsts])
        is_verb = np.array([word.endswith(rules.verb_endings) for word in words], np.bool_)
        for plural in rules.plurals:
            ending = [at for at, word in enumerate(words) if word.endswith(plural)]
            stems = [words[at].removesuffix(plural) for at in ending]
            forms = [stem + end for end in (plural, *rules.verb_proofs) for stem in stems]
            uses = self._uses(forms).reshape(1 + len(rules.verb_proofs), len(stems))
            is_verb[ending] |= (uses[1:] > _VERB_SHARE * uses[0]).any(axis=0)
        is_verb = is_verb[numbers] & ~self.is_stop[tokens]
        is_verb |= self.has(Cue.VERBS | Cue.ADVERBS)[tokens]
        verbs: Bools = is_verb & ~self.is_capital[tokens]
        return verbs

    def _uses(self, words: list[str]) -> Array:
        vocabulary = self.store.terms.vocabulary
        found = vocabulary.words.find_all(Strings.from_texts(words))
        uses: Array = vocabulary.word_counts[found] * (found != ABSENT)
        return uses

    def count(self, chosen: Array) -> F64:
        """How many of each sentence's tokens are chosen."""
        return np.bincount(self.owners, chosen, self.sentences.size).astype(np.float64)

    def so_far(self, chosen: Bools) -> Array:
        """For each token, how many before it in its sentence are chosen."""
        sums: Array = np.cumsum(chosen) - chosen
        counts: Array = sums - sums[self.tokens.bounds[self.owners]]
        return counts

    def before(self, values: Array) -> Array:
        """For each token, the value of the one before it in its sentence, or 0."""
        shifted: Array = np.roll(values, 1) * (self.places > 0)
        return shifted

    def after(self, values: Array) -> Array:
        shifted: Array = np.roll(values, -1) * ~self.is_last
        return shifted


def content_terms(store: Store, texts: Strings) -> Csr:
    """For each text, (term, count), without stop words."""
    words = words_of(texts, store.alphabet)
    terms = store.terms.vocabulary.terms_of(words.strings)
    terms[stop_words(store.site.lang).find_all(words.strings) != ABSENT] = ABSENT
    return counted(terms, words.bounds)


def idf_weighted(store: Store, terms: Csr, ignored: Array) -> Csr:
    """Each term weighs its idf, however often it is used. The ignored terms weigh 0."""
    return terms._replace(
        values=store.terms.idf(terms.ids).astype(np.float64) * ~np.isin(terms.ids, ignored)
    )


def normalised_rows(rows: Csr, power: int = 1) -> Csr:
    """Scaled so that in each row the values, to this power, add up to 1."""
    owners = rows.entry_rows()
    sums = np.bincount(owners, rows.values**power, rows.size) ** (1 / power)
    return rows._replace(values=rows.values / np.maximum(sums, 1e-9)[owners])


def binary_rows(rows: Csr) -> Csr:
    return rows._replace(values=(rows.values > 0).astype(np.float64))


def dot_products(first: Csr, second: Csr) -> F64:
    """The dot product of each row of the first with each row of the second."""
    ids, columns = np.unique(np.append(first.ids, second.ids), return_inverse=True)
    left, right = (
        csr_array((rows.values, own, rows.offsets), shape=(rows.size, len(ids)))
        for rows, own in zip((first, second), np.split(columns, [len(first.ids)]), strict=True)
    )
    return np.asarray((left @ right.T).toarray(), np.float64)
