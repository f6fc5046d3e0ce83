"""Real servers on loopback. Each takes seconds to start, so tests share them."""

import contextlib
import os
import subprocess
import sys
from typing import NamedTuple

import httpx
import pytest

import wikis
import wikisense
from wikisense.coref.model import default_weights, save_weights
from wikisense.sample import SAMPLE_DUMP

MARKUP_TITLE = 'Tom & "Jerry"? (50% café)'
ALIASES = """name,title,id,url
Zorblat,<img src=x onerror=alert(1)>,z1,javascript:alert(1)
Quillfeather,,q1,HTTPS://example.org/q 1
לונדון,London,,
פריז,Paris,,
"""
SKIP_WARMING = """from wikisense.server import pool
pool._START = pool._START.replace(
    "from wikisense.server.worker",
    "from wikisense.server import worker; worker.warm = lambda _: {}; from wikisense.server.worker",
)
"""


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
    """Runs `wikisense serve` with these arguments, and with some limits changed.

    Workers that are not `warm` start without loading Numba, which is most of their cost.
    """
    for library in "fastapi", "uvicorn", "rdflib":
        pytest.importorskip(library)

    @contextlib.contextmanager
    def start(*arguments, key="", warm=True, **limits):
        code = "" if warm else SKIP_WARMING
        code += (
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
        assert "Traceback" not in log.read_text()
        assert not key or key not in log.read_text()

    return start


@pytest.fixture(scope="session")
def plain_server(start_server, sample_kb, tmp_path_factory):
    """The sample wiki and a few aliases, with the default settings."""
    aliases = tmp_path_factory.mktemp("aliases") / "aliases.csv"
    aliases.write_text(ALIASES, encoding="utf-8")
    with start_server("--kb", sample_kb, "--workers", 1, "--aliases", aliases) as server:
        yield server


@pytest.fixture(scope="session")
def slim_kb(tmp_path_factory):
    """The sample wiki, built for linking alone. Its workers are the quickest to warm."""
    folder = tmp_path_factory.mktemp("slim") / "kb"
    wikisense.build(SAMPLE_DUMP, folder, linking_only=True)
    return folder


@pytest.fixture(scope="session")
def slim_server(start_server, slim_kb):
    with start_server("--kb", slim_kb, "--workers", 1) as server:
        yield server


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


def write_wordnet(folder):
    """It knows only that a lorry is a truck."""
    entity = "00000000 03 n 01 entity 0 000 | a gloss\n"
    truck = f"{len(entity):08} 06 n 02 truck 0 lorry 0 001 @ 00000000 n 0000 | a gloss\n"
    (folder / "data.noun").write_bytes((entity + truck).encode())
    places = {"entity": 0, "lorry": len(entity), "truck": len(entity)}
    rows = "".join(f"{word} n 1 1 @ 1 0 {place:08}  \n" for word, place in places.items())
    (folder / "index.noun").write_bytes(rows.encode())
    return folder


def write_model(folder):
    """The default coreference model, except that it resolves no personal pronoun."""
    save_weights(default_weights() | {"personal": {"bias": -1}}, folder / "model.json")
    return folder / "model.json"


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
    arguments += ["--wordnet", write_wordnet(folder), "--coreference-model", write_model(folder)]
    with start_server(
        *arguments, "--allow-origin", "https://App.test:443/", key="s3cret+/"
    ) as server:
        yield server
