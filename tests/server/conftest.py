"""Real servers on loopback, each a process of its own."""

import contextlib
import os
import subprocess
import sys
from typing import NamedTuple

import httpx
import pytest

import wikis
import wikisense
from wikisense.sample import SAMPLE_DUMP

MARKUP_TITLE = 'Tom & "Jerry"? (50% café)'


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    http: httpx.Client
    log: object

    def call(self, name, **body):
        reply = self.http.post(f"/v1/{name}", json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()["result"]


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Runs `wikisense serve` with these arguments, and with some limits changed."""
    for library in "fastapi", "uvicorn", "rdflib":
        pytest.importorskip(library)

    @contextlib.contextmanager
    def start(*arguments, key="", **limits):
        code = (
            f"from wikisense import limits; vars(limits).update({limits!r}); "
            "from wikisense.cli.main import entry_point; raise SystemExit(entry_point())"
        )
        command = [sys.executable, "-c", code, "serve", "--port", "0", *map(str, arguments)]
        log = tmp_path_factory.mktemp("server") / "log"
        with (
            log.open("w") as messages,
            subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=messages,
                text=True,
                env=os.environ | {"WIKISENSE_API_KEY": key},
            ) as process,
        ):
            try:
                line = process.stdout.readline()
                assert line.startswith("Ready at http://127.0.0.1:"), log.read_text()
                url, headers = line.split()[-1], {"Authorization": f"Bearer {key}"} if key else {}
                with httpx.Client(
                    base_url=url, headers=headers, timeout=60, trust_env=False
                ) as http:
                    yield Server(url, process, http, log)
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def plain_server(start_server, sample_kb):
    """The sample wiki, with the default settings."""
    with start_server("--kb", sample_kb, "--workers", 1) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="session")
def wikipedia_kb(tmp_path_factory):
    """The sample's pages as a slice of English Wikipedia, with an odd title and an outside page."""
    folder = tmp_path_factory.mktemp("wikipedia")
    text = f"[[{MARKUP_TITLE}|Zork & Zing]] is shown in [[Quuxville]]. [[es:Dibujo]]"
    pages = [(MARKUP_TITLE, "A cartoon from [[Paris]]. [[es:Tomás]]")]
    pages += [(f"Show {n}", text) for n in range(3)]
    added = "".join(wikis.page(*page)(9000 + n) for n, page in enumerate(pages))
    dump = SAMPLE_DUMP.read_text("utf-8").replace("//example.org/", "//en.wikipedia.org/", 1)
    (folder / "dump.xml").write_text(dump.replace("</mediawiki>", added + "</mediawiki>"), "utf-8")
    wikisense.build(folder / "dump.xml", folder / "kb", partial=True)
    return folder / "kb"


@pytest.fixture(scope="session")
def keyed_server(start_server, wikipedia_kb, tmp_path_factory):
    """One with a key, and with every other start-up option that needs no download."""
    folder = tmp_path_factory.mktemp("options")
    documents = [{"id": "cats", "text": "The jaguar hunts."}, {"id": 7, "text": "A piano piece."}]
    wikisense.open(wikipedia_kb).index(documents, folder / "notes")
    pages = ("Tomás", "Un gato animado."), ("Dibujo", "Un programa de [[Tomás]].")
    (folder / "es.xml").write_bytes(wikis.dump(*pages, lang="es"))
    wikisense.build(folder / "es.xml", folder / "es")
    arguments = ["--kb", wikipedia_kb, "--workers", 1, "--index", folder / "notes"]
    arguments += ["--other", folder / "es", "--allow-host", "Wiki.Test"]
    with start_server(
        *arguments, "--allow-origin", "https://App.test:443/", key="s3cret+/"
    ) as server:
        yield server
    assert "Traceback" not in server.log.read_text()
    assert "s3cret" not in server.log.read_text()
