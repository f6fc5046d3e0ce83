"""`demo --serve`. The tour is tested with the command line as a whole."""

import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest

import wikisense
from wikisense._core.jit import kernel
from wikisense.cli import demo as demo_module
from wikisense.sample import SAMPLE_DUMP
from wikisense.wikitext import scanner


@pytest.mark.skipif(os.name != "posix", reason="needs echo as a browser, and SIGINT")
def test_serve_opens_the_explorer_and_leaves_nothing_behind(tmp_path):
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    own = {"BROWSER": "echo opened %s", "TMPDIR": str(tmp_path), "WIKISENSE_API_KEY": ""}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    line = [sys.executable, "-m", "wikisense", "demo", "--serve", "--port", str(port)]
    with subprocess.Popen(line, env=os.environ | own, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = next(said for said in demo.stdout if said.startswith("opened ")).split()[1]
            assert url == f"http://127.0.0.1:{port}"
            with httpx.Client(base_url=url, trust_env=False) as client:
                assert "Link a text" in client.get("/").text
                assert client.get("/v1/info").json()["name"] == "samplewiki"
            assert list(tmp_path.glob("*/sample"))
        finally:
            demo.send_signal(signal.SIGINT)
        demo.communicate()
    assert demo.returncode == 0
    assert not list(tmp_path.glob("*/sample"))


def test_serve_takes_the_usual_port_unless_it_is_busy(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(demo_module, "DEFAULT_PORT", port)
        assert "--port 0 " in " ".join(demo_module._serving(None))
    assert f"--port {port} " in " ".join(demo_module._serving(None))


def test_serve_names_a_missing_extra_before_building(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "wikisense.server.running", raising=False)
    status, shown, said = run("demo", "--serve")
    assert (status, shown) == (1, "")
    assert "the extra 'server'" in said


def test_the_scanner_reads_the_sample_alike_as_plain_python(sample, tmp_path, monkeypatch):
    def uncompiled(*arguments):
        return compiled.__wrapped__(*map(kernel._as_python, arguments))

    compiled = scanner.scan_pages
    monkeypatch.setattr(scanner, "scan_pages", uncompiled)
    parts = wikisense.build(SAMPLE_DUMP, tmp_path / "kb", stages=[]).store.manifest["parts"]
    assert {"pages", "links", "categories", "languages"} <= parts.keys()
    assert parts == {name: sample.store.manifest["parts"][name] for name in parts}
