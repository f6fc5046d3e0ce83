"""From a chunk of XML to scanned pages, each with its role. Serves the build and `extract`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.strings import Strings
from wikisense.dumps.site import Site
from wikisense.dumps.xml_file import Chunk, XmlFile
from wikisense.dumps.xml_pages import RawPages, read_pages
from wikisense.errors import DumpError, InputError
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.dictionary import EntryCutter
from wikisense.wikitext.expansion.library import TemplateLibrary
from wikisense.wikitext.scanned import ScannedPages
from wikisense.wikitext.scanner import scan_and_count

CATEGORY_NAMESPACE = 14
_MAIN_NAMESPACE_NAMES = ("", "main", "(main)", "article", "articles")


class Role(IntEnum):
    ARTICLE = 0
    REDIRECT = 1
    CATEGORY = 2
    EMPTY = 3
    SUPERSEDED = 4  # the same title has a newer revision elsewhere in the sources
    FOREIGN = 5  # a dictionary's page that gives no meaning in the dictionary's own language


class ScannedChunk(NamedTuple):
    raw: RawPages
    scanned: ScannedPages
    roles: U8
    redirects: Strings  # empty for other pages, and where the target cannot be an article
    dropped_templates: Counter[str]


@dataclass(frozen=True)
class PageScanner:
    """How to read one file. Pages in `namespaces` count as articles."""

    dialect: Dialect
    namespaces: frozenset[int]
    library: TemplateLibrary | None = None

    @classmethod
    def for_file(
        cls, file: XmlFile, site: Site, namespaces: frozenset[int], templates: Path | None
    ) -> "PageScanner":
        """`site` is what all the files have in common; each may name its namespaces otherwise."""
        names = {**site.namespaces, **file.site.namespaces, **site.namespaces} or None
        dialect = Dialect(site.lang, names, site.case_sensitive, templates, namespaces, site.kind)
        return cls(dialect, namespaces)

    def scan(self, chunk: Chunk, *, for_build: bool) -> ScannedChunk:
        """A build also needs the category pages, and of a dictionary only what words mean."""
        wanted = self.namespaces | {CATEGORY_NAMESPACE} if for_build else self.namespaces
        raw = read_pages(chunk, self.dialect, wanted)
        roles_if_empty = np.full(raw.texts.size, Role.EMPTY)
        if for_build and self.dialect.dictionary:
            is_entry = (raw.namespaces == 0) & ~raw.marked_redirect & (raw.texts.lengths > 0)
            entries = EntryCutter(self.dialect.dictionary["entry"]).cut(raw.texts.take(is_entry))
            raw = raw._replace(texts=raw.texts.replaced(is_entry, entries))
            roles_if_empty[is_entry] = Role.FOREIGN
        scanned, dropped = scan_and_count(raw.texts, self.dialect, raw.titles, self.library)
        roles = np.select(
            [
                ~np.isin(raw.namespaces, list(self.namespaces)),
                raw.marked_redirect | (scanned.redirects.lengths > 0),
                raw.texts.lengths == 0,
            ],
            [Role.CATEGORY, Role.REDIRECT, roles_if_empty],
            Role.ARTICLE,
        ).astype(np.uint8)
        return ScannedChunk(raw, scanned, roles, self._redirects(raw, scanned), dropped)

    def _redirects(self, raw: RawPages, scanned: ScannedPages) -> Strings:
        named = raw.redirects.lengths > 0
        targets = scanned.redirects.replaced(named, raw.redirects.take(named))
        # Old schemas only flag a redirect, and its word may be of a language that we do not know.
        flagged = raw.marked_redirect & (targets.lengths == 0) & (np.diff(scanned.link_offsets) > 0)
        targets = targets.replaced(
            flagged, scanned.link_targets.take(scanned.link_offsets[:-1][flagged])
        )
        leaves = np.full(targets.size, 0 not in self.namespaces)
        colons = np.flatnonzero(targets.data == ord(":"))
        for page in np.unique(np.searchsorted(targets.offsets, colons, "right") - 1):
            target = targets.text(page)
            is_elsewhere = self.dialect.split_namespace(target)[0] not in self.namespaces
            leaves[page] = is_elsewhere or self.dialect.leaves_wiki(target)
        return targets.emptied(leaves)


def namespace_numbers(asked: Iterable[int | str] | int | str | None, site: Site) -> frozenset[int]:
    """Numbers or names, in a list or with commas; by default, the main namespace."""
    if asked is None:
        return frozenset({0})
    dialect = Dialect(site.lang, site.namespaces or None)
    items = [asked] if isinstance(asked, int | str) else asked
    numbers = set()
    for name in (part.strip() for item in items for part in str(item).split(",")):
        if name.lower() in _MAIN_NAMESPACE_NAMES:
            numbers.add(0)
        elif name.isdecimal() and (
            int(name) in (0, *site.namespaces.values()) or not site.namespaces
        ):
            numbers.add(int(name))
        elif number := dialect.split_namespace(f"{name.rstrip(':')}:page")[0]:
            numbers.add(number)
        else:
            known = ", ".join(f"{n} {name}" for name, n in site.namespaces.items() if n > 0)
            raise InputError(f"This wiki has no namespace {name!r}. It has: 0 Main, {known}.")
    return frozenset(numbers)


def no_articles(paths: Iterable[Path], others: dict[str, int]) -> DumpError:
    """The error for sources whose pages, counted in `others` by kind, include no article."""
    found = ", ".join(f"{count:,} {kind}" for kind, count in others.items() if count)
    advice = " To read other namespaces, pass --namespaces." if "namespaces" in found else ""
    return DumpError(
        f"There are no articles in {', '.join(map(str, paths))}. "
        f"Pages found: {found or 'none'}.{advice}"
    )
