"""The commands `evaluate types` and `evaluate ner`."""

from pathlib import Path
from typing import TYPE_CHECKING

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.ner import add_type_method
from wikisense.cli.status import say

if TYPE_CHECKING:
    from wikisense.files.conll import Span

_SCORES = ("label", "count", "precision", "recall", "f1")


def _add_types(parser: Parser) -> None:
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET", help="titles and labels")
    add_type_method(parser)
    command.add_table_choices(parser, "the title and label columns")
    command.add_kb(parser)
    command.add_json(parser)


def _types(arguments: Arguments) -> None:
    from wikisense.ner.entity_types.evaluation import evaluate_types, read_types
    from wikisense.store.types import labels_of

    store, records = wikisense.open(arguments.kb).store, []
    for path in arguments.sets:
        typed = read_types(path, labels_of(store), command.columns_of(arguments), arguments.header)
        report = evaluate_types(store, typed, arguments.method)
        for pages, scores in (("articles", report.articles), ("outside", report.outside)):
            for score in scores:
                accuracy = {"accuracy": score.f1 if score.label == "all" else None}
                records.append({"name": str(path), "pages": pages} | score.to_dict() | accuracy)
        if report.missing:
            say(f"{path}: {report.missing:,} of {len(typed):,} titles have no page.")
        if report.not_held_out:
            say(f"{path}: {report.not_held_out:,} of its articles were not held out of the build.")
    output.write_records(records, ("name", "pages", *_SCORES, "accuracy"), as_json=arguments.json)


def _add_ner(parser: Parser) -> None:
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET", help="a CoNLL file")
    parser.add_argument(
        "--by-sentence", action="store_true", help="tag each sentence apart from its document"
    )
    command.add_kb(parser)
    command.add_json(parser)


def _ner(arguments: Arguments) -> None:
    from wikisense.files.conll import read_conll
    from wikisense.ner.tagger.evaluation import evaluate_ner

    wiki, records = wikisense.open(arguments.kb), []

    def tag(texts: list[str]) -> list[list["Span"]]:
        return [[(e.start, e.end, e.label) for e in found] for found in wiki.tag_many(texts)]

    labels = wiki.store.part("tagger").facts["labels"]
    for path in arguments.sets:
        scores = evaluate_ner(read_conll(path, labels), tag, not arguments.by_sentence)
        records += [{"name": str(path)} | score.to_dict() for score in scores]
    output.write_records(records, ("name", *_SCORES), as_json=arguments.json)


TASKS = [
    Command("types", "compare the types of pages with labelled titles", _add_types, _types),
    Command("ner", "compare the tagger with tagged sentences", _add_ner, _ner),
]
