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
from docs import generate_reference
from dump_server import DumpServer
from manual import FENCE, NOT_RUN, PAGES, ROOT, Block, Reader, blocks

LIBRARIES = {
    "docs/clean-text.md": "pandas polars duckdb",
    "docs/deploy.md": "fastapi uvicorn rdflib",
    "docs/papers.md": "ir_measures",
    "docs/reference/integrations.md": "pandas sklearn spacy",
    "docs/reference/server.md": "fastapi uvicorn rdflib spotlight spacy_dbpedia_spotlight tagme",
}


def _name(page):
    return page.relative_to(ROOT).as_posix()


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=_name)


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
    for library in LIBRARIES.get(_name(page), "").split():
        pytest.importorskip(library)
    if "\ncurl " in page.read_text("utf-8") and not shutil.which("curl"):
        pytest.skip("curl is not installed")
    monkeypatch.chdir(shutil.copytree(stock, tmp_path / "reader"))
    settings = {"WIKISENSE_MIRROR": mirror, "HF_HUB_OFFLINE": "1", "no_proxy": "*"}
    for name, value in (settings | {"WIKISENSE_API_KEY": ""}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(socket, "getaddrinfo", _on_loopback(socket.getaddrinfo))
    scope = {"print": _print_and_stop_serving}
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
            case "csv" | "jsonl" | "toml":
                block.save()
            case "json":
                json.loads(block.code)
            case other:
                assert other == "text", f"{block.place}: nothing runs {other}"


@each([ROOT / "docs/lookup.md"])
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


def test_the_contents_lead_to_every_page():
    contents = ROOT / "docs/README.md"
    linked = {target for target, _ in _links(contents)}
    assert set(PAGES) - linked == {ROOT / "README.md", contents}


def test_the_pages_that_the_code_names_exist():
    files = [ROOT / "CHANGELOG.md"]
    for folder in "src", "benchmarks":
        files += [*(ROOT / folder).rglob("*.py"), *(ROOT / folder).rglob("*.toml")]
    missing = [
        f"{_name(file)}: {page}"
        for file in files
        for page in re.findall(r"\bdocs/[\w/-]+\.md", file.read_text("utf-8"))
        if not (ROOT / page).exists()
    ]
    assert missing == []


def test_the_generated_reference_is_current():
    made = generate_reference.pages()
    stale = [_name(page) for page, text in made.items() if page.read_text("utf-8") != text]
    assert not stale, f"run: {generate_reference.COMMAND}"
