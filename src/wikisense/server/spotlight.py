"""DBpedia Spotlight's annotate, disambiguate, spot and candidates. Every JSON value is a string."""

import itertools
import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, NamedTuple, NotRequired

from pydantic import Field, model_validator
from pydantic_core import to_json
from typing_extensions import TypedDict

from wikisense import limits
from wikisense._core.arrays import ABSENT
from wikisense.dispatch.served import Served
from wikisense.errors import InputError
from wikisense.linking.results import Mention
from wikisense.server.forms import DropIn, DropInForm, accepted, only, read_form
from wikisense.server.messages import JSON, Reply, WorkerJob
from wikisense.server.resources import is_iri, local_name, resource_iri
from wikisense.server.spotlight_formats import (
    NIF_FORMATS,
    TYPE_PREFIXES,
    html_page,
    nif_reply,
    read_spots,
    xml_reply,
)
from wikisense.store.generation import Store
from wikisense.store.types import types_of

_TYPES: dict[str | None, tuple[str, ...]] = {
    "PER": ("Schema:Person", "DBpedia:Person", "DBpedia:Agent"),
    "ORG": ("Schema:Organization", "DBpedia:Organisation", "DBpedia:Agent"),
    "LOC": ("Schema:Place", "DBpedia:Place", "DBpedia:Location"),
}
_DATA, _HTML = (JSON, "text/xml", "application/xml"), "text/html"


class Parameters(DropInForm):
    text: str
    confidence: Annotated[float, Field(ge=0, le=1)] = 0.5
    support: Annotated[int, Field(ge=-1, description="More pages than this must link to it.")] = 0
    types: Annotated[str, Field(description="Such as DBpedia:Person,DBpedia:Place.")] = ""
    policy: Literal["whitelist", "blacklist"] = "whitelist"
    sparql: Annotated[str, Field(description="Must be empty.")] = ""
    url: Annotated[str, Field(description="Must be empty.")] = ""
    spotter: Literal["Default", "SpotXmlParser"] = "Default"
    disambiguator: Literal["Default"] = "Default"
    coreference_resolution: Annotated[bool, Field(alias="coreferenceResolution")] = True
    prefix: Annotated[
        str, Field(max_length=limits.IRI_CHARACTERS, description="The document's IRI, for NIF.")
    ] = "http://localhost/rest/annotate"

    @model_validator(mode="before")
    @classmethod
    def _can_be_honoured(cls, given: dict[str, str]) -> dict[str, str]:
        only("url", given.get("url", ""), [""], "the server never fetches a page; send its text")
        only("sparql", given.get("sparql", "").strip(), [""], "there is no SPARQL endpoint to ask")
        if not is_iri(prefix := given.get("prefix", "a:")) or not re.match(
            r"[A-Za-z][\w+.-]*:", prefix
        ):
            raise InputError(f"prefix={prefix!r:.80} is not an IRI such as http://example.org/a.")
        return given


class SpottedParameters(Parameters):
    text: Annotated[str, Field(description="The text and its spans, as /rest/spot gives in XML.")]
    spotter: Literal["Default", "SpotXmlParser"] = "SpotXmlParser"


def _record(name: str, attributes: str, **children: Any) -> Any:
    """The type of a JSON object that stands for an XML element."""
    make: Any = TypedDict
    return make(name, {f"@{attribute}": str for attribute in attributes.split()} | children)


_LIST: Any = list
_OPTIONAL: Any = NotRequired
_RESOURCE = _record(
    "SpotlightResource",
    "URI support types surfaceForm offset similarityScore percentageOfSecondRank",
)
_CANDIDATE = _record(
    "SpotlightCandidate",
    "label uri contextualScore percentageOfSecondRank support priorScore finalScore types",
)
_FORM = _record("SpotlightForm", "name offset", resource=_OPTIONAL[_CANDIDATE | _LIST[_CANDIDATE]])
_FORMS = _record("SpotlightForms", "text", surfaceForm=_OPTIONAL[_LIST[_FORM]])
_SPOTS = _record("SpotlightSpots", "", annotation=_FORMS)
_ANNOTATION = _record(
    "SpotlightAnnotation",
    "text confidence support types sparql policy",
    Resources=_LIST[_RESOURCE],
)


class _Resource(NamedTuple):
    """A page that a mention may mean."""

    title: str
    label: str | None
    support: int
    share: float  # among the mention's candidates
    next_share: float
    confidence: float

    @property
    def types(self) -> str:
        return ",".join(_TYPES.get(self.label, ()))

    @property
    def second_rank(self) -> str:
        return str(self.next_share / self.share if self.share else 0.0)


def _linked(
    served: Served, job: WorkerJob, model: type[Parameters]
) -> tuple[Parameters, list[Mention]]:
    """The parameters, with the plain text in place of any XML, and the text's linked mentions."""
    form = read_form(model, job)
    if model is Parameters and form.spotter == "Default":
        return form, served.wiki.link(form.text, threshold=form.confidence)
    form.text, spans = read_spots(form.text)
    mentions = served.wiki.disambiguate(form.text, spans, threshold=form.confidence)
    return form, [mention for mention in mentions if mention.title is not None]


def _disambiguate(served: Served, job: WorkerJob) -> Reply:
    return _annotate(served, job, SpottedParameters)


