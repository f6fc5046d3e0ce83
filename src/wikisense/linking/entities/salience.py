"""How central each entity is to a text: often named, and early."""

import re
from collections.abc import Sequence

from wikisense.linking.name_mentions import NameMention
from wikisense.text.normalisation import normal_form

# MISC is mostly words like "French", which describe a text's subject and seldom are it.
_MISC_WEIGHT = 0.5
# "LONDON (Reuters) - " tells where a story was filed, and not what it is about.
_DATELINE = re.compile(r"[A-Z]{3}[A-Z .'/-]*(?:, [\w. ]{1,20})*(?: \([^()]{1,30}\))? -+ ")
_DATELINE_WEIGHT, _DATELINE_CHARACTERS = 0.2, 120


def mention_weights(text: str, names: Sequence[NameMention]) -> list[float]:
    """What each mention counts for: from a half to 1 by how sure it is, and less for some kinds."""
    weights = [
        (1 + max(name.mention.confidence, name.probability))
        / 2
        * (_MISC_WEIGHT if name.type == "MISC" and not name.is_alias else 1)
        for name in names
    ]
    if names and names[0].mention.text[:3].isupper():
        found = _DATELINE.match(normal_form(text[:_DATELINE_CHARACTERS]).lstrip())
        rest = found[0] if found else ""
        for place, name in enumerate(names):
            _, seen, rest = rest.partition(normal_form(name.mention.text))
            if not seen:
                break
            weights[place] *= _DATELINE_WEIGHT
    return weights


def saliences(counts: Sequence[float], firsts: Sequence[int], length: int) -> list[float]:
    """Each entity's share of the weight of all.

    An entity weighs its count of mentions: twice that if its first mention is at place 0, falling
    to once if that is at `length`.
    """
    weights = [
        count * (2 - first / max(length, 1)) for count, first in zip(counts, firsts, strict=True)
    ]
    total = sum(weights) or 1
    return [weight / total for weight in weights]
