"""Reads a dump's Template pages, and the other pages that are transcluded, before its articles.

They may come anywhere in the dump, so this takes a pass of its own.
"""

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense import limits
from wikisense._core.arrays import I32, I64, U8, Array, Out
from wikisense._core.jit.kernel import kernel
from wikisense._core.parallel.workers import Workers
from wikisense._core.strings import Strings
from wikisense.dumps.passes import DumpPasses
from wikisense.dumps.scanning import CATEGORY_NAMESPACE, PageScanner
from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.dumps.xml_file import Chunk
from wikisense.dumps.xml_pages import RawPages, read_pages
from wikisense.wikitext import codes as c
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.expansion.expander import template_paragraphs
from wikisense.wikitext.expansion.library import (
    REDIRECT,
    LibraryWriter,
    TemplateLibrary,
    included_part,
    title_hashes,
)
from wikisense.wikitext.reading import peek
from wikisense.wikitext.rules import language_facts

TEMPLATE_NAMESPACE = 10
# How many of the commonest dropped templates a summary names.
DROPPED_TEMPLATES = 20

# A notice is a paragraph that templates give on this many pages of a sample of at most this size.
_NOTICE_PAGES = 10
_SAMPLE_BYTES = 16 << 20
_MOST_NOTICES = 20_000
# Passes for transcluded pages, and then for the pages that those call or redirect to.
_FURTHER_PASSES = 3
# Ends a title whose rest is computed, as in {{:Guide/{{{1}}}}}. Only a small wiki can afford to
# keep every page that it may turn out to be.
_COMPUTED = "{"
_SMALL_WIKI_PAGES = 50_000
_REDIRECT = re.compile(r"\s*([^\s\[:]+)\s*:?\s*\[\[([^\[\]|]+)")
_ENDS_NAME = c.IS_PIPE | c.IS_BRACE | c.IS_NEWLINE | c.IS_ANGLE


class _Pages(NamedTuple):
    """Pages as the library holds them."""

    titles: Strings
    texts: Strings
    timestamps: I64


class _ChunkFindings(NamedTuple):
    pages: _Pages  # for the library
    called: set[str]  # the titles of the pages outside the Template namespace that are called
    callers: set[str]  # the titles of the pages that call them
    hashes: I32  # of all the chunk's pages
    sample: list[tuple[int, bytes, bytes]]  # articles, each as its title's hash, title and text
    newest: int  # a timestamp


def read_templates(
    site: Site, passes: DumpPasses, scanners: Sequence[PageScanner], folder: Path, workers: Workers
) -> TemplateLibrary | None:
    """Fill `folder`. None if the sources have no page to transclude. Each file has its scanner."""
    if site.database == DOCUMENTS:
        return None
    writer, sample = LibraryWriter(folder), _Sample()
    called, callers, hashes, newest = set[str](), set[str](), [], 0
    with contextlib.closing(passes.chunks("templates", workers.count)) as chunks:
        tasks = ((chunk, scanners[file], sample.hash_limit) for file, chunk in chunks)
        for found in workers.map(_survey, tasks):
            writer.add(*found.pages)
            sample.add(found.sample)
            called |= found.called
            callers |= found.callers
            hashes.append(found.hashes)
            newest = max(newest, found.newest)

    if not (has_templates := writer.titles.size > 0):
        writer.limit_to(callers)
        sample.keep_only(callers)
    _add_called_pages(writer, called, hashes, passes, scanners, workers)
    if not writer.titles.size:
        return None
    values = _site_values(site, newest)
    names, texts = Strings.from_texts(values), Strings.from_texts(values.values())
    writer.add(names, texts, np.zeros(len(values), np.int64))
    all_titles = np.sort(np.concatenate(hashes)) if has_templates else hashes[0][:0]
    notices = sample.notices(scanners[0].dialect, writer.save({}, all_titles))
    return writer.save(notices, all_titles)


def _add_called_pages(
    writer: LibraryWriter,
    called: set[str],
    hashes: list[I32],
    passes: DumpPasses,
    scanners: Sequence[PageScanner],
    workers: Workers,
) -> None:
    """Read again the chunks that hold called pages. `hashes` are those of each chunk's titles."""
    asked = set[str]()
    is_small = sum(map(len, hashes)) <= _SMALL_WIKI_PAGES
    for _ in range(_FURTHER_PASSES):
        wanted, asked = called - asked, asked | called
        beginnings = tuple(title[:-1] for title in wanted if is_small and title.endswith(_COMPUTED))
        codes = title_hashes(Strings.from_texts(wanted))
        places = {n for n, own in enumerate(hashes) if beginnings or np.isin(own, codes).any()}
        if not places:
            return
        with contextlib.closing(passes.chunks("templates", workers.count)) as chunks:
            numbered = zip(range(max(places) + 1), chunks, strict=False)
            holding = ((chunk, scanners[file]) for n, (file, chunk) in numbered if n in places)
            for pages, further in workers.map(_fetch, holding, wanted, beginnings):
                writer.add(*pages)
                called = called | further


