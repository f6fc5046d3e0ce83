"""A wiki's own templates, which call one another."""

from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from benchmarks.hardiness.fuzz.dumps import WIKITEXT, check_page, grown
from benchmarks.hardiness.fuzz.mutating import mutated, pieces, repeated
from wikisense._core.parallel.workers import Workers
from wikisense._core.progress import silent
from wikisense._core.strings import Strings
from wikisense.dumps.passes import DumpPasses
from wikisense.dumps.scanning import PageScanner
from wikisense.dumps.sources import find_sources
from wikisense.dumps.templates import read_templates
from wikisense.wikitext.parsed import decode_page
from wikisense.wikitext.scanner import scan_and_count

CALLS = pieces(r"""
{{ }} }} }} {{{ }}} | | = {{A}} {{B| {{C|a= {{:Page}} {{/a}} {{{1}}} {{{1| {{{a|}}} {{{{{1}}}}} a 0
{{#expr: {{#ifexpr: {{#if: {{#ifeq: {{#switch: #default= {{#iferror: {{#ifexist: {{#titleparts: -1
{{#time: {{#invoke: {{#tag:ref| {{padleft: {{padright: {{plural: {{urlencode: {{fullurl: {{ns: é ␣
{{formatnum: {{ucfirst: {{safesubst: {{#len: {{#sub: {{#replace: {{#pos: {{#explode: {{Infobox| ¶
<noinclude> </noinclude> <includeonly> <onlyinclude> </onlyinclude> <infobox> <!-- #REDIRECT[[ ]]
( ) + * / ^ e mod round not 1e308 .5 99999999999999999999 <div␣class=navbox> </div> ¶{| ¶|}
""")
OPENINGS = [token for token in CALLS if token.startswith(b"{{") and token.endswith((b":", b"|"))]
HEAD = '<mediawiki><siteinfo><namespaces><namespace key="10">Template</namespace></namespaces>'
TITLES = ("Template:A", "Template:B", "Template:C", "Page")


def nested(chance: Random, depth: int) -> bytes:
    """Calls whose braces mostly match."""
    parts = chance.choices(CALLS, k=chance.randint(0, 3))
    for _ in range(chance.randint(0, 2) if depth else 0):
        arguments = b"|".join(nested(chance, depth - 1) for _ in range(chance.randint(1, 3)))
        parts.insert(chance.randint(0, len(parts)), chance.choice(OPENINGS) + arguments + b"}}")
    return b"".join(parts)


def expand(bodies: list[bytes], pages: list[bytes], folder: Path) -> None:
    entries = (
        f"<page><title>{title}</title><ns>{10 * (':' in title)}</ns><id>{number}</id><revision>"
        f"<text>{escape(body.decode(errors='ignore'))}</text></revision></page>"
        for number, (title, body) in enumerate(zip(TITLES, bodies, strict=True), 1)
    )
    (folder / "wiki.xml").write_text(f"{HEAD}</siteinfo>{''.join(entries)}</mediawiki>", "utf-8")
    sources = find_sources([folder / "wiki.xml"])
    scanner = PageScanner.for_file(sources.xml_files[0], sources.site, frozenset({0}), None)
    passes = DumpPasses(sources.xml_files, silent)
    library = read_templates(sources.site, passes, [scanner], folder, Workers())
    for source in pages:
        texts = Strings.from_texts([source.decode(errors="ignore")])
        page, _ = scan_and_count(texts, scanner.dialect, Strings.from_texts(["Page"]), library)
        links = page.link_starts, page.link_ends, page.link_kinds, page.link_targets.texts()
        check_page(decode_page(page.bodies.raw(0), page.text_lengths[0], *links, page.marks))


def templates(chance: Random, folder: Path) -> None:
    """Reading the templates costs most, so a case has several pages."""
    bodies = [nested(chance, 2) + grown(chance, 1) for _ in TITLES]
    pages = [mutated(chance, b"{{A|b}}" + nested(chance, 3), WIKITEXT) for _ in range(10)]
    expand(bodies, pages, folder)


def template_repeats(chance: Random, folder: Path) -> None:
    texts = [nested(chance, 2) for _ in range(len(TITLES) + 1)]
    run = repeated(chance, CALLS)
    texts[chance.randrange(len(texts))] = chance.choice(
        (run, chance.choice(OPENINGS) + run + b"}}")
    )
    expand(texts[:-1], [b"{{A|b}}{{B}}{{C}}" + texts[-1]], folder)
