"""A mistyped path is not taken for a text, and no output replaces its own input."""

import sys

import pytest

from wikisense.cli.main import main

EARLIER = "id,text\n1,Paris is in France.\n"


@pytest.fixture(autouse=True)
def earlier(tmp_path, monkeypatch, sample_kb):
    """Yesterday's output, beside the folder data/news."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WIKISENSE_KB", str(sample_kb))
    (tmp_path / "data/news").mkdir(parents=True)
    (tmp_path / "data/news/a.txt").write_text("Paris is in France.")
    (tmp_path / "links.csv").write_text(EARLIER)
    return tmp_path / "links.csv"


@pytest.mark.parametrize("name", ["link", "tag"])
@pytest.mark.parametrize(
    "slip",
    [
        ["data/nwes"],
        ["dta/news"],
        ["Nwes"],
        ["news/"],
        ["~/no-such-news"],
        ["My News"],
        ["My", "News"],
        ["Old News/2024"],
        ["the news of last week.csv"],
        ["news.jsnl"],
        ["data/*.jsonl"],
        ["data", "more"],
        [""],
        [],
    ],
    ids=str,
)
def test_a_mistyped_input_leaves_the_earlier_output(run, earlier, name, slip):
    status, _, message = run(name, *slip, "--out", earlier)
    assert (status, len(message.splitlines())) == (1, 1)
    assert earlier.read_text() == EARLIER


@pytest.mark.parametrize("slip", ["dta/news", "nwes", "News_2024", "news.jsnl"])
def test_a_mistyped_input_makes_no_new_output(run, tmp_path, slip):
    assert "--text" in run("link", slip, "--out", "new.csv")[2]
    assert not (tmp_path / "new.csv").exists()


@pytest.mark.parametrize("slip", ["data/nwes", "./nwes", "nwes/", "/no/such/news"])
def test_a_missing_path_is_an_error_without_an_output_too(run, slip):
    status, shown, message = run("link", slip)
    assert (status, shown, "Cannot read" in message) == (1, "", True)


@pytest.mark.parametrize(
    "line",
    [
        ["Paris/London"],
        ["data/text from Paris is here."],
        ["the", "data", "of", "Paris"],
        ["Paris", "--out", "new.csv"],
        ["She left Paris.", "--out", "links.csv"],
        ["--text", "Paris", "--out", "links.csv"],
        ["data/news", "--out", "links.csv"],
    ],
    ids=str,
)
def test_texts_and_folders_are_still_linked(run, tmp_path, line):
    status, shown, _ = run("link", "--method", "prior", "--threshold", 0, *line)
    assert status == 0
    assert "/Paris" in (tmp_path / line[-1]).read_text() if "--out" in line else "Paris" in shown


@pytest.mark.parametrize(
    "line",
    [
        "link --file - --out links.csv",
        "tag --out links.csv",
        "search --topics - --run links.csv",
    ],
)
def test_an_output_is_not_the_file_on_standard_input(earlier, monkeypatch, capsys, line):
    with earlier.open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert main(line.split()) == 1
    assert "also an input" in capsys.readouterr().err
    assert earlier.read_text() == EARLIER


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("news.csv", EARLIER),
        ("speech.csv", "start,end,text\n0,5,Paris is in France.\n"),
        ("news.jsonl", '{"text": "Start at the end of Paris: title, start, end, confidence."}\n'),
    ],
)
def test_a_pipe_does_not_replace_the_documents_that_it_may_come_from(run, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    status, _, message = run("link", "--out", name, stdin=content.encode())
    assert (status, "piped" in message) == (1, True)
    assert (tmp_path / name).read_text() == content


@pytest.mark.parametrize("name", ["link", "tag", "entities"])
@pytest.mark.parametrize("out", ["new.tsv", "new.csv.gz", "new.jsonl", "new.parquet"])
def test_a_pipe_replaces_earlier_results(run, tmp_path, name, out):
    assert run(name, "--out", out, stdin=EARLIER.encode())[0] == 0
    before = (tmp_path / out).read_bytes()
    assert run(name, "--out", out, stdin=b"Mozart was born in Salzburg.")[0] == 0
    assert (tmp_path / out).read_bytes() != before


def test_a_text_that_could_be_a_path_is_linked_with_a_warning(run):
    status, _, message = run("link", "dta/news")
    assert (status, "no file or folder 'dta/news'" in message) == (0, True)


def test_rows_are_not_appended_to_their_input(earlier, monkeypatch):
    with earlier.open("a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert main(["link", "links.csv"]) == 1
    assert earlier.read_text() == EARLIER


@pytest.mark.parametrize("name", ["concepts", "related", "corefer", "search"])
def test_a_command_that_takes_only_a_text_warns_of_a_path(run, name):
    assert "use --file" in run(name, "data/news/a.txt")[2]
    assert "use --file" not in run(name, "data")[2]
