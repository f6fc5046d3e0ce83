"""Which articles were renamed or deleted between two generations."""

from dataclasses import dataclass

import numpy as np

from wikisense._core.arrays import IdIndex
from wikisense._core.strings import ABSENT
from wikisense.dumps.site import DOCUMENTS
from wikisense.results import Result
from wikisense.store.generation import Store


@dataclass(frozen=True, slots=True)
class Change(Result):
    """`now` is the new title; for a deleted article, where its title redirects to, if anywhere."""

    id: int
    title: str
    now: str | None


@dataclass(frozen=True, slots=True)
class Update(Result):
    """`rebuilt` is false where there was no newer dump."""

    rebuilt: bool
    date: str | None
    added: int
    renamed: list[Change]
    deleted: list[Change]


def changes_between(old: Store, new: Store) -> Update:
    """An article keeps its page id when it is renamed."""
    before, after = old.pages, new.pages
    titles = before.titles.strings.between(0, before.article_count)
    ids = before.articles.ids
    by_title = after.titles.find_all(titles)
    by_title[by_title >= after.article_count] = ABSENT
    # Documents are only numbered by their place.
    has_ids = old.site.database != DOCUMENTS
    by_id = np.where((ids > 0) & has_ids, IdIndex(after.articles.ids).find(ids), ABSENT)
    # Files of different dates can give one id to two titles.
    by_id = np.where((by_title != ABSENT) & (after.articles.ids[by_title] == ids), by_title, by_id)
    survivors = np.where(by_id == ABSENT, by_title, by_id)

    def change(article: int, page: int) -> Change:
        now = None if page == ABSENT else after.titles.strings.text(page)
        return Change(int(ids[article]), titles.text(article), now)

    gone = np.flatnonzero(survivors == ABSENT)
    redirected = after.find_all(titles.take(gone))
    redirected[redirected == after.titles.find_all(titles.take(gone))] = ABSENT
    return Update(
        rebuilt=old is not new,
        date=new.manifest["dump"] and new.manifest["dump"]["date"],
        added=after.article_count - len(np.unique(survivors[survivors != ABSENT])),
        renamed=[change(a, survivors[a]) for a in np.flatnonzero(survivors != by_title).tolist()],
        deleted=list(map(change, gone.tolist(), redirected.tolist())),
    )
