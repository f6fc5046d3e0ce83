"""What speaks for and against each candidate. `data/weights.json` weighs these by name."""

import re

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array, Bools
from wikisense._core.strings import Strings
from wikisense.qa import premises
from wikisense.qa.candidates import NUMERIC, Candidates, Form
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.page_classes import Classes, PageClass
from wikisense.qa.question import Expected, Kind
from wikisense.store.senses import senses_of

Features = dict[str, Array]

_PAGES_READ = 60
_FAR = 1000
_ALSO_TYPED = (
    "on_subject",
    "on_topic_page",
    "asked_first_sentence",
    "in_title",
    "near",
    "has_focus",
    "repeats_question",
)
_UNREAD = PageClass(frozenset(), frozenset(), frozenset(), None)
_LABELS = {Expected.PERSON: "PER", Expected.PLACE: "LOC"}


def describe(reading: Reading, found: Candidates, classes: Classes) -> tuple[Features, Features]:
    """The features that count alike for all questions, and those that depend on the type."""
    sentences = reading.sentence_of[found.firsts]
    general = {name: values[sentences] for name, values in of_sentences(reading).items()}
    near, sides = _nearness(reading, found)
    general |= near | _fit(reading, found)
    typed = sides | _form(reading, found) | _surroundings(reading, found)
    if reading.question.expected not in NUMERIC:
        promise = general["with_title"] + near["near"] + general["passage_score"]
        of_pages, labels = _pages(reading, found, classes, promise + typed["capital"] / 2)
        general, typed = general | of_pages, typed | labels
    typed |= {name: general[name] for name in _ALSO_TYPED if name in general}
    if not english().making.isdisjoint(reading.question.stems):
        general["made_by"] = typed["after_by"] * general["with_previous"]
        general["defined_as_made_by"] = typed["after_by"] * general["asked_first_sentence"]
    if "own_page" in typed:
        general["asked_page"] = typed["own_page"] * general["title_asked"]
    if reading.question.kind == Kind.LIST:
        general |= {f"list_{name}": typed[name] for name in ("listed", "quoted", "capital")}
    return general, typed


def of_sentences(reading: Reading) -> Features:
    weights, question = reading.keywords.weights, reading.question
    is_name = np.array([keyword.is_name for keyword in question.keywords])
    is_verb = question.verbs
    is_focus = np.array([keyword.stem == question.focus for keyword in question.keywords])
    is_content = ~is_focus & ~np.array([keyword.is_light for keyword in question.keywords])
    covers = reading.with_title @ weights
    is_asked = reading.is_asked & ~reading.is_opening
    pairs = set(zip(question.stems, question.stems[1:], strict=False))
    places = np.flatnonzero(is_asked & np.roll(reading.is_asked, 1))
    numbers, stems = reading.numbers.tolist(), reading.stems
    shared = {
        (reading.sentence_of[at], pair)
        for at in places[~(reading.is_stop[places] & reading.is_stop[places - 1])].tolist()
        if (pair := (stems[numbers[at - 1]], stems[numbers[at]])) in pairs
    }
    pair_counts = np.bincount([sentence for sentence, _ in shared], None, len(covers))
    named = np.minimum(reading.in_title.sum(1) / np.maximum(reading.title_lengths, 1), 1)
    # The page of just the thing that is asked about.
    is_subject = (named == 1) & (reading.in_title[:, is_name | ~is_verb & is_content] == 1).all(1)
    is_topic = np.array([source.is_topic for source in reading.sources])[reading.owners]
    has_rank, has_other_rank = premises.ranks(reading)
    return {
        "on_topic_page": is_topic,
        "as_names": reading.as_names,
        "has_other_object": premises.has_other_object(reading),
        "has_role": premises.has_role(reading),
        "has_rank": has_rank,
        "has_other_rank": has_other_rank,
        "on_subject": is_subject,
        "off_subject": ~is_subject & is_subject.any(),
        "in_sentence": reading.in_sentence @ weights,
        "with_title": covers,
        "with_previous": reading.with_previous @ weights,
        "in_passage": reading.in_passage @ weights,
        "in_title": reading.in_title @ weights,
        "all_matched": covers > 0.88,
        "best_matched": covers >= covers.max(),
        "beyond_title": np.maximum(reading.in_sentence - reading.in_title, 0) @ weights,
        "names_missing": ((1 - reading.with_previous) * is_name).max(1),
        "names_not_in_passage": ((reading.in_passage == 0) * is_name).max(1),
        "most_missing": ((reading.in_passage == 0) * weights).max(1) / weights.max(),
        "verb_matched": (reading.in_sentence * is_verb).max(1),
        "verb_missing": ((reading.in_passage == 0) * is_verb).max(1),
        "focus_matched": reading.in_sentence @ is_focus,
        "none_missing": reading.with_previous[:, is_content].min(1, initial=1),
        "in_other_name": _in_other_names(reading, is_name),
        "word_pairs": np.log1p(pair_counts),
        "title_asked": named,
        "title_all_asked": named == 1,
        "passage_score": reading.passage_scores,
        "passage_rank": np.log1p(reading.owners),
        "first_sentence": reading.is_lead,
        "asked_first_sentence": reading.is_lead * named,
        "sentence_length": np.log1p(np.diff(reading.tokens.bounds)),
    }


