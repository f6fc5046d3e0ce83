"""Joins what the pretrained models find to what the linear model chose."""

import math

import numpy as np

from wikisense.ml.groups import logit
from wikisense.qa import neural_models
from wikisense.qa.candidates import NUMERIC
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.factoids import Choice, answer_key, is_nested
from wikisense.qa.neural import Neural
from wikisense.qa.results import is_short
from wikisense.qa.weights import Weights

_RERANKED, _READ = 12, 3
_CHOICES, _CHOSEN_SENTENCES = 10, 6
_BEFORE_CHARACTERS = 200
_LEAST_SHARE = 1e-3


def reconsider(
    reading: Reading, choices: list[Choice], models: Neural, weights: Weights
) -> list[Choice]:
    """The linear model's best choices and the reader's spans, with the signs of all three."""
    question = reading.question.text
    choices = [choice for choice in choices[:_CHOICES] if reading.is_on_topic[choice.sentence]]
    favoured = [choice.sentence for choice in choices[:_CHOSEN_SENTENCES]]
    sentences = list(dict.fromkeys(favoured + np.flatnonzero(reading.is_on_topic).tolist()))
    if not (sentences := sentences[:_RERANKED]):
        return []
    contexts = {at: _context(reading, at) for at in sentences}
    texts = [contexts[at] + reading.sentences[at] for at in sentences]
    logits = neural_models.rerank(models.reranker, question, texts)
    relevance = dict(zip(sentences, logits.tolist(), strict=True))
    best = float(logits.max())

    found = {answer_key(choice.text): _carried_over(choice, weights) for choice in choices}
    order = np.argsort(-logits, stable=True)[:_READ].tolist()
    for place, worth in zip(order, _softmax(logits[order] / 2), strict=True):
        at, text = sentences[place], texts[place]
        for span in neural_models.read(models.reader, question, text):
            choice = _choice_of(reading, found, text[span.start : span.end], at)
            if choice:
                signs = choice.signs
                signs["read_share"] += worth * span.share
                signs["read_logit"] = max(signs["read_logit"], span.logit)
    for choice in found.values():
        known = [at for at in choice.sentences if at in relevance]
        choice.sentence = max(known, key=relevance.__getitem__, default=choice.sentence)
        own = relevance.get(choice.sentence, float(logits.min()))
        share = choice.signs["read_share"]
        choice.signs |= {
            "constant": 1.0,
            "relevance": own,
            "less_relevant": best - own,
            "log_read_share": math.log(share + _LEAST_SHARE),
        }
    return list(found.values())


def _softmax(logits: np.ndarray) -> list[float]:
    shares: list[float] = np.exp(logits - np.logaddexp.reduce(logits)).tolist()
    return shares


def _context(reading: Reading, sentence: int) -> str:
    """What a sentence needs to be understood: its page's title and the sentence before."""
    title, previous = reading.sources[reading.owners[sentence]].title, reading.previous[sentence]
    parts = [title and f"{title}.", previous if len(previous) <= _BEFORE_CHARACTERS else ""]
    return "".join(f"{part} " for part in parts if part)


def _carried_over(choice: Choice, weights: Weights) -> Choice:
    signs = {
        "linear_logit": max(float(logit(np.array(choice.confidence(weights)))), -5.0),
        "linear_share": choice.share,
        "read_share": 0.0,
        "read_logit": 0.0,
    }
    return Choice(choice.text, choice.sentence, choice.share, set(choice.sentences), signs)


def _choice_of(reading: Reading, found: dict[str, Choice], text: str, at: int) -> Choice | None:
    """The choice that a reader's span agrees with, or a new one; None if it can be no answer."""
    key, lists = answer_key(text), english()
    stems = reading.library.content_of(text)
    if set(stems) <= set(reading.question.stems):
        return None
    home = key if key in found else next((other for other in found if is_nested(key, other)), key)
    if home not in found:
        has_number = any(map(str.isdecimal, key)) or not lists.numbers.isdisjoint(key.split())
        if not is_short(text) or text not in reading.sentences[at]:
            return None
        signs = {
            "linear_logit": -5.0,
            "read_share": 0.0,
            "read_logit": 0.0,
            "only_read": 1.0,
            "lacks_number": float(reading.question.expected in NUMERIC and not has_number),
        }
        found[key] = Choice(text, at, 0.0, set(), signs)
    if found[home].text in reading.sentences[at]:
        found[home].sentences.add(at)
    return found[home]
