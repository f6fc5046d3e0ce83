"""The command `evaluate coreference`."""

from functools import partial
from pathlib import Path

import wikisense
from wikisense.cli import output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.coref import add_knowledge


def _add(parser: Parser) -> None:
    parser.add_argument(
        "sets", nargs="+", type=Path, metavar="SET", help="a CoNLL-2012, CoNLL-U or GAP file"
    )
    add_knowledge(parser)


def _evaluate(arguments: Arguments) -> None:
    from wikisense.coref.evaluation import evaluate_file

    resolve = partial(
        wikisense.open(arguments.kb).corefer,
        wikipedia=arguments.wikipedia,
        wordnet=arguments.wordnet,
        model=arguments.model,
    )
    records = [
        {"name": str(path)} | score.to_dict()
        for path in arguments.sets
        for score in evaluate_file(path, resolve)
    ]
    columns = ("name", "measure", "precision", "recall", "f1")
    output.write_records(records, columns, as_json=arguments.json)


TASKS = [Command("coreference", "compare clusters with chains that people marked", _add, _evaluate)]
