"""What the page_props table says of pages: their Wikidata items, and two flags."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, Bools, IdIndex
from wikisense._core.progress import Progress
from wikisense._core.strings import StringTable
from wikisense.dumps import sql
from wikisense.dumps.xml_scan import read_digits

_NAMES = ("wikibase_item", "disambiguation", "hiddencat")


class Props(NamedTuple):
    qids: I32  # 0 for none
    is_disambiguation: Bools
    is_hidden: Bools

    @property
    def total(self) -> int:
        return sum(int(np.count_nonzero(column)) for column in self)


class PageProps:
    """`count` is how many rows have one of these properties."""

    def __init__(self, path: Path, progress: Progress) -> None:
        names = StringTable.of(_NAMES)
        pages = [[np.zeros(0, np.int64)] for _ in _NAMES]
        qids = []
        for rows in sql.read_table(path, ["pp_page"], ["pp_propname", "pp_value"], progress):
            kinds, (values, offsets) = names.find_all(rows["pp_propname"]), rows["pp_value"]
            for kind, found in enumerate(pages):
                found.append(rows["pp_page"][kinds == kind])
            qids.append(np.empty(len(pages[0][-1]), np.int64))
            read_digits(values, offsets[:-1][kinds == 0], offsets[1:][kinds == 0], qids[-1])
        self.count = sum(len(batch) for found in pages for batch in found)
        self._pages = [IdIndex(np.concatenate(found)) for found in pages]
        # The last one serves the pages that are ABSENT.
        self._qids = np.concatenate([*qids, np.zeros(1, np.int64)]).astype(np.int32)

    def of(self, ids: I64) -> Props:
        items, disambiguation, hidden = (pages.find(ids) for pages in self._pages)
        return Props(self._qids[items], disambiguation != ABSENT, hidden != ABSENT)
