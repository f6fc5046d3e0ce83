"""What a sentence's form shows: whether it is about the topic, and whether it stands alone."""

import re

import numpy as np

from wikisense._core.arrays import F64, Array, Bools
from wikisense.text.alphabet import UNSPACED
from wikisense.wiqa.mentions import TopicMentions
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import Cue, SentenceTokens

_FEWEST_WORDS, _MOST_WORDS, EASY_WORDS = 5, 70, 35
_WHOLE = re.compile(r".*[.!。！।۔።։][\"'”’»」)]*", re.S)
_DEBRIS = re.compile(r"[|={}<>]|\.\.\.|…|://|\( *[,;]? *\)| [,.](?: |$)|ISBN|\[[a-z ]{8,}\]")
_QUOTES = re.compile('["“”«»]')

# How far a sentence is about a name that has each of these grammatical roles in it.
_SUBJECT, _LEADING, _LATER_SUBJECT, _AGENT, _OBJECT, _MODIFIER = 1.0, 0.7, 0.55, 0.45, 0.3, 0.15
# Multipliers of that, for one item of a list, for an aside, and for "the volcano" as one volcano.
_LISTED, _ENCLOSED, _INSTANCE = 0.5, 0.3, 0.15


def aboutness(topic: Topic, wording: SentenceTokens, mentions: TopicMentions) -> F64:
    """For each mention, from 0 to 1 by its grammatical role."""
    firsts, lasts = mentions
    is_definite = wording.before(wording.has(Cue.ARTICLES))[firsts]
    heads = firsts - is_definite
    is_listed = _is_listed(wording, heads, lasts)
    roles = _roles(wording, heads, lasts, is_listed)
    roles *= np.where(is_listed, _LISTED, 1) * np.where(_is_enclosed(wording, firsts), _ENCLOSED, 1)
    if topic.is_proper is False:
        is_led = wording.before(wording.is_spaced & ~wording.is_stop | wording.has(Cue.OPENERS))
        is_instance = is_led[firsts] | (is_definite & (not topic.takes_article))
        roles *= np.where(is_instance, _INSTANCE, 1)
    return roles


def _roles(wording: SentenceTokens, heads: Array, lasts: Array, is_listed: Bools) -> F64:
    """The score of each mention's role. `heads` are the first tokens, with any article."""
    is_spaced, nexts = wording.is_spaced[lasts], np.minimum(lasts + 1, len(wording.owners) - 1)
    is_governed = wording.before(wording.has(Cue.PREPOSITIONS))[heads]
    opens = _opens_main_clause(wording)[heads] & ~is_governed
    has_verb = is_spaced & wording.are_verbs(nexts)
    roles: F64 = np.select(
        [
            opens & has_verb,
            is_spaced & ~has_verb & ~wording.is_stop[nexts],
            opens,
            ~is_listed & ~is_governed & has_verb,
            wording.before(wording.has(Cue.AGENTS))[heads],
        ],
        [_SUBJECT, _MODIFIER * (1 + opens), _LEADING, _LATER_SUBJECT, _AGENT],
        _OBJECT / (1 + wording.places[heads] / 30),
    )
    return roles


def independence(wording: SentenceTokens, is_mention: Bools, is_defining: Bools) -> F64:
    """For each sentence, from 0 for one that needs another, to 1.

    `is_defining` marks the tokens by which a page may refer to its own subject.
    """
    is_first = wording.places == 0
    is_common = (is_first | ~wording.is_capital) & ~is_mention
    is_name = wording.is_name & ~is_common & ~is_mention
    is_unbound = wording.has(Cue.PRONOUNS) & is_common & (wording.so_far(is_mention) == 0)
    dangles = is_first & is_common & wording.has(Cue.OPENERS)
    dangles |= is_unbound & (wording.so_far(is_name) == 0) & ~_is_in_opening_phrase(wording)
    # "Peru ignored these protests", and "In addition to the above, ...".
    is_comma = wording.marks == ord(",")
    is_early = is_common & (wording.so_far(is_comma) == 0)
    dangles |= is_early & wording.has(Cue.DEMONSTRATIVES) & ~wording.after(is_defining)
    dangles |= is_early & is_comma & wording.has(Cue.POINTERS) & ~wording.has(Cue.REPORTS)

    doubts = wording.count(is_common * _context_dependence(wording, is_defining) + 0.3 * is_unbound)
    scores: F64 = np.exp(-doubts) * _readability(wording) * (wording.count(dangles) == 0)
    return scores