def _in_other_names(reading: Reading, is_name: Bools) -> Bools:
    """Whether a name of the question goes on otherwise: "Victoria Falls" is not "Victoria"."""
    is_followed = np.roll(reading.starts, -1) - reading.ends == 1
    is_followed &= np.roll(reading.is_capital & ~reading.is_asked & ~reading.is_opening, -1)
    return reading.anywhere((reading.matches[:, is_name] > 0).any(1) & is_followed)


def _nearness(reading: Reading, found: Candidates) -> tuple[Features, Features]:
    """How far each keyword is, in words, on each side within the sentence."""
    question, weights = reading.question, reading.keywords.weights
    places = (np.arange(len(reading.starts)) + _FAR * reading.sentence_of.astype(np.int64))[:, None]
    is_match = reading.matches > 0
    last = np.maximum.accumulate(np.where(is_match, places, -_FAR))
    following = np.minimum.accumulate(np.where(is_match, places, places[-1] + _FAR)[::-1])[::-1]
    last = np.vstack([np.full_like(last[:1], -_FAR), last])
    following = np.vstack([following, places[-1] + np.full_like(last[:1], _FAR)])
    left = places[found.firsts] - last[found.firsts]
    right = following[found.stops] - places[found.stops - 1]
    nearest = np.minimum(left, right)
    is_focus = np.array([keyword.stem == question.focus for keyword in question.keywords])
    is_verb = question.verbs

    def closeness(distances: Array, scale: float) -> F64:
        decayed: F64 = np.exp((1 - distances) / scale)
        return decayed

    general = {
        "near": closeness(nearest, 8) @ weights,
        "very_near": closeness(nearest, 2) @ weights,
        "near_any": closeness(nearest, 3).max(1),
        "near_rarest": closeness(nearest, 5)[:, weights.argmax()],
    }
    typed = {
        "keywords_before": closeness(left, 5) @ weights,
        "keywords_after": closeness(right, 5) @ weights,
        "after_verb": (closeness(left, 3) * is_verb).max(1),
        "before_verb": (closeness(right, 3) * is_verb).max(1),
        "after_focus": (closeness(left, 3) * is_focus).max(1),
        "before_focus": (closeness(right, 3) * is_focus).max(1),
        "just_before_focus": ((right == 1) * is_focus).max(1),
    }
    return general, typed


def _fit(reading: Reading, found: Candidates) -> Features:
    """How the candidate's own words stand to the question."""
    question, lengths = reading.question, found.stops - found.firsts
    is_focus = reading.stems_among({question.focus})
    keys = [text.lower() for text in found.texts]
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    owners = reading.articles[reading.sentence_of[found.firsts]]
    sources = np.bincount(np.unique(np.stack([groups, owners]), axis=1)[0])
    repeated = found.sums(reading.is_asked & ~reading.is_stop & ~is_focus)
    features = {
        "has_focus": found.sums(is_focus) > 0,
        "repeats_question": repeated > 0,
        "share_repeated": repeated / lengths,
        "mentions": np.log(counts)[groups],
        "pages_mentioning": np.log(sources)[groups],
        "owns_role": premises.owns_role(reading, found),
        "spells_out": _spells_out(reading, found),
    }
    if question.expected == Expected.DATE:
        features |= _life_dates(reading, found)
    return features


