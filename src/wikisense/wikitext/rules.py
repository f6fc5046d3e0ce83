"""Reads the data files that describe languages and templates: ours, and a user's own."""

import functools
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from wikisense.errors import InputError
from wikisense.files.lines import read_text
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.lexicon import folded
from wikisense.wikitext.patterns import CONTROL_CHARACTER, OWN_NAME, compile_pattern

Rules = Mapping[str, Any]
Meaning = tuple[str, tuple[int, str]]

_PATTERN_TABLES = {"inline": known.INLINE, "hatnotes": known.HATNOTE}
_NAME_LISTS = {
    "dropped": known.INLINE,
    "links_only": known.LINKS_ONLY,
    "infoboxes": known.INFOBOX,
    "disambiguation": known.DISAMBIGUATION,
    "quantities": known.CONVERT,
    "page_name": known.PAGE_NAME,
}


_DATA = resources.files(__package__) / "data"


@functools.cache
def shipped(name: str) -> Rules:
    """One of the package's TOML files; empty if there is none of this name."""
    for file in _DATA.iterdir():
        if file.name == f"{name}.toml":
            return tomllib.loads(file.read_text(encoding="utf-8"))
    return {}


@functools.lru_cache(maxsize=32)
def language_facts(lang: str) -> Rules:
    """What MediaWiki knows of a language, with our own tables for it. Empty for an unknown one."""
    code = lang.partition("-")[0]
    lines = (_DATA / "languages.jsonl").read_bytes()
    starts = (lines.find(b'{"code":%s,' % json.dumps(name).encode()) for name in (lang, code))
    start = next((start for start in starts if start >= 0), None)
    generated = {} if start is None else json.loads(lines[start : lines.index(b"\n", start)])
    own = (shipped(code) if len(code) <= 3 else {}) or shipped("other-languages").get(code, {})
    merged: Rules = _merged(generated, own)
    return merged


def _merged(base: Any, own: Any) -> Any:
    """Lists and tables are joined. Of two other values, `own` counts."""
    if isinstance(base, dict):
        return base | {name: _merged(base.get(name), value) for name, value in own.items()}
    return base + own if isinstance(base, list) else own


def key(group: int, name: str) -> str:
    return chr(group) + folded(name)


def word_tables(layers: list[Rules]) -> set[str]:
    return {name for rules in layers for name in rules.get("words", {})}


def template_meanings(rules: Rules, tables: set[str]) -> Iterator[Meaning]:
    """The lexicon's entries for a file's templates. Raises ValueError, naming a bad one."""
    for section, kind in _NAME_LISTS.items():
        for name in rules.get(section, []):
            yield _template_key(name), (kind, "")
    for section, kind in _PATTERN_TABLES.items():
        for names, pattern in rules.get(section, {}).items():
            try:
                compiled = compile_pattern(pattern, tables)
            except ValueError as error:
                raise ValueError(f"the pattern of '{names}' in [{section}]: {error}") from None
            for name in _spelt_out(names):
                yield _template_key(name), (kind, compiled.replace(OWN_NAME, name))
    for table, words in rules.get("words", {}).items():
        for spellings, text in words.items():
            for spelling in spellings.split("|"):
                yield f":{table}:{spelling}", (known.PLAIN, text)


def _spelt_out(names: str) -> Iterator[str]:
    """Each of the names, with `<number>`, `<roman>` and `<language>` filled in every way."""
    for name in map(str.strip, names.split("|")):
        if blank := re.search("<(number|roman|language)>", name):
            yield from (name.replace(blank[0], value) for value in _blank_values(blank[1]))
        else:
            yield name


def _blank_values(blank: str) -> list[str]:
    if blank == "language":
        return [code for code in shipped("mediawiki")["languages"].split() if len(code) == 2]
    if blank == "number":
        return [str(number) for number in range(1, 201)]
    units = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
    return ["X" * (number // 10) + units[number % 10] for number in range(1, 40)]


def _template_key(name: str) -> str:
    """A name that ends with a colon is a parser function's."""
    name = name.strip()
    return key(known.FUNCTIONS, name[:-1]) if name.endswith(":") else key(known.TEMPLATES, name)


def read_users_rules(path: Path, layers: list[Rules]) -> Rules:
    """A user's file of templates, checked. It may use the tables of words in `layers`."""
    try:
        rules = tomllib.loads(read_text(path))
        _check_shape(rules)
        list(template_meanings(rules, word_tables([*layers, rules])))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"The templates file {path} is not valid TOML: {error}.") from None
    except ValueError as error:
        raise InputError(f"In the templates file {path}, {error}.") from None
    return rules


def _check_shape(rules: Rules) -> None:
    for section, content in rules.items():
        if section in _NAME_LISTS:
            if not isinstance(content, list) or not all(isinstance(n, str) for n in content):
                raise ValueError(f"'{section}' must be a list of names in quotes")
        elif section in _PATTERN_TABLES:
            _check_texts(section, content)
        elif section == "words" and isinstance(content, dict):
            for table, words in content.items():
                _check_texts(f"words.{table}", words)
        else:
            tables = ", ".join(f"[{name}]" for name in [*_PATTERN_TABLES, "words.NAME"])
            raise ValueError(
                f"'{section}' is not known: patterns go under {tables}, "
                f"and the lists are {', '.join(_NAME_LISTS)}"
            )


def _check_texts(section: str, content: Any) -> None:
    if not isinstance(content, dict):
        raise ValueError(f"'{section}' must be a table, headed [{section}]")
    for name, text in content.items():
        if isinstance(text, list) and name in _NAME_LISTS:
            raise ValueError(f"the list '{name}' must stand above the first table, [{section}]")
        if not isinstance(text, str):
            raise ValueError(f"'{name}' in [{section}] must be a text in quotes")
        if CONTROL_CHARACTER.search(text):
            raise ValueError(f"'{name}' in [{section}] holds a control character")
