"""How central each entity is to a text, from its mentions."""

from collections.abc import Iterable
from dataclasses import dataclass

from wikisense.linking.results import Mention
from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class Entity(Result):
    """`start`, `end` and `text` are of its first mention; `confidence` is of its surest."""

    title: str
    page_id: int | None
    qid: str | None
    url: str | None
    type: str | None
    salience: float
    count: int
    confidence: float
    start: int
    end: int
    text: str
    entity_id: str | None = None


def entities_of(mentions: Iterable[Mention], text_length: int) -> list[Entity]:
    """The most salient first. Saliences add up to 1.

    An entity weighs the sum of its mentions' confidences: twice that if it opens the text, falling
    to once if it first comes at the end.
    """
    # A user's own entities may share a title, with each other or with a page.
    groups: dict[tuple[str, str | None, str | None], list[Mention]] = {}
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if mention.title is not None:
            groups.setdefault((mention.title, mention.url, mention.entity_id), []).append(mention)
    weights = {
        key: sum(m.confidence for m in group) * (2 - group[0].start / max(text_length, 1))
        for key, group in groups.items()
    }
    total = sum(weights.values()) or 1
    ranked = sorted(groups, key=lambda key: -weights[key])
    return [_entity(key[0], groups[key], weights[key] / total) for key in ranked]


def _entity(title: str, group: list[Mention], salience: float) -> Entity:
    first, surest = group[0], max(mention.confidence for mention in group)
    page = title, first.page_id, first.qid, first.url, first.type
    place = first.start, first.end, first.text
    return Entity(*page, salience, len(group), surest, *place, first.entity_id)
