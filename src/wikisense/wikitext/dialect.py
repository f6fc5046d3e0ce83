"""How one wiki writes: its language's data, its own namespaces, and its user's templates."""

import itertools
import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from html.entities import html5
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import Array
from wikisense._core.strings import StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.expansion.names import function_meanings
from wikisense.wikitext.lexicon import folded, make_lexicon
from wikisense.wikitext.patterns import needs_arguments
from wikisense.wikitext.rules import (
    Meaning,
    Rules,
    key,
    language_facts,
    read_users_rules,
    shipped,
    template_meanings,
    word_tables,
)
from wikisense.wikitext.state import IN_PREFIX, IN_TRAIL, STATE
from wikisense.wikitext.titles import after_colon, clean_title, write_title

_FILE, _TEMPLATE, _CATEGORY = 6, 10, 14
_NO_NAMES = make_lexicon({})
# For each list of HTML tags in the data: their kind, and what opening and closing signal.
_HTML_TAGS = {
    "inline": (known.HTML, c.JOIN, c.JOIN),
    "transclusion": (known.HTML, c.GAP, c.GAP),
    "span": (known.SPAN, c.JOIN, c.JOIN),
    "superscript": (known.SUPERSCRIPT, c.JOIN, c.JOIN),
    "block": (known.HTML, c.BLOCK, c.BLOCK),
    "break": (known.HTML, c.BREAK, c.BREAK),
    "item": (known.HTML, c.ITEM, c.BLOCK),
    "verse": (known.HTML, c.VERSE, c.VERSE_END),
    "table": (known.HTML, c.TABLE, c.TABLE_END),
    "row": (known.HTML, c.ROW, c.JOIN),
    "cell": (known.HTML, c.CELL, c.JOIN),
    "header": (known.HTML, c.HEADER_CELL, c.JOIN),
    "caption": (known.HTML, c.TABLE_CAPTION, c.JOIN),
}
_EXTENSION_TAGS = {
    "hidden": known.HIDDEN,
    "literal": known.LITERAL,
    "code": known.CODE,
    "formula": known.FORMULA,
    "gallery": known.GALLERY,
    "tabs": known.TABS,
}
# For each list of names in the data: its group in the lexicon, and its kind.
_NAME_LISTS = {
    "redirects": (known.REDIRECTS, known.PLAIN),
    "switches": (known.SWITCHES, known.PLAIN),
    "disambiguation_switches": (known.SWITCHES, known.DISAMBIGUATION),
    "hidden_switches": (known.SWITCHES, known.HIDDEN),
    "qualifiers": (known.SUFFIXES, known.PLAIN),
    "image_options": (known.OPTIONS, known.PLAIN),
    "image_frames": (known.OPTIONS, known.FRAMED),
    "template_prefixes": (known.FUNCTIONS, known.PREFIX),
    "module_calls": (known.FUNCTIONS, known.MODULE),
    "image_endings": (known.SETTINGS, known.FILE),
    "settings": (known.SETTINGS, known.PLAIN),
}


class WikiKind(NamedTuple):
    """What a wiki is, as far as that changes how its markup reads."""

    code: str  # the prefix by which it links to itself
    project: str | None = "wikipedia"  # None for a wiki that is not Wikimedia's
    is_dictionary: bool = False


