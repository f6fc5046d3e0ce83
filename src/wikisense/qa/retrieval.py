"""Gathers the passages that may hold an answer, from the wiki or from one given text."""

import re
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array, Bools, rows_of, split_evenly
from wikisense._core.strings import Strings
from wikisense.qa.english import english, stemmed
from wikisense.qa.question import Question
from wikisense.qa.results import Answer
from wikisense.search import bm25
from wikisense.search.wiki_search import WikiSearch
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation
from wikisense.text.sentences import sentence_spans
from wikisense.text.stems import stems
from wikisense.text.terms import Words, normalised
from wikisense.text.tokens import tokenise, tokenise_spans
from wikisense.wikitext.parsed import ParsedText, decode_page

PASSAGES = 25
_MOST_ENTITIES = 3
_PASSAGE_BYTES = 700
_LONGEST_SENTENCE = 2000
_BATCH_BYTES = 1 << 20
_LIGHT, _RELATED = 0.25, 0.7
# Older pages have these as plain text, and a wiki of plain text cannot mark them.
_HATNOTES = re.compile(
    r"(?:[^\w\n]*(?:This (?:article|page) (?:is about|discusses|deals)|For .*, see ).*\n+)*"
)
_OPENS_SENSES = re.compile(r"[^.\n]* (?:may|can|could|might) (?:mean|refer to|be)[^.\n]*:$", re.M)


class Source(NamedTuple):
    text: str
    title: str | None
    section: str
    article: int  # ABSENT for a given text
    score: float
    is_lead: bool = False
    is_topic: bool = False  # from the page that the question is about


class Entity(NamedTuple):
    """A page that the question names."""

    article: int
    stems: frozenset[str]  # of the words that name it
    share: float
    is_topic: bool = False


class Keywords(NamedTuple):
    """A question's keywords, with how much each counts."""

    question: Question
    weights: F64  # they add up to 1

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
        table = self.matches(stems(distinct, "en").texts())
        found = np.zeros((len(words.bounds) - 1, len(self.weights)))
        places = np.flatnonzero(table.sum(1)[numbers])
        np.maximum.at(found, rows_of(words.bounds)[places], table[numbers[places]])
        return found


class Library:
    """The look-ups in a wiki that answering needs."""

    def __init__(self, store: Store) -> None:
        self.store, self.search = store, WikiSearch(store)

    def article_counts(self, words: Strings) -> Array:
        """How many articles have each word, in any form."""
        terms = self.store.terms.vocabulary.terms_of(words)
        counts = np.zeros(len(terms), np.int64)
        counts[terms != ABSENT] = self.search.article_counts(terms[terms != ABSENT])
        return counts

    def idf(self, words: Strings) -> F64:
        return bm25.idf(self.article_counts(words), self.store.pages.article_count).astype(float)

    def best_articles(self, query: str, k: int) -> Array:
        ranking = self.search.rank(self.search.query(query), 100)
        return next(ranking.first(k).rows())[0]

    def keywords(self, question: Question) -> Keywords:
        weights = self.idf(Strings.from_texts(keyword.word for keyword in question.keywords)) + 1
        weights *= [_LIGHT if keyword.is_light else 1 for keyword in question.keywords]
        return Keywords(question, weights / weights.sum())

    def mentioning(self, articles: Array, word: str) -> Bools:
        """Whether each article has the word, in any form."""
        (term,) = self.store.terms.vocabulary.terms_of(Strings.from_texts([word]))
        having = self.store.terms.postings.row(term)[0] if term != ABSENT else articles[:0]
        if not len(having):
            return np.zeros(len(articles), np.bool_)
        places = np.searchsorted(having, articles.astype(having.dtype))
        found: Bools = having.take(places, mode="clip") == articles
        return found

    def title(self, page: int) -> str:
        return self.store.pages.titles.strings.text(page)

    def opening(self, article: int, size: int) -> str:
        pages = self.store.pages
        size = min(size, pages.articles.text_lengths[article])
        return pages.body_blocks.raw(article)[:size].decode(errors="ignore").lstrip()

    def lead(self, article: int, size: int) -> str:
        """The opening, without notes such as "For the ship, see ..."."""
        return _HATNOTES.sub("", self.opening(article, size), count=1)

    def lists_senses(self, page: int) -> bool:
        """A wiki of plain text does not mark its disambiguation pages, but they open alike."""
        if is_disambiguation(self.store, np.array([page]))[0]:
            return True
        is_article = page < self.store.pages.article_count
        return is_article and bool(_OPENS_SENSES.match(self.opening(page, 200)))

    def structure(self, article: int) -> ParsedText:
        """An article's sections, lists, tables and infoboxes, without its links."""
        pages, none = self.store.pages, np.zeros(0, np.int32)
        body, length = pages.body_blocks.raw(article), int(pages.articles.text_lengths[article])
        return decode_page(body, length, none, none, none, [], pages.marks(article))

    def answer(
        self, text: str, article: int, evidence: str, confidence: float, kind: str, source: str
    ) -> Answer:
        title = None if article == ABSENT else self.title(article)
        url = title and self.store.site.url(title)
        return Answer(text, title, evidence, round(float(confidence), 4), url, str(kind), source)

    def stems_of(self, text: str) -> frozenset[str]:
        return frozenset(stemmed(self.words_of(text)))

    def content_of(self, text: str) -> list[str]:
        """The stems of all but the function words, in order."""
        return stemmed(word for word in self.words_of(text) if word not in english().stop_words)

    def words_of(self, text: str) -> list[str]:
        return tokenise(normalised([text]), self.store.alphabet).words.texts()

    def passages(self, question: Question, entities: list[Entity]) -> list[Source]:
        """The best passages, and the leads of the pages that the question names."""
        words = [keyword.word for keyword in question.keywords if not keyword.is_light]
        topics = [entity.article for entity in entities if entity.is_topic]
        hits = self.search.passages(" ".join(words) or question.text, PASSAGES, topics)
        found = [
            Source(hit.text, hit.title, hit.section, self.store.pages.find(hit.title), hit.score)
            for hit in hits
        ]
        articles = {source.article for source in found if not source.section}
        named = [entity.article for entity in entities[:_MOST_ENTITIES]]
        leads = {n: self.opening(n, 2 * _PASSAGE_BYTES) for n in sorted({*articles, *named})}
        found = [
            source._replace(is_lead=leads.get(source.article, "").startswith(source.text[:80]))
            for source in found
        ]
        led = {source.article for source in found if source.is_lead}
        least = min((source.score for source in found), default=1.0)
        for article in named:
            if article not in led and (lead := leads[article].partition("\n")[0]):
                found.append(Source(lead, self.title(article), "", article, least, True))
        return [source._replace(is_topic=source.article in topics) for source in found]


