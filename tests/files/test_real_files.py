"""What all readers of users' files share: decoding, pipes, limits, and our own tables read back."""

import bz2
import csv
import doctest
import gzip
import io
import os
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from wikisense import limits
from wikisense.errors import InputError, LimitError
from wikisense.files import documents, lines, pairs
from wikisense.files.cells import table_text
from wikisense.files.conll import read_conll
from wikisense.files.documents import read_documents
from wikisense.files.lists import read_list
from wikisense.files.pairs import read_pairs
from wikisense.files.rows import read_rows, written_rows
from wikisense.files.topics import read_judgements, read_topics
from wikisense.linking.aliases.table import read_aliases
from wikisense.linking.evaluation.datasets import read_labelled
from wikisense.relatedness.evaluation.datasets import read_ratings

LABELLED = '{"text": "café", "mentions": [{"start": 0, "end": 4, "title": "Tea"}]}'
# For each reader: a file's suffix, its text, and a function that must find "café" in it.
READERS = {
    "pairs": ("csv", "word1,word2\ncafé,tea\n", lambda p: next(read_pairs(p)).a),
    "ratings": ("csv", "word1,word2,score\ncafé,tea,1\n", lambda p: read_ratings(p).pairs[0][0]),
    "documents": ("csv", "id,text\n1,café\n", lambda p: next(read_documents(p)).text),
    "topics": ("csv", "id,query\n1,café\n", lambda p: read_topics(p)["1"]),
    "bare topics": ("csv", "1,café\n", lambda p: read_topics(p)["1"]),
    "judgements": ("txt", "1 0 café 1\n", lambda p: min(read_judgements(p)["1"])),
    "graded": ("csv", "qid,doc,rel\n1,café,1E+00\n", lambda p: min(read_judgements(p)["1"])),
    "conll": ("txt", "café B-LOC\n", lambda p: read_conll(p)[0].text),
    "aliases": ("csv", "name,title\ncafé,Tea\n", lambda p: read_aliases(p)[0].name),
    "array": ("json", '[\n{"name": "café", "id": 1}\n]', lambda p: read_aliases(p)[0].name),
    "labelled": ("json", f"[{LABELLED}]", lambda p: read_labelled(p)[0].text),
    "list": ("txt", "café\n", lambda p: read_list(p)[0]),
}
STREAMING = ("pairs", "documents")
every_reader = pytest.mark.parametrize(("suffix", "text", "read"), READERS.values(), ids=READERS)


@every_reader
def test_windows_and_compressed_files_read_alike(write, suffix, text, read):
    saved = text.replace("\n", "\r\n").encode("utf-8-sig")
    for ending, pack in (("", bytes), (".gz", gzip.compress), (".BZ2", bz2.compress)):
        assert read(write(pack(saved), f"a.{suffix}{ending}")) == "café"


@every_reader
def test_what_is_not_text_is_refused_with_its_cause(write, suffix, text, read):
    for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
        with pytest.raises(InputError, match=r"a\.\w+, line 1: .*Save the file as UTF-8"):
            read(write(text.encode(encoding), f"a.{suffix}"))
    with pytest.raises(InputError, match=r"a\.xlsx, line 1: .*in Excel"):
        read(write(b"PK\x03\x04\x14\x00", "a.xlsx"))


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd")
@every_reader
def test_a_pipe_is_read_only_once(tmp_path, suffix, text, read):
    out, into = os.pipe()
    os.write(into, text.encode())
    os.close(into)
    (tmp_path / f"a.{suffix}").symlink_to(f"/dev/fd/{out}")
    assert read(tmp_path / f"a.{suffix}") == "café"
    os.close(out)


def test_a_table_of_queries_in_a_pipe_keeps_its_ids(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'id,query\nq1,"a, b"\n')))
    assert read_topics(None) == {"q1": "a, b"}


def test_a_third_column_does_not_join_the_query(write):
    with pytest.raises(InputError, match="line 2: there is more than an id and a query"):
        read_topics(write(b"1\tcats\t\n2\tdogs\task again\n", "a.tsv"))


@pytest.mark.parametrize(
    "content",
    [
        'Sentence #,Word,POS,Tag\nSentence: 1,Ada,NNP,B-per\n,",",",",O\nSentence: 2,"""",``,O\n',
        'Names of May;;\n\nLabel;Token;Note\nB-PER;Ada;sure\nO;,;\n;;\nO;"""";\n',
        'sentence_id\ttoken\ttag\n1\tAda\tB-PER\n1\t,\tO\n2\t"\tO\n',
        'Ada\tB-PER\r\n","\tO\r\n\t\r\n""""\tO\r\n',
    ],
)
def test_tagged_tokens_from_a_spreadsheet(write, content):
    sentences = read_conll(write(content.encode(), "a.csv"))
    assert [s[:2] for s in sentences] == [(["Ada", ","], [(0, 1, "PER")]), (['"'], [])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", ' Paris, Texas \r\n\r\n"Heroes"\n'),
        ("a.csv", '"Paris, Texas"\r\n"""Heroes"""\r\n'),
        ("a.csv", 'Title\nParis, Texas\n"""Heroes"""\n'),
        ("a.csv", 'Held out;\n\nYear;Title\n1984;Paris, Texas\n;\n1977;"""Heroes"""\n'),
    ],
)
def test_a_list_of_titles(write, name, content):
    assert read_list(write(content.encode(), name)) == ["Paris, Texas", '"Heroes"']


