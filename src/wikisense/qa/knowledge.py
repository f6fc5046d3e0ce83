"""The look-ups in a wiki that answering needs."""

import functools
import re
from functools import cached_property

import numpy as np

from wikisense._core.arrays import ABSENT, F32, I32, Array, Bools
from wikisense._core.strings import Strings
from wikisense.qa.english import english, stemmed
from wikisense.qa.results import Answer
from wikisense.qa.wordings import Wordings
from wikisense.relatedness.embeddings.stored import TermVectors
from wikisense.search.wiki_search import WikiSearch
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation, senses_of
from wikisense.text.normalisation import normal_form
from wikisense.text.phrases import HashedTexts, whole_phrases
from wikisense.text.tokens import Tokens, tokenise
from wikisense.wikitext.parsed import ParsedText, decode_page

_OPENS_SENSES = re.compile(r"[^.\n]* (?:may|can|could|might) (?:mean|refer to|be)[^.\n]*:$", re.M)
_REMEMBERED_TEXTS = 4096


class Knowledge:
    def __init__(self, store: Store, wordings: Wordings) -> None:
        self.store, self.search, self.wordings = store, WikiSearch(store), wordings
        self.words_of = functools.lru_cache(_REMEMBERED_TEXTS)(self._words_of)

    def title(self, page: int) -> str:
        return self.store.pages.titles.strings.text(page)

    def url(self, page: int) -> str | None:
        return self.store.site.url(self.title(page))

    def answer(
        self, text: str, article: int, evidence: str, confidence: float, kind: str, source: str
    ) -> Answer:
        title, url = self.title(article), self.url(article)
        return Answer(text, title, evidence, round(float(confidence), 4), url, str(kind), source)

    def best_articles(self, query: str, k: int) -> Array:
        return self.search.best_articles(query, k)[0]

    def matching_articles(self, query: str, k: int) -> Array:
        """By BM25 alone, which reads no text and favours no subject."""
        return next(self.search.rank(self.search.query(query), k, "bm25").rows())[0]

    def pages_named(self, names: list[str]) -> Array:
        """Each name's likeliest page, or ABSENT."""
        senses = senses_of(self.store, Strings.from_texts(names))
        pages = np.full(len(names), ABSENT)
        pages[senses.lengths > 0] = senses.ids[senses.offsets[:-1][senses.lengths > 0]]
        return pages

    def prominence(self, page: int) -> float:
        """How many articles link to a page or use its title, which a wiki without links has too."""
        store, title = self.store, self.title(page)
        (phrase,) = whole_phrases(store.phrases.slots, HashedTexts.of(self.tokens_of([title])))
        uses = 0 if phrase == ABSENT else int(store.phrases.used_in[phrase].sum())
        return 1.0 + uses + len(store.links.incoming.row(page)[0])

    def lists_senses(self, page: int) -> bool:
        """A wiki of plain text does not mark its disambiguation pages, but they open alike."""
        if is_disambiguation(self.store, np.array([page]))[0]:
            return True
        pages = self.store.pages
        return page < pages.article_count and bool(_OPENS_SENSES.match(pages.text(page, 200)))

    def structure(self, article: int) -> ParsedText:
        """An article's sections, lists, tables and infoboxes, without its links."""
        pages, none = self.store.pages, np.zeros(0, np.int32)
        body, length = pages.body_blocks.raw(article), int(pages.articles.text_lengths[article])
        return decode_page(body, length, none, none, none, [], pages.marks(article))

    def terms_of(self, words: Strings) -> I32:
        return self.store.terms.vocabulary.terms_of(words)

    def mentioning(self, articles: Array, terms: Array) -> Bools:
        """A row for each term: whether each page has it."""
        is_article = (articles != ABSENT) & (articles < self.store.pages.article_count)
        counts = self.store.terms.postings.counts_in(terms, np.where(is_article, articles, 0))
        has: Bools = (counts > 0) & is_article
        return has

    def term_vectors(self, terms: Array) -> F32:
        """The wiki's embedding of each term: of length 1, or 0 where it has none."""
        if self._vectors is None:
            return np.zeros((len(terms), 1), np.float32)
        return self._vectors.take(terms)

    def word_terms(self, words: list[str]) -> I32:
        return self.terms_of(Strings.from_texts(words))

    def word_vectors(self, words: list[str]) -> F32:
        return self.term_vectors(self.word_terms(words))

    def tokens_of(self, texts: list[str]) -> Tokens:
        return tokenise(Strings.from_texts(map(normal_form, texts)), self.store.alphabet)

    def stems_of(self, text: str) -> frozenset[str]:
        return frozenset(stemmed(self.words_of(text)))

    def content_of(self, text: str) -> list[str]:
        """The stems of all but the function words, in order."""
        return stemmed(word for word in self.words_of(text) if word not in english().stop_words)

    @cached_property
    def prototypes(self) -> dict[str, Array]:
        """A vector for each type of answer."""
        sums = {name: self.word_vectors(own).sum(0) for name, own in english().prototypes.items()}
        return {name: own / max(float(np.linalg.norm(own)), 1e-6) for name, own in sums.items()}

    def _words_of(self, text: str) -> tuple[str, ...]:
        return tuple(self.tokens_of([text]).words.texts())

    @cached_property
    def _vectors(self) -> TermVectors | None:
        return TermVectors.of(self.store) if self.store.has("vectors") else None
