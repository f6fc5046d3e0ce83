"""The command `corefer`."""

import argparse
from pathlib import Path

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError


def add_knowledge(parser: Parser) -> None:
    parser.add_argument(
        "--wikipedia",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="use what articles say of the names (default: yes)",
    )
    parser.add_argument("--wordnet", type=Path, metavar="DIR", help="use WordNet's files there")
    parser.add_argument("--model", type=Path, metavar="FILE", help="weights from `corefer --train`")
    command.add_kb(parser)
    command.add_json(parser)


def _add_corefer(parser: Parser) -> None:
    command.add_text(parser)
    parser.add_argument(
        "--train",
        nargs="+",
        type=Path,
        metavar="CONLL",
        help="fit a model to these CoNLL-2012 or CoNLL-U files, and write it to --out",
    )
    parser.add_argument("-o", "--out", type=Path, metavar="FILE", help="the model to write")
    add_knowledge(parser)


def _corefer(arguments: Arguments) -> None:
    if arguments.train or arguments.out:
        _train(arguments)
        return
    wiki, text = wikisense.open(arguments.kb), command.text_of(arguments)
    clusters = wiki.corefer(
        text, wikipedia=arguments.wikipedia, wordnet=arguments.wordnet, model=arguments.model
    )
    mentions = [
        [{"start": start, "end": end, "text": text[start:end]} for start, end in cluster]
        for cluster in clusters
    ]
    if arguments.json:
        for number, cluster in enumerate(mentions, 1):
            output.write_json({"cluster": number, "mentions": cluster})
        return
    rows = (
        {"cluster": n} | mention for n, cluster in enumerate(mentions, 1) for mention in cluster
    )
    output.write_records(rows, ("cluster", "start", "end", "text"))


def _train(arguments: Arguments) -> None:
    if not (arguments.train and arguments.out):
        raise InputError("--train and --out go together: the files to learn from, and the model.")
    if arguments.text or arguments.file or arguments.model:
        raise InputError("--train takes no text, --file or --model. Train first, then resolve.")
    trained = wikisense.train_coreference(
        wikisense.open(arguments.kb),
        arguments.train,
        arguments.out,
        wikipedia=arguments.wikipedia,
        wordnet=arguments.wordnet,
    )
    if arguments.json:
        output.write_json(trained.to_dict())
    say(
        f"Wrote {arguments.out}, from {trained.pairs:,} pairs in {trained.documents:,} documents. "
        f"The resolver finds {trained.found:,} of their {trained.mentions:,} mentions."
    )


COMMANDS = [
    Command("corefer", "find the words that refer to one thing (English)", _add_corefer, _corefer)
]
