"""The command `corefer`."""

from wikisense.cli.command import Command

COMMANDS: list[Command] = []