CELLS = st.text("a1 ,;\"'\n\t=+-@.＝", max_size=6)
TABLES = st.lists(st.tuples(st.just("id"), CELLS, CELLS), min_size=1, max_size=3)


@given(TABLES, st.sampled_from(",\t"))
def test_our_tables_hold_no_formula_and_read_back_the_same(rows, separator):
    # Such a row, if each of its lines has all its tabs, is also two rows with stray quote marks.
    assume(separator == "," or not any({"\t", "\n"} <= set("".join(row)) for row in rows))
    text = table_text([("word1", "word2", "more"), *rows], separator)
    saved = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    for cell in (cell for row in saved for cell in row):
        is_number = cell[:1] in "+-" and not cell[1:].strip("1.") and len(cell) > 1
        assert is_number or not cell.lstrip().startswith(tuple("=+-@＝"))
    assert [row.cells for row in written_rows(io.StringIO(text, newline=""), "a")[1]] == saved
    _, *read = read_rows(io.StringIO(text, newline=""), "a")[1]
    assert [row.cells for row in read] == [[cell.strip() for cell in row] for row in rows]


def test_piped_output_reads_back_the_same(run, sample_kb, write):
    pairs = [("=1+1", '"Heroes" of old'), ("'@home", "two  spaces,\ta tab\nand a line"), ("-5", "")]
    given = write(table_text([("a", "b"), *pairs], ",").encode(), "pairs.csv")
    _, shown, _ = run("relate", "--kb", sample_kb, "--method", "esa", "--pairs", given)
    assert "\n'=1+1\t" in shown
    assert [pair[1:] for pair in read_pairs(write(shown.encode(), "out.tsv"))] == pairs


def test_ids_read_back_without_their_apostrophe(write):
    text = table_text([("id", "text"), ("=a", "b"), ("'=a", "b"), ("'a", "b")], ",")
    assert [d.id for d in read_documents(write(text.encode(), "a.csv"))] == ["=a", "'=a", "'a"]


@pytest.mark.parametrize("name", sorted({*READERS} - {*STREAMING}))
def test_a_file_that_is_held_whole_has_a_limit(write, monkeypatch, name):
    suffix, text, read = READERS[name]
    monkeypatch.setattr(limits, "WHOLE_FILE_LINES", 10)
    blanks = 10 - text.count("\n")
    assert read(write((text + "\n" * blanks).encode(), f"a.{suffix}")) == "café"
    with pytest.raises(LimitError, match="limit of 10 lines"):
        read(write((text + "\n" * (blanks + 1)).encode(), f"a.{suffix}"))


@pytest.mark.parametrize("row", ['1,"a\n\n\n\nb"\n', "1,a,,,,\n"])
def test_a_row_has_limits(write, monkeypatch, row):
    monkeypatch.setattr(limits, "ROW_LINES", 4)
    monkeypatch.setattr(limits, "ROW_SEPARATORS", 4)
    assert len(list(read_documents(write(b'id,text\n1,"a\n\n\nb"\n2,c,,,\n', "a.csv")))) == 2
    with pytest.raises(LimitError, match=r"line 2: .* 4 (lines|separators)"):
        list(read_documents(write(f"id,text\n{row}".encode(), "a.csv")))


def test_long_texts_make_a_sample_short(monkeypatch):
    monkeypatch.setattr(lines, "HELD_CHARACTERS", 10)
    rows = iter([["abc", 1], ["defghij"], ["k"], ["l"], ["m"]])
    assert [len(lines.first_few(rows, count, iter)) for count in (5, 2, 2)] == [2, 2, 1]


def test_a_word_file_is_measured_unpacked(tmp_path, monkeypatch):
    pytest.importorskip("markitdown")
    monkeypatch.setattr(limits, "RICH_FILE_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes((1 << 20) + 1))
    with pytest.raises(LimitError, match="limit of 1 MB"):
        list(read_documents(tmp_path / "a.docx"))


def test_enrich_suggests_only_what_it_writes(run, sample_kb, tmp_path):
    for name in ("a.csv", "a.parquet"):
        status, _, messages = run("enrich", "Lion", "--kb", sample_kb, "--out", tmp_path / name)
        assert status == 1
        assert "End the name with .jsonl, .jsonl.gz or .jsonl.bz2," in messages


def test_the_index_command_verifies(run, sample, sample_kb, tmp_path):
    index = sample.index([{"id": 1, "text": "a lion"}], tmp_path / "index").path
    assert run("index", "--verify", "--index", index)[0] == 0
    (path,) = index.glob("parts/segment_*")
    path.write_bytes(path.read_bytes().replace(b"lion", b"loin"))
    status, _, messages = run("index", "--verify", "--index", index)
    assert (status, "The index is damaged" in messages, path.name in messages) == (1, True, True)


@pytest.mark.parametrize("module", [documents, pairs])
def test_the_docstrings_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(module) == (0, 2)
