"""The `wikisense` command: picks the subcommand, and turns errors into messages."""

import argparse
import ctypes
import gc
import io
import os
import sys
from collections.abc import Sequence

from wikisense import operations
from wikisense.cli import (
    add_links,
    build,
    coref,
    demo,
    embedding,
    enrich,
    export,
    generated,
    linking,
    mcp,
    ner,
    packs,
    pages,
    qa,
    relatedness,
    search,
    serve,
    warm,
    wiqa,
)
from wikisense.cli.evaluate.main import EVALUATE
from wikisense.cli.status import say, showing_log
from wikisense.errors import WikisenseError
from wikisense.version import VERSION


def _run(line: list[str]) -> None:
    arguments = _parser(line).parse_args(line)
    arguments.run(arguments)


_HAND_WRITTEN = {
    "knowledge bases": [
        demo.demo_command(_run),
        build.BUILD,
        build.UPDATE,
        build.UPGRADE,
        build.INFO,
        *packs.COMMANDS,
        export.EXTRACT,
        export.EXPORT,
    ],
    "pages": pages.COMMANDS,
    "relatedness": [*relatedness.COMMANDS, *embedding.COMMANDS],
    "linking": [*linking.COMMANDS, *enrich.COMMANDS, add_links.ADD_LINKS],
    "entities": [linking.ENTITIES, *ner.COMMANDS, *coref.COMMANDS],
    "search and answers": [*search.COMMANDS, *qa.COMMANDS, *wiqa.COMMANDS],
    "measuring and serving": [EVALUATE, *serve.COMMANDS, *mcp.COMMANDS, warm.WARM],
}
GROUPS = {
    heading: [*_HAND_WRITTEN.get(heading, ()), *generated.commands(heading)]
    for heading in _HAND_WRITTEN | operations.GROUPS
}
_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    line = sys.argv[1:] if argv is None else list(argv)
    parser = _parser(line)
    arguments = parser.parse_args(line)
    if arguments.run is None:
        parser.print_help()
        return 0
    try:
        with showing_log():
            arguments.run(arguments)
            sys.stdout.flush()
    except WikisenseError as error:
        say(f"wikisense: {error}")
        return 1
    except KeyboardInterrupt:
        say("wikisense: interrupted")
        return _INTERRUPTED
    except OSError as error:
        return _failed_output(error)
    return 0


def entry_point() -> int:
    """`main` for a process of its own."""
    # Numba's import makes many objects and no garbage: collecting, then and at exit, is wasted.
    gc.set_threshold(1_000_000)
    # Our own workers use the cores. OpenBLAS's threads would only spin while it is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A worker that is back from a kernel should not wait long for the GIL.
    sys.setswitchinterval(0.0005)
    _keep_freed_memory()
    status = main()
    gc.freeze()
    return status


def _keep_freed_memory() -> None:
    """glibc would hand each shard's buffers back to the system, and fault them in for the next."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, 256 << 20)
        mallopt(mmap_threshold, 32 << 20)


def _failed_output(error: OSError) -> int:
    # Python flushes standard output once more as it exits.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        return 0
    say(f"wikisense: {error.filename or 'cannot write the output'}: {error.strerror}")
    return 1


def _parser(line: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that `line` starts with gets its options: some take imports to work out."""
    width = 2 + max(len(command.name) for commands in GROUPS.values() for command in commands)
    listing = "\n\n".join(
        "\n".join([f"{group}:", *(f"  {c.name:{width}}{c.summary}" for c in commands)])
        for group, commands in GROUPS.items()
    )
    parser = argparse.ArgumentParser(
        prog="wikisense",
        usage="wikisense COMMAND [options]",
        description=f"Turn a wiki into a knowledge base, and understand text with it.\n\n{listing}",
        epilog="`wikisense COMMAND --help` tells more. Start with `wikisense demo`.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"wikisense {VERSION}")
    parser.set_defaults(run=None)
    subparsers = parser.add_subparsers(prog="wikisense", metavar="COMMAND", help=argparse.SUPPRESS)
    for command in (command for commands in GROUPS.values() for command in commands):
        subparser = subparsers.add_parser(command.name, description=command.summary)
        if command.name in line[:2]:
            command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser
