"""`evaluate snippets`."""

from wikisense.cli.command import Command

TASKS: list[Command] = []
