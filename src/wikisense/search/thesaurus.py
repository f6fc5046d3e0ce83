"""Finds the documents that say the same as a part of a query in other words.

The wiki's titles, redirects and link texts give other names: "heart attack" for "myocardial
infarction". Spelling gives the rest: "data base" for "database" and the reverse, and slips.
"""

import bisect
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32
from wikisense._core.csr import Csr
from wikisense._core.idf import idf
from wikisense._core.strings import Strings
from wikisense.search import bm25
from wikisense.search.corpus import IndexCorpus
from wikisense.search.queries import Queries, rows_of_dicts, summed_rows
from wikisense.search.spelling import likeliest_word, may_be_misspelt
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_TITLE
from wikisense.store.senses import senses_of
from wikisense.text.doc import Docs, DocWords
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.qualifiers import without_qualifiers
from wikisense.text.spellings import base_forms, split_forms

_MOST_SENSES, _MOST_ALIASES, _MOST_NAMES = 3, 12, 12
_LEAST_CONFIDENCE = 0.1
# A phrase that is a link this often where it is used counts fully as a name.
_SURE_LINK_PROBABILITY = 0.2
# As the query's own words gain by standing side by side, so does a whole name.
_WORTH_OF_A_PHRASE = 1.3
_WORTH_OF_A_RESPELLING = 0.7
# A text whose title or first words are a name is probably about it.
_WORTH_OF_AN_OPENING = 2.0
# A word that is in this many of the wiki's articles is no slip.
_ARTICLES_FOR_A_WORD = 5
_MOST_REMEMBERED = 1024


class OtherName(NamedTuple):
    """Another way to say something, and the texts that have it."""

    text: str
    stands_for: str  # the name in the query; empty for a spelling
    concept: str | None  # the title of the page that both name
    texts: I32
    strengths: F32  # BM25's factor for its count in each, times the confidence that it is meant
    idf: float


# Tokens from one place to another, how surely they are meant as one, and their other names.
_Span = tuple[int, int, float, list[OtherName]]


class ThesaurusResult(NamedTuple):
    bonuses: Csr  # for each query, (text, score)
    aliases: list[list[OtherName]]


