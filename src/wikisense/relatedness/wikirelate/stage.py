"""Stores the categories as a taxonomy. docs/maintainers/relatedness.md has the rules."""

import numpy as np

from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.relatedness.wikirelate.taxonomy import is_maintenance, taxonomy_of


def run(work: Workspace) -> None:
    store, categories = work.store, work.store.categories
    if not categories.count:
        raise UnsupportedError("the wiki has no categories")
    kept = ~categories.hidden & ~is_maintenance(categories.names.strings, store.site.lang)
    if not kept.any():
        raise UnsupportedError("the wiki has only hidden and maintenance categories")
    work.check_running()
    taxonomy = taxonomy_of(categories.parents, categories.of_articles, kept, store.counted)
    with work.part() as part:
        part.facts.update(depth=int(taxonomy.depths.max()))
        part.write("parents", taxonomy.parents)
        for name in taxonomy._fields[1:]:
            part.append(name, getattr(taxonomy, name))
    work.summary.update(
        categories=int(np.count_nonzero(kept)),
        edges=len(taxonomy.parents.ids),
        depth=int(taxonomy.depths.max()),
    )
