"""The commands `types`, `corpus` and `tag`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense.cli import command, linking, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.store.generation import Store


def add_type_method(parser: Parser) -> None:
    parser.add_argument(
        "--method", type=str.lower, choices=("classifier", "rules"), help="default: classifier"
    )


def _add_types(parser: Parser) -> None:
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="put a phrase in quotes")
    parser.add_argument("--file", type=Path, help="read titles from this file, one a line")
    parser.add_argument("--all", action="store_true", help="every page that has a type")
    add_type_method(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _types(arguments: Arguments) -> None:
    from wikisense.ner.entity_types.page_type import typed_pages, types_by

    if bool(arguments.titles) + bool(arguments.file) + arguments.all != 1:
        raise InputError("Give titles (or - for a pipe), or a --file of them, or --all.")
    store = wikisense.open(arguments.kb).store
    missing: list[str] = []
    with store.reading():
        types_by(store, arguments.method)
        records = (
            (typed.to_dict() for typed in typed_pages(store, arguments.method))
            if arguments.all
            else _asked(store, arguments, missing)
        )
        output.write_records(records, ("title", "type", "confidence"), as_json=arguments.json)
    if missing:
        others = f", nor for {len(missing) - 1:,} more titles" if len(missing) > 1 else ""
        raise InputError(f"There is no page for {missing[0][:80]!r}{others}.")


def _asked(store: "Store", arguments: Arguments, missing: list[str]) -> Iterator[dict[str, Any]]:
    """A title without a page has a row too, with no confidence."""
    from wikisense.files.lists import read_list
    from wikisense.ner.entity_types.page_type import typed_page

    is_read = arguments.file or arguments.titles == ["-"]
    typed_in = filter(None, map(str.strip, arguments.titles))
    for title in read_list(arguments.file) if is_read else typed_in:
        if typed := typed_page(store, title, arguments.method):
            yield typed.to_dict()
        else:
            missing.append(title)
            yield {"title": title, "type": None, "confidence": None}


def _add_corpus(parser: Parser) -> None:
    parser.add_argument(
        "-o",
        "--out",
        metavar="FILE",
        help="a .conll, .jsonl or .spacy file (default: standard output)",
    )
    parser.add_argument(
        "--format", type=str.lower, choices=("conll", "jsonl", "spacy"), help="default: by the name"
    )
    parser.add_argument("--limit", type=command.positive, metavar="N", help="at most N sentences")
    command.add_workers(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _corpus(arguments: Arguments) -> None:
    from wikisense.ner.silver.writing import write_corpus

    if arguments.json and arguments.format not in (None, "jsonl"):
        raise InputError(f"--json asks for JSON Lines, but --format for {arguments.format}.")
    store = wikisense.open(arguments.kb).store
    with store.reading(), showing_progress() as progress:
        count = write_corpus(
            store,
            arguments.out,
            "jsonl" if arguments.json else arguments.format,
            limit=arguments.limit,
            workers=arguments.workers,
            progress=progress,
        )
    say(f"Wrote {count:,} sentences to {arguments.out or 'standard output'}.")
    say(store.site.licence)


def _add_tag(parser: Parser) -> None:
    linking.add_inputs(parser)
    linking.add_batch_options(parser)
    parser.set_defaults(spans=None, aliases=None)


def _tag(arguments: Arguments) -> None:
    from wikisense.batch.tagging import Tagging
    from wikisense.cli.batch import run_task

    run_task(Tagging(), arguments)


COMMANDS = [
    Command("types", "tell whether pages are people, places or organisations", _add_types, _types),
    Command("corpus", "write tagged sentences to train a name tagger on", _add_corpus, _corpus),
    Command("tag", "find names, dates and amounts in texts", _add_tag, _tag),
]
