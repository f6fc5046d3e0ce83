"""From a name as someone types it, a Wikidata id or a URL, to ranked pages."""

import re
import unicodedata
from dataclasses import replace
from urllib.parse import parse_qs, unquote, urlsplit

import numpy as np

from wikisense import limits
from wikisense._core.arrays import ABSENT, F64, I32, I64, U8, Array
from wikisense._core.strings import Strings
from wikisense.errors import InputError, UnsupportedError
from wikisense.linking.lookup.near_names import near_names, prominence
from wikisense.linking.lookup.spelling import spellings_of
from wikisense.store.generation import Store
from wikisense.store.names import COUNT_SHIFT, IS_REDIRECT, IS_SHORT_TITLE, IS_TITLE
from wikisense.store.page import Page, read_page
from wikisense.store.senses import is_disambiguation, senses_of
from wikisense.text.normalisation import normal_form

Scores = dict[int, float]

_QID = re.compile(
    r"(?:wd:|(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/)?q(\d{1,18})/?", re.I
)
_URL = re.compile(r"https?://[^/\s\[\]]+/|[\w.-]+/wiki/", re.I)
_SYMBOL = re.compile(r"[+#*$@!]")
_OWN_NAME = IS_TITLE | IS_REDIRECT
# A name that is linked this often is no misspelling.
_LINKS_THAT_SETTLE = 5
# The share of the score that goes to the article which has the name as its title or a redirect.
_TITLE_SHARE = 0.5
# Of a page's prominence, what passes to a short title, to a title's last word, or to any name.
_SHORT_TITLE_SHARE, _LAST_WORD_SHARE, _LEAST_SHARE = 0.3, 0.03, 0.003
# Each edit makes a name this much less likely, and then its score this much less sure.
_EDIT_ODDS, _EDIT_DOUBT = 0.005, 0.7
_CASE_EDIT = 0.2
# In a slice, a guess at what was meant favours the pages that are there to be read.
_OUTSIDE_ODDS = 0.3


def lookup(store: Store, name_or_qid: str, k: int) -> list[Page]:
    if len(name_or_qid) > 16 * limits.TITLE_BYTES:
        return []
    name = unicodedata.normalize("NFC", name_or_qid).strip()
    if qid := _QID.fullmatch(name):
        scores = _by_qid(store, name, int(qid[1]))
    elif _URL.match(name) and store.pages.find(name) == ABSENT:
        scores = _by_url(store, name)
    else:
        name = " ".join(name.replace("_", " ").split())
        # A title may have a dash or a quote mark that normalising would change.
        is_title = store.find_title(name) != ABSENT
        scores = pages_by_name(
            store, name if is_title else normal_form(name, store.site.lang) or name
        )
    ranked = sorted(scores, key=lambda page: (-scores[page], page))
    return [replace(read_page(store, page), score=scores[page]) for page in ranked[:k]]


def _by_qid(store: Store, name: str, number: int) -> Scores:
    """A page may also be called Q10."""
    qids = store.pages.articles.qids
    pages = np.flatnonzero(qids == number).tolist() if number else []
    if not pages and (page := store.find_title(name)) != ABSENT:
        pages = [page]
    if not pages and not qids.any():
        raise UnsupportedError(
            "This knowledge base has no Wikidata ids. Build it with the dump's page_props table."
        )
    return {page: 1 / len(pages) for page in pages}


def _by_url(store: Store, url: str) -> Scores:
    host, _, rest = re.sub(r"(?i)^https?://", "", url).partition("/")
    address = urlsplit("/" + rest.lstrip("/"))
    if _desktop(host.lower().partition(":")[0]) != _desktop(store.site.host):
        raise InputError(
            f"{url} is not a page of this knowledge base, which is of "
            f"{store.site.host or 'a wiki with no address'}. Give the page's name instead."
        )
    fields = {field: values[0] for field, values in parse_qs(address.query).items()}
    if re.fullmatch(r"[0-9]{1,18}", fields.get("curid", "")):
        found = np.flatnonzero(store.pages.articles.ids == int(fields["curid"]))
        return dict.fromkeys(found.tolist(), 1.0)
    path = address.path.removeprefix(urlsplit(store.site.base_url).path)
    title = (fields.get("title") or unquote(path)).replace("_", " ")
    page = store.find_title(title)
    if page == ABSENT or is_disambiguation(store, np.array([page], np.int32))[0]:
        return pages_by_name(store, title)
    return {page: 1.0}


