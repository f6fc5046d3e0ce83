"""Korean particles, which are written as part of the noun before them."""

_FIRST_SYLLABLE, _LAST_SYLLABLE, _FINALS = "가", "힣", 28
_AFTER_CONSONANT = [
    "은",
    "이",
    "을",
    "과",
    "으로",
    "으로는",
    "으로서",
    "이다",
    "이나",
    "이며",
    "이랑",
]
_AFTER_VOWEL = ["는", "가", "를", "와", "와의", "랑"]
_AFTER_ANY = [
    *("의", "에", "에는", "에도", "에서", "에서는", "에서도", "에서의", "에게", "한테", "께서"),
    *("로", "로는", "로서", "도", "만", "부터", "까지", "보다", "처럼", "이다", "입니다"),
]
# Many nouns of two syllables end in one of these.
_ENDS_OF_NOUNS = frozenset("이가과도로만의")
_LONGEST = 3


def without_particle(word: str) -> str:
    """The word without its last particle, if it has one in the form that its noun calls for."""
    if not _is_syllable(word[-1:]):
        return word
    for length in range(min(_LONGEST, len(word) - 1), 0, -1):
        noun, ending = word[:-length], word[-length:]
        if _may_follow(noun[-1], ending) and (len(noun) > 1 or ending not in _ENDS_OF_NOUNS):
            return noun
    return word


def _is_syllable(letter: str) -> bool:
    return _FIRST_SYLLABLE <= letter <= _LAST_SYLLABLE


def _may_follow(letter: str, ending: str) -> bool:
    if not _is_syllable(letter):
        return ending in _AFTER_ANY + _AFTER_CONSONANT + _AFTER_VOWEL
    has_final = (ord(letter) - ord(_FIRST_SYLLABLE)) % _FINALS > 0
    return ending in _AFTER_ANY or ending in (_AFTER_CONSONANT if has_final else _AFTER_VOWEL)
