"""Fuzzes the readers with bounds checking on: no crash, hang, wrong value or quadratic time.

python -m benchmarks hardiness.fuzzing [TARGET...] [--seconds 60] [--cases N] [--first N] [--seed 0]

A case depends only on its target, seed and number, so `--first N --cases 1` runs one again.
"""

import argparse
import contextlib
import faulthandler
import functools
import gzip
import itertools
import logging
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import numpy as np

import wikisense
from wikisense.dumps import sql
from wikisense.dumps.xml_file import XmlFile, first_bytes
from wikisense.dumps.xml_pages import read_pages
from wikisense.files.conll import read_conll
from wikisense.files.documents import read_documents
from wikisense.files.pairs import read_pairs
from wikisense.files.topics import read_judgements, read_topics
from wikisense.linking.aliases.table import read_aliases
from wikisense.sample import SAMPLE_DUMP
from wikisense.wikitext.dialect import Dialect

DATA = os.environ.get("WIKISENSE_DATA")
REAL_DUMPS = ("formats/*.xml.bz2", "other-languages/*.bz2", "wiktionary/*.xml.bz2", "ltg*/*.bz2")
LANGUAGES = ("en", "en", "en", "de", "fr", "uk", "ar", "zh", "ja")
HANG_SECONDS = 300
# A repeat of this size takes milliseconds in linear time, and many seconds in quadratic time.
REPEAT_BYTES, SLOW_SECONDS = 200_000, 0.4


def pieces(text: str) -> list[bytes]:
    """White space parts them; ␣, ¶ and ␍ stand for a space, a line feed and a return."""
    return [word.translate(str.maketrans("␣¶␍→", " \n\r\t")).encode() for word in text.split()]


