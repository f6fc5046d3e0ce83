"""Says what something is: by its page's lead, or else by a sentence that defines it."""

import re

import numpy as np

from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.page_classes import COPULA
from wikisense.qa.question import Kind, Question
from wikisense.qa.question_entities import NAMESAKE, Naming
from wikisense.qa.results import Answer
from wikisense.qa.retrieval import Library
from wikisense.store.senses import senses_of
from wikisense.store.types import types_of
from wikisense.text.sentences import sentences
from wikisense.text.terms import normalised

_LEAD_BYTES = 3000
_LEAST_SHARE = 0.1
# Added to the share of the page that has just the name as its title.
_OWN_TITLE = 1.0
# Set, not fitted. Each later sentence of a lead counts for less than the one before.
_CONFIDENCE, _FADING, _IN_PASSING = 0.95, 0.7, 0.5
_ARTICLE = re.compile(r"(?:an?|the) ", re.I)
_QUOTES = "\"'“”‘’"
_ROLE = re.compile(r"(?i:the) [a-z]|.* of ")


def from_pages(library: Library, naming: Naming, question: Question) -> list[Answer]:
    """The first sentence of each likely sense, and the rest of the likeliest one's lead."""
    answers, senses = [], _senses(library, question)
    if not senses and is_plain_subject(question):
        pages = naming.namesakes(_bare(question.subject))
        senses = [(page, NAMESAKE / rank) for rank, page in enumerate(pages, 1)]
    for rank, (article, share) in enumerate(senses):
        lead = lead_of(library, article)
        for place, sentence in enumerate(lead[:1] if rank else lead):
            worth = _CONFIDENCE * share * _FADING**place
            kind = Kind.DEFINITION
            answers.append(library.answer(sentence, article, sentence, worth, kind, "text"))
    return sorted(answers, key=lambda answer: -answer.confidence)


def _senses(library: Library, question: Question) -> list[tuple[int, float]]:
    store, subject = library.store, question.subject.strip(_QUOTES)
    bare = _bare(subject)
    names = [subject, bare]
    if english().is_plural(bare.lower()) and "are" in question.words[:2] and bare == subject:
        singulars = [bare[:-1], re.sub("es$", "", bare), re.sub("ies$", "y", bare)]
        names = [*singulars, subject] if bare.islower() else [subject, *singulars]
    elif subject.lower().startswith(("a ", "an ")) or not subject[:1].isupper():
        names = [bare, subject]
    names.append(f"the {bare}")
    senses = senses_of(store, normalised(names))
    for at, name in enumerate(names):
        pages, shares = senses.row(at)
        shares = shares + (pages == store.find_title(name)) * _OWN_TITLE
        is_sense = np.array([not library.lists_senses(page) for page in pages.tolist()], np.bool_)
        pages, shares = pages[is_sense], shares[is_sense]
        order = np.argsort(-shares, stable=True)
        pages, shares = pages[order], shares[order] / shares.sum()
        found = [
            (page, share)
            for page, share in zip(pages.tolist(), shares.tolist(), strict=True)
            if page < store.pages.article_count and (share >= _LEAST_SHARE or page == pages[0])
        ]
        if found and found[0][0] == pages[0] and _is_meant(library, question, name, found[0][0]):
            return _people_first(library, found) if question.words[0] == "who" else found
    return []


def _people_first(library: Library, senses: list[tuple[int, float]]) -> list[tuple[int, float]]:
    labels = types_of(library.store, [page for page, _ in senses])
    people = [sense for sense, label in zip(senses, labels, strict=True) if label == "PER"]
    total = sum(share for _, share in people)
    return [(page, share / total) for page, share in people] or senses


def _is_meant(library: Library, question: Question, name: str, article: int) -> bool:
    """ "The capital of Peru" and "the president of Peru" ask which, even if they name a page."""
    if not _ROLE.match(question.subject):
        return True
    if question.words[0] == "who":
        return not english().labels.get(question.focus) or question.subject == name
    is_titled = library.content_of(library.title(article))[:1] == library.content_of(name)[:1]
    is_attribute = question.dimensions or question.focus in english().attributes
    return is_titled and not (is_attribute and " of " in name) and question.kind != Kind.LIST


def lead_of(library: Library, article: int) -> list[str]:
    """The whole sentences before the first heading; or, with none there, those after it."""
    text = library.lead(article, _LEAD_BYTES)
    found: list[str] = []
    for line in text.split("\n"):
        whole = [line[a:b] for a, b in sentences(line)]
        if whole and line.rstrip("\"”)' ")[-1:] not in ".!?:":
            whole.pop()
        if line and found and not whole:
            break
        for sentence in whole:
            # A stop within brackets most often ends an abbreviation.
            is_open = bool(found) and found[-1].count("(") > found[-1].count(")")
            found.append(f"{found.pop()} {sentence}" if is_open and ")" in sentence else sentence)
    # A caption or a stray line may stand above the sentence that names the subject.
    named = set(library.content_of(library.title(article)))
    start = next((n for n, s in enumerate(found[:3]) if named & library.stems_of(s)), 0)
    is_defining = bool(found) and COPULA.search(found[0])
    return found[0 if is_defining else start :] or [line for line in text.split("\n") if line][:1]


def _bare(subject: str) -> str:
    return (subject[len(found[0]) :] if (found := _ARTICLE.match(subject)) else subject).strip(
        _QUOTES
    )


def is_plain_subject(question: Question) -> bool:
    """Whether only a definition could answer: "What is a quasar?", not "What is Peru's flag?"."""
    if not question.subject:
        return False
    if question.words[0] not in ("what", "who") or question.words[1] == "does":
        return True
    words = _bare(question.subject).lower().split()
    lists = english()
    has_clause = any(
        w in lists.stop_words or lists.is_past(w) or "'" in w or "’" in w for w in words
    )
    is_definite = question.subject.lower().startswith("the ") and (
        len(words) > 1 or question.words[0] == "who"
    )
    return not (has_clause or is_definite or len(words) > 3 or question.kind == Kind.LIST)


def from_sentences(reading: Reading) -> list[Answer]:
    """Sentences of the form "X is a ...", "X, a ...", or "... called X"."""
    name = re.escape(_bare(reading.question.subject)) + "(?:e?s)?"
    patterns = [
        rf"^(?:(?:an?|the) |(?:(?-i:[A-Z])\S* ){{1,3}})?\W?{name}\W?(?: \([^()]*\)|, [^,]*,)? "
        r"(?:(?:is|are|was|were) (?:an?|the|one)|means|refers to)\b",
        rf"^(?:an? |the )?{name} (?:is|are)\b",
        rf"\b{name}(?:, | \()(?:an?|the|which is|who was|who is) ",
        rf"\b(?:called|known as) (?:an? |the )?\W?{name}\b(?! \w)",
    ]
    found: dict[str, Answer] = {}
    for rank, pattern in enumerate(re.compile(pattern, re.I) for pattern in patterns):
        for sentence, article in zip(reading.sentences, reading.articles.tolist(), strict=True):
            if sentence not in found and pattern.search(sentence):
                worth = _IN_PASSING * _FADING ** (rank / 2)
                answer = reading.library.answer
                found[sentence] = answer(
                    sentence, article, sentence, worth, Kind.DEFINITION, "text"
                )
    return list(found.values())
