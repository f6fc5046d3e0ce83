import csv
import io
import logging
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense import limits
from wikisense.errors import InputError, LimitError
from wikisense.files.pairs import Pair, read_pairs

CLEAN = [("cat", "dog"), ("river bank", "café")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "pairs.csv"

    def read(content, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(pair.a, pair.b) for pair in read_pairs(path, **options)]

    return read


@pytest.mark.parametrize("separator", [",", "\t", ";", "|", ", ", " ; ", " | "])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "layout",
    [
        "cat~dog\nriver bank~café",
        "\ufeffword1~word2\ncat~dog\nriver bank~café\n",
        "\n\ncat~dog\n\n~\nriver bank~café\n\n",
        '"cat"~"dog"\n"river bank"~"café"\n',
        "cat~dog~~\nriver bank~café~~\n",
        "Word 1~Word 2~~\ncat~dog~~\nriver bank~café\n",
        "# Rated in May, twice; see notes\n#\ncat~dog\nriver bank~café\n",
        "My pairs\nleft~right\ncat~dog\nriver bank~café\n",
        "My pairs\n\ncat~dog\nriver bank~café\n",
        "My pairs~~\nExported~today~\n~~\nx1~x2~n\ncat~dog~1\nriver bank~café~2\n",
        "animal~other~mean\ncat~dog~7.5\nriver bank~café~1\n",
        "My pairs~~\n~~\ncat~dog~1\nriver bank~café~2\n",
        "score~word2~note~word1\n1~dog~~cat\n2~café~~river bank\n",
        "word1~word2~label1~label2\ncat~dog~p~q\nriver bank~café~p~q\n",
        "~a~b\n0~cat~dog\n1~river bank~café\n",
        "id~text_a~text_b\n7~cat~dog\n8~river bank~café\n",
    ],
)
def test_layouts_read_like_a_clean_file(read, layout, separator, newline):
    assert read(layout.replace("~", separator).replace("\n", newline)) == CLEAN


@pytest.mark.parametrize(
    "names",
    [
        "word1,word2",
        "a,b",
        "text_a,text_b",
        "Left,Right",
        "sentence1,sentence2",
        "textA,textB",
        "w1,w2",
        "product_a,product_b",
        "source,target",
        "first_word,second_word",
    ],
)
def test_headers(read, names):
    assert read(f"{names}\ncat,dog\n") == [("cat", "dog")]
    assert len(read(f"{names}\ncat,dog\n", header=False)) == 2


@pytest.mark.parametrize(
    "content",
    [
        "cat,dog\nleft,right",
        "left,right,7.5\nup,down,7",
        "cat,dog\nOrwell,1984",
        "cat,dog,n/a\nup,down,7",
        "cat,dog,\nup,down,7",
        "cat,dog,#DIV/0!\nup,down,7",
        "cat,dog,７．５\nup,down,7",
        "boa,bob\nup,down",
        "#metoo,feminism\nup,down",
        "cat,\n,dog",
        "cat,\nup,down",
        "AT_T a,b\nup,down",
    ],
)
def test_first_rows_that_are_data(read, content):
    assert read(content) == [tuple(line.split(",")[:2]) for line in content.split("\n")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", []),
        ("word1,word2\n", []),
        ("sep=;\na,b;c,d\n", [("a,b", "c,d")]),
        ("cat;dog;7,5\nup;down;3,25\n", [("cat", "dog"), ("up", "down")]),
        ("Paris, France;Rome, Italy\n", [("Paris, France", "Rome, Italy")]),
        ("I came; I saw,I left\n", [("I came; I saw", "I left")]),
        ("one,two,three\tfour,five\n", [("one,two,three", "four,five")]),
        ('"x;y;z","u\tv"\n', [("x;y;z", "u\tv")]),
        ('"x, ""y""\r\n\r\nz",w\r\n', [('x, "y"\n\nz', "w")]),
        ('cat\t"x\ny"\nup\tdown\n', [("cat", "x\ny"), ("up", "down")]),
        ('"Weird Al" Yankovic,12" single\n', [('"Weird Al" Yankovic', '12" single')]),
        ('cat\t"Go on\nup\tdown\n', [("cat", '"Go on'), ("up", "down")]),
        ('cat\t"Go on\nup\tStop."\n', [("cat", '"Go on'), ("up", 'Stop."')]),
        ('"Go on\tStop."\t3\n', [('"Go on', 'Stop."')]),
    ],
)
def test_separators_and_quote_marks(read, content, expected):
    assert read(content) == expected


def test_quote_marks_long_after_the_sample(read):
    pairs = read("cat\tdog\n" * 500 + '"Go\ton\nup\tdown\n"x\ny"\tz\n')
    assert pairs[500:] == [('"Go', "on"), ("up", "down"), ("x\ny", "z")]


