"""The commands `extract` and `export`."""

import argparse
import contextlib
import re
import time
from pathlib import Path
from typing import Any

import wikisense
from wikisense._core.progress import silent
from wikisense.cli import command
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.version import VERSION

_FILES = "F.jsonl, F.jsonl.gz, F.jsonl.bz2 or F.parquet (default: standard output)"
# WikiExtractor's flags that ask for what is always done.
_ALWAYS_SO = ("--discard_empty", "--lists", "--sections", "-s")
_REFUSED = {
    "--html": "there is no HTML output; -l keeps links, and F.jsonl has sections",
    "--keep_tables": "tables are not part of the running text; use --passages --tables",
    "--ignored_tags -it": "tags are handled by fixed rules",
    "--discard_elements -de": "tags are handled by fixed rules",
    "--filter_category": "filter on `categories` in the records of --out F.jsonl",
    "--revision -r": "<doc> has no revision; --json and F.jsonl always have it",
    "--log_file": "messages go to standard error; redirect that",
    "--article -a": "give a dump, or call wikisense.parse on one page's wikitext",
    "--verbose --debug --debug_map_reduce": "there are no further messages to show",
}


def _add_extract(parser: Parser) -> None:
    parser.add_argument("sources", nargs="+", metavar="DUMP", help="XML files, and page_props")
    parser.add_argument("--out", metavar="FILE", help=_FILES)
    parser.add_argument(
        "--namespaces", action="append", metavar="LIST", help="such as Main,Help (default: Main)"
    )
    command.add_site_choices(parser)
    parser.add_argument(
        "--no-templates",
        dest="expand_templates",
        action="store_false",
        help="do not read the wiki's template pages, which takes a pass of its own",
    )
    parser.add_argument(
        "--min-chars",
        "--min_text_length",
        type=int,
        default=0,
        metavar="N",
        help="leave out articles with less text",
    )
    parser.add_argument(
        "--skip-disambiguation",
        "--filter_disambig_pages",
        action="store_true",
        help="leave out disambiguation pages",
    )
    parser.add_argument("--passages", action="store_true", help="a line for each passage")
    _add_passages(parser)
    command.add_workers(parser)
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress or summary")
    _add_wikiextractor(parser)


def _add_passages(parser: Parser) -> None:
    parser.add_argument(
        "--max-chars", type=command.positive, metavar="N", help="of a passage (default: 1000)"
    )
    parser.add_argument(
        "--tables", action="store_true", help="also make passages of infoboxes and tables"
    )


def _add_wikiextractor(parser: Parser) -> None:
    add = parser.add_argument_group("in place of WikiExtractor").add_argument
    add("-o", "--output", metavar="DIR", help="a folder for AA/wiki_00 and so on, or -")
    add("-b", "--bytes", type=_size, metavar="SIZE", help="of a file, such as 500K (default: 1M)")
    add("-c", "--compress", action="store_true", help="compress each file with bzip2")
    add("--json", action="store_true", help="its JSON Lines, in place of <doc>")
    add("--text", action="store_true", help="the text alone, in place of <doc>")
    add("-l", "--links", action="store_true", help="keep links as <a> tags")
    add("-ns", action="append", metavar="LIST", help="also keep links into these namespaces")
    add("--html-safe", type=_yes_or_no, metavar="YES|NO", help="escape &, < and > (default: yes)")
    hidden: dict[str, Any] = {"help": argparse.SUPPRESS}
    add("--processes", dest="workers", type=command.positive, **hidden)
    add("-xns", "--xml_namespaces", dest="namespaces", action="append", **hidden)
    add("-v", "--version", action="version", version=f"wikisense {VERSION}", **hidden)
    add(*_ALWAYS_SO, dest="always_so", action="store_true", **hidden)
    for flags, reason in _REFUSED.items():
        add(*flags.split(), action=_Refusal, nargs="?", const=reason, **hidden)


class _Refusal(argparse.Action):
    def __call__(self, parser: Parser, *details: Any, **more: Any) -> None:
        flag = self.option_strings[0]
        parser.exit(2, f"wikisense: WikiExtractor's {flag} is not supported: {self.const}.\n")


