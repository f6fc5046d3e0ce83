"""A finer type for each page than PER, ORG or LOC: a noun such as "airline" or "river".

It is read on demand from the page's first sentence, title and categories, so nothing is stored.
Only English is understood. This module does not load Numba.
"""

import re
from collections import Counter
from typing import NamedTuple

from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.text.lang import en
from wikisense.text.lang.en import ARTICLES, is_plural, singular

_OPENING_BYTES = 700
# Older pages have hatnotes as plain text, and a wiki of plain text cannot mark them.
_HATNOTES = re.compile(
    r"(?:[^\w\n]*(?:This (?:article|page) (?:is about|discusses|deals)|For .*, see ).*\n+)*"
)
_BRACKETED = re.compile(r" ?\([^()]*\)")
# A full stop after an initial or a short abbreviation does not end the sentence.
_PREDICATE = re.compile(r" (?:is|was|are|were) ((?:[^.\n]|\.(?! |$)|(?<=\b[A-Z])\.|(?<=\bSt)\.)*)")
_WORD = re.compile(r"\w[\w'’.&/–-]*|[,;:]")
_DATED = re.compile("births|deaths|establishments|introductions")
_AGENT = re.compile(r".*(?:er|or|ist|ian|man|ess|ant|ect|poet|star|host|model|wright|chef)")
# "A species of bird" is a bird, and "one of the rivers" is a river.
_CLASSIFIERS = frozenset(
    """one any kind type sort form style variety species subspecies genus family breed class brand
    name term piece series""".split()  # noqa: SIM905
)
# Adjectives that follow their noun, as in "a bird native to Peru", end the phrase too.
_ENDS_PHRASE = (
    (en.FUNCTION_WORDS - en.ARTICLES - en.QUANTIFIERS - en.LIGHT_ADVERBS)
    | {"currently", "now", "today", "often", "also", "not", "such", ";", ":"}
    | {"native", "responsible", "available", "capable", "similar"}
)
_PARTICIPLE = re.compile(
    r"\w+[^e]ed|used|born|known|made|built|found|set|held|written|spoken|grown|sung|run|led|sold|shown"
    r"|taken|given|drawn|chosen"
)
_MODIFIER = re.compile(
    r".*(?:ous|ful|less|ish|ical|ional|ible|[^r]est|(?<!fami)(?<!assemb)(?<!f)ly)|\d.*|best|well|most"
    r"|large|small|big|old|new|long|short|first|second|third|last|former|current|main|only|black"
    r"|white|red|hard|soft|common|popular|private|public|free|social|cultural|central"
)


class Definition(NamedTuple):
    """What a sentence such as "Lufthansa is a German airline based in Cologne" says."""

    heads: list[str]  # singular nouns in lower case: ["airline"]
    phrase: str  # the words up to the last head: "a German airline"
    predicate: str  # all that follows the verb


def fine_types(store: Store, page: int, definition: Definition | None = None) -> list[str]:
    """Singular nouns that say what a page's subject is, the best attested first.

    Those of its first sentence lead, and then those of its title's qualifier and its categories.
    There are none for lists, disambiguation pages and wikis in other languages. A caller that has
    read the page's `definition` may pass it.
    """
    pages = store.pages
    if store.site.lang.partition("-")[0] not in ("en", "simple"):
        return []
    votes = Counter(_qualifier_head(pages.titles.strings.text(page)) * 2)
    if page >= pages.article_count:
        return list(votes)
    if pages.articles.flags[page] & (DISAMBIGUATION | LIST):
        return []
    for name in store.categories.of_article(page, hidden=False):
        votes.update(category_heads(name))
    heads = (definition or definition_in(lead_text(store, page, _OPENING_BYTES))).heads
    # Of "a singer and actor" the first leads, unless only a later one has a category.
    defined = sorted(heads, key=lambda head: head not in votes)
    return list(dict.fromkeys([*defined, *(head for head, _ in votes.most_common())]))


def lead_text(store: Store, article: int, size: int) -> str:
    """Up to `size` bytes from the start of an article, without hatnotes."""
    opening = store.pages.text(article, size).lstrip()
    return _HATNOTES.sub("", opening, count=1)


