"""A question's keywords with their weights, and how well words match them."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I32, rows_of
from wikisense.qa.english import english, stemmed
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import Question
from wikisense.qa.wordings import STRONG_CUE
from wikisense.text.terms import Words

# What a word such as "called" counts for; and a match by a related word, as "born" for "birth".
_LIGHT, _RELATED = 0.25, 0.7
# A word is derived from a keyword if they share all but so many letters, and have such a cosine.
_PREFIX, _SUFFIX, _LEAST_COSINE = 3, 3, 0.55


class WeightedKeywords(NamedTuple):
    question: Question
    weights: F64  # for each keyword; they add up to 1
    cues: dict[str, float]  # of the relation that is asked for: see `Wordings`
    terms: I32  # for each keyword
    vectors: F32
    knowledge: Knowledge

    @classmethod
    def of(cls, question: Question, knowledge: Knowledge) -> "WeightedKeywords":
        """Weighs each keyword by its idf in the wiki."""
        terms = knowledge.word_terms([keyword.word for keyword in question.keywords])
        weights = knowledge.store.terms.idf(terms).astype(np.float64) + 1
        weights *= [_LIGHT if keyword.is_light else 1 for keyword in question.keywords]
        cues, vectors = knowledge.wordings.cues_for(question), knowledge.term_vectors(terms)
        return cls(question, weights / weights.sum(), cues, terms, vectors, knowledge)

    @property
    def telling_stems(self) -> set[str]:
        """Of words that are no keywords, and yet suggest that a sentence has the answer."""
        return {cue for cue, odds in self.cues.items() if odds >= STRONG_CUE and cue.isalpha()}

    def matches(self, words: list[str]) -> F64:
        """A row for each word and a column for each keyword: 1 for its stem, less for kin."""
        table, columns = np.zeros((len(words), len(self.weights))), self._columns()
        for row, stem in enumerate(stemmed(words)):
            if stem in columns:
                for column, worth in columns[stem]:
                    table[row, column] = worth
        for row, column in self._derived(words):
            table[row, column] = table[row, column] or _RELATED
        return table

    def _columns(self) -> dict[str, list[tuple[int, float]]]:
        """For each stem, the keywords that it matches, and how well."""
        lexicon, columns = english(), dict[str, list[tuple[int, float]]]()
        short = {
            word: own.written
            for name, own in lexicon.short_names.items()
            if name in self.question.text
            for word in name.lower().split()
        }
        for column, (word, own, is_name, _) in enumerate(self.question.keywords):
            for stem in {own, *(short.get(word, ()) if is_name else lexicon.akin(own))}:
                columns.setdefault(stem, []).append((column, 1.0 if stem == own else _RELATED))
        return columns

    def _derived(self, words: list[str]) -> list[tuple[int, int]]:
        """Pairs of a word and a keyword, as of "Italian" and "Italy" or "sulfur" and "sulphur"."""
        asked = [keyword.word for keyword in self.question.keywords]
        prefixes = tuple(word[:_PREFIX] for word in asked if len(word) > _PREFIX and word.isalpha())
        pairs = [
            (row, column)
            for row, word in enumerate(words)
            if word.startswith(prefixes) and word != "found"
            for column, own in enumerate(asked)
            if word != own
            and own.startswith(word[: max(min(len(word), len(own)) - _SUFFIX, _PREFIX)])
        ]
        if not pairs:
            return []
        vectors = self.knowledge.word_vectors([words[row] for row, _ in pairs])
        cosines = (vectors * self.vectors[[column for _, column in pairs]]).sum(1)
        return list(compress(pairs, cosines >= _LEAST_COSINE))

    def in_texts(self, words: Words) -> F64:
        """A row for each text: how well it matches each keyword."""
        numbers, distinct = words.numbered()
        table = self.matches(distinct.texts())
        found = np.zeros((len(words.bounds) - 1, len(self.weights)))
        places = np.flatnonzero(table.sum(1)[numbers])
        np.maximum.at(found, rows_of(words.bounds)[places], table[numbers[places]])
        return found
