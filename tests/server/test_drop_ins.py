"""Spotlight, TagMe and NIF, through their real clients. Every call names the local server."""

import html
from xml.etree import ElementTree

import pytest

TEXT = "😀 Leo Tolstoy saw Zork & Zing in Paris and Quuxville."
DBPEDIA = "http://dbpedia.org/resource/"
ODD_NAME = "Tom_&_%22Jerry%22%3F_(50%25_café)"
EXPECTED = [
    (2, "Leo Tolstoy", "Leo_Tolstoy"),
    (18, "Zork & Zing", ODD_NAME),
    (33, "Paris", "Paris"),
    (43, "Quuxville", "Quuxville"),
]
KEY = "s3cret+/"
BEARER = {"Authorization": f"Bearer {KEY}"}


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def spotlight(keyed_server):
    client = pytest.importorskip("spotlight")

    def call(name, text=TEXT, **options):
        address = f"{keyed_server.url}/rest/{name}"
        return getattr(client, name)(address, text, headers=BEARER, **options)

    return call


def test_pyspotlight_annotates(spotlight):
    found = spotlight("annotate", filters={"coreferenceResolution": False})
    assert [(r["offset"], r["surfaceForm"], r["URI"]) for r in found] == [
        (offset, words, DBPEDIA + name) for offset, words, name in EXPECTED
    ]
    assert found[1]["support"] == 3
    assert "DBpedia:Person" in found[0]["types"].split(",")
    assert spotlight("annotate", "") == []


def test_pyspotlight_gets_candidates(spotlight):
    found = spotlight("candidates")
    assert [(f["offset"], f["name"], f["resource"]["uri"]) for f in found] == EXPECTED
    assert spotlight("candidates", "Leo Tolstoy")[0]["resource"]["label"] == "Leo Tolstoy"
    with pytest.raises(pytest.importorskip("spotlight").SpotlightException):
        spotlight("candidates", "zzzz")


def test_candidates_are_ranked_for_the_clients_that_can_read_a_list(plain_server, sample):
    text, address = "Mercury is near.", f"{plain_server.url}/rest/candidates"
    mention, client = sample.link(text, threshold=0)[0], pytest.importorskip("spotlight")
    best, second, *_ = ranked = client.candidates(address, text)[0]["resource"]
    wanted = [(c.title, c.score) for c in mention.candidates if c.score]
    assert [(r["label"], r["contextualScore"]) for r in ranked] == wanted
    assert best["finalScore"] == mention.confidence
    assert best["percentageOfSecondRank"] == pytest.approx(
        second["finalScore"] / best["finalScore"]
    )
    sure = client.candidates(address, text, confidence=mention.confidence)
    assert sure[0]["resource"] == best
    people = client.candidates(address, text, filters={"types": "DBpedia:Person"})
    assert "Freddie_Mercury" in [resource["uri"] for resource in people[0]["resource"]]
    assert all("DBpedia:Person" in resource["types"] for resource in people[0]["resource"])

    form = {"text": text, "confidence": 0}
    xml = plain_server.http.post(address, data=form, headers={"Accept": "text/xml"}).content
    assert len(ElementTree.fromstring(xml).find("surfaceForm")) == len(wanted)
    forms = plain_server.http.post(address, data=form).json()["annotation"]["surfaceForm"]
    assert forms[0]["resource"]["@label"] == mention.title


def test_spotlight_filters_are_honoured(spotlight):
    def forms(**options):
        return [found["surfaceForm"] for found in spotlight("annotate", **options)]

    assert forms(filters={"types": "DBpedia:Person"}) == ["Leo Tolstoy"]
    assert {"Leo Tolstoy", "Paris"} <= set(
        forms(filters={"types": "person, http://schema.org/Place"})
    )
    assert "Leo Tolstoy" not in forms(filters={"types": "http://schema.org/Place"})
    assert forms(filters={"types": "Person", "policy": "blacklist"}) == [e[1] for e in EXPECTED[1:]]
    assert "Zork & Zing" in forms(support=2)
    assert "Zork & Zing" not in forms(support=3)
    assert forms(confidence=1.0) == []


@pytest.mark.parametrize("process", ["annotate", "spot", "candidates"])
def test_the_spacy_client_fills_entities(keyed_server, process):
    pytest.importorskip("spacy_dbpedia_spotlight")
    nlp = pytest.importorskip("spacy").blank("en")
    # This client cannot send a header, so the key goes in the URL.
    endpoint = keyed_server.url.replace("//", "//user:s3cret%2B%2F@") + "/rest"
    config = {"dbpedia_rest_endpoint": endpoint, "process": process, "confidence": 0}
    nlp.add_pipe("dbpedia_spotlight", config=config)
    # It sends a whole batch at once, and a batch is 128 by default.
    texts = [TEXT] * (126 if process == "annotate" else 1) + ["Leo Tolstoy", "zzzz"]
    *documents, single, empty = nlp.pipe(texts, batch_size=128)
    expected = [(o, w, "" if process == "spot" else DBPEDIA + name) for o, w, name in EXPECTED]
    for document in documents:
        assert [(e.start_char, e.text, e.kb_id_) for e in document.ents] == expected
    assert (len(single.ents), len(empty.ents)) == (1, 0)
    assert nlp("Mercury is near.").ents[0].text == "Mercury"


