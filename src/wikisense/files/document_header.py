"""Which row of a table of documents is the header. Rows above it are titles."""

from wikisense.errors import InputError
from wikisense.files.document_columns import PLAINLY_TEXT, WantedColumns
from wikisense.files.headers import TITLE_ROWS, first_spanning_row
from wikisense.files.rows import WrittenRow


def header_row(top: list[WrittenRow], source: str, wanted: WantedColumns) -> int:
    """The header's place among a table's first rows.

    It is the first row that spans the table. A row of data may hold words such as "id" or "post",
    so a later row takes its place only if the first is plainly a title.
    """
    rows = [row.cells for row in top]
    first = first_spanning_row(rows)
    ranks = [wanted.text_rank(cells) for cells in rows[: TITLE_ROWS + 1]]
    for at in range(first):
        # This header is narrower than its rows, whose separators should have been quoted.
        if ranks[at] > ranks[first] or (ranks[at] and wanted.count_known(rows[at]) > 1):
            return at
    if wanted.told.get("text", "").isdecimal():
        if wanted.header is None and not _is_only_names(rows[first], wanted):
            raise InputError(
                f"{source}, line {top[first].line}: this could be a header or data. "
                "Pass --header or --no-header."
            )
        return first
    for at in range(first + 1, len(ranks)):
        if ranks[at] > ranks[first] and _is_below_title(top, first, at, source, wanted):
            return at
    return first


def _is_only_names(cells: list[str], wanted: WantedColumns) -> bool:
    """Whether a row is surely a header, though the columns were given by number."""
    return wanted.count_known(cells) > 1 or wanted.text_rank(cells) == PLAINLY_TEXT


def _is_below_title(
    top: list[WrittenRow], first: int, at: int, source: str, wanted: WantedColumns
) -> bool:
    """Whether row `at`, which names the text better than row `first` does, is the header."""
    title, cells = ([cell for cell in top[n].cells if cell.strip()] for n in (first, at))
    is_all_names = wanted.count_known(cells) == len(cells)
    follows_gap = top[at].line > top[at - 1].line + 1 and '"' not in top[at - 1].text
    if not wanted.text_rank(title):
        # Names of columns are short, and none is a number or a date.
        is_title = any(cell.strip()[0].isdigit() or len(cell.split()) > 3 for cell in title)
        return is_all_names or is_title or follows_gap
    if not is_all_names or len(cells) < len(title):
        return False
    if not follows_gap and wanted.header is None:
        raise InputError(
            f"{source}: either line {top[first].line} or line {top[at].line} could be the header. "
            "Pass --header if it is the first, or remove the rows above the second."
        )
    return follows_gap
