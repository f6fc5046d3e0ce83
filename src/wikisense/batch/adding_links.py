"""Adds links to many pages: as a unified diff of files, or as XML for MediaWiki to import."""

import difflib
import functools
import posixpath
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from wikisense.dumps.sources import find_sources
from wikisense.dumps.xml_pages import read_pages
from wikisense.errors import InputError
from wikisense.files.lines import reading
from wikisense.linking.adding_links import AddressOf
from wikisense.markdown.prose import markdown_prose
from wikisense.markdown.syntax import WIKI_LINK
from wikisense.markdown.vault import Note, Vault, is_note
from wikisense.store.disk import replacing
from wikisense.store.generation import Store

WIKITEXT_SUFFIXES = (".wiki", ".wikitext", ".mediawiki", ".mw")

# Takes the source, its format, its title, and perhaps how to address a page.
AddLinks = Callable[[str, str, str, AddressOf | None], str]

_CHUNK_BYTES = 4 << 20
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_TIMESTAMP = "%Y%m%d%H%M%S"


class FileEdit(NamedTuple):
    path: Path
    name: str  # its path below the folder that was given
    before: str
    after: str

    def diff(self) -> str:
        """As `patch -p1` and `git apply` read it, in the folder that was given."""
        # A tab ends the name, which may have spaces.
        names = f"a/{self.name}\t", f"b/{self.name}\t"
        lines = difflib.unified_diff(_LINE.findall(self.before), _LINE.findall(self.after), *names)
        return "".join(
            line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
            for line in lines
        )

    def write(self) -> None:
        path = self.path.resolve()
        with replacing(path) as file:
            file.write(self.after.encode())
            shutil.copymode(path, file.name)


def page_files(source: Path) -> list[Path]:
    """The Markdown and wikitext files of a folder, but for hidden ones; or the one file given."""
    if not source.is_dir():
        return [source]
    files = [
        path
        for path in sorted(source.rglob("*"))
        if (is_note(path) or path.suffix.lower() in WIKITEXT_SUFFIXES)
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(source).parts)
    ]
    if not files:
        suffixes = ", ".join((".md", *WIKITEXT_SUFFIXES))
        raise InputError(f"The folder {source} holds no file that ends in {suffixes}.")
    return files


def file_edits(source: Path, add_links: AddLinks) -> Iterator[FileEdit]:
    """An edit for each file of a folder, or for one file, that gains a link."""
    root, files = source if source.is_dir() else source.parent, page_files(source)
    texts = {path: _exact_text(path) for path in files}
    vault = Vault((path, root) for path in files if is_note(path))
    notes = {note.path: note for note in vault.notes}
    by_path = _prefers_paths(vault, texts)
    for path, before in texts.items():
        if note := notes.get(path):
            address_of = functools.partial(_relative_path, vault, note) if by_path else None
            after = add_links(before, "markdown", note.title, address_of)
        else:
            after = add_links(before, "wikitext", path.stem, None)
        if after != before:
            yield FileEdit(path, path.relative_to(root).as_posix(), before, after)


def import_pages(store: Store, dumps: Iterable[Path], add_links: AddLinks) -> Iterator[str]:
    """A `<page>` for each article of the dumps that gains a link.

    Its revision is dated one second after the one that was read. So if the page has been edited
    since the dump, MediaWiki files ours in its history, and the later edit stays current.
    """
    namespaces = {0, *store.site.namespaces.values()}
    for file in find_sources(dumps).xml_files:
        for chunk in file.chunks(_CHUNK_BYTES):
            pages = read_pages(chunk, store.dialect, namespaces)
            for number, title in enumerate(pages.titles.texts()):
                if not 0 <= store.pages.titles.find(title) < store.pages.article_count:
                    continue
                before = pages.texts.text(number)
                if (after := add_links(before, "wikitext", title, None)) != before:
                    namespace, time = pages.namespaces[number], pages.timestamps[number]
                    yield _page_xml(title, int(namespace), _second_after(int(time)), after)


def import_file(pages: Iterable[str], lang: str) -> Iterator[str]:
    schema = 'xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11"'
    yield f'<mediawiki {schema} xml:lang="{escape(lang)}">\n'
    yield from pages
    yield "</mediawiki>\n"


def _page_xml(title: str, namespace: int, timestamp: str, text: str) -> str:
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns><revision>{timestamp}"
        "<contributor><username>Wikisense</username></contributor><comment>Add links</comment>"
        "<model>wikitext</model><format>text/x-wiki</format>"
        f'<text xml:space="preserve">{escape(text, {chr(13): "&#13;"})}</text></revision></page>\n'
    )


def _second_after(timestamp: int) -> str:
    try:
        time = datetime.strptime(str(timestamp), _TIMESTAMP) + timedelta(seconds=1)
    except ValueError:
        return ""
    return f"<timestamp>{time.isoformat()}Z</timestamp>"


def _exact_text(path: Path) -> str:
    """With its line ends and byte order mark, which must be written back as they are."""
    with reading(str(path)):
        try:
            return path.read_bytes().decode()
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"{path}, line {line}: it is not UTF-8. Save it as that.") from None


def _prefers_paths(vault: Vault, texts: dict[Path, str]) -> bool:
    """Whether the notes mostly link to each other as [words](path.md), and not as [[Title]]."""
    wiki_links = all_links = 0
    for note in vault.notes:
        wiki_links += len(WIKI_LINK.findall(texts[note.path]))
        links = markdown_prose(texts[note.path]).links
        all_links += sum(vault.find_address(link.target, note) is not None for link in links)
    return all_links > 2 * wiki_links


def _relative_path(vault: Vault, origin: Note, title: str) -> str | None:
    if (note := vault.titled(title)) is None:
        return None
    return posixpath.relpath(note.place + note.path.suffix, origin.folder or ".")
