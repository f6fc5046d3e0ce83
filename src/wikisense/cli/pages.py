"""The command `page`."""

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.errors import InputError


def _add_page(parser: Parser) -> None:
    parser.add_argument("title", nargs="+", metavar="TITLE")
    command.add_kb(parser)
    command.add_json(parser)


def _page(arguments: Arguments) -> None:
    title = " ".join(arguments.title)
    page = wikisense.open(arguments.kb).page(title)
    if page is None:
        raise InputError(f"There is no page {title!r}. `wikisense lookup` finds similar names.")
    if arguments.json:
        output.write_json(page.to_dict())
        return
    facts = {
        "title": page.title,
        "url": page.url,
        "page id": page.id or "none: this page is outside the slice that was built",
        "Wikidata": page.qid,
        "also called": "; ".join(page.aliases[:10]),
        "categories": "; ".join(page.categories),
        "links": len(page.links),
    }
    output.write_facts(facts)
    output.write(f"\n{page.text}")


COMMANDS = [Command("page", "show a page by its title", _add_page, _page)]
