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


def entities_of(mentions: Iterable[Mention], text_length: int) -> list[Entity]:
    """The most salient first. Saliences add up to 1.

    An entity weighs the sum of its mentions' confidences: twice that if it opens the text, falling
    to once if it first comes at the end.
    """
    groups: dict[str, list[Mention]] = {}
    for mention in sorted(mentions, key=lambda mention: mention.start):
        if mention.title is not None:
            groups.setdefault(mention.title, []).append(mention)
    weights = {
        title: sum(m.confidence for m in group) * (2 - group[0].start / max(text_length, 1))
        for title, group in groups.items()
    }
    total = sum(weights.values()) or 1
    ranked = sorted(groups, key=lambda title: -weights[title])
    return [_entity(title, groups[title], weights[title] / total) for title in ranked]


def _entity(title: str, group: list[Mention], salience: float) -> Entity:
    first, surest = group[0], max(mention.confidence for mention in group)
    page = title, first.page_id, first.qid, first.url, first.type
    return Entity(*page, salience, len(group), surest, first.start, first.end, first.text)
