"""What the linking calls return."""

from dataclasses import dataclass, field

from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class Candidate(Result):
    """A page that a mention may mean. One mention's candidates' scores add up to 1 at most."""

    title: str
    score: float


@dataclass(frozen=True, slots=True)
class Mention(Result):
    """`start` and `end` count code points of the caller's text. `title` is None for NIL."""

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
    entity_id: str | None = None  # the id that a user gave to an entity of their own
