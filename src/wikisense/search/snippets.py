"""What to show of a hit: the stretch where the query weighs most, and why it matched."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.esa.measure import Esa, explanation
from wikisense.search.keywords import MOST_KEYWORDS
from wikisense.search.scanning import KeywordScanner
from wikisense.search.words import term_table
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.spellings import base_forms
from wikisense.text.stems import stems

_WORDS_SHOWN, _WORDS_BEFORE = 36, 5
_LONGEST_SNIPPET = 400
# Of a long text, only so many bytes before and after the best place are analysed.
_BYTES_BEFORE, _BYTES_AFTER, _LONGEST_WORD = 200, 600, 40
_MOST_TERMS, _MOST_CONCEPTS = 8, 5


class Stem(NamedTuple):
    """One that a search looked for."""

    text: bytes
    weight: float
    is_asked: bool  # false if the search added it


class _Excerpt(NamedTuple):
    text: str
    others: str  # the title, and the words of the query that stand elsewhere
    is_first: bool = True
    is_last: bool = True


class Snippets:
    """Serves the hits of one query. Of equal stems, the first counts."""

    def __init__(self, wanted: list[Stem], stemmer: str | None, store: Store) -> None:
        self._wanted, self._stemmer, self._store = wanted, stemmer, store
        self._numbers = {stem.text: n for n, stem in reversed([*enumerate(wanted)])}
        self._of_words: dict[bytes, int] = {}

    def of(self, title: str | None, text: str) -> dict[str, Any]:
        """A hit's fields `snippet` and `terms`, with the heavy terms first."""
        excerpt = self._excerpt(title or "", text)
        docs = Docs(excerpt[:2], self._store)
        tokens, firsts = docs.tokens, dict[int, bytes]()
        words, size = tokens.words.raws(), tokens.bounds.item(1)
        hits = [(at, n) for at, n in enumerate(self._numbers_of(words)) if n != ABSENT]
        for at, number in hits:
            firsts.setdefault(number, words[at])
        heaviest = sorted(firsts, key=lambda number: (-self._wanted[number].weight, number))
        terms = [firsts[number].decode() for number in heaviest[:_MOST_TERMS]]
        if not size:
            shown = " ".join((text.strip() or title or "").split())
            return {"snippet": shown[:_LONGEST_SNIPPET], "terms": terms}

        first = self._best_start([hit for hit in hits if hit[0] < size])
        first = max(min(first, size - _WORDS_SHOWN), 0)
        stop, content = first + _WORDS_SHOWN, docs.strings.raw(0)
        start = tokens.starts[first] if first else 0
        end = tokens.ends[stop - 1] if stop < size else len(content)
        shown = " ".join(content[start:end].decode().split())
        before = "…" * (first > 0 or not excerpt.is_first)
        after = "…" * (stop < size or len(shown) > _LONGEST_SNIPPET or not excerpt.is_last)
        return {"snippet": before + shown[:_LONGEST_SNIPPET] + after, "terms": terms}

    def _numbers_of(self, words: list[bytes]) -> list[int]:
        """The stem that each word has, with or without its accents, whole or in part; or ABSENT."""
        known, vocabulary = self._of_words, self._store.terms.vocabulary
        if new := [word for word in dict.fromkeys(words) if word not in known]:
            strings = Strings.from_bytes(new)
            table = term_table(strings, vocabulary, self._find)
            if not all(map(bytes.isascii, new)):
                bases = base_forms(strings, self._store.site.lang)
                table = np.hstack([table, term_table(bases, vocabulary, self._find)])
            # The first stem counts, since the user's own come first. Unsigned, ABSENT is the last.
            firsts = table.view(np.uint32).min(axis=1).view(np.int32)
            known.update(zip(new, firsts.tolist(), strict=True))
        return [known[word] for word in words]

    def _find(self, words: Strings) -> I32:
        found = [self._numbers.get(stem, ABSENT) for stem in stems(words, self._stemmer).raws()]
        return np.array(found, np.int32)

    def _best_start(self, hits: list[tuple[int, int]]) -> int:
        """The word to start at, by (word, stem). A stem that has just been seen adds nothing."""
        hits = [hit for hit in hits if self._wanted[hit[1]].is_asked] or hits
        totals, latest = [0.0], dict[int, int]()
        for word, number in hits:
            is_new = word - latest.get(number, -_WORDS_SHOWN) >= _WORDS_SHOWN
            totals.append(totals[-1] + self._wanted[number].weight * is_new)
            latest[number] = word
        start, most, end = 0, -1.0, 0
        for at, (word, _) in enumerate(hits):
            while end < len(hits) and hits[end][0] < word + _WORDS_SHOWN - _WORDS_BEFORE:
                end += 1
            if totals[end] - totals[at] > most + 1e-9:
                most = totals[end] - totals[at]
                start = 0 if hits[end - 1][0] < _WORDS_SHOWN else word - _WORDS_BEFORE
        return start

    def _excerpt(self, title: str, text: str) -> _Excerpt:
        """A short text whole; of a long one, the surroundings of the place with most keywords."""
        if len(text) <= 2 * (_BYTES_BEFORE + _BYTES_AFTER):
            return _Excerpt(text, title)
        data = text.encode(errors="replace")
        span = np.zeros(1, np.int64), np.full(1, len(data))
        hits, places = self._scanner.hits_in(np.frombuffer(data, np.uint8), *span)
        numbers = hits.keywords.tolist()
        # A scan misses a word that has other accents.
        if not any(self._wanted[number].is_asked for number in numbers) and not text.isascii():
            return _Excerpt(text, title)
        word = self._best_start([*zip(hits.places.tolist(), numbers, strict=True)])
        middle = places.item(hits.places.searchsorted(word)) if word > 0 else 0
        start, end = _whole_words(data, middle - _BYTES_BEFORE, middle + _BYTES_AFTER)
        firsts = dict(zip(reversed(numbers), reversed(places.tolist()), strict=True)).values()
        others = b" ".join(data[slice(*_whole_words(data, at - 1, at))] for at in firsts)
        shown, more = (part.decode(errors="ignore") for part in (data[start:end], others))
        return _Excerpt(shown, f"{title} {more}", not start, end == len(data))

    @cached_property
    def _scanner(self) -> KeywordScanner:
        wanted = {number: self._wanted[number] for number in self._numbers.values()}
        best = sorted(wanted, key=lambda n: (not wanted[n].is_asked, -wanted[n].weight))
        return KeywordScanner((wanted[n].text.decode(), n) for n in best[:MOST_KEYWORDS])


def _whole_words(text: bytes, start: int, end: int) -> tuple[int, int]:
    """The span, widened to the nearest spaces if there are any close by."""
    least, most = max(start - _LONGEST_WORD, 0), min(end + _LONGEST_WORD, len(text))
    before, after = text.rfind(b" ", least, max(start, 0)), text.find(b" ", end, most)
    return before + 1 if before >= 0 else least, after if after >= 0 else most


def shared_concepts(esa: Esa, query: Csr, document: Csr) -> list[str]:
    concepts = explanation(esa, Csr.stacked(query, document), []).concepts
    return [concept.title for concept in concepts[:_MOST_CONCEPTS]]
