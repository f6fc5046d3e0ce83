"""The commands `evaluate linking` and `evaluate senses`."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.linking.methods import DEFAULT_METHOD, METHODS

if TYPE_CHECKING:
    from wikisense.linking.evaluation.datasets import LabelledText


def _add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "sets",
        nargs="*",
        type=Path,
        metavar="SET",
        help="labelled texts as JSON Lines, or their folder (default: the held-out articles)",
    )
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=METHODS,
        default=DEFAULT_METHOD,
        help="default: %(default)s",
    )
    parser.add_argument("--threshold", type=float, metavar="P", help="the least confidence")
    command.add_kb(parser)
    command.add_json(parser)


def _sets(
    wiki: "wikisense.Wiki", arguments: Arguments
) -> Iterator[tuple[str, list["LabelledText"]]]:
    from wikisense.linking.evaluation.datasets import held_out_articles, read_labelled

    if not arguments.sets:
        yield "held-out", held_out_articles(wiki.store)
    for path in arguments.sets:
        yield str(path), read_labelled(path)


def _linking(arguments: Arguments) -> None:
    from wikisense.linking.evaluation import scoring

    wiki = wikisense.open(arguments.kb)
    settings = {"method": arguments.method, "threshold": arguments.threshold}
    records = []
    for name, texts in _sets(wiki, arguments):
        outcomes = scoring.outcomes_of(
            wiki.store, texts, functools.partial(wiki.disambiguate, **settings)
        )
        linked = wiki.link_many([text.text for text in texts], **settings)
        records.append(
            {"name": name, "method": arguments.method}
            | scoring.span_report(outcomes).to_dict()
            | scoring.ambiguity_report(wiki.store, outcomes).to_dict()
            | scoring.end_to_end_report(wiki.store, texts, linked).to_dict()
        )
    columns = (
        "name",
        "mentions",
        "accuracy",
        "known_accuracy",
        "ambiguous_accuracy",
        "calibration_error",
        "f1",
    )
    output.write_records(records, columns, as_json=arguments.json)


def _senses(arguments: Arguments) -> None:
    from wikisense.linking.evaluation.senses import common_nouns, evaluate_senses

    wiki = wikisense.open(arguments.kb)
    ours = functools.partial(
        wiki.disambiguate, method=arguments.method, threshold=arguments.threshold
    )
    commonest = functools.partial(wiki.disambiguate, method="prior")
    records = []
    for name, texts in _sets(wiki, arguments):
        report = evaluate_senses(
            wiki.store, texts if arguments.sets else common_nouns(texts), ours, commonest
        )
        records.append({"name": name, "method": arguments.method} | report.to_dict())
    columns = (
        "name",
        "words",
        "accuracy",
        "ambiguous",
        "ambiguous_accuracy",
        "commonest_accuracy",
        "error_cut",
    )
    output.write_records(records, columns, as_json=arguments.json)


TASKS = [
    Command("linking", "compare links with labelled mentions", _add_arguments, _linking),
    Command(
        "senses", "compare word senses with labels, and with the commonest", _add_arguments, _senses
    ),
]
