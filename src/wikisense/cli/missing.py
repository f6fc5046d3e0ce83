"""The command `snippets`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