def commonest(dropped: Counter[str], count: int = DROPPED_TEMPLATES) -> dict[str, int]:
    """The most used of these templates, in an order that does not depend on how they came."""
    return dict(sorted(dropped.items(), key=lambda item: (-item[1], item[0]))[:count])


def _survey(task: tuple[Chunk, PageScanner, int]) -> _ChunkFindings:
    chunk, scanner, hash_limit = task
    dialect = scanner.dialect
    raw = read_pages(chunk, dialect, scanner.namespaces | {TEMPLATE_NAMESPACE, CATEGORY_NAMESPACE})
    templates, called = _for_library(raw, raw.namespaces == TEMPLATE_NAMESPACE, dialect)
    hashes = title_hashes(raw.titles)
    is_sampled = np.isin(raw.namespaces, list(scanner.namespaces)) & (hashes <= hash_limit - 1)
    columns = raw.titles.take(is_sampled).raws(), raw.texts.take(is_sampled).raws()
    calls = set(_page_calls(raw.titles, raw.texts, dialect))
    return _ChunkFindings(
        templates,
        called | {title for _, title in calls},
        {caller for caller, _ in calls},
        title_hashes(raw.all_titles),
        list(zip(hashes[is_sampled].tolist(), *columns, strict=True)),
        int(raw.timestamps.max(initial=0)),
    )


def _fetch(
    task: tuple[Chunk, PageScanner], titles: Collection[str], beginnings: tuple[str, ...]
) -> tuple[_Pages, set[str]]:
    chunk, scanner = task
    raw = read_pages(chunk, scanner.dialect, None)
    is_wanted = np.array(
        [t in titles or t.startswith(beginnings) for t in raw.titles.texts()], np.bool_
    )
    pages, targets = _for_library(raw, is_wanted, scanner.dialect)
    calls = _page_calls(pages.titles, pages.texts, scanner.dialect)
    return pages, targets | {title for _, title in calls}


def _for_library(raw: RawPages, chosen: Array, dialect: Dialect) -> tuple[_Pages, set[str]]:
    """The chosen pages, and the pages other than templates to which they redirect."""
    titles, texts, targets = [], [], set()
    chosen = chosen & (raw.texts.lengths <= limits.EXPANSION_BYTES)
    for page in np.flatnonzero(chosen).tolist():
        title, text, namespace = raw.titles.text(page), raw.texts.raw(page), raw.namespaces[page]
        if namespace == TEMPLATE_NAMESPACE:
            title = f"{dialect.namespace_name(TEMPLATE_NAMESPACE)}:{title.partition(':')[2]}"
        if target := raw.redirects.text(page) or _redirect_in(text, dialect):
            namespace, name = dialect.split_namespace(target)
            if namespace != TEMPLATE_NAMESPACE:
                name = f":{target}"
                targets.add(dialect.full_title(target))
            text = bytes([REDIRECT]) + name.encode()
        else:
            text = included_part(text).lstrip(bytes([REDIRECT]))
        titles.append(title)
        texts.append(text)
    timestamps = raw.timestamps[chosen]
    return _Pages(Strings.from_texts(titles), Strings.from_bytes(texts), timestamps), targets


def _redirect_in(text: bytes, dialect: Dialect) -> str:
    found = _REDIRECT.match(text[: 4 * limits.TITLE_BYTES].decode(errors="ignore"))
    return found[2].strip(": ") if found and dialect.is_redirect_word(found[1]) else ""


