"""Gives one spelling to texts that a reader would call the same.

The result is in NFC, with straight quotes, plain hyphens and single spaces, and without ligatures,
full-width forms or unseen characters. A line break is left only where the writer meant one.
"""

import functools
import re
import unicodedata
from collections.abc import Callable

from wikisense.text.characters import EM_DASH, SOFT_HYPHEN, marks, plain_form, variants
from wikisense.text.line_breaks import UNSPACED_SCRIPTS, line_break_edits
from wikisense.text.offsets import Rewritten

_ASCII_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_CONTROL_BYTES = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_CRLF = re.compile(r"\r\n")
_WRAP_AT_SOFT_HYPHEN = re.compile(SOFT_HYPHEN + r"(?:\r\n?|\n)[ \t]*(?=\w)")
_SPACED_GUILLEMET = re.compile(r"«(?<![^\s(]«)[ \xa0\u202f]|[ \xa0\u202f]»(?!\w)")
_BACKTICK_IN_WORD = re.compile(r"`(?<=\w`)(?=\w)")
_EM_DASHES = re.compile(f"{EM_DASH}{EM_DASH}*")
# Two hyphens before a word are an option, as in "--help", and three alone are a rule.
_TYPED_DASH = re.compile(r"--(?:(?<=\w--)-?(?=\w)|(?<= --)(?=\s))")
_STOP_BY_UNSPACED = re.compile(rf"[!?](?:(?<=[{UNSPACED_SCRIPTS}].)|(?=[{UNSPACED_SCRIPTS}]))")
_FULL_WIDTH_STOPS = {"!": "！", "?": "？"}
_SPACES = re.compile(r"  +")
_TABS = re.compile(r" ?\t[ \t]*")


def normalise(
    text: Rewritten, lang: str, *, unwrap: bool = True, uses: Callable[[str], int] | None = None
) -> None:
    """Rewrite a text in place. See `line_break_edits` for the keywords."""
    # Each step is guarded by a test that is much quicker than its pattern.
    if "\r" in text.text or SOFT_HYPHEN in text.text:
        text.substitute(_WRAP_AT_SOFT_HYPHEN, lambda _: "")
        text.substitute(_CRLF, lambda _: "\n")
    if not text.text.isascii():
        _normalise_characters(text)
    elif len(text.text.encode().translate(None, _CONTROL_BYTES)) < len(text.text):
        text.substitute(_ASCII_CONTROLS, _plain)
    if "`" in text.text:
        text.substitute(_BACKTICK_IN_WORD, lambda _: "'")
    if EM_DASH in text.text:
        text.substitute(_EM_DASHES, lambda _: " - ")
    if "--" in text.text:
        text.substitute(_TYPED_DASH, lambda _: " - ")
    if "  " in text.text:
        text.substitute(_SPACES, lambda _: " ")
    if "\t" in text.text:
        # A tab stays, since it parts the cells of a pasted table.
        text.substitute(_TABS, lambda _: "\t")
    _strip(text)
    if "\n" in text.text:
        text.edit(line_break_edits(text.text, lang, unwrap=unwrap, uses=uses))
    if not text.text.isascii() and ("!" in text.text or "?" in text.text):
        # In Chinese and Japanese these end a sentence with no space after them.
        text.substitute(_STOP_BY_UNSPACED, lambda stop: _FULL_WIDTH_STOPS[stop[0]])


def normal_form(text: str, lang: str = "en") -> str:
    """The normalised text alone, for a caller that needs no offsets."""
    rewritten = Rewritten(text)
    normalise(rewritten, lang)
    return rewritten.text


def plain_characters(text: str) -> str:
    """The text with each character in its usual form, and its spaces and lines as they are."""
    rewritten = Rewritten(text)
    _normalise_characters(rewritten)
    return rewritten.text


def _normalise_characters(text: Rewritten) -> None:
    if "«" in text.text or "»" in text.text:
        text.substitute(_SPACED_GUILLEMET, lambda _: '"')
    text.substitute(_variant(), _plain)
    if not unicodedata.is_normalized("NFC", text.text):
        text.substitute(_with_marks(), lambda found: unicodedata.normalize("NFC", found[0]))


def _plain(found: re.Match[str]) -> str:
    return plain_form(found[0])


def _strip(text: Rewritten) -> None:
    whole = text.text
    if whole[:1].isspace() or whole[-1:].isspace():
        start = len(whole) - len(whole.lstrip())
        text.edit([(0, start, ""), (max(len(whole.rstrip()), start), len(whole), "")])


@functools.cache
def _variant() -> re.Pattern[str]:
    """Any character that may have a plainer form. Those beyond the basic plane all match."""
    return re.compile(f"[{re.escape(variants())}\U00010000-\U0010ffff]")


@functools.cache
def _with_marks() -> re.Pattern[str]:
    """A character with the accents, or Korean vowels and finals, that may combine with it."""
    return re.compile(f"(?s).[{marks()}\U00011000-\U0001e9ff]+")