WIKITEXT = pieces(r"""
{{ }} {{{ }}} [[ ]] [ ] { } | || !! ! = == '' ''' ' * # : ; ( ) , . - -{ }- _ __ & % ␣ ¶ ¶¶ ␍ →
<ref> </ref> <ref/> <!-- --> <nowiki> </nowiki> <nowiki/> <math> </math> <gallery> </gallery> <ref␣
<table> </table> <tr> <td> </td> <th> <caption> <li> <br> <div> </div> <poem> <pre> </pre> <sup> < >
<imagemap> <includeonly> <noinclude> <onlyinclude> <source> <span␣a=" " \frac \sqrt \ ^ \left(
a B é ß İ 山 😀 و 1 99999999999999999999 1e9 &amp; &#x41; &#1114112; &#0; &nbsp; %C3 %A9 %00 thumb
__TOC__ #REDIRECT [http://a [// [[File:a| [[Category: [[de: [[: [[a| [[a]] [[a]]b [[#a]] [[/a/]]
{{Infobox| {{nowrap| {{convert|1| {{convert|1|to|2|km| {{main| {{x| {{x}} {{!}} {{=}} {{lang|fr|
{{#if: {{#ifeq: {{#switch: {{#tag: {{uc: {{lcfirst: {{ubl| {{quote| {{USS| {{PAGENAME}} {{USA}}
{{formatnum: {{birth␣date|1|2| {{frac| {{coord| {{subst: |1= |a= ¶{| ¶|} ¶|- ¶|+ ¶| ¶! ¶== ¶* ¶;
¶{|␣class=infobox¶ ¶␣ ¶---- zh-hans: A|
""")
BRACKETS = [
    (opening, closing)
    for closing, starts in {
        b"}}": b"{{",
        b"]]": b"[[",
        b"\n|}": b"\n{|",
        b"]": b"[h",
        b"}-": b"-{",
    }.items()
    for opening in WIKITEXT
    if opening.startswith(starts)
] + [(b"<%b>" % t, b"</%b>" % t) for t in b"ref math gallery table td poem sup nowiki".split()]
XML = pieces(r"""
< > </ /> <page> </page> <revision> </revision> <text> </text> <text/> <title> </title> <ns> </ns>
<id> </id> <redirect␣title=" <redirect/> title= " ' <![CDATA[ ]]> <!-- --> <? ?> <!DOCTYPE & ; &#
&#x &amp; &#x10FFFF; &#xD800; &#0000000065; <mediawiki> </mediawiki> <a:b> : ␣ ¶ ␍ é 😀 - 9999999999
<model>css</model> <timestamp> <![CDATA[<&]]> <!--a--> <?a?> <siteinfo> <namespace␣key="
""")
SQL = pieces(r"""
( ) , ; ' " ` \ \\ \' '' ),( ); NULL 0x x' _binary - 1 1e9 9223372036854775808 ␣ ¶ ␍ -- # /* */ é
INSERT␣INTO␣`t`␣VALUES INSERT␣INTO␣t␣VALUES(1,'a',2); INSERT␣ IGNORE␣ CREATE␣TABLE␣t( SET␣ SET␣a;
REPLACE␣INTO␣t(a,b,c)VALUES(1,'a',2); (1,'a',2), LOCK␣TABLES
""")
FILES = pieces(r"""
, ; → | " "" ' ␣ ¶ ␍ ␍¶ # sep= id text name title word1 word2 query 1 0,5 - = { } [ ] : "id": null
"text":"a" \ud800 1e999 <DOC> </DOC> <DOCNO> <top> <num> <title> < > B-PER O -DOCSTART- é ² ﻿
""")
USERS_FILES = {
    "a.csv": b'id,text,name,title\n1,"a, b",c,d\n2,"e\nf",g,h\n',
    "a.tsv": b"query\tdocument\tscore\n1\ta\t1\n2\tb\t0\n",
    "a.jsonl": b'{"id": 1, "text": "a", "name": "b", "title": "c"}\n{"id": 2, "text": "d"}\n',
    "a.trec": b"<DOC>\n<DOCNO>1</DOCNO>\n<TEXT>a</TEXT>\n</DOC>\n",
    "a.txt": b"<top>\n<num> 1\n<title> a\n</top>\n",
    "a.conll": b"Ada B-PER\nwrote O\n\nIt O\n",
}
SQL_HEAD = b"CREATE TABLE t (a int, b blob, c int);\nINSERT INTO `t` VALUES "
XML_HEAD = b"<mediawiki><page><title>A</title><ns>0</ns><id>1</id><revision><text>"
XML_TAIL = b"</text></revision></page></mediawiki>"


def mutated(chance: Random, data: bytes, tokens: Sequence[bytes]) -> bytes:
    for _ in range(chance.choice((1, 1, 2, 4, 16))):
        at, other = (chance.randint(0, len(data)) for _ in range(2))
        length = chance.choice((0, 0, 1, 3, 40, len(data)))
        choices = (b"", chance.randbytes(1), data[other : other + 60], *chance.choices(tokens, k=4))
        data = data[:at] + chance.choice(choices) + data[at + length :]
    return data


def grown(chance: Random, depth: int) -> bytes:
    """Wikitext whose brackets mostly match."""
    parts = chance.choices(WIKITEXT, k=chance.randint(0, 4))
    for _ in range(chance.randint(0, 2) if depth else 0):
        opening, closing = chance.choice(BRACKETS)
        parts.insert(chance.randint(0, len(parts)), opening + grown(chance, depth - 1) + closing)
    return b"".join(parts)


def repeated(chance: Random, tokens: Sequence[bytes]) -> bytes:
    """Something, one run, something, and perhaps another run."""
    before, run, between, other = (
        b"".join(chance.choices(tokens, k=chance.randint(fewest, 3))) for fewest in (0, 1, 0, 0)
    )
    times = REPEAT_BYTES // len(run + other)
    return before + run * times + between + other * times


