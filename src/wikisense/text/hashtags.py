"""Splits hashtags and handles into words: "#BarackObama" reads as "#Barack Obama"."""

import re
from collections.abc import Callable, Iterator

from wikisense.text.offsets import Edit

# Not the sign in "C#", "me@host" or "page#Part".
_TAG = re.compile(r"[#@](?<![\w/&#@].)(\w{3,100})(?!\w|\.\w)")
# "YouTube" stays whole if the wiki has it this often for each use of its rarest part.
_WHOLE_SHARE = 0.01


def hashtag_edits(text: str, uses: Callable[[str], int]) -> Iterator[Edit]:
    """The spaces to put between the words of each tag. `uses` says how common a word is."""
    for tag in _TAG.finditer(text):
        start = tag.start(1)
        for piece in tag[1].split("_"):
            cuts = _cuts(piece)
            if cuts and not _is_one_word(piece, cuts, uses):
                yield from ((start + cut, start + cut, " ") for cut in cuts)
            start += len(piece) + 1
            if piece and start < tag.end():
                yield start - 1, start, " "


def _cuts(word: str) -> list[int]:
    """Where a capital follows a small letter, an acronym ends, or a number follows a word."""
    cuts = []
    for at in range(2, len(word)):
        before, here, after = word[at - 1], word[at], word[at + 1 : at + 3]
        starts_word = here.isupper() and (before.islower() or (len(after) == 2 and after.islower()))
        if starts_word or (here.isdigit() and before.isalpha()):
            cuts.append(at)
    return cuts


def _is_one_word(word: str, cuts: list[int], uses: Callable[[str], int]) -> bool:
    parts = [word[start:end] for start, end in zip([0, *cuts], [*cuts, len(word)], strict=True)]
    return uses(word) > _WHOLE_SHARE * min(map(uses, parts))
