"""The commands that `operations.py` declares: each calls one method, and prints its result.

The method's first argument is the command's positional one, and every other is an option.
"""

import argparse
import functools
import json
import sys
import typing
from collections import abc
from collections.abc import Iterator
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense import operations
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError
from wikisense.operations import INDEX, Operation

if TYPE_CHECKING:
    from wikisense.dispatch.signatures import Argument

# A first argument of one of these names may also come from --file or a pipe.
_TEXTS = ("text", "source", "query", "question")
_SEQUENCES = (list, tuple, set, abc.Iterable, abc.Sequence, abc.Collection)


def commands(heading: str) -> Iterator[Command]:
    for operation in operations.GROUPS.get(heading, ()):
        if operation.command:
            yield command_for(operation)


def command_for(operation: Operation) -> Command:
    add, run = functools.partial(_add_arguments, operation), functools.partial(_run, operation)
    return Command(operation.name.replace("_", "-"), str(operation.command), add, run)


def _parameters(operation: Operation) -> list["Argument"]:
    from wikisense.dispatch.signatures import arguments_of, method_of

    return list(arguments_of(method_of(operation.on[0], operation.name)))


def _add_arguments(operation: Operation, parser: Parser) -> None:
    first, *others = _parameters(operation)
    if first.name in _TEXTS:
        command.add_text(parser)
    elif _is_list(first):
        parser.add_argument("items", nargs="*", metavar="TEXT", help="put each in quotes")
        parser.add_argument("--file", type=Path, help="read them from this file, one a line")
    else:
        parser.add_argument("words", nargs="+", metavar=first.name.upper(), help=_help(first))
    for parameter in others:
        _add_option(parser, parameter)
    if operation.on[0] == INDEX:
        parser.add_argument("--index", required=True, metavar="DIR", help="your search index")
    if operation.uses_encoder:
        command.add_encoder(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _add_option(parser: Parser, parameter: "Argument") -> None:
    """An option that is not given is left out of the call. Some types cannot be typed at all."""
    from wikisense.dispatch.signatures import REQUIRED

    kinds, flags = _kinds(parameter), [f"--{parameter.name.replace('_', '-')}"]
    settings: dict[str, Any]
    if parameter.name == "k":
        flags, settings = ["-k", "--k", "--top"], {"type": command.positive}
    elif bool in kinds:
        settings = {"action": argparse.BooleanOptionalAction}
    elif _is_list(parameter):
        settings = {"type": command.comma_list, "metavar": "A,B"}
    elif kinds & {dict, abc.Mapping}:
        settings = {"type": _json_object, "metavar": "JSON"}
    elif simple := [kind for kind in (str, float, int) if kind in kinds]:
        settings = {"type": simple[0]}
    else:
        return
    parser.add_argument(
        *flags,
        dest=parameter.name,
        required=parameter.default is REQUIRED,
        default=argparse.SUPPRESS,
        help=_help(parameter),
        **settings,
    )


def _kinds(parameter: "Argument") -> set[Any]:
    from wikisense.dispatch.signatures import alternatives

    kinds = {typing.get_origin(kind) or kind for kind in alternatives(parameter.type)}
    return {str if kind is typing.Literal else kind for kind in kinds} - {NoneType}


def _is_list(parameter: "Argument") -> bool:
    return not _kinds(parameter).isdisjoint(_SEQUENCES)


def _help(parameter: "Argument") -> str:
    text = parameter.description.removesuffix(".").replace("%", "%%")
    text = text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text
    has_default = type(parameter.default) in (str, int, float)
    return f"{text} (default: {parameter.default})".strip() if has_default else text


def _json_object(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise argparse.ArgumentTypeError(f'{text!r:.80} is not JSON such as {{"a": 1}}') from None


def _run(operation: Operation, arguments: Arguments) -> None:
    from wikisense.results import plain

    first, *others = _parameters(operation)
    value = _first_value(first, arguments)
    options = {p.name: getattr(arguments, p.name) for p in others if p.name in arguments}
    result = plain(getattr(_target(operation, arguments), operation.name)(value, **options))
    if result is None:
        raise InputError(operation.if_empty)
    if result == []:
        say(operation.if_empty)
    _write(operation, result, value if isinstance(value, list) else None, arguments.json)


def _first_value(first: "Argument", arguments: Arguments) -> str | list[str]:
    from wikisense.files.lists import read_list

    if first.name in _TEXTS:
        return command.text_of(arguments)
    if not _is_list(first):
        return " ".join(arguments.words)
    items: list[str] = [] if arguments.items == ["-"] else arguments.items
    if items and arguments.file:
        raise InputError("Give either texts or --file, not both.")
    if not (items or arguments.file) and sys.stdin.isatty():
        raise InputError("Give texts, a --file, or a pipe.")
    return items or read_list(arguments.file)


def _target(operation: Operation, arguments: Arguments) -> Any:
    if operation.on[0] == INDEX:
        from wikisense.cli.search import open_wiki

        return open_wiki(arguments).open_index(arguments.index)
    return command.wiki_of(arguments) if operation.uses_encoder else wikisense.open(arguments.kb)


def _write(operation: Operation, result: Any, texts: list[str] | None, as_json: bool) -> None:
    """`texts` is the first argument, if that was a list with a result for each item."""
    if isinstance(result, dict) and not as_json:
        output.write_facts({name: result[name] for name in operation.columns or result})
        return
    if isinstance(result, str | float | int) and not as_json:
        output.write_text(result if isinstance(result, str) else f"{result}\n")
        return
    # A value that is no record, such as a title or a vector, goes under the last column's name.
    column = operation.columns[-1] if operation.columns else "result"
    if texts is None:
        items = result if isinstance(result, list) else [result]
        records = [item if isinstance(item, dict) else {column: item} for item in items]
    else:
        records = [
            {"text": text, **record}
            for text, own in zip(texts, result, strict=True)
            for record in _records_of_one(own, column)
        ]
    if columns := operation.columns or tuple(records[0] if records else ()):
        output.write_records(records, columns, as_json=as_json)


def _records_of_one(result: Any, column: str) -> list[dict[str, Any]]:
    items = result if isinstance(result, list) else [result]
    return items if all(isinstance(item, dict) for item in items) else [{column: result}]
