"""The files of a dump that is still on a download site."""

import re
from dataclasses import dataclass

from wikisense.errors import DownloadError

# The SQL tables that a build reads.
TABLES = ("page_props", "langlinks", "categorylinks", "linktarget", "redirect")
_SAFE_NAME = re.compile(r"\w[\w.-]{0,200}\.(bz2|gz)", re.ASCII)


@dataclass(frozen=True)
class DumpFile:
    """One file to fetch. `hash_name` is a name in hashlib, and `hash_value` is hexadecimal."""

    name: str
    url: str
    size: int
    hash_name: str
    hash_value: str

    def __post_init__(self) -> None:
        if not _SAFE_NAME.fullmatch(self.name):
            raise DownloadError(
                f"The site lists {self.name!r}, which is not the plain name of a dump file. "
                "Use another --mirror."
            )


@dataclass(frozen=True)
class Dump:
    """A wiki's XML files in page order, then its SQL tables. `date` is that of the XML."""

    wiki: str
    date: str
    files: tuple[DumpFile, ...]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)
