import contextlib
import errno
import multiprocessing
import os
import random
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from concurrent.futures import ProcessPoolExecutor
from types import SimpleNamespace

import httpx
import pytest

from dump_server import DumpServer, Fault
from wikisense.dumps import http
from wikisense.dumps.catalog import find_dump
from wikisense.dumps.download import download
from wikisense.errors import DownloadError

XML = "dewiki-20261101-pages-articles-multistream.xml.bz2"
CONTENT = random.Random(0).randbytes(300_000)


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0.0005)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "nothing.invalid")  # Keeps a system's own proxy out too.
    with DumpServer() as server:
        server.add_run("dewiki", "20261101", [CONTENT])
        yield server


@pytest.fixture
def dump(server):
    return find_dump("de", mirror=server.url)


@pytest.fixture
def partial(tmp_path):
    return tmp_path / f"{XML}.part"


def ranges(server):
    return [request.headers.get("Range") for request in server.gets(XML)]


def fetched(dump, folder):
    return download(dump, folder)[0].read_bytes()


def test_files_arrive_in_order_with_progress(server, dump, tmp_path):
    reports = []
    paths = download(dump, tmp_path / "new", lambda *report: reports.append(report))
    assert [path.name for path in paths] == [file.name for file in dump.files]
    assert all(path.read_bytes() == server.files[server.path(path.name)] for path in paths)
    assert not list(tmp_path.glob("new/*.part"))
    assert reports == sorted(reports)
    assert (reports[0][1], reports[-1]) == (0, ("Downloading", dump.size, dump.size))


def test_a_file_already_there_is_checked(server, dump, tmp_path):
    download(dump, tmp_path)
    (tmp_path / XML).write_bytes(CONTENT[::-1])
    assert fetched(dump, tmp_path) == CONTENT
    assert (len(server.gets(XML)), len(server.gets("redirect.sql.gz"))) == (2, 1)


def test_the_allowance_refills_while_data_arrives(server, dump, tmp_path):
    server.fail(XML, *[Fault(drop_after=1000)] * 25)
    assert fetched(dump, tmp_path) == CONTENT
    assert ranges(server) == [None, *(f"bytes={n}000-" for n in range(1, 26))]


def test_a_later_run_resumes_after_giving_up(server, dump, tmp_path, partial):
    server.fail(XML, Fault(drop_after=1000), *[Fault(drop_after=0)] * 30)
    with pytest.raises(DownloadError, match=r"Gave up.*again to carry on"):
        download(dump, tmp_path)
    assert partial.read_bytes() == CONTENT[:1000]
    assert not (tmp_path / XML).exists()
    with DumpServer() as other:
        other.files = server.files
        assert fetched(find_dump("de", mirror=other.url), tmp_path) == CONTENT
        assert ranges(other) == ["bytes=1000-"]


@pytest.mark.parametrize(
    ("fault", "asked"),
    [
        (Fault(ignore_range=True), ["bytes=1000-"]),
        (Fault(status=416), ["bytes=1000-", None]),
        (Fault(headers={"Content-Range": "bytes 7-299999/300000"}), ["bytes=1000-", None]),
    ],
)
def test_a_range_that_is_not_honoured_starts_over(server, dump, tmp_path, partial, fault, asked):
    partial.write_bytes(CONTENT[:1000])
    server.fail(XML, fault)
    assert fetched(dump, tmp_path) == CONTENT
    assert ranges(server) == asked


def test_the_same_bytes_over_and_over_do_not_refill_the_allowance(server, dump, tmp_path):
    server.fail(XML, *[Fault(ignore_range=True, drop_after=1000)] * 100)
    with pytest.raises(DownloadError, match="Gave up"):
        download(dump, tmp_path)


@pytest.mark.parametrize(
    ("held", "asked"),
    [(CONTENT, []), (CONTENT + b"more", [None]), (b"stale", ["bytes=5-", None])],
    ids=["whole", "long", "stale"],
)
def test_any_partial_file_ends_right(server, dump, tmp_path, partial, held, asked):
    partial.write_bytes(held)
    assert fetched(dump, tmp_path) == CONTENT
    assert ranges(server) == asked


def test_a_wrong_checksum_leaves_nothing(server, dump, tmp_path):
    server.files[server.path(XML)] = CONTENT[::-1]
    with pytest.raises(DownloadError, match=f"{XML} arrived twice with the wrong sha1"):
        download(dump, tmp_path)
    assert not list(tmp_path.glob(f"{XML}*"))


