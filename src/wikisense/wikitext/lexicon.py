"""Every name that the kernel knows, in one table: templates, tags, prefixes, entities and more.

A key starts with the letter of its group. An entry is the place in `lexicon.data` of the key's
meaning: a byte that gives its kind, then a text that ends with a zero byte.
"""

from collections.abc import Mapping

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, Strings, StringTable, find_span
from wikisense.text.utf8 import encode
from wikisense.wikitext import codes as c
from wikisense.wikitext.reading import RAISED, raised, read_character
from wikisense.wikitext.state import KEY_BYTES, State

# Groups whose keys ignore case. Those of entities, TeX commands and words start with & \ and :
TEMPLATES, FUNCTIONS, TAGS, PREFIXES, SWITCHES, REDIRECTS, OPTIONS, SUFFIXES = b"tfgpsroq"
VARIANTS, SETTINGS, PARSER_FUNCTIONS, VARIABLES, OPERATORS, BOXES = b"cexvyb"

PLAIN = 1
# Kinds of template and parser function. The first two have a pattern for their text.
INLINE, HATNOTE, INFOBOX, DISAMBIGUATION = range(2, 6)
CONVERT, LINKS_ONLY, MODULE, PAGE_NAME, PREFIX = range(6, 11)
# Kinds of tag. The text of an HTML tag is the signals that its opening and its closing give;
# that of the others is their number.
HTML, SUPERSCRIPT, SPAN, HIDDEN, LITERAL, CODE, FORMULA, GALLERY, TABS = range(11, 20)
# Kinds of link prefix. The text is its standard spelling.
NAMESPACE, FILE, CATEGORY, LANGUAGE, OTHER_WIKI, THIS_WIKI = range(20, 26)
# Added to the kind of a namespace whose links are kept.
IS_LINKED = 64
# An image option that shows the caption.
FRAMED = 26
# TeX commands whose arguments need brackets.
FRACTION, ROOT = 27, 28
# An inline template that gives way to the wiki's own page if it is called without arguments.
NEEDS_ARGUMENTS = 29


def folded(name: str) -> str:
    """A name as `fold` spells it."""
    return " ".join(name.replace("_", " ").split()).translate(RAISED)


def make_lexicon(meanings: Mapping[str, tuple[int, str]]) -> StringTable:
    """A table of the keys, whose strings go on with their meanings in the same order."""
    keys = StringTable.of(meanings)
    texts = Strings.from_texts(f"{kind:c}{text}\0" for kind, text in meanings.values())
    return StringTable(*Strings.joined([keys.strings, texts]), keys.slots)


@inner
def exact_entry(lexicon: StringTable, data: U8, start: int, end: int) -> int:
    """The entry of the key `data[start:end]`, or ABSENT."""
    number = find_span(lexicon, data, start, end)
    if number == ABSENT:
        return ABSENT
    return int(lexicon.offsets[number + len(lexicon.offsets) // 2])


@inner
def fold(s: State, group: int, data: U8, at: int, end: int) -> int:
    """Spell a name in `s.key`, in capitals and with single spaces. Returns the key's length."""
    key = s.key[:]
    key[0] = group
    length = 1
    while at < end and length < KEY_BYTES:
        code, at = read_character(data, at, end)
        if code > c.SPACE and code != c.UNDERSCORE:
            length = encode(raised(code), key, length)
        elif length > 1 and key[length - 1] != c.SPACE:
            key[length] = c.SPACE
            length += 1
    return length - 1 if key[length - 1] == c.SPACE else length


@inner
def look_up(s: State, lexicon: StringTable, group: int, data: U8, start: int, end: int) -> int:
    """The entry of a name in a group, or ABSENT."""
    return exact_entry(lexicon, s.key[:], 0, fold(s, group, data, start, end))


@inner
def kind_of(lexicon: StringTable, entry: int) -> int:
    return 0 if entry == ABSENT else int(lexicon.data[entry]) + 0


@inner
def text_end(lexicon: StringTable, entry: int) -> int:
    """Where the text of an entry ends. It starts at `entry + 1`."""
    while lexicon.data[entry] != 0:
        entry += 1
    return entry
