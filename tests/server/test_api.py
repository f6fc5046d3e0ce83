"""The JSON API gives what Python gives, and names the cause of a refusal."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikisense import Wiki, WikisenseError, limits
from wikisense.relatedness.methods import Method
from wikisense.results import plain

TEXT = "😀 Leo Tolstoy was born in Russia. He wrote War and Peace in 1869."
CALLS = {
    "page": {"title": "Motor car"},
    "lookup": {"name_or_qid": "Mozzart", "k": 2},
    "related": {"text": "Jaguar", "k": 2},
    "concepts": {"text": TEXT, "k": 3},
    "vectors": {"texts": ["piano", None, "wild cat"]},
    "concept_titles": {},
    "relatedness": {"a": "Lion", "b": "Tiger", "method": "path"},
    "relatedness_many": {"pairs": [["Lion", "Tiger"], ["Lion", None]]},
    "explain": {"a": "a piano concerto", "b": "an opera"},
    "knows": {"texts": ["piano", "zzzz"], "method": "esa"},
    "link": {"text": TEXT, "threshold": 0.1, "names_only": True},
    "link_many": {"texts": [TEXT, None, "Paris"], "method": "prior"},
    "disambiguate": {"text": TEXT, "spans": [[2, 13], [14, 17]]},
    "disambiguate_many": {"texts": [TEXT, None, "Paris"], "spans": [[[2, 13]], [], [[0, 5]]]},
    "enrich": {"title": "Jaguar", "precision": 0.5},
    "senses": {"word": "bar"},
    "entities": {"text": TEXT, "types": ["PER", "LOC"]},
    "entities_many": {"texts": [TEXT, None, "We saw Venus."], "within": "Planets"},
    "entity_type": {"title": "Salzburg"},
    "tag": {"text": TEXT},
    "tag_many": {"texts": [TEXT, ""]},
    "corefer": {"text": TEXT},
    "search": {"query": "fast wild cat", "k": 3},
    "passages": {"query": "fast wild cat", "k": 2},
    "ask": {"question": "Who wrote War and Peace?"},
    "snippets": {"title": "Russia"},
}
BATCHES = {"title": "titles", "name_or_qid": "names_or_qids", "query": "queries"}
MANY_SPANS = [[0, 1]] * 60_000
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("name", CALLS)
def test_a_route_gives_what_python_gives(plain_server, sample, name):
    assert plain_server.call(name, **CALLS[name]) == plain(getattr(sample, name)(**CALLS[name]))


def test_offsets_count_code_points(plain_server):
    first = plain_server.call("link", text=TEXT)[0]
    assert (first["start"], first["end"], first["title"]) == (2, 13, "Leo Tolstoy")


def test_a_method_may_have_settings(plain_server, sample):
    method = {"name": "walk", "edges": ["content"], "exact": True}
    expected = sample.relatedness("Lion", "Cat", Method("walk", edges=("content",), exact=True))
    assert plain_server.call("relatedness", a="Lion", b="Cat", method=method) == expected > 0


def test_every_batch_gives_what_single_calls_give(plain_server):
    features = plain_server.http.get("/v1/info").json()["features"]
    made = [n for n in CALLS if f"{n}_many" in features and not hasattr(Wiki, f"{n}_many")]
    assert len(made) >= 12
    for name in made:
        (key, value), *rest = CALLS[name].items()
        batch = {BATCHES.get(key, f"{key}s"): [value, value], **dict(rest)}
        assert plain_server.call(f"{name}_many", **batch) == 2 * [
            plain_server.call(name, **CALLS[name])
        ]


def test_info_says_which_features_work(plain_server, sample):
    info = plain_server.http.get("/v1/info").json()
    assert info["articles"] == sample.info().articles
    reasons = info["features"]
    assert not any(reasons[name] for name in CALLS)
    assert all("was started with --" in reason for reason in reasons.values() if reason)
    assert "--other" in info["features"]["translate"]


@pytest.fixture
def warm(start_server):
    """What a worker does as it starts, in this process."""
    from wikisense.dispatch.served import Served
    from wikisense.server.warming import warm

    return lambda wiki, **options: warm(Served(wiki, **options))


def test_a_wiki_without_links_says_why_it_cannot_link(warm, build):
    wiki = build(("Cat", "A small animal."), ("Dog", ""))
    reasons = warm(wiki)
    assert reasons["page"] is None
    assert "no linker part" in reasons["link"] == reasons["link_many"]
    with pytest.raises(WikisenseError, match="no linker part"):
        warm(wiki, has_aliases=True)


@pytest.mark.parametrize("option", ["wordnet", "coreference_model"])
def test_a_file_that_cannot_be_read_stops_the_start(warm, sample, tmp_path, option):
    with pytest.raises(WikisenseError, match=r"Cannot read .*lost"):
        warm(sample, **{option: tmp_path / "lost"})


@pytest.mark.parametrize("name", CALLS)
def test_a_build_for_linking_alone_does_what_its_info_says(slim_server, sample, name):
    reason = slim_server.http.get("/v1/info").json()["features"][name]
    body = {key: value for key, value in CALLS[name].items() if key != "method"}
    reply = slim_server.http.post(f"/v1/{name}", json=body)
    if name.removesuffix("_many") in ("link", "disambiguate", "entity_type"):
        assert reply.json() == {"result": plain(getattr(sample, name)(**body))}
    assert reply.status_code == (409 if reason else 200)
    assert not reason or "linking alone" in reason


def test_linking_uses_the_aliases(plain_server):
    found = plain_server.call("link", text="Quillfeather saw לונדון")
    assert [(m["title"], m["entity_id"]) for m in found] == [
        ("Quillfeather", "q1"),
        ("London", None),
    ]


def test_coreference_uses_wordnet_and_a_model_unless_told_not_to(keyed_server):
    synonyms, pronoun = "A truck crashed. The lorry burned.", "Marie Curie won. She left."
    assert keyed_server.call("corefer", text=synonyms) == [[[0, 7], [17, 26]]]
    assert keyed_server.call("corefer", text=synonyms, wordnet=False) == []
    assert keyed_server.call("corefer", text=pronoun) == []
    assert keyed_server.call("corefer_many", texts=[pronoun], model=False) == [
        [[[0, 11], [17, 20]]]
    ]


def test_indexes_and_a_second_wiki_are_picked_by_name(keyed_server):
    assert keyed_server.http.get("/v1/info").json()["indexes"] == ["notes"]
    assert keyed_server.call("search", query="piano", index="notes", k=1)[0]["id"] == 7
    assert keyed_server.call("translate", term="Zork & Zing") == "Tomás"
    assert keyed_server.call("relatedness", a="cartoon", b="gato", other=True) > 0
    refused = keyed_server.http.post("/v1/search", json={"query": "a", "index": "../notes"})
    assert refused.status_code == 400
    assert "Choose from: notes" in refused.text


@pytest.mark.parametrize(
    ("name", "body", "status", "cause"),
    [
        ("link", b'{"text": "a", "url": "x"}', 422, "no parameter 'url'"),
        ("link", b"", 422, "text: Field required"),
        ("link", b"[]", 422, "should be an object"),
        ("link", b'{"text": 5}', 422, "text: Input should be a valid string"),
        ("link", b'{"text": "a"', 400, "Invalid JSON"),
        ("link", b'{"text": "\xff"}', 400, "Invalid JSON"),
        ("link", rb'{"text": "\ud800"}', 400, "Invalid JSON"),
        ("link", b'{"text": ' + b"[" * 100_000, 400, "recursion limit"),
        ("link", b'{"text": "a", "threshold": NaN}', 422, "threshold"),
        ("link", b'{"text": "a", "threshold": true}', 422, "threshold"),
        ("link", b'{"text": "a", "method": "best"}', 400, "no method 'best'"),
        ("search", b'{"query": "a", "k": 1%s}' % (b"0" * 30), 422, "k: "),
        ("search", b'{"query": "a", "k": -1}', 422, "k: "),
        ("search", b'{"query": "a", "index": "a"}', 409, "--index"),
        ("search", b'{"query": "a", "explain": true}', 400, "need an index"),
        ("search_many", {"queries": ["a"] * 101, "k": 1000}, 413, "101,000"),
        ("disambiguate", {"text": "a", "spans": [[0, 10**30]]}, 400, "outside the text"),
        ("disambiguate", {"text": "a", "spans": [[0, 1, 1]]}, 422, "spans.0"),
        ("disambiguate", {"text": "a" * 10**5, "spans": [[0, 10**5]] * 200}, 413, "in all"),
        ("disambiguate_many", {"texts": ["a"], "spans": []}, 400, "1 texts, but 0 lists"),
        ("disambiguate_many", {"texts": ["a"] * 2, "spans": [MANY_SPANS] * 2}, 413, "120,000"),
        (
            "disambiguate_many",
            {"texts": ["a" * 10**5] * 2, "spans": [[[0, 10**5]] * 100] * 2},
            413,
            "20,000,000 characters",
        ),
        ("link_many", {"texts": [""] * (limits.REQUEST_TEXTS + 1)}, 413, "at most 1000"),
        ("enrich_many", {"titles": ["Cat", "Nope"]}, 400, "titles.1: "),
        ("corefer", {"text": "a", "wordnet": "wordnet"}, 422, "wordnet: "),
        ("corefer", {"text": "a", "model": True}, 409, "--coreference-model"),
        ("ask", {"question": "a", "neural": True}, 409, "--neural"),
        ("relatedness", {"a": "a", "b": "b", "method": "vectors"}, 409, "no vectors part"),
        ("link?threshold=1", {"text": "a"}, 400, "not in the URL"),
        ("export", {}, 404, "nothing at '/v1/export'"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(plain_server, name, body, status, cause):
    content = body if isinstance(body, bytes) else json.dumps(body)
    reply = plain_server.http.post(f"/v1/{name}", content=content, headers=JSON)
    assert reply.status_code == status
    assert cause in reply.json()["error"]


def test_the_wrong_method_or_content_type_is_named(plain_server):
    assert plain_server.http.get("/v1/link").json() == {"error": "'/v1/link' takes POST, not GET."}
    assert {"GET", "POST"} <= set(plain_server.http.put("/rest/spot").headers["Allow"].split(", "))
    assert plain_server.http.post("/v1/link", data={"text": "a"}).status_code == 415


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=100)
@given(st.sampled_from([name for name in CALLS if CALLS[name]]), st.data())
def test_no_value_makes_the_server_fail(plain_server, name, data):
    body = CALLS[name] | {data.draw(st.sampled_from(list(CALLS[name]))): data.draw(VALUES)}
    reply = plain_server.http.post(f"/v1/{name}", content=json.dumps(body), headers=JSON)
    assert reply.status_code in (200, 400, 409, 422)


def test_openapi_has_typed_requests_and_replies_for_every_feature(plain_server):
    described = plain_server.http.get("/openapi.json").json()
    schemas = described["components"]["schemas"]
    for name in plain_server.http.get("/v1/info").json()["features"]:
        route = described["paths"][f"/v1/{name}"]["post"]
        for message in route["requestBody"], route["responses"]["200"]:
            assert (
                message["content"]["application/json"]["schema"]["$ref"].split("/")[-1] in schemas
            )
    assert schemas["LinkReply"]["properties"]["result"]["items"]["$ref"].endswith("/Mention")
    assert schemas["Mention"]["properties"]["start"]["type"] == "integer"
    assert "Warning" not in plain_server.log.read_text()


def test_the_docs_page_has_every_route_and_needs_no_other_site(plain_server):
    page = plain_server.http.get("/docs").text
    assert all(path in page for path in plain_server.http.get("/openapi.json").json()["paths"])
    addresses = set(re.findall(r'(?:href|src)="([^"]*)"', page))
    assert {a for a in addresses if a[0] != "#"} == {
        "docs.css",
        "./",
        "openapi.json",
        "explorer/icon.svg",
    }
    assert all(f'id="{a[1:]}"' in page for a in addresses if a[0] == "#")
    assert plain_server.http.get("/docs.css").status_code == 200
