"""Which words are nouns, verbs, names or people, learnt from how the wiki uses them."""

import functools
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array
from wikisense._core.strings import Strings
from wikisense.coref.grammar import PERSON, UNKNOWN, grammar
from wikisense.ner.words import COMMA, PLAIN, ShapedWords, hashes_of, words_of
from wikisense.store.generation import Store
from wikisense.text.lang.en import IRREGULAR_PLURALS, singular

# The sample: runs of articles, evenly spread.
_RUNS, _RUN_BYTES, _MOST_IN_A_RUN = 48, 1 << 17, 2000
_WORDS_KEPT = 1 << 16
_ADJECTIVE_ENDINGS = ("ous", "ful", "less", "able", "ible", "ical", "ive", "ish", "ic", "al")


class ContextCounts(NamedTuple):
    """How often a word stands in each place in the sample."""

    small: int  # in lower case
    capital: int  # within a sentence
    noun: int  # "the ... of"
    modifier: int  # "a ... house"
    verb: int  # "she ...", "would ..."
    who: int  # "... who"
    which: int
    place: int  # "in ...", with a capital


_UNSEEN = ContextCounts(*[0] * len(ContextCounts._fields))


class PosLexicon:
    """Guesses a word's tag and semantic class from its contexts in a sample of the wiki."""

    def __init__(self, store: Store) -> None:
        self._store = store
        words = words_of(_sample(store), store.alphabet)
        self._hashes, firsts, numbers = np.unique(words.hashes, True, True)
        size = len(self._hashes)
        places = self._places(words, numbers)
        self._counts = np.column_stack([np.bincount(numbers[at], minlength=size) for at in places])
        self._numbers = dict(zip(words.folded.texts_of(firsts), range(size), strict=True))
        self._tags = dict(grammar().closed_class)
        self.counts = functools.lru_cache(_WORDS_KEPT)(self._counts_of)
        self.semantic_class = functools.lru_cache(_WORDS_KEPT)(self._semantic_class)

    def tags(self, words: list[str]) -> str:
        """The tag of each of these distinct words, before context is known."""
        known = self._tags
        if len(known) > _WORDS_KEPT:
            # Another thread may be reading the full one.
            known = self._tags = dict(grammar().closed_class)
        spelt = {word: self._by_spelling(word) for word in words if word not in known}
        if rest := [word for word, tag in spelt.items() if not tag]:
            uses = self._frequencies([singular(word) for word in rest])
            spelt.update(zip(rest, map(self._by_use, rest, uses), strict=True))
        known.update(spelt)
        return "".join(map(known.__getitem__, words))

    def is_name(self, word: str) -> bool:
        """Whether the word would have its capital in the middle of a sentence too."""
        english, counts = grammar(), self.counts(word)
        if word in english.closed_class or word in IRREGULAR_PLURALS:
            return False
        if word in english.given_names or counts.small + counts.capital:
            return word in english.given_names or counts.capital > counts.small
        is_derived = word.endswith(("ed", "ing", "ly")) and len(word) > 6
        return not is_derived and singular(word) not in english.classes

    def is_nationality(self, word: str) -> bool:
        counts = self.counts(word)
        is_likely = word.endswith(("an", "ish", "ese", "i", "ic")) and counts.modifier > 1
        return word in grammar().words["nationalities"] or (
            is_likely and counts.modifier > counts.capital / 20 and counts.capital > counts.small
        )

    def _semantic_class(self, noun: str) -> int:
        english, base = grammar(), singular(noun)
        if semantic_class := english.classes.get(base) or english.kinds.get(base):
            return semantic_class
        one, many = self.counts(base), self.counts(base + "s")
        who, which = one.who + many.who, one.which + many.which
        is_likely = base.endswith(("ist", "ian", "man")) and len(base) > 5
        is_agent = base.endswith(("er", "or", "ant", "ent"))
        return PERSON if who + 2 * is_likely + is_agent > 2 * which + 1 else UNKNOWN

    def _counts_of(self, word: str) -> ContextCounts:
        number = self._numbers.get(word)
        return _UNSEEN if number is None else ContextCounts(*self._counts[number].tolist())

    def _by_spelling(self, word: str) -> str:
        """Empty where the word's spelling does not decide."""
        if word[0].isdigit():
            return "Y" if len(word) == 4 and word.isdigit() and word[0] in "12" else "#"
        counts = self.counts(word)
        if singular(word) in grammar().classes and not counts.verb:
            return "N"
        return _by_ending(word, counts) if len(word) > 4 else ""

    def _by_use(self, word: str, frequencies: list[int]) -> str:
        counts, (plain, plurals, adverbs, inflected) = self.counts(word), frequencies
        if inflected > plain / 15:
            nouns = counts.noun + counts.modifier
            if word != singular(word):
                return "v" if counts.verb > nouns else "z"
            return "V" if counts.verb > 6 * nouns + 2 else "v" if counts.verb > nouns else "n"
        is_adjective = word.endswith(_ADJECTIVE_ENDINGS) or adverbs > 2
        if is_adjective and counts.modifier >= 3 * counts.noun and plurals <= plain / 10:
            return "J"
        if counts.verb > 3 * (counts.noun + counts.modifier) + counts.small / 10 + 1:
            return "v"
        return "N" if counts.noun else "n" if word == singular(word) else "z"

    def _frequencies(self, words: list[str]) -> list[list[int]]:
        """How often the wiki has each word, and has it with -s, with -ly, and as a verb."""
        forms: list[str] = []
        for word in words:
            short, doubled = word.removesuffix("e"), word + word[-1]
            forms += word, word + "s", word + "ly", short + "ed", short + "ing"
            forms += doubled + "ed", doubled + "ing", word[:-1] + "ied" if word[-1] == "y" else ""
        terms = self._store.terms
        numbers = terms.vocabulary.words.find_all(Strings.from_texts(forms)).reshape(len(words), -1)
        counts = np.zeros(numbers.shape, np.int64)
        counts[numbers != ABSENT] = terms.word_counts[numbers[numbers != ABSENT]]
        counts[:, 3] = counts[:, 3:].sum(axis=1)
        frequencies: list[list[int]] = counts[:, :4].tolist()
        return frequencies

    def _places(self, words: ShapedWords, numbers: I64) -> list[Array]:
        """For each field of `ContextCounts`, whether each word stands in that place."""

        def among(listed: str) -> Array:
            return np.isin(self._hashes, hashes_of([listed], self._store.alphabet))[numbers]

        is_joined, runs_on = words.before == PLAIN, words.after == PLAIN
        is_closed = among(
            " ".join(word for word, s in grammar().closed_class.items() if s not in "J#")
        )

        def after(listed: str) -> Array:
            return np.asarray(np.roll(among(listed), 1) & is_joined)

        def before(listed: str) -> Array:
            return np.asarray(np.roll(among(listed), -1) & (runs_on | (words.after == COMMA)))

        is_last = ~runs_on | np.roll(is_closed, -1)
        small = ~words.capitals
        return [
            small,
            words.capitals & is_joined & ~words.firsts,
            after("the a an his its their") & is_last & small,
            (after("a an") | (after("the") & small)) & ~is_last,
            after("he she they we who it would can could will may must not also to") & small,
            before("who") & small,
            before("which") & small,
            after("in near at") & is_last & words.capitals & (words.after != ord("'")),
        ]


def _by_ending(word: str, counts: ContextCounts) -> str:
    is_noun = counts.noun > max(counts.small / 12, 1)
    if word.endswith("ed") and not word.endswith("eed"):
        return "E"
    if word.endswith("ing"):
        return "N" if is_noun else "G"
    return "R" if word.endswith("ly") and not is_noun and counts.verb + 2 > counts.noun else ""


def _sample(store: Store) -> Strings:
    pages, runs, done = store.pages, [Strings.from_texts([""])], 0
    for run in range(_RUNS):
        first = max(done, run * pages.article_count // _RUNS)
        if first < pages.article_count:
            sizes = np.cumsum(pages.articles.text_lengths[first : first + _MOST_IN_A_RUN])
            done = first + max(int(np.searchsorted(sizes, _RUN_BYTES)), 1)
            runs.append(pages.texts(first + np.flatnonzero(store.counted[first:done])))
    return Strings.joined(runs)
