"""Labels the names in articles by their links' types, and keeps the sentences with no others."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, Bools, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.ml.hashing import together
from wikisense.ner.entity_types.gazetteer import demonyms
from wikisense.ner.layout import first_places
from wikisense.ner.rules import Rules
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.lexicon import GazetteerMatches, NameLexicon
from wikisense.ner.tagger.quantities import Span
from wikisense.ner.tagger.roles import PERSONAL_TITLE, PLAIN_WORD, byte_spans
from wikisense.ner.tagger.word_counting import opening_words
from wikisense.ner.words import (
    ACRONYM,
    APOSTROPHE,
    BRACKET,
    CAPITALISED,
    COMMA,
    DOT,
    HYPHEN,
    INFLECTED_ACRONYM,
    INITIAL,
    MIXED,
    PLAIN,
    SMALL,
    STOP,
    UNCASED,
    ShapedWords,
    words_of,
)
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION, LIST
from wikisense.store.types import CERTAIN, COMMON, first_types, is_held_out, labels_of
from wikisense.text import sentences
from wikisense.text.phrases import whole_phrases
from wikisense.text.qualifiers import without_qualifiers
from wikisense.wikitext.scanned import LinkKind

_SURE, _PURE = 0.75 * CERTAIN, 0.8 * CERTAIN
_FEWEST_WORDS, _MOST_WORDS = 4, 120
_LONGEST_TITLE_MATCH = 4
_LONGEST_FULL_NAME = 5
_ABBREVIATED = (ACRONYM, INFLECTED_ACRONYM)
WHOLE_ARTICLES = 1 << 30


class Silver(NamedTuple):
    """The sentences of some articles."""

    data: U8
    spans: I64  # two rows: the start and end of each sentence in `data`
    articles: I32  # of each sentence
    words: ShapedWords
    roles: I32
    names: WordSpans  # in the order of the text
    kept: Bools  # whether a sentence is whole, and all its names are accounted for


class _Text(NamedTuple):
    """The words of some articles. The fields from `articles` on have a value for each word."""

    words: ShapedWords
    spotted: GazetteerMatches
    articles: I64
    joined: Bools
    is_title: Bools  # a personal title
    is_plain: Bools  # capitalised, but no name
    is_ordinary: Bools  # mostly written in lower case


def silver_of(articles: range, lexicon: NameLexicon, most_bytes: int = WHOLE_ARTICLES) -> Silver:
    store = lexicon.store
    texts, words, spans = opening_words(store, articles, most_bytes)
    owners = (np.searchsorted(texts.offsets, spans[0], "right") - 1).astype(np.int32)
    known, counts = lexicon.look_up(words, as_written=True), lexicon.words.counts
    small, capital = counts.cases.T
    is_ordinary = small > capital
    if lexicon.rules.language["capital_nouns"]:
        is_ordinary |= (capital >= 5) & (counts.in_titles[:, 1:].sum(axis=1) * 10 < capital)
    is_ordinary, firsts = is_ordinary[known.entries], words.firsts
    has_plain_capital = is_ordinary & (firsts | lexicon.rules.language["capital_nouns"])
    spotted, roles = GazetteerMatches.of(known.matches), known.roles
    if "MISC" not in lexicon.rules.labels:
        # The user's labels leave some names out, and a tagger must see those too.
        others = spotted.names.where((spotted.names.codes == COMMON) & (spotted.purities > _PURE))
        has_plain_capital |= others.owners(words.size) != ABSENT
    text = _Text(
        words,
        spotted,
        owners[rows_of(words.bounds)].astype(np.int64),
        words.joined,
        roles & PERSONAL_TITLE > 0,
        (roles & PLAIN_WORD > 0) | has_plain_capital,
        is_ordinary,
    )
    text = text._replace(spotted=spotted.where(~_are_offices(spotted.names, text, lexicon.rules)))
    linked, doubtful, is_concept = _linked(articles, lexicon, texts, text)
    names = _with_unlinked(articles, lexicon, text, linked)
    names = _with_full_names(names, text, lexicon.rules.code("PER"))
    names = _with_acronyms(names, text)

    is_named = names.tags(words.size) > 0
    is_no_name = (is_concept | _capitalised_concepts(text, is_named)) & ~is_named
    text = text._replace(is_plain=text.is_plain | is_no_name)
    is_open = (words.capitals & ~(is_named | text.is_plain | text.is_title)) | doubtful
    is_open[names.firsts] |= _runs_on(names, text, lexicon)
    lengths = np.diff(words.bounds)
    kept = np.diff(offsets_of(is_open)[words.bounds]) == 0
    kept &= (
        (lengths >= _FEWEST_WORDS) & (lengths <= _MOST_WORDS) & _ends_in_stop(texts.data, spans[1])
    )
    kept &= store.pages.articles.flags[articles.start + owners] & (DISAMBIGUATION | LIST) == 0
    return Silver(texts.data, spans, owners + articles.start, words, roles, names, kept)


def sentences_with_names(
    silver: Silver, chosen: Bools, store: Store
) -> tuple[list[str], list[list[Span]]]:
    """The text of each chosen sentence, and its names, in code points of that text."""
    owners = rows_of(silver.words.bounds)[silver.names.firsts]
    names, owners = silver.names.where(chosen[owners]), owners[chosen[owners]]
    places = byte_spans(names.firsts, names.ends, silver.words, silver.roles)
    starts, ends, bases = sentences.in_characters(
        silver.data, np.array([*places, silver.spans[0, owners]])
    )
    labels = np.array(labels_of(store))[names.codes - 1].tolist()
    spans = list(zip((starts - bases).tolist(), (ends - bases).tolist(), labels, strict=True))
    bounds = [*np.searchsorted(owners, np.flatnonzero(chosen)).tolist(), len(spans)]
    texts = Strings.from_spans(silver.data, *silver.spans[:, chosen]).texts()
    return texts, [spans[first:end] for first, end in pairwise(bounds)]


def _linked(
    articles: range, lexicon: NameLexicon, texts: Strings, text: _Text
) -> tuple[WordSpans, Bools, Bools]:
    """The names that are links; the words of links in doubt; and those of links to concepts."""
    store, words, rules = lexicon.store, text.words, lexicon.rules
    links = store.links.spans.between(articles.start, articles.stop)
    is_read = links.ends < texts.lengths[links.sources()]
    links = links.where(is_read & (links.kinds == LinkKind.CONTENT))
    bases = texts.offsets[links.sources()] + 1
    firsts = np.searchsorted(words.starts, bases + links.starts)
    ends = np.searchsorted(words.ends, bases + links.ends, "right")
    has_words = ends > firsts
    firsts, ends, pages = firsts[has_words], ends[has_words], links.pages[has_words]
    types = first_types(store)
    is_sure = (types.confidences[pages] > _SURE) & ~is_held_out(store, pages)
    codes = np.where(is_sure, types.codes[pages].astype(np.int64), ABSENT)

    is_possessive = (words.before[ends - 1] == APOSTROPHE) & (words.folded.lengths[ends - 1] == 1)
    ends -= is_possessive & (ends - firsts > 1)
    for _ in range(3):
        firsts += text.is_title[firsts] & (codes == rules.code("PER")) & (ends - firsts > 1)
    firsts += (words.shapes[firsts] == SMALL) & words.capitals[ends - 1] & (ends - firsts == 2)
    is_name = (words.shapes[firsts] > SMALL) & _has_any(firsts, ends, words.shapes >= UNCASED)
    if rules.language["title_case"]:
        is_name &= (words.shapes[ends - 1] > SMALL) | (words.before[ends - 1] == HYPHEN)
    # A capital that opens a sentence, or a month's, makes no common concept a name.
    is_marked = words.capitals & ~text.is_plain & ~text.is_title
    is_name &= (codes > COMMON) | _has_any(firsts, ends, is_marked)
    names = WordSpans(firsts, ends, codes)
    is_name &= (ends - firsts > 1) | ~(
        text.is_title[firsts] & np.isin(words.shapes[firsts], _ABBREVIATED)
    )
    is_name &= ~_are_offices(names, text, rules)
    names = _retyped(names.where(is_name), pages[is_name], lexicon, text)
    names = _with_named_concepts(names, text, rules.code("MISC"))

    is_concept = (names.codes == COMMON) & (names.ends - names.firsts == 1)
    is_concept &= np.isin(words.shapes[names.firsts], _ABBREVIATED)
    concepts = names.where(is_concept).owners(words.size) != ABSENT
    return *_sure_of(names.where(~is_concept), text, rules), concepts


def _are_offices(names: WordSpans, text: _Text, rules: Rules) -> Bools:
    """Whether each is such as "Attorney General" or "Mayor of Lima", which names nobody."""
    words = text.words
    smalls = np.append(np.flatnonzero(words.shapes == SMALL), words.size)
    head_ends = np.minimum(smalls[np.searchsorted(smalls, names.firsts)], names.ends)
    heads = head_ends - 1 if rules.language["head"] == "last" else names.firsts
    are: Bools = text.is_title[heads] & (names.codes != rules.code("PER"))
    are &= ~_has_any(names.firsts, head_ends, ~(text.is_ordinary | text.is_title))
    # "Queen" may be a band, and "The Lion King" a film.
    is_work = names.codes == rules.code("MISC")
    may_be_name = (head_ends == names.ends) & ((names.ends - names.firsts == 1) | is_work)
    are_offices: Bools = are & ~(may_be_name & (names.codes > COMMON))
    return are_offices


def _capitalised_concepts(text: _Text, is_named: Bools) -> Bools:
    """Words with a capital that are surely no names: in "Foreign Minister", "the State", "GDP"."""
    words, spotted = text.words, text.spotted
    is_spare = words.capitals & ~is_named & (text.is_ordinary | text.is_title)
    goes_on = is_spare & np.roll(is_spare, 1) & words.joined
    runs = WordSpans.from_tags((is_spare * (1 + goes_on)).astype(np.uint8))
    has_title = _has_any(runs.firsts, runs.ends, text.is_title)
    # As "Finance" is in "Minister of Finance".
    follows_title = text.is_title[runs.firsts - 2] & (words.shapes[runs.firsts - 1] == SMALL)
    follows_title &= words.joined[runs.firsts] & words.joined[runs.firsts - 1]
    follows_title &= words.folded.lengths[runs.firsts - 1] <= 3

    touches = words.joined & words.capitals & np.roll(words.capitals & ~text.is_plain, 1)
    is_alone = ~touches & ~np.roll(touches, -1)
    is_pure, is_common = spotted.purities > _PURE, spotted.names.codes == COMMON
    in_concept, in_name = (
        spotted.names.where(chosen).owners(words.size) != ABSENT
        for chosen in (is_pure & is_common, ~is_common & (spotted.supports > 2))
    )
    is_lone = is_alone & (is_spare | np.isin(words.shapes, _ABBREVIATED)) & in_concept & ~in_name
    are_concepts: Bools = is_lone | (
        runs.where(has_title | follows_title).owners(words.size) != ABSENT
    )
    return are_concepts


def _with_acronyms(names: WordSpans, text: _Text) -> WordSpans:
    """An acronym in brackets after a name has that name's type, throughout the article."""
    words = text.words
    long = names.where((names.ends < words.size) & (names.ends - names.firsts > 1))
    is_acronym = np.isin(words.shapes, _ABBREVIATED)
    is_defined = is_acronym & (words.before == BRACKET) & ~words.firsts
    long, acronyms = long.where(is_defined[long.ends]), np.flatnonzero(is_acronym)
    keys = together(text.articles[long.ends], words.hashes[long.ends])
    places = first_places(keys, together(text.articles[acronyms], words.hashes[acronyms]))
    acronyms, places = acronyms[places != ABSENT], places[places != ABSENT]
    short = WordSpans(acronyms, acronyms + 1, long.codes[places])
    return WordSpans.joined(names, short).without_overlaps(words.size)


