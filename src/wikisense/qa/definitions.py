"""Says what something is: by its page's lead, or else by a sentence that defines it."""

import math
import re

import numpy as np

from wikisense._core.strings import Strings
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.knowledge import Knowledge
from wikisense.qa.page_classes import PageClasses
from wikisense.qa.question import Question, QuestionKind
from wikisense.qa.question_entities import QuestionLinker
from wikisense.qa.results import Proposal
from wikisense.store.fine_types import definition_in, lead_text
from wikisense.store.senses import senses_of
from wikisense.text.lang.en import is_plural, singular
from wikisense.text.sentences import sentences

_LEAD_BYTES = 3000
_LEAST_SHARE = 0.1
# Added to the share of the page that has just the name as its title.
_OWN_TITLE = 1.0
# How many sentences of the likeliest sense are given, where other senses follow.
_SENTENCES_BEFORE_OTHERS = 3
_ARTICLE = re.compile(r"(?:an?|the) ", re.I)
_FAMILY = "famili"  # a stem
_QUOTES = "\"'"
_ROLE = re.compile(r"(?i:the) [a-z]|.* of ")

_Senses = list[tuple[int, float]]  # pages with their shares, the likeliest first


def from_pages(
    knowledge: Knowledge, classes: PageClasses, linker: QuestionLinker, question: Question
) -> list[Proposal]:
    """The lead of the likeliest sense, and the first sentence of each other likely one."""
    senses, namesakes = _senses(knowledge, question), []
    asks_person = question.words[:1] == ["who"] and question.words[1] not in ("are", "were")
    people = _people(classes, senses) if asks_person else []
    if (not senses or (asks_person and not people)) and is_plain_subject(question):
        namesakes = linker.namesakes(_bare(question.subject))
        namesakes = (asks_person and _people(classes, namesakes)) or ([] if senses else namesakes)
    senses = people or namesakes or senses
    senses = senses[:1] + [sense for sense in senses[1:] if sense[1] >= _LEAST_SHARE]
    found = []
    for rank, (article, share) in enumerate(senses):
        count = 1 if rank else _SENTENCES_BEFORE_OTHERS if len(senses) > 1 else None
        features = {
            "log_share": math.log(share),
            "share": share,
            "namesake": float(bool(namesakes)),
        }
        for sentence in lead_of(knowledge, article)[:count]:
            answer = knowledge.answer(
                sentence, article, sentence, 0, QuestionKind.DEFINITION, "text"
            )
            found.append(Proposal(answer, features))
    return found


def _senses(knowledge: Knowledge, question: Question) -> _Senses:
    """The pages that the subject names, as it is written or without its article or plural."""
    store, subject = knowledge.store, question.subject.strip(_QUOTES)
    bare = _bare(subject)
    names = [subject, bare]
    if is_plural(bare.lower()) and "are" in question.words[:2] and bare == subject:
        singulars = [singular(bare), bare[:-1], bare.removesuffix("es")]
        names = [*singulars, subject] if bare.islower() else [subject, *singulars]
    elif subject.lower().startswith(("a ", "an ")) or not subject[:1].isupper():
        names = [bare, subject]
    names.append(f"the {bare}")
    senses = senses_of(store, Strings.from_texts(names))
    for at, name in enumerate(names):
        pages, shares = senses.row(at)
        shares = shares + (pages == store.find_title(name)) * _OWN_TITLE
        is_sense = np.array([not knowledge.lists_senses(page) for page in pages.tolist()], np.bool_)
        pages, shares = pages[is_sense], shares[is_sense]
        order = np.argsort(-shares, stable=True)
        pages, shares = pages[order], shares[order] / shares.sum()
        found = [
            (page, share)
            for page, share in zip(pages.tolist(), shares.tolist(), strict=True)
            if page < store.pages.article_count
        ]
        if found and found[0][0] == pages[0] and _is_meant(knowledge, question, name, found[0][0]):
            return found
    return []


def _people(classes: PageClasses, senses: _Senses) -> _Senses:
    """Those that are one person. "A family of scientists" has that type too."""
    known = ((page, share, classes.of(page)) for page, share in senses)
    people = [
        (n, share) for n, share, own in known if own.label == "PER" and _FAMILY not in own.heads
    ]
    total = sum(share for _, share in people)
    return [(page, share / total) for page, share in people]


def _is_meant(knowledge: Knowledge, question: Question, name: str, article: int) -> bool:
    """Whether a definition is asked for. "The capital of Peru" asks which, page or no page."""
    if not _ROLE.match(question.subject):
        return True
    if question.words[0] == "who":
        return not english().labels.get(question.focus) or question.subject == name
    is_titled = knowledge.content_of(knowledge.title(article))[:1] == knowledge.content_of(name)[:1]
    is_attribute = question.dimensions or question.focus in english().attributes
    return is_titled and not (is_attribute and " of " in name)


def lead_of(knowledge: Knowledge, article: int) -> list[str]:
    """The whole sentences before the first heading; or, with none there, those after it."""
    text = lead_text(knowledge.store, article, _LEAD_BYTES)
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
    named = set(knowledge.content_of(knowledge.title(article)))
    start = next((n for n, s in enumerate(found[:3]) if named & knowledge.stems_of(s)), 0)
    is_defining = bool(found) and definition_in(found[0]).predicate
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
    lexicon = english()
    has_clause = any(w in lexicon.stop_words or lexicon.is_past(w) or "'" in w for w in words)
    is_definite = question.subject.lower().startswith("the ") and (
        len(words) > 1 or question.words[0] == "who"
    )
    return not (has_clause or is_definite or len(words) > 3 or question.kind == QuestionKind.LIST)


def from_sentences(context: QuestionContext) -> list[Proposal]:
    """Sentences of the form "X is a ...", "X, a ...", or "... called X"."""
    subject = _bare(context.question.subject)
    # "Who was Tesla?" does not ask for the tesla.
    is_person = context.question.words[0] == "who" and subject[:1].isupper()
    name = f"(?-i:{re.escape(subject)})" if is_person else re.escape(subject) + "(?:e?s)?"
    patterns = [
        rf"^(?:(?:an?|the) |(?:(?-i:[A-Z])\S* ){{1,3}})?\W?{name}\W?(?: \([^()]*\)|, [^,]*,)? "
        r"(?:(?:is|are|was|were) (?:an?|the|one)|means|refers to)\b",
        rf"^(?:an? |the )?{name} (?:is|are)\b",
        rf"\b{name}(?:, | \()(?:an?|the|which is|who was|who is) ",
        rf"\b(?:called|known as) (?:an? |the )?\W?{name}\b(?! \w)",
    ]
    found: dict[str, Proposal] = {}
    for rank, pattern in enumerate(re.compile(pattern, re.I) for pattern in patterns):
        for at, sentence in enumerate(context.sentences):
            if sentence not in found and pattern.search(sentence):
                answer = context.answer(sentence, at, 0, str(QuestionKind.DEFINITION))
                found[sentence] = Proposal(
                    answer, {"pattern": rank, "rank": math.log1p(len(found))}
                )
    return list(found.values())
