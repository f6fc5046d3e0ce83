"""The command `serve`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
