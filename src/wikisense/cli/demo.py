"""The command `demo`: a real build of the sample wiki, then a tour or the explorer page."""

import contextlib
import importlib
import json
import shlex
import sys
import tempfile
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

from wikisense.cli import output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.sample import SAMPLE_DUMP
from wikisense.server.options import DEFAULT_HOST, DEFAULT_PORT, ServerOptions

_CHARACTERS_SHOWN = 200
_TOUR = [
    ("A page, found through two redirects", "page 'Motor car'"),
    ("A misspelt name", "lookup -k 1 Mozzart"),
    ("The same word in other company", "concepts -k 3 'Jaguar car models'"),
    (None, "concepts -k 3 'Jaguar (Panthera onca)'"),
    ("How related, and why", "relate --explain 'a piano concerto' 'an opera by Mozart'"),
    (None, "relate --method path --explain Lion Tiger"),
    ("Which Mercury?", "link 'Mercury is the closest planet to the Sun.'"),
    (None, "link 'Mercury sang with Queen in London.'"),
    ("A word's senses", "senses bar"),
    ("Types of articles, and names in text", "types 'Leo Tolstoy' Salzburg 'Jaguar Cars' Piano"),
    (None, "tag 'Leo Tolstoy was born in Russia on 9 September 1828.'"),
    ("Which words mean one thing?", "corefer 'Marie Curie moved to Paris. She loved the city.'"),
    ("Search", "search -k 3 'fast wild cat'"),
    ("Questions", "ask -k 1 'Where was Mozart born?'"),
    ("What other pages say that an article lacks", "snippets -k 2 'Kurt Cobain'"),
]


def _serving(port: int | None) -> list[str]:
    """The usual port if it is free, so that bookmarks work in the next run too."""
    import socket

    if port is None:
        try:
            socket.create_server((DEFAULT_HOST, port := DEFAULT_PORT)).close()
        except OSError:
            port = 0
    return ["serve", "--open", "--port", str(port), "--workers", "1"]


@contextlib.contextmanager
def _compiling_little() -> Iterator[None]:
    """Compiling the scanner takes twenty times as long as running it as Python on the sample."""
    from wikisense._core.jit.ahead import compiling_ahead
    from wikisense._core.jit.kernel import sparing
    from wikisense._core.machine import usable_cores
    from wikisense.wikitext.scanner import scan_pages

    with sparing(scan_pages), compiling_ahead(usable_cores(), with_slowest=False):
        yield


def demo_command(run: Callable[[list[str]], None]) -> Command:
    """`run` carries out a command line."""

    def add_arguments(parser: Parser) -> None:
        parser.add_argument("--out", metavar="DIR", help="keep the sample's knowledge base here")
        parser.add_argument(
            "--replace", action="store_true", help="even if another knowledge base is there"
        )
        parser.add_argument(
            "--serve", action="store_true", help="open the explorer page instead of the tour"
        )
        port = f"serve on this port (default: {DEFAULT_PORT}, or any if that is busy)"
        parser.add_argument("--port", type=int, metavar="N", help=port)

    def show(heading: str | None, line: list[str], hidden: list[str]) -> None:
        output.write(f"\n# {heading}" if heading else "")
        output.write(f"$ wikisense {shlex.join(line)}")
        sys.stdout.flush()
        run([*line, *hidden])

    def show_first_article(out: Path) -> None:
        show(
            "Clean text",
            ["extract", str(SAMPLE_DUMP), "--out", out.name],
            ["--out", str(out), "--quiet"],
        )
        article = json.loads(out.read_bytes().splitlines()[0])
        output.write(textwrap.shorten(f"{article['title']}: {article['text']}", _CHARACTERS_SHOWN))

    def demo(arguments: Arguments) -> None:
        if serves := arguments.serve or arguments.port is not None:
            # A missing extra or an impossible port is told now, not after the build.
            ServerOptions(port=arguments.port or 0)
            importlib.import_module("wikisense.server.running")
        output.write(
            "This demo builds a small sample wiki that was written for wikisense. It is not "
            "Wikipedia's text.\nThe first run on a machine compiles the kernels, which takes "
            "about a minute."
        )
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            kb = arguments.out or str(Path(scratch) / "sample")
            place = ["--out", kb, *(["--replace"] if arguments.replace else [])]
            with _compiling_little():
                show_first_article(Path(scratch, "articles.jsonl"))
                show("Build a knowledge base", ["build", str(SAMPLE_DUMP)], place)
                for heading, line in () if serves else _TOUR:
                    show(heading, shlex.split(line), ["--kb", kb])
            if serves:
                show("Open the explorer", _serving(arguments.port), ["--kb", kb])
        output.write(
            "\nNext, build a real one: WIKISENSE_CONTACT=you@example.org wikisense build simple"
        )

    return Command("demo", "try it offline on a small sample wiki", add_arguments, demo)
