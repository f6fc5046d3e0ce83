"""Writes a user's titled documents as a wiki's dump, so that they can serve as concepts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape

from wikisense.dumps.site import DOCUMENTS
from wikisense.dumps.sources import StrPath, is_dump_name
from wikisense.dumps.xml_file import first_bytes, starts_as_dump
from wikisense.errors import InputError

_DOCUMENT_NAME = re.compile(r"\.(jsonl|ndjson|csv|tsv|parquet|txt|md)(\.gz)?$", re.I)
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f]")


def are_documents(source: StrPath | Mapping[str, Any]) -> bool:
    """A dict, a table or text file, or a folder that holds no dump."""
    if isinstance(source, Mapping):
        return True
    path = Path(source).expanduser()
    if path.is_dir():
        if any(is_dump_name(entry.name) for entry in path.iterdir()):
            return False
        dumps = (entry for entry in path.rglob("*") if is_dump_name(entry.name) and _is_dump(entry))
        if nested := next(dumps, None):
            raise InputError(f"{path} holds a dump further down. Name its folder: {nested.parent}.")
        return True
    return bool(_DOCUMENT_NAME.search(path.name)) and not _is_dump(path)


def _is_dump(path: Path) -> bool:
    return path.is_file() and starts_as_dump(first_bytes(path))


def write_as_dump(sources: list[Any], file: IO[bytes]) -> None:
    """Documents that share a title stay apart, as "Title", "Title (2)" and so on."""
    file.write(
        f"<mediawiki><siteinfo><sitename>the user's own documents</sitename><dbname>{DOCUMENTS}"
        "</dbname><case>case-sensitive</case></siteinfo>\n".encode()
    )
    used = Counter[str]()
    for number, (given_title, text) in enumerate(_titled_texts(sources), 1):
        title = plain = " ".join(_CONTROLS.sub(" ", given_title).split()) or str(number)
        while title in used:
            used[plain] += 1
            title = f"{plain} ({used[plain]})"
        used[title] = 1
        # Each line goes in <nowiki>, so that nothing in it reads as markup.
        lines = filter(str.strip, _CONTROLS.sub(" ", text).splitlines())
        wikitext = "\n\n".join(f"<nowiki>{escape(line)}</nowiki>" for line in lines)
        file.write(
            f"<page><title>{escape(title)}</title><ns>0</ns><id>{number}</id><revision><id>{number}"
            f"</id><text>{escape(wikitext)}</text></revision></page>\n".encode(errors="replace")
        )
    file.write(b"</mediawiki>\n")


def _titled_texts(sources: list[Any]) -> Iterator[tuple[str, str]]:
    from wikisense.files.documents import BadRecord, read_documents

    yield from _of_dicts(source for source in sources if isinstance(source, Mapping))
    paths = [source for source in sources if not isinstance(source, Mapping)]
    for document in read_documents(paths) if paths else ():
        if isinstance(document, BadRecord):
            raise InputError(str(document))
        is_whole_file = document.id == document.source
        untitled = Path(document.source).stem if is_whole_file else str(document.id)
        yield document.title or untitled, document.text


def _of_dicts(records: Iterable[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    for place, record in enumerate(records):
        title, text = record.get("title", record.get("id")), record.get("text")
        if title is None or not isinstance(text, str):
            raise InputError(f"Document {place} needs a 'title' and a 'text': {record!r:.80}.")
        yield str(title), text
