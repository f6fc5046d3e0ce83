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
    parser.add_argument(
        "title", nargs="+", metavar="TITLE", help="the article, or a redirect to it"
    )
    command.add_count(parser)
    add = parser.add_argument
    add("--method", choices=("learned", "wiqa"), type=str.lower, help="default: learned")
    add("--threshold", type=float, metavar="P", help="the least score (default: 0.2)")
    add_other(parser)
    command.add_kb(parser)
    command.add_encoder(parser)
    command.add_json(parser)


def _snippets(arguments: Arguments) -> None:
    title = " ".join(arguments.title)
    wiki = command.wiki_of(arguments)
    choices = {"method": arguments.method, "threshold": arguments.threshold}
    found = wiki.snippets(title, arguments.k, other=other_of(arguments), **choices)
    if not found:
        if (page := wiki.page(title)) and page.is_disambiguation:
            say(f"{title!r} is a disambiguation page. `wikisense lookup` lists its meanings.")
        else:
            hint = "" if arguments.threshold == 0 else " --threshold 0 shows the less likely ones."
            say(f"No other page has a sentence about {title!r} that seems worth adding.{hint}")
        return
    records = (snippet.to_dict() for snippet in found)
    output.write_records(records, ("score", "title", "text"), as_json=arguments.json)


COMMANDS = [
    Command("snippets", "find what other pages say that an article lacks", _add_snippets, _snippets)
]
