"""The commands `build`, `update`, `upgrade` and `info`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense._core.machine import usable_cores
from wikisense._core.progress import size_text
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.store.info import Info

_SOURCES = (
    "dump files, folders or patterns; a wiki's code, such as simple, de or enwiktionary; or your "
    "own titled documents, as JSON Lines, CSV or a folder"
)
_CHOICES = ("stages", "linking_only", "partial", "namespaces", "lang", "base_url", "lemmas")
_PATHS = ("templates", "type_rules", "ner_data", "english", "wiktionary")
_RESOURCES = ("workers", "memory", "scheduler")
_RUNNING = ("date", "mirror", *_RESOURCES)


def _add_running(parser: Parser) -> None:
    parser.add_argument("--date", help="take the dump of this day, such as 2026-11-01")
    parser.add_argument("--mirror", metavar="URL", help="download from this site")
    command.add_workers(parser)
    parser.add_argument("--memory", metavar="SIZE", help="keep within this, such as 4GB")
    command.add_scheduler(parser)
    command.add_json(parser)


def _add_build(parser: Parser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=_SOURCES)
    parser.add_argument("-o", "--out", metavar="DIR", help="default: in your data folder")
    parser.add_argument(
        "--replace", action="store_true", help="build even over another knowledge base"
    )
    parser.add_argument(
        "--partial", action="store_true", help="the files are a slice: keep links that leave it"
    )
    parser.add_argument(
        "--namespaces",
        action="append",
        metavar="LIST",
        help="whose pages are articles, such as Main,Help or 0,12 (default: Main)",
    )
    command.add_site_choices(parser)
    parser.add_argument("--lemmas", action="store_true", help="count lemmas in place of stems")
    parser.add_argument(
        "--stages", action="append", metavar="LIST", help="which optional stages; `default` is one"
    )
    parser.add_argument(
        "--linking-only", action="store_true", help="keep just what `link` reads; no text"
    )
    parser.add_argument(
        "--holdout",
        type=Path,
        metavar="FILE",
        help="leave the articles with these titles or texts, one a line, out of every count",
    )
    types = parser.add_argument_group("entity types and the tagger")
    types.add_argument("--type-rules", metavar="FILE", help="more rules or other labels, as TOML")
    types.add_argument(
        "--ner-data", action="append", metavar="FILE", help="CoNLL data to train on as well"
    )
    types.add_argument("--english", metavar="DIR", help="take types from this knowledge base")
    types.add_argument("--wiktionary", metavar="DIR", help="take common words from this one")
    _add_running(parser)


def _build(arguments: Arguments) -> None:
    from wikisense._core.jit.ahead import compiling_ahead
    from wikisense.files.lists import read_list

    started = time.monotonic()
    # Compiling side by side takes memory that a budget has no room for.
    cores = 1 if arguments.memory else arguments.workers or usable_cores()
    with compiling_ahead(cores), showing_progress() as progress:
        wiki = wikisense.build(
            arguments.sources,
            arguments.out,
            replace=arguments.replace,
            holdout=read_list(arguments.holdout) if arguments.holdout else [],
            progress=progress,
            **{name: getattr(arguments, name) for name in (*_CHOICES, *_PATHS, *_RUNNING)},
        )
    write_info(wiki.info(), as_json=arguments.json)
    say(f"Built in {time.monotonic() - started:.1f} s")


def _add_update(parser: Parser) -> None:
    parser.add_argument("sources", nargs="*", metavar="SOURCE", help="default: the newest dump")
    command.add_kb(parser)
    parser.add_argument(
        "--add-stages", action="append", metavar="LIST", help="only run these; needs no dump"
    )
    _add_running(parser)


def _add_stages(arguments: Arguments) -> None:
    if arguments.sources or arguments.date or arguments.mirror:
        raise InputError("--add-stages reads no dump. Give it no source, date or mirror.")
    passed = {name: getattr(arguments, name) for name in _RESOURCES}
    with showing_progress() as progress:
        wiki = wikisense.add_stages(arguments.add_stages, arguments.kb, progress=progress, **passed)
    write_info(wiki.info(), as_json=arguments.json)


def _update(arguments: Arguments) -> None:
    if arguments.add_stages:
        _add_stages(arguments)
        return
    passed = {name: getattr(arguments, name) for name in _RUNNING}
    with showing_progress() as progress:
        update = wikisense.update(
            arguments.kb, arguments.sources or None, progress=progress, **passed
        )
    if not update.rebuilt:
        dump = f": the dump of {update.date} is the one in use" if update.date else ""
        say(f"Already up to date{dump}." if dump else "Upgraded to the current format.")
        return
    changes = [{"change": "renamed", **change.to_dict()} for change in update.renamed]
    changes += [{"change": "deleted", **change.to_dict()} for change in update.deleted]
    output.write_records(changes, ("change", "id", "title", "now"), as_json=arguments.json)
    say(
        f"Updated: {update.added:,} articles added, {len(update.renamed):,} renamed, "
        f"{len(update.deleted):,} deleted."
    )


def _add_upgrade(parser: Parser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a knowledge base or an index")
    parser.add_argument(
        "--skip-missing", action="store_true", help="do without training files that are gone"
    )
    command.add_workers(parser)
    parser.add_argument("--memory", metavar="SIZE", help="keep within this, such as 4GB")


def _upgrade(arguments: Arguments) -> None:
    with showing_progress() as progress:
        changed = wikisense.upgrade(
            arguments.path,
            skip_missing=arguments.skip_missing,
            workers=arguments.workers,
            memory=arguments.memory,
            progress=progress,
        )
    say("Upgraded to the current format." if changed else "It has the current format already.")


def _add_info(parser: Parser) -> None:
    command.add_kb(parser)
    parser.add_argument("--verify", action="store_true", help="check every array's checksum")
    command.add_json(parser)


def _info(arguments: Arguments) -> None:
    wiki = wikisense.open(arguments.kb)
    if arguments.verify:
        wiki.verify()
        say("Every checksum is right.")
    write_info(wiki.info(), as_json=arguments.json)


def _dump_text(origin: dict[str, Any]) -> str:
    """Its date, those of tables from other runs, and the tables that it lacks."""
    others = {name: day for name, day in origin["tables"].items() if day != origin["date"]}
    notes = [f"{name} of {day}" for name, day in others.items() if name not in origin["lacking"]]
    notes += [f"no {name} table" for name in origin["lacking"]]
    return ", ".join([origin["date"], *notes])


def write_info(info: "Info", *, as_json: bool = False) -> None:
    if as_json:
        output.write_json(info.to_dict())
        return
    skipped = ", ".join(f"{count:,} {reason}" for reason, count in info.pages_skipped.items())
    outside = "kept as pages without text" if info.partial else "dropped"
    facts = {
        "knowledge base": f"{info.path} ({size_text(info.size)}, built {info.built[:10]})",
        "wiki": f"{info.name} ({info.lang}) {info.base_url}",
        "dump": info.dump and _dump_text(info.dump),
        "pages read": f"{info.pages_read:,} from {len(info.sources)} file(s)",
        "kept": f"{info.articles:,} articles, {info.redirects:,} redirects "
        f"({info.broken_redirects:,} lead nowhere), {info.category_pages:,} category pages",
        "skipped": skipped or "none",
        "templates dropped": ", ".join(f"{n} ({k:,})" for n, k in info.dropped_templates.items()),
        "held out": f"{info.held_out:,} articles" if info.held_out else None,
        "links": f"{info.links:,} kept; {info.outside_share:.1%} of those read end outside the "
        f"articles, and are {outside}",
        "outside pages": f"{info.outside_pages:,}" if info.partial else None,
        "categories": f"{info.categories:,} ({info.hidden_categories:,} hidden); "
        f"{info.template_categories:,} memberships added by templates",
        "articles with": f"a Wikidata id {info.coverage['wikidata_ids']:.1%}, language links "
        f"{info.coverage['language_links']:.1%}, categories {info.coverage['categories']:.1%}",
        **{
            f"table {name}": f"{rows['joined']:,} of {rows['rows']:,} rows belong to these pages"
            for name, rows in info.tables.items()
        },
        "names": f"{info.names:,}",
        "terms": info.terms and f"{info.terms:,}",
        "concepts": info.concepts and f"{info.concepts:,}",
        **{f"no {stage}": reason for stage, reason in info.stages_skipped.items()},
        "advice": " ".join(info.advice),
    }
    output.write_facts(facts)


BUILD = Command("build", "build a knowledge base from a dump", _add_build, _build)
UPDATE = Command("update", "rebuild one from the newest dump, or add stages", _add_update, _update)
UPGRADE = Command("upgrade", "bring one from an earlier release up to date", _add_upgrade, _upgrade)
INFO = Command("info", "describe a knowledge base", _add_info, _info)
