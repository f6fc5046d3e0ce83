"""A set of notes: the title and other names of each, and which note a link means."""

import posixpath
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from wikisense.files.lines import read_text
from wikisense.markdown.front_matter import Fields, split_front_matter

SUFFIXES = (".md", ".markdown")
ALIAS_FIELDS = ("aliases", "alias")
_OPENING_HEADING = re.compile(r"\s*# +(.+?)[ #]*$", re.M)


@dataclass(frozen=True)
class Note:
    path: Path
    place: str  # its path within the vault, with slashes and without the suffix
    title: str
    fields: Fields
    text_start: int
    aliases: tuple[str, ...]

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.place)

    def text(self) -> str:
        return read_text(self.path)[self.text_start :]


class Vault:
    """A note's title is its file's name or, where several share that, its path in the vault.

    Args:
        files: each note's path, with the folder that it was found under.
    """

    def __init__(self, files: Iterable[tuple[Path, Path]]) -> None:
        places: dict[str, Path] = {}
        for path, root in files:
            place = _composed(path.relative_to(root).with_suffix("").as_posix())
            while place in places:
                place = f"{root.resolve().name}/{place}"
            places[place] = path
        names = Counter(_key(posixpath.basename(place)) for place in places)
        self.notes = [
            _read(
                path, place, name if names[_key(name := posixpath.basename(place))] == 1 else place
            )
            for place, path in places.items()
        ]
        self._by_place = {_key(note.place): note for note in self.notes}
        self._by_title = {note.title: note for note in self.notes}
        self._by_name: dict[str, list[Note]] = {}
        for note in self.notes:
            self._by_name.setdefault(_key(posixpath.basename(note.place)), []).append(note)
        owners: dict[str, dict[str, Note]] = {}
        for note in self.notes:
            for alias in note.aliases:
                owners.setdefault(_key(alias), {})[note.place] = note
        self._by_alias = {
            alias: next(iter(notes.values())) for alias, notes in owners.items() if len(notes) == 1
        }

    def titled(self, title: str) -> Note | None:
        return self._by_title.get(title)

    def redirects(self, note: Note) -> list[str]:
        """Those of its aliases that no other note has as its name or alias."""
        return [
            alias
            for alias in note.aliases
            if self._by_alias.get(_key(alias)) is note
            and all(other is note for other in self._by_name.get(_key(alias), ()))
        ]

    def find(self, target: str, origin: Note) -> Note | None:
        """The note that a wiki link means, in any letter case: by path, name or alias."""
        name = _without_suffix(target.strip())
        for place in (posixpath.join(origin.folder, name), name):
            if note := self._by_place.get(_key(posixpath.normpath(place).lstrip("/"))):
                return note
        ending = f"/{_key(name)}"
        namesakes = self._by_name.get(_key(posixpath.basename(name)), [])
        fitting = [note for note in namesakes if _key(note.place).endswith(ending)]
        nearest = min(fitting, key=lambda note: note.place.count("/"), default=None)
        return nearest or self._by_alias.get(_key(name))

    def find_address(self, address: str, origin: Note) -> Note | None:
        """The note that a Markdown link leads to; None for a web page or another file."""
        try:
            parts = urlsplit(address)
        except ValueError:
            return None
        path = unquote(parts.path).rstrip("/")
        if parts.scheme or parts.netloc or not path:
            return None
        forms = (path, f"{path}/index", f"{path}/README")
        return next(filter(None, (self.find(form, origin) for form in forms)), None)


def is_note(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _read(path: Path, place: str, title: str) -> Note:
    source = read_text(path)
    fields, start = split_front_matter(source, str(path))
    names = [name for field in (*ALIAS_FIELDS, "title") for name in fields.get(field, ())]
    # Many sites name a file "getting-started", and give its title as the first heading.
    if (heading := _OPENING_HEADING.match(source, start)) and not re.search(
        r"[][*`{<]", heading[1]
    ):
        names.append(heading[1])
    aliases = dict.fromkeys(_composed(" ".join(name.split())) for name in names)
    return Note(path, place, title, fields, start, tuple(a for a in aliases if a != title))


def _without_suffix(name: str) -> str:
    suffix = PurePosixPath(name).suffix
    return name.removesuffix(suffix) if suffix.lower() in SUFFIXES else name


def _composed(name: str) -> str:
    """A Mac writes accents apart in the names of files."""
    return unicodedata.normalize("NFC", name)


def _key(name: str) -> str:
    return _composed(name).casefold()
