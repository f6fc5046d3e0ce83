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
    """Why two texts got their score.

    Attributes:
        score: What `relatedness` gives.
        concepts: Up to ten articles behind it, each with the `weight` that it adds and its `share`.
            For a measure of dense vectors, they are the texts' concepts that lie nearest to both.
        paths: Chains of links or categories between the two. A link may run either way.
        unknown: The words that the knowledge base lacks.
        note: Why the score is 0, if it is.
        kind: What the blend took the texts for: "word", "entity" or "text".
        parts: The blend's measures, each with its `measure`, its own `score`, the `weight` that
            it adds, its `share` and its `concepts`.
        senses: The two pages that the texts were taken for, where a measure compares pages.
        words: The words that were matched: the `first` text's, the `second`'s, and their `share`.
    """

    score: float
    concepts: list[SharedConcept]
    paths: list[list[str]]
    unknown: list[str]
    note: str | None
    kind: str | None = None
    parts: list[BlendPart] = field(default_factory=list)
    senses: list[str] = field(default_factory=list)
    words: list[SharedWord] = field(default_factory=list)
