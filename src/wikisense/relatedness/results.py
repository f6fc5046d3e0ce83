"""What the relatedness calls return."""

from dataclasses import dataclass, field

from wikisense.results import Result


@dataclass(frozen=True, slots=True)
class Concept(Result):
    """An article, and its weight in a text's vector, whose length is 1."""

    title: str
    weight: float


@dataclass(frozen=True, slots=True)
class SharedConcept(Result):
    """An article behind a score: `weight` is what it adds, and `share` is its part of the whole."""

    title: str
    weight: float
    share: float


@dataclass(frozen=True, slots=True)
class SharedWord(Result):
    """A word or phrase of one text, its match in the other, and their share of the matches."""

    first: str
    second: str
    share: float


@dataclass(frozen=True, slots=True)
class LabelScore(Result):
    """A label, and how well a text fits it, from 0 to 1."""

    label: str
    score: float


@dataclass(frozen=True, slots=True)
class BlendPart(Result):
    """A measure behind a blended score: `weight` is what it adds, and `share` is its part of it."""

    measure: str
    score: float  # its own
    weight: float
    share: float
    concepts: list[SharedConcept]


@dataclass(frozen=True, slots=True)
class Explanation(Result):
    """Why two texts got their score."""

    score: float
    concepts: list[SharedConcept]
    paths: list[list[str]]
    unknown: list[str]  # the words that the knowledge base lacks
    note: str | None  # why the score is 0, if it is
    kind: str | None = None  # what the blend took the texts for: "word", "entity" or "text"
    parts: list[BlendPart] = field(default_factory=list)
    senses: list[str] = field(default_factory=list)  # the two pages that the texts were taken for
    words: list[SharedWord] = field(default_factory=list)