def _sure_of(names: WordSpans, text: _Text, rules: Rules) -> tuple[WordSpans, Bools]:
    """Anchors that read as names, and the words of the rest. Only a work may have any marks."""
    words = text.words
    is_broken = _crosses(names, ~text.joined & ((words.before != COMMA) | words.firsts))
    is_broken &= (names.codes != rules.code("MISC")) | _crosses(names, words.firsts)
    if rules.language["title_case"]:
        is_broken |= _crosses(names, (words.shapes == SMALL) & (words.folded.lengths > 4))
    is_sure = (names.codes > COMMON) & ~is_broken
    doubtful = names.where(~is_sure).owners(words.size) != ABSENT
    tags = names.where(is_sure).tags(words.size)
    # "Ely, Nevada" is two places.
    tags -= (tags == 2 * rules.code("LOC")) & (words.before == COMMA)
    return WordSpans.from_tags(tags), doubtful


def _with_named_concepts(names: WordSpans, text: _Text, other: int) -> WordSpans:
    """A concept that has a capital wherever it stands, as "Buddhism" does, is MISC."""
    words, lasts = text.words, names.ends - 1
    is_name = np.isin(words.shapes[lasts], (CAPITALISED, MIXED)) & ~_crosses(names, text.is_title)
    is_name &= ~text.is_title[names.firsts]
    is_name &= (lasts > names.firsts) | ~(text.is_ordinary | words.firsts)[lasts]
    return names._replace(codes=np.where((names.codes == COMMON) & is_name, other, names.codes))