def _spells_out(reading: Reading, found: Candidates) -> Array:
    """Whether its initials are a word of a question that asks what that stands for."""
    words = reading.question.words
    if not {"stand", "stands", "short", "abbreviation", "acronym", "mean"}.intersection(words):
        return np.zeros(len(found.texts))
    initials = np.where(reading.is_stop, "", [reading.words[n][0] for n in reading.numbers])
    spelt = ("".join(initials[a:b]) for a, b in zip(found.firsts, found.stops, strict=True))
    return np.array([len(letters) > 1 and letters in words for letters in spelt])


def _life_dates(reading: Reading, found: Candidates) -> Features:
    """A biography opens with "(birth - death)", and uses neither word."""
    sentences = reading.sentence_of[found.firsts]
    in_lead = (
        reading.is_lead[sentences] & _in_brackets(reading, found) & (found.forms != Form.YEARS)
    )
    before = (reading.text[max(at - 80, 0) : at].rpartition("(")[2] for at in found.starts)
    is_second = np.array([bool(re.search(r"\d.*[-–—]|died", text)) for text in before])
    stems, related = set(reading.question.stems), english().related
    of_birth, of_death = (
        bool(stems & related["born"]),
        bool(stems & related["death"] or "die" in stems),
    )
    is_subject = reading.in_title[sentences] @ reading.keywords.weights
    return {
        "life_date": in_lead * is_subject * np.where(is_second, of_death, of_birth),
        "other_life_date": in_lead & np.where(is_second, of_birth, of_death),
    }


def _in_brackets(reading: Reading, found: Candidates) -> Bools:
    characters, places = reading.characters, np.arange(len(reading.characters))
    opened = np.maximum.accumulate(places * (characters == ord("(")))
    closed = np.maximum.accumulate(places * np.isin(characters, list(b")\n")))
    inside: Bools = (opened > closed)[found.starts]
    return inside


def _form(reading: Reading, found: Candidates) -> Features:
    lengths, lasts = found.stops - found.firsts, found.stops - 1
    features: Features = {str(form.name).lower(): found.forms & int(form) > 0 for form in Form}
    is_capital = reading.is_capital & ~reading.is_stop
    runs_on = is_capital & np.roll(is_capital, 1) & (reading.starts - np.roll(reading.ends, 1) == 1)
    runs_on &= ~reading.is_opening
    is_verbal = reading.among({w for w in reading.words if re.search("(?:ed|ly|ing)$", w)})
    is_verbal |= reading.among(english().light_words | english().numbers)
    return features | {
        "capital": is_capital[found.firsts] & is_capital[lasts],
        "part_of_name": runs_on[found.firsts] | np.append(runs_on, False)[found.stops],
        "part_of_title": _is_within(found, found.forms & int(Form.TITLE | Form.QUOTED) > 0),
        "one_word": lengths == 1,
        "many_words": lengths > 3,
        "has_and": found.sums(reading.among({"and", "in", "on", "for"})) > 0,
        "rarity": found.sums(reading.idf) / lengths / reading.idf.max(),
        "verbal": found.sums(is_verbal & ~(is_capital & ~reading.is_opening)) > 0,
        "is_one": reading.among({"one", "1"})[found.firsts] & (lengths == 1),
    }


def _is_within(found: Candidates, is_outer: Bools) -> Bools:
    firsts, stops = found.firsts[:, None], found.stops[:, None]
    starts, ends = found.firsts[is_outer], found.stops[is_outer]
    is_inside = (starts <= firsts) & (stops <= ends) & (ends - starts > stops - firsts)
    return np.asarray(is_inside.any(1))


