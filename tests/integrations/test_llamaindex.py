"""LlamaIndex has no conformance tests for retrievers, so ours is run in its own query engine."""

import asyncio

import pytest

pytest.importorskip("llama_index.core")

from llama_index.core.llms import MockLLM
from llama_index.core.query_engine import RetrieverQueryEngine

from wikisense.errors import InputError
from wikisense.integrations.llamaindex import WikisenseNodeRetriever


def test_a_query_engine_is_given_the_passages_that_pass(sample, tmp_path):
    docs = [{"id": n, "text": f"Tiger {n} eats deer.", "year": 2020 + n} for n in range(5)]
    retriever = WikisenseNodeRetriever(sample.index(docs, tmp_path / "ix"), where={"year": 2023})
    # The mock model answers with its prompt.
    response = RetrieverQueryEngine.from_args(retriever, llm=MockLLM()).query("What eats deer?")
    assert "Tiger 3 eats deer." in str(response)
    assert [found.node.ref_doc_id for found in response.source_nodes] == ["3"]


def test_the_wikis_passages_are_nodes(sample):
    retriever, question = WikisenseNodeRetriever(sample, 2), "Where was Mozart born?"
    expected = [(hit.id, hit.text, hit.score) for hit in sample.passages(question, 2)]
    for nodes in (retriever.retrieve(question), asyncio.run(retriever.aretrieve(question))):
        assert [(node.node_id, node.text, node.score) for node in nodes] == expected
    with pytest.raises(InputError, match="where needs"):
        WikisenseNodeRetriever(sample, where={"year": 1})
