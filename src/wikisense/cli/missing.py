"""The command `snippets`."""

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say


def add_other(parser: Parser) -> None:
    parser.add_argument(
        "--other", metavar="DIR", help="take the sentences from this wiki, in any language"
    )


def other_of(arguments: Arguments) -> "wikisense.Wiki | None":
    return None if arguments.other is None else wikisense.open(arguments.other)


def _add_snippets(parser: Parser) -> None:
    parser.add_argument("title", nargs="+", metavar="TITLE")
    command.add_count(parser)
    add_other(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _snippets(arguments: Arguments) -> None:
    title = " ".join(arguments.title)
    found = wikisense.open(arguments.kb).snippets(title, arguments.k, other=other_of(arguments))
    if not found:
        say(f"No other page has a sentence about {title!r} that its article lacks.")
        return
    records = (snippet.to_dict() for snippet in found)
    output.write_records(records, ("score", "title", "text"), as_json=arguments.json)


COMMANDS = [
    Command("snippets", "find what other pages say that an article lacks", _add_snippets, _snippets)
]