class Thesaurus:
    def __init__(self, store: Store, corpus: IndexCorpus) -> None:
        self._store, self._corpus, self._lexicon = store, corpus, corpus.lexicon
        self._mean_length = max(corpus.lengths[corpus.live].sum(), 1) / max(corpus.count, 1)
        self._idf_of_unseen = idf(np.zeros(1), corpus.count).item()
        self._remembered: dict[tuple[str, str], list[OtherName]] = {}

    def matches(self, queries: Queries, *, names: bool = True) -> ThesaurusResult:
        """Scores are on the scale of BM25 for the words that the aliases stand for."""
        docs, corpus = queries.docs, self._corpus
        found: list[list[tuple[float, list[OtherName]]]] = [[] for _ in docs.texts]
        words, bounds = docs.tokens.words.raws(), docs.tokens.bounds.tolist()
        terms, wanted = [row[0] for row in self._lexicon.rows_of(words)], self._wanted(queries)
        spans = [*(self._names(docs, wanted) if names else ())]
        if queries.words.words.size == len(terms):
            spans += self._respellings(docs, words, terms, wanted)
        for first, stop, trust, aliases in spans:
            if aliases:
                own = itertools.compress(terms[first:stop], wanted[first:stop])
                worth = sum(self._idf_of_unseen if t == ABSENT else corpus.idf.item(t) for t in own)
                found[bisect.bisect(bounds, first) - 1].append((trust * worth, aliases))
        aliases_used = [[alias for _, aliases in own for alias in aliases] for own in found]
        rows = [(query, *_best_scores(*name)) for query, own in enumerate(found) for name in own]
        if not rows:
            return ThesaurusResult(rows_of_dicts([{}] * len(found)), aliases_used)
        askers, texts, scores = zip(*rows, strict=True)
        entries = (
            np.repeat(askers, [*map(len, texts)]),
            np.concatenate(texts),
            np.concatenate(scores),
        )
        return ThesaurusResult(summed_rows(*entries, len(found)), aliases_used)

    def _wanted(self, queries: Queries) -> list[bool]:
        """For each token, whether it counts."""
        hashes, wanted = queries.docs.tokens.hashes, queries.words.wanted
        if len(wanted) != len(hashes):  # Pairs of characters were added.
            wanted = np.isin(hashes, queries.docs.words.hashes[wanted])
        return list(wanted.tolist())

    def _names(self, docs: Docs, wanted: list[bool]) -> Iterator[_Span]:
        """The longest names in each query."""
        if not self._store.has("phrases"):
            return
        phrases, tokens = self._store.phrases, docs.tokens
        matches = find_phrases(phrases.slots, HashedTexts.of(tokens))
        before, bounds = [0, *itertools.accumulate(wanted)], tokens.bounds.tolist()
        counts = (
            c.take(matches.phrases, axis=0).tolist() for c in (phrases.used_in, phrases.linked_in)
        )
        rows = [
            (first, -length, min((sum(linked) + 1) / (sum(used) + 1) / _SURE_LINK_PROBABILITY, 1))
            for first, length, used, linked in zip(
                matches.firsts.tolist(), matches.lengths.tolist(), *counts, strict=True
            )
        ]
        for query, (start, end) in enumerate(itertools.pairwise(matches.bounds.tolist())):
            whole, done, count = before[bounds[query + 1]] - before[bounds[query]], 0, 0
            for first, shortness, trust in sorted(rows[start:end]):
                stop = first - shortness
                size = before[stop] - before[first]
                sure = 1.0 if size == whole else trust
                if size and stop > done and sure >= _LEAST_CONFIDENCE and count < _MOST_NAMES:
                    name = docs.strings.raw(query)[tokens.starts[first] : tokens.ends[stop - 1]]
                    done, count = stop, count + 1
                    yield first, stop, sure, self._aliases("name", name.decode())

    def _respellings(
        self, docs: Docs, words: list[bytes], terms: list[int], wanted: list[bool]
    ) -> Iterator[_Span]:
        """A query's "data base" finds "database", and a word that no text has its spellings."""
        is_used, starts = self._corpus.is_used, set(docs.tokens.bounds.tolist())
        pairs = [
            at for at in range(1, len(words)) if wanted[at - 1] and wanted[at] and at not in starts
        ]
        joined = [words[at - 1] + words[at] for at in pairs]
        for at, word, row in zip(pairs, joined, self._lexicon.rows_of(joined), strict=True):
            if row[0] == ABSENT or not is_used[row[0]]:
                continue
            # Words that punctuation joins are already among the query's terms.
            if docs.strings.data[docs.token_spans.ends[at - 1]] == ord(" "):
                yield at - 1, at + 1, 0.5, self._aliases("spelling", word.decode())
        absent = [n for n, t in enumerate(terms) if wanted[n] and (t == ABSENT or not is_used[t])]
        for at in absent[: _MOST_NAMES * len(docs)]:
            yield at, at + 1, 1.0, self._aliases("absent", words[at].decode())

    def _aliases(self, kind: str, text: str) -> list[OtherName]:
        if (aliases := self._remembered.get((kind, text))) is None:
            if kind == "name":
                options = self._other_names(text)
            else:
                spellings = [text] if kind == "spelling" else self._other_spellings(text)
                options = [(spelling, None, _WORTH_OF_A_RESPELLING) for spelling in spellings]
            aliases = self._in_corpus(options, text if kind == "name" else "")
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered = {}
            self._remembered[kind, text] = aliases
        return aliases

    def _other_names(self, name: str) -> list[tuple[str, str | None, float]]:
        """Each with its page, and the confidence that it and `name` both mean that page."""
        store, options = self._store, list[tuple[str, str | None, float]]()
        pages, shares = senses_of(store, Strings.from_texts([name])).row(0)
        for page, share in zip(pages[:_MOST_SENSES].tolist(), shares.tolist(), strict=False):
            if share < _LEAST_CONFIDENCE:
                break
            title = store.pages.titles.strings.take(np.array([page]))
            short = without_qualifiers(title)
            # Without its qualifier, a title may mean something else.
            sure = 1.0 if short.lengths[0] == title.lengths[0] else 0.5
            options.append((short.text(0), title.text(0), share * sure))
            options += [(text, title.text(0), share * own) for text, own in self._names_of(page)]
        return [option for option in options if option[2] >= _LEAST_CONFIDENCE]

    def _names_of(self, page: int) -> Iterator[tuple[str, float]]:
        """A page's redirects and repeated link texts, and how surely each means it in any text."""
        store = self._store
        names, values = store.names.of_pages.row(page)
        links, is_redirect = values >> COUNT_SHIFT, values & IS_REDIRECT > 0
        kept = np.flatnonzero((is_redirect | (links > 1)) & (values & IS_TITLE == 0))
        kept = kept[np.argsort(-values[kept], stable=True)[:_MOST_ALIASES]]
        if len(kept):
            uses = store.names.pages.take(names[kept])
            totals = np.bincount(uses.entry_rows(), uses.values >> COUNT_SHIFT, len(kept))
            shares = (links[kept] + is_redirect[kept]) / (totals + 1)
            as_name = store.phrases.link_probabilities(names[kept]) / _SURE_LINK_PROBABILITY
            sure = shares * np.clip(as_name, 0.8 * is_redirect[kept], 1)
            yield from zip(store.names.table.strings.texts_of(names[kept]), sure, strict=True)

    def _other_spellings(self, word: str) -> list[str]:
        """For a word that no text has: the words run together in it, and the one meant."""
        store, lexicon, words = self._store, self._lexicon, Strings.from_texts([word])
        if lexicon.terms_of(base_forms(words, store.site.lang))[0] != lexicon.terms_of(words)[0]:
            return []
        spellings = [
            " ".join(parts) for parts in split_forms(words, store.terms.vocabulary) if parts
        ]
        articles = store.terms.document_frequencies(store.terms.vocabulary.terms_of(words))[0]
        if may_be_misspelt(word) and articles < _ARTICLES_FOR_A_WORD:
            counts = self._corpus.frequencies
            spellings.append(likeliest_word(word, lexicon.words, counts, store.alphabet, 1))
        return spellings

    def _in_corpus(
        self, options: list[tuple[str, str | None, float]], name: str
    ) -> list[OtherName]:
        """Those that some text has. One made of the name's own words would add nothing."""
        if not options:
            return []
        corpus, aliases = self._corpus, []
        words = DocWords(Strings.from_texts([name, *(text for text, _, _ in options)]), self._store)
        table, bounds = self._lexicon.term_table(words.words.strings), words.words.bounds
        own, seen = set(table[: bounds[1]].ravel().tolist()), set()
        for at, (text, concept, confidence) in enumerate(options, 1):
            rows = table[bounds[at] : bounds[at + 1]]
            phrase = rows[rows != ABSENT]
            if ABSENT in rows[:, 0] or phrase.tobytes() in seen:
                continue
            seen.add(phrase.tobytes())
            if own.issuperset(phrase[~self._lexicon.is_stop[phrase]].tolist()):
                continue
            texts, counts, firsts = corpus.phrase_postings(phrase)
            if len(texts):
                shares = bm25.saturation(counts[:, None], corpus.lengths[texts] / self._mean_length)
                rarity = float(idf(np.array([len(texts)]), corpus.count)[0]) * len(rows)
                as_subject = 1 + _WORTH_OF_AN_OPENING * bool(concept) / (1 + firsts)
                strengths = (confidence * as_subject * shares[:, 0]).astype(np.float32)
                aliases.append(OtherName(text, name, concept, texts, strengths, rarity))
        return aliases


def _best_scores(worth: float, aliases: list[OtherName]) -> tuple[I32, F32]:
    """Each text that has an alias, and the score of its best. A common alias counts for less."""
    texts = np.concatenate([alias.texts for alias in aliases])
    scores = np.concatenate([a.strengths * min(worth, 2 * a.idf) for a in aliases])
    order = np.argsort(-scores, stable=True)
    distinct, firsts = np.unique(texts[order], return_index=True)
    return distinct, (_WORTH_OF_A_PHRASE * scores[order[firsts]]).astype(np.float32)
