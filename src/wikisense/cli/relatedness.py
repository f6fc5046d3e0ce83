"""The commands `relate`, `related` and `translate`."""

import argparse
import dataclasses
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import wikisense
from wikisense.cli import command, output
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.status import say
from wikisense.errors import InputError
from wikisense.relatedness.methods import DEFAULT_METHOD, METHODS, PAPER, Method, checked_method

_PAIRS_AT_ONCE = 4096


def add_method(parser: Parser) -> None:
    add = parser.add_argument_group("the measure").add_argument
    add(
        "--method",
        choices=METHODS,
        type=str.lower,
        metavar="NAME",
        help=f"{', '.join(METHODS)} (default: {DEFAULT_METHOD})",
    )
    add("--preset", choices=[PAPER], type=str.lower, help="the method's published settings")
    add("--depth", type=command.positive, metavar="N", help="category measures: levels to search")
    add("--teleport", metavar="FROM", help="walk: start from names, esa or both")
    add("--edges", type=_names, metavar="A,B", help="walk: any of content, infobox, category")
    add("--generality", type=float, metavar="K", help="walk: filter links by in-link counts")
    add("--min-words", type=int, metavar="N", help="walk: leave out smaller pages")
    add("--exact", action=argparse.BooleanOptionalAction, help="walk: run to convergence")


def method_of(arguments: Arguments) -> Method:
    """The measure that `add_method` asked for."""
    is_joined = arguments.method in (None, DEFAULT_METHOD) or getattr(arguments, "bridge", None)
    if arguments.encoder and (not is_joined or getattr(arguments, "combine", None)):
        raise InputError("Only the default method and --bridge use an --encoder.")
    names = [field.name for field in dataclasses.fields(Method)[1:]]
    return checked_method(
        Method(arguments.method or DEFAULT_METHOD, *(getattr(arguments, name) for name in names))
    )


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip().lower() for name in text.split(",") if name.strip())


def _add_text_and_count(parser: Parser) -> None:
    command.add_text(parser)
    command.add_count(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _related(arguments: Arguments) -> None:
    pages = wikisense.open(arguments.kb).related(command.text_of(arguments), arguments.k)
    if not pages:
        say("The knowledge base knows no word of this text, stop words aside.")
    fields = ("title", "score", "summary", "id", "url", "qid")
    records = ({field: getattr(page, field) for field in fields} for page in pages)
    output.write_records(records, fields[:3], as_json=arguments.json)


def _add_relate(parser: Parser) -> None:
    parser.add_argument("texts", nargs="*", metavar="TEXT", help="two words, phrases or texts")
    parser.add_argument("--pairs", metavar="FILE", help="a CSV or TSV file of pairs; - for a pipe")
    command.add_table_choices(parser, "the two columns, by name or number (default: the first two)")
    parser.add_argument("--explain", action="store_true", help="show what is behind the score")
    other = parser.add_mutually_exclusive_group()
    other.add_argument("--bridge", metavar="DIR", help="the second text is in this wiki's language")
    other.add_argument(
        "--combine", action="append", metavar="DIR", help="use this wiki's concepts as well"
    )
    add_method(parser)
    command.add_encoder(parser)
    command.add_kb(parser)
    command.add_json(parser)


class _Measure(NamedTuple):
    scores: Callable[[list[tuple[str, str]]], Any]
    explain: Callable[[str, str], "wikisense.Explanation"]


def _measure(arguments: Arguments) -> _Measure:
    method, wiki = method_of(arguments), command.wiki_of(arguments)
    if not arguments.bridge and not arguments.combine:
        return _Measure(
            functools.partial(wiki.relatedness_many, method=method),
            functools.partial(wiki.explain, method=method),
        )
    if arguments.method not in (None, "esa") or method.settings:
        raise InputError("--bridge and --combine compare by ESA, and take no other method.")
    joined = (
        wiki.bridge(wikisense.open(arguments.bridge))
        if arguments.bridge
        else wiki.combine(*map(wikisense.open, arguments.combine))
    )
    return _Measure(joined.relatedness_many, joined.explain)


def _relate(arguments: Arguments) -> None:
    if len(arguments.texts) != (0 if arguments.pairs else 2):
        raise InputError("Give two texts, each in quotes, or else a file of pairs with --pairs.")
    measure = _measure(arguments)
    if arguments.pairs:
        if arguments.explain and not arguments.json:
            raise InputError("With --pairs, --explain needs --json.")
        # A measure that this wiki cannot support is refused before the heading is written.
        measure.scores([])
        scored = _scored(measure, arguments)
        output.write_records(scored, ("a", "b", "score"), as_json=arguments.json)
        return
    a, b = arguments.texts
    explanation = measure.explain(a, b)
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
        _write_reasons(explanation)


def _write_reasons(explanation: "wikisense.Explanation") -> None:
    if explanation.parts:
        output.write()
        output.write_records(
            (p.to_dict() for p in explanation.parts), ("measure", "score", "share")
        )
    if explanation.concepts:
        output.write()
        output.write_records((c.to_dict() for c in explanation.concepts), ("title", "share"))
    if explanation.words:
        output.write()
        output.write_records((w.to_dict() for w in explanation.words), ("first", "second", "share"))
    if explanation.senses:
        output.write(f"\nSenses: {'; '.join(explanation.senses)}")
    if explanation.paths:
        output.write("\n" + "\n".join(" - ".join(path) for path in explanation.paths))


def _scored(measure: _Measure, arguments: Arguments) -> Iterator[dict[str, Any]]:
    from wikisense.files.lines import first_few
    from wikisense.files.pairs import read_pairs

    path = None if arguments.pairs == "-" else Path(arguments.pairs)
    pairs = read_pairs(path, command.columns_of(arguments), arguments.header)
    while batch := first_few(pairs, _PAIRS_AT_ONCE, iter):
        scores = measure.scores([(p.a, p.b) for p in batch])
        for (line, a, b), score in zip(batch, scores.tolist(), strict=True):
            reasons = measure.explain(a, b).to_dict() if arguments.explain else {}
            yield {"line": line, "a": a, "b": b, "score": score, **reasons}


def _add_translate(parser: Parser) -> None:
    parser.add_argument("--bridge", required=True, metavar="DIR", help="the other language's wiki")
    _add_text_and_count(parser)


def _translate(arguments: Arguments) -> None:
    bridge = wikisense.open(arguments.kb).bridge(wikisense.open(arguments.bridge))
    names = bridge.translations(command.text_of(arguments).strip(), arguments.k)
    if not names:
        say("No article of this name has a counterpart in the other language.")
    output.write_records(
        ({"translation": n} for n in names), ["translation"], as_json=arguments.json
    )


COMMANDS = [
    Command("relate", "score how related two texts are", _add_relate, _relate),
    Command("related", "list the articles nearest to a text", _add_text_and_count, _related),
    Command("translate", "name a term in another language", _add_translate, _translate),
]
