"""A question's keywords with their weights, and how well words match them."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, rows_of
from wikisense._core.strings import Strings
from wikisense.qa.english import english, stems_of
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import Question
from wikisense.qa.wordings import STRONG_CUE
from wikisense.text.terms import Words

# What a word such as "called" counts for; and a match by a related word, as "born" for "birth".
_LIGHT, _RELATED = 0.25, 0.7


class WeightedKeywords(NamedTuple):
    question: Question
    weights: F64  # for each keyword; they add up to 1
    cues: dict[str, float]  # of the relation that is asked for: see `Wordings`

    @classmethod
    def of(cls, question: Question, knowledge: Knowledge) -> "WeightedKeywords":
        """Weighs each keyword by its idf in the wiki."""
        terms = knowledge.terms_of(Strings.from_texts(k.word for k in question.keywords))
        weights = knowledge.store.terms.idf(terms).astype(np.float64) + 1
        weights *= [_LIGHT if keyword.is_light else 1 for keyword in question.keywords]
        return cls(question, weights / weights.sum(), knowledge.wordings.cues_for(question))

    @property
    def telling_stems(self) -> set[str]:
        """Of words that are no keywords, and yet suggest that a sentence has the answer."""
        return {cue for cue, odds in self.cues.items() if odds >= STRONG_CUE and cue.isalpha()}

    def matches(self, word_stems: list[str]) -> F64:
        """A row for each stem and a column for each keyword: 1 for itself, less for a relative."""
        related, table = english().related, np.zeros((len(word_stems), len(self.weights)))
        columns: dict[str, list[tuple[int, float]]] = {}
        for column, keyword in enumerate(self.question.keywords):
            others = () if keyword.is_name else related.get(keyword.stem, ())
            for stem in {keyword.stem, *others}:
                worth = 1.0 if stem == keyword.stem else _RELATED
                columns.setdefault(stem, []).append((column, worth))
        for row, stem in enumerate(word_stems):
            for column, worth in columns.get(stem, ()):
                table[row, column] = worth
        return table

    def in_texts(self, words: Words) -> F64:
        """A row for each text: how well it matches each keyword."""
        numbers, distinct = words.numbered()
        table = self.matches(stems_of(distinct))
        found = np.zeros((len(words.bounds) - 1, len(self.weights)))
        places = np.flatnonzero(table.sum(1)[numbers])
        np.maximum.at(found, rows_of(words.bounds)[places], table[numbers[places]])
        return found
