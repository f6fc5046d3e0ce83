import csv
import gzip
import io
import json
import uuid

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.errors import InputError
from wikisense.files.document_columns import WantedColumns
from wikisense.files.document_files import list_files
from wikisense.files.documents import BadRecord, Document, read_documents, read_files
from wikisense.files.lists import read_list


def read(*sources, **options):
    """(id, text) for a document, and the line for a bad record."""
    return [
        (item.id, item.text) if isinstance(item, Document) else item.line
        for item in read_documents(sources, **options)
    ]


def test_a_text_file_is_exact(write):
    path = write("\ufeff One\r\n\r\ntwo 🙂\r".encode(), "a.txt")
    assert read(path) == [(path.as_posix(), " One\r\n\r\ntwo 🙂\r")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b'{"id": 7, "text": "a"}\n\n{"ID": "07", "Text": "b"}'),
        ("a.JSONL", b'\xef\xbb\xbf{"_id": 7, "Body": "a"}\r\n{"_id": "07", "Body": "b"}\r\n'),
        ("a.jsonl.gz", gzip.compress(b'{"id": 7, "text": "a"}\n{"id": "07", "text": "b"}\n')),
        ("a.json", b'[\n {"doc_id": 7,\n "content": "a"},\n {"doc_id": "07", "content": "b"}\n]'),
        ("no-suffix", b'{"id": 7, "text": "a"}\n{"id": "07", "text": "b"}\n'),
    ],
)
def test_json_keeps_ids_as_they_are(write, name, content):
    assert read(write(content, name)) == [(7, "a"), ("07", "b")]


def test_bad_json_records_have_their_lines(write):
    lines = [
        b'{"id": 1}',
        b'{"id": 2, "text": "good"}',
        b'{"id": 3, "text": "cut',
        b'{"id": 4, "text": "caf\xe9"}',
        b'{"id": 5, "text": 5}',
        b'{"text": "no id"}',
        b'"text"',
        b"[" * 100_000,
        b'{"id": 9, "text": ""}',
    ]
    path = write(b"\n".join(lines), "a.jsonl")
    assert read(path) == [1, (2, "good"), 3, 4, 5, 6, 7, 8, (9, "")]
    assert str(next(read_documents(path))) == f"{path.as_posix()}, line 1: the record has no text."


@pytest.mark.parametrize(
    "content",
    [
        'id,title,text\n007,T,"a, b"\n8,,c\n',
        "\ufeffID;Title;TEXT\r\n007;T;a, b\r\n;;\r\n8;;c\r\n",
        "News of May\t\t\n\nbody\tid\theadline\na, b\t007\tT\nc\t8\t\n",
        ',id,title,text,\n0,007,T,"a, b",\n1,8,,c,\n',
    ],
)
def test_tables_as_people_save_them(write, content):
    documents = list(read_documents(write(content.encode(), "a.csv")))
    assert [(d.id, d.title, d.text) for d in documents] == [("007", "T", "a, b"), ("8", None, "c")]


@given(st.lists(st.text('ab ,;"\r\n\té', max_size=12), min_size=1, max_size=5))
def test_cells_are_what_a_csv_writer_was_given(tmp_path_factory, texts):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *rows])
    assert read(path) == rows


def test_a_table_goes_on_after_bad_rows(write):
    rows = b'id,text\n1,a\n2,b,c\n3\n4,"open\n5,e\n6,caf\xe9\n7,"again\n8,"two\nlines"\n9,i\n'
    expected = [("1", "a"), 3, 4, 5, ("5", "e"), 7, 8, ("8", "two\nlines"), ("9", "i")]
    assert read(write(rows, "a.csv")) == expected


def test_one_column_and_no_header(write):
    path = write(b'text\nOne; two, three\n"Four, five"\n', "a.csv")
    name = path.as_posix()
    assert read(path) == [(f"{name}:2", "One; two, three"), (f"{name}:3", "Four, five")]
    path = write(b"1\tOne\n2\tTwo\n", "a.tsv")
    with pytest.raises(InputError, match="--no-header"):
        read(path, text_column="2")
    assert read(path, id_column="1", text_column="2", header=False) == [("1", "One"), ("2", "Two")]


