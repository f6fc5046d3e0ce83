"""Host names, origins and keys. Nothing here listens beyond loopback."""

import socket

import pytest

from wikisense.errors import InputError
from wikisense.server.options import ServerOptions

FORM = {"text": "Paris"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("LOCALHOST.", 200),
        ("[::1]:80", 200),
        ("rebound.test", 403),
        ("127.0.0.1.rebound.test", 403),
        ("localhost:1@rebound.test", 403),
        ("wiki.test", 403),
        ("", 403),
    ],
)
def test_only_its_own_host_names_are_served(plain_server, host, status):
    for path in "/", "/health", "/v1/info":
        assert plain_server.http.get(path, headers={"Host": host}).status_code == status


def test_a_host_name_can_be_added(keyed_server):
    assert keyed_server.http.get("/health", headers={"Host": "wiki.test:80"}).status_code == 200


@pytest.mark.parametrize("origin", ["https://app.test", "null", "http://127.0.0.1:1", ""])
def test_another_site_cannot_post_a_form(plain_server, origin):
    for method in "POST", "OPTIONS":
        reply = plain_server.http.request(
            method, "/rest/spot", data=FORM, headers={"Origin": origin}
        )
        assert reply.status_code == 403
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_another_site_may_link_to_the_page_but_not_embed_a_call(plain_server):
    headers = {"Sec-Fetch-Site": "cross-site"}
    assert plain_server.http.get("/rest/spot", params=FORM, headers=headers).status_code == 403
    assert plain_server.http.get("/", headers=headers).status_code == 200


def test_its_own_page_and_allowed_origins_may_call(plain_server, keyed_server):
    assert plain_server.http.post(
        "/v1/tag", json=FORM, headers={"Origin": plain_server.url}
    ).is_success
    origin = {"Origin": "https://app.test"}
    asking = {"Access-Control-Request-Method": "POST"}
    asking["Access-Control-Request-Headers"] = "authorization,content-type"
    for reply in (
        keyed_server.http.options("/v1/tag", headers=origin | asking | {"Authorization": ""}),
        keyed_server.http.post("/v1/tag", json=FORM, headers=origin),
    ):
        assert reply.status_code == 200
        assert reply.headers["Access-Control-Allow-Origin"] == "https://app.test"
    other = {"Origin": "http://app.test"}
    assert keyed_server.http.post("/v1/tag", json=FORM, headers=other).status_code == 403


@pytest.mark.parametrize(
    "given", [b"", b"Bearer s3cret", b"s3cret+/", b"Basic \xe9", b"Bearer \xe9"]
)
def test_every_route_but_the_health_check_needs_the_key(keyed_server, given):
    for path, methods in keyed_server.http.get("/openapi.json").json()["paths"].items():
        for method in methods:
            reply = keyed_server.http.request(method, path, headers={"Authorization": given})
            assert reply.status_code == (200 if path == "/health" else 401)


def test_only_tagme_takes_the_key_as_a_parameter(keyed_server):
    query, bare = FORM | {"gcube-token": "s3cret+/"}, {"Authorization": ""}
    assert keyed_server.http.get("/tagme/spot", params=query, headers=bare).status_code == 200
    assert keyed_server.http.get("/rest/spot", params=query, headers=bare).status_code == 401


def test_the_page_needs_no_key_and_no_request_names_a_file(keyed_server):
    page = keyed_server.http.get("/", headers={"Authorization": ""})
    assert page.headers["Content-Type"].startswith("text/html")
    assert page.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    for path in "/explorer/..%2freference.css", "/explorer/%2e%2e/app.py", "/explorer/%00":
        assert keyed_server.http.get(path).status_code == 404


@pytest.fixture
def access():
    pytest.importorskip("fastapi")
    from wikisense.server.access import Access

    return lambda **options: Access(ServerOptions(host="0.0.0.0", **options), "0.0.0.0")


def test_beyond_loopback_a_key_or_a_waiver_is_needed(access):
    with pytest.raises(InputError, match="needs an API key"):
        access()
    access(no_api_key=True).check_key({})
    access(api_key="k").check_key({"authorization": "bearer k"})
    with pytest.raises(InputError, match="missing"):
        access(api_key="k").check_key({})


def test_beyond_loopback_any_host_name_is_served_unless_some_are_named(access):
    access(api_key="k").check_caller({"host": "any.test"})
    with pytest.raises(InputError, match="does not answer"):
        access(api_key="k", hosts=("wiki.test",)).check_caller({"host": "any.test"})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "needs an API key"),
        (["--host", "0"], "needs an API key"),
        (["--host", "::"], "needs an API key"),
        (["--api-key", ""], "API key must be"),
        (["--port", "70000"], "port must be"),
        (["--allow-origin", "app.test"], "not an origin"),
        (["--allow-host", "http://wiki.test"], "not a host name"),
        (["--index", "a=x", "--index", "a=y"], "Two indexes"),
    ],
)
def test_bad_options_are_refused_before_anything_is_bound(
    access, run, sample_kb, monkeypatch, arguments, cause
):
    monkeypatch.delenv("WIKISENSE_API_KEY", raising=False)
    monkeypatch.setattr(socket.socket, "bind", lambda *_: pytest.fail("a port was bound"))
    status, _, message = run("serve", "--kb", sample_kb, *arguments)
    assert status == 1
    assert cause in message
