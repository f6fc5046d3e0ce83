"""The command `evaluate relatedness`."""

import argparse
import contextlib
import functools
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import wikisense
from wikisense.cli import command, output, relatedness
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.errors import InputError
from wikisense.files.json_rows import json_text
from wikisense.relatedness.methods import Method

if TYPE_CHECKING:
    from wikisense.export.outputs import Output
    from wikisense.relatedness.evaluation.scoring import RatedPairs, RelatednessReport

_COLUMNS = (
    *("name", "method", "pairs", "coverage"),
    *("spearman", "spearman_95", "pearson", "pearson_95", "covered_spearman"),
)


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
    parser.add_argument("--scores", metavar="FILE", help="write each pair's score to a .jsonl file")
    relatedness.add_method(parser)
    command.add_encoder(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _relatedness(arguments: Arguments) -> None:
    from wikisense.relatedness.evaluation.scoring import read_ratings

    method = relatedness.method_of(arguments)
    sets = [
        read_ratings(
            path,
            columns=command.columns_of(arguments),
            header=arguments.header,
            documents=arguments.documents,
            group_by_first=arguments.group_by_first,
        )
        for path in arguments.sets
    ]
    inputs = [*(Path(ratings.name) for ratings in sets), *filter(None, [arguments.documents])]
    scores_file = _scores_file(arguments.scores, inputs) if arguments.scores else None
    wiki = command.wiki_of(arguments)
    reports = [_evaluated(wiki, method, ratings) for ratings in sets]
    if scores_file:
        _write_scores(scores_file, method, reports)
    info = wiki.info()
    conditions = {
        "method": method.name,
        "settings": method.settings,
        "encoder": arguments.encoder,
        "wikisense": wikisense.__version__,
        "kb": {"name": info.name, "built": info.built, "articles": info.articles},
    }
    summaries = [
        {**{key: value for key, value in vars(report).items() if key != "rows"}, **conditions}
        for report in reports
    ]
    # Scores on standard output must stay JSON Lines of one kind.
    with contextlib.redirect_stdout(sys.stderr if arguments.scores == "-" else sys.stdout):
        if arguments.json:
            output.write_records(summaries, (), as_json=True)
        else:
            output.write_records(map(_for_a_table, summaries), _COLUMNS)


def _evaluated(
    wiki: "wikisense.Wiki", method: Method, ratings: "RatedPairs"
) -> "RelatednessReport":
    from wikisense.relatedness.evaluation.scoring import evaluate_relatedness

    return evaluate_relatedness(
        ratings,
        functools.partial(wiki.relatedness_many, method=method),
        functools.partial(wiki.knows, method=method),
    )


def _for_a_table(summary: dict[str, Any]) -> dict[str, Any]:
    settings = [
        f"{key}={','.join(value) if isinstance(value, tuple) else value}"
        for key, value in summary["settings"].items()
    ]
    intervals = {
        f"{name}_95": interval and f"[{interval[0]:.3f}, {interval[1]:.3f}]"
        for name in ("spearman", "pearson")
        for interval in [summary[f"{name}_interval"]]
    }
    return {**summary, **intervals, "method": " ".join([summary["method"], *settings])}


def _scores_file(name: str, inputs: list[Path]) -> "Output":
    from wikisense.export.outputs import Output

    if name != "-" and Path(name).suffix.lower() != ".jsonl":
        raise InputError(f"The scores are written as JSON Lines. End {name!r} with .jsonl.")
    return Output.named(name, inputs)


def _write_scores(file: "Output", method: Method, reports: list["RelatednessReport"]) -> None:
    from wikisense._core.parallel.workers import Workers
    from wikisense._core.strings import Strings

    def lines_of(report: "RelatednessReport") -> Strings:
        common = {"set": report.name, "method": method.name, "settings": method.settings}
        return Strings.from_texts(json_text([vars(row) | common]) for row in report.rows)

    file.write_lines(lines_of, reports, Workers(), "")


TASKS = [
    Command("relatedness", "compare scores with people's ratings", _add_relatedness, _relatedness)
]
