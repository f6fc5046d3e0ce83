"""The retriever's calls as MCP tools, which are declared together with its HTTP routes."""

import pytest

pytest.importorskip("mcp")

import anyio
from mcp import Client

from wikisense.integrations.mcp import make_server

DOCS = [
    {"id": year, "text": f"# History\nThe Zorbex factory was opened in {year}.", "year": year}
    for year in (1987, 1990)
]


def test_an_agent_filters_reads_asks_and_counts(sample, tmp_path):
    index = sample.index(DOCS, tmp_path / "notes")
    server = make_server(sample, {"notes": index.path})

    def call(tool, **arguments):
        async def talk():
            async with Client(server) as client:
                return await client.call_tool(tool, arguments)

        reply = anyio.run(talk)
        assert not reply.is_error, reply.content
        return reply.structured_content["result"]

    where = {"year": {"gt": 1988}}
    assert [hit["id"] for hit in call("search_documents", query="factory", where=where)] == [1990]
    [passage] = call("search_document_passages", query="factory", where=where)
    assert (passage["section"], passage["start"]) == ("History", 10)
    question = "When was the Zorbex factory opened?"
    assert call("ask_documents", question=question, where=where)[0]["id"] == 1990
    assert call("get_document", id=1987)["metadata"] == {"year": 1987}
    index.delete(1987)
    assert call("count_documents", field="year") == [{"value": "1990", "count": 1}]
