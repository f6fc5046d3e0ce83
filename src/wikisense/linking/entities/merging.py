"""Merges a text's mentions of names into its entities, and gives each one type."""

from collections.abc import Sequence

from wikisense.linking.entities.ids import entity_id, has_legal_form, name_key
from wikisense.linking.entities.results import DocumentEntity
from wikisense.linking.entities.salience import mention_weights, saliences
from wikisense.linking.name_mentions import NameMention
from wikisense.linking.name_variants import LEGAL_FORMS

Merged = tuple[DocumentEntity, list[NameMention]]


def is_name(name: NameMention, earlier: Sequence[NameMention]) -> bool:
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
    return name.type is not None and not is_common_word


def entities_of(text: str, names: Sequence[NameMention]) -> list[Merged]:
    """Each entity with its mentions, the most salient first. `names` are in order."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        places.setdefault(entity_id(name), []).append(place)
    weights = mention_weights(text, names)
    counts = [sum(weights[place] for place in own) for own in places.values()]
    shares = saliences(counts, [own[0] for own in places.values()], len(names))
    groups = [[names[place] for place in own] for own in places.values()]
    merged = [
        (_entity(key, group, _type_of(group), share), group)
        for key, group, share in zip(places, groups, shares, strict=True)
    ]
    return sorted(merged, key=lambda pair: -pair[0].salience)


def _type_of(group: Sequence[NameMention]) -> str | None:
    """The user's type, else the one that `link` and `tag` give most of the mentions.

    "France" outvotes "French", which is MISC; and a name with a legal form is a firm.
    """
    if given := [name.type for name in group if name.is_alias and name.type]:
        return given[0]
    if group[0].mention.title is None and has_legal_form(group[0].name):
        return "ORG"
    votes = [kind for name in group if (kind := name.mention.type or name.type)]
    votes = [kind for kind in votes if kind != "MISC"] if "LOC" in votes else votes
    return max(dict.fromkeys(votes), key=votes.count, default=None)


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
