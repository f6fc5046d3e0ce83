"""Tokenises the wiki's own text so that its words are those that a `Doc` would have."""

from wikisense._core.arrays import I32, I64, U8
from wikisense.text.folding import HAS_MARKS, folded
from wikisense.text.normalisation import plain_characters
from wikisense.text.tokens import Tokens, tokenise


def wiki_tokens(data: U8, starts: I64, ends: I64, alphabet: I32) -> Tokens:
    """As `tokenise_spans`, but the tokens' offsets do not point into `data`."""
    return tokenise(folded(data, starts, ends, HAS_MARKS, plain_characters), alphabet)
