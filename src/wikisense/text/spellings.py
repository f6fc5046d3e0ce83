"""Other spellings by which a word may be found when its exact form is absent."""

import functools
import re
import unicodedata
from itertools import pairwise

import numpy as np

from wikisense._core.arrays import ABSENT, offsets_of
from wikisense._core.strings import Strings
from wikisense.text.lang import ko
from wikisense.text.terms import Vocabulary

# Letters of a language's own alphabet, which its readers never take for the plain ones.
_OWN_LETTERS = {
    "es": "ñ",
    "gl": "ñ",
    "eu": "ñ",
    "sv": "åäö",
    "fi": "äö",
    "et": "õäöü",
    **dict.fromkeys(("da", "no", "nb", "nn"), "æøå"),
}
# Letters whose names in Unicode do not give their plain spelling.
_SPELT_OUT = {"ß": "ss", "þ": "th", "ð": "d", "ё": "е", "ʻ": "", "ʼ": "", "ـ": ""}
_LATIN_NAME = re.compile(r"LATIN SMALL (?:LETTER|LIGATURE) (?:DOTLESS )?([A-Z]|AE|OE)(?: WITH .*)?")
# Accents, and the vowel points that Hebrew and Arabic mostly leave out.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f\u0670]")
_LETTERS_OR_DIGITS = re.compile(r"\d+|\D+")
_SHORTEST_PART, _LONGEST_SPLIT, _MOST_PARTS = 2, 40, 3


def base_forms(words: Strings, lang: str) -> Strings:
    """Each word without accents or a Korean particle: "kadikoy" for "kadıköy", 부산 for 부산은.

    The words are in lower case, as tokens are. Letters that `lang` needs stay, as "ñ" in Spanish.
    """
    wide_bytes = offsets_of(words.data >= 0x80)
    is_wide = wide_bytes[words.offsets[1:]] > wide_bytes[words.offsets[:-1]]
    if not is_wide.any():
        return words
    table = _plain_letters(lang.partition("-")[0])
    plain = (ko.without_particle(w.translate(table)) or w for w in words.take(is_wide).texts())
    return words.replaced(is_wide, Strings.from_texts(plain))


def split_forms(words: Strings, vocabulary: Vocabulary) -> list[list[str]]:
    """For each word, the likeliest words that were run together to make it; or none.

    "covid19" parts at its digits, and "barackobama" into words that the wiki has.
    """
    return [_split(word, vocabulary) for word in words.texts()]


class _PlainLetters(dict[int, str]):
    """A table for `str.translate` that fills as letters are met."""

    def __missing__(self, point: int) -> str:
        letter = chr(point)
        name = unicodedata.name(letter, "")
        if latin := _LATIN_NAME.fullmatch(name):
            plain = latin[1].lower()
        elif letter.isdecimal():
            plain = str(unicodedata.decimal(letter))
        elif name.startswith("CYRILLIC"):
            # "й" and "ї" are letters in their own right wherever they are used.
            plain = letter
        else:
            bare = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", letter))
            plain = unicodedata.normalize("NFC", bare)
        self[point] = plain
        return plain


@functools.cache
def _plain_letters(lang: str) -> _PlainLetters:
    own = {letter: letter for letter in _OWN_LETTERS.get(lang, "")}
    return _PlainLetters({ord(letter): plain for letter, plain in (_SPELT_OUT | own).items()})


def _split(word: str, vocabulary: Vocabulary) -> list[str]:
    if not word.isalnum() or len(word) > _LONGEST_SPLIT:
        return []
    if len(runs := _LETTERS_OR_DIGITS.findall(word)) > 1:
        return runs
    size = len(word)
    spans = [
        (a, b) for a in range(size) for b in range(a + _SHORTEST_PART, size + 1) if b - a < size
    ]
    found = vocabulary.words.find_all(Strings.from_texts(word[a:b] for a, b in spans))
    known = np.flatnonzero(found != ABSENT).tolist()
    counts = {spans[at]: float(vocabulary.word_counts[found[at]]) for at in known}
    # Fewer parts always win. Among as many, the commonest words do.
    paths: dict[tuple[int, ...], float] = {(0,): 1.0}
    for _ in range(_MOST_PARTS):
        paths = {
            (*cuts, end): weight * count
            for cuts, weight in paths.items()
            for (start, end), count in counts.items()
            if start == cuts[-1]
        }
        if whole := [cuts for cuts in paths if cuts[-1] == size and not word.isdecimal()]:
            return [word[a:b] for a, b in pairwise(max(whole, key=paths.__getitem__))]
    return []