def _crosses(names: WordSpans, marked: Bools) -> Bools:
    """Whether a word of each name after its first is marked."""
    return _has_any(names.firsts + 1, names.ends, marked)


def _has_any(firsts: I64, ends: I64, marked: Bools) -> Bools:
    places = np.flatnonzero(marked)
    return np.searchsorted(places, ends) > np.searchsorted(places, firsts)


def _retyped(names: WordSpans, pages: I32, lexicon: NameLexicon, text: _Text) -> WordSpans:
    """Anchors like "French" for France, or "Peru" for "History of Peru", keep their own type."""
    store, spotted = lexicon.store, text.spotted
    titles = words_of(store.pages.titles.strings.take(pages), store.alphabet)
    in_titles = together(rows_of(titles.bounds), titles.hashes)
    is_foreign = ~np.isin(
        together(np.arange(len(pages)), text.words.hashes[names.ends - 1]), in_titles
    )
    is_topic = (names.codes == COMMON) & (np.diff(titles.bounds) > 1)
    is_short = (names.ends - names.firsts == 1) & (
        is_topic | (titles.nth(titles.shapes, -1) == SMALL)
    )
    is_foreign |= is_short & (names.codes != lexicon.rules.code("PER"))
    same = first_places(together(*spotted.names[:2]), together(*names[:2]))
    is_pure = np.append(spotted.purities, 0)[same] > 0.6 * CERTAIN
    usual = np.where(is_pure, np.append(spotted.names.codes, 0)[same], ABSENT)
    return names._replace(codes=np.where(is_foreign, usual, names.codes))


