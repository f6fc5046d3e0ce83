"""Merges a text's mentions of names into its entities."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wikisense.linking.entities.ids import entity_id
from wikisense.linking.entities.results import DocumentEntity
from wikisense.linking.entities.salience import saliences
from wikisense.linking.name_mentions import NameMention

# MISC is mostly words like "French", which describe a text's subject and seldom are it.
_MISC_WEIGHT = 0.5

Merged = tuple[DocumentEntity, list[NameMention]]


def merged_entities(
    names: Iterable[NameMention], length: int, other_type: str | None
) -> list[Merged]:
    """Each entity with its mentions, the most salient first.

    `names` are in the order of the text. `other_type` is for a name that nothing gives a type.
    """
    by_id: dict[tuple[str, str | None], list[NameMention]] = {}
    for name in names:
        by_id.setdefault((entity_id(name), name.mention.url), []).append(name)
    groups = list(by_id.values())
    kinds = [_type_of(group) or other_type for group in groups]
    counts = [
        sum(max(name.mention.confidence, name.probability) for name in group)
        * (_MISC_WEIGHT if kind == "MISC" else 1)
        for group, kind in zip(groups, kinds, strict=True)
    ]
    shares = saliences(counts, [group[0].mention.start for group in groups], length)
    merged = [
        (_entity(key[0], group, kind, share), group)
        for key, group, kind, share in zip(by_id, groups, kinds, shares, strict=True)
    ]
    return sorted(merged, key=lambda pair: -pair[0].salience)


def _type_of(group: Sequence[NameMention]) -> str | None:
    votes = Counter(name.type for name in group if name.type)
    return max(votes, key=votes.__getitem__, default=None)


def _entity(
    key: str, group: Sequence[NameMention], kind: str | None, salience: float
) -> DocumentEntity:
    first = group[0].mention
    confidence = max(n.probability if first.title is None else n.mention.confidence for n in group)
    fullest = max((name.name for name in group), key=len)
    spans = [(name.mention.start, name.mention.end) for name in group]
    page = first.title, first.qid, first.url
    return DocumentEntity(key, fullest, kind, *page, confidence, salience, spans)
