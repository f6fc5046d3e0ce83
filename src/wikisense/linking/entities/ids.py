"""Entities' ids. They depend on the page or the name alone, so workers need share nothing."""

import functools
import re

from wikisense.linking.name_mentions import NameMention
from wikisense.linking.name_variants import bare_name, form_of

# What parts two words. Other signs stay, since they tell "C++" from "C#", and some are vowels.
_BETWEEN_WORDS = re.compile(r"""[\s.,&'"()/_!?:;*-]+""")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b", re.I)


def entity_id(name: NameMention) -> str:
    mention = name.mention
    if name.own_id:
        return name.own_id
    return f"name:{name_key(name.name)}" if mention.title is None else f"page:{mention.title}"


def has_legal_form(name: str) -> bool:
    """Whether it ends in "Ltd", "S.A." or the like."""
    words = _BETWEEN_WORDS.sub(" ", name).split()
    return len(bare_name(words)) < len(words)


@functools.lru_cache(1 << 14)
def name_key(name: str) -> str:
    """What spellings of a normalised name share: "hale moss" for "The Hale & Moss Co., Ltd."."""
    words = _BETWEEN_WORDS.split(_POSSESSIVE.sub("s", name).upper())
    words = [word for word in words if word not in ("", "AND")] or [name]
    words = list(bare_name(words))
    if len(words) > 1 and words[0] == "THE":
        del words[0]
    return " ".join(form_of(words))
