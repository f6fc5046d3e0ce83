"""The command `mcp`."""

import sys

from wikisense.cli.command import Arguments, Command, add_kb
from wikisense.cli.status import say


def _serve(arguments: Arguments) -> None:
    import wikisense.wiki
    from wikisense.integrations.mcp import make_server

    server = make_server(wikisense.wiki.open(arguments.kb))
    if sys.stdin.isatty():
        say("Waiting for an MCP client, which normally starts this command itself. Ctrl-D stops.")
    server.run("stdio")


COMMANDS = [Command("mcp", "serve an agent over standard input and output", add_kb, _serve)]
