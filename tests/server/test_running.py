"""Starting and stopping, the limits on bodies and the queue, and workers that fail."""

import contextlib
import os
import shutil
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from wikisense import WikisenseError, limits

psutil = pytest.importorskip("psutil")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals")

BODY = b'{"text": "Paris"}'
LENGTH = b"Content-Length: %d" % len(BODY)


def workers_of(server):
    return psutil.Process(server.process.pid).children()


def wait_for(server, **state):
    """The deadline only keeps a broken server from hanging the tests."""
    deadline = time.monotonic() + 120
    while not state.items() <= (health := server.http.get("/health").json()).items():
        if time.monotonic() > deadline:
            pytest.fail(f"The server stayed at {health}.")
        time.sleep(0.01)


def wait_until_closed(server):
    with contextlib.suppress(ConnectionError):
        while True:
            socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)).close()
            time.sleep(0.01)


def send(server, header=LENGTH, body=BODY, path=b"/v1/link"):
    """A request over a bare connection, which the test may leave unfinished."""
    connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=30)
    head = b"POST %b HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n" % path
    connection.sendall(head + header + b"\r\n\r\n" + body)
    return connection


def status_of(connection):
    with connection:
        return int(connection.recv(4096).split()[1])


def test_a_large_body_is_refused_before_it_has_all_arrived(plain_server):
    assert status_of(send(plain_server, b"Content-Length: 99999999999", b"")) == 413
    size = limits.REQUEST_BYTES + 1
    endless = b"%x\r\n" % (10 * size) + b" " * size
    assert status_of(send(plain_server, b"Transfer-Encoding: chunked", endless)) == 413
    assert plain_server.http.post("/v1/link", content=b" " * size).status_code == 413
    wait_for(plain_server, requests=0)


def test_an_endless_header_is_refused(plain_server):
    with socket.create_connection(("127.0.0.1", httpx.URL(plain_server.url).port), 30) as client:
        client.sendall(b"GET /health HTTP/1.1\r\nX: ".ljust(limits.REQUEST_HEAD_BYTES + 1, b"a"))
        assert status_of(client) == 400


def test_a_full_queue_refuses_and_a_client_that_leaves_frees_its_place(plain_server):
    (worker,) = workers_of(plain_server)
    worker.suspend()
    try:
        waiting = [send(plain_server) for _ in range(limits.QUEUE_REQUESTS)]
        # The health check answers, though the only worker does not.
        wait_for(plain_server, status="ok", requests=limits.QUEUE_REQUESTS)
        refused = plain_server.http.post("/v1/link", json={"text": "a"})
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        for connection in waiting[1:-1]:
            connection.close()
        wait_for(plain_server, requests=2)
        late = send(plain_server)
    finally:
        worker.resume()
    assert [status_of(connection) for connection in (waiting[0], waiting[-1], late)] == [200] * 3


def test_a_request_that_its_client_gave_up_does_not_keep_a_worker(slim_server):
    (worker,) = workers_of(slim_server)
    worker.suspend()
    with send(slim_server):
        wait_for(slim_server, requests=1)
    assert slim_server.call("entity_type", title="Paris") == "LOC"
    assert not worker.is_running()


def test_many_clients_each_get_their_own_answer(plain_server):
    texts = [" " * n + "Leo Tolstoy" for n in range(128)]
    with ThreadPoolExecutor(32) as clients:
        found = clients.map(lambda text: plain_server.call("link", text=text), texts)
    assert [mentions[0]["start"] for mentions in found] == list(range(128))


def test_slow_clients_and_stuck_workers_do_not_stop_the_server(start_server, slim_kb):
    small = {"REQUEST_SECONDS": 1, "UPLOAD_SECONDS": 0.3, "QUEUE_BYTES": 1000}
    with start_server("--kb", slim_kb, "--workers", 2, warm=False, **small) as server:
        assert status_of(send(server, body=BODY[:5])) == 408
        # The head and the body go in one piece, so that the short wait for a body plays no part.
        assert status_of(send(server, b"Content-Length: 1001", b" " * 1001)) == 429
        for worker in workers_of(server):
            worker.suspend()
        assert list(map(status_of, [send(server), send(server)])) == [413, 413]
        wait_for(server, status="ok", workers=2, requests=0)
        # Only a worker looks at the parameters, so this refusal comes from a new one.
        assert status_of(send(server, path=b"/v1/link?text=a")) == 400

        workers = workers_of(server)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
    assert len(workers) == 2
    assert not any(worker.is_running() for worker in workers)


def test_a_dead_worker_is_replaced_on_the_same_build_and_sigterm_lets_a_request_finish(
    start_server, slim_kb, build, tmp_path
):
    kb = shutil.copytree(slim_kb, tmp_path / "kb")
    with start_server("--kb", kb, "--workers", 1, warm=False) as server:
        build(("Paris", "A prince of Troy."), stages=["names"], replace=True)
        # While the build is out of reach, no worker can start, and no request is left waiting.
        kb.rename(tmp_path / "away")
        (worker,) = workers_of(server)
        worker.suspend()
        request = send(server)
        wait_for(server, requests=1)
        worker.kill()
        assert status_of(request) == 500
        wait_for(server, status="restarting")
        refused = server.http.post("/v1/link", json={"text": "a"})
        assert (refused.status_code, "No worker can be started" in refused.text) == (503, True)
        (tmp_path / "away").rename(kb)
        assert server.call("entity_type", title="Paris") == "LOC"

        (worker,) = workers_of(server)
        worker.suspend()
        request = send(server, b"Content-Length: 18", b'{"title": "Paris"}', b"/v1/entity_type")
        wait_for(server, requests=1)
        for process in server.process, worker:
            process.terminate()
        wait_until_closed(server)
        worker.resume()
        assert status_of(request) == 200
        assert server.process.wait(30) == 0
    assert not worker.is_running()


def test_a_busy_port_is_a_clear_error(plain_server, run, sample_kb):
    port = httpx.URL(plain_server.url).port
    status, _, message = run("serve", "--kb", sample_kb, "--port", port)
    assert status == 1
    assert f"port {port}: " in message
    assert "another --port" in message


def test_an_index_that_cannot_be_opened_stops_the_start(start_server, run, slim_kb, tmp_path):
    status, output, message = run(
        "serve", "--kb", slim_kb, "--port", 0, "--workers", 1, "--index", tmp_path / "lost"
    )
    assert (status, output) == (1, "")
    assert "lost" in message


def test_stalled_requests_without_the_key_keep_out_no_one_who_has_it(keyed_server):
    stalled = [
        send(keyed_server, b"Content-Length: 99", b"text=", b"/tagme/tag")
        for _ in range(limits.QUEUE_REQUESTS + 1)
    ]
    dropped = len(stalled) - limits.QUEUE_REQUESTS // 4
    try:
        assert {status_of(connection) for connection in stalled[:dropped]} == {408}
        assert keyed_server.call("entity_type", title="Paris") == "LOC"
        form, no_header = {"text": "Paris", "gcube-token": "s3cret+/"}, {"Authorization": ""}
        assert keyed_server.http.post("/tagme/tag", data=form, headers=no_header).status_code == 200
        assert keyed_server.http.get("/health").json()["requests"] == 0
    finally:
        for connection in stalled:
            connection.close()


def test_an_encoder_that_workers_cannot_get_stops_the_start(start_server, sample):
    from wikisense.server.options import ServerOptions
    from wikisense.server.running import serve

    with pytest.raises(WikisenseError, match="Give its encoder by name"):
        serve(sample.with_encoder(lambda texts: [[1.0]] * len(texts)), ServerOptions(port=0))
