"""The commands `concepts` and `relate`."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError
from wikisense.relatedness.methods import DEFAULT_METHOD, METHODS

_PAIRS_AT_ONCE = 4096


def add_method(parser: Parser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, type=str.lower, help=f"default: {DEFAULT_METHOD}"
    )


def _add_concepts(parser: Parser) -> None:
    command.add_text(parser)
    command.add_count(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _concepts(arguments: Arguments) -> None:
    wiki = wikisense.open(arguments.kb)
    concepts = wiki.concepts(command.text_of(arguments), arguments.k)
    if not concepts:
        say("The knowledge base has no concept for any word of this text.")
    output.write_records(
        (c.to_dict() for c in concepts), ("title", "weight"), as_json=arguments.json
    )


def _add_relate(parser: Parser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="two words, phrases or texts")
    parser.add_argument("--pairs", metavar="FILE", help="a CSV or TSV file of pairs; - for a pipe")
    command.add_table_choices(parser, "the two columns, by name or number (default: the first two)")
    parser.add_argument("--explain", action="store_true", help="show what is behind the score")
    add_method(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _relate(arguments: Arguments) -> None:
    if len(arguments.texts) != (0 if arguments.pairs else 2):
        raise InputError("Give two texts, each in quotes, or else a file of pairs with --pairs.")
    wiki = wikisense.open(arguments.kb)
    if arguments.pairs:
        if arguments.explain and not arguments.json:
            raise InputError("With --pairs, --explain needs --json.")
        output.write_records(_scored(wiki, arguments), ("a", "b", "score"), as_json=arguments.json)
        return
    a, b = arguments.texts
    explanation = wiki.explain(a, b, method=arguments.method)
    if arguments.json:
        reasons = explanation.to_dict() if arguments.explain else {"unknown": explanation.unknown}
        output.write_json({"a": a, "b": b, "score": explanation.score, **reasons})
        return
    output.write(f"{explanation.score:.4f}")
    if explanation.unknown:
        say(f"Unknown to this knowledge base: {', '.join(explanation.unknown[:20])}")
    if explanation.note:
        say(explanation.note)
    if arguments.explain:
        output.write_records((c.to_dict() for c in explanation.concepts), ("title", "share"))


def _scored(wiki: "wikisense.Wiki", arguments: Arguments) -> Iterator[dict[str, Any]]:
    from wikisense.files.pairs import read_pairs

    path = None if arguments.pairs == "-" else Path(arguments.pairs)
    pairs = read_pairs(path, command.columns_of(arguments), arguments.header)
    while batch := list(itertools.islice(pairs, _PAIRS_AT_ONCE)):
        scores = wiki.relatedness_many([(p.a, p.b) for p in batch], method=arguments.method)
        for (line, a, b), score in zip(batch, scores.tolist(), strict=True):
            reasons = wiki.explain(a, b, arguments.method).to_dict() if arguments.explain else {}
            yield {"line": line, "a": a, "b": b, "score": score, **reasons}


COMMANDS = [
    Command("concepts", "list the articles that a text is about", _add_concepts, _concepts),
    Command("relate", "score how related two texts are", _add_relate, _relate),
]