def _annotate(served: Served, job: WorkerJob, model: type[Parameters] = Parameters) -> Reply:
    kind = accepted(job, (*_DATA, _HTML, *NIF_FORMATS))
    form, mentions = _linked(served, job, model)
    resources = [
        {
            "@URI": resource_iri(served.wiki.store, mention),
            "@support": str(best.support),
            "@types": best.types,
            "@surfaceForm": mention.text,
            "@offset": str(mention.start),
            "@similarityScore": str(best.confidence),
            "@percentageOfSecondRank": best.second_rank,
        }
        for mention, (best,) in _found(served, form, mentions)
    ]
    if kind in NIF_FORMATS:
        return nif_reply(form.text, resources, form.prefix, kind)
    if kind == _HTML:
        return Reply(html_page(form.text, resources).encode(), kind)
    echoed = "text", "confidence", "support", "types", "sparql", "policy"
    head = {f"@{name}": str(getattr(form, name)) for name in echoed}
    if kind == JSON:
        return Reply(to_json(head | {"Resources": resources}))
    return xml_reply("Annotation", head | {"Resources": {"Resource": resources}}, kind)


def _spot(served: Served, job: WorkerJob) -> Reply:
    kind, (form, mentions) = accepted(job, _DATA), _linked(served, job, Parameters)
    forms = [_surface_form(mention) for mention, _ in _found(served, form, mentions)]
    return _forms_reply(form, forms, kind)


def _candidates(served: Served, job: WorkerJob) -> Reply:
    kind, (form, mentions) = accepted(job, _DATA), _linked(served, job, Parameters)
    # spacy-dbpedia-spotlight fails on a list of resources. Unlike pyspotlight, it never names a
    # disambiguator.
    reads_lists = kind != JSON or "disambiguator" in form.model_fields_set
    links = max(len(served.wiki.store.links.incoming.ids), 1)
    forms = []
    for mention, resources in _found(served, form, mentions, with_rivals=reads_lists):
        records = [
            {
                "@label": resource.title,
                "@uri": local_name(resource.title),
                "@contextualScore": str(resource.share),
                "@percentageOfSecondRank": resource.second_rank,
                "@support": str(resource.support),
                "@priorScore": str(resource.support / links),
                "@finalScore": str(resource.confidence),
                "@types": resource.types,
            }
            for resource in resources
        ]
        forms.append(_surface_form(mention) | {"resource": records if records[1:] else records[0]})
    return _forms_reply(form, forms, kind)


def _found(
    served: Served, form: Parameters, mentions: list[Mention], *, with_rivals: bool = False
) -> Iterator[tuple[Mention, list[_Resource]]]:
    """The mentions, each with those of its resources that pass the filters."""
    store, listed = served.wiki.store, _labels(form.types)
    if listed:
        store.part("types")  # Without types, the filter would pass everything or nothing.

    def passes(resource: _Resource) -> bool:
        is_wanted = not listed or (resource.label in listed) == (form.policy == "whitelist")
        is_sure = resource.confidence >= form.confidence
        # The default, 0, keeps everything: nothing links to a user's own entities.
        return is_wanted and is_sure and (not form.support or resource.support > form.support)

    for mention in mentions:
        resources = itertools.islice(_resources(store, mention), None if with_rivals else 1)
        if kept := list(filter(passes, resources)):
            yield mention, kept


def _resources(store: Store, mention: Mention) -> Iterator[_Resource]:
    """The linked page, then its rivals, whose confidence goes by their share."""
    rivals = {candidate.title: candidate.score for candidate in mention.candidates}
    best = rivals.pop(mention.title or "", 1.0)
    ranked = [(mention.title or "", best), *(rival for rival in rivals.items() if rival[1])]
    offsets = store.links.incoming.offsets
    for (title, share), (_, next_share) in itertools.pairwise([*ranked, ("", 0.0)]):
        page = store.pages.find(title)
        support = 0 if page == ABSENT else int(offsets[page + 1] - offsets[page])
        # A resource has its page's type, whatever the tagger takes this mention for.
        label = mention.type if page == ABSENT else types_of(store, [page])[0]
        confidence = mention.confidence * (1 if title == mention.title else share / best)
        yield _Resource(title, label, support, share, next_share, confidence)


def _labels(types: str) -> set[str | None]:
    """Our labels for a filter's types. A bare name is in DBpedia's ontology."""
    labels: set[str | None] = set()
    for given in filter(None, map(str.strip, types.split(","))):
        name = given.lower() if ":" in given else f"dbpedia:{given.lower()}"
        for prefix, address in TYPE_PREFIXES.items():
            name = name.replace(address, prefix.lower())
        having = {label for label, names in _TYPES.items() if name in map(str.lower, names)}
        if not having:
            known = ", ".join(sorted({name for names in _TYPES.values() for name in names}))
            raise InputError(f"types={given!r:.80} cannot be honoured. The types are: {known}.")
        labels |= having
    return labels


def _surface_form(mention: Mention) -> dict[str, Any]:
    return {"@name": mention.text, "@offset": str(mention.start)}


def _forms_reply(form: Parameters, forms: list[dict[str, Any]], kind: str) -> Reply:
    # pyspotlight fails on an empty list, but has an exception of its own for a missing one.
    annotation = {"@text": form.text} | ({"surfaceForm": forms} if forms else {})
    if kind == JSON:
        return Reply(to_json({"annotation": annotation}))
    return xml_reply("annotation", annotation, kind)


def _route(
    name: str, summary: str, answer: Any, returns: Any, form: type[DropInForm] = Parameters
) -> DropIn:
    return DropIn(f"/rest/{name}", "DBpedia Spotlight", summary, form, answer, returns)


ROUTES = (
    _route("annotate", "The mentions in a text, each with its resource.", _annotate, _ANNOTATION),
    _route(
        "disambiguate", "A resource for each span.", _disambiguate, _ANNOTATION, SpottedParameters
    ),
    _route("spot", "The mentions in a text, without their resources.", _spot, _SPOTS),
    _route("candidates", "The mentions, each with its candidates' scores.", _candidates, _SPOTS),
)
