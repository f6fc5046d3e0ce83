"""Every mention of a name in a text, linked or not, with its type and its group."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.linking.batching import TextBatch
from wikisense.linking.mentions.grouping import FoundMentions, NameUse
from wikisense.linking.mentions.words import Tokenised
from wikisense.linking.reporting import NIL
from wikisense.linking.results import Mention


class NameMention(NamedTuple):
    mention: Mention  # its title is None if the wiki lacks the name
    # The mentions of one text that have the same group share one decision. It is the offset of one.
    group: int
    name: str  # the group's longest form, normalised
    type: str | None  # the group's
    probability: float = 0.0  # the tagger's, that the group is a name of that type
    is_alias: bool = False  # whether one of the user's aliases decided it
    own_id: str | None = None  # of a user's own entity, which is no page


def name_mentions(
    batch: TextBatch, doc: Tokenised, found: FoundMentions, links: dict[int, tuple[int, Mention]]
) -> Iterator[tuple[int, NameMention]]:
    """In the order of the texts. `links` has the text and link of each name that is linked."""
    spots, taken = found.mentions.spots, set[int]()
    groups: dict[int, list[tuple[NameUse, Mention | None]]] = {}
    uses = {use.mention: use for use in found.uses}
    for place, (_, link) in links.items():
        start, end, first, stop = [column.item(place) for column in spots[:4]]
        use = uses.get(place) or NameUse(first, stop, start, end, None)
        groups.setdefault(spots.firsts.item(found.groups.item(place)), []).append((use, link))
        taken.update(range(first, stop))
    taken.update(batch.docs.in_address.nonzero()[0].tolist())
    for use in found.uses:
        head = use.long_form or use
        if (use.probability or head.probability) and taken.isdisjoint(range(use.first, use.stop)):
            groups.setdefault(ABSENT - head.first, []).append((use, None))
    if not groups:
        return iter(())
    ordered = [use for group in groups.values() for use, _ in group]
    firsts, starts, ends = (
        np.array([(u.first, u.start, u.end) for u in ordered], np.int64).reshape(-1, 3).T
    )
    sections = doc.texts_of(firsts)
    columns = sections, *batch.offsets_of(sections, starts, ends)
    spans = zip(*(column.tolist() for column in columns), strict=True)
    members = [
        member
        for group in groups.values()
        for member in _members(batch, doc, group, list(islice(spans, len(group))))
    ]
    return (member[1:] for member in sorted(members, key=lambda member: member[0]))


def _members(
    batch: TextBatch,
    doc: Tokenised,
    group: list[tuple[NameUse, Mention | None]],
    spans: list[tuple[int, ...]],
) -> Iterator[tuple[int, int, NameMention]]:
    """`spans` has each mention's section, and its start and end in the caller's text."""
    longest = max((use for use, _ in group), key=lambda use: use.stop - use.first)
    name = doc.data[longest.start : longest.end].tobytes().decode(errors="replace")
    votes: dict[str | None, int] = {}
    for use, _ in group:
        if use.probability:
            weight = round(100 * use.probability) * (use.stop - use.first)
            votes[use.label] = votes.get(use.label, 0) + weight
    link = group[0][1]
    kind = max(votes, key=votes.__getitem__) if votes else link.type if link else None
    probability = max(max(use.probability, (use.long_form or use).probability) for use, _ in group)
    owner, base, text = batch.sections[spans[0][0]]
    for (use, link), (_, start, end) in zip(group, spans, strict=True):
        label = use.label if use.probability else kind
        mention = link or Mention(start, end, text[start - base : end - base], *NIL, 0.0, label)
        yield use.first, owner, NameMention(mention, spans[0][1], name, kind, probability)
