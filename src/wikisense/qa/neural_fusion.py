"""Joins what the pretrained models find to the answers that were found without them.

The reranker judges a shortlist of sentences, and the reader marks answers in the best few.
"""

import math
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np

from wikisense._core.arrays import Array
from wikisense.ml.groups import sigmoid
from wikisense.qa import neural_models
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.factoids.abstention import STRUCK
from wikisense.qa.factoids.ranking import Hypothesis
from wikisense.qa.model import AnswerModel
from wikisense.qa.neural import Neural
from wikisense.qa.neural_models import ReaderSpan
from wikisense.qa.question import NUMERIC
from wikisense.qa.results import Proposal, answer_key, is_nested, is_short

if TYPE_CHECKING:
    from wikisense.store.encoding import WikiEncoder

# More answers are weighed than without the models, since these may raise an unlikely one.
HYPOTHESES = 20
_FAVOURED, _RERANKED, _READ = 7, 16, 5
# An encoder chooses so many more sentences for the shortlist, by meaning, out of so many.
_BY_MEANING, _ENCODED = 4, 64
_SENTENCE_CHARACTERS = 320
# A span that runs on like this joins the ends of two clauses: "drew it, and Per Dahl".
_NEXT_CLAUSE = re.compile(r"^[^,]*, (?:and|but|while) ")
# The logit of an answer that only the reader found.
_LEAST_LOGIT = -6.0
# Brings the models' logits to about the range of the other features.
_LOGIT_SCALE = 4.0
_PREMISE_SIGNS = ("relevance", "is_read", "read_margin", "read_and_sure", "struck")


def proposals(
    context: QuestionContext,
    found: list[Hypothesis],
    logits: Array,
    models: Neural,
    encoder: "WikiEncoder | None",
) -> list[Proposal]:
    """The answers so far and the reader's own, each with the evidence of all three models."""
    if encoder:
        # A longer context starts with the same sentences, so their numbers hold.
        context = QuestionContext(context.knowledge, context.keywords, context.passages, _ENCODED)
    chosen = shortlist(context, found, encoder)
    texts = [_with_title(context, at) for at in chosen]
    scores = neural_models.rerank(models.reranker, context.question.text, texts) / _LOGIT_SCALE
    relevance = dict(zip(chosen, scores.tolist(), strict=True))
    answers = [
        Hypothesis(
            own.text,
            own.sentences[:],
            {
                "logit": max(logit, _LEAST_LOGIT),
                "share": own.features["share"],
                "struck": float(logit == STRUCK),
            },
        )
        for own, logit in zip(found, logits.tolist(), strict=True)
    ]
    best = sorted(chosen, key=lambda at: -relevance[at])[:_READ]
    for text, sentence, span in _read(context, best, models):
        _add_span(context, answers, text, sentence, span)
    fused = []
    for text, sentences, features in answers:
        known = [at for at in sentences if at in relevance and text in _with_title(context, at)]
        sentence = max(known, key=relevance.__getitem__, default=sentences[0])
        own = relevance.get(sentence, scores.min())
        features["relevance"], features["less_relevant"] = own, scores.max() - own
        features["relevant_mentions"] = math.log1p(
            sum(relevance.get(n, 0) > 0 for n in {*sentences})
        )
        features["passed_over"] = float(sentence in best and "is_read" not in features)
        fused.append(Proposal(context.answer(text, sentence, 0), features))
    return fused


def premise_features(model: AnswerModel, fused: list[Proposal], premise: float) -> dict[str, float]:
    """The signs that the question has an answer: `premise` is the logit without the models."""
    logits = [model.logit("neural_confidence", features) for _, features in fused]
    best = fused[int(np.argmax(logits))].features
    return {name: best.get(name, 0.0) for name in _PREMISE_SIGNS} | {
        "confidence": max(logits),
        "premise": max(premise, _LEAST_LOGIT),
    }


def shortlist(
    context: QuestionContext, found: list[Hypothesis], encoder: "WikiEncoder | None"
) -> list[int]:
    """The sentences of the likeliest answers, those that match best, and the encoder's choice."""
    favoured = [own.sentences[0] for own in found[:_FAVOURED]]
    favoured += [at for own in found[:1] for at in own.sentences[1:2]]
    ranked = list(dict.fromkeys([*favoured, *range(len(context.sentences))]))
    chosen, others = ranked[:_RERANKED], ranked[_RERANKED:]
    if encoder and others:
        (asked,) = encoder.encode([context.question.text], "query")
        cosines = encoder.encode([_with_title(context, at) for at in others], "document") @ asked
        chosen += [others[at] for at in np.argsort(-cosines, stable=True)[:_BY_MEANING].tolist()]
    return chosen


def _with_title(context: QuestionContext, sentence: int) -> str:
    """A sentence after its page's title, which tells what "it" or "she" is."""
    title = context.passages[context.owners[sentence]].title
    text: str = context.sentences[sentence][:_SENTENCE_CHARACTERS]
    return f"{title}: {text}" if title else text


def _read(
    context: QuestionContext, sentences: list[int], models: Neural
) -> Iterator[tuple[str, int, ReaderSpan]]:
    """The reader's spans with their sentences. Read as one text, the sentences compete."""
    texts = [_with_title(context, at) + " " for at in sentences]
    ends, whole = list(accumulate(map(len, texts))), "".join(texts)
    for span in neural_models.read(models.reader, context.question.text, whole):
        first, last = np.searchsorted(ends, [span.start, span.end - 1], "right")
        text = whole[span.start : span.end].strip(' ".,:')
        if first == last and not _NEXT_CLAUSE.search(text):
            yield text, sentences[first], span


def _add_span(
    context: QuestionContext, answers: list[Hypothesis], text: str, sentence: int, span: ReaderSpan
) -> None:
    """Credit the answer that a span agrees with, or add it as a new one."""
    key, question = answer_key(text), context.question
    if set(context.knowledge.content_of(text)) <= set(question.stems):
        return
    keys = [answer_key(answer.text) for answer in answers]
    nested = (at for at, other in enumerate(keys) if is_nested(key, other))
    at = keys.index(key) if key in keys else next(nested, len(answers))
    if at == len(answers):
        if not is_short(text):
            return
        has_number = any(map(str.isdecimal, key)) or not english().numbers.isdisjoint(key.split())
        features = {"logit": _LEAST_LOGIT, "only_read": 1.0}
        features["lacks_number"] = float(question.answer_type in NUMERIC and not has_number)
        answers.append(Hypothesis(text, [sentence], features))
    elif len(key) > len(keys[at]) and is_short(text) and "read_share" not in answers[at].features:
        # The reader finds an answer's edges better than the patterns do.
        answers[at] = Hypothesis(text, [sentence], answers[at].features)
    features = answers[at].features
    features["read_share"] = share = features.get("read_share", 0.0) + span.share
    features.setdefault("read_margin", float(np.tanh(span.margin / _LOGIT_SCALE / 2)))
    features["read_and_sure"] = share * float(sigmoid(np.array(4 * features["read_margin"])))
    features["is_read"] = 1.0
    features["read_share_root"] = math.sqrt(share)
    features["read_and_likely"] = share * float(sigmoid(np.array(features["logit"])))
    answers[at].sentences.append(sentence)