def _surroundings(reading: Reading, found: Candidates) -> Features:
    lists, firsts = english(), found.firsts
    is_inner = ~reading.is_opening[firsts]
    # "in the Alps" is as much after "in" as "in Peru".
    articles = reading.among(lists.cues["after_article"])
    before = firsts - 1 - (articles[firsts - 1] & is_inner)
    features: Features = {
        name: reading.among(words).take(before, mode="wrap") & is_inner
        for name, words in lists.cues.items()
    }
    after = np.minimum(found.stops, len(reading.starts) - 1)
    is_closed = ~reading.is_character(found.ends, " -")
    is_and = reading.among({"and", "or"})
    follows_comma = reading.is_character(reading.ends[firsts - 1], ',"') & is_inner
    leads_on = reading.is_character(found.ends, ',"') | is_and[after]
    return features | {
        "after_article": articles[firsts - 1] & is_inner,
        "opens_sentence": ~is_inner | reading.is_opening.take(before + 1, mode="wrap"),
        "before_be": reading.among(lists.cues["after_be"])[after] & ~is_closed,
        "before_word": ~is_closed & ~reading.is_stop[after],
        "before_punctuation": is_closed,
        "in_brackets": _in_brackets(reading, found),
        "listed": (follows_comma & leads_on) | is_and[firsts - 1] | is_and[after],
    }


def _pages(
    reading: Reading, found: Candidates, classes: Classes, promise: Array
) -> tuple[Features, Features]:
    """What the candidate's own page says. Only the most promising pages are read."""
    library, question, lists = reading.library, reading.question, english()
    pages = _pages_named(reading, found)
    ordered = pages[np.argsort(-promise, stable=True)]
    chosen = list(dict.fromkeys(ordered[ordered != ABSENT].tolist()))[:_PAGES_READ]
    read = {page: classes.of(page) for page in chosen}
    of_each = [read.get(page, _UNREAD) for page in pages.tolist()]
    wanted = question.nouns
    label = _LABELS.get(question.expected) or lists.labels.get(question.focus, "")
    labels = np.array([page.label or "" for page in of_each])
    mentions = np.array([library.mentioning(pages, k.word) for k in question.keywords])
    weights = reading.keywords.weights
    said = {
        page: sum(w for k, w in zip(question.keywords, weights, strict=True) if k.stem in own.said)
        for page, own in read.items()
    }
    is_member = np.array([not wanted.isdisjoint(page.nouns) for page in of_each])
    is_nationality = np.array([lists.is_nationality(text) for text in found.texts])
    if {"nationality", "language", "religion"}.intersection(question.words):
        is_member |= is_nationality
    is_own = pages == reading.articles[reading.sentence_of[found.firsts]]
    general = {
        "in_class": is_member,
        "defined_as_class": np.array([not wanted.isdisjoint(page.heads) for page in of_each]),
        "class_in_first_sentence": np.array([question.focus in page.said for page in of_each]),
        "of_other_class": np.isin(pages, chosen) & ~is_member & bool(question.focus),
        "asked_type": (labels == label) & bool(label),
        "other_type": (labels != label) & (labels != "") & bool(label),
        "page_has_keywords": weights @ mentions,
        "page_has_all": weights @ mentions > 0.88,
        "page_opens_with_keywords": np.array([said.get(page, 0) for page in pages.tolist()]),
    }
    typed = {
        "has_page": pages != ABSENT,
        "own_page": is_own & (pages != ABSENT),
        "is_person": labels == "PER",
        "is_place": labels == "LOC",
        "is_nationality": is_nationality & ~is_member,
    }
    if question.kind == Kind.LIST:
        general["list_in_class"] = is_member
    return general, typed


def _pages_named(reading: Reading, found: Candidates) -> Array:
    """Each candidate's likeliest page. On a page, part of its title means that page."""
    senses = senses_of(reading.library.store, Strings.from_texts(found.texts))
    pages = np.full(len(found.texts), ABSENT)
    pages[senses.lengths > 0] = senses.ids[senses.offsets[:-1][senses.lengths > 0]]
    for at, owner in enumerate(reading.owners[reading.sentence_of[found.firsts]].tolist()):
        source, text = reading.sources[owner], found.texts[at]
        if source.title and text[0].isupper():
            name = source.title.partition(" (")[0]
            if name == text or name.endswith(" " + text):
                pages[at] = source.article
    return pages
