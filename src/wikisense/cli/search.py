"""The commands `index`, `search`, `get` and `counts`."""

import argparse
import contextlib
import json
import os
import re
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
    from wikisense.search.index import Index
    from wikisense.search.index_queries import SearchChoices
    from wikisense.search.results import IndexChanges

_RUN_DEPTH, _HITS_SHOWN = 1000, 10
_REASONS = ("terms", "concepts", "aliases")
_LONGEST_RUN_LINE = 4096
_TOPIC_FIELDS = ("title", "desc", "narr")


def open_wiki(arguments: Arguments) -> "wikisense.Wiki":
    """Unless one is named, the knowledge base that the index was made with."""
    if arguments.index and not (arguments.kb or os.environ.get("WIKISENSE_KB")):
        from wikisense.search.folder import IndexFolder

        folder = IndexFolder.at(arguments.index)
        if folder.is_made and Path(made_with := folder.manifest()["origin"]["path"]).is_dir():
            arguments.kb = made_with
    return command.wiki_of(arguments)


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
    add = parser.add_argument_group("what is refused unless you ask").add_argument
    add("--replace", action="store_true", help="overwrite other sources' documents of the same id")
    add("--allow-empty", action="store_true", help="delete what an emptied folder or file had")
    add("--restore", action="store_true", help="read every file; bring back deleted documents")
    add = parser.add_argument_group("what a new or refreshed index stores").add_argument
    add("--vectors", action=argparse.BooleanOptionalAction, help="for fused (default: yes)")
    add("--concepts", action=argparse.BooleanOptionalAction, help="for sr-text (default: no)")
    add("--entities", action=argparse.BooleanOptionalAction, help="for filters (default: no)")
    command.add_encoder(parser)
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
    told = {name: getattr(arguments, name) for name in ("vectors", "concepts", "entities")}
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
    lacks_encoder = arguments.encoder and index.encoder_name is None
    if lacks_encoder or dataclasses.replace(index.options, **told) != index.options:
        say("What an index stores changes only with --refresh.")
    _say_if_outdated(index)
    _write_changes(index, changes, arguments.json)


def _indexed(
    wiki: "wikisense.Wiki", arguments: Arguments, options: dict[str, bool]
) -> tuple["Index", "IndexChanges"]:
    from wikisense.search.index import index_files
    from wikisense.search.options import IndexOptions, Reading

    names = ["id_column", "text_column", "title_column", "format", "header", "line_ids"]
    names += ["skip_bad", "replace", "allow_empty", "restore"]
    with showing_progress() as progress:
        reading = Reading(**{name: getattr(arguments, name) for name in names}, progress=progress)
        sources, path = arguments.sources, arguments.index
        return index_files(wiki, sources, path, reading, IndexOptions(**options))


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
    command.add_encoder(parser)


def choices_of(arguments: Arguments, wiki: "wikisense.Wiki") -> "SearchChoices":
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


def add_where(parser: Parser) -> None:
    parser.add_argument(
        "--where",
        action="append",
        type=_condition,
        metavar="FILTER",
        help="in an index: FIELD=VALUE, 'FIELD>=VALUE' and so on, or JSON; may be repeated",
    )


def where_of(arguments: Arguments) -> dict[str, Any] | None:
    """Several values for one field mean any of them."""
    if not arguments.where:
        return None
    if not arguments.index:
        raise InputError("--where needs an --index.")
    where: dict[str, dict[str, Any]] = {}
    for field, given in (item for each in arguments.where for item in each.items()):
        own = where.setdefault(field, {})
        for operator, value in (given if isinstance(given, dict) else {"in": given}).items():
            if operator in ("in", "nin"):
                value = own.get(operator, []) + (value if isinstance(value, list) else [value])
            own[operator] = value
    return where


