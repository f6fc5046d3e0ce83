"""The command `ask`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from wikisense.cli import command, output, search
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.qa.neural import Neural


def add_neural(parser: Parser) -> None:
    parser.add_argument("--neural", action="store_true", help="also use pretrained models")
    for role in ("reranker", "reader"):
        parser.add_argument(
            f"--{role}", metavar="MODEL", help="a model's hub name or folder; implies --neural"
        )


def neural_of(arguments: Arguments) -> "Neural | bool":
    from wikisense.qa.neural import READER, RERANKER, Neural

    if arguments.reranker or arguments.reader:
        return Neural(arguments.reranker or RERANKER, arguments.reader or READER)
    return bool(arguments.neural)


def _add_ask(parser: Parser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION", help="default: standard input")
    given = parser.add_mutually_exclusive_group()
    given.add_argument("--text", help="answer from this text instead of the wiki")
    given.add_argument("--file", type=Path, help="answer from this file; - is standard input")
    given.add_argument("--index", type=Path, metavar="DIR", help="answer from this index")
    search.add_where(parser)
    parser.add_argument(
        "-k", "--k", "--top", type=command.positive, help="how many (default: 5, or a whole list)"
    )
    add_neural(parser)
    command.add_encoder(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _ask(arguments: Arguments) -> None:
    from wikisense.files.lines import read_text
    from wikisense.qa.results import ANSWERS, LIST_ITEMS

    question, text, is_piped = (
        " ".join(arguments.question),
        arguments.text,
        str(arguments.file) == "-",
    )
    if question in ("", "-") and not (is_piped or sys.stdin.isatty()):
        question = read_text(None)
    if not question.strip():
        raise InputError('Give a question, such as: wikisense ask "Where was Mozart born?"')
    if arguments.file:
        text = read_text(None if is_piped else arguments.file)
    where, k, neural = search.where_of(arguments), arguments.k or LIST_ITEMS, neural_of(arguments)
    wiki = search.open_wiki(arguments)
    if arguments.index:
        answers = wiki.open_index(arguments.index).ask(question, k, where, neural=neural)
    else:
        answers = wiki.ask(question, k, text, neural=neural)
    if not answers:
        source = "index" if arguments.index else "wiki" if text is None else "text"
        say(f"The {source} does not say.")
        return
    kind, columns = (
        answers[0].kind,
        ["text", "confidence", "id" if arguments.index else "title", "evidence"],
    )
    if kind == "evidence":
        say("No short answer is drawn for this kind of question. These sentences bear on it.")
    if kind in ("definition", "evidence"):
        columns.remove("evidence")
    if text is not None:
        columns.remove("title")
    shown = answers if arguments.k or kind == "list" else answers[:ANSWERS]
    output.write_records((answer.to_dict() for answer in shown), columns, as_json=arguments.json)


COMMANDS = [Command("ask", "answer a question from the wiki, a text or an index", _add_ask, _ask)]
