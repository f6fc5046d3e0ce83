"""The commands `types`, `corpus` and `tag`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
