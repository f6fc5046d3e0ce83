"""The commands `page` and `lookup`."""

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError

_BRIEF = ("title", "score", "id", "qid", "url", "summary", "aliases", "infobox")
_SHOWN = 10


def _add_page(parser: Parser) -> None:
    parser.add_argument("title", nargs="+", metavar="TITLE", help="or a redirect to the page")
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
        "also called": "; ".join(page.aliases[:_SHOWN]),
        "categories": "; ".join(page.categories),
        "links": len(page.links),
    }
    output.write_facts(facts)
    output.write(f"\n{page.text}")


def _add_lookup(parser: Parser) -> None:
    parser.add_argument("name", nargs="+", metavar="NAME", help="a name, a Wikidata id or a URL")
    command.add_count(parser, 5)
    command.add_kb(parser)
    command.add_json(parser)


def _lookup(arguments: Arguments) -> None:
    name = " ".join(arguments.name)
    pages = wikisense.open(arguments.kb).lookup(name, arguments.k)
    if not pages:
        say(f"No page of this knowledge base is called {name!r}, or anything close to it.")
    for rank, page in enumerate(pages):
        if arguments.json:
            output.write_json({field: getattr(page, field) for field in _BRIEF})
            continue
        if rank:
            output.write()
        fields = list(page.infobox.items())[:_SHOWN]
        facts = {
            "title": page.title,
            "score": page.score,
            "url": page.url,
            "Wikidata": page.qid,
            "summary": page.summary if page.id else "none: this page is outside the built slice",
            "also called": "; ".join(page.aliases[:_SHOWN]),
            "infobox": "; ".join(f"{field}: {value}" for field, value in fields),
        }
        output.write_facts(facts)


COMMANDS = [
    Command("page", "show a page by its title", _add_page, _page),
    Command(
        "lookup", "find pages by a name, even misspelt, or a Wikidata id", _add_lookup, _lookup
    ),
]
