"""The calls that HTTP, MCP and the command line offer, each declared once.

To add one, write its method in a feature's `calls.py` (or on `Index`), and give it an entry here.
Parameters, defaults, descriptions and the result's type are read from the method's signature and
docstring, so a new keyword needs no edit in this file. `dispatch/` does that reading.

`wikisense --help` imports this module, so it must import nothing heavy.
"""

from dataclasses import dataclass
from typing import Any

from wikisense.linking import methods as linking
from wikisense.relatedness import methods as relatedness
from wikisense.search import methods as search

# The classes whose methods can be operations.
WIKI = "wikisense.wiki.Wiki"
INDEX = "wikisense.search.index.Index"
BRIDGE = "wikisense.relatedness.cross_lingual.Bridge"


@dataclass(frozen=True)
class Operation:
    """A method that is served as `POST /v1/NAME`, and optionally as a command and an MCP tool.

    Attributes:
        name: The method's name.
        on: The classes that have the method. A request goes to the first, unless it names an
            `index`, or sets `other` for the bridge to the second wiki.
        batch: Adds the route `NAME_many`, which takes a list under this key in place of the first
            argument. A method that has its own `NAME_many` gets a second entry instead.
        methods: The names that its `method` parameter takes, with the default first.
        hidden: Parameters that a request must not set, such as the name of a model to download.
            Paths, functions and other values with no JSON form are hidden without being listed.
        returns: The type of the result's JSON form, where the annotation does not tell it, as for
            an array of two dimensions.
        command: Adds the command `NAME`, with this line in `wikisense --help`. A command that
            does more than call the method is written by hand in `cli/` instead.
        columns: The fields that the command shows as a table. The default is all of them.
        if_empty: What the command says when nothing is found.
        uses_encoder: Whether the command takes `--encoder`.
        tool: Adds an MCP tool of this name, which calls the wiki's method.
        needs: The parts of a knowledge base without which that tool is not offered. "text"
            stands for the pages' contents.
        index_tool: Adds an MCP tool of this name, which calls the method of a served index.
    """

    name: str
    on: tuple[str, ...] = (WIKI,)
    batch: str | None = None
    methods: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    returns: Any = None
    command: str | None = None
    columns: tuple[str, ...] = ()
    if_empty: str = "Nothing was found."
    uses_encoder: bool = False
    tool: str | None = None
    needs: tuple[str, ...] = ()
    index_tool: str | None = None


# By their headings in `wikisense --help`.
GROUPS = {
    "pages": (
        Operation("page", batch="titles"),
        Operation("lookup", batch="names_or_qids"),
        Operation(
            "facts",
            batch="titles",
            command="list a page's infobox facts",
            if_empty="The page has no infobox.",
            tool="get_facts",
            needs=("text",),
        ),
        Operation(
            "backlinks",
            batch="titles",
            command="list the articles that link to a page",
            columns=("title",),
            if_empty="No article links there.",
            tool="get_backlinks",
        ),
        Operation(
            "category",
            batch="names",
            command="show a category's parents, subcategories and articles",
            if_empty="There is no such category.",
            tool="get_category",
        ),
    ),
    "relatedness": (
        Operation("related", batch="texts"),
        Operation(
            "concepts",
            batch="texts",
            methods=relatedness.CONCEPT_METHODS,
            command="list the articles that a text is about",
            columns=("title", "weight"),
            if_empty="The knowledge base has no concept for any word of this text.",
        ),
        Operation("embed", returns=list[list[float]]),
        Operation("classify", tool="classify_texts"),
        Operation("vectors"),
        Operation("concept_titles"),
        Operation("relatedness", on=(WIKI, BRIDGE), methods=relatedness.METHODS),
        Operation("relatedness_many", on=(WIKI, BRIDGE), methods=relatedness.METHODS),
        Operation("explain", on=(WIKI, BRIDGE), methods=relatedness.METHODS),
        Operation("knows", methods=relatedness.METHODS),
        Operation("translate", on=(BRIDGE,), batch="terms"),
    ),
    "linking": (
        Operation("link", methods=linking.METHODS),
        Operation("link_many", methods=linking.METHODS),
        Operation("disambiguate", methods=linking.METHODS),
        Operation("disambiguate_many", methods=linking.METHODS),
        Operation("enrich", batch="titles", methods=linking.ENRICH_METHODS),
        Operation("add_links", methods=linking.ENRICH_METHODS, tool="add_links"),
        Operation("senses", batch="words"),
    ),
    "entities": (
        Operation("entities", tool="list_entities", needs=("linker",)),
        Operation("entities_many"),
        Operation("entity_type", batch="titles"),
        Operation("tag"),
        Operation("tag_many"),
        Operation("corefer", batch="texts"),
    ),
    "search and answers": (
        Operation(
            "search",
            on=(WIKI, INDEX),
            batch="queries",
            methods=search.METHODS,
            hidden=("spaces",),
            index_tool="search_documents",
        ),
        Operation(
            "passages", on=(WIKI, INDEX), batch="queries", index_tool="search_document_passages"
        ),
        Operation("ask", on=(WIKI, INDEX), batch="questions", index_tool="ask_documents"),
        Operation("get", on=(INDEX,), batch="ids", index_tool="get_document"),
        Operation("counts", on=(INDEX,), index_tool="count_documents"),
        Operation("snippets", batch="titles"),
    ),
}
OPERATIONS = tuple(operation for group in GROUPS.values() for operation in group)
