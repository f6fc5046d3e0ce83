"""The command `evaluate retrieval`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wikisense.cli import command, output, search
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.errors import InputError
from wikisense.search.methods import FUSED, method_parts

if TYPE_CHECKING:
    from wikisense.search.evaluation import Judged

_COLUMNS = (
    *("name", "method", "queries", "map", "ndcg_10", "p_10", "mrr", "recall_100"),
    *("gain", "p_value"),
)


def _add_retrieval(parser: Parser) -> None:
    add = parser.add_argument
    add("sets", nargs="*", type=Path, metavar="SET", help="a folder in BEIR's layout")
    add("--index", metavar="DIR", help="use this index, rather than index each set's documents")
    add("--qrels", type=Path, metavar="FILE", help="judgements, in place of the set's")
    add("--split", default="test", help="which of a set's judgements (default: test)")
    add(
        "--method",
        "--methods",
        action="append",
        metavar="A,B",
        help="the first is the baseline (default: bm25,fused)",
    )
    search.add_choices(parser)
    command.add_kb(parser)
    command.add_json(parser)


def _retrieval(arguments: Arguments) -> None:
    methods = ",".join(arguments.method or ["bm25", FUSED]).split(",")
    methods = ["+".join(method_parts(method)) for method in methods]
    if not arguments.sets and not (arguments.index and arguments.topics and arguments.qrels):
        raise InputError("Give a folder in BEIR's layout, or else --index, --topics and --qrels.")
    sets = [(folder, _judged(folder, arguments)) for folder in arguments.sets or [Path()]]
    output.write_records(list(_reports(sets, methods, arguments)), _COLUMNS, as_json=arguments.json)


def _judged(folder: Path, arguments: Arguments) -> "Judged":
    from wikisense.search.evaluation import Judged, qrels_in

    name = (folder if arguments.sets else Path(arguments.index)).resolve().name
    topics = Path(arguments.topics or folder / "queries.jsonl")
    return Judged.read(
        name, topics, arguments.qrels or qrels_in(folder, arguments.split), arguments.fields
    )


def _reports(
    sets: list[tuple[Path, "Judged"]], methods: list[str], arguments: Arguments
) -> Iterator[dict[str, Any]]:
    import tempfile

    from wikisense.files.document_files import beir_corpus
    from wikisense.search.evaluation import evaluate_retrieval
    from wikisense.search.index import index_files

    wiki = search.open_wiki(arguments)
    choices = search.choices_of(arguments, wiki)
    for folder, judged in sets:
        with contextlib.ExitStack() as stack:
            if arguments.index:
                index = wiki.open_index(arguments.index)
            elif corpus := beir_corpus(folder):
                scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
                index, _ = index_files(wiki, [corpus], stack.enter_context(scratch))
            else:
                raise InputError(f"{folder} has no corpus.jsonl. Name an --index of its documents.")
            yield from (r.to_dict() for r in evaluate_retrieval(index, judged, methods, **choices))


TASKS = [Command("retrieval", "score search methods on judged queries", _add_retrieval, _retrieval)]
