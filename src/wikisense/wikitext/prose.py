"""Finds where links may be added to wikitext. In doubt, a stretch is left alone."""

import re

from wikisense.text.source_prose import SourceLink, SourceProse

# The content of any other tag is not prose: references, code, formulas, headings and extensions.
_PROSE_TAGS = frozenset(
    "b big blockquote br center dd del div dl em font hr i ins li mark noinclude ol onlyinclude p "  # noqa: SIM905
    "s section small span strike strong table td tr translate u ul".split()
)
_MARKUP = re.compile(
    r"""
      (?P<comment> <!-- )
    | (?P<tag> <(?P<slash>/?)(?P<name>[a-zA-Z][\w:-]*)(?:\s[^<>]*?)?(?P<empty>/?)> )
    | (?P<open> -?\{\{+ | \[\[ | -\{ )
    | (?P<close> \}\}+ | \]\] | \}- )
    | (?P<line> ^(?: = | [ \t] | :*\{\| | \|[-+}] | ! ) )  # a heading, code, or a table's frame
    | \[(?:[a-zA-Z]+:)?//[^\]\n]{0,2000}\]  # an external link
    | \b(?:[a-zA-Z]{2,10}://|mailto:|www\.)[^\s<>\[\]{}|]+
    | \b[\w-]{1,30}\ ?=\ ?(?:"[^"\n]{0,1000}"|'[^'\n]{0,1000}'|[^\s|<>{}\[\]]+)  # an attribute
    | \b(?:ISBN|RFC|PMID)\s[\d\ X-]+
    | &\#?\w{1,30}; | __\w+?__ | ''+ | [|\[\]] | ^[*\#:;]+
    """,
    re.X | re.M,
)
_LINK = re.compile(
    r"\[\[:?(?P<target>[^\[\]{}|\n]{1,500})(?:\|(?P<label>[^\[\]{}|<\n]{0,500}))?\]\]"
)
# In a cell, all before a single bar is attributes, unless it has a link.
_CELL_ATTRIBUTES = re.compile(r"(?<=[\n|]\|)(?:[^|\n\[{]|\{\{[^{}\n]*\}\})*+\|(?!\|)")
_REDIRECT = re.compile(r"\s*#\w+\s*:?\s*\[\[")
_CLOSERS = {"{": "}", "[": "]"}


def wikitext_prose(source: str) -> SourceProse:
    prose = SourceProse(source)
    if _REDIRECT.match(source):
        prose.hide(0, len(source))
        return prose
    at, never_closed = 0, set[str]()
    while found := _MARKUP.search(source, at):
        start, at = found.start(), _end_of(found, never_closed)
        if found["line"]:
            # What opens in the line may go on after it, so its markup is still read.
            line_end = source.find("\n", start)
            prose.close(start, len(source) if line_end < 0 else line_end)
        elif attributes := _CELL_ATTRIBUTES.match(source, at):
            prose.close(*attributes.span())
        link = _LINK.fullmatch(source, start, at)
        if link and ":" not in link["target"]:
            label = link.span("label" if link["label"] else "target")
            prose.add_link((start, at), label, link["target"])
        else:
            prose.hide(start, at)
            inner = _LINK.finditer(source, start, at) if found["open"] else ()
            prose.links += [SourceLink(start, start, link["target"]) for link in inner]
    return prose


def wikitext_link(words: str, title: str, *, is_title: bool) -> str:
    """`is_title` says that MediaWiki would read the words themselves as that title."""
    return f"[[{words}]]" if is_title else f"[[{title}|{words}]]"


def _end_of(found: re.Match[str], never_closed: set[str]) -> int:
    """Where the piece of markup that starts with this match ends."""
    return _end_of_nest(found, never_closed) if found["open"] else _end_of_tag(found, never_closed)


def _end_of_tag(found: re.Match[str], never_closed: set[str]) -> int:
    source, name = found.string, (found["name"] or "").lower()
    if found["comment"]:
        end = source.find("-->", found.end())
        return len(source) if end < 0 else end + len("-->")
    if not name or found["slash"] or found["empty"] or name in _PROSE_TAGS or name in never_closed:
        return found.end()
    if closing := re.compile(rf"</{re.escape(name)}\s*>", re.I).search(source, found.end()):
        return closing.end()
    never_closed.add(name)
    return found.end()


def _end_of_nest(opening: re.Match[str], never_closed: set[str]) -> int:
    """Of a template, link or language variant. One that is never closed takes the rest."""
    source, at = opening.string, opening.end()
    bracket = opening[0][-1]
    depth = opening[0].count(bracket)
    while depth > 0 and (found := _MARKUP.search(source, at)):
        if found["comment"] or found["tag"]:
            at = _end_of_tag(found, never_closed)
            continue
        at = found.end()
        if found["open"] or found["close"]:
            depth += found[0].count(bracket) - found[0].count(_CLOSERS[bracket])
        elif len(found[0]) > 1:
            at = found.start() + 1  # An attribute or address may run over a closing bracket.
    return at if depth <= 0 else len(source)