def definition_in(text: str) -> Definition:
    """Reads the first "X is a Y" of a text's first line."""
    line = _BRACKETED.sub("", _BRACKETED.sub("", text.partition("\n")[0]))
    if not (found := _PREDICATE.search(line)):
        return Definition([], "", "")
    words, heads, at = _WORD.findall(found[1]), list[str](), 0
    while words[at:] and words[at].endswith("ly"):
        at += 1
    is_nominal = bool(words[at:]) and not _PARTICIPLE.fullmatch(words[at])
    while is_nominal:
        own, at = _coordinated_heads(words, at)
        last = words[at - 1].lower() if at else ""
        is_nominal = singular(last) in _CLASSIFIERS and words[at : at + 1] in (["of"], ["for"])
        heads = own + heads
        at += is_nominal
    heads = [head for head in dict.fromkeys(heads) if head not in ("one", "any")]
    return Definition(heads, " ".join(words[:at]), found[1])


def category_heads(name: str) -> list[str]:
    """The class that a category's plural head names: ["airline"] for "Airlines of Germany"."""
    words = _WORD.findall(_BRACKETED.sub("", name))
    if words[:1] and words[0][0].isdecimal() and _DATED.search(name):
        return []
    words[:1] = [word.lower() for word in words[:1]]
    stop = _coordinated_heads(words, 0)[1]
    return [singular(w) for w in words[:stop][-1:] if w.islower() and is_plural(w)]


def _qualifier_head(title: str) -> list[str]:
    qualifier = title.partition(" (")[2].removesuffix(")")
    return [] if qualifier == "disambiguation" else _coordinated_heads(qualifier.split(), 0)[0]


def _coordinated_heads(words: list[str], start: int) -> tuple[list[str], int]:
    """The head of each noun phrase in "a singer, writer and actor", and where the last ends."""
    heads, at, has_conjunction = [], start, False
    while True:
        stop = _phrase_end(words, at)
        if stop > at and words[stop - 1].islower() and not _is_modifier(words[stop - 1]):
            heads.append(singular(words[stop - 1].rstrip(".")))
        following = stop
        while words[following : following + 1] in ([","], ["and"], ["or"]):
            has_conjunction |= words[following] != ","
            following += 1
        # "A poet, the son of a king" starts an apposition.
        is_apposed = words[following - 1 : following] == [","] and not ARTICLES.isdisjoint(
            words[following : following + 1]
        )
        if following == stop or is_apposed or _phrase_end(words, following, heads) == following:
            if heads and _AGENT.fullmatch(heads[-1]) and stop - at > 1:
                # "A film and television actor" is no film.
                heads = [head for head in heads if _AGENT.fullmatch(head)]
            # Commas alone part adjectives: "a heavy, flightless bird".
            return heads if has_conjunction else heads[-1:], stop
        at = following


def _phrase_end(words: list[str], start: int, heads: list[str] | None = None) -> int:
    """Where a simple noun phrase ends. After `heads`, a participle starts a clause instead."""
    has_noun = bool(heads)
    for at in range(start, len(words)):
        word, following = words[at], words[at + 1] if at + 1 < len(words) else ","
        if word in _ENDS_PHRASE or word in (",", "and", "or") or (word in ARTICLES and at > start):
            return at
        is_followed = following.islower() and not (
            following in _ENDS_PHRASE or following in ARTICLES or following.endswith("ly")
        )
        is_verb = _PARTICIPLE.fullmatch(word) or (
            word.endswith("ing") and word not in ("building", "painting", "thing", "king")
        )
        is_adverb = word.endswith("ly") or word in ("best", "well", "most", "first")
        if has_noun and is_verb and (not is_followed or is_plural(following)):
            return at
        if has_noun and is_adverb and _is_modifier(word) and _ends_soon(words, at + 1):
            return at
        has_noun = word.islower() and word not in ARTICLES and not _is_modifier(word)
    return len(words)


def _ends_soon(words: list[str], at: int) -> bool:
    return any(w in _ENDS_PHRASE or _PARTICIPLE.fullmatch(w) for w in words[at : at + 2])


def _is_modifier(word: str) -> bool:
    is_noun = word in ("fish", "dish", "parish", "musical", "chemical", "priest", "contest")
    return not is_noun and bool(
        word in ARTICLES or _MODIFIER.fullmatch(word) or _PARTICIPLE.fullmatch(word)
    )
