"""The commands `embed` and `classify`."""

from pathlib import Path

from wikisense.cli import command
from wikisense.cli.command import Arguments, Command, Parser
from wikisense.cli.linking import add_batch_options, add_inputs
from wikisense.errors import InputError


def _add_embed(parser: Parser) -> None:
    add_inputs(parser)
    command.add_encoder(parser)
    add_batch_options(parser)
    parser.set_defaults(aliases=None, spans=None)


def _embed(arguments: Arguments) -> None:
    from wikisense.batch.embedding import Embedding
    from wikisense.cli.batch import run_task

    # A table would round the numbers.
    arguments.json |= arguments.out is None
    run_task(Embedding(arguments.encoder), _with_workers(arguments))


def _add_classify(parser: Parser) -> None:
    labels = parser.add_mutually_exclusive_group(required=True)
    labels.add_argument("--labels", metavar="A,B", help="the labels: words or short descriptions")
    labels.add_argument(
        "--labels-file",
        type=Path,
        metavar="FILE",
        help="a table with the columns label and text: a row for each description or example",
    )
    command.add_count(parser, default=1)
    parser.add_argument("--threshold", type=float, default=0.0, help="the least score, from 0 to 1")
    _add_embed(parser)


def _classify(arguments: Arguments) -> None:
    from wikisense.batch.embedding import Classifying
    from wikisense.cli.batch import run_task

    if not 0 <= arguments.threshold <= 1:
        raise InputError(f"--threshold must be from 0 to 1, not {arguments.threshold}.")
    labels: tuple[tuple[str, tuple[str, ...]], ...]
    if arguments.labels_file is None:
        labels = tuple((name, ()) for name in _names(arguments.labels))
    else:
        labels = _read_labels(arguments.labels_file.expanduser(), arguments.out)
    task = Classifying(arguments.encoder, labels, arguments.k, arguments.threshold)
    run_task(task, _with_workers(arguments))


def _names(listed: str) -> list[str]:
    from wikisense.cli.inputs import is_path

    if "," not in listed and is_path(listed):
        raise InputError(f"{listed} looks like a file. Give a file of labels with --labels-file.")
    return list(dict.fromkeys(name.strip() for name in listed.split(",") if name.strip()))


def _read_labels(path: Path, out: str | None) -> tuple[tuple[str, tuple[str, ...]], ...]:
    from wikisense.batch.output import check_apart
    from wikisense.files.pairs import read_pairs

    if out not in (None, "-"):
        check_apart(Path(out).expanduser(), [path])
    labels: dict[str, list[str]] = {}
    for line, label, text in read_pairs(path, ["label", "text"], True):
        if not label.strip():
            raise InputError(f"{path}, line {line}: the label is empty.")
        labels.setdefault(label.strip(), []).append(text)
    if not labels:
        raise InputError(f"{path} has no labels below its header.")
    return tuple((label, tuple(texts)) for label, texts in labels.items())


def _with_workers(arguments: Arguments) -> Arguments:
    """An encoder's own threads use every core, so it runs in one process unless told otherwise."""
    if arguments.encoder and arguments.workers is None and arguments.scheduler is None:
        arguments.workers = 1
    return arguments


COMMANDS = [
    Command("embed", "turn texts into dense vectors", _add_embed, _embed),
    Command("classify", "sort texts into your own labels", _add_classify, _classify),
]
