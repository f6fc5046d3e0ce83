"""The command `ask`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
