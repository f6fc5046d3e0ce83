"""Queries with ids, and relevance judgements, in the forms of TREC and BEIR or as tables."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from wikisense.errors import InputError
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_records import json_records
from wikisense.files.headers import name_key, to_number
from wikisense.files.lines import all_lines, format_suffix, source_name
from wikisense.files.tables import table_of

_QUERY_IDS = ("id", "qid", "queryid", "topicid", "questionid", "topic", "num", "number")
_QUERIES = ("text", "query", "querytext", "question", "title")
_JUDGED = (
    ("queryid", "qid", "topicid", "topic", "query"),
    ("corpusid", "docid", "documentid", "docno", "pid", "document", "doc"),
    ("score", "relevance", "rel", "grade", "label", "judgement", "judgment"),
)
_TOP_LINES = 12
_TOPIC = re.compile(r"<top(?:\s[^<>]*)?>", re.I)
# A field ends at the next tag. CLEF puts a language before its name: <EN-title>.
_FIELD = re.compile(r"<(?:[a-z]{2}-)?(\w+)>((?:[^<]|<(?![/a-z]))*+)", re.I)
_LABEL = re.compile(r"\s*(?:Number|Topic|Description|Narrative):", re.I)

_Numbered = Iterator[tuple[int, list[str]]]


def read_topics(path: Path | None, fields: Iterable[str] = ("title",)) -> dict[str, str]:
    """Each query by its id. `fields` are the parts of a TREC topic that make its query."""
    name, lines = source_name(path), all_lines(path)
    first = next((line.strip() for line in lines if line.strip()), "")
    suffix = format_suffix(path)
    # In a plain .tsv, a quote mark is part of the query.
    is_table = suffix == ".csv" or (suffix == ".tsv" and not re.match(r'[^"\t]*\t', first))
    if suffix in (".jsonl", ".json") or first.startswith(("{", "[{")) or first == "[":
        rows = _json_topics(lines, name)
    elif any(_TOPIC.match(line.lstrip()) for line in lines[:_TOP_LINES]):
        rows = _trec_topics("".join(lines), name, tuple(fields))
    elif columns := _columns(lines, [_QUERY_IDS, _QUERIES]):
        rows = _table(lines, name, columns, header=True)
    elif is_table:
        rows = _table(lines, name, ["1", "2"], header=False)
    else:
        rows = _plain_topics(lines, name)
    topics: dict[str, str] = {}
    for line, (key, query) in rows:
        if not (key and query.strip()):
            raise InputError(f"{name}, line {line}: the query has no {'text' if key else 'id'}.")
        if key in topics:
            raise InputError(f"{name}, line {line}: the id {key!r} is a duplicate.")
        topics[key] = query
    if not topics:
        raise InputError(f"{name} holds no queries.")
    return topics


def read_judgements(path: Path) -> dict[str, dict[str, int]]:
    """For each query, the grade of each judged document."""
    lines = all_lines(path)
    if columns := _columns(lines, _JUDGED):
        rows = _table(lines, str(path), columns, header=True)
    else:
        has_header = bool(_names("".join(lines[:_TOP_LINES]).split()[:4], _JUDGED))
        rows = _plain_judgements(lines, path, skip=has_header)
    grades: dict[str, dict[str, int]] = {}
    for line, (query, document, text) in rows:
        grade = to_number(text)
        if grade is None or not grade.is_integer() or abs(grade) >= 1e9:
            raise InputError(f"{path}, line {line}: the grade {text!r:.40} is not a whole number.")
        if not (query and document):
            raise InputError(f"{path}, line {line}: the query or the document has no id.")
        if grades.setdefault(query, {}).setdefault(document, int(grade)) != int(grade):
            raise InputError(f"{path}, line {line}: {document!r} already has another grade.")
    if not grades:
        raise InputError(f"{path} holds no judgements.")
    return grades


def unpadded(key: str) -> str:
    """TREC's early topics are 051 in their file, and 51 in their judgements."""
    return re.sub(r"\A0+(?=[0-9]+\Z)", "", key)


def _columns(lines: list[str], roles: Iterable[tuple[str, ...]]) -> list[str] | None:
    """If one of the top lines is a header with a name for each role, those names."""
    for line in lines[:_TOP_LINES]:
        if found := _names(re.split("[,;\t|]", line[:2000]), roles):
            return found
    return None


def _names(names: Iterable[str], roles: Iterable[tuple[str, ...]]) -> list[str] | None:
    known = {name_key(name): name for name in (name.strip().strip('"') for name in names)}
    found = [next((known[key] for key in keys if key in known), "") for keys in roles]
    return found if all(found) else None


def _table(lines: list[str], name: str, columns: list[str], *, header: bool) -> _Numbered:
    table = table_of(lines, name, columns, header)
    places = [table.column(column) for column in columns]
    for line, cells in table.rows:
        yield line, [cells[place] for place in places]


def _json_topics(lines: list[str], name: str) -> _Numbered:
    fields = re.findall(r'"([^"]{1,20})"\s*:', "".join(lines[:_TOP_LINES])[:20_000])
    if not (names := _names(reversed(fields), [_QUERY_IDS, _QUERIES])):
        raise InputError(f'{name}: each query needs an id and a text: {{"id": 1, "text": "…"}}.')
    wanted = WantedColumns(names[0], names[1])
    for line, values, fault, _ in json_records(iter(lines), name, wanted):
        if fault or not isinstance(values["text"], str):
            raise InputError(f"{name}, line {line}: {fault or 'the query has no text'}.")
        yield line, ["" if values["id"] is None else str(values["id"]), values["text"]]


def _trec_topics(text: str, name: str, wanted: tuple[str, ...]) -> _Numbered:
    before, *topics = _TOPIC.split(text)
    line = before.count("\n") + 1
    for topic in topics:
        fields = {tag.lower(): _field_text(content) for tag, content in _FIELD.findall(topic)}
        if not (query := " ".join(filter(None, map(fields.get, wanted)))):
            raise InputError(
                f"{name}, line {line}: the topic has no {' or '.join(wanted)}. "
                "Choose its fields with --fields."
            )
        yield line, [unpadded(fields.get("num", "")), query]
        line += topic.count("\n")


def _field_text(content: str) -> str:
    label = _LABEL.match(content)
    return " ".join(html.unescape(content[label.end() if label else 0 :]).split())


def _plain_topics(lines: list[str], name: str) -> _Numbered:
    """An id, a tab and the query; or, if no line has a tab, a query that goes by its line."""
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    has_ids = any("\t" in line.strip() for _, line in filled)
    for number, line in filled:
        key, tab, query = line.partition("\t") if has_ids else (str(number), "\t", line)
        if not tab:
            raise InputError(f"{name}, line {number}: there is no tab between an id and a query.")
        if "\t" in query.strip():
            raise InputError(
                f"{name}, line {number}: there is more than an id and a query. Add a header row "
                "that names the columns `id` and `query`."
            )
        yield number, [key.strip(), query.strip()]


def _plain_judgements(lines: list[str], path: Path, *, skip: bool) -> _Numbered:
    filled = ((n, line.strip()) for n, line in enumerate(lines, 1) if line.strip().strip(",;"))
    for number, line in islice(filled, skip, None):
        splits = line.split("\t"), line.split(), line.split(","), line.split(";")
        if not (cells := next((cells for cells in splits if len(cells) in (3, 4)), None)):
            raise InputError(
                f"{path}, line {number}: a judgement is `query 0 document grade` or "
                f"`query document grade`, not {line!r:.60}."
            )
        yield number, [cell.strip().strip('"') for cell in (cells[0], *cells[-2:])]
