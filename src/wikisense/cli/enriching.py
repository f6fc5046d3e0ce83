"""The commands `enrich` and `aliases`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.linking.methods import DEFAULT_METHOD, ENRICH_METHODS

if TYPE_CHECKING:
    from wikisense.linking.linker import Linker
    from wikisense.store.generation import Store

_SHARD_BYTES = 400_000


def _add_enrich(parser: Parser) -> None:
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="the articles to find links for")
    parser.add_argument("--all", action="store_true", help="every article, as JSON Lines")
    parser.add_argument(
        "--precision",
        type=float,
        default=0.98,
        metavar="P",
        help="the share of right links to aim for (default: 0.98)",
    )
    parser.add_argument("--method", type=str.lower, choices=ENRICH_METHODS, default=DEFAULT_METHOD)
    parser.add_argument("--out", metavar="FILE", help="a .jsonl, .jsonl.gz or .jsonl.bz2 file")
    command.add_workers(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _enrich(arguments: Arguments) -> None:
    from wikisense.linking.linker import Linker

    if arguments.all == bool(arguments.titles):
        raise InputError("Give either the titles of articles, or --all.")
    store = wikisense.open(arguments.kb).store
    with store.reading():
        linker = Linker(store)
        shards = [[linker.article(title)] for title in arguments.titles] or _every_article(store)
        if arguments.all or arguments.out:
            _write_lines(store, linker, shards, arguments)
            return
        records = [r for shard in shards for r in _records(store, linker, shard, arguments)]
    if not records:
        say(f"No new link is sure enough for --precision {arguments.precision:g}. Try a lower one.")
    columns = ("article", "start", "end", "text", "title", "confidence")
    output.write_records(records, columns, as_json=arguments.json)


def _every_article(store: "Store") -> Sequence[Sequence[int]]:
    from wikisense.arrays import offsets_of, split_evenly

    return split_evenly(offsets_of(store.pages.articles.text_lengths), _SHARD_BYTES)


def _records(
    store: "Store", linker: "Linker", articles: Sequence[int], arguments: Arguments
) -> Iterator[dict[str, Any]]:
    proposals = linker.enrich_many(articles, arguments.precision, arguments.method)
    for article, mentions in zip(articles, proposals, strict=True):
        source = {
            "article": store.pages.titles.strings.text(article),
            "article_id": int(store.pages.articles.ids[article]),
        }
        for mention in mentions:
            fields = ("start", "end", "text", "title", "page_id", "qid", "url", "confidence")
            yield source | {field: getattr(mention, field) for field in fields}


def _write_lines(
    store: "Store", linker: "Linker", shards: Sequence[Sequence[int]], arguments: Arguments
) -> None:
    from wikisense.export.outputs import Output
    from wikisense.strings import Strings
    from wikisense.workers import local_workers

    def lines(articles: Sequence[int]) -> Strings:
        records = _records(store, linker, articles, arguments)
        return Strings.from_texts(json.dumps(r, ensure_ascii=False) + "\n" for r in records)

    out = Output.named(arguments.out, parquet=False)
    with local_workers(arguments.workers) as workers, showing_progress() as progress:

        def started() -> Iterator[Sequence[int]]:
            for done, shard in enumerate(shards, 1):
                yield shard
                progress("enriching", done, len(shards))

        count = out.write_lines(lines, started(), workers, store.manifest["licence"])
    say(f"Found {count:,} new links in {sum(map(len, shards)):,} articles.")


def _add_aliases(parser: Parser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--add", type=Path, metavar="FILE", help="keep the aliases of this file")
    change.add_argument("--remove", nargs="+", metavar="NAME", help="forget those with these names")
    command.add_kb(parser)
    command.add_json(parser)


def _aliases(arguments: Arguments) -> None:
    from wikisense.linking import aliases

    store = wikisense.open(arguments.kb).store
    if arguments.add:
        say(f"Added {aliases.keep_aliases(store, aliases.read_aliases(arguments.add)):,} aliases.")
    elif arguments.remove:
        say(f"Removed {aliases.forget_aliases(store, arguments.remove):,} aliases.")
    else:
        kept = aliases.kept_aliases(store)
        records = (
            {
                **alias.fields(),
                "status": "page" if page >= 0 else "entity" if alias.is_entity else "gone",
            }
            for alias, page in zip(kept, aliases.pages_of(store, kept), strict=True)
        )
        output.write_records(
            records, ("name", "title", "qid", "id", "status"), as_json=arguments.json
        )


COMMANDS = [
    Command("enrich", "find the links that an article's editors left out", _add_enrich, _enrich),
    Command("aliases", "list, add or remove your own names and entities", _add_aliases, _aliases),
]
