"""The commands `link`, `entities` and `senses`."""

import argparse
from pathlib import Path

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.linking.methods import DEFAULT_METHOD, METHODS


def add_inputs(parser: Parser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a text; or .txt, .jsonl, .csv or .parquet files, or folders (default: a pipe)",
    )
    parser.add_argument("--text", help="a text, even if a file has this name")
    parser.add_argument("--file", action="extend", nargs="+", help="files or folders of any name")


def _add_link(parser: Parser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--method", choices=METHODS, type=str.lower, help=f"default: {DEFAULT_METHOD}"
    )
    parser.add_argument("--threshold", type=float, help="the least confidence, from 0 to 1")
    concepts = parser.add_mutually_exclusive_group()
    concepts.add_argument("--names-only", action="store_true", help="leave out common nouns")
    concepts.add_argument(
        "--all-concepts", action="store_true", help="link common words that are off the topic too"
    )
    _add_entity_choices(parser)
    parser.add_argument("--spans", metavar="0:5,9:14", help="link just these spans of one text")
    parser.add_argument(
        "--per",
        choices=("mention", "entity"),
        default="mention",
        help="a row for each mention (default), or for each document and entity, with its salience",
    )
    add_batch_options(parser)


def _add_entity_choices(parser: Parser) -> None:
    parser.add_argument(
        "--types", type=command.comma_list, metavar="PER,ORG", help="keep only these types"
    )
    parser.add_argument("--within", metavar="CATEGORY", help="keep only pages under this category")
    parser.add_argument("--aliases", type=Path, metavar="FILE", help="your own entities and names")


def add_batch_options(parser: Parser) -> None:
    command.add_kb(parser)
    command.add_json(parser)
    batches = parser.add_argument_group("batches")
    batches.add_argument("-o", "--out", metavar="FILE", help="a .jsonl, .csv or .parquet file")
    batches.add_argument("--resume", action="store_true", help="go on with an unfinished --out")
    command.add_workers(batches)
    command.add_scheduler(batches)
    batches.add_argument("--id-column", metavar="NAME", help="default: id, _id, doc_id…")
    batches.add_argument("--text-column", metavar="NAME", help="default: text, body, content…")
    batches.add_argument(
        "--format",
        type=str.lower,
        help="text, jsonl, csv or parquet (default: by the input's name)",
    )
    batches.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="whether a table has a header row"
    )


def _link(arguments: Arguments) -> None:
    from wikisense.cli.batch import link

    link(arguments)


def _add_entities(parser: Parser) -> None:
    add_inputs(parser)
    parser.add_argument("--threshold", type=float, help="the least confidence of a link, 0 to 1")
    _add_entity_choices(parser)
    add_batch_options(parser)
    parser.set_defaults(spans=None)


def _entities(arguments: Arguments) -> None:
    from wikisense.batch.entities import EntityListing
    from wikisense.cli.batch import run_task

    task = EntityListing(arguments.threshold, tuple(arguments.types or ()), arguments.within)
    run_task(task, arguments)


def _add_senses(parser: Parser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORD", help="put a phrase in quotes")
    parser.add_argument(
        "-o", "--out", metavar="FILE", help="write every tagged example: .jsonl, .parquet or -"
    )
    parser.add_argument("--all", action="store_true", help="with --out, every ambiguous word")
    parser.add_argument(
        "--context", choices=("sentence", "paragraph"), help="with --out (default: sentence)"
    )
    command.add_workers(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _senses(arguments: Arguments) -> None:
    if bool(arguments.words) == arguments.all:
        raise InputError("Give one or more words, or else --all with --out.")
    if not arguments.out and (arguments.all or arguments.context):
        raise InputError("--all and --context shape the tagged corpus. Give its file with --out.")
    wiki = wikisense.open(arguments.kb)
    if arguments.out:
        _write_corpus(wiki, arguments)
        return
    records = []
    for word in arguments.words:
        senses = wiki.senses(word)
        if not senses:
            say(f"No link in this knowledge base has {word!r} as its text.")
        for sense in senses:
            shown = {} if arguments.json else {"example": next(iter(sense.examples), None)}
            records.append({"word": word, **sense.to_dict(), **shown})
    output.write_records(records, ("word", "title", "count", "example"), as_json=arguments.json)


def _write_corpus(wiki: "wikisense.Wiki", arguments: Arguments) -> None:
    from wikisense.export.outputs import Output
    from wikisense.linking.senses.corpus import write_corpus

    out = Output.named(arguments.out)
    with showing_progress() as progress:
        rows = write_corpus(
            wiki.store,
            arguments.words or None,
            out,
            paragraphs=arguments.context == "paragraph",
            workers=arguments.workers,
            progress=progress,
        )
    say(f"Wrote {rows:,} tagged examples to {out.path or 'standard output'}.")
    say(wiki.store.site.licence)


ENTITIES = Command(
    "entities", "list the people, organisations and places of texts", _add_entities, _entities
)
COMMANDS = [
    Command("link", "link the names in texts to their pages", _add_link, _link),
    Command("senses", "list a word's senses, or export tagged examples", _add_senses, _senses),
]
