import asyncio
import json
import os
import sys

import pytest

import wikis
import wikisense
from wikisense.operations import OPERATIONS
from wikisense.sample import SAMPLE_DUMP

mcp = pytest.importorskip("mcp")

from wikisense.integrations.mcp import make_server  # noqa: E402

DECLARED = {operation.tool for operation in OPERATIONS}
TEXT = "Mercury is the closest planet to the Sun."
SENTENCES = " ".join(f"Sentence {number} is here." for number in range(200))
TOWN = f"""{{{{Infobox town|mayor=Nobody}}}}'''Town''' is a town near [[Village]].
== History ==
Old.
=== Notes ===
First notes.
== Sport ==
=== Notes ===
Second notes.
== Long ==
{SENTENCES}
== Sport ==
Again.
"""


def session(server, talk):
    async def run():
        async with mcp.Client(server) as client:
            return await talk(client)

    return asyncio.run(run())


def caller(wiki):
    """Gives a tool's structured result, or its error's message."""
    server = make_server(wiki)

    def call(name, **arguments):
        result = session(server, lambda client: client.call_tool(name, arguments))
        return result.content[0].text if result.is_error else result.structured_content

    return call


@pytest.fixture
def town(build):
    return build(("Town", TOWN), wikis.redirect("City", "Town"), stages=["names"], partial=True)


def test_the_command_serves_each_tool_over_standard_streams(sample_kb, sample):
    calls = {
        "lookup": {"name": "Freddy Mercury", "k": 1},
        "read_article": {"title": "Venus"},
        "search_passages": {"query": "closest planet to the Sun", "k": 2},
        "link_entities": {"text": TEXT},
        "ask": {"question": "Who wrote Bohemian Rhapsody?"},
    }

    async def talk(client):
        results = await asyncio.gather(*(client.call_tool(*call) for call in calls.items()))
        return (await client.list_tools()).tools, results

    arguments = ["-m", "wikisense", "mcp", "--kb", str(sample_kb)]
    command = mcp.StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ})
    tools, results = session(command, talk)
    assert [tool.name for tool in tools][: len(calls)] == list(calls)
    for tool, result in zip(tools, results, strict=False):
        assert (tool.annotations.read_only_hint, tool.annotations.open_world_hint) == (True, False)
        assert len(tool.description) > 100
        assert tool.output_schema["required"]
        assert json.loads(result.content[0].text) == result.structured_content
    pages, article, passages, links, answers = (result.structured_content for result in results)
    assert [page["title"] for page in pages["pages"]] == ["Freddie Mercury"]
    assert sample.page("Venus").summary in article["text"]
    wanted = sample.passages(**calls["search_passages"])
    assert [passage["text"] for passage in passages["passages"]] == [hit.text for hit in wanted]
    assert links["mentions"][0]["title"] == "Mercury (planet)"
    assert "Mercury" in answers["answers"][0]["text"]


def test_an_article_starts_with_its_introduction_and_outline(town):
    first = caller(town)("read_article", title="city")
    assert (first["title"], first["text"]) == ("Town", "Town is a town near Village.")
    assert first["infobox"] == {"mayor": "Nobody"}
    paths = ["History", "History > Notes", "Sport", "Sport > Notes", "Long", "Sport (2)"]
    assert first["sections"] == paths


def test_a_section_is_found_by_name_or_path(town):
    call = caller(town)
    texts = {
        "history": "History\nOld.\nNotes\nFirst notes.",
        "sport>NOTES": "Notes\nSecond notes.",
        "== Sport ==": "Sport\nNotes\nSecond notes.",
        "Sport (2)": "Sport\nAgain.",
        "Introduction": "Town is a town near Village.",
        "*": town.page("Town").text,
    }
    for name, text in texts.items():
        assert call("read_article", title="Town", section=name)["text"].split() == text.split()


def test_a_long_section_comes_in_pages_that_end_with_a_sentence(town):
    call, pieces, offset = caller(town), [], 0
    while offset is not None:
        page = call("read_article", title="Town", section="Long", offset=offset, max_characters=999)
        pieces.append(page["text"])
        offset = page["next_offset"]
    assert "".join(pieces).split() == ["Long", *SENTENCES.split()]
    assert all(len(piece) <= 999 and piece.rstrip().endswith(".") for piece in pieces)


def test_mentions_come_in_pages(sample):
    call, text = caller(sample), "Venus and Jupiter are near. " * 30
    first = call("link_entities", text=text, names_only=True)
    rest = call("link_entities", text=text, names_only=True, offset=first["next_offset"])
    assert (len(first["mentions"]), first["total"], rest["next_offset"]) == (50, 60, None)
    assert [m["text"] for m in first["mentions"] + rest["mentions"]] == ["Venus", "Jupiter"] * 30


def test_entities_and_links_can_be_narrowed(sample):
    call, text = caller(sample), "Kurt Cobain saw Venus."
    assert [e["id"] for e in call("list_entities", text=text, types=["PER"])["result"]] == [
        "page:Kurt Cobain"
    ]
    links = call("link_entities", text=text, within="Planets", types=["LOC"])["mentions"]
    assert [mention["title"] for mention in links] == ["Venus"]


def test_an_error_says_what_to_do_next(town):
    call = caller(town)
    errors = {
        "Did you mean one of ['Town']": {"title": "Towm"},
        "lacks the text of 'Village'": {"title": "Village"},
        "Did you mean 'History'? Its sections are": {"title": "Town", "section": "Histroy"},
        "one of ['History > Notes', 'Sport > Notes']": {"title": "Town", "section": "Notes"},
        "past the section's 28 characters": {"title": "Town", "offset": 28},
        "less than or equal to 20000": {"title": "Town", "max_characters": 10**6},
        "at most 2000 characters": {"title": "a" * 2001},
    }
    for message, arguments in errors.items():
        assert message in call("read_article", **arguments)


def test_tools_that_a_wiki_cannot_support_are_left_out_and_explained(town, write, tmp_path):
    dump = write(wikis.dump(("Sol", "El Sol es una estrella."), lang="es"), "es.xml")
    spanish = wikisense.build(dump, tmp_path / "es", stages=["terms"])

    async def talk(client):
        names = [tool.name for tool in (await client.list_tools()).tools]
        return [name for name in names if name not in DECLARED], client.instructions

    names, instructions = session(make_server(spanish), talk)
    assert names == ["lookup", "read_article", "search_passages"]
    assert "link_entities is not offered. This knowledge base has no linker" in instructions
    assert "`ask` knows only English" in instructions
    small = wikisense.build(SAMPLE_DUMP, tmp_path / "small", linking_only=True)
    names, instructions = session(make_server(small), talk)
    assert names == ["link_entities"]
    assert "get_facts is not offered" in instructions


def test_a_missing_knowledge_base_is_said_on_standard_error(run, tmp_path):
    status, output, messages = run("mcp", "--kb", tmp_path / "none")
    assert (status, output) == (1, "")
    assert "There is no knowledge base" in messages
