"""Sorts the files that a user names into XML dumps and SQL tables of one wiki."""

import glob
import logging
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from wikisense.dumps import receipts, sql
from wikisense.dumps.remote import TABLES, date_in
from wikisense.dumps.site import Site
from wikisense.dumps.xml_file import XmlFile
from wikisense.errors import DumpError

StrPath = str | os.PathLike[str]

_DUMP_NAME = re.compile(r"[^.].*\.(xml|sql)(-\w+)?(\.(bz2|gz|xz|7z|zip))?(\.\d+)?", re.I)
_INDEX_LINES = re.compile(rb"\d+:\d+:.+\n")
_ONLY_COMMENTS = re.compile(rb"(?:\s|--.*+|/\*.*?\*/;?)*+")
_SQL = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:--|/\*|#|(?:CREATE|DROP|SET|USE|INSERT|LOCK)\s)", re.I)

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sources:
    xml_files: list[XmlFile]
    tables: dict[str, Path]
    site: Site
    # Whether they were downloaded for this build, and so may be deleted once they are read.
    are_temporary: bool = False

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self.xml_files] + list(self.tables.values())

    @property
    def xml_date(self) -> str | None:
        """The newest date in the names of the XML files, as YYYY-MM-DD."""
        return max(filter(None, (date_in(file.path.name) for file in self.xml_files)), default=None)

    def table_date(self, table: str) -> str | None:
        """The day on which a table was dumped: by its name, or else by its last line."""
        return date_in(self.tables[table].name) or sql.completion_date(self.tables[table])

    def finish_with(self, file: XmlFile) -> None:
        """Say that a build's checkpoints now hold all that it needs of this file."""
        if self.are_temporary:
            receipts.replace_by_receipt(file.path)


def find_sources(
    names: Iterable[StrPath], lang: str | None = None, base_url: str | None = None
) -> Sources:
    """Files, folders or patterns. Every header is read, so a wrong file fails before any work."""
    xml_files: list[XmlFile] = []
    tables: dict[str, Path] = {}
    paths = list(dict.fromkeys(path for name in names for path in _files(name)))
    for path in paths:
        start = receipts.start_of(path)
        if ".sql" in path.suffixes and _ONLY_COMMENTS.fullmatch(start):
            _log.warning("%s holds no table, so the build goes on without it", path)
        elif _INDEX_LINES.match(start):
            _log.warning("%s is a multistream index, which is not needed", path)
        elif _SQL.match(start):
            _add_table(tables, path)
        else:
            xml_files.append(XmlFile.of(path, start))
    if not xml_files:
        given = ", ".join(map(str, paths)) or "an empty list"
        raise DumpError(f"There is no XML dump of pages among the sources: {given}.")
    newest = max(xml_files, key=lambda file: file.schema)
    for file in () if base_url else xml_files:
        _check_same_wiki(file, newest)
    return Sources(xml_files, tables, newest.site.with_choices(lang, base_url))


def is_dump_name(name: str) -> bool:
    """Not a checksum file's, nor a hidden one's."""
    return bool(_DUMP_NAME.fullmatch(name))


def _files(name: StrPath) -> Iterator[Path]:
    path = Path(name).expanduser().absolute()
    if path.is_dir():
        found = sorted(p for p in path.iterdir() if is_dump_name(p.name) and p.is_file())
        if not found:
            raise DumpError(f"The folder {name} holds no .xml or .sql dump.")
        yield from found
    elif path.is_file() or receipts.is_replaced(path):
        yield path
    elif path.exists():
        raise DumpError(f"{name} is a pipe or a device. Name the dump's file, compressed or not.")
    # A script, or a Windows shell, hands patterns over unexpanded.
    elif matches := sorted(glob.glob(str(path))):  # noqa: PTH207
        yield from map(Path, matches)
    else:
        raise DumpError(f"Cannot read {name}: there is no such file.")


def _add_table(tables: dict[str, Path], path: Path) -> None:
    # A site may give all its tables a prefix.
    name = sql.table_name(path)
    table = next((table for table in TABLES if name.endswith(table)), None)
    if table is None:
        _log.warning("%s holds the table %s, which is not needed", path, name)
    elif tables.setdefault(table, path) != path:
        raise DumpError(f"{tables[table]} and {path} both hold the {table} table. Give only one.")


def _check_same_wiki(file: XmlFile, other: XmlFile) -> None:
    if file.site.host and other.site.host and file.site.host != other.site.host:
        raise DumpError(
            f"{file.path} is from {file.site.host}, but {other.path} is from {other.site.host}. "
            "Give one wiki at a time; if this is one wiki that has moved, pass --base-url."
        )
