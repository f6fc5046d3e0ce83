"""The command `mcp`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