def _page_calls(titles: Strings, texts: Strings, dialect: Dialect) -> Iterator[tuple[str, str]]:
    """Calls such as {{:Page}}, {{Help:Page}} and {{/Subpage}}: the titles of caller and called."""
    spans = np.empty((len(texts.data) // 3 + 1, 2), np.int64)
    starts, ends = spans[: _find_prefixed_names(texts.data, spans)].T
    pages = np.searchsorted(texts.offsets, starts, "right") - 1
    names = Strings.from_spans(texts.data, starts, ends).raws()
    full_title = functools.cache(dialect.full_title)
    for page, raw_name in dict.fromkeys(zip(pages.tolist(), names, strict=True)):
        name = raw_name.decode(errors="ignore").strip()
        if name.startswith("/"):
            name = f":{titles.text(page)}{name}"
        namespace = dialect.split_namespace(name.removeprefix(":"))[0]
        if namespace != TEMPLATE_NAMESPACE and (namespace or name.startswith(":")):
            yield titles.text(page), full_title(name.removeprefix(":"))


@kernel
def _find_prefixed_names(text: U8, spans: Out[I64]) -> int:
    """Fill `spans` with the names after `{{` that have a colon or begin with a slash."""
    count = 0
    # One of two braces in a row is at an odd place.
    for brace in range(1, len(text) - 2, 2):
        if text[np.uint64(brace)] != c.LEFT_BRACE:
            continue
        at = brace + 1 + (text[brace + 1] == c.LEFT_BRACE)
        if text[at - 2] != c.LEFT_BRACE or text[at] == c.HASH:
            continue
        end, has_prefix = at, text[at] == c.SLASH
        while end < min(len(text), at + limits.TITLE_BYTES):
            if c.CLASSES[text[end]] & _ENDS_NAME:
                break
            has_prefix |= text[end] == c.COLON
            end += 1
        if has_prefix:
            spans[count, 0], spans[count, 1] = at, end + (peek(text, end) == c.LEFT_BRACE)
            count += 1
    return count


class _Sample:
    """The articles whose titles' hashes are below a limit, which halves as they fill the room.

    So the sample is spread over the whole dump, and does not depend on its order or chunks.
    """

    def __init__(self) -> None:
        self.hash_limit = 1 << 31
        self._articles: list[tuple[int, bytes, bytes]] = []
        self._size = 0

    def add(self, articles: list[tuple[int, bytes, bytes]]) -> None:
        added = [article for article in articles if article[0] < self.hash_limit]
        self._articles += added
        self._size += _size(added)
        while self._size > _SAMPLE_BYTES:
            self.hash_limit //= 2
            self._articles = [article for article in self._articles if article[0] < self.hash_limit]
            self._size = _size(self._articles)

    def keep_only(self, titles: set[str]) -> None:
        self._articles = [article for article in self._articles if article[1].decode() in titles]

    def notices(self, dialect: Dialect, library: TemplateLibrary) -> dict[bytes, bytes]:
        """Each notice, and the title of the first page that has it."""
        articles = {title: text for _, title, text in self._articles}
        titles, texts = Strings.from_bytes(list(articles)), Strings.from_bytes([*articles.values()])
        counts, first_pages = Counter[bytes](), dict[bytes, bytes]()
        found = template_paragraphs(texts, titles, dialect, library)
        for title, paragraphs in zip(articles, found, strict=True):
            for paragraph in dict.fromkeys(paragraphs):
                counts[paragraph] += 1
                first_pages.setdefault(paragraph, title)
        return {
            paragraph: first_pages[paragraph]
            for paragraph, count in counts.most_common(_MOST_NOTICES)
            if count >= _NOTICE_PAGES
        }


def _size(articles: list[tuple[int, bytes, bytes]]) -> int:
    return sum(len(title) + len(text) + 200 for _, title, text in articles)


def _site_values(site: Site, newest: int) -> dict[str, str]:
    """The values of variables. Today is the day of the newest revision, so that builds repeat."""
    values = {"SITENAME": site.name, "CONTENTLANGUAGE": site.lang, "SERVERNAME": site.host}
    values["SERVER"] = site.host and f"https://{site.host}"
    stamp = str(newest)
    year, month, day = stamp[:4], stamp[4:6], stamp[6:8]
    words = (language_facts(site.lang) or language_facts("en"))["words"]
    if len(stamp) == len("20001231235959") and 1 <= int(month) <= 12:
        values |= {"TODAY": f"{year}-{month}-{day}", "TIMESTAMP": stamp, "YEAR": year}
        values |= {"MONTH": month, "MONTH2": month, "MONTH1": month.lstrip("0")}
        values |= {"DAY2": day, "DAY": day.lstrip("0")}
        for name, table in (("MONTHNAME", "month_name"), ("MONTHNAMEGEN", "month")):
            values[name] = list(words[table].values())[int(month) - 1]
    return {f"#{name}": value for name, value in values.items()}
