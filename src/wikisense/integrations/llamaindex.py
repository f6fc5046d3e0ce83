"""A LlamaIndex retriever over an index, or over the wiki's passages."""

import asyncio
from typing import Any

from wikisense._core.extras import needing_extra
from wikisense.integrations.retrieval import check_source, retrieve
from wikisense.search.index import Index
from wikisense.wiki import Wiki

with needing_extra("llamaindex", "The retriever for LlamaIndex"):
    from llama_index.core.retrievers import BaseRetriever
    from llama_index.core.schema import (
        NodeRelationship,
        NodeWithScore,
        QueryBundle,
        RelatedNodeInfo,
        TextNode,
    )


class WikisenseNodeRetriever(BaseRetriever):  # type: ignore[misc]
    """Gives passages as LlamaIndex nodes.

    Args:
        source: An `Index`, or a `Wiki` for its own passages.
        similarity_top_k: The most results.
        where: A filter on an index's fields, as `Index.search` takes it.
        whole: Give whole documents in place of passages.
        **options: For LlamaIndex's `BaseRetriever`, such as `callback_manager`.
    """

    def __init__(
        self,
        source: Index | Wiki,
        similarity_top_k: int = 4,
        *,
        where: dict[str, Any] | None = None,
        whole: bool = False,
        **options: Any,
    ) -> None:
        check_source(source, where)
        self.source, self.similarity_top_k = source, similarity_top_k
        self.where, self.whole = where, whole
        super().__init__(**options)

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        query, k = query_bundle.query_str, self.similarity_top_k
        nodes = []
        for found in retrieve(self.source, query, k, self.where, self.whole):
            node = TextNode(id_=found.id, text=found.text, metadata=found.metadata)
            node.relationships[NodeRelationship.SOURCE] = RelatedNodeInfo(node_id=found.document)
            nodes.append(NodeWithScore(node=node, score=found.score))
        return nodes

    async def _aretrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        """LlamaIndex's own version would block the event loop."""
        return await asyncio.to_thread(self._retrieve, query_bundle)
