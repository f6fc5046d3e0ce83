"""What agents get back: our results cut to what is worth their tokens. Each makes a schema."""

from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import Field

from wikisense.linking.results import Mention
from wikisense.qa.results import Answer
from wikisense.search.results import PassageHit
from wikisense.store.page import Page

_LONGEST_FACT, LONGEST_PASSAGE, _MOST_ALTERNATIVES = 300, 2500, 2


@dataclass
class AgentPage:
    title: str
    summary: str
    type: str | None
    qid: str | None
    url: str | None
    has_article: Annotated[bool, Field(description="If false, there is no text to read.")]
    is_disambiguation: bool
    score: float

    @classmethod
    def of(cls, page: Page) -> Self:
        facts = page.title, clipped(page.summary, LONGEST_PASSAGE), page.type, page.qid, page.url
        return cls(*facts, page.id is not None, page.is_disambiguation, round(page.score or 0, 3))


@dataclass
class AgentPages:
    pages: list[AgentPage]


@dataclass
class Excerpt:
    title: str
    url: str | None
    section: str
    text: str
    total_characters: Annotated[int, Field(description="Of the section, with its subsections.")]
    next_offset: Annotated[int | None, Field(description="Null at the section's end.")]
    sections: Annotated[list[str], Field(description="Only with the introduction.")]
    infobox: Annotated[dict[str, str], Field(description="Only with the introduction.")]


@dataclass
class AgentPassage:
    title: str
    section: str
    text: str
    url: str | None
    score: float

    @classmethod
    def of(cls, hit: PassageHit) -> Self:
        text = clipped(hit.text, LONGEST_PASSAGE)
        return cls(hit.title, clipped(hit.section), text, hit.url, round(hit.score, 3))


@dataclass
class AgentPassages:
    passages: list[AgentPassage]


@dataclass
class AgentMention:
    text: str
    start: Annotated[int, Field(description="Counts code points.")]
    end: int
    title: str | None
    type: str | None
    qid: str | None
    url: str | None
    confidence: float
    alternatives: list[str]

    @classmethod
    def of(cls, mention: Mention) -> Self:
        words = clipped(mention.text), mention.start, mention.end
        page = mention.title, mention.type, mention.qid, mention.url
        others = [other.title for other in mention.candidates if other.title != mention.title]
        return cls(*words, *page, round(mention.confidence, 3), others[:_MOST_ALTERNATIVES])


@dataclass
class AgentMentions:
    mentions: list[AgentMention]
    total: int
    next_offset: int | None


@dataclass
class AgentAnswer:
    text: str
    title: str | None
    evidence: str
    url: str | None
    kind: Annotated[str, Field(description="'evidence' is only a sentence on the subject.")]
    confidence: float

    @classmethod
    def of(cls, answer: Answer) -> Self:
        text, evidence = (clipped(t, LONGEST_PASSAGE) for t in (answer.text, answer.evidence))
        confidence = round(answer.confidence, 3)
        return cls(text, answer.title, evidence, answer.url, answer.kind, confidence)


@dataclass
class AgentAnswers:
    answers: list[AgentAnswer]


def clipped(text: str, most: int = _LONGEST_FACT) -> str:
    return text if len(text) <= most else text[:most] + "…"


def page_end(text: str, start: int, most: int) -> int:
    """After a paragraph, else a sentence, else a word, if one ends in the page's second half."""
    if (limit := start + most) >= len(text):
        return len(text)
    cuts = ((text.rfind(mark, limit - most // 2, limit), mark) for mark in ("\n", ". ", " "))
    return next((cut + len(mark) for cut, mark in cuts if cut >= 0), limit)
