"""Reads the TOML files that describe languages and templates: ours, and a user's own."""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from importlib import resources
from pathlib import Path
from typing import Any

from wikisense.errors import InputError
from wikisense.files.lines import read_text
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.lexicon import folded
from wikisense.wikitext.patterns import CONTROL_CHARACTER, compile_pattern

Rules = Mapping[str, Any]
Meaning = tuple[str, tuple[int, str]]

_PATTERN_TABLES = {"inline": known.INLINE, "hatnotes": known.HATNOTE}
_NAME_LISTS = {
    "dropped": known.INLINE,
    "infoboxes": known.INFOBOX,
    "disambiguation": known.DISAMBIGUATION,
    "quantities": known.CONVERT,
    "page_name": known.PAGE_NAME,
}


@functools.cache
def shipped(name: str) -> Rules | None:
    """One of the package's data files, if there is one of this name."""
    for file in (resources.files(__package__) / "data").iterdir():
        if file.name == f"{name}.toml":
            return tomllib.loads(file.read_text(encoding="utf-8"))
    return None


def language_facts(lang: str) -> Rules:
    """A language's own file; nothing for one that has none."""
    code = lang.partition("-")[0]
    return (shipped(code) if len(code) <= 3 else None) or {}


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
            for name in names.split("|"):
                yield _template_key(name), (kind, compiled)
    for table, words in rules.get("words", {}).items():
        for spellings, text in words.items():
            for spelling in spellings.split("|"):
                yield f":{table}:{spelling}", (known.PLAIN, text)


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