@functools.cache
def real_dumps() -> list[bytes]:
    found = (sorted(Path(DATA, "wiki").glob(pattern)) for pattern in REAL_DUMPS) if DATA else ()
    starts = [first_bytes(path) for path in itertools.chain([SAMPLE_DUMP], *found)]
    return [s[: s.rindex(b"</page>")] + b"</page></mediawiki>" for s in starts if b"</page>" in s]


@functools.cache
def real_pages() -> list[bytes]:
    roots = map(ElementTree.fromstring, real_dumps())
    return [e.text.encode() for root in roots for e in root.iterfind(".//{*}text") if e.text]


def check_wikitext(chance: Random, data: bytes) -> None:
    page = wikisense.parse(data.decode(errors="ignore"), chance.choice(LANGUAGES))
    for link in page.links:
        assert link.kind != "content" or page.text[link.start : link.end] == link.anchor != ""
    assert all(page.text.startswith(s.title, s.start) for s in page.sections)
    assert all(0 <= s.start <= s.end <= len(page.text) for s in page.sections)


def wikitext(chance: Random, _: Path) -> None:
    if chance.random() < 0.5:
        check_wikitext(chance, grown(chance, 5))
    else:
        page = chance.choice(real_pages())
        at = chance.randint(0, len(page)) * chance.randint(0, 1)
        check_wikitext(chance, mutated(chance, page[at : at + 4000], WIKITEXT))


def read_xml(path: Path, data: bytes, size: int) -> list[str]:
    path.write_bytes(data)
    chunks = XmlFile.of(path, first_bytes(path)).chunks(size)
    return [text for c in chunks for text in read_pages(c, dialect(), [0]).texts.texts()]


@functools.cache
def dialect() -> Dialect:
    return Dialect("en")


def xml(chance: Random, folder: Path) -> None:
    path, size = folder / "dump.xml", chance.choice((64, 1000, 1 << 20))
    if chance.random() < 0.5:
        dump = chance.choice(real_dumps())
        end = dump.find(b"</page>", chance.randint(0, 8000))
        read_xml(path, mutated(chance, dump[:end] + b"</page></mediawiki>", XML), size)
        return
    data = XML_HEAD + b"".join(chance.choices(XML, k=chance.randint(0, 4))) + XML_TAIL
    try:
        element = ElementTree.fromstring(data).find(".//text")
    except ElementTree.ParseError:
        read_xml(path, data, size)
        return
    # What a general parser reads as one text, we must read, and as the same text.
    if not len(element) and data.count(b"<text") == 1:
        try:
            assert read_xml(path, data, 1 << 20) == [element.text or ""], data
        except wikisense.WikisenseError as error:
            raise AssertionError(data) from error


def read_sql(path: Path, data: bytes) -> list[tuple[int, bytes]]:
    path.write_bytes(data)
    first, second, *_ = [*sql.table_columns(path), "a", "b"]
    batches = sql.read_table(path, [first], [second])
    return [row for b in batches for row in zip(b[first].tolist(), b[second].raws(), strict=True)]


@functools.cache
def real_tables() -> list[bytes]:
    paths = sorted(Path(DATA, "wiki").glob("formats/*.sql.gz")) if DATA else ()
    return [gzip.decompress(path.read_bytes()) for path in paths]


def tables(chance: Random, folder: Path) -> None:
    rows = [
        (chance.randint(-(2**63) + 1, 2**63 - 1), b"".join(chance.choices(SQL, k=n % 4)))
        for n in range(chance.randint(1, 6))
    ]
    escaped = ((n, text.replace(b"\\", b"\\\\").replace(b"'", b"\\'")) for n, text in rows)
    data = SQL_HEAD + b",".join(b"(%d,'%b',NULL)" % row for row in escaped) + b";\n"
    assert read_sql(folder / "t.sql", data) == rows, data
    read_sql(folder / "t.sql", mutated(chance, chance.choice([data, data, *real_tables()]), SQL))


