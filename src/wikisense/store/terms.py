"""The vocabulary, and which articles have each term in their title or running text."""

from collections.abc import Iterable
from functools import cached_property

from wikisense._core.arrays import F32, I32, I64, Array
from wikisense._core.csr import Csr
from wikisense._core.idf import idf
from wikisense._core.postings import Postings
from wikisense._core.strings import Strings, StringTable
from wikisense.store.parts import Part, PartWriter
from wikisense.text.terms import Vocabulary


class Terms:
    def __init__(self, part: Part, alphabet: I32) -> None:
        self._part = part
        self._alphabet = alphabet

    @cached_property
    def vocabulary(self) -> Vocabulary:
        joints = self._part.facts.get("compound_joints")
        return Vocabulary(
            self._alphabet,
            self._part.facts["stemmer"],
            self._part.columns("words", StringTable),
            self._part.array("word_terms"),
            self._part.columns("terms", StringTable),
            self.word_counts,
            None if joints is None else Strings.from_texts(joints),
        )

    @property
    def word_counts(self) -> I64:
        """How often each word, unstemmed, occurs in the wiki."""
        return self._part.array("word_counts")

    @cached_property
    def postings(self) -> Postings:
        """For each term, (article, count) in the order of the articles."""
        return self._part.columns("postings", Postings)

    def document_frequencies(self, terms: Array) -> I32:
        """How many articles have each term; 0 for ABSENT."""
        return self.postings.frequencies_of(terms)

    def idf(self, terms: Array) -> F32:
        """Each term's inverse document frequency among the articles."""
        return idf(self.document_frequencies(terms), len(self.article_lengths))

    @property
    def article_lengths(self) -> I32:
        """In words; 0 for a held-out article."""
        return self._part.array("article_lengths")


def write_postings(part: PartWriter, batches: Iterable[Csr]) -> None:
    """Each batch has the next terms' rows of (article, count)."""
    written = 0
    for rows in batches:
        packed = Postings.of(rows, written)
        part.append_offsets("postings.offsets", packed.offsets)
        for field in Postings._fields[1:]:
            part.append(f"postings.{field}", getattr(packed, field))
        written += len(packed.entries)