def _extract(arguments: Arguments) -> None:
    from wikisense.export.extracting import extract

    started = time.monotonic()
    out, layout = _out_and_layout(arguments)
    passed = """namespaces lang base_url templates min_chars skip_disambiguation passages max_chars
        tables workers links html_safe compress expand_templates""".split()  # noqa: SIM905
    with contextlib.nullcontext(silent) if arguments.quiet else showing_progress() as progress:
        summary = extract(
            arguments.sources,
            out,
            layout=layout,
            link_namespaces=arguments.ns,
            file_bytes=arguments.bytes,
            progress=progress,
            **{name: getattr(arguments, name) for name in passed},
        )
    if not arguments.quiet:
        passages = f"{summary.records:,} passages of " if arguments.passages else ""
        skipped = ", ".join(f"{count:,} {reason}" for reason, count in summary.skipped.items())
        say(
            f"Read {summary.pages_read:,} pages in {time.monotonic() - started:.1f} s. "
            f"Wrote {passages}{summary.articles:,} articles to {summary.out or 'standard output'}. "
            f"Skipped: {skipped or 'none'}."
        )
        if dropped := summary.dropped_templates:
            uses = ", ".join(f"{name} ({count:,})" for name, count in dropped.items())
            say(f"Templates most often dropped: {uses}.")
    if not arguments.quiet or summary.out is None:
        say(summary.licence)


def _out_and_layout(arguments: Arguments) -> tuple[str, str | None]:
    """WikiExtractor's own flags choose its layouts, unless the output's name says otherwise."""
    from wikisense.export.outputs import Output, names_records

    if arguments.out is not None and arguments.output is not None:
        raise InputError("Give either --out or -o, not both.")
    if arguments.json and arguments.text:
        raise InputError("Give either --json or --text, not both.")
    splits = arguments.compress or arguments.bytes is not None
    names = arguments.out, arguments.output, "text" if splits else "-"
    out = next(name for name in names if name is not None)
    is_stream = out == "-" or Output(Path(out)).is_stream
    has_its_flags = arguments.output or arguments.links or arguments.html_safe is not None
    has_its_flags = has_its_flags or not arguments.expand_templates
    if not arguments.text and (names_records(out) or arguments.passages):
        return out, None
    if is_stream and not (arguments.json or arguments.text or arguments.always_so or has_its_flags):
        return out, None
    _check_meanings(arguments)
    return out, "json" if arguments.json else "text" if arguments.text else "doc"


def _check_meanings(arguments: Arguments) -> None:
    """Two flags mean one thing here and another to WikiExtractor."""
    if arguments.templates and not arguments.templates.lower().endswith(".toml"):
        raise InputError(
            f"--templates {arguments.templates} looks like WikiExtractor's cache of templates, "
            "which is not needed: leave the flag out. Here it names a .toml file of rules."
        )
    names = ",".join(arguments.namespaces or ["0"]).lower().split(",")
    if not any(name.strip().isdecimal() or name.strip() == "main" for name in names):
        raise InputError(
            "To WikiExtractor --namespaces says which links to keep; here, which pages to write. "
            "For the links, use -ns. For the pages, add Main to the list, or give numbers."
        )


def _size(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{1,15})(?:([KMG])I?)?B?", text.strip().upper())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 500K, 1M or 2G")
    return int(found[1]) << 10 * " KMG".index(found[2] or " ")


def _yes_or_no(text: str) -> bool:
    if text.lower() not in ("yes", "true", "on", "1", "no", "false", "off", "0", ""):
        raise argparse.ArgumentTypeError(f"{text!r} is neither yes nor no")
    return text.lower() in ("yes", "true", "on", "1")


def _add_export(parser: Parser) -> None:
    parser.add_argument(
        "table",
        metavar="TABLE",
        help="pages, links, names, categories, facts, languages, redirects or passages",
    )
    command.add_kb(parser)
    parser.add_argument("-o", "--out", metavar="FILE", help=_FILES)
    _add_passages(parser)
    command.add_workers(parser)
    command.add_json(parser)


def _export(arguments: Arguments) -> None:
    from wikisense.export.exporting import export

    if arguments.json and (arguments.out or "").lower().endswith(".parquet"):
        raise InputError(f"--json asks for JSON Lines, but {arguments.out} would be Parquet.")
    passed = {name: getattr(arguments, name) for name in ("max_chars", "tables", "workers")}
    store = wikisense.open(arguments.kb).store
    with showing_progress() as progress:
        summary = export(store, arguments.table, arguments.out, progress=progress, **passed)
    say(f"Wrote {summary.rows:,} rows of {summary.table} to {summary.out or 'standard output'}.")
    say(summary.licence)


EXTRACT = Command(
    "extract", "stream a dump to clean text, without building", _add_extract, _extract
)
EXPORT = Command("export", "write a table as JSON Lines or Parquet", _add_export, _export)
