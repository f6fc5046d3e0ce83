"""The commands `pack` and `pull`."""

from pathlib import Path

import wikisense
from wikisense._core.progress import size_text
from wikisense.cli import command, output
from wikisense.cli.build import write_info
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say, showing_progress


def _add_pack(parser: Parser) -> None:
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="default: NAME.tar.zst")
    command.add_kb(parser)


def _pack(arguments: Arguments) -> None:
    wiki = wikisense.open(arguments.kb)
    out = arguments.out or Path(f"{Path(wiki.info().path).name}.tar.zst")
    with showing_progress() as progress:
        checksum = wiki.pack(out, progress=progress)
    output.write(f"{checksum}  {out}")
    say(f"Packed {size_text(wiki.info().size)} into {size_text(out.stat().st_size)}.")


def _add_pull(parser: Parser) -> None:
    parser.add_argument("source", metavar="URL", help="a pack's web address, or its path")
    parser.add_argument("-o", "--out", metavar="DIR", help="default: in your data folder")
    parser.add_argument("--sha256", metavar="HEX", help="the checksum that its publisher gives")
    parser.add_argument("--replace", action="store_true", help="even over another knowledge base")
    command.add_json(parser)


def _pull(arguments: Arguments) -> None:
    passed = {"sha256": arguments.sha256, "replace": arguments.replace}
    with showing_progress() as progress:
        wiki = wikisense.pull(arguments.source, arguments.out, progress=progress, **passed)
    write_info(wiki.info(), as_json=arguments.json)


COMMANDS = [
    Command("pack", "write a knowledge base as one compressed file", _add_pack, _pack),
    Command("pull", "fetch, verify and install a packed one", _add_pull, _pull),
]
