"""The routes of the JSON API: for each, its body, its result and its call."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, create_model
from pydantic_core import PydanticSerializationError, to_json

from wikisense import limits
from wikisense.errors import InputError, LimitError
from wikisense.linking.results import Mention
from wikisense.linking.senses.inventory import Sense
from wikisense.ner.tagger.tagger import Entity
from wikisense.qa.results import Answer
from wikisense.relatedness.results import Concept, Explanation
from wikisense.results import plain
from wikisense.search.results import Hit, PassageHit
from wikisense.server import bodies
from wikisense.server.messages import JSON, Job, RefusalError, Reply, check_reply_size
from wikisense.server.served import Served, if_wanted
from wikisense.store.page import Page
from wikisense.wiki import Wiki
from wikisense.wiqa.snippets import Snippet

if TYPE_CHECKING:
    from wikisense.relatedness.cross_lingual import Bridge

_Span = Annotated[list[int], Field(min_length=2, max_length=2)]


@dataclass(frozen=True)
class Feature:
    name: str
    body: type[bodies.Body]
    returns: Any
    call: Callable[[Served, Any], Any]
    summary: str

    def answer(self, served: Served, job: Job) -> Reply:
        if job.query:
            raise InputError("Parameters go in the JSON body, not in the URL.")
        if job.body and job.media_type != JSON:
            raise RefusalError(415, f"Send JSON, with the header Content-Type: {JSON}.")
        result = self.call(served, bodies.parsed(self.body, job.body or b"{}"))
        return Reply(b'{"result":%b}' % _encoded(result))


@dataclass(frozen=True)
class SparseRow:
    """An index is a place in `concept_titles`."""

    indices: list[int]
    values: list[float]


def _encoded(result: Any) -> bytes:
    """A batch is encoded as it is worked out, so that one too large is stopped early."""
    if not isinstance(result, Iterator):
        try:
            return to_json(result, inf_nan_mode="null", fallback=plain)
        except PydanticSerializationError:
            # A hit reads its snippet only now, and pydantic hides the error that this may raise.
            plain(result)
            raise
    parts, size = [], 0
    for item in result:
        parts.append(_encoded(item))
        size += len(parts[-1])
        check_reply_size(size)
    return b"[%b]" % b",".join(parts)


def _method(
    name: str,
    body: type[bodies.Body],
    returns: Any,
    call: Callable[[Served, Any], Any] | None = None,
) -> Feature:
    """The method of `Wiki` with this name. By default the body's keys are all its arguments."""
    method = getattr(Wiki, name)
    summary = (inspect.getdoc(method) or "").partition("\n")[0]
    return Feature(name, body, returns, call or (lambda s, b: method(s.wiki, **vars(b))), summary)


def _with_batch(one: Feature, singular: str, plural: str) -> tuple[Feature, Feature]:
    """A feature, and NAME_many, which takes a list in place of its first argument."""
    fields: dict[str, Any] = {plural: (bodies.Strings, ...)}
    fields |= {k: (f.annotation, f) for k, f in one.body.model_fields.items() if k != singular}
    title = f"{one.name}_many".title().replace("_", "")
    body = create_model(title, __base__=bodies.Body, **fields)

    def call(served: Served, batch: Any) -> Iterator[Any]:
        shared = dict(batch)
        items = shared.pop(plural)
        if (results := len(items) * shared.get("k", 1)) > limits.REQUEST_RESULTS:
            raise LimitError(
                f"k times the number of {plural} is {results:,}; "
                f"the limit is {limits.REQUEST_RESULTS:,}."
            )
        for place, item in enumerate(items):
            try:
                yield one.call(served, one.body.model_construct(**shared, **{singular: item}))
            except InputError as error:
                raise type(error)(f"{plural}.{place}: {error}") from None

    many: Any = list
    summary = f"The result of `{one.name}` for each of the {plural.replace('_', ' ')}."
    return one, Feature(f"{one.name}_many", body, many[one.returns], call, summary)


def _vectors(served: Served, body: Any) -> Iterator[Any]:
    return (plain(row)[0] for row in served.wiki.vectors(body.texts))


def _bridge(served: Served, body: bodies.Compared) -> "Bridge":
    if body.method not in (None, "esa"):
        raise InputError("Across two wikis, the only method is esa.")
    return served.bridge


