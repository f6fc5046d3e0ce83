"""Compares the types of pages with a table of titles and labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from wikisense._core.arrays import ABSENT
from wikisense.errors import InputError
from wikisense.files.headers import TITLE_ROWS, name_key
from wikisense.files.tables import open_table
from wikisense.ner.entity_types.page_type import types_by
from wikisense.ner.rules import NO_LABEL
from wikisense.ner.tagger.evaluation import LabelF1, label_scores
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.types import labels_of

_NO_TYPE = {"NON", "NONE", "O"}
_HEADINGS = ("title", "page", "name", "entity"), ("label", "type", "class")


@dataclass(frozen=True, slots=True)
class TypeReport(Result):
    """In the scores, the F1 of "all" is the accuracy."""

    articles: list[LabelF1]
    outside: list[LabelF1]  # link targets outside a slice
    missing: int  # titles with no page
    not_held_out: int  # articles that the classifier may have trained on


def read_types(
    path: Path,
    labels: Sequence[str],
    columns: Sequence[str] | None = None,
    header: bool | None = None,
) -> dict[str, str]:
    """Each title's label. By default, the columns are found by their headings, or are the first."""
    if columns and len(columns) != 2:
        raise InputError("Give two columns: the title and the label.")
    known = {*labels, *_NO_TYPE}
    typed: dict[str, str] = {}
    with open_table(
        path, columns or (), False if header is None and not columns else header
    ) as table:
        title, label = map(table.column, columns) if columns else (0, 1)
        top = list(islice(table.rows, TITLE_ROWS + 1))
        for place, row in enumerate(() if columns else top):
            if named := _named_columns(row.cells):
                (title, label), top = named, top[place + 1 :]
                break
        for line, cells in chain(top, table.rows):
            name, given = cells[title].strip(), cells[label].strip().upper()
            if given not in known or not name:
                raise InputError(
                    f"{path}, line {line}: expected a title and one of {', '.join(labels)} or "
                    f"{NO_LABEL}, not {name[:40]!r} and {given[:40]!r}. See --columns and --header."
                )
            given = NO_LABEL if given in _NO_TYPE else given
            if typed.setdefault(name, given) != given:
                raise InputError(f"{path}, line {line}: {name!r} already has another label.")
    if not typed:
        raise InputError(f"{path} has no rows with a title and a label.")
    return typed


def _named_columns(cells: list[str]) -> list[int]:
    keys = list(map(name_key, cells))
    found = [[keys.index(name) for name in names if name in keys] for names in _HEADINGS]
    return [places[0] for places in found] if all(found) else []


def evaluate_types(store: Store, typed: dict[str, str], method: str | None = None) -> TypeReport:
    codes, labels = types_by(store, method).codes, [NO_LABEL, *labels_of(store)]
    pages = [(store.find_title(title), label) for title, label in typed.items()]
    present, count = [row for row in pages if row[0] != ABSENT], store.pages.article_count
    if not present:
        raise InputError("None of the titles has a page in this knowledge base.")

    def scores(rows: list[tuple[int, str]]) -> list[LabelF1]:
        pairs = [(label, labels[codes[page]]) for page, label in rows]
        right = Counter(wanted for wanted, found in pairs if wanted == found)
        given, typed = Counter(p[0] for p in pairs), Counter(p[1] for p in pairs)
        return label_scores(given, typed, right) if rows else []

    articles = [row for row in present if row[0] < count]
    outside = [row for row in present if row[0] >= count]
    counted = sum(bool(store.counted[page]) for page, _ in articles)
    return TypeReport(scores(articles), scores(outside), len(pages) - len(present), counted)
