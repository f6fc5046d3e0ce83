"""The command `demo`: a real build of the sample wiki, then a tour of the commands."""

import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from wikisense.cli import output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.sample import SAMPLE_DUMP

_TOUR = [
    ("A page, found through two redirects", ["page", "Motor car"]),
    ("The same word in other company", ["concepts", "-k", "4", "Jaguar car models"]),
    (None, ["concepts", "-k", "4", "Jaguar (Panthera onca)"]),
    ("How related, and why", ["relate", "--explain", "a piano concerto", "an opera by Mozart"]),
    (None, ["relate", "a piano concerto", "the Amazon rainforest"]),
]


def demo_command(run: Callable[[list[str]], None]) -> Command:
    """`run` carries out a command line."""

    def add_arguments(parser: Parser) -> None:
        parser.add_argument("--out", metavar="DIR", help="keep the sample's knowledge base here")

    def show(heading: str | None, line: list[str], hidden: list[str]) -> None:
        output.write(f"\n# {heading}" if heading else "")
        output.write(f"$ wikisense {shlex.join(line)}")
        sys.stdout.flush()
        run([*line, *hidden])

    def demo(arguments: Arguments) -> None:
        output.write(
            "This demo builds a small sample wiki that was written for wikisense. It is not "
            "Wikipedia's text.\nThe first run on a machine compiles the kernels, which takes a "
            "minute or two."
        )
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            kb = arguments.out or str(Path(scratch) / "sample")
            show("Build a knowledge base", ["build", str(SAMPLE_DUMP)], ["--out", kb])
            for heading, line in _TOUR:
                show(heading, line, ["--kb", kb])
        output.write("\nNext, build a real one: wikisense build simple")

    return Command("demo", "try it offline on a small sample wiki", add_arguments, demo)
