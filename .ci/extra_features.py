"""Uses each extra's feature in the environment that runs this file; see check-install.

extra_features.py works EXTRA...     the feature gives its result
extra_features.py missing EXTRA...   it fails with one message that names the extra
"""

import contextlib
import json
import subprocess
import sys
import urllib.request
import zipfile
from collections.abc import Iterator
from pathlib import Path

import wikisense
from wikisense.sample import SAMPLE_DUMP

TEXT = "Mercury is the closest planet to the Sun."
PLANET = "Mercury (planet)"
WIKISENSE = str(Path(sys.executable).with_name("wikisense"))
WORD_XML = (
    '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    f"<w:body><w:p><w:r><w:t>{TEXT}</w:t></w:r></w:p></w:body></w:document>"
)
PDF = f"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length {len(TEXT) + 30}>> stream
BT /F 12 Tf 50 700 Td ({TEXT}) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""


class CommandError(Exception):
    """Holds what a failed command wrote to standard error."""


def command(*arguments: str) -> str:
    done = subprocess.run([WIKISENSE, *arguments], capture_output=True, text=True, timeout=600)
    if done.returncode:
        raise CommandError(done.stderr)
    return done.stdout


@contextlib.contextmanager
def talking_to(*arguments: str) -> Iterator[subprocess.Popen[str]]:
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([WIKISENSE, *arguments], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def next_line(process: subprocess.Popen[str]) -> str:
    if not (line := process.stdout.readline()):
        raise CommandError(process.stderr.read())
    return line


def dask() -> None:
    Path("news.txt").write_text(TEXT)
    with contextlib.ExitStack() as stack:
        address = "tcp://127.0.0.1:0"
        with contextlib.suppress(ImportError):
            from distributed import LocalCluster

            cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
            address = stack.enter_context(cluster).scheduler_address
        assert PLANET in command("link", "news.txt", "--scheduler", address)


def documents() -> None:
    Path("note.html").write_text(f"<html><body><p>{TEXT}</p></body></html>")
    Path("note.pdf").write_text(PDF)
    with zipfile.ZipFile("note.docx", "w") as archive:
        archive.writestr("word/document.xml", WORD_XML)
    assert command("link", "note.html", "note.pdf", "note.docx").count(PLANET) == 3


def evaluate() -> None:
    Path("docs.jsonl").write_text(json.dumps({"id": "a", "text": TEXT}))
    Path("topics.tsv").write_text("1\tplanet\n")
    Path("qrels.txt").write_text("1 0 a 1\n")
    command("index", "docs.jsonl", "--index", "index")
    files = "--index", "index", "--topics", "topics.tsv", "--qrels", "qrels.txt"
    assert "1.0" in command("evaluate", "retrieval", *files)


def lemmas() -> None:
    wiki = wikisense.build(SAMPLE_DUMP, "lemmas-kb", lemmas=True, stages=["terms"])
    assert wiki.store.terms.vocabulary.stemmer == "lemmas:en"


def mcp() -> None:
    client = {"name": "check", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    call = {"name": "link_entities", "arguments": {"text": TEXT}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": call},
    ]
    with talking_to("mcp") as process:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            if "id" in message:
                reply = next_line(process)
    assert PLANET in reply


def neural() -> None:
    # A text of our own, since an answer from an infobox would load no model.
    question, text = "Who designed the viaduct?", "The viaduct was designed by Ada Moss in 1890."
    assert "Ada Moss" in command("ask", question, "--text", text, "--neural")


def parquet() -> None:
    Path("news.txt").write_text(TEXT)
    command("link", "news.txt", "--out", "links.parquet")
    command("export", "pages", "--out", "pages.parquet")
    assert "Mercury" in command("link", "pages.parquet", "--text-column", "title")


def server() -> None:
    with talking_to("serve", "--port", "0", "--workers", "1") as process:
        url = next_line(process).split()[-1]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        body, headers = json.dumps({"text": TEXT}).encode(), {"Content-Type": "application/json"}
        assert (
            PLANET.encode() in fetch(urllib.request.Request(f"{url}/v1/link", body, headers)).read()
        )
        assert b"<script" in fetch(url).read()
        process.terminate()
        print(process.stderr.read(), end="")


def sklearn() -> None:
    from wikisense.integrations.sklearn import ConceptVectorizer

    assert ConceptVectorizer().fit_transform([TEXT]).nnz


def spacy() -> None:
    command("corpus", "--out", "silver.spacy")
    from spacy import blank

    nlp = blank("en")
    nlp.add_pipe("wikisense")
    assert nlp(TEXT).ents[0].kb_id_ == PLANET


def refusal(extra: str) -> str:
    try:
        globals()[extra]()
    except (CommandError, wikisense.WikisenseError) as error:
        return str(error)
    return f"{extra} was not needed"


if __name__ == "__main__":
    expected, *extras = sys.argv[1:]
    if not Path("kb").exists():
        wikisense.build(SAMPLE_DUMP, "kb")
    for extra in extras:
        if expected == "works":
            globals()[extra]()
        else:
            message = refusal(extra)
            assert f"'.[{extra}]'" in message and "Traceback" not in message, message