class Dialect:
    """`namespaces` maps the dump's own names to numbers; without it, Wikipedia's are used.

    `templates` is a TOML file that extends the table of templates. Links into `link_namespaces`
    are kept, with their prefix. Tables are made on first use, without Numba.
    """

    def __init__(
        self,
        lang: str = "en",
        namespaces: Mapping[str, int] | None = None,
        case_sensitive: bool = False,
        templates: str | PathLike[str] | None = None,
        link_namespaces: Collection[int] = (0,),
        wiki_kind: WikiKind | None = None,
    ) -> None:
        self.lang = lang.strip().lower().replace("_", "-")
        self.namespaces = None if namespaces is None else dict(namespaces)
        self.case_sensitive = case_sensitive
        self.link_namespaces = frozenset(link_namespaces)
        self._wiki_kind = wiki_kind or WikiKind(self.lang)
        # How a Wiktionary lays out its entries; empty for other wikis, and for unknown editions.
        self.dictionary = (
            shipped(f"{self.lang}-wiktionary") if self._wiki_kind.is_dictionary else {}
        )
        self._users_rules: Rules = {}
        if templates is not None:
            self._users_rules = read_users_rules(Path(templates), self._template_layers())

    def normalize_title(self, title: str) -> str:
        """A title as MediaWiki stores it: decoded, without fragment, its first letter raised."""
        data = np.frombuffer(unicodedata.normalize("NFC", title).encode(errors="replace"), np.uint8)
        clean, out = np.empty((2, 2 * len(data) + 4), np.uint8)
        length = clean_title(data, 0, len(data), clean, self.lexicon if "&" in title else _NO_NAMES)
        end = write_title(clean, after_colon(clean, 0, length), length, out, 0, self.case_sensitive)
        return out[:end].tobytes().decode()

    def split_namespace(self, title: str) -> tuple[int, str]:
        """The number of a title's namespace, and the title without its prefix."""
        prefix, colon, rest = title.partition(":")
        number = self._namespace_numbers.get(folded(prefix), 0) if colon else 0
        return (number, rest.lstrip(" _")) if number else (0, title)

    def full_title(self, title: str) -> str:
        """`normalize_title`, with a namespace's prefix as the wiki itself spells it."""
        number, rest = self.split_namespace(title)
        prefix = f"{self._namespace_names[number][0]}:" if number else ""
        return prefix + self.normalize_title(rest)

    def namespace_name(self, number: int) -> str:
        return self._namespace_names.get(number, [""])[0]

    def is_redirect_word(self, word: str) -> bool:
        return folded(word) in self._redirect_words

    @cached_property
    def _redirect_words(self) -> set[str]:
        return set(map(folded, self._listed("redirects")))

    def leaves_wiki(self, target: str) -> bool:
        """Whether a scanned target starts with the prefix of another wiki."""
        prefix, colon, _ = target.partition(":")
        return bool(colon) and prefix in self._other_wikis

    @cached_property
    def _other_wikis(self) -> set[str]:
        site = shipped("mediawiki")
        return {*site["other_wikis"].split(), *site["languages"].split()}

    @cached_property
    def lexicon(self) -> StringTable:
        """Every name that the scanner's kernel looks up."""
        meanings = dict(_markup_meanings())
        for name, (group, kind) in _NAME_LISTS.items():
            meanings.update((key(group, word), (kind, "")) for word in self._listed(name))
        meanings.update(self._prefix_meanings())
        meanings.update((key(known.VARIANTS, code), (known.PLAIN, "")) for code in self._variants)
        meanings.update(function_meanings(self._namespace_names))
        layers = self._template_layers()
        tables = word_tables([*layers, self._users_rules])
        for rules in layers:
            meanings.update(map(_with_needs, template_meanings(rules, tables)))
        meanings.update(list(self._translated_functions(meanings)))
        for name, meaning in template_meanings(self._users_rules, tables):
            meanings[name] = meaning
            if name[0] == chr(known.FUNCTIONS):
                meanings.pop(key(known.PARSER_FUNCTIONS, name[1:]), None)
            elif name[0] == chr(known.TEMPLATES):
                meanings.pop(key(known.VARIABLES, name[1:]), None)
        return make_lexicon(meanings)

    def _translated_functions(self, meanings: Mapping[str, tuple[int, str]]) -> Iterator[Meaning]:
        """The language's names for functions and variables, with the English names' meanings."""
        groups = known.FUNCTIONS, known.PARSER_FUNCTIONS, known.VARIABLES, known.TEMPLATES
        for english, names in self._language.get("functions", {}).items():
            for group, sign in itertools.product(groups, ("", "#")):
                meaning = meanings.get(key(group, sign + english))
                # The template {{language}} is not the function of that name.
                if meaning and (group != known.TEMPLATES or meaning[0] == known.PAGE_NAME):
                    keys = (key(group, sign + name) for name in names)
                    yield from ((name, meaning) for name in keys if name not in meanings)

    @property
    def _variants(self) -> list[str]:
        """The codes of the language's scripts and regions, between which -{...}- chooses."""
        code = self.lang.partition("-")[0]
        endings = shipped("mediawiki")["variants"].get(code, "").split()
        return [code, *(f"{code}-{ending}" for ending in endings)] if endings else []

    def new_state(self) -> Array:
        """The scanner's variables, with this dialect's settings filled in."""
        state = np.zeros(1, STATE)
        state["keeps_case"] = self.case_sensitive
        state["is_wikimedia"] = self._wiki_kind.project is not None
        state["has_subpages"] = self._wiki_kind.project not in ("wikipedia", "wiktionary")
        state["has_variants"] = bool(self._variants)
        state["has_prefixes"] = bool(self._setting("prefix"))
        state["thousands"] = ord(self._setting("thousands") or chr(c.JOIN))
        state["decimal"] = ord(self._setting("decimal"))
        state["grouping_digits"] = self._language["grouping_digits"]
        for name, flag in (("trail", IN_TRAIL), ("prefix", IN_PREFIX)):
            for first, last in re.findall("(.)(?:-(.))?", self._setting(name)):
                state["letters"][0, ord(first) : ord(last or first) + 1] |= flag
        return state

    @cached_property
    def _language(self) -> Rules:
        """English, for a language that MediaWiki does not know."""
        facts = language_facts(self.lang)
        return facts if "code" in facts else language_facts("en")

    def _template_layers(self) -> list[Rules]:
        """Later layers replace the entries of earlier ones."""
        site, common = shipped("mediawiki"), shipped("templates")
        date = self._language["date"]
        derived = {
            "inline": {common["dates"]: f"<{date}||{{2:month_name}} {{1}}||{{1}}>"},
            "words": {"language": {code: code for code in site["languages"].split()}},
        }
        return [derived, common, self._language, self.dictionary]

    def _setting(self, name: str) -> Any:
        return self._language[name]

    def _listed(self, name: str) -> list[str]:
        return [*shipped("mediawiki").get(name, []), *self._language.get(name, [])]

    @cached_property
    def _namespace_names(self) -> dict[int, list[str]]:
        """The names of each namespace, the wiki's own first."""
        names: dict[int, list[str]] = {}
        for name, number in (self.namespaces or {}).items():
            names.setdefault(number, []).append(name)
        site = shipped("mediawiki")
        tables = [self._language.get("namespaces", {}), site["namespaces"]]
        if self.namespaces is None or "Wikipedia" in self.namespaces:
            tables.insert(1, site["wikipedia_namespaces"])
        for table in tables:
            for number, aliases in table.items():
                # The numbers of extensions' namespaces mean other things on other wikis.
                if self.namespaces is None or int(number) < 16:
                    names.setdefault(int(number), []).extend(aliases)
        names.pop(0, None)
        return names

    @cached_property
    def _namespace_numbers(self) -> dict[str, int]:
        aliases = {folded(n): number for number, ns in self._namespace_names.items() for n in ns}
        return aliases | {folded(n): number for n, number in (self.namespaces or {}).items() if n}

    def _prefix_meanings(self) -> Iterator[Meaning]:
        site = shipped("mediawiki")
        for name in site["other_wikis"].split():
            yield key(known.PREFIXES, name), (known.OTHER_WIKI, name)
        for code in site["languages"].split():
            kind = known.THIS_WIKI if code == self._wiki_kind.code else known.LANGUAGE
            yield key(known.PREFIXES, code), (kind, code)
        for name, number in self._namespace_numbers.items():
            if number:
                linked = number in self.link_namespaces
                kind = {_FILE: known.FILE, _CATEGORY: known.CATEGORY}.get(number, known.NAMESPACE)
                prefix = self._namespace_names[number][0]
                yield key(known.PREFIXES, name), (kind + known.IS_LINKED * linked, prefix)
            if number == _TEMPLATE:
                yield key(known.FUNCTIONS, name), (known.PREFIX, "")


