"""Spotlight's formats other than JSON: XML in and out, HTML, and NIF."""

import html
import re
from typing import Any
from xml.etree import ElementTree

from rdflib import RDF, XSD, Graph, Literal, URIRef

from wikisense.dispatch.endpoints import check_spans
from wikisense.errors import InputError
from wikisense.server.messages import Reply
from wikisense.server.nif import ITSRDF, NIF, add_phrase

# rdflib's name for each. N-Triples is Turtle too, and its writer does not round numbers.
NIF_FORMATS = {
    "text/turtle": "nt",
    "application/n-triples": "nt",
    "text/plain": "nt",
    "application/ld+json": "json-ld",
    "application/rdf+xml": "xml",
}
TYPE_PREFIXES = {"DBpedia:": "http://dbpedia.org/ontology/", "Schema:": "http://schema.org/"}

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_SPOTS = '<annotation text="..."><surfaceForm name="..." offset="0"/></annotation>'


def read_spots(document: str) -> tuple[str, list[tuple[int, int]]]:
    """The text and the spans of an XML document such as `/rest/spot` gives."""
    if "<!DOCTYPE" in document:  # Its entities could expand without bound.
        raise InputError("The text must be XML without a DOCTYPE.")
    try:
        root = next(ElementTree.fromstring(document).iter("annotation"), None)
    except ElementTree.ParseError as error:
        raise InputError(f"The text must be XML such as {_SPOTS}: {error}.") from None
    if root is None or (text := root.get("text")) is None:
        raise InputError(f"The text must be XML such as {_SPOTS}.")
    spans = []
    for form in root.findall("surfaceForm"):
        name, offset = form.get("name", ""), form.get("offset", "")
        if not (name and re.fullmatch("[0-9]{1,9}", offset) and text.startswith(name, int(offset))):
            raise InputError(
                f"The text has no surfaceForm {name!r:.80} at the offset {offset!r:.20}. "
                "Offsets count code points."
            )
        spans.append((int(offset), int(offset) + len(name)))
    check_spans([text], [spans])
    return text, sorted(set(spans))


def nif_reply(text: str, resources: list[dict[str, str]], prefix: str, kind: str) -> Reply:
    if NIF_FORMATS[kind] == "xml":
        text = _for_xml(text)
    graph, context = Graph(), URIRef(f"{prefix.partition('#')[0]}#char=0,{len(text)}")
    for name in NIF.RFC5147String, NIF.String, NIF.Context:
        graph.add((context, RDF.type, name))
    graph.add((context, NIF.isString, Literal(text)))
    for name, offset in (NIF.beginIndex, 0), (NIF.endIndex, len(text)):
        graph.add((context, name, Literal(offset, datatype=XSD.nonNegativeInteger)))
    for resource in resources:
        start = int(resource["@offset"])
        phrase = add_phrase(
            graph, context, start, text[start : start + len(resource["@surfaceForm"])]
        )
        graph.add((phrase, ITSRDF.taIdentRef, URIRef(resource["@URI"])))
        graph.add((phrase, ITSRDF.taConfidence, Literal(float(resource["@similarityScore"]))))
        for short in filter(None, resource["@types"].split(",")):
            ontology, colon, name_in_it = short.partition(":")
            graph.add(
                (phrase, ITSRDF.taClassRef, URIRef(TYPE_PREFIXES[ontology + colon] + name_in_it))
            )
    return Reply(graph.serialize(format=NIF_FORMATS[kind], encoding="utf-8"), kind)


def _for_xml(text: str) -> str:
    """Replaces one for one what XML cannot hold, so that the offsets stay right."""
    return _NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)


def xml_reply(name: str, record: dict[str, Any], kind: str) -> Reply:
    return Reply(ElementTree.tostring(_element(name, record), "utf-8", xml_declaration=True), kind)


def _element(name: str, record: dict[str, Any]) -> ElementTree.Element:
    element = ElementTree.Element(name)
    for key, value in record.items():
        if isinstance(value, str):
            element.set(key[1:], _for_xml(value))
        else:
            children = value if isinstance(value, list) else [value]
            element.extend([_element(key, child) for child in children])
    return element


def html_page(text: str, resources: list[dict[str, str]]) -> str:
    pieces: list[str] = []
    done = 0
    for resource in resources:
        start, words = int(resource["@offset"]), resource["@surfaceForm"]
        if start < done:  # Given spans may overlap, and links cannot.
            continue
        link = f'<a href="{html.escape(resource["@URI"])}">{html.escape(words)}</a>'
        pieces += html.escape(text[done:start]), link
        done = start + len(words)
    body = "".join([*pieces, html.escape(text[done:])]).replace("\n", "<br>\n")
    return f'<!DOCTYPE html>\n<meta charset="utf-8"><title>Annotation</title>\n<div>{body}</div>\n'
