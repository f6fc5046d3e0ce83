"""Merges a text's mentions of names into its entities, and gives each one type."""

from collections import Counter
from collections.abc import Sequence

from wikisense.linking.entities.ids import entity_id, name_key
from wikisense.linking.entities.results import DocumentEntity
from wikisense.linking.entities.salience import mention_weights, saliences
from wikisense.linking.name_mentions import NameMention
from wikisense.linking.name_variants import LEGAL_FORMS
from wikisense.store.generation import Store
from wikisense.store.types import types_of

# Words that the tagger passed over are a name only if their link is this sure.
_SURE_LINK = 0.6

Merged = tuple[DocumentEntity, list[NameMention]]


def is_entity(name: NameMention, earlier: Sequence[NameMention], has_tagger: bool) -> bool:
    """On a wiki with types: whether a mention is a name's, and not a concept's like "dividend"."""
    if name.is_alias:
        return True
    # The tagger may end a name at the comma of "Zorvex Co., Ltd.".
    is_next = earlier and name.mention.start - earlier[-1].mention.end <= len("., ")
    if is_next and name_key(name.name) in LEGAL_FORMS:
        return False
    if name.probability:
        return True
    is_common_word = name.type == "MISC" and name.mention.text.islower()
    is_sure = name.mention.confidence >= _SURE_LINK or not has_tagger
    return name.type is not None and is_sure and not is_common_word


def merged_entities(store: Store, text: str, names: Sequence[NameMention]) -> list[Merged]:
    """Each entity with its mentions, the most salient first. `names` are in the text's order."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(entity_id(name), []).append(place)
    weights = mention_weights(text, names)
    counts = [sum(weights[place] for place in own) for own in places.values()]
    shares = saliences(counts, [own[0] for own in places.values()], len(names))
    groups = [[names[place] for place in own] for own in places.values()]
    merged = [
        (_entity(key, group, _type_of(store, group), share), group)
        for key, group, share in zip(places, groups, shares, strict=True)
    ]
    return sorted(merged, key=lambda pair: -pair[0].salience)


def _type_of(store: Store, group: Sequence[NameMention]) -> str | None:
    """The user's type, else the page's, else the one that most mentions have.

    Where a page and the tagger disagree, the page is more often right. But "French" alone stays
    MISC, although its page is a place.
    """
    if given := [name.type for name in group if name.is_alias and name.type]:
        return given[0]
    votes = Counter(name.type for name in group if name.type)
    title = group[0].mention.title
    if title is not None and not group[0].own_id and list(votes) != ["MISC"]:
        (of_page,) = types_of(store, [store.find_title(title)])
        if of_page:
            return of_page
    return max(votes, key=votes.__getitem__, default=None)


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
