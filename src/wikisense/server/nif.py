"""NIF documents in and out, as GERBIL sends them. Only Turtle is read, which fetches nothing."""

import re
from typing import Annotated

from pydantic import Field
from rdflib import RDF, XSD, Graph, Literal, Namespace, URIRef
from rdflib.plugins.parsers.notation3 import RDFSink, SinkParser
from rdflib.term import Node

from wikisense import limits
from wikisense.dispatch.endpoints import check_spans
from wikisense.dispatch.schemas import Share
from wikisense.dispatch.served import Served
from wikisense.errors import InputError, LimitError
from wikisense.linking.methods import METHODS
from wikisense.server.forms import DropIn, DropInForm, accepted, read_parameters
from wikisense.server.messages import RefusalError, Reply, WorkerJob, check_reply_size
from wikisense.server.resources import is_iri, local_name, resource_iri
from wikisense.wiki import Wiki

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITSRDF = Namespace("http://www.w3.org/2005/11/its/rdf#")
_TURTLE = "application/x-turtle", "text/turtle"
# GERBIL's way to say that a span's entity has no page.
_NOT_IN_WIKI = "http://aksw.org/notInWiki/"
_BASE = "http://localhost/nif"
_LAYOUT = {NIF.Context, NIF.Paragraph, NIF.Sentence, NIF["Title"], NIF.Word}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class NifParameters(DropInForm):
    method: Annotated[str | None, Field(description=f"One of: {', '.join(METHODS)}.")] = None
    threshold: Share | None = None
    names_only: Annotated[bool, Field(description="Where no spans are given.")] = False


def _answer(served: Served, job: WorkerJob) -> Reply:
    if job.media_type not in _TURTLE:
        raise RefusalError(415, f"Send Turtle, with the Content-Type {' or '.join(_TURTLE)}.")
    kind = accepted(job, (job.media_type, *_TURTLE))
    form, graph = read_parameters(NifParameters, job.query), _parsed(job.body)
    contexts = sorted(set(graph.subjects(NIF.isString)), key=str)
    if not contexts:
        raise InputError("The document has no context: nothing in it has a nif:isString.")
    if len(contexts) > limits.REQUEST_TEXTS:
        raise LimitError(
            f"The document has {len(contexts):,} contexts; the limit is {limits.REQUEST_TEXTS:,}."
        )
    for phrase, context in graph.subject_objects(NIF.referenceContext):
        if (context, NIF.isString, None) not in graph:
            raise InputError(f"{_named(phrase)} refers to {_named(context)}, which has no text.")
    for context in contexts:
        _annotate(served.wiki, graph, context, form)
    check_reply_size(sum(len(str(term)) for triple in graph for term in triple))
    # N-Triples is Turtle too. rdflib's Turtle writer rounds numbers, and hangs on a circular list.
    return Reply(graph.serialize(format="nt", encoding="utf-8"), kind)


class _Sink(RDFSink):
    """Checks each term as it is read: a prefix lets a few bytes stand for a long IRI."""

    _characters = 0

    def newSymbol(self, *args: str) -> URIRef:  # noqa: N802
        iri = args[0]
        self._characters += len(iri)
        if len(iri) > limits.IRI_CHARACTERS or self._characters > limits.REPLY_BYTES:
            raise LimitError(
                f"An IRI may have {limits.IRI_CHARACTERS:,} characters, and all of them together "
                f"{limits.REPLY_BYTES:,}."
            )
        if _SURROGATE.search(iri) or not is_iri(iri):
            raise InputError(f"{iri!r:.120} has a character that an IRI cannot hold.")
        return super().newSymbol(iri)

    def newLiteral(self, s: str, dt: URIRef | None, lang: str | None) -> Literal:  # noqa: N802
        if _SURROGATE.search(s):
            raise InputError(f"{s!r:.120} has a surrogate. Escape a character as \\U0001F600.")
        # Normalising would change what the client sent, and write out 1e999999999 in full.
        return Literal(s, None if dt else lang, dt, normalize=False)


def _parsed(content: bytes) -> Graph:
    if len(content) > limits.NIF_BYTES:
        limit = limits.NIF_BYTES // limits.MEGABYTE
        raise LimitError(f"The document is larger than the limit of {limit} MB for NIF.")
    graph = Graph(bind_namespaces="core")
    try:
        SinkParser(_Sink(graph), baseURI=_BASE, turtle=True).loadBuf(content.decode("utf-8-sig"))
    except InputError:
        raise
    except Exception as error:  # rdflib reports bad syntax with errors of many kinds.
        cause = " ".join(str(error)[:300].split())
        raise InputError(f"The body is not Turtle in UTF-8: {cause}") from None
    for subject, predicate, _ in graph:
        if isinstance(subject, Literal) or not isinstance(predicate, URIRef):
            raise InputError(f"The body is not Turtle: {_named(subject)} {_named(predicate)}.")
    return graph