@pytest.mark.parametrize("headers", [{}, {"Content-Length": None, "Content-Type": "text/html"}])
def test_a_login_page_does_not_replace_what_has_arrived(server, dump, tmp_path, partial, headers):
    partial.write_bytes(CONTENT[:1000])
    server.fail(XML, Fault(status=200, headers=headers))
    with pytest.raises(DownloadError, match="should have 300,000 bytes"):
        download(dump, tmp_path)
    assert partial.read_bytes() == CONTENT[:1000]


def test_answers_without_a_length_may_be_short_but_not_long(server, dump, tmp_path):
    server.fail(XML, Fault(headers={"Content-Length": None}, drop_after=1000))
    assert fetched(dump, tmp_path / "short") == CONTENT
    server.fail(XML, Fault(headers={"Content-Length": None}, body=CONTENT * 2))
    with pytest.raises(DownloadError, match="sends over 300,000"):
        download(dump, tmp_path / "long")


@pytest.mark.parametrize(("status", "advice"), [(403, "WIKISENSE_CONTACT"), (404, "--date")])
def test_a_refusal_is_not_retried(server, dump, tmp_path, status, advice):
    server.fail(XML, Fault(status=status))
    with pytest.raises(DownloadError, match=f"{XML}.*{status}.*{advice}"):
        download(dump, tmp_path)
    assert len(server.gets(XML)) == 1


def test_retry_after_is_obeyed_up_to_the_limit(server, dump, tmp_path):
    server.fail(XML, Fault(status=429, headers={"Retry-After": 1}))
    assert fetched(dump, tmp_path / "short") == CONTENT
    first, second = server.gets(XML)
    assert second.time - first.time >= 1
    server.fail(XML, Fault(status=503, headers={"Retry-After": 86400}))
    with pytest.raises(DownloadError, match="wait of 86,400 seconds"):
        download(dump, tmp_path / "long")


@pytest.mark.parametrize(
    ("asked", "seconds"),
    [("120", 120), ("Sun, 01 Nov 2026 10:01:30 GMT", 90), ("soon", 0), ("-5", 0), ("", 0)],
)
def test_forms_of_retry_after(asked, seconds):
    headers = httpx.Headers({"Retry-After": asked, "Date": "Sun, 01 Nov 2026 10:00:00 GMT"})
    assert http.retry_after(headers) == seconds


def test_a_failure_ends_the_waits_of_other_files(server, dump, tmp_path):
    # The wait holds back every file, so the one that fails must be asked for before it begins.
    server.fail(XML, Fault(status=429, headers={"Retry-After": 60}, delay=1))
    server.fail("categorylinks.sql.gz", Fault(status=400, delay=1.3))
    with pytest.raises(DownloadError, match="400"):
        download(dump, tmp_path)
    assert len(server.gets(XML)) == 1


def test_a_silent_server_times_out(server, dump, tmp_path, monkeypatch):
    monkeypatch.setattr(http, "TIMEOUT_SECONDS", 0.3)
    server.fail(XML, Fault(delay=5, status=403))
    assert fetched(dump, tmp_path) == CONTENT


def test_content_encoding_does_not_alter_the_bytes(server, dump, tmp_path):
    server.fail("redirect.sql.gz", Fault(headers={"Content-Encoding": "gzip"}))
    path = download(dump, tmp_path)[-1]
    assert path.read_bytes() == server.files[server.path(path.name)]
    assert [r.headers["Accept-Encoding"] for r in server.gets(path.name)] == ["identity"]


def test_the_user_agent_carries_a_contact_as_text(server, dump, tmp_path, monkeypatch):
    monkeypatch.setenv("WIKISENSE_CONTACT", "é@example.org\r\nX: 1")
    download(dump, tmp_path)
    agent = server.gets(XML)[0].headers["User-Agent"]
    assert agent.startswith("wikisense/")
    assert "(%C3%A9@example.org%0D%0AX: 1)" in agent


def test_redirects_stay_on_the_mirror(server, dump, tmp_path):
    server.files["/moved"] = CONTENT
    server.fail(XML, Fault(drop_after=9), Fault(status=302, headers={"Location": "/moved"}))
    assert fetched(dump, tmp_path / "moved") == CONTENT
    assert server.gets("/moved")[0].headers["Range"] == "bytes=9-"
    with DumpServer() as other:
        server.fail(XML, Fault(status=302, headers={"Location": f"{other.url}/x"}))
        with pytest.raises(DownloadError, match="redirects to another site"):
            download(dump, tmp_path / "away")
        assert not other.requests
    server.fail(XML, *[Fault(status=302, headers={"Location": XML})] * 20)
    with pytest.raises(DownloadError, match="circle"):
        download(dump, tmp_path / "circle")


