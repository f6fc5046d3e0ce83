"""Tells hard wraps, which only fit a paragraph to a width, from line breaks that the writer meant.

A wrap becomes a space, so that "New⏎York" is one name. The break after a headline, a list item or
a line of an address stays, so that no name runs across it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from wikisense.text.lang import function_words
from wikisense.text.offsets import Edit

# For a character class: Thai, Lao, and the scripts and punctuation of Chinese and Japanese.
UNSPACED_SCRIPTS = "\u0e00-\u0eff\u3001-\u30ff\u3400-\u9fff"

_UNSPACED = re.compile(f"[{UNSPACED_SCRIPTS}]")
_BREAK = re.compile(r"\n[ \t\n>]*")
_LETTERS = re.compile(r"[^\W\d_]+")
_ITEM = re.compile(r"(?:[-*+•◦▪‣·]|\(?(?:\d{1,2}|[a-z])[.)])\s")
# A Markdown heading, table row, fence or rule.
_LINE_APART = re.compile(r"#{1,6} |\||```|[-=_*]{3}")
_FIELD = re.compile(r"[^\W\d][\w-]*(?: [\w-]+)?: ")
_FINAL_STOP = re.compile(r"[.!?。।؟][\"')\]]*$")
_INNER_STOP = re.compile(r"[.!?](?<=\w\w\w.)[\"')\]]* |。")
# Nobody wraps text at a width outside these.
_NARROWEST, _WIDEST = 12, 200
# In a proportional font, a full line may have this share of the longest line's characters.
_NEARLY_FULL = 0.75
_ITEM_WORDS, _BLOCK_WORDS, _HEADLINE_WORDS = 3, 4, 12


def line_break_edits(
    text: str, lang: str, *, unwrap: bool, uses: Callable[[str], int] | None = None
) -> Iterator[Edit]:
    """Turn each break, with the spaces around it, into a space, a newline or a blank line.

    `text` has single spaces, and no white space at its ends. The ">" before the lines of quoted
    mail is dropped. Without `unwrap`, every break is taken as meant.
    `uses` says how common a word is, which mends those hyphenated at a wrap.
    """
    lines: list[str] = []
    gaps: list[tuple[int, int]] = []
    done, depth = 0, text[: len(text) - len(text.lstrip("> "))].count(">")
    for found in _BREAK.finditer(text):
        start, end = found.span()
        start -= text[start - 1] in " \t"
        lines.append(text[done:start])
        done, last_depth, depth = end, depth, found[0].rpartition("\n")[2].count(">")
        if found[0].count("\n") == 1 and depth == last_depth and end < len(text):
            gaps.append((start, end))
            continue
        yield from _paragraph_edits(lines, gaps, lang, unwrap, uses)
        yield start, end, "\n\n" if end < len(text) else ""
        lines, gaps = [], []
    yield from _paragraph_edits([*lines, text[done:]], gaps, lang, unwrap, uses)


def _paragraph_edits(
    lines: list[str],
    gaps: list[tuple[int, int]],
    lang: str,
    unwrap: bool,
    uses: Callable[[str], int] | None,
) -> Iterator[Edit]:
    if not gaps:
        return
    paragraph, is_wrap = _Paragraph(lines, lang) if unwrap else None, False
    for number, (start, end) in enumerate(gaps):
        line, following = lines[number : number + 2]
        is_wrap = paragraph is not None and paragraph.is_wrap(number, is_wrap)
        if not is_wrap:
            yield start, end, "\n"
        elif line[-1] == "-" and line[-2:-1].isalnum():
            yield start - (uses is not None and _is_hyphenated(line, following, uses)), end, ""
        else:
            yield (
                start,
                end,
                "" if _UNSPACED.match(line[-1]) and _UNSPACED.match(following) else " ",
            )


def _is_hyphenated(line: str, following: str, uses: Callable[[str], int]) -> bool:
    """Whether the hyphen only serves the wrap: "king-⏎dom" is commoner than one of its pieces."""
    head, tail = _LETTERS.match(line[-2::-1]), _LETTERS.match(following)
    if not (head and tail and tail[0].islower()):
        return False
    pieces = head[0][::-1], tail[0]
    return uses("".join(pieces)) > min(map(uses, pieces))


class _Paragraph:
    """The lines between two blank ones."""

    def __init__(self, lines: list[str], lang: str) -> None:
        self._lines, self._function_words = lines, function_words(lang)
        widths = sorted(len(line) for line in lines if len(line) <= _WIDEST) or [0]
        self._width, self._second_width = widths[-1], widths[max(len(widths) - 2, 0)]

    @cached_property
    def _has_sentences(self) -> bool:
        return any(
            _FINAL_STOP.search(line[-4:]) or _INNER_STOP.search(line) for line in self._lines
        )

    @cached_property
    def _is_block(self) -> bool:
        """Whether it is like a signature or an address: short lines that all start anew."""
        is_short = all(line.count(" ") < _BLOCK_WORDS for line in self._lines)
        goes_on = any(
            line.partition(" ")[0].isalpha() and line[0].islower() for line in self._lines
        )
        return is_short and len(self._lines) > 2 and not goes_on

    def is_wrap(self, number: int, follows_wrap: bool) -> bool:
        """Whether the break after a line is a wrap. `follows_wrap` is the answer for the last."""
        line, following = self._lines[number : number + 2]
        if max(len(line), len(following)) > _WIDEST:
            return len(line) <= _WIDEST and line.rpartition(" ")[2] in self._function_words
        if _LINE_APART.match(line) or _LINE_APART.match(following) or "\t" in following:
            return False
        if "\t" in line and not _ITEM.match(line):
            return False
        next_word = following[0] if _UNSPACED.match(following) else following.partition(" ")[0]
        # The share of the width that the line would take with one more word.
        fill = (len(line) + 1 + len(next_word)) / max(self._width, _NARROWEST)
        if self._opens_item(number + 1):
            return False
        if _FINAL_STOP.search(line[-4:]) or line[-1] == ":":
            return fill > (_NEARLY_FULL if follows_wrap else 1) and not _ITEM.match(following)
        words = line.split(" ")
        if words[-1] in self._function_words or (line[-1] == "-" and line[-2:-1].isalnum()):
            return True
        if self._is_block:
            return False
        if line[-1] in ",;":
            return fill > _NEARLY_FULL or following[0].islower()
        if following[0].islower():
            is_short = max(len(words), following.count(" ") + 1) <= _ITEM_WORDS
            return self._has_sentences or not (is_short or (line[0].islower() and fill <= 1))
        if follows_wrap or _INNER_STOP.search(line):
            return fill > _NEARLY_FULL or not self._opens_sentence(next_word)
        return self._has_sentences and not self._is_headline(words, next_word, fill)

    def _opens_item(self, number: int) -> bool:
        """Whether a line starts an item of a list, or one of several fields such as "From:"."""
        lines = self._lines
        if _ITEM.match(lines[number]):
            # In running text, a dash or a number may come first in a line by chance.
            near = lines[max(number - 4, 0) : number + 5]
            is_listed = sum(bool(_ITEM.match(line)) for line in near) > 1
            return is_listed or len(lines[number - 1]) < _NEARLY_FULL * self._width
        return bool(_FIELD.match(lines[number - 1])) and (
            bool(_FIELD.match(lines[number]))
            or (number > 1 and bool(_FIELD.match(lines[number - 2])))
        )

    def _opens_sentence(self, word: str) -> bool:
        return word.istitle() and word.lower() in self._function_words

    def _is_headline(self, words: list[str], next_word: str, fill: float) -> bool:
        """For a line that starts a sentence, has no stop, and is not followed by a small letter."""
        length = sum(map(len, words)) + len(words) - 1
        content = [word for word in words if word not in self._function_words]
        has_title_case = not any(word[0].islower() for word in content)
        if _UNSPACED.match(next_word):
            return fill <= _NEARLY_FULL
        if fill > 1 and len(self._lines) > 2 and length <= self._second_width / _NEARLY_FULL:
            return False
        if has_title_case or self._opens_sentence(next_word):
            return True
        if fill > 1 or len(words) > _HEADLINE_WORDS:
            return False
        # Headlines leave out most function words, and seldom start with one.
        return not self._opens_sentence(words[0]) and len(words) - len(content) < 2
