"""Scores answers against keys, in the manner of TREC's question answering track."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from wikisense.errors import InputError
from wikisense.ml.metrics import f1, precision_recall_f1
from wikisense.qa.english import english, stemmed
from wikisense.qa.evaluation.datasets import KeyedQuestion, plain_words
from wikisense.qa.results import Answer, is_short
from wikisense.results import Result

# How many answers are asked for.
DEPTHS = {"factoid": 5, "list": 20, "definition": 5}
# TREC allows a definition this many characters for each nugget, and weighs recall this much more.
_ALLOWANCE, _BETA = 100, 3

Ask = Callable[[str, int, str | None], list[Answer]]
_Scores = dict[str, float]


@dataclass(frozen=True, slots=True)
class QuestionScores(Result):
    """Means over all the questions of a kind; one without an answer scores 0."""

    kind: str
    count: int
    answered: float
    accuracy: float | None = None  # the first answer is right
    mrr: float | None = None
    precision: float | None = None
    recall: float | None = None
    f: float | None = None  # of a factoid's words, a list's items, or a definition's nuggets
    confidence: float | None = None  # of the first answer: it should be near the accuracy


def evaluate_questions(
    ask: Ask, keys: Sequence[KeyedQuestion], documents: Mapping[str, str] | None = None
) -> list[QuestionScores]:
    """A row for each kind but yes/no. With `documents`, each question gets its own text."""
    keys = [key for key in keys if key.kind in DEPTHS]
    texts = [_text_of(key, documents) for key in keys]
    scores: dict[str, list[_Scores]] = {}
    for key, text in zip(keys, texts, strict=True):
        answers = ask(key.question, DEPTHS[key.kind], text)
        own = _SCORERS[key.kind](key, answers) | {"answered": float(bool(answers))}
        scores.setdefault(key.kind, []).append(own)
    return [QuestionScores(kind, len(rows), **_means(rows)) for kind, rows in scores.items()]


def _text_of(key: KeyedQuestion, documents: Mapping[str, str] | None) -> str | None:
    if key.context or documents is None:
        return key.context
    if key.document is None or key.document not in documents:
        cause = (
            f"no document has the id {key.document!r}" if key.document else "it has no article_id"
        )
        raise InputError(f"{key.source}, line {key.line}: {cause}.")
    return documents[key.document]


def _means(rows: list[_Scores]) -> _Scores:
    names = {name for row in rows for name in row}
    return {name: fmean(row[name] for row in rows if name in row) for name in names}


def _factoid(key: KeyedQuestion, answers: list[Answer]) -> _Scores:
    """A long answer is wrong whatever it holds, or a whole sentence could match a pattern."""
    texts = [answer.text if is_short(answer.text) else "" for answer in answers]
    ranks = (n for n, text in enumerate(texts, 1) if text and key.matched(text) is not None)
    rank = next(ranks, 0)
    scores = {
        "accuracy": float(rank == 1),
        "mrr": 1 / rank if rank else 0.0,
        "confidence": answers[0].confidence if answers else 0.0,
    }
    if key.answers:
        scores["f"] = max(_word_f1(texts[0] if texts else "", wanted) for wanted in key.answers)
    return scores


def _word_f1(given: str, wanted: str) -> float:
    a, b = Counter(plain_words(given)), Counter(plain_words(wanted))
    return precision_recall_f1(b.total(), a.total(), (a & b).total())[2]


def _list(key: KeyedQuestion, answers: list[Answer]) -> _Scores:
    """Each of the key's items counts once."""
    matches = [key.matched(answer.text) if is_short(answer.text) else None for answer in answers]
    right = len(set(matches) - {None})
    precision, recall = right / max(len(answers), 1), right / len(key.patterns or key.answers)
    confidence = answers[0].confidence if answers else 0.0
    first = float(bool(matches) and matches[0] is not None)
    scores = {"precision": precision, "recall": recall, "f": f1(precision, recall)}
    return scores | {"accuracy": first, "confidence": confidence}


def _definition(key: KeyedQuestion, answers: list[Answer]) -> _Scores:
    """A nugget is found by the share of its words that any one answer has."""
    given = [_stems([answer.text]) for answer in answers]
    known = _stems([key.question])
    nuggets = [_stems([nugget]) - known or _stems([nugget]) for nugget in key.answers]
    found = [max((len(n & own) / max(len(n), 1) for own in given), default=0.0) for n in nuggets]
    recall = fmean([f for f, vital in zip(found, key.vital, strict=True) if vital] or [0.0])
    length = sum(len("".join(answer.text.split())) for answer in answers)
    precision = min(_ALLOWANCE * sum(found) / length, 1.0) if length else 0.0
    return {"precision": precision, "recall": recall, "f": _f_beta(precision, recall)}


def _stems(texts: Iterable[str]) -> set[str]:
    words = {word for text in texts for word in plain_words(text)}
    return set(stemmed(words - english().stop_words))


def _f_beta(precision: float, recall: float) -> float:
    return (1 + _BETA**2) * precision * recall / (_BETA**2 * precision + recall or 1)


_SCORERS = {"factoid": _factoid, "list": _list, "definition": _definition}