def _annotate(wiki: Wiki, graph: Graph, context: Node, form: NifParameters) -> None:
    """Links the spans that the context has; if it has none, finds them too."""
    if not isinstance(context, URIRef):
        raise InputError("A context must be named by an IRI.")
    text = str(_only_literal(graph, context, "isString"))
    phrases = [p for p in graph.subjects(NIF.referenceContext, context) if _is_phrase(graph, p)]
    if phrases:
        if form.names_only:
            raise InputError("names_only cannot be honoured where the spans are given.")
        spans = [_span(graph, phrase, text) for phrase in phrases]
        check_spans([text], [spans])
        mentions = wiki.disambiguate(text, spans, form.method, form.threshold)
    else:
        mentions = wiki.link(text, form.method, form.threshold, names_only=form.names_only)
        phrases = [add_phrase(graph, context, m.start, m.text) for m in mentions]
    for phrase, mention in zip(phrases, mentions, strict=True):
        graph.remove((phrase, ITSRDF.taConfidence, None))
        if mention.title is None:
            name = local_name(mention.text[: limits.TITLE_BYTES])
            graph.set((phrase, ITSRDF.taIdentRef, URIRef(_NOT_IN_WIKI + name)))
        else:
            graph.set((phrase, ITSRDF.taIdentRef, URIRef(resource_iri(wiki.store, mention))))
            graph.add((phrase, ITSRDF.taConfidence, Literal(mention.confidence)))


def _is_phrase(graph: Graph, node: Node) -> bool:
    types = set(graph.objects(node, RDF.type))
    return NIF.Phrase in types or not types & _LAYOUT


def _span(graph: Graph, phrase: Node, text: str) -> tuple[int, int]:
    start, end = (_index(graph, phrase, name) for name in ("beginIndex", "endIndex"))
    if not start < end <= len(text):
        raise InputError(
            f"{_named(phrase)}, from {start} to {end}, is empty or lies outside the text, which "
            f"has {len(text):,} characters."
        )
    anchor = graph.value(phrase, NIF.anchorOf)
    if anchor is not None and str(anchor) != text[start:end]:
        raise InputError(
            f"{_named(phrase)} has the anchor {str(anchor)!r:.80}, but the text there is "
            f"{text[start:end]!r:.80}. Offsets count code points."
        )
    return start, end


def _index(graph: Graph, phrase: Node, name: str) -> int:
    value = str(_only_literal(graph, phrase, name))
    if not re.fullmatch(r"[0-9]{1,18}", value):
        raise InputError(f"The nif:{name} of {_named(phrase)} is not an offset: {value!r:.80}.")
    return int(value)


def _only_literal(graph: Graph, node: Node, name: str) -> Node:
    values = list(graph.objects(node, NIF[name]))
    if len(values) != 1 or not isinstance(values[0], Literal):
        raise InputError(f"{_named(node)} must have one nif:{name}, which is a literal.")
    return values[0]


def add_phrase(graph: Graph, context: URIRef, start: int, words: str) -> Node:
    end = start + len(words)
    document, _, fragment = context.partition("#")
    # Several contexts may be parts of one document, and each counts its offsets from 0.
    part = "" if fragment.startswith(("char=0,", "offset_0_")) or not fragment else f"{fragment}&"
    phrase = URIRef(f"{document}#{part}char={start},{end}")
    for kind in NIF.RFC5147String, NIF.String, NIF.Phrase:
        graph.add((phrase, RDF.type, kind))
    graph.add((phrase, NIF.referenceContext, context))
    graph.add((phrase, NIF.anchorOf, Literal(words)))
    for name, offset in (NIF.beginIndex, start), (NIF.endIndex, end):
        graph.set((phrase, name, Literal(offset, datatype=XSD.nonNegativeInteger)))
    return phrase


def _named(node: Node) -> str:
    return f"{str(node)!r:.120}"


_SUMMARY = "A NIF document with its mentions linked: those that it gives, or else those found."
ROUTES = (DropIn("/nif", "NIF", _SUMMARY, NifParameters, _answer, document_types=_TURTLE),)
