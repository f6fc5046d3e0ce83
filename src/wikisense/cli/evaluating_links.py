"""The commands `evaluate linking` and `evaluate senses`."""

from wikisense.cli.command import Command

TASKS: list[Command] = []