def _relatedness(served: Served, body: bodies.Pair) -> float:
    if body.other:
        return _bridge(served, body).relatedness(body.a, body.b)
    return served.wiki.relatedness(body.a, body.b, body.measure)


def _relatedness_many(served: Served, body: Any) -> Any:
    if body.other:
        return _bridge(served, body).relatedness_many(body.pairs)
    return served.wiki.relatedness_many(body.pairs, body.measure)


def _explain(served: Served, body: bodies.Pair) -> Explanation:
    if body.other:
        return _bridge(served, body).explain(body.a, body.b)
    return served.wiki.explain(body.a, body.b, body.measure)


def _search(served: Served, body: bodies.Search) -> list[Hit]:
    if body.index is None:
        if body.explain or body.bridge or body.rerank:
            raise InputError("The parameters explain, bridge and rerank need an index.")
        return served.wiki.search(body.query, body.k, body.method)
    index, bridge = served.index(body.index), served.bridge if body.bridge else None
    return index.search(
        body.query, body.k, body.method, explain=body.explain, bridge=bridge, rerank=body.rerank
    )


def _ask(served: Served, body: bodies.Ask) -> Any:
    neural = if_wanted(body.neural, served.options.neural, "--neural") or False
    return served.wiki.ask(body.question, body.k, body.text, neural=neural)


def _snippets(served: Served, body: bodies.Snippets) -> Any:
    return served.wiki.snippets(body.title, body.k, other=served.other if body.other else None)


def _corefer(served: Served, body: bodies.Corefer) -> list[list[tuple[int, int]]]:
    options = served.options
    return served.wiki.corefer(
        body.text,
        wikipedia=body.wikipedia,
        wordnet=if_wanted(body.wordnet, options.wordnet, "--wordnet"),
        model=if_wanted(body.model, options.coreference_model, "--coreference-model"),
    )


_TRANSLATE = Feature(
    "translate",
    bodies.Translate,
    str | None,
    lambda served, body: served.bridge.translate(body.term),
    "What the wiki of --other calls a term's likeliest meaning.",
)
FEATURES = (
    *_with_batch(_method("page", bodies.Title, Page | None), "title", "titles"),
    *_with_batch(_method("lookup", bodies.Lookup, list[Page]), "name_or_qid", "names_or_qids"),
    *_with_batch(_method("related", bodies.Nearest, list[Page]), "text", "texts"),
    *_with_batch(_method("concepts", bodies.Nearest, list[Concept]), "text", "texts"),
    _method("vectors", bodies.ManyTexts, list[SparseRow], _vectors),
    _method("concept_titles", bodies.Body, list[str]),
    _method("relatedness", bodies.Pair, float, _relatedness),
    _method("relatedness_many", bodies.Pairs, list[float], _relatedness_many),
    _method("explain", bodies.Pair, Explanation, _explain),
    _method("knows", bodies.Knows, list[bool], lambda s, b: s.wiki.knows(b.texts, b.measure)),
    *_with_batch(_TRANSLATE, "term", "terms"),
    _method("link", bodies.Link, list[Mention]),
    _method("link_many", bodies.LinkMany, list[list[Mention]]),
    _method("disambiguate", bodies.Disambiguate, list[Mention]),
    _method("disambiguate_many", bodies.DisambiguateMany, list[list[Mention]]),
    *_with_batch(_method("enrich", bodies.Enrich, list[Mention]), "title", "titles"),
    *_with_batch(_method("senses", bodies.Word, list[Sense]), "word", "words"),
    *_with_batch(_method("entity_type", bodies.Title, str | None), "title", "titles"),
    _method("tag", bodies.Text, list[Entity]),
    _method("tag_many", bodies.ManyTexts, list[list[Entity]]),
    *_with_batch(_method("corefer", bodies.Corefer, list[list[_Span]], _corefer), "text", "texts"),
    *_with_batch(_method("search", bodies.Search, list[Hit], _search), "query", "queries"),
    *_with_batch(_method("passages", bodies.Passages, list[PassageHit]), "query", "queries"),
    *_with_batch(_method("ask", bodies.Ask, list[Answer], _ask), "question", "questions"),
    *_with_batch(_method("snippets", bodies.Snippets, list[Snippet], _snippets), "title", "titles"),
)
