"""Keeps a build from replacing, or deleting, what the user did not mean it to."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wikisense._core.arrays import ABSENT
from wikisense.building.begun import begun_download
from wikisense.building.schedule import AfterStage
from wikisense.dumps.remote import Dump
from wikisense.dumps.site import DOCUMENTS, Site
from wikisense.errors import InputError, NewerFormatError, StoreError
from wikisense.store.directory import KbDirectory
from wikisense.store.generation import Store

_REMEDY = "Choose another folder with --out, or pass --replace (replace=True) to replace it."
_ARTICLES_COMPARED = 1000


def guard_destination(
    directory: KbDirectory, site: Site, files: Sequence[Path] = (), *, fetched: bool = False
) -> AfterStage:
    """Refuse to build over anything but an earlier build of the same wiki or documents.

    Documents, slices and dumps that do not name their wiki are known only by their pages. So
    this returns a check for the build to call once those are read.
    """
    begun = begun_download(directory)
    if begun and not (fetched and begun.dump.wiki == site.database):
        raise InputError(
            f"{directory.path} holds an unfinished download of {begun.dump.wiki}. {_REMEDY}"
        )
    old = _built(directory)
    if old is None or (fetched and (old.manifest["dump"] or {}).get("wiki") == site.database):
        return no_check
    if not old.site.is_same_wiki(site):
        raise InputError(
            f"{directory.path} holds a knowledge base of {_label(old.site)}, but these sources "
            f"are of {_label(site)}. {_REMEDY}"
        )
    old_files = {source["name"] for source in old.manifest["sources"]}
    if _name_one_wiki(old.site, site) and (fetched or old_files <= {path.name for path in files}):
        return no_check

    def check_articles(stage: str, new: Store) -> None:
        if stage == "pages" and (lost := _share_lost(old, new)) > 0.5:
            raise InputError(
                f"{directory.path} holds another knowledge base: these sources lack {lost:.0%} of "
                f"its {old.pages.article_count:,} articles. {_REMEDY}"
            )

    return check_articles


def _share_lost(old: Store, new: Store) -> float:
    """The share of the old articles that the new build lacks, in an even sample."""
    count = old.pages.article_count
    articles = np.arange(0, count, max(count // _ARTICLES_COMPARED, 1))
    titles = old.pages.titles.strings.take(articles)
    found = new.pages.find_all(titles)
    is_lost = found == ABSENT
    if old.site.database == DOCUMENTS:
        # A document without a title goes by its id, and two unrelated tables both count from 1.
        for place, title in enumerate(titles.texts()):
            if not is_lost[place] and any(map(str.isdigit, title)):
                is_lost[place] = not _are_alike(old, int(articles[place]), new, int(found[place]))
    return float(is_lost.mean())


def _are_alike(old: Store, article: int, new: Store, page: int) -> bool:
    """Whether two texts have half of the shorter one's words in common."""
    if page >= new.pages.article_count:
        return False
    if any("dropped" in store.manifest["parts"]["pages"] for store in (old, new)):
        # A build for linking alone keeps only the lengths of its texts.
        lengths = old.pages.articles.text_lengths[article], new.pages.articles.text_lengths[page]
        return bool(lengths[0] == lengths[1])
    before, now = set(old.pages.text(article).split()), set(new.pages.text(page).split())
    return 2 * len(before & now) >= min(len(before), len(now))


def check_not_older(directory: KbDirectory, dump: Dump) -> None:
    """A mirror that lags, or has closed a folder, must not take a knowledge base back in time."""
    old = _built(directory)
    if old and (origin := old.manifest["dump"]) and dump.date < origin["date"]:
        raise InputError(
            f"{directory.path} was built from the dump of {origin['date']}, and the newest that "
            f"the site gives now is of {dump.date}. To go back to that, pass --date {dump.date}."
        )


def no_check(stage: str, new: Store) -> None:
    """The check for a folder that may be replaced: it accepts anything."""


def _built(directory: KbDirectory) -> Store | None:
    """The folder's knowledge base, if any. A damaged one counts as none, so it can be rebuilt."""
    try:
        return directory.open(any_format=True)
    except NewerFormatError as error:
        raise InputError(f"{error} {_REMEDY}") from None
    except StoreError:
        return None


def _name_one_wiki(old: Site, new: Site) -> bool:
    same_database = old.database == new.database and old.database not in ("", DOCUMENTS)
    return same_database or old.host == new.host != ""


def _label(site: Site) -> str:
    return "your own documents" if site.database == DOCUMENTS else site.label


def check_same_wiki(old: Store, site: Site) -> None:
    if not old.site.is_same_wiki(site):
        raise InputError(
            f"The knowledge base is of {_label(old.site)}, but these sources are of "
            f"{_label(site)}. To replace it all the same, use `build` with --replace."
        )


def check_apart(directory: KbDirectory, sources: Iterable[Path]) -> None:
    folder = directory.path.resolve()
    for source in map(Path.resolve, sources):
        if source.is_relative_to(folder):
            raise InputError(
                f"{source} lies in {directory.path}, where the knowledge base is to go. "
                "Keep them apart."
            )
        if folder.is_relative_to(source):
            raise InputError(
                f"{directory.path} lies in {source}, which is to be read. Keep them apart."
            )