def _with_unlinked(
    articles: range, lexicon: NameLexicon, text: _Text, linked: WordSpans
) -> WordSpans:
    """Add the article's subject and its links' names where they recur, then other titles."""
    words, spotted, person = text.words, text.spotted, lexicon.rules.code("PER")
    own_keys, own_codes, own_words, own_word_codes = _subjects(articles, lexicon)
    keys = together(text.articles[spotted.names.firsts], spotted.phrases)
    same = first_places(together(*spotted.names[:2]), together(*linked[:2]))
    known_keys = np.append(own_keys, keys[same[same != ABSENT]])
    known_codes = np.concatenate([own_codes, linked.codes[same != ABSENT], [ABSENT]])
    recurring = known_codes[first_places(known_keys, keys)]

    lengths = spotted.names.ends - spotted.names.firsts
    firsts = spotted.names.firsts
    is_free = ~(text.is_plain | text.is_title)[firsts] | (lengths > 1)
    is_free &= ~(text.is_title[firsts] & (spotted.names.codes == person))
    # "The Times" may only open a sentence.
    is_free &= ~(words.firsts & text.is_ordinary)[firsts] | (recurring > COMMON)
    usual = _with_named_concepts(spotted.names, text, lexicon.rules.code("MISC")).codes
    is_known = (spotted.purities > _PURE) & (usual > COMMON)
    is_single = (
        (lengths == 1)
        & (spotted.supports >= 2)
        & ~text.is_ordinary[firsts]
        & words.capitals[firsts]
    )
    is_known &= is_single | ((lengths > 1) & (lengths <= _LONGEST_TITLE_MATCH))
    codes = np.where(recurring > COMMON, recurring, np.where(is_known, usual, ABSENT))
    found = spotted.names._replace(codes=codes)
    is_found = is_free & (codes > COMMON)

    people = linked.where((linked.codes == person) & (linked.ends - linked.firsts > 1))
    parts = np.concatenate([people.firsts, people.ends - 1])
    parts = parts[np.isin(words.shapes[parts], (CAPITALISED, MIXED))]
    part_keys = np.append(
        own_words[own_word_codes == person], together(text.articles[parts], words.hashes[parts])
    )
    at = np.flatnonzero(words.capitals & ~text.is_plain & ~text.is_title)
    at = at[np.isin(together(text.articles[at], words.hashes[at]), part_keys)]
    surnames = WordSpans(at, at + 1, np.full(len(at), person))
    is_first = (lengths > 1) | (recurring > COMMON)
    ranked = linked, found.where(is_found & is_first), surnames, found.where(is_found & ~is_first)
    return WordSpans.joined(*ranked).without_overlaps(words.size)


