"""The lexicon's entries for parser functions, variables, operators and the classes of boxes."""

from collections.abc import Iterator, Mapping

from wikisense.wikitext import lexicon as known
from wikisense.wikitext import patterns
from wikisense.wikitext.rules import Meaning, key, shipped

# Functions of our own, by which the scanner learns what an expanded template turned out to be.
INFOBOX_FUNCTION, LINKS_FUNCTION = "#infobox", "#links"

# Functions that expand only the branch that they choose.
IF, IF_EQUAL, IF_ERROR, IF_EXISTS, IF_EXPRESSION, SWITCH = range(1, 7)
# Functions that expand all their arguments. Those up to NUMBER accept deferred calls in them.
TAG, PLURAL, FIRST, SECOND, CASE, NUMBER = range(7, 13)
EXPRESSION, TIME, ADDRESS, ENCODE, NAMESPACE_NAME, PAD_LEFT, PAD_RIGHT = range(13, 20)
LENGTH, POSITION, SUBSTRING, REPLACE, EXPLODE, TITLE_PARTS = range(20, 26)
# Parts of a title. They are also variables, which take the page's own title.
FULL_NAME, NAME, BASE_NAME, SUBPAGE_NAME, ROOT_NAME, NAMESPACE, NAMESPACE_NUMBER = range(26, 33)
# Variables whose entry has their value, or the key under which the library has it.
CONSTANT, SITE_VALUE = 33, 34

_FUNCTIONS = {
    IF: "#if",
    IF_EQUAL: "#ifeq",
    IF_ERROR: "#iferror",
    IF_EXISTS: "#ifexist",
    IF_EXPRESSION: "#ifexpr",
    SWITCH: "#switch",
    TAG: "#tag",
    PLURAL: "plural",
    FIRST: "#formatdate #dateformat bidi",
    SECOND: "grammar gender",
    NUMBER: "formatnum",
    EXPRESSION: "#expr",
    TIME: "#time #timel",
    ADDRESS: "fullurl fullurle localurl localurle canonicalurl canonicalurle filepath",
    ENCODE: "urlencode anchorencode",
    NAMESPACE_NAME: "ns nse",
    PAD_LEFT: "padleft",
    PAD_RIGHT: "padright",
    LENGTH: "#len",
    POSITION: "#pos",
    SUBSTRING: "#sub",
    REPLACE: "#replace",
    EXPLODE: "#explode",
    TITLE_PARTS: "#titleparts",
}
_CASES = {
    "uc": patterns.UPPER,
    "lc": patterns.LOWER,
    "ucfirst": patterns.CAPITAL,
    "lcfirst": patterns.SMALL,
}
_TITLE_PARTS = {
    FULL_NAME: "FULLPAGENAME",
    NAME: "PAGENAME",
    BASE_NAME: "BASEPAGENAME",
    SUBPAGE_NAME: "SUBPAGENAME",
    ROOT_NAME: "ROOTPAGENAME",
    NAMESPACE: "NAMESPACE",
    NAMESPACE_NUMBER: "NAMESPACENUMBER",
}
_SITE_VALUES = "SITENAME SERVER SERVERNAME CONTENTLANGUAGE"
_CLOCK_VALUES = "YEAR MONTH MONTH1 MONTH2 MONTHNAME MONTHNAMEGEN DAY DAY2 TIMESTAMP"

# The operators of #expr. Those before OR take one operand.
OPEN, NEGATE, KEEP_SIGN, NOT, ABS, FLOOR, CEIL, TRUNCATE, ROOT, LOG, EXP = range(1, 12)
OR, AND, EQUAL, UNEQUAL, LESS, GREATER, AT_MOST, AT_LEAST, ROUND = range(12, 21)
ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, POWER, TIMES_TEN, CLOSE, PI = range(21, 30)
_OPERATORS = {
    "(": OPEN,
    ")": CLOSE,
    "pi": PI,
    "not": NOT,
    "abs": ABS,
    "floor": FLOOR,
    "ceil": CEIL,
    "trunc": TRUNCATE,
    "sqrt": ROOT,
    "ln": LOG,
    "exp": EXP,
    "or": OR,
    "and": AND,
    "=": EQUAL,
    "!=": UNEQUAL,
    "<>": UNEQUAL,
    "<": LESS,
    ">": GREATER,
    "<=": AT_MOST,
    ">=": AT_LEAST,
    "round": ROUND,
    "+": ADD,
    "-": SUBTRACT,
    "−": SUBTRACT,
    "*": MULTIPLY,
    "/": DIVIDE,
    "div": DIVIDE,
    "mod": MODULO,
    "^": POWER,
    "e": TIMES_TEN,
}

# Kinds of box that a template may begin with. A side box is a table that floats to the right.
INFOBOX, NOT_PROSE, DISAMBIGUATION_BOX, SIDE_BOX, OTHER_BOX = range(1, 6)
_BOXES = {"infobox": INFOBOX, "not_prose": NOT_PROSE, "disambiguation": DISAMBIGUATION_BOX}


def function_meanings(namespaces: Mapping[int, list[str]]) -> Iterator[Meaning]:
    """`namespaces` has the names of each namespace, the wiki's own first."""
    yield key(known.FUNCTIONS, INFOBOX_FUNCTION), (known.INFOBOX, "")
    yield key(known.FUNCTIONS, LINKS_FUNCTION), (known.LINKS_ONLY, "")
    for kind, names in _FUNCTIONS.items():
        yield from ((key(known.PARSER_FUNCTIONS, name), (kind, "")) for name in names.split())
    for name, case in _CASES.items():
        yield key(known.PARSER_FUNCTIONS, name), (CASE, chr(case))
    for kind, name in _TITLE_PARTS.items():
        for group in (known.PARSER_FUNCTIONS, known.VARIABLES):
            yield key(group, name), (kind, "")
            yield key(group, f"{name}E"), (kind, "_")
    yield from _variables()
    yield from ((key(known.OPERATORS, name), (kind, "")) for name, kind in _OPERATORS.items())
    for section, kind in _BOXES.items():
        words = shipped("mediawiki")["boxes"][section].split()
        yield from ((key(known.BOXES, word), (kind, "")) for word in words)
    for number, spellings in namespaces.items():
        for spelling in (str(number), *spellings, *map(str.lower, spellings)):
            yield f":namespace:{spelling}", (known.PLAIN, spellings[0])
        yield f":namespace_number:{spellings[0]}", (known.PLAIN, str(number))


def _variables() -> Iterator[Meaning]:
    yield key(known.VARIABLES, "!"), (CONSTANT, "|")
    yield key(known.VARIABLES, "="), (CONSTANT, "=")
    for name in _SITE_VALUES.split():
        yield key(known.VARIABLES, name), (SITE_VALUE, f"#{name}")
    for name in _CLOCK_VALUES.split():
        for clock in ("CURRENT", "LOCAL"):
            yield key(known.VARIABLES, clock + name), (SITE_VALUE, f"#{name}")
