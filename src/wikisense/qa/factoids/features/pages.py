"""Features from the page that a candidate names."""

import numpy as np

from wikisense._core.arrays import ABSENT, Array
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.candidates import CandidateSpans
from wikisense.qa.page_classes import UNKNOWN_CLASS, PageClasses
from wikisense.qa.question import AnswerType
from wikisense.qa.wordings import VALUE_TYPE
from wikisense.text.lang.en import singular

_PAGES_READ = 32
_LABELS = {AnswerType.PERSON: "PER", AnswerType.PLACE: "LOC"}


def page_features(
    context: QuestionContext, found: CandidateSpans, classes: PageClasses, promise: Array
) -> dict[str, Array]:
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
    mentions = knowledge.mentioning(pages, context.keywords.terms)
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
    is_own = pages == context.articles[found.sentences]
    coverage = dict.fromkeys(pages.tolist(), 0.0)
    for article, covers in zip(
        context.articles.tolist(), context.with_title @ weights, strict=True
    ):
        coverage[article] = max(coverage.get(article, 0.0), covers * (article != ABSENT))
    is_defined_so = np.array([not wanted.isdisjoint(page.heads) for page in of_each])
    is_of_subclass = {page: classes.is_of_subclass(own, wanted) for page, own in read.items()}
    focus = context.keywords.vectors[question.is_focus].sum(0)
    likeness = knowledge.word_vectors([own.fine_type for own in read.values()]) @ focus
    cues = context.keywords.cues
    type_odds = {page: cues.get(VALUE_TYPE + own.fine_type, 0.0) for page, own in read.items()}
    type_likeness = dict(zip(read, likeness.tolist(), strict=True))
    lengths = knowledge.store.terms.article_lengths
    is_article = (pages != ABSENT) & (pages < len(lengths))
    return {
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
        "is_topic": np.isin(pages, [p.article for p in context.passages if p.is_topic]),
        "page_was_read": np.isin(pages, chosen),
        "page_length": np.log1p(lengths.take(pages, mode="clip") * is_article) / 5,
        "page_has_names": mentions[question.is_name].all(0) & question.is_name.any(),
        "page_has_rarest": mentions[weights.argmax()],
        "has_page": pages != ABSENT,
        "own_page": is_own & (pages != ABSENT),
        "is_person": labels == "PER",
        "is_place": labels == "LOC",
        "is_nationality": is_nationality & ~is_member,
    }


def _pages_named(context: QuestionContext, found: CandidateSpans) -> Array:
    """Each candidate's likeliest page. On a page, part of its title means that page."""
    pages = context.knowledge.pages_named([singular(t) if t.islower() else t for t in found.texts])
    for at, owner in enumerate(context.owners[found.sentences].tolist()):
        passage, text = context.passages[owner], found.texts[at]
        if passage.article != ABSENT and passage.title and text[0].isupper():
            name = passage.title.partition(" (")[0]
            if name == text or name.endswith(" " + text):
                pages[at] = passage.article
    return pages