def _subjects(articles: range, lexicon: NameLexicon) -> tuple[I64, I64, I64, I64]:
    """Keys and codes of the articles' own titles, then of those titles' first and last words."""
    store, span = lexicon.store, slice(articles.start, articles.stop)
    types = first_types(store)
    codes = np.where(types.confidences[span] > _SURE, types.codes[span].astype(np.int64), ABSENT)
    short = without_qualifiers(store.pages.titles.strings.between(span.start, span.stop))
    titles, numbers = words_of(short, store.alphabet), np.arange(len(articles))
    phrases = whole_phrases(store.phrases.slots, titles.hashed).astype(np.int64)
    is_plain = np.diff(offsets_of(titles.shapes == SMALL)[titles.bounds]) == 0
    ends = [together(numbers, titles.nth(titles.hashes, place)) for place in (0, -1)]
    return (
        together(numbers, 2 * phrases),
        codes,
        np.concatenate(ends),
        np.append(codes, codes * is_plain),
    )


def _with_full_names(names: WordSpans, text: _Text, person: int) -> WordSpans:
    """A person's name takes in the initials and unknown or personal names that touch it."""
    words = text.words
    owners = names.owners(words.size)
    is_person = np.append(names.codes, 0)[owners] == person
    is_spare = (owners == ABSENT) & np.isin(words.shapes, (CAPITALISED, MIXED, INITIAL))
    is_spare &= (
        ~text.is_plain
        & ~text.is_title
        & (~text.is_ordinary | (words.shapes == INITIAL) | words.at_nickname)
    )
    is_part = is_person | is_spare
    follows_initial = np.roll(words.shapes, 1) == INITIAL
    touches = (words.before <= HYPHEN) | (np.isin(words.before, (DOT, STOP)) & follows_initial)
    touches |= words.at_nickname
    is_inside = (owners == np.roll(owners, 1)) & is_person
    goes_on = is_part & np.roll(is_part, 1) & (touches | is_inside) & ~words.firsts
    runs = WordSpans.from_tags((is_part * (1 + goes_on)).astype(np.uint8))
    people = offsets_of(is_person)
    after_title = np.roll(text.is_title, 1)[runs.firsts] & text.joined[runs.firsts]
    is_full = (people[runs.ends] > people[runs.firsts]) | (after_title & (person != ABSENT))
    runs = runs.where(is_full & (runs.ends - runs.firsts <= _LONGEST_FULL_NAME))
    return WordSpans.joined(
        runs._replace(codes=np.full(len(runs.codes), person)), names
    ).without_overlaps(words.size)


def _runs_on(names: WordSpans, text: _Text, lexicon: NameLexicon) -> Bools:
    """Whether each name follows another capitalised word, and so may be part of a longer one."""
    words, rules = text.words, lexicon.rules
    touches = words.capitals & np.roll(words.capitals, 1) & (words.before == PLAIN) & ~words.firsts
    previous = names.firsts - 1
    is_other = np.roll(names.codes, 1) == rules.code("MISC")
    is_other &= np.roll(names.ends, 1) == names.firsts
    is_other &= demonyms(words.folded.take(np.maximum(previous, 0)), rules, lexicon.store.alphabet)
    is_excused = (
        is_other
        | text.is_plain[previous]
        | (text.is_title[previous] & (names.codes == rules.code("PER")))
    )
    runs_on: Bools = touches[names.firsts] & ~is_excused
    return runs_on


def _ends_in_stop(data: U8, ends: I64) -> Bools:
    """Headings, list items and sentences that were cut short do not."""
    marks = np.flatnonzero(
        sentences.sentence_rules("").classes & (sentences.STOP | sentences.UNSPACED_STOP)
    )
    found = np.zeros(len(ends), np.bool_)
    # One closing quotation mark or bracket may follow.
    for stops in (ends, ends - 1):
        lasts = data.take(stops - 1, mode="clip")
        for mark in (chr(point).encode() for point in marks.tolist()):
            chosen = np.flatnonzero(lasts == mark[-1])
            places = stops[chosen, None] - np.arange(len(mark), 0, -1)
            found[chosen] |= (data.take(places, mode="clip") == list(mark)).all(axis=1)
    return found
