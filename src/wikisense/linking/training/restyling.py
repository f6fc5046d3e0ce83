"""Rewrites pieces of articles so that they look like users' texts, and keeps their links as labels.

Articles give each name whole, once, in a context that fits it. News and posts name famous things
in passing, and are full of people and firms that the wiki lacks.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.linking.name_variants import LEGAL_FORMS
from wikisense.store.generation import Store

# The share of linked names that are swapped for a well-known one of their type, for an unknown one,
# and for an unknown person whose name the wiki has for someone else.
_FAMOUS, _UNKNOWN, _NAMESAKE = 0.3, 0.08, 0.1
# And the share of organisations that become an unknown one, named after something well known.
_NAMED_AFTER = 0.2
_FAMOUS_IN_LINKS = 8
# The shares that lose all but one word, gain a legal form, join a second place, or are in capitals.
_SHORTENED, _FIRST_NAME, _LEGAL_FORM, _PAIRED, _SHOUTED = 0.25, 0.2, 0.25, 0.04, 0.02
# The shares of pieces that open with their first name, open with a dateline, or lose their case.
_SUBJECT, _DATELINE, _LOWER_CASE = 0.2, 0.06, 0.05
_SPLICES = 20_000
_T = TypeVar("_T")
_LEGAL_FORMS = sorted(form.capitalize() for form in LEGAL_FORMS)


class Segment(NamedTuple):
    """Some text, which may be a mention."""

    text: str
    page: int | None = None  # None for no mention; ABSENT for one that the wiki lacks
    label: str | None = None  # its page's type


class Restyler:
    """Takes the names that it swaps in from the same pieces, so common names are drawn often."""

    def __init__(
        self, store: Store, pieces: list[list[Segment]], random: np.random.Generator
    ) -> None:
        self._random, in_links = random, store.links.incoming.offsets
        self._famous: dict[str, list[Segment]] = {}
        self._long: dict[str, list[list[str]]] = {}
        for name in (segment for piece in pieces for segment in piece):
            if name.label and name.page is not None:
                if in_links[name.page + 1] - in_links[name.page] >= _FAMOUS_IN_LINKS:
                    self._famous.setdefault(name.label, []).append(name)
                if " " in name.text:
                    self._long.setdefault(name.label, []).append(name.text.split(" "))
        self._namesakes = self._spliced_people(store)

    def restyled(self, piece: list[Segment]) -> list[Segment]:
        first = next((place for place, segment in enumerate(piece) if segment.label), 0)
        piece = piece[first:] if self._happens(_SUBJECT) else piece
        piece = [new for old in piece for new in (self._name(old) if old.label else [old])]
        if self._happens(_DATELINE) and {"LOC", "ORG"} <= self._famous.keys():
            place, source = self._any(self._famous["LOC"]), self._any(self._famous["ORG"])
            place = place._replace(text=place.text.upper())
            piece = [place, Segment(" ("), source, Segment(") - "), *piece]
        if self._happens(_LOWER_CASE):
            piece = [segment._replace(text=segment.text.lower()) for segment in piece]
        return piece

    def _name(self, name: Segment) -> Iterator[Segment]:
        name = self._swapped(name)
        words = name.text.split(" ")
        if name.label == "PER" and len(words) > 1 and self._happens(_SHORTENED):
            name = name._replace(text=words[0 if self._happens(_FIRST_NAME) else -1])
        elif name.label == "ORG" and self._happens(_LEGAL_FORM):
            name = name._replace(text=f"{name.text} {self._any(_LEGAL_FORMS)}")
        elif name.label == "LOC" and "LOC" in self._famous and self._happens(_PAIRED):
            yield from (self._any(self._famous["LOC"]), Segment("-"))
        yield name._replace(text=name.text.upper()) if self._happens(_SHOUTED) else name

    def _swapped(self, name: Segment) -> Segment:
        label = name.label or ""
        if label in self._famous and self._happens(_FAMOUS):
            return self._any(self._famous[label])
        if label == "PER" and self._namesakes and self._happens(_NAMESAKE):
            return Segment(self._any(self._namesakes), ABSENT, label)
        if label == "ORG" and self._famous and self._happens(_NAMED_AFTER):
            source = self._any(self._famous[self._any(list(self._famous))])
            tail = self._any(self._long.get(label, [[]]))[-2:][self._happens(0.5) :]
            tail = (
                [self._any(_LEGAL_FORMS)] if source.label != "ORG" and self._happens(0.3) else tail
            )
            if tail:
                return Segment(" ".join([source.text, *tail]), ABSENT, label)
        if label in ("PER", "ORG") and label in self._long and self._happens(_UNKNOWN):
            one, other = self._any(self._long[label]), self._any(self._long[label])
            if one[0] != other[0] and one[1:] != other[1:]:
                return Segment(" ".join([one[0], *other[1:]]), ABSENT, label)
        return name

    def _spliced_people(self, store: Store) -> list[str]:
        """One person's first name and another's surname, where the wiki has that as a name."""
        people = [words for words in self._long.get("PER", ()) if len(words) == 2]
        if not people:
            return []
        draws = self._random.integers(len(people), size=(_SPLICES, 2)).tolist()
        names = [f"{people[a][0]} {people[b][1]}" for a, b in draws]
        taken = set(map(" ".join, people))
        known = store.names.table.find_all(Strings.from_texts(names)) != ABSENT
        return [
            name
            for name, is_known in zip(names, known, strict=True)
            if is_known and name not in taken
        ]

    def _happens(self, share: float) -> bool:
        return self._random.random() < share

    def _any(self, choices: list[_T]) -> _T:
        return choices[int(self._random.random() * len(choices))]
