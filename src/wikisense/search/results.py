"""What searching and indexing give back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from wikisense.results import Result

DocumentId = str | int


# Gives the number of a hit's document and a field's name, and gets that field and perhaps others.
ReadFields = Callable[[int, str], dict[str, Any]]
_READ_LATER = frozenset({"title", "snippet", "terms", "concepts", "aliases", "text", "metadata"})


class _Deferring(Result):
    __slots__ = ("_number", "_read")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Python comes here only for a slot that is not filled yet."""
            if name not in _READ_LATER:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            for known, value in self._read(self._number, name).items():
                object.__setattr__(self, known, value)
            return object.__getattribute__(self, name)


@dataclass(frozen=True, slots=True)
class Hit(_Deferring):
    """A document or an article that a query found.

    Attributes:
        id: The document's id, or the article's title.
        score: Higher is better. Scores compare only within one query and method.
        title: None for a document without one.
        snippet: The stretch of its text where the query weighs most.
        terms: Its words that matched the query, or what the search added to the query.
        concepts: With `explain`, the articles that it and the query are both about.
        aliases: The other names for something in the query by which it was found.
        text: A document's whole text, or an article's first paragraph.
        metadata: The document's other fields.

    Example:
        >>> wiki.search("black hole", k=1)[0].id
        'Black hole'
    """

    id: DocumentId
    score: float
    title: str | None
    snippet: str
    terms: list[str]
    concepts: list[str]
    aliases: list[str]
    text: str
    metadata: dict[str, Any]

    @classmethod
    def deferred(
        cls,
        ids: Iterable[DocumentId],
        scores: Iterable[float],
        numbers: Iterable[int],
        read: ReadFields,
    ) -> list["Hit"]:
        """Reading a document takes longer than finding it, so that waits until it is needed."""
        hits, (set_id, set_score, set_number, set_read) = [], _SETTERS
        for id, score, number in zip(ids, scores, numbers, strict=False):
            hits.append(hit := object.__new__(cls))
            set_id(hit, id)
            set_score(hit, score)
            set_number(hit, number)
            set_read(hit, read)
        return hits


_SETTERS = [getattr(Hit, name).__set__ for name in ("id", "score", "_number", "_read")]


@dataclass(frozen=True, slots=True)
class PassageHit(Result):
    """A passage of an article. `id`, `section` and `url` are those that `export passages` gives.

    Example:
        >>> "Salzburg" in wiki.passages("Where was Mozart born?", k=1)[0].text
        True
    """

    id: str
    text: str
    title: str
    section: str
    url: str | None
    score: float


@dataclass(frozen=True, slots=True)
class IndexedDocument(Result):
    """A document as it was given to an index. `metadata` holds its other fields."""

    id: DocumentId
    title: str | None
    text: str
    metadata: dict[str, Any]


@dataclass(frozen=True, slots=True)
class DocumentPassage(Result):
    """A passage of an indexed document: its text from `start` to `end`, in code points.

    `id`, `title` and `metadata` are the document's. `section` has the headings above the passage,
    joined by " > ".
    """

    id: DocumentId
    text: str
    start: int
    end: int
    section: str
    score: float
    title: str | None
    metadata: dict[str, Any]


@dataclass(frozen=True, slots=True)
class ValueCount(Result):
    """A value of a field, as text, and how many documents have it."""

    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Skipped(Result):
    """A file or record that an update did not index."""

    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class IndexChanges(Result):
    """What one update did, in documents."""

    added: int
    replaced: int
    deleted: int
    total: int
    files_read: int = 0
    files_unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