def test_a_missing_or_ambiguous_text_column(write):
    with pytest.raises(InputError, match=r"'id', 'story'.*--text-column"):
        read(write(b"id,story\n1,a\n", "a.csv"))
    both = write(json.dumps({"id": 1, "text": "a", "body": "b"}).encode(), "a.jsonl")
    with pytest.raises(InputError, match="either 'text' or 'body'"):
        read(both)
    with pytest.raises(InputError, match="no column 'story'"):
        read(both, text_column="story")
    assert read(both, text_column="BODY") == [(1, "b")]


def test_parquet(tmp_path, write):
    table = pa.table({"Id": [5, 6], "text": ["a", None], "spans": [[[0, 1]], []]})
    pq.write_table(table, tmp_path / "a.parquet")
    good, bad = read_documents(tmp_path / "a.parquet", extra_columns=["spans"])
    assert (good.id, good.text, good.extra, bad.line) == (5, "a", {"spans": [[0, 1]]}, 2)
    key = uuid.UUID(int=1)
    pq.write_table(pa.table({"id": [key.bytes], "text": ["a"]}), tmp_path / "b.parquet")
    assert read(tmp_path / "b.parquet") == [(key.hex, "a")]
    with pytest.raises(InputError, match="as Parquet"):
        read(write(b"id,text\n1,a\n", "c.parquet"))


def test_a_folder_is_read_in_order_and_lists_what_it_skips(tmp_path):
    files = {"b.txt": b"b", "a/z.md": b"z", "a/.x": b"", "c.png": b"", "d.txt": b"\xff", "e": b"e"}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    skipped = []
    items = list(read_documents(tmp_path, on_skip=lambda path, _: skipped.append(path.name)))
    assert [getattr(item, "text", None) for item in items] == ["z", "b", None, "e"]
    assert "d.txt, line 1: this is not UTF-8" in str(items[2])
    assert skipped == [".x", "c.png"]


def test_a_cut_archive_keeps_what_came_before(write):
    lines = "".join(f'{{"id": {n}, "text": "{n * n}"}}\n' for n in range(20_000))
    *documents, last = read_documents(write(gzip.compress(lines.encode())[:-500], "a.jsonl.gz"))
    assert [document.id for document in documents] == list(range(len(documents)))
    assert isinstance(last, BadRecord)
    assert f"first {len(documents):,} records" in last.cause


def test_a_missing_file_is_found_before_any_is_read(write, tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.txt"):
        read_documents([write(b"a", "a.txt"), tmp_path / "gone.txt"])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"Plain, text\r\n", [("standard input", "Plain, text\r\n")]),
        (b'\n{"id": 1, "text": "a"}\n', [(1, "a")]),
        (b"id,text\n1,a\n", [("1", "a")]),
    ],
)
def test_standard_input(monkeypatch, content, expected):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert read("-") == expected


def texts(write, content, name, **options):
    return [item.text for item in read_documents(write(content.encode(), name), **options)]


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("text,lang,type\nOne,en,post\nTwo,id,tweet\nThree,en,post\n", "One Two Three"),
        ("text,kind,parent\nOne,comment,post\nTwo,a,b\n", "One Two"),
        ("tweet,lang,type\nOne,id,text\nTwo,en,photo\n", "One Two"),
        ("id,text\n1,One\nid,body\n3,Three\n", "One body Three"),
        ("text\nid,tweet\ncomment,post\n", "id,tweet comment,post"),
        ("Exported,2024-05-01\nlang,text\nen,One\n", "One"),
        ("Description,News,\nid,lang,text\n1,en,One\n2,en,Two\n", "One Two"),
        ("Description,News\n\nid,text\n1,One\n", "One"),
        ("Comment\nid,text\n1,One\n", "One"),
        ("My notes\ntext\nOne\n", "One"),
        ("id,text\n1,One\n\ufeffid,text\n2,Two\n", "One Two"),
    ],
)
def test_no_row_of_data_is_taken_for_the_header(write, content, expected, header):
    assert texts(write, content, "a.csv", header=header) == expected.split()


