"""Which of a file's columns, or of its records' fields, hold a document's text, id and title."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from wikisense.errors import InputError
from wikisense.files.headers import name_key

# A role is what a column holds. For each, groups of names.
# A group counts only where no name of an earlier one is present.
_USUAL = {
    "text": (
        "text body content contents fulltext",
        "article articletext articlebody maintext document doc passage paragraph sentence "
        "message tweet post comment review abstract description",
    ),
    "id": (
        "id",
        "docid documentid docno articleid passageid tweetid postid pid uid uuid guid identifier",
    ),
    "title": ("title", "headline", "subject"),
}
# The highest of `WantedColumns.text_rank`.
PLAINLY_TEXT = 2
# Among a record's values, the key of the columns that have no role.
REST = "*"
_KEYS = {role: [frozenset(group.split()) for group in groups] for role, groups in _USUAL.items()}
_MOST_SHOWN = 20
_LONGEST_HEADER = 2000

cached_key = functools.lru_cache(maxsize=4096)(name_key)


@dataclass(frozen=True)
class WantedColumns:
    """The names or numbers that the user gave. `extra` are names that a file need not have."""

    id: str | None = None
    text: str | None = None
    title: str | None = None
    extra: tuple[str, ...] = ()
    header: bool | None = None  # whether a table has one; by default its names tell
    rest: bool = False  # whether all other columns go into `Document.extra` too

    @property
    def told(self) -> dict[str, str]:
        roles = {"id": self.id, "text": self.text, "title": self.title}
        return {role: name for role, name in roles.items() if name}

    def find(self, names: Sequence[str], source: str, *, numbered: bool = False) -> dict[str, int]:
        """The place among `names` of each role that is there. The text must be."""
        found = {
            role: _told(role, name, names, source, numbered) for role, name in self.told.items()
        }
        usual = {**_USUAL, **{name: (name_key(name),) for name in self.extra}}
        for role, groups in usual.items():
            matches = next(filter(None, (_among(group.split(), names) for group in groups)), [])
            if matches and role not in found:
                found[role] = _only(role, matches, names, source)
        if "text" not in found:
            raise InputError(
                f"{source} has no column called text, body or content. It has {_shown(names)}. "
                "Name the one that holds the text with --text-column."
            )
        return found

    def text_rank(self, names: Sequence[str]) -> int:
        """How plainly one of these names the text: 2 as "body" does, 1 as "abstract", or 0."""
        keys = {cached_key(name[:200]) for name in names}
        if self.text and not self.text.isdecimal():
            return PLAINLY_TEXT * (cached_key(self.text) in keys)
        plain, other = _KEYS["text"]
        return PLAINLY_TEXT if keys & plain else int(bool(keys & other))

    def better_name(
        self, role: str, known: str | None, names: Sequence[str], source: str
    ) -> str | None:
        """The one of `names` that fits a role better than the name `known` so far, if any."""
        for keys in _KEYS[role]:
            if known is not None and cached_key(known) in keys:
                break
            if matches := _among(keys, names):
                return names[_only(role, matches, names, source)]
        return None

    def count_known(self, cells: Sequence[str]) -> int:
        """How many of a row's cells name a wanted column: the evidence that it is the header."""
        usual = (name for groups in _USUAL.values() for name in " ".join(groups).split())
        told = (name_key(name) for name in self.told.values() if not name.isdecimal())
        return len(_among([*usual, *told], cells))

    def separator_of(self, line: str) -> str | None:
        """The separator, if this line is plainly a header. The rows below are then not asked."""
        names = line[:_LONGEST_HEADER].replace('"', "")
        if self.count_known([names]):
            return ","
        return next((mark for mark in ",\t;|" if self.count_known(names.split(mark)) > 1), None)


def _among(keys: Collection[str], names: Sequence[str]) -> list[int]:
    return [place for place, name in enumerate(names) if name_key(name[:200]) in keys]


def _told(role: str, wanted: str, names: Sequence[str], source: str, numbered: bool) -> int:
    matches = [place for place, name in enumerate(names) if name == wanted]
    if numbered and wanted.isdecimal() and 0 < int(wanted) <= len(names):
        return int(wanted) - 1
    if not (matches := matches or _among([name_key(wanted)], names)):
        raise InputError(f"{source} has no column {wanted!r}. It has {_shown(names)}.")
    return _only(role, matches, names, source)


def _only(role: str, matches: list[int], names: Sequence[str], source: str) -> int:
    if len(matches) > 1:
        first, second = (names[place] for place in matches[:2])
        remedy = f"Say which with --{role}-column" if role in _USUAL else "Rename one"
        by_number = ", by its number" if first == second and role in _USUAL else ""
        raise InputError(
            f"{source}: either {first!r} or {second!r} could be the {role}. {remedy}{by_number}."
        )
    return matches[0]


def _shown(names: Sequence[str]) -> str:
    more = ", …" if len(names) > _MOST_SHOWN else ""
    return ", ".join(repr(name[:40]) for name in names[:_MOST_SHOWN]) + more or "no columns"