def test_a_wiki_that_is_not_wikipedia_keeps_its_own_addresses(plain_server):
    (found,) = plain_server.http.get("/rest/annotate?text=Leo+Tolstoy").json()["Resources"]
    assert found["@URI"] == "https://example.org/wiki/Leo_Tolstoy"
    assert all(isinstance(value, str) for value in found.values())


def test_an_entity_of_your_own_keeps_only_a_web_address(plain_server):
    found = plain_server.http.get("/rest/annotate?text=Zorblat+met+Quillfeather").json()
    addresses = [resource["@URI"] for resource in found["Resources"]]
    assert addresses == ["urn:wikisense:z1", "HTTPS://example.org/q%201"]


@pytest.mark.parametrize(
    "path",
    [
        "/rest/annotate?types=Person&support=1&",
        "/rest/spot?",
        "/rest/candidates?disambiguator=Default&confidence=0&",
        "/tagme/spot?",
        "/tagme/tag?include_categories=true&",
    ],
)
def test_a_build_for_linking_alone_gives_the_same(slim_server, plain_server, path):
    replies = [
        server.http.get(f"{path}text=Leo+Tolstoy+saw+Mercury").json() | {"time": 0, "timestamp": 0}
        for server in (slim_server, plain_server)
    ]
    assert replies[0] == replies[1]
    assert "error" not in replies[0]


def test_a_build_for_linking_alone_answers_nif_and_says_what_it_lacks(slim_server):
    assert linked_by_nif(slim_server, "Paris") == [(0, "Paris", "https://example.org/wiki/Paris")]
    for path in "/tagme/tag?text=Paris&include_abstract=true", "/tagme/rel?tt=Lion+Tiger":
        reply = slim_server.http.get(path)
        assert (reply.status_code, "linking alone" in reply.text) == (409, True)


@pytest.mark.parametrize("path", ["/rest/disambiguate", "/rest/annotate?spotter=SpotXmlParser"])
def test_spans_that_the_client_gives_are_linked(keyed_server, path):
    form = {"text": TEXT, "confidence": 0}
    spots = keyed_server.http.post("/rest/spot", data=form, headers={"Accept": "text/xml"}).text
    reply = keyed_server.http.post(path, data=form | {"text": spots}).json()
    assert reply["@text"] == TEXT
    assert [(r["@offset"], r["@URI"]) for r in reply["Resources"]] == [
        (str(offset), DBPEDIA + name) for offset, _, name in EXPECTED
    ]
    spans = '<surfaceForm name="zzzz" offset="0"/><surfaceForm name="Paris" offset="5"/>'
    some = f'<annotation text="zzzz Paris, Leo Tolstoy">{spans}</annotation>'
    (found,) = keyed_server.http.post(path, data=form | {"text": some}).json()["Resources"]
    assert found["@URI"] == DBPEDIA + "Paris"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Paris", "must be XML"),
        ("<annotation/>", "must be XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><annotation text="&b;"/>', "DOCTYPE"),
        ('<annotation text="Paris"><surfaceForm name="Paris" offset="1"/></annotation>', "offset"),
        ('<annotation text="Paris"><surfaceForm name="s" offset="-1"/></annotation>', "offset"),
    ],
)
def test_spans_that_do_not_fit_are_refused(keyed_server, text, cause):
    reply = keyed_server.http.post("/rest/disambiguate", data={"text": text})
    assert (reply.status_code, cause in reply.json()["error"]) == (400, True)


@pytest.mark.parametrize(
    "kind", ["text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"]
)
def test_annotate_replies_in_nif(keyed_server, kind):
    rdflib = pytest.importorskip("rdflib")
    nif = rdflib.Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
    its = rdflib.Namespace("http://www.w3.org/2005/11/its/rdf#")
    form = {"text": TEXT, "confidence": 0, "prefix": "http://example.org/doc"}
    reply = keyed_server.http.post("/rest/annotate", data=form, headers={"Accept": kind})
    graph = rdflib.Graph().parse(data=reply.text, format=kind)
    found = [
        (int(graph.value(phrase, nif.beginIndex)), str(graph.value(phrase, nif.anchorOf)), str(iri))
        for phrase, iri in graph.subject_objects(its.taIdentRef)
    ]
    assert sorted(found) == [(offset, words, DBPEDIA + name) for offset, words, name in EXPECTED]
    first = rdflib.URIRef("http://example.org/doc#char=2,13")
    assert str(graph.value(graph.value(first, nif.referenceContext), nif.isString)) == TEXT
    assert (first, its.taClassRef, rdflib.URIRef("http://dbpedia.org/ontology/Person")) in graph


