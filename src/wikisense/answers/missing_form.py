"""What a sentence's form shows: whether it is about the topic, and whether it stands alone."""

import re

import numpy as np

from wikisense.answers.missing_mentions import Mentions
from wikisense.answers.missing_words import Cue, Wording
from wikisense.arrays import F64, Array, Bools
from wikisense.text.alphabet import UNSPACED

_FEWEST_WORDS, _MOST_WORDS, _EASY_WORDS = 5, 70, 35
_WHOLE = re.compile(r".*[.!。！।۔።։][\"'”’»」)]*", re.S)
_DEBRIS = re.compile(r"[|={}<>]|\.\.\.|…|://|\( *[,;]? *\)| [,.](?: |$)|ISBN")
_QUOTES = re.compile('["“”«»]')

# How far a sentence is about a name that stands in it as each of these.
_SUBJECT, _LEADING, _DESCRIBED, _LATER_SUBJECT, _OTHER = 1.0, 0.55, 0.6, 0.55, 0.3


def aboutness(wording: Wording, mentions: Mentions) -> F64:
    """For each sentence, from 0 to 1, by the part that its best mention plays."""
    firsts, lasts = mentions
    # An article belongs to the name.
    heads = firsts - wording.before(wording.has(Cue.ARTICLES))[firsts]
    is_comma = wording.marks == ord(",")
    is_governed = wording.before(wording.has(Cue.PREPOSITIONS | Cue.EXAMPLES))[heads]
    opens = _opens_main_clause(wording)[heads] & ~is_governed
    has_verb = _has_verb_next(wording, lasts)
    is_owner = np.isin(wording.marks[lasts], list("'’".encode()[:2]))
    is_described = is_comma[lasts] & wording.after(wording.has(Cue.RELATIVES))[lasts]
    is_listed = _is_listed(wording, heads, lasts)
    roles = np.select(
        [
            opens & has_verb,
            opens & (is_owner | ~wording.is_spaced[lasts]) & ~is_listed,
            is_described & ~is_listed,
            has_verb & ~is_governed & ~is_listed,
            opens,
        ],
        [_SUBJECT, (_SUBJECT + _LEADING) / 2, _DESCRIBED, _LATER_SUBJECT, _LEADING],
        _OTHER / (1 + wording.places[heads] / 30),
    )
    roles *= np.where(is_listed, 0.6, 1) * np.where(_is_enclosed(wording, firsts), 0.3, 1)
    best = np.zeros(wording.sentences.size)
    np.maximum.at(best, wording.owners[firsts], roles)
    count = np.bincount(wording.owners[firsts], minlength=len(best))
    return 1 - (1 - best) * np.where(count > 1, 0.85, 1)


def independence(wording: Wording, mentions: Mentions, is_about_source: Bools) -> F64:
    """For each sentence, from 0 for a fragment or one that leans on another, to 1.

    `is_about_source` marks the tokens by which a page may refer to its own subject.
    """
    is_first = wording.places == 0
    is_mention = np.zeros(len(is_first), np.bool_)
    is_mention[mentions.firsts] = True
    is_name = wording.is_capital & ~wording.is_stop & ~is_first
    is_common = (is_first | ~wording.is_capital) & ~is_mention
    is_unbound = wording.has(Cue.PRONOUNS) & is_common & (wording.so_far(is_mention) == 0)
    dangling = wording.count(
        (is_first & is_common & wording.has(Cue.OPENERS))
        | (is_unbound & (wording.so_far(is_name) == 0) & ~_is_in_opening_phrase(wording))
    )
    is_definite = wording.before(wording.has(Cue.ARTICLES)) & is_common
    is_definite &= ~wording.after(wording.is_capital)
    doubts = wording.count(
        0.7 * (is_definite & is_about_source)
        + 0.3 * is_unbound
        + 0.3 * (wording.has(Cue.POINTERS) & is_common)
        + 0.3 * (wording.has(Cue.SPEECH) & is_common)
    )
    words = wording.count(np.where(wording.tokens.flags & UNSPACED, 0.5, 1))
    doubts += np.maximum(words - _EASY_WORDS, 0) / 50 + np.maximum(10 - words, 0) / 10
    doubts += np.maximum(wording.count(wording.marks == ord(",")) - 3, 0) / 8
    texts = wording.sentences.texts()
    doubts += 0.8 * np.array([_quoted_share(text) for text in texts])
    is_whole = np.array([_is_whole(text) for text in texts], np.bool_)
    is_whole &= (words >= _FEWEST_WORDS) & (words <= _MOST_WORDS) & (dangling == 0)
    scores: F64 = np.exp(-doubts) * is_whole
    return scores


