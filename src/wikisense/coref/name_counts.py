"""What the wiki's word counts tell of names. Held-out articles have no counts."""

import functools
from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import ABSENT, F64, I32, Array
from wikisense._core.strings import Strings
from wikisense.store.generation import Store

CACHED_NAMES = 1 << 14
_MOST_BEARERS, _MOST_RIVALS = 500, 8
# An article is about a man or a woman if its pronouns lean this far.
_LEANING = 0.4


class NameCounts:
    """Finds the bearers of a name, and their genders, from the postings."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._pronouns = self._terms(("he", "his", "she", "her", "it"))
        self.given_name = functools.lru_cache(CACHED_NAMES)(self._given_name)

    def articles_using(self, words: Sequence[str], most: int) -> tuple[I32, Array]:
        """The articles that use all the words most often, with those counts."""
        terms, postings = self._terms(words), self._store.terms.postings
        if ABSENT in terms:
            return np.zeros(0, np.int32), np.zeros(0, np.int64)
        articles, counts = postings.row(terms[postings.frequencies[terms].argmin()])
        if len(terms) > 1:
            counts = postings.counts_in(terms, articles).min(axis=0)
        counts = counts.astype(np.int64)
        best = np.argsort(-counts, stable=True)[: min(most, np.count_nonzero(counts))]
        return articles[best], counts[best]

    def by_surname(self, name: str) -> int:
        """The article whose title ends in this word, if more pages name it than all its rivals."""
        names = ((n, title.partition(" (")[0]) for n, title in self._titles(name, f" {name}"))
        found = [(n, full) for n, full in names if full.endswith(f" {name}")]
        fame = {
            n: len(self.articles_using(full.lower().split(), _MOST_BEARERS)[0]) + 1
            for n, full in found[:_MOST_RIVALS]
        }
        best = max(fame, key=fame.__getitem__, default=ABSENT)
        return best if 2 * fame.get(best, 0) > sum(fame.values()) else ABSENT

    def genders(self, articles: I32) -> F64:
        """From -1 to 1, by the pronouns of each article; 0 if it is not about a person."""
        he, his, she, her, it = self._store.terms.postings.counts_in(self._pronouns, articles)
        male, female = he + his, she + her
        genders: F64 = (male - female) / (male + female + 0.5) * (male + female > it)
        return genders

    def _given_name(self, word: str) -> tuple[float, float]:
        """The gender of those who bear this first name, and how surely it is a person's."""
        start = word.capitalize() + " "
        bearers = [n for n, title in self._titles(word, start) if title.startswith(start)]
        if not bearers:
            return 0.0, 0.0
        genders = self.genders(np.array(bearers, np.int32))
        votes = np.sign(genders[np.abs(genders) > _LEANING])
        return float(votes.sum() / (len(votes) + 0.5)), len(votes) / (len(genders) + 0.5)

    def _titles(self, word: str, part: str) -> list[tuple[int, str]]:
        """Of the articles that use a word most, those whose titles may have this part."""
        articles, _ = self.articles_using([word.lower()], _MOST_BEARERS)
        titles = self._store.pages.titles.strings.take(articles)
        data, wanted = titles.data.tobytes(), part.encode(errors="replace")
        places: list[int] = []
        # A pattern would have to be compiled for each name.
        while (at := data.find(wanted, places[-1] + 1 if places else 0)) >= 0:
            places.append(at)
        numbers = dict.fromkeys((titles.offsets.searchsorted(places, "right") - 1).tolist())
        return [(int(articles[number]), titles.text(number)) for number in numbers]

    def _terms(self, words: Sequence[str]) -> I32:
        return self._store.terms.vocabulary.terms_of(Strings.from_texts(words))
