"""Runs every feature once, which loads its kernels and shows whether this wiki supports it."""

import contextlib
import json
import logging
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import numpy as np

from wikisense.errors import InputError, MissingExtraError, UnsupportedError, WikisenseError
from wikisense.linking import methods as linking
from wikisense.qa.neural import Neural
from wikisense.relatedness import methods as relatedness
from wikisense.search import methods as search
from wikisense.server.drop_ins import DROP_INS
from wikisense.server.features import FEATURES, Feature
from wikisense.server.messages import Job
from wikisense.server.served import Served
from wikisense.store.generation import Store
from wikisense.store.page import read_page

_ARTICLES_SEEN, _TITLES, _CHARACTERS = 1000, 50, 1500
_METHODS = {
    "explain": relatedness.METHODS,
    "relatedness": relatedness.METHODS,
    "link": linking.METHODS,
    "enrich": linking.ENRICH_METHODS,
    "search": search.METHODS,
}

_log = logging.getLogger(__name__)


def warm(served: Served) -> dict[str, str | None]:
    """For each feature, None, or the reason why it cannot work with its defaults."""
    values = _sample_values(served.wiki.store)
    reasons: dict[str, str | None] = {}
    if neural := served.options.neural:
        _load_models(neural if isinstance(neural, Neural) else Neural(), values)
    for feature in FEATURES:
        if (single := feature.name.removesuffix("_many")) in reasons:
            reasons[feature.name] = reasons[single]
            continue
        required = (key for key, field in feature.body.model_fields.items() if field.is_required())
        body = {key: values[key] for key in required}
        reasons[feature.name] = _reason_against(feature, served, body)
        for variant in _variants(feature, served, values):
            with contextlib.suppress(Exception):  # A request would meet it too, and be told.
                _call(feature, served, body | variant)
    query = urlencode({"text": values["text"]}).encode()
    for route in DROP_INS:
        with contextlib.suppress(Exception):
            route.answer(served, Job(route.name, b"", query=query))
    return reasons


def _reason_against(feature: Feature, served: Served, body: dict[str, Any]) -> str | None:
    """A start-up option that cannot work is an error, and not a reason."""
    options = served.options
    has_option = {
        "link": options.aliases,
        "ask": options.neural,
        "corefer": options.wordnet or options.coreference_model,
    }
    try:
        # A list of every concept is long, and takes no kernel that `concepts` does not.
        if feature.name == "concept_titles":
            served.wiki.store.part("esa")
        else:
            _call(feature, served, body)
    except (UnsupportedError, InputError) as error:
        if has_option.get(feature.name):
            raise
        # Any other error is about the sample, not about the feature.
        return str(error) if isinstance(error, UnsupportedError | MissingExtraError) else None
    except WikisenseError:
        raise
    except Exception:
        _log.exception("The feature %s failed at start-up", feature.name)
        return "It failed at start-up. The server's log has the cause."
    return None


def _load_models(models: Neural, values: dict[str, Any]) -> None:
    """Now, since they may have to be downloaded, and not every question reaches them."""
    from wikisense.qa import neural_models

    neural_models.rerank(models.reranker, values["question"], values["texts"])
    neural_models.read(models.reader, values["question"], values["text"])


def _call(feature: Feature, served: Served, body: dict[str, Any]) -> None:
    feature.answer(served, Job(feature.name, json.dumps(body).encode()))


def _variants(feature: Feature, served: Served, values: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The choices that reach other kernels than the defaults do."""
    yield from ({"method": method} for method in _METHODS.get(feature.name, ())[1:])
    if feature.name == "search":
        # This opens them, and one that cannot be opened stops the start.
        for name in served.indexes:
            yield from ({"index": name, choice: True} for choice in ("explain", "bridge"))
    if feature.name == "lookup":
        yield {"name_or_qid": values["title"] + "xq"}
    if feature.name == "relatedness":
        yield {"a": values["text"], "b": values["text"][::2]}
    if "other" in feature.body.model_fields:
        yield {"other": True}


def _sample_values(store: Store) -> dict[str, Any]:
    """From articles that are longer than most, yet not the longest."""
    by_length = np.argsort(store.pages.articles.text_lengths[:_ARTICLES_SEEN])
    articles = by_length[len(by_length) * 3 // 4 :][:_TITLES].astype(np.int32)
    titles = store.pages.titles.strings.texts_of(articles)
    title, text = titles[0], ", ".join(titles)
    with contextlib.suppress(UnsupportedError):  # A build for linking alone has only titles.
        text = f"{title}. {read_page(store, int(articles[0])).text[:_CHARACTERS]}"
    return {
        **dict.fromkeys(("title", "name_or_qid", "word", "term", "query", "a"), title),
        "b": titles[-1],
        "text": text,
        "texts": [text],
        "spans": [(0, len(title))],
        "question": f"What is {title}?",
    }
