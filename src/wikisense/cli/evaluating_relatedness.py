"""The command `evaluate relatedness`."""

import argparse
import dataclasses
import functools
from pathlib import Path
from typing import Any

import wikisense
from wikisense.cli import command, output, relating
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.relatedness.methods import DEFAULT_METHOD


def _add_relatedness(parser: Parser) -> None:
    parser.add_argument(
        "sets", nargs="+", type=Path, metavar="SET", help="a table of rated pairs, or its folder"
    )
    command.add_table_choices(parser, "the two texts and the rating, by name or number")
    parser.add_argument(
        "--documents", type=Path, metavar="FILE", help="the pairs are line numbers, from 0, of this"
    )
    parser.add_argument(
        "--group-by-first",
        action=argparse.BooleanOptionalAction,
        help="correlate within each first text, and average (default: if there is a rank column)",
    )
    relating.add_method(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _relatedness(arguments: Arguments) -> None:
    wiki = wikisense.open(arguments.kb)
    reports = [_relatedness_report(wiki, path, arguments) for path in arguments.sets]
    columns = ("name", "method", "pairs", "coverage", "spearman", "pearson", "covered_spearman")
    output.write_records(reports, columns, as_json=arguments.json)


def _relatedness_report(wiki: "wikisense.Wiki", path: Path, arguments: Arguments) -> dict[str, Any]:
    from wikisense.evaluation.relatedness import evaluate_relatedness, read_ratings

    ratings = read_ratings(
        path,
        columns=command.columns_of(arguments),
        header=arguments.header,
        documents=arguments.documents,
        group_by_first=arguments.group_by_first,
    )
    method = arguments.method or DEFAULT_METHOD
    report = evaluate_relatedness(
        ratings,
        functools.partial(wiki.relatedness_many, method=method),
        functools.partial(wiki.knows, method=method),
    )
    return {"method": method, **dataclasses.asdict(dataclasses.replace(report, rows=()))}


TASKS = [
    Command("relatedness", "compare scores with people's ratings", _add_relatedness, _relatedness)
]
