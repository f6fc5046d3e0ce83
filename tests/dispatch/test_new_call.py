"""A method and an `Operation` are all that a call needs to reach HTTP, MCP and the command line."""

import argparse
import asyncio
import json
import os
import pickle
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pytest

import wikisense
from wikisense import Concept, Wiki, WikisenseError
from wikisense._core.arrays import F32
from wikisense.cli.generated import command_for
from wikisense.operations import Operation

pytest.importorskip("pydantic")

from wikisense.dispatch.endpoints import BatchEndpoint, Endpoint
from wikisense.dispatch.served import Served
from wikisense.server.json_api import answer_json
from wikisense.server.messages import WorkerJob

WORDS = Operation("words", batch="texts", command="list words", tool="list_words", hidden=("hub",))
LENGTHS = Operation(
    "lengths", returns=list[list[float]], command="measure", columns=("text", "vector")
)


def words(
    self,
    text: str,
    k: int = 2,
    *,
    skip: Iterable[str] = (),
    weights: Mapping[str, Any] | None = None,
    upper: bool = False,
    log: str | os.PathLike[str] | None = None,
    hook: Callable[[str], str] | None = None,
    hub: str | None = None,
) -> list[Concept]:
    """The first words of a text.

    Args:
        text: Any text.
        k: How many words,
            at most.
    """
    kept = [word for word in text.split() if word not in skip]
    kept = kept * 60 if kept == ["echo"] else kept[:k]
    return [Concept(w.upper() if upper else w, (weights or {}).get(w, 1.0)) for w in kept]


def lengths(self, texts: Iterable[str]) -> F32:
    """Has no section on its arguments."""
    return np.array([[len(text or ""), 0.5] for text in texts], np.float32)


@pytest.fixture(autouse=True)
def _new_methods(monkeypatch):
    for method in words, lengths:
        monkeypatch.setattr(Wiki, method.__name__, method, raising=False)


def post(endpoint, served, **body):
    reply = answer_json(endpoint, served, WorkerJob(endpoint.name, json.dumps(body).encode()))
    return json.loads(reply.body)["result"]


def test_keywords_defaults_and_descriptions_reach_http(sample):
    served, endpoint = Served(sample), Endpoint(WORDS)
    assert [found["title"] for found in post(endpoint, served, text="a b c")] == ["a", "b"]
    found = post(endpoint, served, text="a b", skip=["a"], weights={"b": 0.5}, upper=True)
    assert found == [{"title": "B", "weight": 0.5}]
    assert list(map(len, post(BatchEndpoint(WORDS), served, texts=["a b c", ""], k=3))) == [3, 0]
    k = endpoint.body.model_json_schema()["properties"]["k"]
    assert (k["default"], k["maximum"], k["description"]) == (2, 1000, "How many words, at most.")
    assert endpoint.summary == "The first words of a text."


@pytest.mark.parametrize("key", ["log", "hook", "hub"])
def test_a_request_cannot_set_a_path_a_function_or_a_hidden_parameter(sample, key):
    with pytest.raises(WikisenseError, match=f"no parameter '{key}'"):
        post(Endpoint(WORDS), Served(sample), text="a", **{key: "x"})


def test_an_array_becomes_lists(sample):
    assert post(Endpoint(LENGTHS), Served(sample), texts=["abc", None]) == [[3, 0.5], [0, 0.5]]


def test_the_command_has_the_methods_options(sample_kb, capsys, write):
    def run(operation, *line):
        command, parser = command_for(operation), argparse.ArgumentParser()
        command.add_arguments(parser)
        command.run(parser.parse_args([*line, "--kb", str(sample_kb)]))
        return capsys.readouterr()

    assert run(WORDS, "a", "b", "c").out == "title\tweight\na\t1.0000\nb\t1.0000\n"
    options = "--skip", "a,b", "--weights", '{"c": 0.5}', "--upper", "-k", "1", "--json"
    assert json.loads(run(WORDS, "a b c d", *options).out) == {"title": "C", "weight": 0.5}
    assert run(WORDS, "a", "--skip", "a") == ("", "Nothing was found.\n")
    rows = run(LENGTHS, "--file", str(write(b"ab\r\nc\r\n", "texts.txt")), "--json").out
    assert list(map(json.loads, rows.splitlines())) == [
        {"text": "ab", "vector": [2, 0.5]},
        {"text": "c", "vector": [1, 0.5]},
    ]