def read_file(chance: Random, path: Path, data: bytes) -> None:
    path.write_bytes(data)
    readers = read_documents, read_pairs, read_topics, read_judgements, read_conll, read_aliases
    list(chance.choice(readers)(path))


def files(chance: Random, folder: Path) -> None:
    name, data = chance.choice(list(USERS_FILES.items()))
    read_file(chance, folder / name, mutated(chance, data, FILES))


def wikitext_repeats(chance: Random, _: Path) -> None:
    data = repeated(chance, WIKITEXT)
    if chance.random() < 0.3:
        opening, closing = chance.choice(BRACKETS)
        depth = chance.choice((1, 1, 20, 99))
        data = opening * depth + data + closing * depth
    check_wikitext(chance, data)


def xml_repeats(chance: Random, folder: Path) -> None:
    whole = XML_HEAD + XML_TAIL
    at = chance.choice((0, len(b"<mediawiki>"), len(XML_HEAD), len(whole) - 12, len(whole)))
    read_xml(folder / "dump.xml", whole[:at] + repeated(chance, XML) + whole[at:], 1 << 20)


def table_repeats(chance: Random, folder: Path) -> None:
    whole = SQL_HEAD + b"(1,'a',2);"
    at = chance.choice((0, 16, 39, 46, len(SQL_HEAD), len(whole) - 6, len(whole)))
    read_sql(folder / "t.sql", whole[:at] + repeated(chance, SQL) + whole[at:])


def file_repeats(chance: Random, folder: Path) -> None:
    name, data = chance.choice(list(USERS_FILES.items()))
    at = chance.randint(0, len(data))
    read_file(chance, folder / name, data[:at] + repeated(chance, FILES) + data[at:])


Target = Callable[[Random, Path], None]
TARGETS: dict[str, Target] = {
    "wikitext": wikitext,
    "xml": xml,
    "sql": tables,
    "files": files,
    "wikitext-repeats": wikitext_repeats,
    "xml-repeats": xml_repeats,
    "sql-repeats": table_repeats,
    "files-repeats": file_repeats,
}


def timed(target: Target, key: str, folder: Path) -> tuple[float, bool]:
    """The CPU seconds of one case, and whether it was refused."""
    faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
    started, refused = time.process_time(), True
    with contextlib.suppress(wikisense.WikisenseError):
        target(Random(key), folder)
        refused = False
    return time.process_time() - started, refused


def fuzz(name: str, arguments: argparse.Namespace, folder: Path) -> int:
    target, seconds, refusals, faults = TARGETS[name], [], 0, 0
    numbers, spent = itertools.islice(itertools.count(arguments.first), arguments.cases), 0.0
    for number in numbers:
        key, started = f"{name} {arguments.seed} {number}", time.process_time()
        try:
            took, refused = timed(target, key, folder)
            # The first run may have compiled a kernel.
            took = timed(target, key, folder)[0] if took > SLOW_SECONDS else took
            assert took < arguments.slow, f"it took {took:.1f} s"
            seconds.append(took)
            refusals += refused
        except Exception:
            faults += 1
            print(f"{name}, case {number}: {traceback.format_exc(-2)[-600:]}", flush=True)
        if (spent := spent + time.process_time() - started) > arguments.seconds or faults == 10:
            break
    print(
        f"{name:17}{len(seconds) + faults:10,} cases {refusals:9,} refused {faults:3} faults "
        f"{spent:5.0f} CPU s, slowest {np.max(seconds, initial=0):.2f} s",
        flush=True,
    )
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time for each target")
    parser.add_argument("--slow", type=float, default=2, help="a case's most CPU seconds")
    parser.add_argument("--cases", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
    faulthandler.enable()
    logging.disable()
    with tempfile.TemporaryDirectory() as folder:
        faults = [fuzz(name, arguments, Path(folder)) for name in arguments.targets or TARGETS]
    sys.exit(any(faults))


if __name__ == "__main__":
    main()
