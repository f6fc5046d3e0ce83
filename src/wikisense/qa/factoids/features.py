"""What speaks for and against each candidate. The model weighs these features by name.

To add one, put its array under a new name in one of the dicts below, and refit the model.
"""

import re
import string

import numpy as np

from wikisense._core.arrays import ABSENT, F64, Array, Bools, offsets_of
from wikisense.linking.name_variants import acronyms
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import NUMERIC, CandidateSpans, SpanForm, is_of_other_extent
from wikisense.qa.factoids.premises import owns_role, premise_features
from wikisense.qa.factoids.wording_features import wording_features
from wikisense.qa.page_classes import UNKNOWN_CLASS, PageClasses
from wikisense.qa.question import AnswerType
from wikisense.qa.wordings import VALUE_TYPE
from wikisense.text.lang.en import ARTICLES, PREPOSITIONS, QUESTION_WORDS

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
    "topic_is_subject",
    "after_last_word",
    "before_first_word",
    "like_focus",
    "joined_to_focus",
    "joined_to_verb",
    "other_type",
)
_LABELS = {AnswerType.PERSON: "PER", AnswerType.PLACE: "LOC"}


def describe(
    context: QuestionContext, found: CandidateSpans, classes: PageClasses
) -> tuple[Features, Features]:
    """The features that count alike for all questions, and those that depend on the type."""
    sentences = context.sentence_of[found.firsts]
    general = {
        name: values[sentences]
        for name, values in (_of_sentences(context) | premise_features(context)).items()
    }
    near, sides = _nearness(context, found)
    general |= near | _fit(context, found) | wording_features(context, found)
    typed = sides | _form(context, found) | _surroundings(context, found)
    if context.question.answer_type not in NUMERIC:
        promise = general["with_title"] + near["near"] + general["passage_score"]
        of_pages, labels = _pages(context, found, classes, promise + typed["capital"] / 2)
        general, typed = general | of_pages, typed | labels
    typed |= {name: general[name] for name in _ALSO_TYPED if name in general}
    if not english().making.isdisjoint(context.question.stems):
        general["made_by"] = typed["after_by"] * general["with_previous"]
        general["defined_as_made_by"] = typed["after_by"] * general["asked_first_sentence"]
    if "own_page" in typed:
        general["asked_page"] = typed["own_page"] * general["title_asked"]
    return general, typed


def _of_sentences(context: QuestionContext) -> Features:
    weights, question = context.keywords.weights, context.question
    is_name, is_verb, is_focus = question.is_name, question.verbs, question.is_focus
    is_content = ~is_focus & ~np.array([keyword.is_light for keyword in question.keywords])
    covers = context.with_title @ weights
    is_asked = context.is_asked & ~context.is_opening
    pairs = set(zip(question.stems, question.stems[1:], strict=False))
    places = np.flatnonzero(is_asked & np.roll(context.is_asked, 1))
    numbers, stems = context.numbers.tolist(), context.stems
    shared = {
        (context.sentence_of[at], pair)
        for at in places[~(context.is_stop[places] & context.is_stop[places - 1])].tolist()
        if (pair := (stems[numbers[at - 1]], stems[numbers[at]])) in pairs
    }
    pair_counts = np.bincount([sentence for sentence, _ in shared], None, len(covers))
    named = np.minimum(context.in_title.sum(1) / np.maximum(context.title_lengths, 1), 1)
    # The page of just the thing that is asked about.
    is_subject = (named == 1) & (context.in_title[:, is_name | ~is_verb & is_content] == 1).all(1)
    is_topic = np.array([passage.is_topic for passage in context.passages])[context.owners]
    similar = np.maximum(context.with_title, _similarities(context) * ~is_name)
    lengths = np.diff(context.tokens.bounds)
    stop_words = np.bincount(context.sentence_of, context.is_stop, len(covers))
    return {
        "on_topic_page": is_topic,
        "as_names": context.as_names,
        "similar_words": (similar - context.with_title) @ weights,
        "least_similar": similar[:, question.is_relation].min(1, initial=1),
        "is_prose": stop_words > lengths / 5,
        "in_past_tense": ~context.anywhere(context.among({"is", "are", "has", "since", "current"}))
        & question.asks_holder,
        "is_negated": context.anywhere(context.among({"not", "no", "never", "t"})),
        "on_subject": is_subject,
        "off_subject": ~is_subject & is_subject.any(),
        "in_sentence": context.in_sentence @ weights,
        "with_title": covers,
        "with_previous": context.with_previous @ weights,
        "in_passage": context.in_passage @ weights,
        "in_title": context.in_title @ weights,
        "all_matched": covers > 0.88,
        "best_matched": covers >= covers.max(),
        "beyond_title": np.maximum(context.in_sentence - context.in_title, 0) @ weights,
        "names_missing": ((1 - context.with_previous) * is_name).max(1),
        "names_not_in_passage": ((context.in_passage == 0) * is_name).max(1),
        "most_missing": ((context.in_passage == 0) * weights).max(1) / weights.max(),
        "verb_matched": (context.in_sentence * is_verb).max(1),
        "verb_missing": ((context.in_passage == 0) * is_verb).max(1),
        "focus_matched": context.in_sentence @ is_focus,
        "none_missing": context.with_previous[:, is_content].min(1, initial=1),
        "in_other_name": _in_other_names(context, is_name),
        "word_pairs": np.log1p(pair_counts),
        "title_asked": named,
        "title_all_asked": named == 1,
        "passage_score": context.passage_scores,
        "passage_rank": np.log1p(context.owners),
        "first_sentence": context.is_lead,
        "asked_first_sentence": context.is_lead * named,
        "sentence_length": np.log1p(lengths),
    }


