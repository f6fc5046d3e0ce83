"""Texts whose mentions are labelled with pages: from JSON Lines, or the held-out articles."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wikisense.errors import InputError
from wikisense.files.document_records import sound_json_objects
from wikisense.files.lines import all_lines
from wikisense.store.generation import Store
from wikisense.store.page import read_page


class Label(NamedTuple):
    """Any of `titles` is right. With neither a title nor a Wikidata id, the right answer is NIL."""

    start: int
    end: int
    titles: tuple[str, ...]
    qid: str | None = None


class LabelledText(NamedTuple):
    text: str
    labels: list[Label]
    # Only this part is labelled; and these mentions count neither for nor against.
    judged: tuple[int, int]
    optional: frozenset[tuple[int, int]] = frozenset()


def held_out_articles(store: Store) -> list[LabelledText]:
    """Their links are the labels."""
    texts = []
    for article in np.flatnonzero(~store.counted).tolist():
        page = read_page(store, article)
        links = [link for link in page.links if link.kind == "content" and link.end > link.start]
        labels = [Label(link.start, link.end, (link.target,)) for link in links]
        texts.append(LabelledText(page.text, labels, (0, len(page.text))))
    if not texts:
        raise InputError(
            "Name a data set, or build with --holdout to measure on the wiki's own articles."
        )
    return texts


def read_labelled(path: Path) -> list[LabelledText]:
    """A file, or a folder with one. docs/reference/evaluation.md describes the records."""
    if path.is_dir():
        files = sorted(path.glob("*.jsonl*"))
        if len(files) != 1:
            names = ", ".join(file.name for file in files) or "none"
            raise InputError(f"Name one JSON Lines file in {path}. It has: {names}.")
        path = files[0]
    texts = []
    for number, record in sound_json_objects(iter(all_lines(path)), str(path)):
        try:
            texts.append(_labelled(record))
        except KeyError as error:
            raise InputError(f"{path}, line {number}: the field {error} is missing.") from None
        except (AttributeError, OverflowError, TypeError, ValueError) as error:
            raise InputError(f"{path}, line {number}: this is no labelled text: {error}.") from None
    if not any(text.labels for text in texts):
        raise InputError(f"{path} has no labelled mentions.")
    return texts


def _labelled(record: dict[str, Any]) -> LabelledText:
    text = record["text"]
    if not isinstance(text, str):
        raise TypeError("its text is not a string")
    mentions = [{**record, "title": record["sense"]}] if "sense" in record else record["mentions"]
    labels = [_label(mention, text) for mention in mentions]
    start, end = map(int, record.get("eval_span") or (0, len(text)))
    optional = frozenset((m["start"], m["end"]) for m in record.get("optional_mentions") or ())
    return LabelledText(text, labels, (start, end), optional)


def _label(mention: dict[str, Any], text: str) -> Label:
    start, end = int(mention["start"]), int(mention["end"])
    if (start, end) != (float(mention["start"]), float(mention["end"])):
        raise ValueError("its offsets are not whole numbers")
    if not 0 <= start < end <= len(text):
        raise ValueError(f"the span ({start}, {end}) is empty or lies outside its text")
    if not mention.keys() & {"title", "titles", "qid"}:
        raise KeyError("title")
    titles, qid = mention.get("titles") or mention.get("title"), mention.get("qid")
    titles = titles if isinstance(titles, list) else [titles]
    if not all(isinstance(name, str | None) for name in (*titles, qid)):
        raise TypeError("a title or qid is not a string")
    return Label(start, end, tuple(title.partition("#")[0] for title in titles if title), qid)
