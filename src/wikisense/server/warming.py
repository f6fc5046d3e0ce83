"""Runs every feature once, which loads its kernels and shows whether this wiki supports it."""

import contextlib
import json
import logging
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

import numpy as np

from wikisense.dispatch.endpoints import ENDPOINTS, Endpoint
from wikisense.dispatch.served import Served
from wikisense.dispatch.signatures import alternatives
from wikisense.errors import InputError, MissingExtraError, UnsupportedError, WikisenseError
from wikisense.qa.neural import Neural
from wikisense.server.drop_ins import DROP_INS
from wikisense.server.json_api import answer_json
from wikisense.server.messages import WorkerJob
from wikisense.store.generation import Store
from wikisense.store.page import read_page

_ARTICLES_SEEN, _TITLES, _CHARACTERS = 1000, 50, 1500

_log = logging.getLogger(__name__)


def warm(served: Served) -> dict[str, str | None]:
    """For each route, None, or the reason why it cannot work with its defaults."""
    served.load()
    values = _sample_values(served.wiki.store)
    reasons: dict[str, str | None] = {}
    if neural := served.neural:
        _load_models(neural if isinstance(neural, Neural) else Neural(), values)
    for endpoint in ENDPOINTS:
        if (single := endpoint.name.removesuffix("_many")) in reasons:
            reasons[endpoint.name] = reasons[single]
            continue
        body = _sample_body(endpoint, values)
        reasons[endpoint.name] = _reason_against(endpoint, served, body)
        for variant in _variants(endpoint, served, values):
            with contextlib.suppress(Exception):  # A request would meet it too, and be told.
                _call(endpoint, served, body | variant)
    query = urlencode({"text": values["text"]}).encode()
    for route in DROP_INS:
        with contextlib.suppress(Exception):
            route.answer(served, WorkerJob(route.name, b"", query=query))
    return reasons


def _sample_body(endpoint: Endpoint, values: dict[str, Any]) -> dict[str, Any]:
    """A required parameter of an unknown name gets a title, or a list of titles."""
    body = {}
    for key, field in endpoint.body.model_fields.items():
        if field.is_required():
            takes_text = str in alternatives(field.annotation)
            body[key] = values.get(key, values["title" if takes_text else "titles"])
    return body


def _reason_against(endpoint: Endpoint, served: Served, body: dict[str, Any]) -> str | None:
    """A start-up option that cannot work is an error, and not a reason."""
    has_option = {
        "link": served.has_aliases,
        "ask": served.neural,
        "corefer": served.wordnet or served.coreference_model,
    }
    try:
        # A list of every concept is long, and takes no kernel that `concepts` does not.
        if endpoint.name == "concept_titles":
            served.wiki.store.part("esa")
        else:
            _call(endpoint, served, body)
    except (UnsupportedError, InputError) as error:
        if has_option.get(endpoint.name):
            raise
        # Any other error is about the sample, not about the feature.
        return str(error) if isinstance(error, UnsupportedError | MissingExtraError) else None
    except WikisenseError:
        raise
    except Exception:
        _log.exception("The feature %s failed at start-up", endpoint.name)
        return "It failed at start-up. The server's log has the cause."
    return None


def _load_models(models: Neural, values: dict[str, Any]) -> None:
    """Now, since they may have to be downloaded, and not every question reaches them."""
    from wikisense.qa import neural_models

    neural_models.rerank(models.reranker, values["question"], values["texts"])
    neural_models.read(models.reader, values["question"], values["text"])


def _call(endpoint: Endpoint, served: Served, body: dict[str, Any]) -> None:
    answer_json(endpoint, served, WorkerJob(endpoint.name, json.dumps(body).encode()))


def _variants(
    endpoint: Endpoint, served: Served, values: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """The choices that reach other kernels than the defaults do."""
    fields = endpoint.body.model_fields
    yield from ({"method": method} for method in endpoint.operation.methods[1:])
    for name in served.indexes if "index" in fields else ():
        yield {"index": name}
        yield from ({"index": name, key: True} for key in ("explain", "bridge") if key in fields)
    if endpoint.name == "lookup":
        yield {"name_or_qid": values["title"] + "xq"}
    if endpoint.name == "relatedness":
        yield {"a": values["text"], "b": values["text"][::2]}
    if "other" in fields:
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
        "title": title,
        "titles": list(dict.fromkeys((title, titles[-1]))),
        "b": titles[-1],
        "field": "title",  # Every index has it, so nothing is logged.
        "text": text,
        "source": text,
        "texts": [text],
        "spans": [(0, len(title))],
        "question": f"What is {title}?",
    }
