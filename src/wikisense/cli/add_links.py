"""The command `add-links`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import wikisense
from wikisense.cli import command
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.enrich import add_proposal_choices
from wikisense.cli.status import say
from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.linking.adding_links import AddressOf

_Page = TypeVar("_Page")


def _add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a folder or file of Markdown or wikitext, for a diff; or a dump, for XML to import",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-o", "--out", type=Path, metavar="FILE", help="default: standard output")
    where.add_argument("--in-place", action="store_true", help="change the files themselves")
    add_proposal_choices(parser)
    command.add_kb(parser)


def _run(arguments: Arguments) -> None:
    from wikisense.batch import adding_links
    from wikisense.dumps.sources import is_dump_name

    wiki, source, changed = wikisense.open(arguments.kb), arguments.source, 0
    if not source.exists():
        raise InputError(f"Cannot read {source}: there is no such file or folder.")

    def add_links(text: str, format: str, title: str, address_of: "AddressOf | None") -> str:
        choices = {name: getattr(arguments, name) for name in ("precision", "method", "repeats")}
        return wiki.add_links(text, format, title, address_of=address_of, **choices)

    def counted(pages: Iterable[_Page]) -> Iterator[_Page]:
        nonlocal changed
        for changed, page in enumerate(pages, 1):  # noqa: B007
            yield page

    if is_dump_name(source.name) and source.is_file():
        if arguments.in_place:
            raise InputError("A dump is not changed in place. Import the output into the wiki.")
        pages = counted(adding_links.import_pages(wiki.store, [source], add_links))
        _write(adding_links.import_file(pages, wiki.store.site.lang), arguments.out, [source])
    elif arguments.in_place:
        # All are worked out first, so that an error leaves no folder half changed.
        for edit in counted(list(adding_links.file_edits(source, add_links))):
            edit.write()
    else:
        diffs = (edit.diff() for edit in counted(adding_links.file_edits(source, add_links)))
        _write(diffs, arguments.out, adding_links.page_files(source))
    say(f"{'Added' if arguments.in_place else 'Found'} new links in {changed:,} pages.")


def _write(pieces: Iterable[str], out: Path | None, inputs: list[Path]) -> None:
    from wikisense.export.outputs import check_not_input
    from wikisense.store.disk import replacing

    if out is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
        return
    check_not_input(out, inputs)
    with replacing(out) as file:
        file.writelines(piece.encode() for piece in pieces)


ADD_LINKS = Command(
    "add-links", "write the links that pages lack into their source", _add_arguments, _run
)
