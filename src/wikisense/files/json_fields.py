"""Where the documents are in JSON: which objects, and which of their fields."""

import logging
from collections.abc import Iterable, Iterator
from typing import Any

from wikisense.errors import InputError
from wikisense.files.document_columns import PLAINLY_TEXT, REST, WantedColumns, cached_key

log = logging.getLogger(__name__)

# What exports and web services call the list of their records.
_COLLECTIONS = frozenset(
    """articles content data docs documents entries hits items messages news pages passages posts
    records results rows stories texts tweets""".split()  # noqa: SIM905
)
_DEEPEST_LIST = 3
_MOST_LAYOUTS = 1000

Fields = dict[str, Any]


class FieldFinder:
    """Picks the wanted values from objects whose fields may differ from one to the next.

    The first objects show which fields there are. One that appears later is taken up from there on.
    """

    def __init__(self, sample: Iterable[Fields], source: str, wanted: WantedColumns) -> None:
        names = list({cached_key(name): name for fields in sample for name in fields}.values())
        self._source, self._wanted = source, wanted
        self._usual = {role: names[at] for role, at in wanted.find(names, source).items()}
        self._layouts: dict[tuple[str, ...], dict[str, str]] = {}

    def values(self, fields: Fields) -> Fields:
        """The value of each role. Raises InputError if two fields could have one."""
        names = tuple(fields)
        if (layout := self._layouts.get(names)) is None:
            if len(self._layouts) == _MOST_LAYOUTS:
                self._layouts.clear()
            layout = self._layouts[names] = self._layout(names)
        values = {role: fields.get(name) for role, name in layout.items()}
        if "id" not in self._usual and values.get("id") in (None, ""):
            values.pop("id", None)
        if self._wanted.rest:
            values[REST] = {name: fields[name] for name in names if name not in layout.values()}
        return values

    def _layout(self, names: tuple[str, ...]) -> dict[str, str]:
        spelt = {cached_key(name): name for name in reversed(names)}
        usual = {extra: extra for extra in self._wanted.extra} | self._usual
        layout = {
            role: name if name in names else spelt.get(cached_key(name), name)
            for role, name in usual.items()
        }
        for role in ("text", "id", "title"):
            if role not in self._wanted.told:
                known = self._usual.get(role)
                if better := self._wanted.better_name(role, known, names, self._source):
                    layout[role] = better
        return layout


def wrapped_records(
    fields: Fields, source: str, wanted: WantedColumns, *, is_whole_file: bool
) -> list[Any] | None:
    """The records that an object only wraps, as `{"count": 2, "articles": [...]}` does.

    None if the object is a document itself. A text column such as "articles.text" names the list.
    """
    rank = wanted.text_rank(list(fields))
    if rank == PLAINLY_TEXT and not is_whole_file:
        return None
    lists = dict(_lists(fields, "", _DEEPEST_LIST))
    if not lists:
        is_empty = any(fields[name] == [] for name in fields if cached_key(name) in _COLLECTIONS)
        return [] if is_empty and rank < (PLAINLY_TEXT if is_whole_file else 1) else None
    told_list, _, told_field = (wanted.text or "").rpartition(".")
    if told_list in lists:
        return [_with_name(item, told_field, wanted.text or "") for item in lists[told_list]]
    own = wanted.text_rank([name for name, value in fields.items() if isinstance(value, str)])
    with_texts = [path for path, items in lists.items() if _has_texts(items, wanted)]
    listed = [path for path in lists if cached_key(path.rpartition(".")[2]) in _COLLECTIONS]
    paths = [path for path in listed if path in with_texts or is_whole_file]
    if not paths and own != PLAINLY_TEXT and (is_whole_file or not own):
        paths = with_texts
    if not paths or (own and wanted.text):
        return None
    if len(paths) > 1 or own == PLAINLY_TEXT or (own and paths[0] not in listed):
        raise _ambiguity(fields if own else {}, {p: lists[p] for p in paths}, source, wanted)
    if is_whole_file:
        log.info("%s: the documents are taken from %r", source, paths[0])
    return [{wanted.text or "text": i} if isinstance(i, str) else i for i in lists[paths[0]]]


def _lists(fields: Fields, prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    """Each list of objects or strings, with the dotted path to it."""
    for name, value in fields.items():
        if isinstance(value, list) and value and isinstance(value[0], dict | str):
            yield prefix + name, value
        elif isinstance(value, dict) and depth > 1:
            yield from _lists(value, f"{prefix}{name}.", depth - 1)


def _has_texts(items: list[Any], wanted: WantedColumns) -> bool:
    """An annotation also has a "text", but it has a "start" too."""
    first = items[0]
    return isinstance(first, dict) and "start" not in first and wanted.text_rank(list(first)) > 0


def _with_name(item: Any, field: str, name: str) -> Any:
    if isinstance(item, dict):
        return {name if key == field else key: value for key, value in item.items()}
    return {name: item}


def _ambiguity(
    fields: Fields, lists: dict[str, list[Any]], source: str, wanted: WantedColumns
) -> InputError:
    choices = [name for name in fields if name not in lists and wanted.text_rank([name])][:1]
    for path, (first, *_) in lists.items():
        names = list(first) if isinstance(first, dict) else []
        best = max(names, key=lambda name: wanted.text_rank([name]), default="text")
        choices.append(f"{path}.{best}")
    return InputError(
        f"{source}: either {choices[0]!r} or {choices[1]!r} could be the text. "
        "Say which with --text-column."
    )
