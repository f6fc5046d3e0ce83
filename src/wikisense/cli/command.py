"""What a command is, and the options that several share."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.wiki import Wiki

Parser = argparse.ArgumentParser
Arguments = argparse.Namespace


@dataclass(frozen=True)
class Command:
    """Modules that define commands import little at their top, so that `--help` is quick."""

    name: str
    summary: str
    add_arguments: Callable[[Parser], None]
    run: Callable[[Arguments], None]


def add_kb(parser: Parser) -> None:
    parser.add_argument(
        "--kb", metavar="DIR", help="the knowledge base (default: WIKISENSE_KB, or the only one)"
    )


def add_encoder(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--encoder", metavar="MODEL", help="also use this sentence encoder: its name or folder"
    )


def wiki_of(arguments: Arguments) -> "Wiki":
    """The knowledge base that `add_kb` asked for, with the encoder of `add_encoder` if any."""
    import wikisense

    wiki, encoder = wikisense.open(arguments.kb), getattr(arguments, "encoder", None)
    return wiki if encoder is None else wiki.with_encoder(encoder)


def add_json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON Lines")


def add_workers(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--workers", type=positive, metavar="N", help="default: one a core")


def add_scheduler(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_indexes(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--index", action="append", metavar="[NAME=]DIR", help="a search index of your own"
    )


def indexes_of(arguments: Arguments) -> dict[str, Path]:
    """The folders that `add_indexes` asked for, by name."""
    indexes: dict[str, Path] = {}
    for entry in arguments.index or ():
        name, _, path = entry.partition("=")
        if not path or Path(entry).exists():
            name, path = Path(entry).resolve().name, entry
        if name in indexes:
            raise InputError(f"Two indexes are called {name!r}. Name them: --index NAME=DIR.")
        indexes[name] = Path(path).expanduser()
    return indexes


def add_site_choices(parser: Parser) -> None:
    """What a user can say of a wiki whose dump says too little."""
    parser.add_argument("--lang", metavar="CODE", help="the wiki's language (default: the dump's)")
    parser.add_argument("--base-url", metavar="URL", help="what precedes a title in a page's URL")
    parser.add_argument("--templates", metavar="FILE", help="more inline templates, as TOML")


def add_count(parser: Parser, default: int = 10) -> None:
    parser.add_argument("-k", "--k", "--top", type=positive, default=default, help="how many")


def add_table_choices(parser: Parser, columns_help: str) -> None:
    parser.add_argument("--columns", metavar="A,B", help=columns_help)
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the table has a header row (default: judged from the file)",
    )


def columns_of(arguments: Arguments) -> list[str] | None:
    return [name.strip() for name in arguments.columns.split(",")] if arguments.columns else None


def add_text(parser: Parser) -> None:
    parser.add_argument("text", nargs="*", metavar="TEXT", help="default: standard input")
    parser.add_argument("--file", type=Path, help="read the text from this file")


def text_of(arguments: Arguments) -> str:
    """The text that `add_text` asked for."""
    from wikisense.cli.inputs import is_path
    from wikisense.cli.status import say
    from wikisense.files.lines import read_text

    if arguments.text and arguments.file:
        raise InputError("Give either a text or --file, not both.")
    if arguments.text and arguments.text != ["-"]:
        text = " ".join(arguments.text)
        if is_path(text) and not text.isalnum():
            say(f"warning: {text!r} is taken as the text itself. To read a file, use --file.")
        return text
    if not arguments.file and sys.stdin.isatty():
        raise InputError("Give a text, a --file, or a pipe.")
    return read_text(arguments.file)


def comma_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
