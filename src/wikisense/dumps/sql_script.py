"""Walks the statements of an SQL dump through a window of bounded size."""

import re
from pathlib import Path
from typing import NamedTuple

from wikisense import limits
from wikisense.dumps.streams import DumpStream
from wikisense.errors import DumpError, LimitError

READ_BYTES = 4 * limits.MEGABYTE
# Anything but the rows of an INSERT fits in this many bytes.
LOOKAHEAD_BYTES = limits.MEGABYTE // 4

_FLAGS = re.IGNORECASE | re.DOTALL
_NAME = rb"""(?:`[^`]++`|"[^"]++"|[\w$]++)"""
_TABLE = rb"(?:%b\.)?(?P<table>%b)" % (_NAME, _NAME)
_QUOTED = rb"""'(?:[^'\\]++|\\.)*+'|"[^"]*+"|`[^`]*+`"""
_COMMENT = rb"(?:--|#)[^\n]*+|/\*.*?\*/"
_REST = rb"""(?:%b|%b|(?!/\*)[^;'"`])*+;""" % (_QUOTED, _COMMENT)

_INSERT = re.compile(
    rb"(?:INSERT|REPLACE)\s+(?:(?:IGNORE|DELAYED)\s+)*INTO\s+%b\s*"
    rb"(?:\((?P<columns>[^)]*+)\)\s*)?VALUES" % _TABLE,
    _FLAGS,
)
_CREATE = re.compile(
    rb"CREATE\s+(?:OR\s+REPLACE\s+)?TABLE\s+(?:IF\s+NOT\s+EXISTS\s+)?%b\s*\((?P<body>%b)"
    % (_TABLE, _REST),
    _FLAGS,
)
_HOLDS_NO_ROWS = re.compile(
    rb"[\s;]++|\xef\xbb\xbf|%b|(?:SET|DROP|LOCK|UNLOCK|ALTER|USE|START|BEGIN|COMMIT|CHANGE"
    rb"|CREATE\s+(?:DATABASE|(?:UNIQUE\s+)?INDEX))\b%b" % (_COMMENT, _REST),
    _FLAGS,
)
_DEFINITION_TOKEN = re.compile(rb"%b|%b|[\w$]+|[(),]" % (_QUOTED, _COMMENT), _FLAGS)
_NOT_A_COLUMN = re.compile(
    rb"PRIMARY|UNIQUE|KEY|INDEX|FULLTEXT|SPATIAL|CONSTRAINT|FOREIGN|CHECK", _FLAGS
)
# Statements that a dump tool writes before a table's rows, and always undoes after them.
_OPENING = re.compile(rb"^-- (?:MySQL|MariaDB) dump|DISABLE KEYS|^LOCK TABLES|SET @OLD_SQL_MODE")
_CLOSING = re.compile(rb"^-- Dump completed|ENABLE KEYS|^UNLOCK TABLES|SQL_MODE=@OLD_SQL_MODE")


class SqlTable(NamedTuple):
    name: str
    columns: list[str]


class Insert(NamedTuple):
    """An INSERT's text up to its first row, and the columns in the order that its rows have."""

    head: bytes
    columns: list[str]


class Script:
    """The dump of one table. `data[at:]` is what has been read from the file and not yet used."""

    def __init__(self, path: Path, stream: DumpStream) -> None:
        self.data = b""
        self.at = 0
        self._path = path
        self._stream = stream
        self._bytes_before = self._lines_before = 0
        self._opened = self._closed = False
        self._skip_to_statement()
        found = _CREATE.match(self.data, self.at)
        if not found:
            raise self.error("expected the CREATE TABLE statement that begins an SQL table dump")
        self.table = SqlTable(_unquoted(found["table"]), _defined_columns(found["body"]))
        self.at = found.end()

    def next_insert(self) -> Insert | None:
        """Move to the first row of the next INSERT. None at the end of a whole file."""
        self._skip_to_statement()
        if self.at == len(self.data):
            if self._opened and not self._closed:
                raise self.cut("before the lines that close a dump")
            return None
        found = _INSERT.match(self.data, self.at) or _CREATE.match(self.data, self.at)
        if not found:
            raise self.error("the file is cut or damaged: expected an SQL statement")
        if found.re is _CREATE or _unquoted(found["table"]) != self.table.name:
            raise self.error(
                f"a second table follows {self.table.name}; dump each table to a file of its own"
            )
        self.at, self._closed = found.end(), False
        listed = [_unquoted(name).lower() for name in re.findall(_NAME, found["columns"] or b"")]
        return Insert(found[0], listed or self.table.columns)

    def read_more(self) -> bool:
        """Drop what is used and read on. False at the end of the file."""
        unused = len(self.data) - self.at
        room = limits.SQL_STATEMENT_BYTES - unused
        if room <= 0:
            raise LimitError(
                f"{self._place()}: a row is longer than the limit of "
                f"{limits.SQL_STATEMENT_BYTES:,} bytes; the file is probably damaged"
            )
        # Doubling keeps the rescans of one huge row linear.
        more = self._stream.read(min(max(READ_BYTES, unused), room))
        if more:
            self._bytes_before += self.at
            self._lines_before += self.data.count(b"\n", 0, self.at)
            self.data, self.at = self.data[self.at :] + more, 0
        return bool(more)

    def error(self, cause: str) -> DumpError:
        excerpt = self.data[self.at : self.at + 60].decode(errors="replace")
        found = repr(excerpt) if excerpt else "the end of the file"
        return DumpError(f"{self._place()}: {cause} (at {found})")

    def cut(self, where: str) -> DumpError:
        return DumpError(
            f"{self._place()}: the file is cut: it ends {where}. Download or dump it again"
        )

    def _place(self) -> str:
        line = self._lines_before + self.data.count(b"\n", 0, self.at) + 1
        return f"{self._path}, line {line:,} (byte {self._bytes_before + self.at:,} of its SQL)"

    def _skip_to_statement(self) -> None:
        while True:
            while len(self.data) - self.at < LOOKAHEAD_BYTES and self.read_more():
                pass
            found = _HOLDS_NO_ROWS.match(self.data, self.at)
            if not found:
                return
            if _OPENING.search(found[0]):
                self._opened, self._closed = True, False
            elif _CLOSING.search(found[0]):
                self._closed = True
            self.at = found.end()


def _unquoted(name: bytes) -> str:
    return name.strip(b'`"').decode(errors="replace")


def _defined_columns(body: bytes) -> list[str]:
    """The first word of each definition that is not a key. Column names ignore case."""
    columns = []
    depth, first = 1, True
    for token in _DEFINITION_TOKEN.findall(body):
        depth += (token == b"(") - (token == b")")
        if depth == 0:
            break
        if token.startswith((b"--", b"#", b"/*")):
            continue
        if first and not _NOT_A_COLUMN.fullmatch(token):
            columns.append(_unquoted(token).lower())
        first = depth == 1 and token == b","
    return columns
