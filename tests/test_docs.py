"""Every example of the README and the manual runs, and every link leads somewhere."""

import json
import re
import shutil
import signal
import socket
from pathlib import Path

import pytest

import manual_files
import wikisense
from dump_server import DumpServer
from manual import FENCE, NOT_RUN, PAGES, ROOT, Block, Reader, blocks

# The name under which a page's commands know the file that it shows.
SHOWN_FILES = {
    "aliases.md": "ours.csv",
    "entities.md": "rules.toml",
    "tables.md": "pairs.csv",
    "wikitext.md": "templates.toml",
}
LIBRARIES = {
    "drop-ins.md": "fastapi uvicorn rdflib spotlight spacy_dbpedia_spotlight tagme",
    "export.md": "pandas polars duckdb",
    "integrations.md": "pandas sklearn spacy",
    "search.md": "ir_measures",
    "server.md": "fastapi uvicorn rdflib",
}
SYSTEM_FILES = {
    "coreference.md": "/usr/share/wordnet",
    "drop-ins.md": shutil.which("curl") or "curl",
    "server.md": shutil.which("curl") or "curl",
}


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    manual_files.stock(folder)
    return folder


@pytest.fixture(scope="module")
def mirror():
    with DumpServer() as server:
        manual_files.stock_mirror(server)
        yield server.url


@pytest.fixture
def reader(page, stock, mirror, run, capsys, tmp_path, monkeypatch):
    for library in LIBRARIES.get(page.name, "").split():
        pytest.importorskip(library)
    if not Path(needed := SYSTEM_FILES.get(page.name, ROOT)).exists():
        pytest.skip(f"{needed} is not installed")
    monkeypatch.chdir(shutil.copytree(stock, tmp_path / "reader"))
    settings = {"WIKISENSE_MIRROR": mirror, "HF_HUB_OFFLINE": "1", "no_proxy": "*"}
    for name, value in (settings | {"WIKISENSE_API_KEY": ""}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "getaddrinfo", _on_loopback(socket.getaddrinfo))
    scope = {"print": _print_and_stop_serving, "report": manual_files.REPORT}
    # A page that does not start with a build takes up where the README ends.
    if not any("wikisense build simple" in block.code for block in blocks(page)):
        monkeypatch.setenv("WIKISENSE_KB", str(Path("kb").resolve()))
        scope |= {"wikisense": wikisense, "wiki": wikisense.open()}
    reader = Reader(run, capsys, mirror, scope)
    with reader.running:
        yield reader


def _on_loopback(look_up):
    def guarded(host, *arguments, **options):
        assert host == "127.0.0.1", f"an example looks up {host}"
        return look_up(host, *arguments, **options)

    return guarded


def _print_and_stop_serving(*values):
    """`serve(..., on_ready=print)` runs until Ctrl-C."""
    print(*values)
    if str(values[0]).startswith("http://127.0.0.1:"):
        signal.raise_signal(signal.SIGINT)


@each([page for page in PAGES if any(block.language != "text" for block in blocks(page))])
def test_the_examples_run(page, reader):
    for block in blocks(page):
        match block.language:
            case "sh":
                reader.shell(block)
            case "python":
                reader.python(block)
            case "csv" | "toml":
                Path(SHOWN_FILES[page.name]).write_text(block.code, "utf-8")
            case "json":
                json.loads(block.code)
            case other:
                assert other == "text", f"{block.place}: nothing runs {other}"


@each([ROOT / "docs/pages.md"])
@pytest.mark.parametrize(
    ("language", "code", "complaint"),
    [
        ("sh", "wikisense page 'No such page'", "No such page"),
        ("python", "wiki.page('Wien').title  # 'Salzburg'", "gives 'Vienna'"),
        ("python", "print([1])\n# [2]", r"gives \[1\]"),
    ],
)
def test_a_wrong_example_is_noticed(reader, language, code, complaint):
    follow = reader.shell if language == "sh" else reader.python
    with pytest.raises(AssertionError, match=complaint):
        follow(Block(language, code, "here"))


def test_each_reason_for_not_running_is_needed():
    found = [block for page in PAGES for block in blocks(page)]
    examples = [command for block in found for command in block.commands()]
    assert [p for p in NOT_RUN if not any(re.search(p, example) for example in examples)] == []


def _prose(page):
    return FENCE.sub("", page.read_text("utf-8"))


def _anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", _prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def _links(page):
    for name, anchor in re.findall(r"\]\(([^)#:\s]*)(?:#([^)]*))?\)", _prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


@each(PAGES)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in _links(page):
        assert target.exists()
        assert not anchor or anchor in _anchors(target), f"{target.name}#{anchor}"
