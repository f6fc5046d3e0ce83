"""The commands `index` and `search`."""

import argparse
import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.search.methods import FUSED, METHODS, method_parts

if TYPE_CHECKING:
    from wikisense.search.index import Choices, Index
    from wikisense.search.results import IndexChanges

_RUN_DEPTH, _HITS_SHOWN = 1000, 10
_TOPIC_FIELDS = ("title", "desc", "narr")


def open_wiki(arguments: Arguments) -> "wikisense.Wiki":
    """Unless one is named, the knowledge base that the index was made with."""
    if arguments.index and not (arguments.kb or os.environ.get("WIKISENSE_KB")):
        from wikisense.search.folder import IndexFolder

        folder = IndexFolder.at(arguments.index)
        if folder.is_made and Path(made_with := folder.manifest()["origin"]["path"]).is_dir():
            return wikisense.open(made_with)
    return wikisense.open(arguments.kb)


def _add_index(parser: Parser) -> None:
    add = parser.add_argument
    add(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="files, folders or a BEIR collection; - for a pipe",
    )
    add("--index", "--out", required=True, metavar="DIR", help="the index to make or update")
    add("--delete", nargs="+", action="extend", metavar="ID", help="delete these documents")
    add("--refresh", action="store_true", help="move to the knowledge base's current build")
    add("--verify", action="store_true", help="check every array's checksum, and change nothing")
    add = parser.add_argument_group("reading files").add_argument
    for role in ("id", "text", "title"):
        add(f"--{role}-column", metavar="NAME", help=f"the column or field with the {role}")
    add("--format", type=str.lower, help="text, jsonl, csv, parquet, trec, pdf, docx or html")
    add("--header", action=argparse.BooleanOptionalAction, help="whether a table has a header")
    add("--line-ids", action="store_true", help="records without an id column go by file:line")
    add("--skip-bad", action="store_true", help="list bad records and go on, rather than stop")
    add = parser.add_argument_group("what a new or refreshed index stores").add_argument
    add("--vectors", action=argparse.BooleanOptionalAction, help="for fused (default: yes)")
    add("--concepts", action=argparse.BooleanOptionalAction, help="for sr-text (default: no)")
    command.add_kb(parser)
    command.add_json(parser)


def _index(arguments: Arguments) -> None:
    import dataclasses

    from wikisense.search.results import IndexChanges

    jobs = arguments.sources, arguments.delete, arguments.refresh, arguments.verify
    if sum(map(bool, jobs)) != 1:
        raise InputError(
            "Give one of these: files or folders to index, --delete, --refresh, or --verify."
        )
    wiki = open_wiki(arguments)
    if arguments.verify:
        wiki.open_index(arguments.index).verify()
        say("Every checksum is right.")
        return
    told = {name: getattr(arguments, name) for name in ("vectors", "concepts")}
    told = {name: value for name, value in told.items() if value is not None}
    if arguments.sources:
        index, changes = _indexed(wiki, arguments, told)
    elif arguments.delete:
        index = wiki.open_index(arguments.index)
        if lacking := [key for key in arguments.delete if key not in index]:
            raise InputError(f"The index has no document {lacking[0]!r}, so nothing was deleted.")
        changes = index.delete(arguments.delete)
    else:
        index = wiki.open_index(arguments.index)
        index.refresh(dataclasses.replace(index.options, **told))
        changes = IndexChanges(0, len(index), 0, len(index))
    if dataclasses.replace(index.options, **told) != index.options:
        say("What an index stores changes only with --refresh.")
    _say_if_outdated(index)
    _write_changes(index, changes, arguments.json)


def _indexed(
    wiki: "wikisense.Wiki", arguments: Arguments, options: dict[str, bool]
) -> tuple["Index", "IndexChanges"]:
    from wikisense.search.index import Index
    from wikisense.search.options import IndexOptions, Reading

    names = "id_column", "text_column", "title_column", "format", "header", "line_ids", "skip_bad"
    with showing_progress() as progress:
        reading = Reading(**{name: getattr(arguments, name) for name in names}, progress=progress)
        sources, path = arguments.sources, arguments.index
        return Index.of_files(wiki.store, sources, path, reading, IndexOptions(**options))


def _write_changes(index: "Index", changes: "IndexChanges", as_json: bool) -> None:
    if as_json:
        output.write_json({"index": str(index.path), **changes.to_dict()})
        return
    for skipped in changes.skipped:
        say(f"Skipped {skipped.path}: {skipped.reason}.")
    files = f"{changes.files_read:,} read, {changes.files_unchanged:,} unchanged"
    output.write_facts(
        {
            "index": index.path,
            "documents": f"{changes.total:,} ({changes.added:,} added, "
            f"{changes.replaced:,} replaced, {changes.deleted:,} deleted)",
            "files": files if changes.files_read or changes.files_unchanged else None,
            "skipped": len(changes.skipped) or None,
        }
    )


def _say_if_outdated(index: "Index") -> None:
    if not index.is_current:
        say(
            "The knowledge base has been rebuilt since this index was made. To move the index to "
            f"the new build: wikisense index --index {index.path} --refresh"
        )


def add_choices(parser: Parser) -> None:
    """What `search` and `evaluate retrieval` share."""
    add = parser.add_argument
    add("--topics", "--queries", metavar="FILE", help="queries: TREC, JSON Lines, TSV or CSV")
    add("--fields", type=_fields, default=("title",), help="of TREC topics: title, desc, narr")
    add("--bridge", metavar="DIR", help="a knowledge base in the language of the queries")
    add("--space", action="append", metavar="DIR", help="sr-text, sr-word: go by these wikis")
    add("--rerank", action="store_true", help="sr-text, sr-word: score only the lexical hits")


