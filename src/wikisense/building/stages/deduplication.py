"""Settles which record of each title counts, and what the SQL tables add to it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array, IdIndex, offsets_of
from wikisense._core.strings import Numbering, Strings
from wikisense.building.checkpoints import Saved
from wikisense.building.spilling import joined_on_disk
from wikisense.building.sql_joins import edited_after, joined_rows, note_join, titles_of
from wikisense.building.stages import read
from wikisense.building.stages.read import HIDDEN, Records, ScannedShard
from wikisense.building.workspace import Workspace
from wikisense.dumps.page_props import PageProps
from wikisense.dumps.scanning import Role, no_articles
from wikisense.store.links import Spans
from wikisense.store.pages import DISAMBIGUATION
from wikisense.wikitext.scanned import LinkKind

# The name under which manifests record this stage.
ROSTER = "roster"
_NO_ID = -2  # a NULL in a table reads as -1

# Links as pages, targets and each link's place on its page, from 1. The pages are numbered
# with the articles first, then the category pages.
PageLinks = tuple[Array, Strings, Array]


class DeduplicatedRecords(NamedTuple):
    """All records. Shard `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    records: Records
    qids: I32
    bounds: I64

    def numbers(self, role: Role) -> I32:
        """For each record, how many with this role come before it: its number among them."""
        return offsets_of(self.records.roles == role).astype(np.int32)


class SettledShard(NamedTuple):
    """A shard, with its records' final roles and the numbers of its first article and category."""

    saved: Saved[ScannedShard]
    roles: Array
    firsts: dict[Role, int]

    def links_of(self, role: Role, links: Spans, chosen: Array | bool = True) -> Spans:
        """The chosen links of the records that have this role, with a row for each of those."""
        has_role = self.roles == role
        links = links.where(chosen & has_role[links.sources()])
        return links._replace(offsets=np.append(links.offsets[:-1][has_role], links.offsets[-1]))


def run(work: Workspace) -> None:
    if not (shards := read.shards(work)):
        raise no_articles([file.path for file in work.sources.xml_files], {})
    records, bounds = _all_records(work, shards)
    records.roles[_superseded(records)] = Role.SUPERSEDED
    counts = np.bincount(records.roles, minlength=len(Role)).tolist()
    kept = {"redirects": counts[Role.REDIRECT], "categories": counts[Role.CATEGORY]}
    skipped = {"empty": counts[Role.EMPTY], "older copies of a title": counts[Role.SUPERSEDED]}
    skipped["with no meaning in the dictionary's language"] = counts[Role.FOREIGN]
    skipped |= work.draft.manifest["stages"]["read"]["skipped"]
    if not counts[Role.ARTICLE]:
        raise no_articles([file.path for file in work.sources.xml_files], kept | skipped)
    work.summary.update(
        read=counts[Role.ARTICLE] + sum(kept.values()) + sum(skipped.values()),
        kept={"articles": counts[Role.ARTICLE], **kept},
        skipped={reason: count for reason, count in skipped.items() if count},
    )
    ids = np.where(records.roles == Role.SUPERSEDED, _NO_ID, records.ids)
    qids = _apply_page_props(work, ids, records)
    if "redirect" in work.sources.tables:
        redirects = _with_redirect_table(work, IdIndex(ids), records)
        records = records._replace(redirects=redirects)
    _saved(work).save(DeduplicatedRecords(records, qids, bounds))


def load(work: Workspace) -> DeduplicatedRecords:
    return _saved(work).load()


def settled_shards(work: Workspace) -> list[SettledShard]:
    deduplicated = load(work)
    numbers = {role: deduplicated.numbers(role) for role in (Role.ARTICLE, Role.CATEGORY)}
    return [
        SettledShard(
            saved,
            deduplicated.records.roles[start:stop],
            {role: int(before[start]) for role, before in numbers.items()},
        )
        for saved, start, stop in zip(
            read.shards(work), deduplicated.bounds, deduplicated.bounds[1:], strict=False
        )
    ]


def links_of_kind(work: Workspace, kind: LinkKind) -> Iterator[PageLinks]:
    """The category or language links that the wikitext has, shard by shard."""
    starts = {Role.ARTICLE: 0, Role.CATEGORY: work.store.pages.article_count}
    for batches in work.map("collecting", _links_of_kind, settled_shards(work), kind, starts):
        yield from batches


def page_index(work: Workspace) -> IdIndex:
    """Finds pages by the wiki's ids, numbered as in PageLinks."""
    records = load(work).records
    return IdIndex(in_page_order(records, records.ids))


def in_page_order(records: Records, column: I64) -> I64:
    """A column of the records, for the pages as PageLinks numbers them."""
    return np.concatenate([column[records.roles == role] for role in (Role.ARTICLE, Role.CATEGORY)])


def _links_of_kind(
    settled: SettledShard, kind: LinkKind, starts: dict[Role, int]
) -> list[PageLinks]:
    shard = settled.saved.load()
    all_links = shard.links.where(shard.links.kinds == kind)
    batches = []
    for role, start in starts.items():
        links = settled.links_of(role, all_links)
        pages = links.sources()
        places = (np.arange(len(pages)) - links.offsets[pages] + 1).astype(np.int32)
        batches.append(
            (pages + start + settled.firsts[role], shard.targets.take(links.pages), places)
        )
    return batches


def _saved(work: Workspace) -> Saved[DeduplicatedRecords]:
    return Saved(work.draft.scratch(ROSTER) / ROSTER, DeduplicatedRecords)


def _all_records(work: Workspace, shards: list[Saved[ScannedShard]]) -> tuple[Records, I64]:
    """Their roles and flags can be changed."""
    records = joined_on_disk(work, "records", (saved.load().records for saved in shards))
    bounds = offsets_of(np.array([len(saved.load().records.ids) for saved in shards], np.int64))
    return records._replace(roles=records.roles.copy(), flags=records.flags.copy()), bounds


def _superseded(records: Records) -> Array:
    """All but the newest record of each title. Of equally new ones, the first counts."""
    titles = 2 * Numbering().add(records.titles) + (records.roles == Role.CATEGORY)
    repeated = np.flatnonzero(np.bincount(titles)[titles] > 1)[::-1]
    keys = records.revisions[repeated], records.timestamps[repeated], titles[repeated]
    ordered = repeated[np.lexsort(keys)]
    return np.extract(titles[ordered[:-1]] == titles[ordered[1:]], ordered[:-1])


def _apply_page_props(work: Workspace, ids: I64, records: Records) -> I32:
    """Set the flags that the table gives, and return the Wikidata numbers."""
    if (path := work.sources.tables.get("page_props")) is None:
        return np.zeros(len(ids), np.int32)
    table = PageProps(path, work.progress)
    props = table.of(ids)
    # A Wikidata id does not come from the wikitext, so an edit does not outdate it.
    is_current = ~edited_after(work.sources.table_date("page_props"), records.timestamps)
    records.flags[props.is_disambiguation & is_current] |= DISAMBIGUATION
    records.flags[props.is_hidden & is_current] |= HIDDEN
    note_join(work, "page_props", table.count, props.total)
    return props.qids


def _with_redirect_table(work: Workspace, by_id: IdIndex, records: Records) -> Strings:
    """MediaWiki's own reading of each redirect, which alone knows those that leave the wiki."""
    prefixes = {number: f"{name}:" for name, number in work.sources.site.namespaces.items()}
    date, xml_date = work.sources.table_date("redirect"), work.sources.xml_date
    is_edited = edited_after(date, records.timestamps)
    is_older = bool(date and xml_date and date < xml_date)
    chosen = np.arange(records.redirects.size)
    targets = [records.redirects]
    columns = ["rd_from", "rd_namespace"], ["rd_title", "rd_interwiki"]
    for found, rows in joined_rows(work, "redirect", by_id, *columns):
        namespaces, kinds = np.unique(rows["rd_namespace"], return_inverse=True)
        own_prefixes = Strings.from_texts(prefixes.get(n, "") for n in namespaces.tolist())
        titles = titles_of(rows["rd_title"]).prefixed(own_prefixes.take(kinds))
        leaves = rows["rd_interwiki"].lengths > 0
        stays = np.isin(rows["rd_namespace"], list(work.settings.namespaces)) & ~leaves
        # A table that is older than the XML only adds what the XML cannot say.
        counts = ~is_edited[found] & (leaves | (not is_older))
        chosen[found[counts]] = sum(part.size for part in targets) + np.flatnonzero(counts)
        targets.append(titles.emptied(~stays))
    return Strings.joined(targets).take(chosen)
