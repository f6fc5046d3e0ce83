"""The one analysis of users' text, which every feature reads.

Features work on the normalised text alone, and map the offsets of their results back at the end.
Texts that a reader would call the same therefore give the same results.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Array, Bools, lengths_of
from wikisense._core.csr import Csr
from wikisense._core.lazy import lazy
from wikisense._core.strings import Strings
from wikisense.text.folding import HAS_LAYOUT, HAS_MARKS, folded
from wikisense.text.hashtags import hashtag_edits
from wikisense.text.normalisation import normalise
from wikisense.text.offsets import Rewritten
from wikisense.text.sentences import sentence_spans_of
from wikisense.text.terms import Words
from wikisense.text.tokens import Tokens, tokenise

if TYPE_CHECKING:
    from wikisense.store.generation import Store

# A web or mail address, from its first telling sign on.
_ADDRESS = re.compile(rb"(?:://|www\.(?<!\wwww\.)|@(?<=\w@)[\w-]+\.)[\w./?=&%#~+:@-]*\w")
_ADDRESS_START = re.compile(rb"[\w.+-]{0,64}\Z")


class Doc(Rewritten):
    """One text: `source` as the caller wrote it, and `text` in its normalised form.

    `to_source`, `from_source` and `as_written` convert spans of code points between the two.
    `Docs` has the tokens, terms and sentences, for one text as for many.

    Args:
        source: The caller's string.
        store: The knowledge base. Its words tell "#YouTube" from "#SouthAfrica", and
            "king-⏎dom" from "well-⏎known".
        unwrap: False for text that is known to have no hard wraps, as the wiki's own.
    """

    __slots__ = ()

    def __init__(self, source: str, store: "Store", *, unwrap: bool = True) -> None:
        super().__init__(source)
        uses = store.terms.vocabulary.uses if store.has("terms") else lambda word: 0
        normalise(self, store.site.lang, unwrap=unwrap, uses=uses)
        if "#" in self.text or "@" in self.text:
            self.edit(hashtag_edits(self.text, uses))


class DocSpans(NamedTuple):
    """Stretches of `Docs.strings.data`. Text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    starts: I64
    ends: I64
    bounds: I64


class DocWords:
    """The words of a batch of texts, without their offsets or sentences.

    They are the words that `Docs` has, found many times faster: enough for an index or a vector.
    """

    def __init__(self, texts: Strings, store: "Store") -> None:
        self.store, self.vocabulary, self.lang = store, store.terms.vocabulary, store.site.lang
        spans = texts.data, texts.offsets[:-1], texts.offsets[1:]
        self.strings = folded(*spans, HAS_MARKS | HAS_LAYOUT, lambda text: Doc(text, store).text)

    @lazy
    def tokens(self) -> Tokens:
        return tokenise(self.strings, self.vocabulary.alphabet)

    @lazy
    def token_terms(self) -> I32:
        """The wiki's term for each token, or ABSENT."""
        return self.vocabulary.terms_of(self.tokens.words)

    @lazy
    def words(self) -> Words:
        """What is indexed and counted: the tokens, and pairs of them in scripts without spaces."""
        return Words.of(self.tokens)

    @lazy
    def term_counts(self) -> Csr:
        """A row of (the wiki's term, count) for each text."""
        return self.vocabulary.count_words(self.words)


class Docs(DocWords, Sequence[Doc]):
    """A batch of texts, analysed together. Each layer is computed when it is first used.

    Positions count bytes of `strings.data`, which holds the normalised texts end to end.
    """

    def __init__(self, texts: Iterable[str | Doc], store: "Store", *, unwrap: bool = True) -> None:
        self._docs = [t if isinstance(t, Doc) else Doc(t, store, unwrap=unwrap) for t in texts]
        self.store, self.vocabulary, self.lang = store, store.terms.vocabulary, store.site.lang
        self.texts = [doc.text for doc in self._docs]
        self.strings = Strings.from_texts(self.texts)
        self._is_ascii = all(map(str.isascii, self.texts))

    def __len__(self) -> int:
        return len(self._docs)

    def __getitem__(self, number: int) -> Doc:  # type: ignore[override]
        return self._docs[number]

    def __iter__(self) -> Iterator[Doc]:
        return iter(self._docs)

    @lazy
    def token_spans(self) -> DocSpans:
        tokens = self.tokens
        bases = self.strings.offsets[:-1].repeat(lengths_of(tokens.bounds))
        return DocSpans(tokens.starts + bases, tokens.ends + bases, tokens.bounds)

    @lazy
    def sentences(self) -> DocSpans:
        return DocSpans(*sentence_spans_of(self.strings, self.lang))

    @property
    def may_have_addresses(self) -> bool:
        """A quick test. Where it fails, no token is `in_address`."""
        return any(map(_may_have_address, self.texts))

    @lazy
    def in_address(self) -> Bools:
        """For each token, whether it is part of a web or mail address, as "paris" may be."""
        marked = np.zeros(len(self.tokens.hashes), np.bool_)
        for number, text in enumerate(self.texts):
            if _may_have_address(text):
                data, base = self.strings.raw(number), self.strings.offsets[number]
                for found in _ADDRESS.finditer(data):
                    head = _ADDRESS_START.search(data, max(found.start() - 64, 0), found.start())
                    span = base + (head or found).start(), base + found.end()
                    marked[slice(*np.searchsorted(self.token_spans.starts, span))] = True
        return marked

    def to_source(self, texts: Array, starts: Array, ends: Array) -> tuple[I64, I64]:
        """Spans of bytes, each in the text with that number, as code points of its source."""
        bases = self._code_points(self.strings.offsets[texts])
        starts, ends = self._code_points(starts) - bases, self._code_points(ends) - bases
        for at in self._moved(texts):
            doc = self._docs[texts[at]]
            starts[at], ends[at] = doc.to_source(starts.item(at), ends.item(at))
        return starts, ends

    def from_source(self, texts: Array, starts: Array, ends: Array) -> tuple[I64, I64]:
        """The reverse of `to_source`, for spans that the caller gives."""
        spans = np.array([starts, ends], np.int64)
        for at in self._moved(texts):
            spans[:, at] = self._docs[texts[at]].from_source(*spans[:, at].tolist())
        spans += self._code_points(self.strings.offsets[texts])
        # A continuation byte, less its rank, is the number of code points that start before it.
        spans += np.searchsorted(
            self._continuations - np.arange(len(self._continuations)), spans, "right"
        )
        return spans[0], spans[1]

    @lazy
    def _continuations(self) -> I64:
        return np.flatnonzero(self.strings.data & 0xC0 == 0x80)

    def _code_points(self, positions: I64) -> I64:
        if self._is_ascii:
            return positions
        points: I64 = positions - self._continuations.searchsorted(positions)
        return points

    def _moved(self, texts: Array) -> list[int]:
        moved = [not doc.keeps_offsets for doc in self._docs]
        return [at for at, text in enumerate(texts.tolist()) if moved[text]] if any(moved) else []


def _may_have_address(text: str) -> bool:
    return "@" in text or "://" in text or "www." in text
