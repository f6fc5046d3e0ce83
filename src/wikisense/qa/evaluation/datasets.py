"""Reads questions with their answer keys."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from wikisense.errors import InputError
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_records import Record, json_records, table_records
from wikisense.files.documents import BadRecord, read_documents
from wikisense.files.lines import read_lines

_FIELDS = (
    *("answer", "answers", "answer_regex", "answer_regexes", "vital"),
    *("key_question", "article_id", "context", "yes_no"),
)
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation + "“”‘’–—", " "))


@dataclass(frozen=True)
class KeyedQuestion:
    source: str
    line: int
    question: str
    answers: list[str]
    patterns: list[re.Pattern[str]]
    kind: str  # factoid, list, definition or yes/no
    vital: list[bool]  # for each of a definition's answers
    document: str | None  # the id of the text to answer from
    context: str | None  # or that text itself

    def matched(self, text: str) -> int | None:
        """Which pattern is found in an answer; or, without patterns, which key it equals."""
        if self.patterns:
            return next((n for n, key in enumerate(self.patterns) if key.search(text)), None)
        words = plain_words(text)
        return next((n for n, key in enumerate(self.answers) if plain_words(key) == words), None)


def plain_words(text: str) -> list[str]:
    """Without case, punctuation or articles, as SQuAD and NQ-open compare answers."""
    return [w for w in text.lower().translate(_PUNCTUATION).split() if w not in ("a", "an", "the")]


def read_questions(path: Path, kind: str | None = None) -> list[KeyedQuestion]:
    """JSON Lines, or a table. Without `kind`, each question's fields tell."""
    found = [_question(record, str(path), kind) for record in _records(path)]
    if not found:
        raise InputError(f"{path} holds no questions.")
    return found


def read_texts(path: Path) -> dict[str, str]:
    """Documents by their ids."""
    texts = {}
    for document in read_documents([path]):
        if isinstance(document, BadRecord):
            raise InputError(str(document))
        texts[str(document.id)] = document.text
    return texts


def _records(path: Path) -> Iterator[Record]:
    lines, top = read_lines(path), []
    for line in lines:
        top.append(line)
        if line.strip():
            is_json = line.lstrip().startswith(("{", "[")) or ".json" in path.name.lower()
            wanted = WantedColumns(text="question", extra=_FIELDS)
            return (json_records if is_json else table_records)(
                chain(top, lines), str(path), wanted
            )
    return iter(())


def _question(record: Record, source: str, kind: str | None) -> KeyedQuestion:
    place = f"{source}, line {record.line}"
    if record.fault:
        raise InputError(f"{place}: {record.fault}.")
    values = record.values
    question = values.get("key_question") or values["text"]
    if not isinstance(question, str) or not question.strip():
        raise InputError(f"{place}: there is no question.")
    answers = _texts(values, ("answer", "answers"), place)
    try:
        keys = _texts(values, ("answer_regex", "answer_regexes"), place)
        patterns = [re.compile(key, re.I) for key in keys]
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(f"{place}: an answer's pattern is not valid: {error}.") from error
    if not (answers or patterns):
        raise InputError(f"{place}: the question has no `answers` or `answer_regex`.")
    vital = values.get("vital") or [True] * len(answers)
    if not isinstance(vital, list) or len(vital) != len(answers):
        raise InputError(f"{place}: `vital` must be a list with a value for each answer.")
    document, context = (
        str(values[k]) if values.get(k) else None for k in ("article_id", "context")
    )
    kind = kind or _kind(values)
    return KeyedQuestion(
        source, record.line, question, answers, patterns, kind, vital, document, context
    )


def _kind(values: dict[str, Any]) -> str:
    if str(values.get("yes_no")).lower() in ("true", "1", "yes"):
        return "yes/no"
    if values.get("vital"):
        return "definition"
    return "list" if values.get("key_question") or values.get("answer_regexes") else "factoid"


def _texts(values: dict[str, Any], names: tuple[str, ...], place: str) -> list[str]:
    texts = []
    for name in names:
        given = values.get(name)
        for item in given if isinstance(given, list) else [given]:
            if isinstance(item, list | dict):
                raise InputError(f"{place}: `{name}` must be a text or a list of texts.")
            if item is not None and str(item).strip():
                texts.append(str(item).strip())
    return texts
