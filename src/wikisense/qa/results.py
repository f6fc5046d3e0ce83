"""What `ask` gives back."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wikisense.results import Result

# A factoid's answer, and a list's item, is shorter than this.
ANSWER_BYTES = 50
# How many answers are given by default, and how many items of a list.
ANSWERS, LIST_ITEMS = 5, 100


@dataclass(frozen=True, slots=True)
class Answer(Result):
    """One answer to a question.

    Attributes:
        text: A short phrase, or a whole sentence for a definition or evidence.
        title: The title of the page or document that says so; None for a given text.
        evidence: The sentence, infobox field, list line or category that says so.
        confidence: The estimated chance that it is right.
        url: The page's URL; None outside the wiki.
        kind: "factoid", "list", "definition", or "evidence" for a sentence that bears on it.
        source: "text", "infobox", "category" or "list".
        id: The document's id, where an index was asked.
    """

    text: str
    title: str | None
    evidence: str
    confidence: float
    url: str | None
    kind: str
    source: str
    id: str | int | None = None


class Proposal(NamedTuple):
    """An answer that has no confidence yet, with the features that the model computes one from."""

    answer: Answer
    features: dict[str, float]


def answer_key(text: str) -> str:
    """Equal for answers that differ only in case, punctuation or an article."""
    return " ".join(re.findall(r"\w+", text.lower())).removeprefix("the ")


def is_nested(key: str, other: str) -> bool:
    """Whether one answer's words are a run of the other's, as a year's are of a date."""
    return f" {key} " in f" {other} " or f" {other} " in f" {key} "


def is_short(text: str) -> bool:
    return len(text.encode(errors="replace")) < ANSWER_BYTES
