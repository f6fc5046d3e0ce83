"""Mends slips of the keyboard, by the words that the wiki has."""

import re
import string

from wikisense._core.arrays import Array
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.question import Question

_LETTERS = range(5, 25)
_MOST_WORDS = 20
# A slip is in at most so many articles, and the word meant is in so many times more.
_MOST_SLIPS, _COMMONER = 2, 5


def respelt(knowledge: Knowledge, question: Question) -> str:
    """The question, with its one slip mended. With several, it is about something unknown."""
    keywords = [k for k in question.keywords if len(k.word) in _LETTERS and k.word.isalpha()]
    keywords = keywords[:_MOST_WORDS]
    counts = _article_counts(knowledge, [keyword.word for keyword in keywords])
    rare = [(k, count) for k, count in zip(keywords, counts, strict=True) if count <= _MOST_SLIPS]
    if len(rare) != 1:
        return question.text
    ((keyword, count),) = rare
    near = _near(keyword.word, keyword.is_name)
    near_counts = _article_counts(knowledge, near)
    if near_counts.max() < _COMMONER * (count + 1):
        return question.text
    meant = near[near_counts.argmax()]
    meant = meant.capitalize() if keyword.is_name else meant
    return re.sub(rf"\b{keyword.word}\b", meant, question.text, flags=re.I)


def _article_counts(knowledge: Knowledge, words: list[str]) -> Array:
    return knowledge.store.terms.document_frequencies(knowledge.word_terms(words))


def _near(word: str, is_name: bool) -> list[str]:
    """Letters swapped, doubled or undoubled; or left out, unless that may make another name."""
    near = []
    for at in range(1, len(word)):
        head, tail = word[:at], word[at:]
        near += [head + tail[1:2] + tail[0] + tail[2:], head + tail[0] + tail]
        if head[-1] == tail[0]:
            near.append(head + tail[1:])
        if not is_name:
            near += [head + letter + tail for letter in string.ascii_lowercase]
    return near
