"""The command `mcp`."""

import sys

from wikisense.cli import command
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say


def _add_arguments(parser: Parser) -> None:
    command.add_kb(parser)
    command.add_indexes(parser)
    command.add_encoder(parser)


def _serve(arguments: Arguments) -> None:
    from wikisense.integrations.mcp import make_server

    server = make_server(command.wiki_of(arguments), command.indexes_of(arguments))
    if sys.stdin.isatty():
        say("Waiting for an MCP client, which normally starts this command itself. Ctrl-D stops.")
    server.run("stdio")


COMMANDS = [Command("mcp", "serve an agent over standard input and output", _add_arguments, _serve)]
