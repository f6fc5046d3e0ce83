"""What searching and indexing give back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from wikisense.results import Result

DocumentId = str | int


class Details(NamedTuple):
    """The fields of a hit for which its document has to be read."""

    title: str | None
    snippet: str
    terms: list[str]
    concepts: list[str]


class _Deferring(Result):
    __slots__ = ("_number", "_read")

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            """Python comes here only for a slot that is not filled yet."""
            if name not in Details._fields:
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            for known, value in self._read(self._number)._asdict().items():
                object.__setattr__(self, known, value)
            return object.__getattribute__(self, name)


@dataclass(frozen=True, slots=True)
class Hit(_Deferring):
    """A document or an article that a query found."""

    id: DocumentId
    score: float
    title: str | None
    snippet: str
    terms: list[str]  # its words that the query, or what the search added to it, has
    concepts: list[str]  # with `explain`, the articles that it and the query are both about

    @classmethod
    def deferred(
        cls,
        ids: Iterable[DocumentId],
        scores: Iterable[float],
        numbers: Iterable[int],
        read: Callable[[int], Details],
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
    """A passage of an article. `id`, `section` and `url` are those that `export passages` gives."""

    id: str
    text: str
    title: str
    section: str
    url: str | None
    score: float


@dataclass(frozen=True, slots=True)
class Skipped(Result):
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