def passages_of_text(text: str, keywords: Keywords, store: Store) -> tuple[list[Source], Keywords]:
    """The best passages of a text; and the keywords, where those all over the text count less."""
    data = normalised([text]).data
    starts, ends = _bounded(data, *sentence_spans(data, "en"))
    if not len(starts):
        return [], keywords
    places, columns, worths = [], [], []
    for batch in split_evenly(np.append(starts, len(data)), _BATCH_BYTES):
        span = slice(batch.start, batch.stop)
        tokens = tokenise_spans(data, starts[span], ends[span], store.alphabet)
        found = keywords.in_texts(Words.of(tokens))
        rows, matched = found.nonzero()
        places.append(rows + batch.start)
        columns.append(matched)
        worths.append(found[rows, matched])
    place, column, worth = np.concatenate(places), np.concatenate(columns), np.hstack(worths)
    counts = np.bincount(column, None, len(keywords.weights))
    weights = keywords.weights * np.log(2 + len(starts) / np.maximum(counts, 1))
    weights /= weights.sum()
    scores = np.bincount(place, worth * weights[column], len(starts))
    firsts = np.flatnonzero(np.diff(starts // _PASSAGE_BYTES, prepend=-1))
    best, lasts = np.maximum.reduceat(scores, firsts), np.append(firsts[1:], len(starts)) - 1
    chosen = [at for at in np.argsort(-best, stable=True)[:PASSAGES].tolist() if best[at] > 0]
    texts = Strings.from_spans(data, starts[firsts[chosen]], ends[lasts[chosen]]).texts()
    sources = [
        Source(passage, None, "", ABSENT, float(best[at]), at == 0)
        for passage, at in zip(texts, chosen, strict=True)
    ]
    return sources, keywords._replace(weights=weights)


def _bounded(data: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Cuts overlong sentences, at a space if there is one, so that no passage is unbounded."""
    cuts = []
    for at in np.flatnonzero(ends - starts > _LONGEST_SENTENCE).tolist():
        for cut in range(starts[at] + _PASSAGE_BYTES, ends[at] - _PASSAGE_BYTES, _PASSAGE_BYTES):
            ahead = data[cut : cut + _PASSAGE_BYTES // 2]
            cuts.append(cut + int(np.argmax(2 * (ahead == ord(" ")) + (ahead & 0xC0 != 0x80))))
    added = np.array(cuts, np.int64)
    return np.sort(np.append(starts, added)), np.sort(np.append(ends, added))
