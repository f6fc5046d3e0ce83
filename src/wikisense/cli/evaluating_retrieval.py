"""The command `evaluate retrieval`."""

from wikisense.cli.command import Command

TASKS: list[Command] = []
