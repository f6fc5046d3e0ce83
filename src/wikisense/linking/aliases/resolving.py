"""Decides whether each alias stands for a page of the wiki, or for a new entity."""

import dataclasses
import logging
from collections.abc import Sequence
from difflib import SequenceMatcher
from urllib.parse import unquote

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError
from wikisense.linking.aliases.table import QID, Alias
from wikisense.linking.lookup.ranking import pages_by_name
from wikisense.store.generation import Store

# A title that is this much like a page's is taken for a misspelling of it. The search for such
# pages is slow, so only so many rows get one; a warning covers the rest.
_MISSPELT, _ROWS_SPELL_CHECKED = 0.8, 1000
_IF_NEW = 'If it is a new entity, put "yes" in a column called "new".'

_log = logging.getLogger(__name__)


def pages_of(store: Store, aliases: Sequence[Alias]) -> list[int]:
    """Each alias's page, or ABSENT. A Wikidata id counts first, since it outlasts a renaming."""
    by_qid = _articles_by_qid(store, [alias.qid or alias.title for alias in aliases])
    pages = []
    for alias, with_qid in zip(aliases, by_qid, strict=True):
        title = alias.title or _title_in_url(store, alias.url)
        titled = store.find_title(title) if title else ABSENT
        if alias.qid and titled != ABSENT and store.pages.qid(titled) not in (None, alias.qid):
            titled = ABSENT
        first, second = (with_qid, titled) if alias.qid else (titled, with_qid)
        pages.append(ABSENT if alias.new else second if first == ABSENT else first)
    return pages


def resolved(store: Store, aliases: Sequence[Alias]) -> list[Alias]:
    """The aliases with `new` set, and under their pages' own titles and Wikidata ids."""
    titles = store.pages.titles.strings
    return [
        dataclasses.replace(alias, new=alias.may_be_new)
        if page == ABSENT
        else dataclasses.replace(
            alias, title=titles.text(page), qid=store.pages.qid(page) or alias.qid, new=False
        )
        for alias, page in zip(aliases, pages_of(store, aliases), strict=True)
    ]


def checked(store: Store, aliases: Sequence[Alias]) -> list[Alias]:
    """As `resolved`, for a user's file: a slip is an error, and a doubtful row gets a warning."""
    by_id = _articles_by_qid(store, [alias.id for alias in aliases])
    untitled, with_other_url, with_qid_as_id = [], [], []
    for alias, page, page_of_id in zip(aliases, pages_of(store, aliases), by_id, strict=True):
        if page == ABSENT and not alias.may_be_new:
            raise InputError(_no_page(store, alias))
        if alias.new is not None:
            continue
        if page != ABSENT and alias.url and not _title_in_url(store, alias.url):
            with_other_url.append(alias)
        elif page == ABSENT and alias.title and not alias.url:
            untitled.append(alias)
        elif page == ABSENT and page_of_id != ABSENT:
            with_qid_as_id.append(alias)
    for alias in untitled[:_ROWS_SPELL_CHECKED]:
        if _similar_title(store, alias.title):
            raise InputError(_no_page(store, alias))
    _warn(untitled, "a title that the wiki lacks", "a new entity", "If not, correct the title.")
    _warn(with_other_url, "a page's title but another URL", "that page", _IF_NEW)
    _warn(with_qid_as_id, "a Wikidata id as its id", "a new entity", 'If not, head it "qid".')
    return resolved(store, aliases)


def _warn(aliases: Sequence[Alias], fault: str, taken_for: str, remedy: str) -> None:
    if aliases:
        first, others = aliases[0], len(aliases) - 1
        more = f" So do {others:,} more rows." if others else ""
        title = f" ({first.title!r})" if first.title else ""
        _log.warning(
            "%s: %r has %s%s, so it stands for %s.%s %s",
            *(first.place, first.name, fault, title, taken_for, more, remedy),
        )


def _no_page(store: Store, alias: Alias) -> str:
    wanted = " with ".join(repr(part) for part in (alias.title, alias.qid) if part)
    similar = _similar_title(store, alias.title)
    guess = f"Did you mean {similar!r}? " if similar else ""
    return f"{alias.place}: this knowledge base has no page {wanted or 'for it'}. {guess}{_IF_NEW}"


def _similar_title(store: Store, title: str | None) -> str | None:
    """The title of a page that this one may be a misspelling of."""
    if not title:
        return None
    scores, titles = pages_by_name(store, title), store.pages.titles.strings
    for other in map(titles.text, sorted(scores, key=lambda page: (-scores[page], page))):
        likeness = SequenceMatcher(None, title.casefold(), other.casefold()).ratio()
        if likeness >= _MISSPELT and other != title:
            return other
    return None


def _articles_by_qid(store: Store, written: Sequence[str | None]) -> list[int]:
    """ABSENT for a text that is no Wikidata id, or one that no article has."""
    found = [QID.fullmatch(text or "") for text in written]
    wanted = [int(match[1]) if match else ABSENT for match in found]
    qids = store.pages.articles.qids
    articles = np.flatnonzero(np.isin(qids, wanted))
    by_qid = dict(zip(qids[articles].tolist(), articles.tolist(), strict=True))
    return [by_qid.get(qid, ABSENT) for qid in wanted]


def _title_in_url(store: Store, url: str | None) -> str | None:
    """None unless it is an address within the wiki."""
    base, address = (text.partition("//")[2] for text in (store.site.base_url or "", url or ""))
    return unquote(address[len(base) :]) if base and address.startswith(base) else None
