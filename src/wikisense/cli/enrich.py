"""The commands `enrich` and `aliases`."""

from pathlib import Path

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.linking.methods import DEFAULT_METHOD, ENRICH_METHODS


def add_proposal_choices(parser: Parser) -> None:
    parser.add_argument(
        "--precision",
        type=float,
        default=0.98,
        metavar="P",
        help="the share of right links to aim for (default: 0.98)",
    )
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=ENRICH_METHODS,
        default=DEFAULT_METHOD,
        help="default: %(default)s",
    )
    parser.add_argument(
        "--repeats", action="store_true", help="every mention of a page, not only the first"
    )


def _add_enrich(parser: Parser) -> None:
    parser.add_argument("titles", nargs="*", metavar="TITLE", help="the articles to find links for")
    parser.add_argument("--all", action="store_true", help="every article, as JSON Lines")
    add_proposal_choices(parser)
    parser.add_argument(
        "-o", "--out", metavar="FILE", help="a .jsonl, .jsonl.gz or .jsonl.bz2 file"
    )
    command.add_workers(parser)
    command.add_scheduler(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _enrich(arguments: Arguments) -> None:
    from wikisense.batch.enriching import Enriching
    from wikisense.export.outputs import Output

    if arguments.all == bool(arguments.titles):
        raise InputError("Give either the titles of articles, or --all.")
    job = Enriching(
        wikisense.open(arguments.kb).store, arguments.precision, arguments.method, arguments.repeats
    )
    shards = job.shards(arguments.titles)
    if arguments.all or arguments.out or arguments.scheduler:
        out = Output.named(arguments.out, parquet=False)
        with showing_progress() as progress:
            count = job.write(shards, out, arguments.workers, arguments.scheduler, progress)
        say(f"Found {count:,} new links in {sum(map(len, shards)):,} articles.")
        return
    rows = [row for shard in shards for row in job.rows(shard)]
    if not rows:
        say(f"No new link is sure enough for --precision {arguments.precision:g}. Try a lower one.")
    columns = ("article", "start", "end", "text", "title", "confidence")
    output.write_records(rows, columns, as_json=arguments.json)


def _add_aliases(parser: Parser) -> None:
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--add", type=Path, metavar="FILE", help="keep the aliases of this file")
    change.add_argument("--remove", nargs="+", metavar="NAME", help="forget those with these names")
    command.add_kb(parser)
    command.add_json(parser)


def _aliases(arguments: Arguments) -> None:
    from wikisense.linking.aliases.kept import forget_aliases, keep_aliases, kept_aliases
    from wikisense.linking.aliases.resolving import pages_of
    from wikisense.linking.aliases.table import read_aliases

    store = wikisense.open(arguments.kb).store
    if arguments.add:
        say(f"Added {keep_aliases(store, read_aliases(arguments.add)):,} aliases.")
    elif arguments.remove:
        say(f"Removed {forget_aliases(store, arguments.remove):,} aliases.")
    else:
        kept = kept_aliases(store)
        records = (
            alias.fields() | {"status": "page" if page >= 0 else "entity" if alias.new else "gone"}
            for alias, page in zip(kept, pages_of(store, kept), strict=True)
        )
        output.write_records(
            records, ("name", "title", "qid", "id", "status"), as_json=arguments.json
        )


COMMANDS = [
    Command("enrich", "find the links that an article's editors left out", _add_enrich, _enrich),
    Command("aliases", "list, add or remove your own names and entities", _add_aliases, _aliases),
]
