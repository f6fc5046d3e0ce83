"""The commands `link` and `senses`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
