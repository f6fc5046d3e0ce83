"""What `ask` gives back."""

from dataclasses import dataclass

from wikisense.results import Result

# A factoid's answer, and a list's item, is shorter than this.
ANSWER_BYTES = 50


@dataclass(frozen=True, slots=True)
class Answer(Result):
    """`title` and `url` are those of the page that says so; None for a given text."""

    text: str
    title: str | None
    evidence: str
    confidence: float
    url: str | None
    kind: str  # factoid, list, definition; or evidence, a sentence that bears on the question
    source: str  # text, infobox, category or list
    id: str | int | None = None  # of the document, from an index


def is_short(text: str) -> bool:
    return len(text.encode(errors="replace")) < ANSWER_BYTES
