"""Tagged sentences in CoNLL's layout: a token and its tag on each line, then a blank line."""

import csv
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from wikisense.errors import InputError
from wikisense.files.headers import TITLE_ROWS, name_key
from wikisense.files.lines import all_lines

LABEL = re.compile(r"[^\W\d_](?:[\w./-]{0,38}\w)?")
# IOB1, IOB2, BIOES and BILOU. The label may come alone, as in the IO scheme.
_TAG = re.compile(rf"(?:([BIESLU])[-_])?({LABEL.pattern})")
LABEL_SYNONYMS = {"PERSON": "PER", "PERS": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG"}
LABEL_SYNONYMS["ORGANISATION"] = "ORG"
# What a header calls the columns.
_TAGS = ("nertag", "nertags", "ner", "tag", "tags", "label", "labels")
_TOKENS = ("token", "tokens", "word", "words")
_SENTENCES = ("sentence", "sentence#", "sentenceid", "sentid", "sentenceidx")
# How a spreadsheet saves a comma or a quote mark between tabs.
_QUOTED = re.compile(r'"(?=[^",]*+(?:,|""))(?:[^"]|"")++"')
_LONGEST_SENTENCE = 10_000
_LAYOUT = (
    "Each line needs a token first and a tag such as B-PER or O last, parted by a tab or space"
)

Span = tuple[int, int, str]
_Numbered = Iterator[tuple[int, list[str]]]


class TaggedSentence(NamedTuple):
    tokens: list[str]
    names: list[Span]  # first token, the token after the last, and label
    document: int  # counts the -DOCSTART- lines before it

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    def character_spans(self, base: int = 0) -> list[Span]:
        """The names in `text`, moved by `base`."""
        starts = [base]
        for token in self.tokens:
            starts.append(starts[-1] + len(token) + 1)
        return [(starts[first], starts[end] - 1, label) for first, end, label in self.names]


def read_conll(path: Path, labels: Container[str] = ()) -> list[TaggedSentence]:
    """Labels come in upper case. PERSON becomes PER, and so on, unless it is among `labels`."""
    lines = all_lines(path)
    synonyms = {long: short for long, short in LABEL_SYNONYMS.items() if long not in labels}
    sentences: list[TaggedSentence] = []
    rows: list[tuple[str, str, str]] = []
    document = 0
    for number, cells in chain(_columns(lines), [(0, [])]):
        if not cells or cells[0] == "-DOCSTART-":
            sentences += [_sentence(rows, document)] if rows else []
            rows, document = [], document + bool(cells)
        elif _is_data(cells, is_first=not (rows or sentences)):
            token, prefix, label = _row(cells, len(rows), f"{path}, line {number}")
            rows.append((token, prefix, synonyms.get(label, label)))
    if not any(sentence.names for sentence in sentences):
        raise InputError(f"{path} has no tagged names. {_LAYOUT}.")
    tags = {name[2] for sentence in sentences for name in sentence.names}
    if {"NP", "VP"} <= tags or {"NN", "DT"} <= tags or {"NOUN", "VERB"} <= tags:
        raise InputError(f"{path}: the last column has parts of speech, not names. {_LAYOUT}.")
    return sentences


def _columns(lines: list[str]) -> _Numbered:
    """A spreadsheet's header says where the tokens and tags are, and perhaps the sentences."""
    for at, line in enumerate(lines[: TITLE_ROWS + 1]):
        separator = "" if "\t" in line else max(",;", key=line.count)
        names = list(map(name_key, _cells(line[:2000].rstrip(), separator)))
        places = [
            next((names.index(name) for name in known if name in names), -1)
            for known in (_TOKENS, _TAGS, _SENTENCES)
        ]
        if min(places[:2]) >= 0 and not line.startswith("# "):
            return _named_columns(enumerate(lines[at + 1 :], at + 2), separator, *places)
    separator = _separator(map(str.strip, lines))
    return ((n, _filled(_cells(line.strip(), separator))) for n, line in enumerate(lines, 1))


def _named_columns(
    lines: Iterable[tuple[int, str]], separator: str, token: int, tag: int, sentence: int
) -> _Numbered:
    current = ""
    for number, line in lines:
        cells = _cells(line.rstrip("\r\n"), separator)
        if len(cells) <= max(token, tag, sentence):
            yield number, _filled(cells)
            continue
        if sentence >= 0 and cells[sentence] not in ("", current):
            current = cells[sentence]
            yield number, []
        yield number, _filled([cells[token], cells[tag]])


def _filled(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))


def _separator(lines: Iterable[str]) -> str:
    """The comma or semicolon that every line has, if there is one."""
    rows = [line for line in lines if line and not line.startswith(("#", "-DOCSTART-"))]
    return next((mark for mark in ";," if all(mark in r and "\t" not in r for r in rows)), "")


def _cells(line: str, separator: str) -> list[str]:
    """A line without white space, or with its tag in quotes, may also come from a spreadsheet."""
    cells = line.split("\t") if "\t" in line else line.split()
    is_table = (separator and separator in line) or len(cells) == 1 or line.endswith('"')
    if is_table and len(line) < csv.field_size_limit():
        delimiter = separator or max(",;\t", key=line.rfind)
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    if "\t" in line and '"' in line:
        return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
    return cells


def _is_data(cells: list[str], is_first: bool) -> bool:
    """Comments and a header are not, but "#" and "#hashtag" may be tokens."""
    last = cells[-1].upper()
    found = _TAG.fullmatch(last)
    is_label = last == "O" or (cells[0].startswith("#") and cells[0] != "#" and cells[-1].isupper())
    is_tagged = len(cells) > 1 and found is not None and bool(found[1] or is_label)
    return is_tagged or not (cells[0].startswith("#") or (is_first and name_key(last) in _TAGS))


def _row(cells: list[str], place: int, where: str) -> tuple[str, str, str]:
    found = _TAG.fullmatch(unicodedata.normalize("NFKC", cells[-1]).upper())
    if len(cells) < 2 or not found or not (found[1] or cells[-1].isupper() or found[2] == "O"):
        raise InputError(f"{where}: cannot read {' '.join(cells)[:60]!r}. {_LAYOUT}.")
    if place >= _LONGEST_SENTENCE:
        raise InputError(
            f"{where}: a sentence has over {_LONGEST_SENTENCE:,} tokens. "
            "End each with a blank line."
        )
    return "\t".join(cells[:2] if len(cells) > 2 else cells[:1]), found[1] or "", found[2]


def _sentence(rows: list[tuple[str, str, str]], document: int) -> TaggedSentence:
    cells = [row[0].split("\t") for row in rows]
    # Some files number their tokens in a first column.
    is_numbered = any(
        all(len(row) > 1 and row[0] == str(n) for n, row in enumerate(cells, base))
        for base in (0, 1)
    )
    names: list[Span] = []
    is_open = False
    for place, (_, prefix, label) in enumerate(rows):
        if is_open and prefix in ("", "I", "E", "L") and names[-1][2] == label:
            names[-1] = names[-1][0], place + 1, label
        elif label != "O":
            names.append((place, place + 1, label))
        is_open = label != "O" and prefix in ("", "B", "I")
    return TaggedSentence([row[is_numbered] for row in cells], names, document)
