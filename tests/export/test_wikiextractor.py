import bz2
import json
import shutil

import pytest

from wikis import dump, page
from wikisense.export.folders import file_name

ARTICLE = page(
    'A&B "é"', "1 < 2 [[x y/é|&]] [[Help:Z|z]].\n== [[Use]] ==\nIt.\n== Why? ==\nSo.", id=4
)
PLAIN = "1 &lt; 2 &amp; z.\nUse.\nIt.\nWhy?\nSo."
TITLE = "A&amp;B &quot;é&quot;"
URL = "https://wiki.test/wiki?curid=4"


@pytest.fixture
def source(write):
    return write(dump(ARTICLE))


@pytest.fixture
def many(write):
    """Under --text, each is a record of 10 bytes."""
    return write(dump(*((f"P{n}", f"Page{n:03}") for n in range(205))), "many.xml")


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(found)}


def test_doc_layout(source, run, tmp_path):
    expected = f'<doc id="4" url="{URL}" title="{TITLE}">\n{TITLE}\n\n{PLAIN}\n\n</doc>\n'
    old_flags = "--no-templates --discard_empty --lists --sections --processes 2 -q".split()  # noqa: SIM905
    assert run("extract", source, "-o", tmp_path / "out", *old_flags)[0] == 0
    assert files(tmp_path / "out") == {"AA/wiki_00": expected.encode()}
    assert (tmp_path / "out.LICENSE.txt").exists()
    assert run("extract", source, "-o", "-")[1] == expected


def test_json_and_text_layouts(source, run):
    record = {"id": "4", "revid": "1001", "url": URL, "title": TITLE, "text": PLAIN}
    assert run("extract", source, "--json", "-o", "-")[1] == json.dumps(record) + "\n"
    assert run("extract", source, "--text")[1] == PLAIN + "\n\n\n"


def test_links(source, run):
    def text(*flags):
        return json.loads(run("extract", source, "--json", "-l", *flags)[1])["text"]

    assert text("--html-safe", "False") == (
        '1 < 2 <a href="X%20y/%C3%A9">&</a> z.\n<a href="Use">Use</a>.\nIt.\nWhy?\nSo.'
    )
    assert '&lt;a href="Use"&gt;Use&lt;/a&gt;' in text()
    assert '<a href="Help%3AZ">z</a>' in text("--html-safe", "", "-ns", "Help")


def test_a_jsonl_name_keeps_the_full_record(source, run, tmp_path):
    run("extract", source, "--json", "--links", "-o", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["links"][0]["target"] == "X y/é"


def test_removed_filters(write, run):
    source = write(dump(("A", "Long enough."), ("B", "Short."), ("C", "Many things.{{disambig}}")))
    flags = "--text", "--min_text_length", "7", "--filter_disambig_pages"
    assert run("extract", source, *flags)[1] == "Long enough.\n\n\n"


def test_files_are_filled_up_to_their_size(many, run, tmp_path):
    run("extract", many, "--text", "-b", "1K", "-c", "-o", tmp_path / "out")
    found = {name: bz2.decompress(content) for name, content in files(tmp_path / "out").items()}
    sizes = {name: len(content) for name, content in found.items()}
    assert sizes == {"AA/wiki_00.bz2": 1020, "AA/wiki_01.bz2": 1020, "AA/wiki_02.bz2": 10}
    assert b"".join(found.values()).split() == [b"Page%03d" % n for n in range(205)]


def test_a_run_replaces_an_earlier_one_and_nothing_else(many, source, run, tmp_path):
    out = tmp_path / "out"
    run("extract", many, "--text", "-b", "0", "-o", out)
    assert files(out)["AC/wiki_04"] == b"Page204\n\n\n"
    for name in ("notes.txt", "AB/wiki_notes"):
        (out / name).write_text("mine")
    run("extract", source, "-c", "-o", out)
    assert list(files(out)) == ["AA/wiki_00.bz2", "AB/wiki_notes", "notes.txt"]
    assert not (out / "AC").exists()


def test_a_failed_run_leaves_the_folder_as_it_was(source, write, run, tmp_path):
    cut, out = write(dump(ARTICLE, ("B", "b"))[:-30], "cut.xml"), tmp_path / "out"
    assert run("extract", cut, "-o", out)[0] == 1
    assert not out.exists()
    run("extract", source, "--json", "-o", out)
    before = files(out)
    assert run("extract", cut, "-o", out)[0] == 1
    assert files(out) == before


def test_an_input_among_the_old_files_is_refused(source, run, tmp_path):
    (tmp_path / "AA").mkdir()
    inside = shutil.copy(source, tmp_path / "AA/wiki_07")
    assert "also an input" in run("extract", inside, "-o", tmp_path)[2]


def test_names_go_on_after_zz():
    names = [file_name(number) for number in (0, 99, 100, 2600, 67599, 67600)]
    assert " ".join(names) == "AA/wiki_00 AA/wiki_99 AB/wiki_00 BA/wiki_00 ZZ/wiki_99 BAA/wiki_00"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["--templates", "cache.txt"], "cache of templates"),
        (["--namespaces", "Help"], "use -ns"),
        (["--json", "--text"], "not both"),
        (["-c"], "apply to a folder"),
    ],
)
def test_unclear_flags_are_refused(source, run, flags, reason):
    status, out, messages = run("extract", source, "-o", "-", *flags)
    assert (status, out) == (1, "")
    assert reason in messages


@pytest.mark.parametrize("flags", [["--html"], ["--keep_tables"], ["--log_file", "x"], ["-a"]])
def test_flags_that_cannot_be_honoured_are_refused(source, run, capsys, flags):
    with pytest.raises(SystemExit, match="2"):
        run("extract", *flags, source)
    assert "is not supported: " in capsys.readouterr().err