@pytest.mark.parametrize(
    ("first", "then", "same"),
    [
        ("http://a.test", "https://a.test", True),
        ("https://a.test", "https://node1.a.test", True),
        ("https://a.test", "http://a.test", False),
        ("https://a.test", "https://nota.test", False),
        ("https://a.test", "https://a.test:8443", False),
    ],
)
def test_what_counts_as_the_same_site(first, then, same):
    assert http.same_site(httpx.URL(first), httpx.URL(then)) == same


def test_free_space_is_needed_only_for_what_is_missing(
    server, dump, tmp_path, monkeypatch, partial
):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=100_000))
    with pytest.raises(DownloadError, match=r"needs [23]\d\d\.\d kB more .* 100\.0 kB is free"):
        download(dump, tmp_path)
    assert not server.gets(XML)
    partial.write_bytes(CONTENT[:250_000])
    assert fetched(dump, tmp_path) == CONTENT


def test_a_disk_that_fills_up(dump, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DownloadError, match=r"is full.*what has arrived is kept"):
        download(dump, tmp_path)
    assert not (tmp_path / XML).exists()


def test_two_processes_fetch_each_file_once_over_three_connections(server, dump, tmp_path):
    server.fail("", *[Fault(delay=0.4)] * 12)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        first, second = pool.map(download, [dump] * 2, [tmp_path] * 2)
    assert first == second
    assert first[0].read_bytes() == CONTENT
    assert [len(server.gets(file.name)) for file in dump.files] == [1] * 6
    assert server.most_at_once == 3


def test_an_http_proxy(server, tmp_path, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.url)
    with DumpServer() as behind:
        assert fetched(find_dump("de", mirror=behind.url), tmp_path) == CONTENT
        assert server.gets(XML)[0].target.startswith(behind.url)
        assert not behind.requests


@pytest.mark.parametrize(
    ("name", "value"), [("SSL_CERT_FILE", "absent.pem"), ("HTTPS_PROXY", "gopher://127.0.0.1:1")]
)
def test_a_bad_setting_is_named(server, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(DownloadError, match=name):
        find_dump("de", mirror=server.url)


@pytest.fixture
def secure(server, tmp_path):
    """The same files over HTTPS, under a certificate from the authority in `ca.pem`."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    for options in [
        "-subj /CN=authority -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=site -keyout site.key -out site.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ]:
        subprocess.run(f"{new} {options}".split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "site.pem", tmp_path / "site.key")
    with DumpServer(tls=tls) as secure:
        secure.files = server.files
        yield secure


def test_a_company_certificate(secure, tmp_path, monkeypatch):
    with pytest.raises(DownloadError, match=r"not trusted.*SSL_CERT_FILE"):
        find_dump("de", mirror=secure.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    assert fetched(find_dump("de", mirror=secure.url), tmp_path) == CONTENT


def test_a_file_but_no_listing_may_be_redirected_to_another_https_host(
    server, secure, dump, tmp_path, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    server.fail(XML, Fault(status=302, headers={"Location": secure.url + server.path(XML)}))
    assert fetched(dump, tmp_path / "files") == CONTENT
    assert len(secure.gets(XML)) == 1
    server.fail("/dewiki/", Fault(status=302, headers={"Location": f"{secure.url}/dewiki/"}))
    with pytest.raises(DownloadError, match="redirects to another site"):
        find_dump("de", mirror=server.url)


def test_an_https_proxy_tunnels(secure, tmp_path, monkeypatch):
    port, asked = httpx.URL(secure.url).port, set()

    def relay(source, target):
        with contextlib.suppress(OSError):  # Either end may hang up first.
            while data := source.recv(1 << 16):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    class Tunnel(socketserver.StreamRequestHandler):
        def handle(self):
            asked.add(self.rfile.readline())
            while self.rfile.readline().strip():
                pass
            with socket.create_connection(("127.0.0.1", port)) as site:
                threading.Thread(target=relay, args=[site, self.request], daemon=True).start()
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                relay(self.request, site)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        try:
            assert fetched(find_dump("de", mirror=secure.url), tmp_path) == CONTENT
        finally:
            proxy.shutdown()
    assert asked == {b"CONNECT 127.0.0.1:%d HTTP/1.1\r\n" % port}
