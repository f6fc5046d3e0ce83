"""What the linking calls return."""

from dataclasses import dataclass, field

from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class Candidate(Result):
    """A page that a mention may mean.

    Attributes:
        title: The page's.
        score: Its share among the mention's candidates, whose scores add up to 1 at most.
    """

    title: str
    score: float


@dataclass(frozen=True, slots=True)
class Mention(Result):
    """Some words of a text, and the page that they mean.

    Attributes:
        start: Where the words start, in code points of the caller's text.
        end: Where they end.
        text: The words, as the caller wrote them.
        title: The page's title, or None where no page fits.
        page_id: The wiki's id for it; None for a page outside a slice.
        qid: Its Wikidata id, if that is known.
        url: Its address.
        confidence: The probability that the link is right.
        type: PER, ORG, LOC or MISC; None for a concept.
        candidates: The pages that were weighed, best first.
        entity_id: The `id` of the user's alias that it spells, if that has one.
    """

    start: int
    end: int
    text: str
    title: str | None
    page_id: int | None
    qid: str | None
    url: str | None
    confidence: float
    type: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    entity_id: str | None = None
