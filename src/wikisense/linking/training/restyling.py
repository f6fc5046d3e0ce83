"""Rewrites pieces of articles so that they look like users' texts, and keeps their links as labels.

Articles give each name whole, once, in a context that fits it. News and posts name famous things
in passing, and are full of people and firms that the wiki lacks.
"""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple, TypeVar

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense._core.strings import Strings
from wikisense.linking.name_variants import LEGAL_FORMS, bare_name
from wikisense.linking.stored import in_link_count
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT

# The share of linked names that are swapped for a well-known one of their type, for an unknown one,
# and for an unknown person whose name the wiki has for someone else.
_FAMOUS, _UNKNOWN, _NAMESAKE = 0.3, 0.1, 0.25
# The shares of organisations that become an unknown one, named after something well known; and an
# obscure one with a coined name and a legal form.
_NAMED_AFTER, _COINED, _BARE_FIRM = 0.2, 0.04, 0.3
_FAMOUS_IN_LINKS, _OBSCURE_IN_LINKS, _FAR_BETTER_KNOWN = 8, 4, 3
# The shares that lose all but one word, gain a legal form, join a second place, or are in capitals.
_SHORTENED, _FIRST_NAME, _LEGAL_FORM, _PAIRED, _SHOUTED = 0.25, 0.2, 0.25, 0.04, 0.02
# The shares of pieces that open with their first name, open with a dateline, or lose their case.
_SUBJECT, _DATELINE, _LOWER_CASE = 0.2, 0.06, 0.05
_SPLICES = 10_000
_T = TypeVar("_T")
_LEGAL_FORMS = sorted(form.capitalize() for form in LEGAL_FORMS)


class Stretch(NamedTuple):
    """Some text, which may be a mention."""

    text: str
    page: int | None = None  # None for no mention; ABSENT for one that the wiki lacks
    label: str | None = None  # its page's type


class Restyler:
    """Takes the names that it swaps in from the same pieces, so common names are drawn often."""

    def __init__(
        self,
        store: Store,
        pieces: list[list[Stretch]],
        random: np.random.Generator,
    ) -> None:
        self._random, self._store = random, store
        self._famous: dict[str, list[Stretch]] = {}
        self._coined: list[Stretch] = []
        self._long: dict[str, list[list[str]]] = {}
        for name in (segment for piece in pieces for segment in piece):
            if name.label and name.page is not None:
                if self._in_links(name) >= _FAMOUS_IN_LINKS and self._is_best_known(name):
                    self._famous.setdefault(name.label, []).append(name)
                if self._is_coined(name):
                    self._coined.append(name)
                # The surnames of famous people are too rare among those that the wiki lacks.
                is_famous = name.label == "PER" and self._in_links(name) > _OBSCURE_IN_LINKS
                if " " in name.text and not is_famous:
                    self._long.setdefault(name.label, []).append(name.text.split(" "))
        self._namesakes = self._spliced_people(store)

    def restyled(self, piece: list[Stretch]) -> list[Stretch]:
        first = next((place for place, segment in enumerate(piece) if segment.label), 0)
        piece = piece[first:] if self._happens(_SUBJECT) else piece
        piece = [new for old in piece for new in (self._name(old) if old.label else [old])]
        if self._happens(_DATELINE) and {"LOC", "ORG"} <= self._famous.keys():
            place, source = self._any(self._famous["LOC"]), self._any(self._famous["ORG"])
            place = place._replace(text=place.text.upper())
            piece = [place, Stretch(" ("), source, Stretch(") - "), *piece]
        if self._happens(_LOWER_CASE):
            piece = [segment._replace(text=segment.text.lower()) for segment in piece]
        return piece

    def _name(self, name: Stretch) -> Iterator[Stretch]:
        if name.label == "ORG" and self._coined and self._happens(_COINED):
            firm = self._any(self._coined)
            yield firm._replace(text=f"{firm.text} {self._any(_LEGAL_FORMS)}")
            return
        name = self._swapped(name)
        words = name.text.split(" ")
        if name.label == "PER" and len(words) > 1 and self._happens(_SHORTENED):
            name = name._replace(text=words[0 if self._happens(_FIRST_NAME) else -1])
        elif name.label == "ORG" and self._happens(_LEGAL_FORM):
            name = name._replace(text=f"{name.text} {self._any(_LEGAL_FORMS)}")
        elif name.label == "LOC" and "LOC" in self._famous and self._happens(_PAIRED):
            yield from (self._any(self._famous["LOC"]), Stretch("-"))
        yield name._replace(text=name.text.upper()) if self._happens(_SHOUTED) else name

    def _swapped(self, name: Stretch) -> Stretch:
        label = name.label or ""
        if label in self._famous and self._happens(_FAMOUS):
            return self._any(self._famous[label])
        if label == "PER" and self._namesakes and self._happens(_NAMESAKE):
            return Stretch(self._any(self._namesakes), ABSENT, label)
        if label == "ORG" and self._famous and label in self._long and self._happens(_NAMED_AFTER):
            return Stretch(self._named_after(), ABSENT, label)
        if label in ("PER", "ORG") and label in self._long and self._happens(_UNKNOWN):
            one, other = self._any(self._long[label]), self._any(self._long[label])
            if one[0] != other[0] and one[1:] != other[1:]:
                return Stretch(" ".join([one[0], *other[1:]]), ABSENT, label)
        return name

    def _named_after(self) -> str:
        """Something well known, with the last words of an organisation, or else a legal form."""
        source = self._any(self._famous[self._any(list(self._famous))])
        if source.label != "ORG" and self._happens(_BARE_FIRM):
            return f"{source.text} {self._any(_LEGAL_FORMS)}"
        words = bare_name(self._any(self._long["ORG"]))
        return " ".join([source.text, *words[-self._any([1, 2]) :]])

    def _spliced_people(self, store: Store) -> list[str]:
        """One person's first name and another's surname, where the wiki has that as a name."""
        people = [words for words in self._long.get("PER", ()) if len(words) == 2]
        if not people:
            return []
        draws = self._random.integers(len(people), size=(_SPLICES, 2)).tolist()
        pairs = [(people[a], people[b]) for a, b in draws]
        names = [f"{a[0]} {b[1]}" for a, b in pairs if a[0] != b[0] and a[1] != b[1]]
        known = store.names.table.find_all(Strings.from_texts(names)) != ABSENT
        return list(compress(names, known))

    def _is_best_known(self, name: Stretch) -> bool:
        """Out of its context, "US" is the country, although editors also link it to charts."""
        number = self._store.names.table.find(name.text)
        if number == ABSENT:
            return True
        pages, values = self._store.names.pages.row(number)
        pages, offsets = pages[values >> COUNT_SHIFT > 1], self._store.links.incoming.offsets
        most = (offsets[pages + 1] - offsets[pages]).max(initial=0)
        return bool(_FAR_BETTER_KNOWN * self._in_links(name) >= most)

    def _is_coined(self, name: Stretch) -> bool:
        """A rare word that is a page's whole title. The type of so obscure a page is a guess."""
        if " " in name.text or self._in_links(name) > _OBSCURE_IN_LINKS:
            return False
        return self._store.pages.titles.strings.text(name.page or 0) == name.text

    def _in_links(self, name: Stretch) -> int:
        return in_link_count(self._store, name.page or 0)

    def _happens(self, share: float) -> bool:
        return self._random.random() < share

    def _any(self, choices: list[_T]) -> _T:
        return choices[int(self._random.random() * len(choices))]
