"""`Wiki`'s call that writes tables."""

import os
from typing import TYPE_CHECKING

from wikisense._core.progress import Progress, silent
from wikisense._core.validation import (
    how_many,
    one_flag,
    one_path,
    one_progress,
    one_text,
)
from wikisense.store.calls import StoreCalls

if TYPE_CHECKING:
    from wikisense.export.exporting import ExportSummary


class ExportCalls(StoreCalls):
    def export(
        self,
        table: str,
        out: str | os.PathLike[str],
        *,
        max_chars: int | None = None,
        tables: bool = False,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "ExportSummary":
        """Write pages, links, names or another table to a .jsonl or .parquet file.

        Args:
            table: "pages", "links", "names", "categories", "languages", "redirects" or "passages".
            out: The file, whose suffix picks the format: .jsonl, .jsonl.gz, .jsonl.bz2 or .parquet.
                It appears only when it is whole. "-" is standard output.
            max_chars: For passages, the most characters in one. The default is 1,000.
            tables: For passages, whether to add the text of infoboxes and tables.
            workers: How many cores to use. The default is all of them.
            progress: Called with a step's name, how much of it is done, and its total.

        Returns:
            The table's name, the file, its number of `rows`, and the `licence` of the wiki's text.

        Raises:
            InputError: The table or the suffix is unknown, or the file cannot be written.
            UnsupportedError: The table needs the pages' text, and the build has none.

        Example:
            >>> wiki.export("pages", "pages.jsonl").rows == wiki.info().articles
            True
        """
        from wikisense.export.exporting import export

        if out is not None:
            one_path(out, "output")
        return export(
            self.store,
            one_text(table, "table's name"),
            out,
            max_chars=None if max_chars is None else how_many(max_chars, "max_chars"),
            tables=one_flag(tables, "tables"),
            workers=None if workers is None else how_many(workers, "workers", 1),
            progress=one_progress(progress),
        )