def test_quote_marks_that_never_close_are_text(read):
    """In quadratic time, this would take many minutes."""
    assert read('x"\t"y\n' * 100_000) == [('x"', '"y')] * 100_000


def test_columns_by_name_or_number(read):
    content = "Notes\nTopic,My Text,Other\nzoo,cat,dog\n"
    assert read(content, columns=["other", "MY_TEXT"]) == [("dog", "cat")]
    assert read(content, columns=["2", "3"], header=True) == [("cat", "dog")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("a,b\ncat,dog\nbird\n", {}, "line 3: the row has 1 of 2 cells"),
        ("bird\ncat,dog\n", {}, "line 1: the row has 1 of 2 cells"),
        ("cat dog\n", {}, "line 1.*Separate cells with"),
        ("a,b\nParis, France,Rome\n", {}, "line 2: the row has 3 cells.*quote marks"),
        ("a,b\nParis, France,Rome\n", {"header": True}, "line 2: the row has 3 cells"),
        ("Paris, France,Rome\ncat,dog\n", {}, "line 1: the row has 3 cells"),
        ('a,b\n"cat,dog\nup,down\n', {}, "line 2: a quoted cell is not closed"),
        ("cat,dog,about 7\nup,down,3\n", {}, "line 1.*--header or --no-header"),
        ("pet,foe\nbig, red,hen\nold, sly,fox\n", {"header": True}, "line 2: the row has 3 cells"),
        ("cat,dog;bird\n", {}, "line 1: either commas or semicolons.*sep="),
        ("question,answer\ncat,dog\n", {}, "line 1.*--header or --no-header"),
        ("Vitamin A,Vitamin B\ncat,dog\n", {}, "line 1.*--header or --no-header"),
        ("cat,dog\nword1,word2\nup,down\n", {}, "line 2: this looks like a header"),
        ("a,b\ncat,dog\n", {"columns": ["a", "c"]}, "no column 'c'.*'a', 'b'"),
        ("cat,dog\n", {"columns": ["0", "1"]}, "no column '0'.*1 to 2"),
        ("t,T,u\n1,2,3\n", {"columns": ["t", "u"]}, "columns 1 and 2 are both"),
        (b"cat,dog\n" * 5000 + b"caf\xe9,tea\n", {}, "line 5001.*as UTF-8"),
        ("cat,dog\n".encode("utf-16"), {}, "line 1.*as UTF-8"),
        ("cat,dog\n".encode("utf-16-le"), {}, "line 1.*as UTF-8"),
        (b"PK\x03\x04\x14\x00", {}, "line 1.*CSV UTF-8"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_errors_name_the_file_place_and_cause(read, content, options, message):
    with pytest.raises(InputError, match=rf"pairs\.csv.*{message}"):
        read(content, **options)


def test_unreadable_paths(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="Cannot read"):
            list(read_pairs(path))


def test_long_cells_are_read_up_to_the_limit(read, monkeypatch):
    assert read(f'"{"x" * 200_000}",y\n') == [("x" * 200_000, "y")]
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 50)
    for cell in ("x" * 51, '"' + "x\n" * 30 + '"', "x" * 500):
        with pytest.raises(LimitError, match="line 2"):
            read(f"a,b\n{cell},y\n")
    monkeypatch.undo()
    assert read("cat,dog") == [("cat", "dog")]


def test_rows_that_are_not_data_are_logged(read, caplog):
    with caplog.at_level(logging.INFO):
        read("# note\nMy pairs\nword1,word2\ncat,dog\n")
    assert [message.split(", ", 1)[1] for message in caplog.messages] == [
        "line 1: taken as a comment: # note",
        "line 2: taken as a title: 'My pairs'",
        "line 3: taken as the header: 'word1', 'word2'",
    ]


def test_standard_input_streams_and_stays_open(monkeypatch):
    source = io.BytesIO(b'a,b\n\n"x\ny",z\n' + b"cat,dog\n" * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(source))
    pairs = read_pairs(None)
    assert [next(pairs), next(pairs)] == [Pair(3, "x\ny", "z"), Pair(5, "cat", "dog")]
    pairs.close()
    assert source.tell() < 100_000


def test_nothing_heavy_is_imported():
    code = "import sys, wikisense.files.pairs; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


cells = st.text('xé1 ,;|"#\n', max_size=8).map(str.strip)


@given(st.lists(st.tuples(cells, cells).filter(any), max_size=8), st.sampled_from(",;|\t"))
def test_what_the_csv_module_writes_comes_back(read, pairs, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([("text1", "text2"), *pairs])
    assert read(written.getvalue()) == pairs


@given(st.text('ab1 ,;|"#\t\r\n\0', max_size=40), st.sampled_from([None, True, False]))
def test_any_text_gives_pairs_or_a_clear_error(read, content, header):
    try:
        assert len(read(content, header=header)) <= len(content.splitlines())
    except InputError as error:
        assert "pairs.csv, line " in str(error)