def test_markup_stays_text_in_xml_and_html(keyed_server):
    text = '<script>"\x00\r\n</script> Zork & Zing'

    def annotate(kind):
        form = {"text": text, "confidence": 0}
        return keyed_server.http.post("/rest/annotate", data=form, headers={"Accept": kind})

    root = ElementTree.fromstring(annotate("text/xml").content)
    assert root.get("text") == text.replace("\x00", "\ufffd")
    assert root.find("Resources/Resource").get("offset") == str(text.index("Zork"))
    page = annotate("application/json;q=0.5, text/html").text
    assert "<script>" not in page
    assert f'<a href="{html.escape(DBPEDIA + ODD_NAME)}">Zork &amp; Zing</a>' in page
    assert annotate("application/pdf").status_code == 406


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/rest/annotate?url=page", "never fetches"),
        ("/rest/annotate?text=a&sparql=SELECT", "no SPARQL"),
        ("/rest/annotate?text=a&types=DBpedia:Film", "DBpedia:Film"),
        ("/rest/annotate?text=a&spotter=LingPipeSpotter", "spotter"),
        ("/rest/annotate?text=a&confidence=nan", "confidence"),
        ("/rest/annotate?text=a&text=b", "given twice"),
        ("/rest/annotate?text=%ff", "UTF-8"),
        ("/rest/spot?text=a&colour=red", "no parameter 'colour'"),
        ("/rest/candidates", "text: Field required"),
        ("/tagme/tag?text=a&lang=de", "language is 'en'"),
        ("/tagme/tag?text=a&tweet=true", "tweet"),
        ("/tagme/tag?text=a&epsilon=0.5", "epsilon"),
        ("/tagme/tag?text=a&long_text=10", "long_text"),
        ("/tagme/rel?tt=Leo+Tolstoy+Paris", "underscores"),
        ("/tagme/rel?id=1+x", "not a page id"),
        ("/tagme/rel", "tt"),
    ],
)
def test_what_cannot_be_honoured_is_refused(plain_server, path, cause):
    reply = plain_server.http.get(path)
    assert reply.status_code in (400, 422)
    assert cause in reply.json()["error"]


def test_the_tagme_client_tags_and_spots(keyed_server):
    tagme = pytest.importorskip("tagme")
    found = tagme.annotate(TEXT, KEY, api=f"{keyed_server.url}/tagme/tag").annotations
    assert [(a.begin, TEXT[a.begin : a.end]) for a in found] == [e[:2] for e in EXPECTED]
    assert (found[1].entity_id, found[1].entity_title) == (9000, 'Tom & "Jerry"? (50% café)')
    assert found[3].entity_id < 0
    spots = tagme.mentions(TEXT, KEY, api=f"{keyed_server.url}/spot").mentions
    assert [(spot.begin, spot.mention) for spot in spots] == [e[:2] for e in EXPECTED]
    # Three articles use the name and all link it; the linker smooths that to 3.3 / 4.
    assert spots[1].linkprob == pytest.approx(0.825)
    assert tagme.annotate(TEXT, "wrong", api=f"{keyed_server.url}/tagme/tag") is None


def test_tagme_adds_abstracts_and_categories(plain_server, sample):
    form = {"text": "Leo Tolstoy", "include_abstract": "true", "include_categories": "true"}
    reply = plain_server.http.post("/tagme/tag", data=form | {"gcube-token": "any"})
    (found,), page = reply.json()["annotations"], sample.page("Leo Tolstoy")
    assert (found["abstract"], found["dbpedia_categories"]) == (page.summary, page.categories)


def test_the_tagme_client_relates(plain_server, sample, monkeypatch):
    tagme = pytest.importorskip("tagme")
    # The client calls a method that Python 3.9 removed, whatever the server sends.
    monkeypatch.setattr(tagme.HTML_PARSER, "unescape", html.unescape, raising=False)
    api, pairs = f"{plain_server.url}/tagme/rel", [("Lion", "Big cat"), ("Lion", "Nope")]
    score = sample.relatedness("Lion", "Big cat")
    found = tagme.relatedness_title(pairs * 51, "any", api=api)
    assert list(found) == [(pairs[0], score), (pairs[1], None)] * 51
    ids = [(sample.page("Lion").id, sample.page("Big cat").id), (1, 10**12)]
    assert [rel for _, rel in tagme.relatedness_wid(ids, "any", api=api)] == [score, None]


