"""Word lists, by language. A language that has none gets empty ones."""

import functools

from wikisense._core.strings import StringTable
from wikisense.text.lang import en


@functools.cache
def stop_words(lang: str) -> StringTable:
    """The commonest function words, which a query leaves out. In lower case."""
    return StringTable.of(sorted(en.STOP_WORDS if is_english(lang) else function_words(lang)))


@functools.cache
def function_words(lang: str) -> frozenset[str]:
    """Articles, pronouns, prepositions, conjunctions and auxiliaries. In lower case."""
    if is_english(lang):
        return en.FUNCTION_WORDS
    import tomllib
    from importlib import resources

    lists = tomllib.loads((resources.files(__name__) / "stop_words.toml").read_text("utf-8"))
    return frozenset(lists.get(lang.partition("-")[0], "").split())


def is_english(lang: str) -> bool:
    return lang.partition("-")[0] in ("en", "simple")
