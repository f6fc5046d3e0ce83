"""Numbers the pages, follows redirects to their ends, and stores the text."""

import numpy as np

from wikisense._core.arrays import I32, U8
from wikisense._core.strings import ABSENT, Numbering, Strings, StringTable
from wikisense.building.stages import deduplication
from wikisense.building.stages.deduplication import SettledShard
from wikisense.building.workspace import Workspace
from wikisense.dumps.scanning import Role
from wikisense.store.blocks import BlocksWriter, Compressed, trained_dictionary
from wikisense.store.pages import Articles, compressed_marks
from wikisense.store.parts import PartWriter
from wikisense.text.alphabet import alphabet
from wikisense.text.tokens import TOKENISER_VERSION
from wikisense.wikitext.scanned import LinkKind

_SHARDS_FOR_DICTIONARY = 16


def run(work: Workspace) -> None:
    records, qids, _ = deduplication.load(work)
    shards = deduplication.settled_shards(work)
    is_article, is_redirect = records.roles == Role.ARTICLE, records.roles == Role.REDIRECT
    titles, redirects = Numbering(), Numbering()
    titles.add(records.titles.take(is_article))
    article_count = titles.size
    redirects.add(records.titles.take(is_redirect))

    targets = records.redirects.take(is_redirect)
    onward = redirects.table.find_all(targets)
    if work.settings.config.partial:
        titles.add(targets.take((onward == ABSENT) & (targets.lengths > 0)))
        for linked in work.map("outside the slice", _link_targets, shards, redirects.table):
            titles.add(linked)
    redirect_pages = _chain_ends(onward, titles.table.find_all(targets))

    columns = (records.ids, records.revisions, records.timestamps, qids, records.flags)
    with work.part() as part:
        part.facts.update(pages=titles.size, articles=article_count, tokeniser=TOKENISER_VERSION)
        part.write("titles", titles.table)
        part.write("redirects", redirects.table)
        part.append("redirect_pages", redirect_pages)
        part.write(
            "articles", Articles._make(c[is_article] for c in (*columns, records.text_lengths))
        )
        part.append("alphabet", alphabet())
        _write_text(work, part, shards)
    work.summary.update(
        outside=titles.size - article_count,
        broken_redirects=int((redirect_pages == ABSENT).sum()),
        with_qid=int(np.count_nonzero(qids[is_article])),
    )


def _write_text(work: Workspace, part: PartWriter, shards: list[SettledShard]) -> None:
    sample = shards[:: len(shards) // _SHARDS_FOR_DICTIONARY or 1]
    dictionary = trained_dictionary(shard.saved.load().bodies.strings() for shard in sample)
    bodies, marks = BlocksWriter(part, "bodies", dictionary), BlocksWriter(part, "marks")
    for own_bodies, own_marks in work.map("text", _bodies_and_marks, shards, dictionary):
        bodies.append(own_bodies)
        marks.append(own_marks)


def _bodies_and_marks(settled: SettledShard, dictionary: U8) -> tuple[Compressed, Compressed]:
    """Those of the shard's articles that are kept, compressed for good."""
    shard, is_article = settled.saved.load(), settled.roles == Role.ARTICLE
    return (
        Compressed.of(shard.bodies.strings().take(is_article), dictionary),
        compressed_marks(shard.marks.strings().take(is_article)),
    )


def _link_targets(settled: SettledShard, redirects: StringTable) -> Strings:
    """The titles that a shard's articles link to, apart from redirects."""
    shard = settled.saved.load()
    links = settled.links_of(Role.ARTICLE, shard.links, shard.links.kinds < LinkKind.CATEGORY)
    linked = redirects.find_all(shard.targets) == ABSENT
    linked &= np.bincount(links.pages, minlength=shard.targets.size) > 0
    return shard.targets.take(linked)


def _chain_ends(onward: I32, pages: I32) -> I32:
    """Each redirect leads to the redirect `onward`, or else to one of `pages`."""
    jumps = np.where(onward == ABSENT, np.arange(len(onward)), onward)
    # Each round doubles the length of the jumps. One in a cycle ends on a redirect, with no page.
    for _ in range(len(onward).bit_length()):
        further = jumps[jumps]
        if np.array_equal(further, jumps):
            break
        jumps = further
    ends: I32 = pages[jumps]
    return ends
