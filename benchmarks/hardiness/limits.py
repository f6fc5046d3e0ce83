"""Tries limits just under, just past and as compressed bombs, with memory and time capped.

python -m benchmarks hardiness.limits [WORD...] [--most MB]

Words choose among the trials, and --most leaves out the limits above that size. Each runs in a
process of its own. Linux only.
"""

import argparse
import bz2
import gzip
import lzma
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import wikisense
from wikisense import limits
from wikisense.sample import SAMPLE_DUMP

ADDRESS_SPACE, CPU_SECONDS, BOMB = 8 << 30, 180, 50 << 30
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress, ".md": bytes}
PRELUDE = """
import sys, wikisense
from pathlib import Path
from wikisense.dumps import sql
from wikisense.files import conll, documents, lines, pairs, topics
from wikisense.markdown.vault import Vault
path, wiki = Path(sys.argv[1]), wikisense.open(sys.argv[2])
def text(): return "".join(lines.read_lines(path))
def count(records):
    for record in records:
        if isinstance(record, documents.BadRecord): raise wikisense.WikisenseError(record)
try: {}
except wikisense.WikisenseError as error: print(error, file=sys.stderr); sys.exit(3)
"""
EXTRACT = (
    "from wikisense.export.extracting import extract; "
    "sys.exit(3 * (extract([path], path.with_name('out.jsonl'), workers=1).articles < 2))"
)
# A call that goes past a limit is dropped, which counts as refused.
EXPAND = (
    "from wikisense.export.extracting import extract; "
    "extract([path], out := path.with_name('out.jsonl'), workers=1); "
    "sys.exit(3 * (b'leaf' not in out.read_bytes()))"
)
TEMPLATE = (
    b'<mediawiki><siteinfo><namespaces><namespace key="10">Template</namespace></namespaces>'
    b"</siteinfo><page><title>A</title><ns>0</ns><id>1</id><revision><text>A {{T}}.</text>"
    b"</revision></page><page><title>Template:T</title><ns>10</ns><id>2</id><revision><text>"
)
PAGE = b"<page><title>%b</title><ns>0</ns><id>1</id><revision><text>"
XML = b"<mediawiki>" + PAGE % b"A" + b"a</text></revision></page>" + PAGE % b"B"
XML_END = b"</text></revision></page></mediawiki>"
PROSE = b"Mercury sang with Queen in London. A lion is big.\n"
DOCUMENTS = "count(documents.read_documents(path))"


class Limit(NamedTuple):
    """`call` is given a file of `head`, `unit` many times, and `tail`."""

    name: str
    call: str
    head: bytes
    unit: bytes
    tail: bytes
    size: int  # of the units together, at the limit
    suffix: str = ".txt.gz"
    slack: int = 0  # how far to keep from it, where the head counts too
    bombs: tuple[str, ...] = ()


