"""Finds where links may be added to Markdown. In doubt, a stretch is left alone."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from urllib.parse import quote, unquote

from wikisense.markdown.syntax import COMMENT, FRONT_MATTER, TAG, WIKI_LINK, parser
from wikisense.text.source_prose import SourceLink, SourceProse

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,500}\]){0,1000}"
_INLINE = re.compile(
    rf"""
      \\. | (?P<wiki> {WIKI_LINK.pattern} ) | {TAG.pattern.replace("#", "[#]")}
    | (?P<ticks>`+)(?:(?s:.){{0,2000}}?(?<!`)(?P=ticks)(?!`))?
    | (?P<image>!?)\[(?P<words>{_LABEL})\](?:\((?P<address>(?:[^()]|\([^()]*\)){{0,2000}})\))?
    | <(?P<element>a|code|kbd|samp|tt|button|h\d)\b(?s:.){{0,2000}}?</(?P=element)>
    | <[/!?%a-zA-Z][^<>]*> | \{{[{{%](?s:.){{0,2000}}?[}}%]\}}  # HTML, and template languages
    | \$\$(?s:.){{0,5000}}?\$\$ | \$(?=\S)[^$\n]{{1,500}}(?<=\S)\$  # formulas
    | \b(?:[a-zA-Z]{{2,10}}://|www\.)\S+ | &[#]?\w{{1,30}}; | [*~=|\[\]]+ | \b_+ | _+\b
    | ^[ \t>]*(?:!!!|\?\?\?|:::)[^\n]* | (?<!\S)[@^]\w[\w-]*  # admonitions, mentions, block ids
    """,
    re.X | re.M,
)
_NOT_IN_WIKI_LINK = re.compile(r"[][|#^]")


def markdown_prose(source: str) -> SourceProse:
    prose = SourceProse(source)
    front_matter = FRONT_MATTER.match(source)
    body = front_matter.end() if front_matter else 0
    prose.links += [
        SourceLink(0, 0, link["target"]) for link in WIKI_LINK.finditer(source, 0, body)
    ]
    at = 0
    for start, end in _prose_blocks(source, body):
        if start >= at:
            prose.hide(at, start)
            _read_inline(prose, source, start, end)
            at = end
    prose.hide(at, len(source))
    for comment in COMMENT.finditer(source):
        prose.close(*comment.span())
    return prose


def markdown_link(words: str, address: str) -> str:
    return f"[{words}]({quote(address, safe='/:%?=&#@+,;!$*~')})"


def wiki_link(words: str, title: str, *, in_table: bool) -> str | None:
    """None where a wiki link cannot spell it."""
    if _NOT_IN_WIKI_LINK.search(title + words):
        return None
    bar = "\\|" if in_table else "|"
    return f"[[{title}]]" if words == title else f"[[{title}{bar}{words}]]"


def table_spans(source: str) -> list[tuple[int, int]]:
    starts = _line_starts(source, 0)
    tables = (token.map for token in parser().parse(source) if token.type == "table_open")
    return [(starts[lines[0]], starts[lines[1]]) for lines in tables if lines]


def _line_starts(source: str, start: int) -> list[int]:
    return list(accumulate(map(len, _LINE.findall(source, start)), initial=start))


def _prose_blocks(source: str, start: int) -> Iterator[tuple[int, int]]:
    """Whole lines of paragraphs, in lists and quotes too, and of the rows of a table's body."""
    start += source.startswith("\ufeff", start)
    starts = _line_starts(source, start)
    for opening, token in pairwise(parser().parse(source[start:])):
        if token.type == "inline" and token.map and opening.type in ("paragraph_open", "td_open"):
            yield starts[token.map[0]], starts[token.map[1]]


def _read_inline(prose: SourceProse, source: str, start: int, end: int) -> None:
    for found in _INLINE.finditer(source, start, end):
        if found["wiki"]:
            label = found.span("label" if found["label"] else "target")
            prose.add_link(found.span(), label, found["target"])
        elif found["address"] and not found["image"]:
            address = re.split(r"""\s+["']""", found["address"].strip())[0].strip("<>")
            prose.add_link(found.span(), found.span("words"), unquote(address))
        else:
            prose.hide(*found.span())
