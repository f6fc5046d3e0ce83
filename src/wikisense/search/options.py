"""What users can choose when they index."""

from dataclasses import dataclass, field

from wikisense._core.progress import Progress, silent


@dataclass(frozen=True)
class IndexOptions:
    """What is stored beside the words. A method that lacks it works it out at each opening."""

    vectors: bool = True  # for `fused`
    concepts: bool = False  # for `sr-text`


@dataclass(frozen=True)
class Reading:
    """How files are read. By default their names and headers tell."""

    id_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    format: str | None = None
    header: bool | None = None
    line_ids: bool = False  # whether records without an id column go by "file:line"
    skip_bad: bool = field(default=False, repr=False)  # list bad records, rather than stop at one
    progress: Progress = field(default=silent, repr=False)
