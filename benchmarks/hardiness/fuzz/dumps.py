"""Wikitext, and the XML and SQL of a dump."""

import functools
import gzip
import itertools
import os
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import wikisense
from benchmarks.hardiness.fuzz.mutating import mutated, pieces, repeated
from wikisense.dumps import sql
from wikisense.dumps.xml_file import XmlFile, first_bytes
from wikisense.dumps.xml_pages import read_pages
from wikisense.sample import SAMPLE_DUMP
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import ParsedText

DATA = os.environ.get("WIKISENSE_DATA")
REAL_DUMPS = ("formats/*.xml.bz2", "other-languages/*.bz2", "wiktionary/*.xml.bz2", "ltg*/*.bz2")
LANGUAGES = ("en", "en", "en", "de", "fr", "uk", "ar", "zh", "ja")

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
SQL_HEAD = b"CREATE TABLE t (a int, b blob, c int);\nINSERT INTO `t` VALUES "
XML_HEAD = b"<mediawiki><page><title>A</title><ns>0</ns><id>1</id><revision><text>"
XML_TAIL = b"</text></revision></page></mediawiki>"


def grown(chance: Random, depth: int) -> bytes:
    """Wikitext whose brackets mostly match."""
    parts = chance.choices(WIKITEXT, k=chance.randint(0, 4))
    for _ in range(chance.randint(0, 2) if depth else 0):
        opening, closing = chance.choice(BRACKETS)
        parts.insert(chance.randint(0, len(parts)), opening + grown(chance, depth - 1) + closing)
    return b"".join(parts)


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
    check_page(wikisense.parse(data.decode(errors="ignore"), chance.choice(LANGUAGES)))


def check_page(page: ParsedText) -> None:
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
