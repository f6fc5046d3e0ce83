"""The commands `evaluate types` and `evaluate ner`."""

from wikisense.cli.command import Command

TASKS: list[Command] = []