def choices_of(arguments: Arguments, wiki: "wikisense.Wiki") -> "Choices":
    return {
        "bridge": wikisense.open(arguments.bridge).bridge(wiki) if arguments.bridge else None,
        "spaces": [wikisense.open(path) for path in arguments.space or ()],
        "rerank": arguments.rerank,
    }


def _fields(text: str) -> tuple[str, ...]:
    names = tuple(name.strip().lower() for name in text.split(","))
    if not set(names) <= set(_TOPIC_FIELDS):
        raise argparse.ArgumentTypeError(f"choose among {', '.join(_TOPIC_FIELDS)}, with commas")
    return names


def _add_search(parser: Parser) -> None:
    command.add_text(parser)
    add = parser.add_argument
    add("--index", metavar="DIR", help="the index to search (default: the wiki's own articles)")
    add("--passages", action="store_true", help="search the wiki's passages")
    add("--method", default=FUSED, help=f"{', '.join(METHODS)}, or a sum such as bm25+sr-text")
    add("-k", "--k", "--top", type=command.positive, help="how many (default: 10; in a run, 1000)")
    add("--explain", action="store_true", help="show the terms and concepts behind each hit")
    add("--run", dest="run_file", metavar="FILE", help="write a TREC run; - for standard output")
    add_choices(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _search(arguments: Arguments) -> None:
    methods = method_parts(arguments.method)
    if arguments.passages and (arguments.index or methods != (FUSED,) or arguments.explain):
        raise InputError("--passages goes with none of --index, --method and --explain.")
    if not arguments.index and (arguments.bridge or arguments.space or arguments.rerank):
        raise InputError("--bridge, --space and --rerank need an --index.")
    topics = _topics(arguments)
    k = arguments.k or (_RUN_DEPTH if arguments.run_file else _HITS_SHOWN)
    found = zip(topics, _hits(arguments, topics.values(), k), strict=True)
    if arguments.run_file:
        _write_run(found, arguments, "wikisense-" + "+".join(methods))
        return
    columns = (
        ["title", "section", "score", "text"] if arguments.passages else ["id", "score", "snippet"]
    )
    columns = (
        ["query"] * bool(arguments.topics) + columns + ["terms", "concepts"] * arguments.explain
    )
    output.write_records(_records(found, arguments), columns, as_json=arguments.json)


def _topics(arguments: Arguments) -> dict[str, str]:
    if not arguments.topics:
        return {"1": command.text_of(arguments)}
    from wikisense.files.topics import read_topics

    if arguments.text or arguments.file:
        raise InputError("Give either a query or --topics, not both.")
    return read_topics(
        None if arguments.topics == "-" else Path(arguments.topics), arguments.fields
    )


def _hits(arguments: Arguments, queries: Iterable[str], k: int) -> Iterator[list[Any]]:
    wiki, method, explain = open_wiki(arguments), arguments.method, arguments.explain
    if arguments.passages:
        return (wiki.passages(query, k) for query in queries)
    if not arguments.index:
        from wikisense.search.wiki_search import WikiSearch

        search = WikiSearch(wiki.store)
        return (search.articles(query, k, method, explain=explain) for query in queries)
    index, choices = wiki.open_index(arguments.index), choices_of(arguments, wiki)
    _say_if_outdated(index)
    return (index.search(query, k, method, explain=explain, **choices) for query in queries)


def _records(
    found: Iterable[tuple[str, list[Any]]], arguments: Arguments
) -> Iterator[dict[str, Any]]:
    for topic, hits in found:
        if not hits:
            say(f"Nothing matches query {topic}." if arguments.topics else "Nothing matches.")
        for rank, hit in enumerate(hits, 1):
            record = ({"query": topic, "rank": rank} if arguments.topics else {}) | hit.to_dict()
            if arguments.explain and not arguments.json:
                record |= {name: ", ".join(record[name]) for name in ("terms", "concepts")}
            yield record


def _write_run(found: Iterable[tuple[str, list[Any]]], arguments: Arguments, tag: str) -> None:
    from wikisense.export.outputs import Output, check_not_input, writing_to
    from wikisense.store.disk import replacing

    path = Path(arguments.run_file).expanduser()
    with contextlib.ExitStack() as stack:
        sys.stdout.flush()
        file: Any = sys.stdout.buffer
        if arguments.run_file != "-":
            inputs = [Path(name) for name in (arguments.topics, arguments.file) if name]
            check_not_input(path, [known for known in inputs if known.exists()])
            stack.enter_context(writing_to(path))
            opened = path.open("ab") if Output(path).is_stream else replacing(path.resolve())
            file = stack.enter_context(opened)
        for topic, hits in found:
            lines = (
                f"{_run_id(topic)} Q0 {_run_id(hit.id, not arguments.index)} {rank} "
                f"{hit.score:.9g} {tag}\n"
                for rank, hit in enumerate(hits, 1)
            )
            file.write("".join(lines).encode())


def _run_id(key: object, is_title: bool = False) -> str:
    """A run's columns are parted by white space. A title takes underscores, as in its URL."""
    words = str(key).split()
    if words != [str(key)] and not is_title:
        raise InputError(f"A TREC run cannot hold the id {key!r}, with its space. Use --json.")
    return "_".join(words)


COMMANDS = [
    Command("index", "make or update a search index of your documents", _add_index, _index),
    Command("search", "search an index, or the wiki's articles or passages", _add_search, _search),
]
