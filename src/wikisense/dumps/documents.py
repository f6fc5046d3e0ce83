"""Writes a user's titled documents as a wiki's dump: Markdown notes with their links."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import IO, Any
from xml.sax.saxutils import escape, quoteattr

from wikisense.dumps.scanning import CATEGORY_NAMESPACE
from wikisense.dumps.site import DOCUMENTS
from wikisense.dumps.sources import StrPath, is_dump_name
from wikisense.dumps.xml_file import first_bytes, starts_as_dump
from wikisense.errors import InputError

_DOCUMENT_NAME = re.compile(r"\.(jsonl|ndjson|csv|tsv|parquet|txt|md|markdown)(\.gz)?$", re.I)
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
    from wikisense.markdown.as_wikitext import WikiPage, plain_wikitext, wiki_pages
    from wikisense.markdown.vault import Vault

    notes, others = sorted_files(source for source in sources if not isinstance(source, Mapping))
    dicts = _of_dicts(source for source in sources if isinstance(source, Mapping))
    used = Counter[str]()

    def documents() -> Iterator[WikiPage]:
        for given_title, text in itertools.chain(dicts, _of_files(others)):
            title = plain = " ".join(_CONTROLS.sub(" ", given_title).split()) or str(len(used) + 1)
            while title in used:
                used[plain] += 1
                title = f"{plain} ({used[plain]})"
            lines = filter(str.strip, _CONTROLS.sub(" ", text).splitlines())
            yield WikiPage(title, "\n\n".join(map(plain_wikitext, lines)))

    namespaces = (
        f'<namespaces><namespace key="{CATEGORY_NAMESPACE}">Category</namespace></namespaces>'
    )
    file.write(
        f"<mediawiki><siteinfo><sitename>the user's own documents</sitename><dbname>{DOCUMENTS}"
        f"</dbname><case>case-sensitive</case>{namespaces if notes else ''}</siteinfo>\n".encode()
    )
    for number, page in enumerate(itertools.chain(wiki_pages(Vault(notes)), documents()), 1):
        used[page.title] = 1
        namespace = CATEGORY_NAMESPACE if page.is_category else 0
        redirect = f"<redirect title={quoteattr(page.redirect)} />" if page.redirect else ""
        xml = (
            f"<page><title>{escape(page.title)}</title><ns>{namespace}</ns><id>{number}</id>"
            f"{redirect}<revision><id>{number}</id><text>{escape(page.wikitext)}</text></revision>"
        )
        file.write(f"{_CONTROLS.sub(' ', xml)}</page>\n".encode(errors="replace"))
    file.write(b"</mediawiki>\n")


def sorted_files(sources: Iterable[StrPath]) -> tuple[list[tuple[Path, Path]], list[Path]]:
    """The Markdown notes, each with the folder that it was found under; and the other files."""
    from wikisense.files.document_files import list_files
    from wikisense.markdown.vault import is_note

    notes, others = [], []
    for source in (Path(source).expanduser() for source in sources):
        for path in (file.path for file in list_files(source) if file.path):
            if is_note(path):
                notes.append((path, source if source.is_dir() else source.parent))
            else:
                others.append(path)
    return notes, others


def _of_files(paths: list[Path]) -> Iterator[tuple[str, str]]:
    from wikisense.files.documents import BadRecord, read_documents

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