def stated() -> Iterator[Limit]:
    longest, markup = limits.TEXT_CHARACTERS, b"[[a|b]] {{nowrap|c}} ''d'' efgh\n"
    yield Limit("page", EXTRACT, XML, markup, XML_END, limits.PAGE_BYTES)
    yield Limit("parse", "wikisense.parse(text())", b"", markup, b"", limits.PAGE_BYTES)
    history = b"</text></revision><revision><text>".ljust(1024, b"a")
    size, bombs = limits.PAGE_XML_BYTES, (".gz", ".bz2", ".xz")
    yield Limit("history", EXTRACT, XML, history, XML_END, size, slack=16 << 20, bombs=bombs)
    call, head = (
        "count(sql.read_table(path, [], ['a']))",
        b"CREATE TABLE t (a blob);INSERT INTO t VALUES ('",
    )
    size = limits.SQL_STATEMENT_BYTES
    yield Limit("sql", call, head, b"a", b"');", size, slack=100, bombs=bombs)
    for call in (
        "wiki.concepts(text())",
        "wiki.relatedness(text(), 'lion')",
        "wiki.link(text())",
        "wiki.tag(text())",
        "wiki.lookup(text())",
        "wiki.search(text())",
        "wiki.index([dict(id=1, text=text())], path.with_name('index'))",
    ):
        yield Limit(f"text {call[5 : call.index('(')]}", call, b"", PROSE, b"", longest)
    gz = (".gz",)
    yield Limit("document", DOCUMENTS, b"", PROSE, b"", longest, bombs=(".gz", ".bz2"))
    yield Limit("cell", DOCUMENTS, b'id,text\n1,"', PROSE, b'"', longest, ".csv.gz", bombs=gz)
    call = "count(lines.read_lines(path))"
    yield Limit("line", call, b"", b"a", b"", 4 * longest, bombs=gz)
    call, size = "count(pairs.read_pairs(path))", limits.ROW_LINES - 1
    yield Limit("row lines", call, b'word1,word2\na,"', b"\n", b'b"', size, bombs=gz)
    yield Limit("separators", call, b"word1,word2\na,b", b",", b"", limits.ROW_SEPARATORS - 1)
    call, size = "topics.read_topics(path)", limits.WHOLE_FILE_LINES - 1
    yield Limit("whole lines", call, b"1\ta\n", b"\n", b"", size, bombs=gz)
    line, size = b"a".ljust(999) + b"\n", limits.WHOLE_FILE_CHARACTERS
    yield Limit("whole size", call, b"", line, b"", size, bombs=gz)
    yield Limit("sentence", "conll.read_conll(path)", b"", b"a B-X\n", b"", 60_000)
    size = limits.EXPANSION_BYTES
    yield Limit("expansion", EXPAND, TEMPLATE, b"leaf ", XML_END, size, slack=1000, bombs=gz)
    call, size = "Vault([(path, path.parent)])", 4 * limits.FRONT_MATTER_VALUES
    yield Limit("front matter", call, b"---\ntags:\n", b"- a\n", b"---\nA note.", size, ".md")
    call = "wiki.index([], path.with_name('index'), replace=True).sync(path)"
    head, tail = b'{"id": 1, "text": "A lion.", "note": "', b'"}\n'
    yield Limit("metadata", call, head, b"a", tail, 4 * longest, ".jsonl.gz", 100, gz)
    call, size = "wiki.ask(text())", limits.QUESTION_CHARACTERS
    yield Limit("question", call, b"", b"Why ", b"", size)


def write(path: Path, limit: Limit, size: int) -> None:
    """Streams may follow one another, so a huge file is quick to make."""
    pack, each = PACKERS[path.suffix], (16 << 20) // len(limit.unit)
    blocks, rest = divmod(size // len(limit.unit), each)
    with path.open("wb") as file:
        file.write(pack(limit.head + limit.unit * rest))
        file.writelines([pack(limit.unit * each)] * blocks if blocks else [])
        file.write(pack(limit.tail))


def capped() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))


def passes(limit: Limit, kind: str, path: Path, kb: Path) -> bool:
    command = [sys.executable, "-c", PRELUDE.format(limit.call), path, kb]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=capped) as process:
        message = process.stderr.read().decode().strip().rpartition("\n")[2]
        _, status, usage = os.wait4(process.pid, 0)
    outcome = {0: "read", 3: "refused"}.get(os.waitstatus_to_exitcode(status), "CRASHED")
    is_right = outcome == ("read" if kind == "under" else "refused")
    print(
        f"{limit.name:17}{kind:10}{outcome:8}{usage.ru_utime + usage.ru_stime:6.1f} CPU s "
        f"{usage.ru_maxrss >> 10:5} MB {'' if is_right else 'FAULT '}"
        f"{message.replace(str(path), 'F')[:90]}",
        flush=True,
    )
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", metavar="WORD")
    parser.add_argument("--most", type=float, default=float("inf"), metavar="MB")
    arguments, results = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as name:
        kb = Path(name, "kb")
        wikisense.build(SAMPLE_DUMP, kb)
        for limit in stated():
            is_chosen = not arguments.words or set(arguments.words) & set(limit.name.split())
            if not is_chosen or limit.size > arguments.most * limits.MEGABYTE:
                continue
            path = Path(name, f"input{limit.suffix}")
            trials = [
                ("under", path, limit.size - limit.slack),
                ("past", path, limit.size + limit.slack + len(limit.unit)),
                *((f"bomb{suffix}", path.with_suffix(suffix), BOMB) for suffix in limit.bombs),
            ]
            for kind, file, size in trials:
                write(file, limit, size)
                results.append(passes(limit, kind, file, kb))
    print(f"{len(results)} trials, {results.count(False)} faults")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
