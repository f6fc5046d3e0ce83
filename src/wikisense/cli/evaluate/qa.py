"""`evaluate questions`."""

from pathlib import Path
from typing import TYPE_CHECKING

from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.qa import add_neural, neural_of
from wikisense.cli.status import say
from wikisense.errors import InputError

if TYPE_CHECKING:
    from wikisense.qa.results import Answer

_COLUMNS = ("name", "kind", "count", "answered", "accuracy", "mrr", "precision", "recall", "f")


def _add_questions(parser: Parser) -> None:
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET", help="questions and answers")
    parser.add_argument(
        "--kind",
        choices=("factoid", "list", "definition"),
        help="how to score them (default: judged from each question's fields)",
    )
    parser.add_argument(
        "--documents", type=Path, metavar="FILE", help="answer each from its own `article_id`"
    )
    add_neural(parser)
    command.add_encoder(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _questions(arguments: Arguments) -> None:
    from wikisense.qa.evaluation.datasets import read_questions, read_texts
    from wikisense.qa.evaluation.scoring import evaluate_questions

    wiki, neural, records = command.wiki_of(arguments), neural_of(arguments), []
    sets = {path: read_questions(path, arguments.kind) for path in arguments.sets}
    documents = read_texts(arguments.documents) if arguments.documents else None

    def ask(question: str, k: int, text: str | None) -> list["Answer"]:
        return wiki.ask(question, k, text, neural=neural)

    for path, keys in sets.items():
        if not (scores := evaluate_questions(ask, keys, documents)):
            raise InputError(f"{path} has only yes-or-no questions, which `ask` does not decide.")
        records += [{"name": str(path)} | score.to_dict() for score in scores]
        if left := sum(key.kind == "yes/no" for key in keys):
            say(f"{path}: {left:,} yes-or-no questions are left out; `ask` does not decide those.")
    output.write_records(records, _COLUMNS, as_json=arguments.json)


TASKS = [Command("questions", "compare answers with answer keys", _add_questions, _questions)]
