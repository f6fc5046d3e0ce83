"""Gathers the passages that may hold an answer, from the wiki or from one given text."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, Array, split_evenly
from wikisense._core.strings import Strings
from wikisense.qa.english import english, pattern_of_stems
from wikisense.qa.keywords import WeightedKeywords
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import Question
from wikisense.qa.question_entities import QuestionEntity
from wikisense.qa.results import Answer
from wikisense.store.fine_types import lead_text
from wikisense.store.generation import Store
from wikisense.text.doc import Doc
from wikisense.text.sentences import sentence_spans
from wikisense.text.terms import Words
from wikisense.text.tokens import tokenise_spans

PASSAGES = 30
_MOST_ENTITIES = 3
_PASSAGE_BYTES = 700
# How much of the topic's article is searched for related words, and how many paragraphs it gives.
_TOPIC_BYTES, _TOPIC_PARAGRAPHS = 60_000, 4
_OPENING_CHARACTERS = 3000
_LONGEST_SENTENCE = 2000
# How many characters before a pronoun its name is looked for.
_REACH = 400
_BATCH_BYTES = 1 << 20


class ContextPassage(NamedTuple):
    text: str  # normalised
    doc: Doc  # the text that it is a part of
    title: str | None
    section: str
    article: int  # ABSENT unless it is from the wiki
    score: float
    is_lead: bool = False
    is_topic: bool = False  # from the page that the question is about
    id: str | int | None = None  # of an index's document

    def answer(
        self, knowledge: Knowledge, text: str, evidence: str, confidence: float, kind: str
    ) -> Answer:
        """An answer with its sentence, both in their source's own characters.

        Where the sentence has only a pronoun, the evidence starts at the name that it stands for,
        if that came just before. Else the answer is the page's title.
        """
        start = self.doc.text.find(evidence)
        end, at = start + len(evidence), self.doc.text.find(text, start, start + len(evidence))
        if at < 0 and (at := self.doc.text.rfind(text, max(start - _REACH, 0), start)) >= 0:
            start = at
        text = self.doc.as_written(at, at + len(text)) if at >= 0 else text
        evidence = self.doc.as_written(start, end)
        url = None if self.article == ABSENT else knowledge.url(self.article)
        confidence = round(float(confidence), 4)
        return Answer(text, self.title, evidence, confidence, url, str(kind), "text", self.id)


def passages_of_wiki(
    knowledge: Knowledge, question: Question, entities: list[QuestionEntity], count: int = PASSAGES
) -> list[ContextPassage]:
    """The best passages, the leads of the pages that are named, and more of the topic's page."""
    store = knowledge.store
    topics = [entity.article for entity in entities if entity.is_topic]
    found: list[tuple[str, str, int, float]] = []
    if (hits := knowledge.search.found_passages(question.text, count, topics)) is not None:
        columns = hits.texts, hits.sections, hits.articles, hits.scores
        found = list(zip(*columns, strict=True))
    named = [entity.article for entity in entities[:_MOST_ENTITIES]]
    unsectioned = [article for _, section, article, _ in found if not section]
    leads = {
        article: lead_text(store, article, 2 * _PASSAGE_BYTES).partition("\n")[0]
        for article in {*unsectioned, *named}
    }
    others = [(leads[article], article) for article in named]
    others += [
        (text, topic) for topic in topics for text in _paragraphs(knowledge, topic, question)
    ]
    least = min((score for *_, score in found), default=1.0)
    for text, article in others:
        if text and not any(own[2] == article and text[:80] in own[0] for own in found):
            found.append((text, "", article, least))
    passages = []
    for text, section, article, score in found:
        opening = leads.get(article, "")[:80]
        # A hatnote may stand above the lead, in the same passage.
        start = text.find(opening) if opening and not section else -1
        doc, title = Doc(text[max(start, 0) :], store, unwrap=False), knowledge.title(article)
        roles = start >= 0, article in topics
        passages.append(ContextPassage(doc.text, doc, title, section, article, score, *roles))
    return passages


def _paragraphs(knowledge: Knowledge, article: int, question: Question) -> list[str]:
    """The first few, and those with most words that suggest the relation but are no keywords."""
    store, stems = knowledge.store, WeightedKeywords.of(question, knowledge).telling_stems
    asked = (keyword.stem for keyword in question.keywords if not keyword.is_name)
    stems |= {word for stem in asked for word in english().related.get(stem, ())}
    paragraphs = [
        line[:_LONGEST_SENTENCE] for line in store.pages.text(article, _TOPIC_BYTES).split("\n")
    ]
    pattern = pattern_of_stems(stems)
    counts = np.array([len(set(pattern.findall(text))) if pattern else 0 for text in paragraphs])
    best = np.argsort(-counts, stable=True)[:_TOPIC_PARAGRAPHS]
    opening = np.flatnonzero(np.cumsum([len(text) for text in paragraphs]) < _OPENING_CHARACTERS)
    chosen = np.union1d(best[counts[best] > 0], opening).tolist()
    return [paragraphs[at] for at in chosen if "." in paragraphs[at]]


def passages_of_text(
    text: str, keywords: WeightedKeywords, store: Store
) -> tuple[list[ContextPassage], WeightedKeywords]:
    """The best passages of a text; and the keywords, where those all over the text count less."""
    doc = Doc(text, store)
    data = Strings.from_texts([doc.text]).data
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
    passages = [
        ContextPassage(passage, doc, None, "", ABSENT, float(best[at]), at == 0)
        for passage, at in zip(texts, chosen, strict=True)
    ]
    return passages, keywords._replace(weights=weights)


def _bounded(data: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """Cuts overlong sentences, at a space if there is one, so that no passage is unbounded."""
    cuts = []
    for at in np.flatnonzero(ends - starts > _LONGEST_SENTENCE).tolist():
        for cut in range(starts[at] + _PASSAGE_BYTES, ends[at] - _PASSAGE_BYTES, _PASSAGE_BYTES):
            ahead = data[cut : cut + _PASSAGE_BYTES // 2]
            cuts.append(cut + int(np.argmax(2 * (ahead == ord(" ")) + (ahead & 0xC0 != 0x80))))
    added = np.array(cuts, np.int64)
    return np.sort(np.append(starts, added)), np.sort(np.append(ends, added))