def _context_dependence(wording: SentenceTokens, is_defining: Bools) -> F64:
    """How strongly each word suggests that its sentence needs the rest of the page."""
    is_definite = wording.before(wording.has(Cue.ARTICLES)) & ~wording.is_number
    is_definite &= ~(wording.is_spaced & wording.after(wording.is_capital))
    # Nothing says which one "the project" is, as "of Paris" or "largest" would.
    is_bare = ~wording.is_spaced | wording.after(wording.is_stop | wording.has(Cue.VERBS))
    is_bare &= ~(wording.is_spaced & wording.after(wording.has(Cue.PREPOSITIONS | Cue.RELATIVES)))
    doubts: F64 = is_definite * (0.6 * is_defining + 0.25 * is_bare)
    return doubts + 0.3 * wording.has(Cue.POINTERS)


def _readability(wording: SentenceTokens) -> F64:
    """Less than 1 for a long sentence, a list or a quotation."""
    doubts = np.maximum(_word_counts(wording) - EASY_WORDS, 0) / 50
    doubts += np.maximum(wording.count(wording.marks == ord(",")) - 3, 0) / 8
    doubts += 1.6 * np.array([quoted_share(text) for text in wording.sentences.texts()])
    scores: F64 = np.exp(-doubts)
    return scores


def are_whole(wording: SentenceTokens, chosen: Array) -> Bools:
    """Whether each of these is a sentence, and not a fragment, a reference or left-over markup."""
    words = _word_counts(wording)
    is_whole = (words >= _FEWEST_WORDS) & (words <= _MOST_WORDS)
    # "Cambridge: Cambridge University Press, 1990." has no word that could be its verb.
    is_small = ~wording.is_capital & ~wording.is_number
    is_whole &= wording.count(is_small & (~wording.is_stop | wording.has(Cue.VERBS))) > 0
    texts = wording.sentences.texts_of(chosen)
    return is_whole[chosen] & np.array([_is_whole(text) for text in texts], np.bool_)


def _word_counts(wording: SentenceTokens) -> F64:
    return wording.count(np.where(wording.tokens.flags & UNSPACED, 0.5, 1))


def _is_whole(text: str) -> bool:
    is_paired = text.count("(") == text.count(")") and len(_QUOTES.findall(text)) % 2 == 0
    starts_well = (text[0].isalnum() and not text[0].islower()) or _QUOTES.match(text)
    return bool(is_paired and starts_well and _WHOLE.fullmatch(text) and not _DEBRIS.search(text))


def quoted_share(text: str) -> float:
    """Short quotations are titles, and do not count."""
    quoted = _QUOTES.split(text)[1::2]
    spoken = [words for words in quoted if not words[:1].isupper() or len(words) > 40]
    return sum(map(len, spoken)) / len(text)


def _is_in_opening_phrase(wording: SentenceTokens) -> Bools:
    """Up to the first comma of a sentence such as "In 1901, ..." or "After his fall, ..."."""
    is_comma = wording.marks == ord(",")
    is_inside: Bools = wording.opens_with_preposition & (wording.so_far(is_comma) == 0)
    return is_inside


def _opens_main_clause(wording: SentenceTokens) -> Bools:
    """For each token, whether it is first, or follows a comma or year with no verb before it."""
    follows = wording.before((wording.marks == ord(",")) | wording.is_number)
    is_early = (wording.so_far(wording.has(Cue.VERBS)) == 0) & (wording.places < 15)
    opens: Bools = (wording.places == 0) | (
        follows & is_early & (wording.opens_with_preposition | (wording.places < 3))
    )
    return opens


def _is_listed(wording: SentenceTokens, heads: Array, lasts: Array) -> Bools:
    """Whether each mention is one item among others."""
    is_comma, is_joiner = wording.marks == ord(","), wording.has(Cue.JOINERS)
    is_item = wording.is_name
    goes_on = wording.after(is_joiner) | (is_comma & wording.after(is_item))
    goes_on |= is_comma & wording.after(is_comma | wording.after(is_joiner))
    follows = wording.before(is_joiner & wording.before(is_item | ~is_comma))
    follows |= wording.before(is_comma & is_item & (wording.places > 1))
    is_listed: Bools = goes_on[lasts] | follows[heads]
    return is_listed


def _is_enclosed(wording: SentenceTokens, firsts: Array) -> Bools:
    """Whether each mention is within brackets or quotation marks."""
    data, bases = wording.sentences.data, wording.sentences.offsets[wording.owners[firsts]]

    def count(mark: str) -> Array:
        places = np.flatnonzero(data == ord(mark))
        return np.searchsorted(places, wording.starts[firsts]) - np.searchsorted(places, bases)

    # A title in quotation marks is not within them.
    is_title = wording.marks[firsts] == ord('"')
    is_enclosed: Bools = (count("(") > count(")")) | ((count('"') % 2 == 1) & ~is_title)
    return is_enclosed