def _is_whole(text: str) -> bool:
    is_paired = text.count("(") == text.count(")") and len(_QUOTES.findall(text)) % 2 == 0
    starts_well = (text[0].isalnum() and not text[0].islower()) or _QUOTES.match(text)
    return bool(is_paired and starts_well and _WHOLE.fullmatch(text) and not _DEBRIS.search(text))


def _quoted_share(text: str) -> float:
    return 2 * sum(map(len, _QUOTES.split(text)[1::2])) / len(text)


def _is_in_opening_phrase(wording: Wording) -> Bools:
    """Up to the first comma of a sentence such as "In 1901, ..." or "After his fall, ..."."""
    is_comma = wording.marks == ord(",")
    is_led = wording.has(Cue.PREPOSITIONS)[wording.tokens.bounds[wording.owners]]
    is_inside: Bools = is_led & (wording.so_far(is_comma) == 0)
    return is_inside


def _opens_main_clause(wording: Wording) -> Bools:
    """For each token, whether it is first, or follows a comma or year with no verb before it."""
    is_number = np.isin(wording.sentences.data[wording.starts], list(b"0123456789"))
    is_led = wording.has(Cue.PREPOSITIONS)[wording.tokens.bounds[wording.owners]]
    follows = wording.before((wording.marks == ord(",")) | is_number)
    is_early = (wording.so_far(wording.has(Cue.VERBS)) == 0) & (wording.places < 15)
    opens: Bools = (wording.places == 0) | (follows & is_early & (is_led | (wording.places < 3)))
    return opens


def _has_verb_next(wording: Wording, lasts: Array) -> Bools:
    is_open = wording.is_spaced[lasts]
    endings = wording.language.verb_endings
    if not endings:
        return is_open
    nexts = np.minimum(lasts + 1, len(wording.owners) - 1)
    is_inflected = [
        word.endswith((*endings, "ly")) for word in wording.tokens.words.texts_of(nexts)
    ]
    is_verb = np.array(is_inflected, np.bool_) & ~wording.is_stop[nexts]
    is_verb |= wording.has(Cue.VERBS | Cue.ADVERBS)[nexts]
    has_verb: Bools = is_open & is_verb & ~wording.is_capital[nexts]
    return has_verb


def _is_listed(wording: Wording, heads: Array, lasts: Array) -> Bools:
    """Whether each mention is one item among others."""
    is_comma, is_joiner = wording.marks == ord(","), wording.has(Cue.JOINERS)
    is_item = wording.is_capital & ~wording.is_stop
    goes_on = wording.after(is_joiner) | (is_comma & wording.after(is_item))
    goes_on |= is_comma & wording.after(is_comma | wording.after(is_joiner))
    follows = wording.before(is_joiner & wording.before(is_item | ~is_comma))
    is_listed: Bools = goes_on[lasts] | follows[heads]
    return is_listed


def _is_enclosed(wording: Wording, firsts: Array) -> Bools:
    """Whether each mention is within brackets or quotation marks."""
    data, bases = wording.sentences.data, wording.sentences.offsets[wording.owners[firsts]]

    def count(mark: str) -> Array:
        places = np.flatnonzero(data == ord(mark))
        return np.searchsorted(places, wording.starts[firsts]) - np.searchsorted(places, bases)

    # A title in quotation marks is not within them.
    is_title = wording.marks[firsts] == ord('"')
    is_enclosed: Bools = (count("(") > count(")")) | ((count('"') % 2 == 1) & ~is_title)
    return is_enclosed
