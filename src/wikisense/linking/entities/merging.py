"""Merges a text's mentions of names into its entities, and gives each one type."""

import functools
import re
from collections.abc import Sequence

from wikisense.linking.entities.ids import entity_id, has_legal_form, name_key
from wikisense.linking.entities.results import DocumentEntity
from wikisense.linking.entities.salience import mention_weights, saliences
from wikisense.linking.name_mentions import NameMention
from wikisense.linking.name_variants import LEGAL_FORMS
from wikisense.ner.tagger.lexicon import NameLexicon
from wikisense.store.generation import Store
from wikisense.store.types import types_of
from wikisense.text.normalisation import normal_form

# Words that the tagger passed over are a name only if their link is this sure.
_SURE_LINK = 0.6
_PAGES_CACHED = 1 << 16
# A name in a date or an amount has a digit this near, and the whole is no longer than the context.
_DIGIT, _DIGIT_WITHIN, _CONTEXT = re.compile(r"\d"), 4, 40

Merged = tuple[DocumentEntity, list[NameMention]]


class EntityMerger:
    """Keeps only a cache between calls, so threads can share it."""

    def __init__(self, store: Store) -> None:
        self._has_tagger = store.has("tagger")
        self._lexicon = NameLexicon(store) if self._has_tagger else None
        self._page_type = functools.lru_cache(_PAGES_CACHED)(functools.partial(_page_type, store))

    def is_name(self, name: NameMention, earlier: Sequence[NameMention]) -> bool:
        """On a wiki with types: whether a mention is a name, and not a concept like "dividend"."""
        if name.is_alias:
            return True
        # The tagger may end a name at the comma of "Zorvex Co., Ltd.".
        is_next = earlier and name.mention.start - earlier[-1].mention.end <= len("., ")
        if is_next and name_key(name.name) in LEGAL_FORMS:
            return False
        if name.probability:
            return True
        is_common_word = name.type == "MISC" and name.mention.text.islower()
        is_sure = name.mention.confidence >= _SURE_LINK or not self._has_tagger
        return name.type is not None and is_sure and not is_common_word

    def merged(self, text: str, names: Sequence[NameMention]) -> list[Merged]:
        """Each entity with its mentions, the most salient first. `names` are in order."""
        names = [name for name in names if not self._is_in_quantity(text, name)]
        places: dict[str, list[int]] = {}
        for place, name in enumerate(names):
            places.setdefault(entity_id(name), []).append(place)
        weights = mention_weights(text, names)
        counts = [sum(weights[place] for place in own) for own in places.values()]
        shares = saliences(counts, [own[0] for own in places.values()], len(names))
        groups = [[names[place] for place in own] for own in places.values()]
        merged = [
            (_entity(key, group, self._type_of(group), share), group)
            for key, group, share in zip(places, groups, shares, strict=True)
        ]
        return sorted(merged, key=lambda pair: -pair[0].salience)

    def _is_in_quantity(self, text: str, name: NameMention) -> bool:
        """Whether it is part of a date or an amount, as in "15-JAN-2019" and "USD 500"."""
        start, end = name.mention.start, name.mention.end
        is_near_digit = _DIGIT.search(text, max(start - _DIGIT_WITHIN, 0), end + _DIGIT_WITHIN)
        if not (is_near_digit and self._lexicon) or name.is_alias:
            return False
        before = normal_form(text[max(start - _CONTEXT, 0) : start] + name.mention.text)
        own_start, own_end = len(before) - len(normal_form(name.mention.text)), len(before)
        around = normal_form(text[max(start - _CONTEXT, 0) : end + _CONTEXT])
        found = self._lexicon.quantities.find(around)
        return any(first <= own_start and own_end <= last for first, last, _ in found)

    def _type_of(self, group: Sequence[NameMention]) -> str | None:
        """The user's type, else the page's, else the one that most mentions have.

        Where a page and the tagger disagree, the page is more often right. But "French" alone
        stays MISC, although its page is a place, and a name with a legal form stays a firm.
        """
        if given := [name.type for name in group if name.is_alias and name.type]:
            return given[0]
        votes, title = [name.type for name in group if name.type], group[0].mention.title
        if "ORG" in votes and not group[0].own_id and has_legal_form(group[0].name):
            return "ORG"
        if title is None:
            # Without a tagger, every run of capitals is guessed to be a person.
            if not self._has_tagger and has_legal_form(group[0].name):
                return "ORG"
        elif not group[0].own_id and set(votes) != {"MISC"} and (kind := self._page_type(title)):
            return kind
        return max(dict.fromkeys(votes), key=votes.count, default=None)


def _page_type(store: Store, title: str) -> str | None:
    return types_of(store, [store.find_title(title)])[0]


def _entity(
    key: str, group: Sequence[NameMention], kind: str | None, salience: float
) -> DocumentEntity:
    first = group[0].mention
    confidence = max(n.probability if first.title is None else n.mention.confidence for n in group)
    # "China" rather than "Chinese".
    fullest = max(group, key=lambda name: (name.type != "MISC", len(name.name))).name
    spans = [(name.mention.start, name.mention.end) for name in group]
    page = first.title, first.qid, first.url
    return DocumentEntity(key, fullest, kind, *page, confidence, salience, spans)