@pytest.fixture
def talk():
    """Runs a function of an MCP client against a server."""
    mcp = pytest.importorskip("mcp")

    async def run(server, step):
        async with mcp.Client(server) as client:
            return await step(client)

    return lambda server, step: asyncio.run(run(server, step))


def test_the_tool_is_listed_and_gives_a_long_result_in_pages(sample, talk, monkeypatch):
    from wikisense.integrations.mcp import make_server

    monkeypatch.setattr("wikisense.integrations.mcp_operations.OPERATIONS", [WORDS])
    server = make_server(sample)
    tool = talk(server, lambda client: client.list_tools()).tools[-1]
    assert (tool.name, tool.description) == ("list_words", "The first words of a text.")
    assert tool.input_schema["required"] == ["text"]

    def call(**arguments):
        return talk(server, lambda client: client.call_tool("list_words", arguments))

    pages = [call(text="echo", offset=offset).structured_content for offset in (0, 50)]
    assert [(len(p["result"]), p["next_offset"]) for p in pages] == [(50, 50), (10, None)]
    assert "less than or equal to 20" in call(text="a", k=21).content[0].text


def test_a_method_with_its_own_offset_is_paged_by_that(sample, talk, monkeypatch):
    from wikisense.integrations.mcp import make_server

    def numbers(self, name: str, k: int = 70, offset: int = 0) -> list[int]:
        """The numbers below 120."""
        return list(range(120))[offset : offset + k]

    monkeypatch.setattr(Wiki, "numbers", numbers, raising=False)
    operations = [Operation("numbers", tool="numbers")]
    monkeypatch.setattr("wikisense.integrations.mcp_operations.OPERATIONS", operations)

    async def read_all(client):
        found, offset = [], 0
        while offset is not None:
            reply = await client.call_tool("numbers", {"name": "a", "offset": offset})
            found += reply.structured_content["result"]
            offset = reply.structured_content["next_offset"]
        return found

    assert talk(make_server(sample), read_all) == list(range(120))


def test_a_command_writes_a_document_unchanged(sample_kb, monkeypatch, capsysbinary):
    def echo(self, source: str) -> str:
        """The source."""
        return source

    monkeypatch.setattr(Wiki, "echo", echo, raising=False)
    command, parser = command_for(Operation("echo", command="echo")), argparse.ArgumentParser()
    command.add_arguments(parser)
    command.run(parser.parse_args(["é\r\n\x0cb", "--kb", str(sample_kb)]))
    assert capsysbinary.readouterr().out == "é\r\n\x0cb".encode()


def test_an_agent_can_search_a_served_index(sample, talk, tmp_path):
    from wikisense.integrations.mcp import make_server

    def names(server):
        return {tool.name for tool in talk(server, lambda client: client.list_tools()).tools}

    sample.index([{"id": 7, "text": "A piano piece."}], tmp_path / "notes")
    server = make_server(sample, {"notes": tmp_path / "notes"})
    assert "search_documents" in names(server) - names(make_server(sample))
    found = talk(server, lambda client: client.call_tool("search_documents", {"query": "piano"}))
    assert [hit["id"] for hit in found.structured_content["result"]] == [7]


def test_old_and_new_workers_see_the_same_documents(sample, tmp_path):
    index = sample.index([{"id": "old", "text": "A piano piece."}], tmp_path / "notes")
    served = Served(sample, {"notes": tmp_path / "notes"})
    first = pickle.loads(pickle.dumps(served))
    assert "old" in first.index("notes")
    index.add([{"id": "new", "text": "A piano sonata."}])
    index.delete("old")
    for worker in first, pickle.loads(pickle.dumps(served)):
        assert [hit.id for hit in worker.index("notes").search("piano")] == ["new"]


def test_a_worker_refuses_another_build_in_the_place_of_the_served_one(build, tmp_path):
    served = Served(build(("Paris", "A city."), stages=["names"]))
    shutil.rmtree(tmp_path / "kb")
    build(("Paris", "A prince of Troy."), stages=["names"])
    assert wikisense.open(tmp_path / "kb").page("Paris").text == "A prince of Troy."
    worker = [sys.executable, "-c", "import pickle, sys; pickle.load(sys.stdin.buffer)"]
    started = subprocess.run(worker, input=pickle.dumps(served), capture_output=True)
    assert b"Restart the server" in started.stderr
