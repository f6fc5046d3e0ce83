"""`demo --serve`. The tour is tested with the command line as a whole."""

import os
import signal
import subprocess
import sys

import httpx
import pytest


@pytest.mark.skipif(os.name != "posix", reason="needs echo as a browser, and SIGINT")
def test_serve_opens_the_explorer_and_leaves_nothing_behind(tmp_path):
    pytest.importorskip("fastapi")
    pytest.importorskip("uvicorn")
    own = {"BROWSER": "echo opened %s", "TMPDIR": str(tmp_path), "WIKISENSE_API_KEY": ""}
    line = [sys.executable, "-m", "wikisense", "demo", "--serve"]
    with subprocess.Popen(line, env=os.environ | own, stdout=subprocess.PIPE, text=True) as demo:
        try:
            url = next(said for said in demo.stdout if said.startswith("opened ")).split()[1]
            with httpx.Client(base_url=url, trust_env=False) as client:
                assert "Link a text" in client.get("/").text
                assert client.get("/v1/info").json()["name"] == "samplewiki"
            assert list(tmp_path.glob("*/sample"))
        finally:
            demo.send_signal(signal.SIGINT)
        demo.communicate()
    assert demo.returncode == 0
    assert not list(tmp_path.glob("*/sample"))


def test_serve_names_a_missing_extra_before_building(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "wikisense.server.running", raising=False)
    status, shown, said = run("demo", "--serve")
    assert (status, shown) == (1, "")
    assert "the extra 'server'" in said
