"""Cuts articles into pieces from a sentence up, since users' texts are mostly shorter."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, Bools, offsets_of
from wikisense._core.strings import Strings
from wikisense.linking.mentions.words import DOT, LINE, UPPER, Tokenised
from wikisense.linking.training.articles import LinkedTexts, LinkSpans

# So many words of each article are used, in pieces of about these lengths.
ARTICLE_WORDS = 700
PIECE_WORDS = (15, 15, 40, 40, 120, 500)


class Pieces(NamedTuple):
    texts: Strings
    sources: I32  # the text that each was cut from
    links: LinkSpans

    @classmethod
    def of(cls, linked: LinkedTexts, kept: Bools, cuts: I64, sources: I32) -> "Pieces":
        """From what `cut` returns."""
        places = offsets_of(kept)
        texts = Strings(linked.texts.data[kept], np.append(places[cuts], places[-1]))
        links = LinkSpans(
            places[linked.links.starts], places[linked.links.ends], linked.links.pages
        )
        pieces = np.searchsorted(texts.offsets, [links.starts, links.ends - 1], "right")
        return cls(
            texts, sources, links.take((links.ends > links.starts) & (pieces[0] == pieces[1]))
        )


def cut(
    doc: Tokenised, sizes: tuple[int, ...], random: np.random.Generator
) -> tuple[Bools, I64, I32]:
    """Choose pieces at sentences. Returns the bytes kept, and each piece's start and text."""
    opens = np.flatnonzero(
        (doc.gaps & LINE > 0) | ((doc.gaps & DOT > 0) & np.append(doc.cases == UPPER, True))
    )
    kept = np.zeros(len(doc.data), np.bool_)
    cuts, sources = [], []
    for text in range(len(doc.bounds) - 1):
        start, end = doc.bounds[text : text + 2].tolist()
        first = start + int(random.integers(max(end - start - ARTICLE_WORDS, 1)))
        first = int(opens[np.searchsorted(opens, first, "right") - 1])
        limit = min(first + ARTICLE_WORDS, end)
        while first < limit:
            wanted = min(first + sizes[random.integers(len(sizes))], limit)
            stop = min(int(opens[np.searchsorted(opens, wanted)]), limit + PIECE_WORDS[0])
            kept[doc.starts[first] : doc.ends[stop - 1]] = True
            cuts.append(doc.starts[first])
            sources.append(text)
            first = stop
    return kept, np.array(cuts, np.int64), np.array(sources, np.int32)