def _desktop(host: str) -> list[str]:
    return [label for label in host.split(".") if label not in ("m", "www")]


def pages_by_name(store: Store, name: str) -> Scores:
    titled = store.find_title(name)
    scores, is_settled = _by_exact_words(store, name) if store.has("phrases") else ({}, False)
    if titled == ABSENT:
        titled = _titled_in_any_case(store, name, scores)
    # A page outside a slice may be a disambiguation page, or a redirect: its links must tell.
    is_article = 0 <= titled < store.pages.article_count
    if not scores or not (is_settled or is_article):
        scores = _by_spelling(store, name)
    if titled != ABSENT and not scores:
        return {titled: 1.0}
    if not is_article:
        return scores
    if _only_lists_meanings(store, titled) and (others := scores.keys() - {titled}):
        rest = 1 - scores.get(titled, 0)
        return {page: scores[page] / rest for page in others}
    scores = {page: (1 - _TITLE_SHARE) * score for page, score in scores.items()}
    return scores | {titled: scores.get(titled, 0) + _TITLE_SHARE}


def _only_lists_meanings(store: Store, article: int) -> bool:
    """In a dump of plain text no template marks such a page, but it opens "Bar may mean:"."""
    if is_disambiguation(store, np.array([article], np.int32))[0]:
        return True
    if len(store.links.spans.pages):
        return False
    page = read_page(store, article)
    return page.summary.endswith(":") and page.summary.casefold().startswith(page.title.casefold())


def _by_exact_words(store: Store, name: str) -> tuple[Scores, bool]:
    """The scores, and whether they rest on enough links to articles."""
    pages, shares = senses_of(store, Strings.from_texts([name])).row(0)
    entries = store.names.pages.take(spellings_of(store, name))
    links = (entries.values >> COUNT_SHIFT) * (entries.ids < store.pages.article_count)
    is_settled = links.sum() >= max(_LINKS_THAT_SETTLE, (entries.values >> COUNT_SHIFT).sum() / 2)
    return dict(zip(pages.tolist(), shares.tolist(), strict=True)), is_settled


def _titled_in_any_case(store: Store, name: str, scores: Scores) -> int:
    if not store.has("phrases"):
        return ABSENT
    spellings = store.names.table.strings.texts_of(spellings_of(store, name))
    pages = {store.pages.find(text) for text in spellings if text.casefold() == name.casefold()}
    return max(sorted(pages - {ABSENT}), key=lambda page: scores.get(page, 0), default=ABSENT)


def _by_spelling(store: Store, name: str) -> Scores:
    """Each near name's links, and a share of its page's prominence, lessened for each edit."""
    (names, whole_edits), (surnamed, surname_edits) = near_names(store, name)
    entries = store.names.pages.take(names)
    name_edits = _with_lesser_edits(store, name, names, whole_edits)
    shares = np.select(
        [entries.values & _OWN_NAME > 0, entries.values & IS_SHORT_TITLE > 0],
        [1, _SHORT_TITLE_SHARE],
        _LEAST_SHARE,
    )
    pages = np.append(entries.ids, surnamed).astype(np.int32)
    edits: F64 = np.append(name_edits[entries.entry_rows()], surname_edits)
    weights = np.append(shares, np.full(len(surnamed), _LAST_WORD_SHARE))
    weights *= prominence(store, pages)
    weights[: len(entries.ids)] += entries.values >> COUNT_SHIFT
    weights *= _EDIT_ODDS**edits
    weights[(pages >= store.pages.article_count) & (edits >= 1)] *= _OUTSIDE_ODDS
    kept = ~is_disambiguation(store, pages)
    return _summed(pages[kept], (weights * _EDIT_DOUBT**edits)[kept] / weights[kept].sum())


def _with_lesser_edits(store: Store, name: str, names: I64, edits: U8) -> F64:
    """The speller overlooks case, accents and symbols, yet "C++" is not "C"."""
    refined, same = edits.astype(float), np.flatnonzero(edits == 0)
    for at, text in zip(same, store.names.table.strings.texts_of(names[same]), strict=True):
        if text != name:
            has_symbols = _SYMBOL.findall(name) in ([], _SYMBOL.findall(text))
            refined[at] = _CASE_EDIT if has_symbols else 1
    return refined


def _summed(pages: I32, scores: Array) -> Scores:
    distinct, places = np.unique(pages, return_inverse=True)
    return dict(zip(distinct.tolist(), np.bincount(places, scores).tolist(), strict=True))
