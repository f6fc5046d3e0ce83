"""The files of a dump that is still on a download site."""

import datetime
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from wikisense.errors import DownloadError

# The SQL tables that a build reads, and what each gives.
TABLES = {
    "page_props": "Wikidata ids and hidden categories",
    "langlinks": "language links",
    "categorylinks": "the categories that templates add",
    "linktarget": "the names of those categories",
    "redirect": "which redirects leave the wiki",
}
_DATE = re.compile(r"(?<![0-9a-z])(?:19|20)\d\d-?\d\d-?\d\d(?!\d)")
_SAFE_NAME = re.compile(r"\w[\w.-]{0,200}\.(bz2|gz|zst)", re.ASCII)


@dataclass(frozen=True)
class DumpFile:
    """One file to fetch. `hash_name` is a name in hashlib, and `hash_value` is hexadecimal."""

    name: str
    url: str
    size: int
    hash_name: str
    hash_value: str | None  # None for a file that carries its own checksum

    def __post_init__(self) -> None:
        if not _SAFE_NAME.fullmatch(self.name):
            raise DownloadError(
                f"The site lists {self.name!r}, which is not the plain name of a dump file. "
                "Use another --mirror."
            )

    @property
    def is_table(self) -> bool:
        return self.name.endswith(".sql.gz")


@dataclass(frozen=True)
class Dump:
    """A wiki's XML files in page order, then its SQL tables. `date` is that of the XML."""

    wiki: str
    date: str
    files: tuple[DumpFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def table_dates(self) -> dict[str, str]:
        """The date of the run that each of its tables comes from."""
        return table_dates(file.name for file in self.files)

    def without(self, files: Collection[DumpFile]) -> "Dump":
        return Dump(self.wiki, self.date, tuple(file for file in self.files if file not in files))


def table_dates(file_names: Iterable[str]) -> dict[str, str]:
    """Which tables there are among files named as Wikimedia names them, with their dates."""
    return {
        table: date_in(name) or ""
        for name in file_names
        for table in TABLES
        if name.endswith(f"-{table}.sql.gz")
    }


def date_in(name: str) -> str | None:
    """The date in the name of a dump's file or folder, as YYYY-MM-DD."""
    try:
        found = _DATE.search(name)
        return datetime.date.fromisoformat(found[0]).isoformat() if found else None
    except ValueError:
        return None
