"""Checks a template's pattern, and compiles it for the kernel. See docs/reference/wikitext.md.

A compiled pattern is its text with these control bytes in it. An operation is its byte and three
fields, each ended by FIELD_END: argument names, a filter, and a separator or values to test for.
"""

import re
from collections.abc import Collection

from wikisense.limits import NESTING_DEPTH
from wikisense.wikitext import codes as c

GROUP, OTHERWISE, GROUP_END, WRITE, WRITE_ALL, TEST, FIELD_END = range(20, 27)
# Filters that are code. Any other is the name of a table of words.
NUMBER, UPPER, LOWER, CAPITAL = range(27, 31)
# Lowers the first letter. Only the function lcfirst has it.
SMALL = 31
_FILTERS = {"number": NUMBER, "upper": UPPER, "lower": LOWER, "capital": CAPITAL}
# Stands for {0} until the template's name is put in its place.
OWN_NAME = "\x1f"

_TOKEN = re.compile(r"\\.|\{[^{}]*\}|\|\||.", re.DOTALL)
_NAMES = r"(?P<names>[^|:*=?]+(?:\|[^|:*=?]+)*)"
_FILTER = r"(?::(?P<filter>\w+))?"
_OPERATIONS = {
    TEST: re.compile(rf"\?{_NAMES}{_FILTER}(?:=(?P<extra>.+))?"),
    WRITE_ALL: re.compile(rf"(?P<names>[0-9]*){_FILTER}\*(?P<extra>.*)", re.DOTALL),
    WRITE: re.compile(_NAMES + _FILTER),
}
_COMPILED_OPERATION = re.compile(f"[{WRITE:c}-{TEST:c}](?:.*?{FIELD_END:c}){{3}}", re.DOTALL)
_INNERMOST_GROUP = re.compile(f"{GROUP:c}([^{GROUP:c}{GROUP_END:c}]*){GROUP_END:c}")
CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f]")


def compile_pattern(pattern: str, word_tables: Collection[str]) -> str:
    """Raises ValueError, with the cause, for a bad pattern."""
    if CONTROL_CHARACTER.search(pattern):
        raise ValueError("it holds a control character")
    compiled = []
    depth = 0
    for token in _TOKEN.findall(pattern.replace("<br>", chr(c.BREAK))):
        depth += (token == "<") - (token == ">")
        if depth < 0:
            raise ValueError(r"'>' closes no group; write \> for the character")
        if depth >= NESTING_DEPTH:
            raise ValueError(f"its groups are {NESTING_DEPTH} deep")
        compiled.append(_compile_token(token, depth, word_tables))
    if depth:
        raise ValueError(r"'<' is never closed; write \< for the character")
    return "".join(compiled)


def needs_arguments(compiled: str) -> bool:
    """Whether a call without arguments gives no text, or a text with a hole."""
    text = _COMPILED_OPERATION.sub(chr(WRITE), compiled)
    while group := _INNERMOST_GROUP.search(text):
        choice = next(
            (each for each in group[1].split(chr(OTHERWISE)) if chr(WRITE) not in each), ""
        )
        text = text[: group.start()] + choice + text[group.end() :]
    return chr(WRITE) in text or (bool(compiled) and not text)


def _compile_token(token: str, depth: int, word_tables: Collection[str]) -> str:
    if token in ("{", "}"):
        raise ValueError(rf"'{token}' has no partner; write \{token} for the character")
    if token == "{0}":
        return OWN_NAME
    if token.startswith("{"):
        return _compile_operation(token, word_tables)
    if token == "||" and depth:
        return chr(OTHERWISE)
    return {"<": chr(GROUP), ">": chr(GROUP_END)}.get(token, token.removeprefix("\\") or token)


def _compile_operation(token: str, word_tables: Collection[str]) -> str:
    for operation, syntax in _OPERATIONS.items():
        if match := syntax.fullmatch(token[1:-1]):
            parts = match.groupdict("")
            names = "|".join(name.strip() for name in parts["names"].split("|"))
            filter_ = _compile_filter(parts.get("filter", ""), word_tables)
            fields = [names, filter_, parts.get("extra", "")]
            return chr(operation) + "".join(field + chr(FIELD_END) for field in fields)
    raise ValueError(f"{token} is not an argument such as {{1}}, {{name}} or {{*, }}")


def _compile_filter(name: str, word_tables: Collection[str]) -> str:
    if name in _FILTERS:
        return chr(_FILTERS[name])
    if name and name not in word_tables:
        known = ", ".join(sorted([*_FILTERS, *word_tables]))
        raise ValueError(f"there is no filter '{name}'; there are {known}")
    return name
