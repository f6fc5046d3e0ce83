"""Writes reference/api.md from the docstrings, and reference/commands.md from the commands' help.

Usage: python docs/generate_reference.py
"""

import argparse
import dataclasses
import inspect
import re
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wikisense
from wikisense.cli.main import GROUPS
from wikisense.dispatch.signatures import Docstring, result_of

FOLDER = Path(__file__).parent / "reference"
COMMAND = "python docs/generate_reference.py"


def api_page() -> Iterator[str]:
    exported = [getattr(wikisense, name) for name in sorted(wikisense._HOMES)]
    functions = list(filter(inspect.isfunction, exported))
    main = [wikisense.Wiki, wikisense.Index]
    calls = functions + [m for kind in main for _, m in _members(kind) if inspect.isfunction(m)]
    returned = {kind for call in calls for kind in _our_classes(result_of(call))}
    others = (returned | set(filter(inspect.isclass, exported))) - set(main)

    yield "# Python API"
    yield (
        f"`{COMMAND}` makes this page from the docstrings. In the examples, `wiki` is the sample "
        "wiki of the [tutorial](../tutorial.md). Every error that input can cause is a "
        "`wikisense.WikisenseError`."
    )
    yield "[Functions](#functions), [Wiki](#wiki), [Index](#index), [other classes](#other-classes)"
    yield "## Functions"
    yield _contents([f"wikisense.{function.__name__}" for function in functions])
    for function in functions:
        yield from _member("###", f"wikisense.{function.__name__}", function)
    for kind in main:
        yield from _class("##", kind)
    yield "## Other classes"
    for kind in sorted(others, key=lambda kind: (kind.__name__, kind.__module__)):
        yield from _class("###", kind)


def _our_classes(annotation: Any) -> Iterator[type]:
    for argument in typing.get_args(annotation):
        yield from _our_classes(argument)
    if isinstance(annotation, type) and annotation.__module__.startswith("wikisense."):
        yield annotation


def _members(kind: type) -> list[tuple[str, Any]]:
    """Its documented methods and properties, but for the `to_dict` and `to_json` of all results."""
    found = ((name, inspect.getattr_static(kind, name)) for name in dir(kind) if name[0] != "_")
    return [
        (f"{kind.__name__}.{name}", member)
        for name, member in found
        if inspect.isfunction(member) or isinstance(member, property)
        if member.__doc__ and not name.startswith("to_")
        if name not in getattr(kind, "__dataclass_fields__", ())
    ]


def _contents(names: list[str]) -> str:
    return ", ".join(f"[{n.partition('.')[2]}](#{n.replace('.', '').lower()})" for n in names)


def _class(level: str, kind: type) -> Iterator[str]:
    yield f"{level} {kind.__name__}"
    # A dataclass without a docstring gets its signature as one.
    if not (kind.__doc__ or "").startswith(f"{kind.__name__}("):
        yield from _docstring(kind)
    if dataclasses.is_dataclass(kind):
        described = Docstring.of(kind).entries("Attributes") | Docstring.of(kind).entries("Args")
        names = [field.name for field in dataclasses.fields(kind)]
        if rest := [f"`{name}`" for name in names if name[0] != "_" and name not in described]:
            yield f"Fields: {', '.join(rest)}."
    members = _members(kind)
    if level == "##":
        yield _contents([name for name, _ in members])
    for name, member in members:
        yield from _member(level + "#", name, member)


def _member(level: str, name: str, member: Any) -> Iterator[str]:
    yield f"{level} {name}"
    if inspect.isfunction(member):
        # Without types, which each Python release prints in its own way.
        parameters = inspect.signature(member).parameters.values()
        bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
        signature = re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(bare)))
        yield f"`{member.__name__}{signature}`"
    yield from _docstring(member)


def _docstring(documented: Any) -> Iterator[str]:
    docstring = Docstring.of(documented)
    yield docstring.description
    for heading, text in docstring.sections.items():
        if heading.startswith("Example"):
            yield f"```text\n{text}\n```"
        elif heading in ("Returns", "Yields"):
            yield f"**{heading}:** {' '.join(text.split())}"
        else:
            if heading == "Raises":
                yield "**Raises:**"
            # A line that opens with two dashes only groups the arguments below it.
            entries = Docstring("", {heading: re.sub(r"(?m)^-- .*", "", text)}).entries(heading)
            yield "\n".join(f"- `{name}`: {meaning}" for name, meaning in entries.items())


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        f"`{COMMAND}` makes this page from what `wikisense COMMAND --help` prints. An error is one "
        "message on standard error, with exit status 1, or 2 for a wrong option."
    )
    yield "\n".join(
        f"- {group.capitalize()}: {', '.join(f'[{c.name}](#{c.name})' for c in commands)}"
        for group, commands in GROUPS.items()
    )
    for command in (command for commands in GROUPS.values() for command in commands):
        parser = argparse.ArgumentParser(description=command.summary, add_help=False)
        command.add_arguments(parser)
        yield from _command(command.name, parser)


def _command(name: str, parser: argparse.ArgumentParser) -> Iterator[str]:
    yield f"## {name}"
    yield f"`wikisense {name}`: {parser.description}."
    rows = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for task, subparser in action.choices.items():
                yield from _command(f"{name} {task}", subparser)
        elif action.help != argparse.SUPPRESS and action.dest != "help":
            meaning = ((action.help or "") % vars(action)).replace("<", "&lt;")
            rows.append(f"| `{_written(action)}` | {meaning} |")
    if rows:
        yield "\n".join(["| argument | meaning |", "|---|---|", *rows])


def _written(action: argparse.Action) -> str:
    choices = action.choices and "{" + ",".join(action.choices) + "}"
    value = "" if action.nargs == 0 else str(action.metavar or choices or action.dest.upper())
    more = "..." if action.nargs in ("*", "+") else ""
    return f"{', '.join(action.option_strings)} {value}{more}".strip().replace("|", r"\|")


def pages() -> dict[Path, str]:
    made = {"api.md": api_page(), "commands.md": commands_page()}
    return {FOLDER / name: "\n\n".join(filter(None, parts)) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
