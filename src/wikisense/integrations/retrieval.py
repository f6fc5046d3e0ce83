"""What the retrievers for LangChain and LlamaIndex share."""

from typing import Any, NamedTuple

from wikisense._core.validation import shown
from wikisense.errors import InputError
from wikisense.search.index import Index
from wikisense.wiki import Wiki


class RetrievedText(NamedTuple):
    id: str
    text: str
    score: float
    metadata: dict[str, Any]
    document: str  # the id of the document, or the title of the article


def check_source(source: object, where: object) -> None:
    if not isinstance(source, Index | Wiki):
        raise InputError(f"A retriever's source is an Index or a Wiki, not {shown(source)}.")
    if where is not None and isinstance(source, Wiki):
        raise InputError("Only an index has fields to filter by, so where needs one.")


def retrieve(
    source: Index | Wiki, query: str, k: int, where: dict[str, Any] | None, whole: bool
) -> list[RetrievedText]:
    """The best passages; or with `whole`, an index's documents or the wiki's first paragraphs.

    A document's own fields win over those that are added here.
    """
    check_source(source, where)
    if whole:
        hits = (
            source.search(query, k, where=where)
            if isinstance(source, Index)
            else source.search(query, k)
        )
        return [
            RetrievedText(
                str(h.id), h.text, h.score, {"id": h.id, "title": h.title, **h.metadata}, str(h.id)
            )
            for h in hits
        ]
    if isinstance(source, Wiki):
        return [
            RetrievedText(
                p.id,
                p.text,
                p.score,
                {"title": p.title, "section": p.section, "source": p.url},
                p.title,
            )
            for p in source.passages(query, k)
        ]
    found = []
    for p in source.passages(query, k, where):
        place = {"id": p.id, "title": p.title, "section": p.section, "start": p.start, "end": p.end}
        found.append(
            RetrievedText(f"{p.id}#{p.start}", p.text, p.score, place | p.metadata, str(p.id))
        )
    return found
