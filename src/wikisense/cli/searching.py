"""The commands `index` and `search`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