def post_nif(server, content, kind="application/x-turtle"):
    return server.http.post("/nif", content=content, headers={"Content-Type": kind, "Accept": kind})


def linked_by_nif(server, text, spans=()):
    pynif = pytest.importorskip("pynif")
    collection = pynif.NIFCollection(uri="http://example.org/all")
    context = collection.add_context(uri=f"http://example.org/1#char=0,{len(text)}", mention=text)
    for start, end in spans:
        context.add_phrase(beginIndex=start, endIndex=end)
    reply = post_nif(server, collection.dumps())
    assert reply.headers["Content-Type"] == "application/x-turtle", reply.text
    (context,) = pynif.NIFCollection.loads(reply.text).contexts
    assert context.mention == text
    return sorted((p.beginIndex, p.mention, p.taIdentRef) for p in context.phrases)


def test_nif_finds_mentions_and_keeps_markup_as_text(keyed_server):
    found = linked_by_nif(keyed_server, TEXT + '\r\n""" . <a> <b> "\\u0041\\" \t"')
    assert {(2, "Leo Tolstoy", DBPEDIA + "Leo_Tolstoy")} <= set(found)
    assert {(18, "Zork & Zing", DBPEDIA + ODD_NAME)} <= set(found)


def test_nif_links_exactly_the_spans_given(keyed_server):
    assert linked_by_nif(keyed_server, "😀 Paris, <zzzz> and Leo Tolstoy", [(2, 7), (9, 15)]) == [
        (2, "Paris", DBPEDIA + "Paris"),
        (9, "<zzzz>", "http://aksw.org/notInWiki/%3Czzzz%3E"),
    ]


NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
PREFIX = f"@prefix nif: <{NIF}> . "
CONTEXT = PREFIX + '<doc#char=0,11> a nif:Context ; nif:isString """Leo Tolstoy"""@en . '
SPAN = CONTEXT + "<p> nif:referenceContext <doc#char=0,11> ; "


def test_nif_mentions_are_named_as_gerbil_names_them(plain_server):
    reply = post_nif(
        plain_server, CONTEXT.replace("0,11", "0,15").replace('"Leo', '"See Leo'), "text/turtle"
    )
    start = '"4"^^<http://www.w3.org/2001/XMLSchema#nonNegativeInteger>'
    assert f"<http://localhost/doc#char=4,15> <{NIF}beginIndex> {start} ." in reply.text


def test_nif_gives_back_odd_triples_unchanged(plain_server):
    rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    number = '"1e999999999"^^<http://www.w3.org/2001/XMLSchema#decimal>'
    circle = "".join(f"_:{n} <{rdf}first> {number} ; <{rdf}rest> _:b ." for n in "ab")
    assert post_nif(plain_server, f"{CONTEXT} <a> <b> _:a . {circle}").text.count(number) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no context"),
        ('{"@context": "context.json"}', "not Turtle"),
        (PREFIX + '<a> nif:isString "cut', "not Turtle"),
        (PREFIX + "<a> <b> " + "[ <c> " * 5000, "not Turtle"),
        (PREFIX + r'<a> nif:isString "\ud83d" .', "surrogate"),
        (PREFIX + r'<a\u003e> nif:isString "a" .', "IRI"),
        (CONTEXT + '"a" "b" "c" .', "not Turtle"),
        (PREFIX + '[] nif:isString "a" .', "named by an IRI"),
        (PREFIX + '<a> nif:isString "a", "b" .', "one nif:isString"),
        (SPAN + "nif:beginIndex 0 .", "one nif:endIndex"),
        (SPAN + "nif:beginIndex -1 ; nif:endIndex 3 .", "not an offset"),
        (SPAN + "nif:beginIndex 0 ; nif:endIndex 99 .", "outside the text"),
        (SPAN + 'nif:beginIndex 0 ; nif:endIndex 3 ; nif:anchorOf "eo" .', "code points"),
        (CONTEXT + "<p> nif:referenceContext <other> .", "has no text"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_malformed_nif_is_refused(plain_server, content, cause):
    reply = post_nif(plain_server, content)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_a_prefix_cannot_blow_up_a_document(plain_server):
    content = f"@prefix a: <http://example.org/{'a' * 10**6}> . a:a a:b {'a:c, ' * 10**5} a:d ."
    assert post_nif(plain_server, content).status_code == 413


@pytest.mark.parametrize("kind", ["application/ld+json", "application/rdf+xml"])
def test_formats_that_can_name_something_to_fetch_are_not_read(plain_server, kind):
    assert post_nif(plain_server, "{}", kind).status_code == 415
