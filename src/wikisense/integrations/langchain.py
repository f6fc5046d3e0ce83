"""A LangChain retriever over an index, or over the wiki's passages."""

import asyncio
from typing import Any

from wikisense._core.extras import needing_extra
from wikisense.integrations.retrieval import check_source, retrieve

with needing_extra("langchain", "The retriever for LangChain"):
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever


class WikisenseRetriever(BaseRetriever):  # type: ignore[misc]
    """Gives passages as LangChain documents, with their `score` among the metadata.

    `invoke` also takes `k` and `where`, for one call.

    Attributes:
        source: An `Index`, or a `Wiki` for its own passages.
        k: The most results.
        where: A filter on an index's fields, as `Index.search` takes it.
        whole: Give whole documents in place of passages.
    """

    source: Any
    k: int = 4
    where: dict[str, Any] | None = None
    whole: bool = False

    def __init__(self, **fields: Any) -> None:
        check_source(fields.get("source"), fields.get("where"))
        super().__init__(**fields)

    def _get_relevant_documents(
        self,
        query: str,
        *,
        run_manager: Any = None,
        k: int | None = None,
        where: dict[str, Any] | None = None,
    ) -> list[Document]:
        k, where = self.k if k is None else k, self.where if where is None else where
        return [
            Document(id=id, page_content=text, metadata={"score": score, **metadata})
            for id, text, score, metadata, _ in retrieve(self.source, query, k, where, self.whole)
        ]

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any = None, **choices: Any
    ) -> list[Document]:
        """LangChain's own version takes no `k` or `where`."""
        return await asyncio.to_thread(self._get_relevant_documents, query, **choices)