def test_an_unclear_header_is_refused(write):
    with pytest.raises(InputError, match="'story', 'lang', 'type'"):
        texts(write, "story,lang,type\nOne,id,tweet\nTwo,en,post\n", "a.csv")
    with pytest.raises(InputError, match="line 1 or line 2 could be the header"):
        texts(write, "Description,News\nid,text\n1,One\n", "a.csv")
    with pytest.raises(InputError, match="--no-header"):
        texts(write, "One\tpost\nTwo\tcomment\n", "a.tsv", text_column="1")


def test_a_list_keeps_the_rows_above_a_cell_that_says_text(write):
    path = write(b"Paris,city\nUlysses,text\nOslo,city\n", "a.csv")
    assert read_list(path) == ["Paris,city", "Ulysses,text", "Oslo,city"]


def test_json_fields_count_wherever_they_first_appear(write):
    records = [{"description": "early"}] * 150
    records += [{"id": 7, "Title": "T", "description": "short", "text": "late", "name": "N"}]
    records += [{"text": "a", "body": "b"}, {"description": "last", "id": None}]
    path = write("\n".join(map(json.dumps, records)).encode(), "a.jsonl")
    *_, late, unclear, last = read_documents(path)
    assert (late.id, late.title, late.text) == (7, "T", "late")
    assert "line 152: either 'text' or 'body'" in str(unclear)
    assert last.id.endswith("a.jsonl:153")
    assert list(read_documents(path, title_column="name"))[150].title == "N"


ARTICLES = [{"description": "short", "text": "One"}, {"text": "Two"}]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("name", ["a.json", "no-suffix"])
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"description": "A feed", "articles": ARTICLES}, "One Two"),
        ({"description": "A feed", "articles": ["One", "Two"]}, "One Two"),
        ({"status": "ok", "response": {"found": ARTICLES, "tags": ["a"]}}, "One Two"),
        ({"description": "A feed", "articles": []}, ""),
        ({"content": ARTICLES, "page": 1}, "One Two"),
        (
            [{"articles": ARTICLES}, {"description": "Page 2", "articles": ARTICLES[1:]}],
            "One Two Two",
        ),
        ({"text": "One", "comments": ARTICLES}, "One"),
        ({"abstract": "One", "spans": [{"start": 0, "end": 1, "text": "O"}]}, "One"),
        ([{"description": "One", "reviews": ARTICLES}, {"description": "Two"}], "One Two"),
    ],
)
def test_records_within_an_object(write, content, expected, name, indent):
    documents = list(read_documents(write(json.dumps(content, indent=indent).encode(), name)))
    assert [document.text for document in documents] == expected.split()
    assert len({document.id for document in documents}) == len(documents)


def test_an_object_with_a_text_and_records_is_refused_until_told(write):
    content = '{"description": "Tea",\n "reviews": ' + json.dumps(ARTICLES) + "}"
    with pytest.raises(InputError, match=r"either 'description' or 'reviews\.text'"):
        texts(write, content, "a.json")
    assert texts(write, content, "a.json", text_column="description") == ["Tea"]
    assert texts(write, content, "a.json", text_column="reviews.text") == ["One", "Two"]


def test_the_other_columns_can_be_kept(write, tmp_path):
    record = {"id": "1", "body": "One", "text": "other", "Year": "2024"}
    pq.write_table(pa.Table.from_pylist([record]), tmp_path / "a.parquet")
    table = write(b"id,body,text,Year\n1,One,other, 2024\n", "a.csv")
    files = list_files(
        [table, write(json.dumps(record).encode(), "a.jsonl"), tmp_path / "a.parquet"]
    )
    documents = read_files(files, WantedColumns(text="body", rest=True))
    assert [document.extra for document in documents] == [{"text": "other", "Year": "2024"}] * 3
