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
        self._pronouns = self._postings(("he", "his", "she", "her", "it"))
        self.given_name = functools.lru_cache(CACHED_NAMES)(self._given_name)

    def articles_using(self, words: Sequence[str], most: int) -> tuple[I32, Array]:
        """The articles that use all the words most often, with those counts."""
        rarest, *others = sorted(self._postings(words), key=lambda row: len(row[0]))
        articles, counts = rarest[0], rarest[1].astype(np.int64)
        for row in others:
            counts = np.minimum(counts, _counts_in(articles, *row))
        best = np.argsort(-counts, stable=True)[: min(most, np.count_nonzero(counts))]
        return articles[best], counts[best]

    def by_surname(self, name: str) -> int:
        """The article whose title ends in this word, if more pages name it than all its rivals."""
        articles, _ = self.articles_using([name.lower()], _MOST_BEARERS)
        titles = self._store.pages.titles.strings.texts_of(articles)
        names = (title.partition(" (")[0] for title in titles)
        found = [(n, full) for n, full in enumerate(names) if full.endswith(f" {name}")]
        fame = {
            n: len(self.articles_using(full.lower().split(), _MOST_BEARERS)[0]) + 1
            for n, full in found[:_MOST_RIVALS]
        }
        best = max(fame, key=fame.__getitem__, default=ABSENT)
        return int(articles[best]) if 2 * fame.get(best, 0) > sum(fame.values()) else ABSENT

    def genders(self, articles: I32) -> F64:
        """From -1 to 1, by the pronouns of each article; 0 if it is not about a person."""
        he, his, she, her, it = (_counts_in(articles, *row) for row in self._pronouns)
        male, female = he + his, she + her
        genders: F64 = (male - female) / (male + female + 0.5) * (male + female > it)
        return genders

    def _given_name(self, word: str) -> tuple[float, float]:
        """The gender of those who bear this first name, and how surely it is a person's."""
        articles, _ = self.articles_using([word], _MOST_BEARERS)
        titles, start = self._store.pages.titles.strings.texts_of(articles), word.capitalize() + " "
        genders = self.genders(articles[[n for n, t in enumerate(titles) if t.startswith(start)]])
        votes = np.sign(genders[np.abs(genders) > _LEANING])
        return float(votes.sum() / (len(votes) + 0.5)), len(votes) / (len(genders) + 0.5)

    def _postings(self, words: Sequence[str]) -> list[tuple[I32, Array]]:
        terms, nothing = self._store.terms, np.zeros(0, np.int32)
        return [
            (nothing, nothing) if term == ABSENT else terms.postings.row(term)
            for term in terms.vocabulary.terms_of(Strings.from_texts(words)).tolist()
        ]


def _counts_in(articles: I32, having: I32, counts: Array) -> F64:
    if not len(having):
        return np.zeros(len(articles))
    at = np.searchsorted(having, articles).clip(max=len(having) - 1)
    return np.where(having[at] == articles, counts[at], 0).astype(np.float64)
