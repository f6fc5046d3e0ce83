"""The command `evaluate`, with a subcommand for each task."""

from wikisense.cli import (
    evaluating_coreference,
    evaluating_entities,
    evaluating_links,
    evaluating_questions,
    evaluating_relatedness,
    evaluating_retrieval,
    evaluating_snippets,
)
from wikisense.cli.command import Command, Parser

_TASKS = [
    *evaluating_relatedness.TASKS,
    *evaluating_links.TASKS,
    *evaluating_entities.TASKS,
    *evaluating_coreference.TASKS,
    *evaluating_retrieval.TASKS,
    *evaluating_questions.TASKS,
    *evaluating_snippets.TASKS,
]


def _add_tasks(parser: Parser) -> None:
    tasks = parser.add_subparsers(metavar="TASK", required=True)
    for task in _TASKS:
        subparser = tasks.add_parser(task.name, help=task.summary, description=task.summary)
        task.add_arguments(subparser)
        subparser.set_defaults(task=task)


EVALUATE = Command(
    "evaluate",
    "measure quality on a labelled data set",
    _add_tasks,
    lambda arguments: arguments.task.run(arguments),
)
