"""What `link`, `entities` and `tag` do with their arguments: what they read, and where rows go."""

import contextlib
import itertools
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from wikisense._core.progress import silent
from wikisense.batch.linking import SPANS, Linking, parse_spans
from wikisense.batch.running import Job, Linked, Tally, link_records
from wikisense.batch.task import Task
from wikisense.cli import output
from wikisense.cli.command import Arguments, wiki_of
from wikisense.cli.inputs import check_piped_output, check_standard_output, text_or_sources
from wikisense.cli.status import say, showing_progress
from wikisense.errors import InputError
from wikisense.export.row_formats import Format
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_files import list_files
from wikisense.files.documents import BadRecord, Document, read_files
from wikisense.files.lines import read_text, source_name
from wikisense.version import VERSION


def link(arguments: Arguments) -> None:
    if arguments.spans is not None and arguments.names_only:
        raise InputError("--names-only chooses among the mentions found, so not among --spans.")
    per_entity = arguments.per == "entity"
    asked = arguments.method, arguments.threshold, arguments.names_only
    types = tuple(arguments.types or ())
    task = Linking(*asked, per_entity, types, arguments.all_concepts, arguments.within)
    run_task(task, arguments)


def run_task(task: Task, arguments: Arguments) -> None:
    out = None if arguments.out in (None, "-") else Path(arguments.out).expanduser()
    text, sources = _inputs(arguments, out)
    if arguments.resume and not out:
        raise InputError("--resume goes on with a file. Name it with --out.")
    format = _format(arguments, out, task.columns if text is not None else ("id", *task.columns))
    if out:
        from wikisense.batch.output import check_apart

        named = [*sources, arguments.aliases or "-"]
        check_apart(out, [Path(name).expanduser() for name in named if name != "-"])
        if "-" in sources:
            check_piped_output(out, set(task.shown) & set(task.columns))
    else:
        check_standard_output(sources)
    wiki = wiki_of(arguments)
    job = Job(wiki.with_aliases(arguments.aliases) if arguments.aliases else wiki, task, format)
    if text is not None:
        _link_text(job, text, arguments.spans, out)
        return
    tally = _link_documents(job, sources, out, arguments)
    if out or tally.records != 1:
        documents = tally.records - tally.bad
        say(f"Wrote {tally.rows:,} rows for {documents:,} documents to {out or 'standard output'}.")
    if tally.bad:
        raise InputError(f"{tally.bad:,} of {tally.records:,} records were bad, and have no rows.")


def _inputs(arguments: Arguments, out: Path | None) -> tuple[str | None, list[str]]:
    """Either one text, or the sources of documents."""
    words, text, sources = arguments.inputs, arguments.text, arguments.file or []
    if bool(words) + (text is not None) + bool(sources) > 1:
        raise InputError("Give either a text or files, not both.")
    if words:
        given = text_or_sources(words, out)
        text, sources = (given, []) if isinstance(given, str) else (None, given)
    if text is not None:
        return text, []
    if not sources and sys.stdin.isatty():
        raise InputError("Give a text, files, or a pipe.")
    sources = sources or ["-"]
    if arguments.spans is None:
        return None, sources
    first, *others = list_files(sources, arguments.format)
    if others or first.format not in ("text", None):
        raise InputError(f"--spans is for one text. Give each record a field called {SPANS!r}.")
    return read_text(first.path), sources


def _format(arguments: Arguments, out: Path | None, columns: tuple[str, ...]) -> Format | None:
    """None stands for a table to be read."""
    if out is None:
        return Format("jsonl", columns) if arguments.json or arguments.out else None
    format = Format.of(out, columns)
    if arguments.json and format.kind != "jsonl":
        raise InputError(f"--json asks for JSON Lines, but {out} would be {format.kind}.")
    return format


def _link_text(job: Job, text: str, spans: str | None, out: Path | None) -> None:
    rows = job.task.rows_of_text(job.wiki, text, None if spans is None else parse_spans(spans))
    if job.format is None:
        output.write_records(rows, job.task.shown)
    elif out is None:
        sys.stdout.buffer.write(job.format.encode(rows))
    else:
        from wikisense.batch.output import BatchFile

        file = BatchFile(out, job.format, {})
        with file.writing(resume=False):
            file.append(job.format.encode(rows), Tally(records=1, rows=len(rows)))
        say(f"Wrote {len(rows):,} rows for one text to {out}.")


def _link_documents(job: Job, sources: list[str], out: Path | None, arguments: Arguments) -> Tally:
    files = list_files(sources, arguments.format)
    wanted = WantedColumns(
        arguments.id_column, arguments.text_column, extra=(SPANS,), header=arguments.header
    )
    # Bars and rows on one terminal would garble each other.
    is_quiet = out is None and sys.stdout.isatty()
    with contextlib.nullcontext(silent) if is_quiet else showing_progress() as progress:
        records = read_files(files, wanted, progress)
        if out is None or job.format is None:
            return _print(job, records, arguments)
        from wikisense.batch.output import BatchFile
        from wikisense.linking.aliases.kept import kept_aliases

        if out.exists():
            records = _unless_empty(records, out)
        given_aliases = arguments.aliases and arguments.aliases.read_bytes()
        facts = {
            "the input": [(file.name, file.size, file.size and file.modified) for file in files],
            "the options": (job.task, wanted, arguments.format),
            "the aliases": (given_aliases, kept_aliases(job.wiki.store)),
            "the knowledge base": job.wiki.store.manifest["parts"],
            "the version of wikisense": VERSION,
        }
        file = BatchFile(out, job.format, facts)
        with file.writing(arguments.resume):
            if done := file.tally.records:
                say(f"Going on after {done:,} records, of which {file.tally.bad:,} were bad.")
            file.pass_finished(records)
            with contextlib.closing(
                link_records(job, records, file.tally, arguments.workers, arguments.scheduler)
            ) as run:
                for linked in _reported(run):
                    file.append(linked.content, linked.tally)
        return file.tally


def _unless_empty(
    records: Iterator[Document | BadRecord], out: Path
) -> Iterator[Document | BadRecord]:
    """A pipe whose first command failed gives nothing, which must not replace earlier rows."""
    first = list(itertools.islice(records, 2))
    only = first[0] if len(first) == 1 else None
    if isinstance(only, Document) and only.id == source_name(None) and not only.text.strip():
        raise InputError(f"Standard input is empty, so {out} was left as it is.")
    return itertools.chain(first, records)


def _print(job: Job, records: Iterable[Document | BadRecord], arguments: Arguments) -> Tally:
    tally, columns = Tally(), ("id", *job.task.shown)

    def parts(run: Iterator[Linked]) -> Iterator[Linked]:
        nonlocal tally
        for linked in _reported(run):
            tally = linked.tally
            yield linked
            sys.stdout.flush()

    run = link_records(job, records, tally, arguments.workers, arguments.scheduler)
    with contextlib.closing(run):
        if job.format:
            sys.stdout.buffer.writelines(linked.content for linked in parts(run))
        elif sys.stdout.isatty():
            # A table is held whole to be laid out, so each chunk has its own.
            for linked in parts(run):
                output.write_records(linked.rows, columns)
        else:
            output.write_records((row for linked in parts(run) for row in linked.rows), columns)
    return tally


def _reported(run: Iterator[Linked]) -> Iterator[Linked]:
    for linked in run:
        for record in linked.bad:
            say(str(record))
        yield linked
