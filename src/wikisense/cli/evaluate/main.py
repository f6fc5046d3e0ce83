"""The command `evaluate`, with a subcommand for each task."""

from wikisense.cli.command import Command, Parser
from wikisense.cli.evaluate import coref, linking, ner, qa, relatedness, search, wiqa

_TASKS = [
    *relatedness.TASKS,
    *linking.TASKS,
    *ner.TASKS,
    *coref.TASKS,
    *search.TASKS,
    *qa.TASKS,
    *wiqa.TASKS,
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