def _condition(text: str) -> dict[str, Any]:
    if text.lstrip().startswith("{"):
        try:
            return dict(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise argparse.ArgumentTypeError(f"this is not JSON: {error}") from None
    if not (found := re.fullmatch(r"(.+?) *(>=|<=|!=|==?|<|>) *(.*)", text, re.S)):
        raise argparse.ArgumentTypeError("write FIELD=VALUE or 'FIELD>=VALUE', or give JSON")
    field, sign, value = found.groups()
    if sign[0] in "=!":
        return {field: {"nin" if sign == "!=" else "in": value}}
    return {field: {sign: float(value) if re.fullmatch(r"-?\d+(\.\d+)?", value) else value}}


def _add_search(parser: Parser) -> None:
    command.add_text(parser)
    add = parser.add_argument
    add("--index", metavar="DIR", help="the index to search (default: the wiki's own articles)")
    add("--passages", action="store_true", help="find passages in place of whole texts")
    add_where(parser)
    add("--method", default=FUSED, help=f"{', '.join(METHODS)}, or a sum such as bm25+sr-text")
    add("-k", "--k", "--top", type=command.positive, help="how many (default: 10; in a run, 1000)")
    add("--explain", action="store_true", help="show the terms and concepts behind each hit")
    add("--run", dest="run_file", metavar="FILE", help="write a TREC run; - for standard output")
    add_choices(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _search(arguments: Arguments) -> None:
    methods = method_parts(arguments.method)
    choices = arguments.bridge, arguments.space, arguments.rerank
    if arguments.passages and (methods != (FUSED,) or arguments.explain or any(choices)):
        raise InputError(
            "--passages goes with none of --method, --explain, --bridge, --space and --rerank."
        )
    if arguments.passages and arguments.index and arguments.run_file:
        raise InputError("A run lists each document once, so --run cannot hold their passages.")
    if not arguments.index and any(choices):
        raise InputError("--bridge, --space and --rerank need an --index.")
    topics = _topics(arguments)
    k = arguments.k or (_RUN_DEPTH if arguments.run_file else _HITS_SHOWN)
    found = zip(topics, _hits(arguments, topics.values(), k), strict=True)
    if arguments.run_file:
        _write_run(found, arguments, "wikisense-" + "+".join(methods))
        return
    columns = ["id", "score", "snippet"]
    if arguments.passages:
        columns = ["id" if arguments.index else "title", "section", "score", "text"]
    columns = ["query"] * bool(arguments.topics) + columns + [*_REASONS] * arguments.explain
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
    where = where_of(arguments)
    if arguments.passages and not arguments.index:
        return (wiki.passages(query, k) for query in queries)
    if not arguments.index:
        from wikisense.search.wiki_search import WikiSearch

        search = WikiSearch(wiki.store)
        return (search.articles(query, k, method, explain=explain) for query in queries)
    index, choices = wiki.open_index(arguments.index), choices_of(arguments, wiki)
    _say_if_outdated(index)
    if arguments.passages:
        return (index.passages(query, k, where) for query in queries)
    return (index.search(q, k, method, where=where, explain=explain, **choices) for q in queries)


def _records(
    found: Iterable[tuple[str, list[Any]]], arguments: Arguments
) -> Iterator[dict[str, Any]]:
    for topic, hits in found:
        if not hits:
            say(f"Nothing matches query {topic}." if arguments.topics else "Nothing matches.")
        for rank, hit in enumerate(hits, 1):
            record = ({"query": topic, "rank": rank} if arguments.topics else {}) | hit.to_dict()
            if arguments.explain and not arguments.json:
                record |= {name: ", ".join(record[name]) for name in _REASONS}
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
            if arguments.topics == "-" or not (
                arguments.topics or arguments.text or arguments.file
            ):
                _check_is_run(path)
            opened = path.open("ab") if Output(path).is_stream else replacing(path.resolve())
            file = stack.enter_context(opened)
        for topic, hits in found:
            lines = (
                f"{_run_id(topic)} Q0 {_run_id(hit.id, not arguments.index)} {rank} "
                f"{hit.score:.9g} {tag}\n"
                for rank, hit in enumerate(hits, 1)
            )
            file.write("".join(lines).encode())


def _check_is_run(path: Path) -> None:
    """A pipe does not tell which file it brought, so only an earlier run may be overwritten."""
    if path.is_file():
        with path.open("rb") as file:
            columns = file.readline(_LONGEST_RUN_LINE).split()
        if columns and columns[1:2] != [b"Q0"]:
            raise InputError(
                f"{path} is no TREC run, and may be the input. Choose another name for the output."
            )


def _run_id(key: object, is_title: bool = False) -> str:
    """A run's columns are parted by white space. A title takes underscores, as in its URL."""
    words = str(key).split()
    if words != [str(key)] and not is_title:
        raise InputError(f"A TREC run cannot hold the id {key!r}, with its space. Use --json.")
    return "_".join(words)


def _add_get(parser: Parser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="the documents' ids")
    _add_its_index(parser)


def _get(arguments: Arguments) -> None:
    index, records = open_wiki(arguments).open_index(arguments.index), []
    for key in arguments.ids:
        if (document := index.get(key)) is None:
            raise InputError(f"The index has no document {key!r}.")
        records.append(document.to_dict())
        if not arguments.json:
            records[-1]["metadata"] = json.dumps(document.metadata, ensure_ascii=False)
    output.write_records(records, ["id", "title", "metadata", "text"], as_json=arguments.json)


def _add_counts(parser: Parser) -> None:
    parser.add_argument("field", help="a field of the metadata, or entity")
    parser.add_argument("-k", "--k", "--top", type=command.positive, default=100, help="how many")
    add_where(parser)
    _add_its_index(parser)


def _counts(arguments: Arguments) -> None:
    index = open_wiki(arguments).open_index(arguments.index)
    counts = index.counts(arguments.field, arguments.k, where_of(arguments))
    records = (each.to_dict() for each in counts)
    output.write_records(records, ["value", "count"], as_json=arguments.json)


def _add_its_index(parser: Parser) -> None:
    parser.add_argument("--index", required=True, metavar="DIR", help="the index")
    command.add_kb(parser)
    command.add_json(parser)


COMMANDS = [
    Command("index", "make or update a search index of your documents", _add_index, _index),
    Command("search", "search an index, or the wiki's articles or passages", _add_search, _search),
    Command("get", "show documents of an index", _add_get, _get),
    Command("counts", "count an index's documents by a field or entity", _add_counts, _counts),
]