def _with_needs(meaning: Meaning) -> Meaning:
    """Mark a built-in pattern that has nothing to show without arguments."""
    name, (kind, pattern) = meaning
    is_marked = kind == known.INLINE and needs_arguments(pattern)
    return name, (known.NEEDS_ARGUMENTS if is_marked else kind, pattern)


def _markup_meanings() -> Iterator[Meaning]:
    """Entities, tags and TeX commands: the same on every wiki."""
    site = shipped("mediawiki")
    for name, text in html5.items():
        if name.endswith(";"):
            yield f"&{name[:-1]}", (known.PLAIN, text)
    for section, (kind, opening, closing) in _HTML_TAGS.items():
        for name in site["tags"][section].split():
            yield key(known.TAGS, name), (kind, chr(opening) + chr(closing))
    extensions = [
        (name, kind)
        for part, kind in _EXTENSION_TAGS.items()
        for name in site["tags"][part].split()
    ]
    for number, (name, kind) in enumerate(extensions, start=1):
        yield key(known.TAGS, name), (kind, chr(number))
    for part, kind in (("symbols", known.PLAIN), ("roots", known.ROOT)):
        for names, text in site["tex"][part].items():
            yield from ((f"\\{name}", (kind, text)) for name in names.split())
    for part, kind in (("fractions", known.FRACTION), ("layouts", known.HIDDEN)):
        yield from ((f"\\{name}", (kind, "")) for name in site["tex"][part].split())
