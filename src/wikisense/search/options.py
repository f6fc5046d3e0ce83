"""What users can choose when they index."""

from dataclasses import dataclass, field

from wikisense._core.progress import Progress, silent


@dataclass(frozen=True)
class IndexOptions:
    """What an index stores beside the words.

    Attributes:
        vectors: The wiki's dense vectors, for `fused`. Without them they are worked out at each
            opening.
        concepts: ESA concepts, for `sr-text`; likewise.
        entities: The entities that each document names, as the field "entity" for filters and
            counts. It needs a wiki with a linker.

    Example:
        >>> options = wikisense.IndexOptions(concepts=True)
        >>> wiki.index([{"id": 1, "text": "A tiger."}], "notes", options=options).options.concepts
        True
    """

    vectors: bool = True
    concepts: bool = False
    entities: bool = False


@dataclass(frozen=True)
class Reading:
    """How `Index.sync` reads files. By default their names and headers tell.

    Attributes:
        id_column: The column or field with the id.
        text_column: The one with the text.
        title_column: The one with the title.
        format: "text", "jsonl", "csv", "parquet", "trec", "pdf", "docx" or "html".
        header: Whether a table has a header.
        line_ids: Whether records without an id column go by "file:line".
        skip_bad: List bad records and go on, rather than stop at one.
        progress: Is told the step, the bytes read and the bytes in all.
        replace: Let a document overwrite a different one, from another source, that has its id.
        allow_empty: Delete the documents of a folder or file that has become empty.
        restore: Read every file again, and bring back the documents that were deleted by id.

    Example:
        >>> _ = open("notes.csv", "w").write("key,note\\na,A tiger.\\n")
        >>> reading = wikisense.Reading(id_column="key", text_column="note")
        >>> wiki.index([], "notes").sync("notes.csv", reading).added
        1
    """

    id_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    format: str | None = None
    header: bool | None = None
    line_ids: bool = False
    # A file is read again when the `repr` of its reading differs, so these are left out of it.
    skip_bad: bool = field(default=False, repr=False)
    progress: Progress = field(default=silent, repr=False)
    replace: bool = field(default=False, repr=False)
    allow_empty: bool = field(default=False, repr=False)
    restore: bool = field(default=False, repr=False)