def _similarities(context: QuestionContext) -> F64:
    """For each sentence and keyword, the cosine of the keyword with its closest word there."""
    knowledge, content = context.knowledge, np.flatnonzero(~context.is_stop)
    asked = knowledge.word_vectors([keyword.word for keyword in context.question.keywords])
    cosines = knowledge.term_vectors(context.terms) @ asked.T
    best = np.zeros_like(context.in_sentence)
    np.maximum.at(best, context.sentence_of[content], cosines[context.numbers[content]])
    return best


def _in_other_names(context: QuestionContext, is_name: Bools) -> Bools:
    """Whether a name of the question goes on otherwise: "Victoria Falls" is not "Victoria"."""
    is_followed = np.roll(context.starts, -1) - context.ends == 1
    is_followed &= np.roll(context.is_capital & ~context.is_asked & ~context.is_opening, -1)
    return context.anywhere((context.matches[:, is_name] > 0).any(1) & is_followed)


def _nearness(context: QuestionContext, found: CandidateSpans) -> tuple[Features, Features]:
    """How far each keyword is, in words, on each side within the sentence."""
    question, weights = context.question, context.keywords.weights
    places = (np.arange(len(context.starts)) + _FAR * context.sentence_of.astype(np.int64))[:, None]
    is_match = context.matches > 0
    last = np.maximum.accumulate(np.where(is_match, places, -_FAR))
    following = np.minimum.accumulate(np.where(is_match, places, places[-1] + _FAR)[::-1])[::-1]
    last = np.vstack([np.full_like(last[:1], -_FAR), last])
    following = np.vstack([following, places[-1] + np.full_like(last[:1], _FAR)])
    left = places[found.firsts] - last[found.firsts]
    right = following[found.stops] - places[found.stops - 1]
    nearest = np.minimum(left, right)
    is_focus, is_verb = question.is_focus, question.verbs

    def closeness(distances: Array, scale: float) -> F64:
        decayed: F64 = np.exp((1 - distances) / scale)
        return decayed

    near, sentences = closeness(nearest, 8) @ weights, context.sentence_of[found.firsts]
    nearest_in_sentence = np.zeros(len(context.sentences))
    np.maximum.at(nearest_in_sentence, sentences, near)
    general = {
        "near": near,
        "less_near": nearest_in_sentence[sentences] - near,
        "near_all": np.where(nearest < _FAR / 2, closeness(nearest, 10), 1).min(1),
        "near_relation": (closeness(nearest, 4) * question.is_relation).max(1),
        "joined_to_focus": _joined(context, found, left, right, is_focus),
        "joined_to_verb": _joined(context, found, left, right, is_verb),
        "joined_to_relation": _joined(context, found, left, right, question.is_relation),
        "joined_to_name": _joined(context, found, left, right, question.is_name),
        "in_same_clause": _in_same_clause(context, found) @ weights,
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


def _joined(
    context: QuestionContext, found: CandidateSpans, left: Array, right: Array, keywords: Bools
) -> F64:
    """1 if only function words and asked words part a candidate from one of these keywords.

    So it is in "Lima is the capital of Peru". Each other word between them halves it.
    """
    others = offsets_of(~context.is_stop & ~context.matches.any(1))
    firsts, stops = found.firsts[:, None], found.stops[:, None]
    before = others[firsts] - others.take(firsts - left + 1, mode="clip")
    after = others.take(stops + right - 1, mode="clip") - others[stops]
    between = np.minimum(
        np.where(left < _FAR / 2, before, 20), np.where(right < _FAR / 2, after, 20)
    )
    closeness: F64 = (0.5**between * keywords).max(1)
    return closeness


def _in_same_clause(context: QuestionContext, found: CandidateSpans) -> F64:
    """For each candidate, how well each keyword matches between the commas or "and"s around it."""
    is_parted = context.is_character(np.roll(context.ends, 1), ",;:") | context.is_opening
    clauses = np.cumsum(is_parted | context.among({"and", "but", "while"}))
    matches = np.zeros((clauses[-1] + 1, context.matches.shape[1]))
    np.maximum.at(matches, clauses, context.matches)
    own: F64 = np.maximum(matches[clauses[found.firsts]], matches[clauses[found.stops - 1]])
    return own


def _fit(context: QuestionContext, found: CandidateSpans) -> Features:
    """How the candidate's own words stand to the question."""
    question, lengths = context.question, found.stops - found.firsts
    is_focus = context.stems_among({question.focus})
    keys = [text.lower() for text in found.texts]
    _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
    owners = context.articles[context.sentence_of[found.firsts]]
    page_counts = np.bincount(np.unique(np.stack([groups, owners]), axis=1)[0])
    repeated = found.sums(context.is_asked & ~context.is_stop & ~is_focus)
    features = {
        "has_focus": found.sums(is_focus) > 0,
        "repeats_question": repeated > 0,
        "share_repeated": repeated / lengths,
        "mentions": np.log(counts)[groups],
        "pages_mentioning": np.log(page_counts)[groups],
        "owns_role": owns_role(context, found),
        "spells_out": _spells_out(context, found),
    }
    if question.answer_type == AnswerType.DATE:
        features |= _life_dates(context, found)
    elif question.answer_type == AnswerType.MEASURE:
        features["other_extent"] = np.array([is_of_other_extent(context, n) for n in found.ends])
    elif question.is_focus.any():
        knowledge, focus = context.knowledge, question.keywords[question.is_focus.argmax()].word
        cosines = knowledge.term_vectors(context.terms) @ knowledge.word_vectors([focus])[0]
        lasts = found.stops - 1
        features["like_focus"] = cosines[context.numbers[lasts]] * ~context.is_asked[lasts]
    return features | _alignment(context, found)


def _alignment(context: QuestionContext, found: CandidateSpans) -> Features:
    """Whether the candidate stands where the question has its gap.

    After "made from" for "What is it made from?", and before "wrote" for "Who wrote it?".
    """
    question, articles = context.question, context.among(ARTICLES)
    before = found.firsts - 1 - articles[found.firsts - 1]
    after = np.minimum(found.stops, len(articles) - 1)
    skipped = {*QUESTION_WORDS, "many", "much", question.focus}
    following = next((stem for stem in question.stems if stem not in skipped), "")
    ends = {question.stems[-1]} | ({question.stems[0]} & PREPOSITIONS)
    return {
        "after_last_word": context.stems_among(ends).take(before, mode="wrap"),
        "before_first_word": context.stems_among({following})[after],
    }


def _spells_out(context: QuestionContext, found: CandidateSpans) -> Array:
    """Whether its initials are a word of a question that asks what that stands for."""
    words = context.question.words
    if not {"stand", "stands", "short", "abbreviation", "acronym", "mean"}.intersection(words):
        return np.zeros(len(found.texts))
    asked = {(word,) for word in words if word not in english().stop_words}
    return np.array([not asked.isdisjoint(acronyms(text.split())) for text in found.texts])


def _life_dates(context: QuestionContext, found: CandidateSpans) -> Features:
    """A biography opens with "(birth - death)", and uses neither word."""
    sentences = context.sentence_of[found.firsts]
    in_lead = (
        context.is_lead[sentences] & _in_brackets(context, found) & (found.forms != SpanForm.YEARS)
    )
    before = (context.text[max(at - 80, 0) : at].rpartition("(")[2] for at in found.starts)
    is_second = np.array([bool(re.search(r"\d.*-|died", text)) for text in before])
    stems, related = set(context.question.stems), english().related
    of_birth, of_death = (
        bool(stems & related["born"]),
        bool(stems & related["death"] or "die" in stems),
    )
    is_subject = context.in_title[sentences] @ context.keywords.weights
    return {
        "life_date": in_lead * is_subject * np.where(is_second, of_death, of_birth),
        "other_life_date": in_lead & np.where(is_second, of_birth, of_death),
    }


def _in_brackets(context: QuestionContext, found: CandidateSpans) -> Bools:
    characters, places = context.characters, np.arange(len(context.characters))
    opened = np.maximum.accumulate(places * (characters == ord("(")))
    closed = np.maximum.accumulate(places * np.isin(characters, list(b")\n")))
    inside: Bools = (opened > closed)[found.starts]
    return inside


def _form(context: QuestionContext, found: CandidateSpans) -> Features:
    lengths, lasts = found.stops - found.firsts, found.stops - 1
    features: Features = {str(form.name).lower(): found.forms & int(form) > 0 for form in SpanForm}
    is_capital = context.is_capital & ~context.is_stop
    runs_on = is_capital & np.roll(is_capital, 1) & (context.starts - np.roll(context.ends, 1) == 1)
    runs_on &= ~context.is_opening
    is_verbal = context.among({w for w in context.words if re.search("(?:ed|ly|ing)$", w)})
    is_verbal |= context.among(english().light_words | english().numbers)
    return features | {
        "capital": is_capital[found.firsts] & is_capital[lasts],
        "part_of_name": runs_on[found.firsts] | np.append(runs_on, False)[found.stops],
        "numbers_a_name": np.roll(is_capital & ~context.is_opening, 1)[found.firsts]
        & context.is_character(found.starts - 2, string.ascii_letters)
        & context.is_character(found.starts, string.digits),
        "part_of_title": _is_within(found, found.forms & int(SpanForm.TITLE | SpanForm.QUOTED) > 0),
        "one_word": lengths == 1,
        "many_words": lengths > 3,
        "has_month": found.sums(context.among(english().calendar) & context.is_capital) > 0,
        "has_and": found.sums(context.among({"and", "in", "on", "for"})) > 0,
        "rarity": found.sums(context.idf) / lengths / context.idf.max(),
        "verbal": found.sums(is_verbal & ~(is_capital & ~context.is_opening)) > 0,
        "is_one": context.among({"one", "1"})[found.firsts] & (lengths == 1),
    }


def _is_within(found: CandidateSpans, is_outer: Bools) -> Bools:
    firsts, stops = found.firsts[:, None], found.stops[:, None]
    starts, ends = found.firsts[is_outer], found.stops[is_outer]
    is_inside = (starts <= firsts) & (stops <= ends) & (ends - starts > stops - firsts)
    return np.asarray(is_inside.any(1))


def _surroundings(context: QuestionContext, found: CandidateSpans) -> Features:
    lexicon, firsts = english(), found.firsts
    is_inner = ~context.is_opening[firsts]
    # "in the Alps" is as much after "in" as "in Peru".
    articles = context.among(lexicon.cues["after_article"])
    before = firsts - 1 - (articles[firsts - 1] & is_inner)
    features: Features = {
        name: context.among(words).take(before, mode="wrap") & is_inner
        for name, words in lexicon.cues.items()
    }
    after = np.minimum(found.stops, len(context.starts) - 1)
    is_closed = ~context.is_character(found.ends, " -")
    is_and = context.among({"and", "or"})
    follows_comma = context.is_character(context.ends[firsts - 1], ',"') & is_inner
    leads_on = context.is_character(found.ends, ',"') | is_and[after]
    return features | {
        "after_article": articles[firsts - 1] & is_inner,
        "opens_sentence": ~is_inner | context.is_opening.take(before + 1, mode="wrap"),
        "before_be": context.among(lexicon.cues["after_be"])[after] & ~is_closed,
        "before_word": ~is_closed & ~context.is_stop[after],
        "before_punctuation": is_closed,
        "in_brackets": _in_brackets(context, found),
        "listed": (follows_comma & leads_on) | is_and[firsts - 1] | is_and[after],
    }


def _pages(
    context: QuestionContext, found: CandidateSpans, classes: PageClasses, promise: Array
) -> tuple[Features, Features]:
    """What the candidate's own page says. Only the most promising pages are read."""
    knowledge, question, lexicon = context.knowledge, context.question, english()
    pages = _pages_named(context, found)
    ordered = pages[np.argsort(-promise, stable=True)]
    chosen = list(dict.fromkeys(ordered[ordered != ABSENT].tolist()))[:_PAGES_READ]
    read = {page: classes.of(page) for page in chosen}
    of_each = [read.get(page, UNKNOWN_CLASS) for page in pages.tolist()]
    wanted = question.nouns
    label = _LABELS.get(question.answer_type) or lexicon.labels.get(question.focus, "")
    labels = np.array([page.label or "" for page in of_each])
    mentions = np.array([knowledge.mentioning(pages, k.word) for k in question.keywords])
    weights = context.keywords.weights
    said = {
        page: sum(w for k, w in zip(question.keywords, weights, strict=True) if k.stem in own.said)
        for page, own in read.items()
    }
    is_member = np.array([not wanted.isdisjoint(page.nouns) for page in of_each])
    is_nationality = np.array([lexicon.is_nationality(text) for text in found.texts])
    if {"nationality", "language", "religion"}.intersection(question.words):
        is_member |= is_nationality
    if "nationality" in question.words:
        is_member = is_nationality  # Its stem is also that of "nation" and "national".
    is_own = pages == context.articles[context.sentence_of[found.firsts]]
    coverage = dict.fromkeys(pages.tolist(), 0.0)
    for article, covers in zip(
        context.articles.tolist(), context.with_title @ weights, strict=True
    ):
        coverage[article] = max(coverage.get(article, 0.0), covers * (article != ABSENT))
    is_defined_so = np.array([not wanted.isdisjoint(page.heads) for page in of_each])
    is_of_subclass = {page: classes.is_of_subclass(own, wanted) for page, own in read.items()}
    focus = knowledge.word_vectors([k.word for k in question.keywords])[question.is_focus].sum(0)
    likeness = knowledge.word_vectors([own.fine_type for own in read.values()]) @ focus
    cues = context.keywords.cues
    type_odds = {page: cues.get(VALUE_TYPE + own.fine_type, 0.0) for page, own in read.items()}
    type_likeness = dict(zip(read, likeness.tolist(), strict=True))
    general = {
        "in_class": is_member,
        "dead_holder": np.array([page.is_dead for page in of_each]) & question.asks_holder,
        "wording_type": np.array([type_odds.get(page, 0.0) for page in pages.tolist()]),
        "of_subclass": np.array([is_of_subclass.get(page, False) for page in pages.tolist()]),
        "type_like_focus": np.array([type_likeness.get(page, 0.0) for page in pages.tolist()]),
        "defined_otherwise": np.array([bool(page.heads) for page in of_each])
        & ~is_defined_so
        & bool(question.focus),
        "own_page_covers": np.array([coverage[page] for page in pages.tolist()]),
        "defined_as_class": is_defined_so,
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
    return general, typed


def _pages_named(context: QuestionContext, found: CandidateSpans) -> Array:
    """Each candidate's likeliest page. On a page, part of its title means that page."""
    pages = context.knowledge.pages_named(found.texts)
    for at, owner in enumerate(context.owners[context.sentence_of[found.firsts]].tolist()):
        passage, text = context.passages[owner], found.texts[at]
        if passage.article != ABSENT and passage.title and text[0].isupper():
            name = passage.title.partition(" (")[0]
            if name == text or name.endswith(" " + text):
                pages[at] = passage.article
    return pages
