"""Gathers the passages that may hold an answer, from the wiki or from one given text."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense.answers.english import english, stemmed
from wikisense.answers.question import Question
from wikisense.answers.results import Answer
from wikisense.arrays import ABSENT, F64, Array, Bools, rows_of, split_evenly
from wikisense.search import bm25
from wikisense.search.wiki_search import WikiSearch
from wikisense.store.generation import Store
from wikisense.store.senses import senses_of
from wikisense.strings import Strings
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.sentences import sentence_spans
from wikisense.text.stems import stems
from wikisense.text.terms import Words, normalised
from wikisense.text.tokens import tokenise, tokenise_spans
from wikisense.wikitext.parsed import ParsedText, decode_page

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker

PASSAGES = 25
_MOST_ENTITIES = 3
_PASSAGE_BYTES = 700
_LONGEST_SENTENCE = 2000
_BATCH_BYTES = 1 << 20
_LIGHT, _RELATED = 0.25, 0.7


class Source(NamedTuple):
    text: str
    title: str | None
    section: str
    article: int  # ABSENT for a given text
    score: float
    is_lead: bool = False


class Entity(NamedTuple):
    """A page that the question names."""

    article: int
    stems: frozenset[str]  # of the words that name it
    share: float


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

    def idf(self, words: Strings) -> F64:
        """A word that the wiki lacks is as rare as can be."""
        terms = self.store.terms.vocabulary.terms_of(words)
        rarest = bm25.idf(np.zeros(1), self.store.pages.article_count)[0]
        idf = np.full(len(terms), float(rarest))
        idf[terms != ABSENT] = self.search.idf(terms[terms != ABSENT])
        return idf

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

    def entities(self, question: Question) -> list[Entity]:
        """The linker's choices, if there is one; then the longest names that the wiki knows."""
        found = self._linked(question) + self._spotted(question)
        ranked: dict[int, Entity] = {}
        for entity in sorted(found, key=lambda entity: -len(entity.stems)):
            if entity.stems and 0 <= entity.article < self.store.pages.article_count:
                ranked.setdefault(entity.article, entity)
        return list(ranked.values())

    def _linked(self, question: Question) -> list[Entity]:
        if not self.store.has("linker"):
            return []
        (mentions,) = self._linker.link_many([question.text], None, None, True)
        return [
            Entity(self.store.pages.find(m.title), self.stems_of(m.text), m.confidence)
            for m in mentions
            if m.title
        ]

    def _spotted(self, question: Question) -> list[Entity]:
        store, text = self.store, normalised([question.text])
        tokens = tokenise(text, store.alphabet)
        matches = find_phrases(store.phrases.slots, HashedTexts.of(tokens))
        lasts = matches.firsts + matches.lengths - 1
        names = Strings.from_spans(text.data, tokens.starts[matches.firsts], tokens.ends[lasts])
        senses, found = senses_of(store, names), []
        for at in np.flatnonzero(senses.lengths).tolist():
            named = frozenset(question.stems[matches.firsts[at] : lasts[at] + 1])
            pages, shares = senses.row(at)
            if named & question.content - {question.focus}:
                found.append(Entity(int(pages[0]), named, float(shares[0])))
        return found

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
        hits = self.search.passages(" ".join(words) or question.text, PASSAGES)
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
        return found

    @cached_property
    def _linker(self) -> "Linker":
        from wikisense.linking.linker import Linker

        return Linker(self.store, ())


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
