import bz2
import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense import limits
from wikisense.dumps import sql_script
from wikisense.dumps.sql import read_table, table_columns, table_name
from wikisense.errors import DumpError, LimitError

CREATE = rb"""CREATE TABLE `props` (
  `page` int(10) unsigned NOT NULL DEFAULT 0 COMMENT 'a, b); it\'s',
  `kind` enum('a,b','c)') NOT NULL,
  `value` blob,
  `key` decimal(5,2) DEFAULT NULL,
  PRIMARY KEY (`page`,`kind`),
  KEY `by_value` (`value`(10),`page`)
) ENGINE=InnoDB DEFAULT CHARSET=binary;
"""
HEADER = b"/*M!999999\\- enable the sandbox mode */ \n-- MariaDB dump 10.19  Distrib 10.11\n\n"
OPENING = b"LOCK TABLES `props` WRITE;\n/*!40000 ALTER TABLE `props` DISABLE KEYS */;\n"
CLOSING = b"/*!40000 ALTER TABLE `props` ENABLE KEYS */;\nUNLOCK TABLES;\n\n-- Dump completed\n"
INSERT = b"INSERT INTO `props` VALUES "
BODY = INSERT + b"(1,'a','one',0.5),(2,'a','t\\'wo',NULL);\n" + INSERT + b"(3,'a','',-1e-05);\n"
ROWS = [(1, b"one"), (2, b"t'wo"), (3, b"")]
WHOLE = HEADER + CREATE + OPENING + BODY + CLOSING


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("sql") / "props.sql"

    def save(content):
        path.write_bytes(content)
        return path

    return save


def rows(path, number="page", text="value"):
    return [
        row
        for batch in read_table(path, [number], [text])
        for row in zip(batch[number].tolist(), batch[text].raws(), strict=True)
    ]


def test_name_and_columns_come_from_create_table(saved):
    assert table_name(saved(WHOLE)) == "props"
    assert table_columns(saved(WHOLE)) == ["page", "kind", "value", "key"]


@pytest.mark.parametrize(
    "content",
    [
        WHOLE,
        gzip.compress(WHOLE),
        bz2.compress(WHOLE),
        b"\xef\xbb\xbf" + WHOLE,
        WHOLE.replace(b"\n", b"\r\n"),
        WHOLE.replace(b"`", b'"'),
        WHOLE.replace(b"`page`", b"Page").replace(b"`props`", b"wiki.props"),
        WHOLE.replace(b"VALUES ", b"VALUES\n").replace(b"),(", b"),\n("),
        WHOLE.replace(b"),(", b");\n" + INSERT + b"("),
        WHOLE.replace(b",'", b", '"),
        WHOLE.replace(b"INSERT INTO", b"insert  ignore into", 1),
        WHOLE.replace(b"INSERT INTO", b"REPLACE INTO"),
        WHOLE.replace(b"TABLE `props` (", b"TABLE IF NOT EXISTS `props` ( -- it's; a (note\n"),
        WHOLE.replace(b");\nINSERT", b");\n-- more\ncommit;\nINSERT"),
        CREATE + BODY,
    ],
    ids=lambda _: "",
)
def test_every_way_to_write_a_table_gives_the_same_rows(saved, content):
    assert rows(saved(content)) == ROWS


@pytest.mark.parametrize(
    ("literal", "value"),
    [
        (rb"'\0\b\n\r\t\Z\\\'\"\q'", b"\0\b\n\r\t\x1a\\'\"q"),
        (rb"'\%\_'", rb"\%\_"),
        (b"'it''s'''", b"it's'"),
        (b'"say ""it\'s"""', b'say "it\'s"'),
        (b"'),(1,\\'a\\');\n'", b"),(1,'a');\n"),
        (b"_binary '\xff\x00\xfe'", b"\xff\x00\xfe"),
        (b"_utf8mb4'\xc3\xa9'", "é".encode()),
        (b"0x00fF41", b"\0\xffA"),
        (b"_binary 0x41", b"A"),
        (b"X'4142'", b"AB"),
        (b"NULL", b""),
        (b"'NULL'", b"NULL"),
        (b"-1.5", b"-1.5"),
    ],
)
def test_text_literals(saved, literal, value):
    assert rows(saved(CREATE + INSERT + b"(7,'a',%b,NULL);" % literal)) == [(7, value)]


@pytest.mark.parametrize(
    ("literal", "value"),
    [(b"NULL", -1), (b"-2", -2), (b"'12'", 12), (b"9223372036854775807", 2**63 - 1)],
)
def test_number_literals(saved, literal, value):
    assert rows(saved(CREATE + INSERT + b"(%b,'a','',0);" % literal)) == [(value, b"")]


def test_a_column_list_overrides_the_order_of_create_table(saved):
    listed = b"INSERT INTO `props` (`value`, `page`) VALUES ('four',4);\n"
    assert rows(saved(CREATE + BODY + listed + BODY)) == [*ROWS, (4, b"four"), *ROWS]
    with pytest.raises(DumpError, match="no column kind; its columns are value, page"):
        rows(saved(CREATE + listed), text="kind")


def test_an_empty_table_has_no_batches_but_its_columns_are_checked(saved):
    path = saved(HEADER + CREATE + OPENING + CLOSING)
    assert list(read_table(path, ["page"], [])) == []
    with pytest.raises(DumpError, match="no column to; its columns are page, kind, value, key"):
        rows(path, text="to")


def test_a_file_cut_anywhere_before_its_closing_lines_is_refused(saved):
    for length in range(1, WHOLE.index(CLOSING) + 1):
        with pytest.raises(DumpError, match=r"props\.sql, line \d+"):
            rows(saved(WHOLE[:length]))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"(4,'a','b')", "does not have 4 values"),
        (b"(4,'a','b',0,0)", "does not have 4 values"),
        (b"(4,'a',,0)", "damaged"),
        (b"(4,'a','b'c',0)", "damaged"),
        (b"(4,'a',word,0)", "damaged"),
        (b"(4,'a',0x4,0)", "damaged"),
        (b"(4,'a',0x4g,0)", "damaged"),
        (b"(4,'a','b',0)(5,'a','b',0)", "damaged"),
        (b"\0\0\0\0", "damaged"),
        (b"(4.5,'a','b',0)", "whole number .* in page"),
        (b"('','a','b',0)", "whole number"),
        (b"(9223372036854775808,'a','b',0)", "whole number"),
    ],
)
def test_a_damaged_row_is_reported_with_its_place(saved, monkeypatch, row, cause):
    monkeypatch.setattr(sql_script, "READ_BYTES", 50)
    monkeypatch.setattr(sql_script, "LOOKAHEAD_BYTES", 400)
    before = CREATE + BODY * 20 + INSERT
    place = re.escape(f"props.sql, line 49 (byte {len(before):,} of its SQL)")
    with pytest.raises(DumpError, match=f"{place}.*{cause}"):
        rows(saved(before + row + b";\n" + BODY))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><title>404</title>", "expected the CREATE TABLE.*DOCTYPE"),
        (BODY, "expected the CREATE TABLE"),
        (b"SET " + b"/* " * 500_000, "expected the CREATE TABLE"),
        (CREATE + BODY + b"(9,'a','lost',0);\n", "expected an SQL statement"),
        (WHOLE + WHOLE.replace(b"props", b"other"), "a second table"),
        (CREATE + BODY.replace(b"props", b"other"), "a second table"),
    ],
    ids=lambda _: "",
)
def test_other_content_is_never_skipped(saved, content, cause):
    with pytest.raises(DumpError, match=cause):
        rows(saved(content))


def test_a_string_that_never_ends_stops_at_the_limit(saved, monkeypatch):
    monkeypatch.setattr(limits, "SQL_STATEMENT_BYTES", limits.MEGABYTE)
    with pytest.raises(LimitError, match="line 9"):
        rows(saved(CREATE + INSERT + b"(1,'" + b"x" * 3 * limits.MEGABYTE))


def test_a_large_table_comes_in_batches_with_progress(saved):
    path = saved(CREATE + (INSERT + b"(1,'a','%b',0);\n" % (b"x" * 1000)) * 10_000)
    reports = []
    batches = list(read_table(path, ["page"], ["value"], lambda *report: reports.append(report)))
    assert sum(batch["page"].sum() for batch in batches) == 10_000
    assert max(len(batch["value"].data) for batch in batches) < 5 * limits.MEGABYTE
    done = [report[1] for report in reports]
    assert done == sorted(done)
    assert done[0] < done[-1] == reports[-1][2] == path.stat().st_size


def escaped(value):
    for byte, letter in zip(b"\\\0\n\r\x1a'\"", b"\\0nrZ'\"", strict=True):
        value = value.replace(bytes([byte]), bytes([ord("\\"), letter]))
    return b"'%b'" % value


SPELLINGS = [
    escaped,
    lambda value: b"_binary " + escaped(value),
    lambda value: b"'%b'" % value.replace(b"\\", b"\\\\").replace(b"'", b"''"),
    lambda value: b"0x" + value.hex().encode() if value else b"''",
]
TRICKY = st.lists(st.sampled_from(b"'\"\\\n\0(),; n%_x\xff"), max_size=30).map(bytes)
ROW = st.tuples(
    st.integers(1 - 2**63, 2**63 - 1),
    TRICKY | st.binary(),
    st.sampled_from(SPELLINGS),
    st.sampled_from([b",", b",\r\n", b";\n" + INSERT]),
)


@given(st.lists(ROW, min_size=10), st.integers(1, 100))
def test_rows_survive_any_spelling_and_any_window(saved, table, window):
    body = b"".join(
        b"(%d,%b,%b,NULL)%b" % (page, spell(value), spell(value), separator)
        for page, value, spell, separator in table
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sql_script, "READ_BYTES", window)
        patch.setattr(sql_script, "LOOKAHEAD_BYTES", len(CREATE))
        found = rows(saved(CREATE + INSERT + body + b"(0,0,0,0);"))
    assert found == [*(row[:2] for row in table), (0, b"0")]


@given(st.integers(0, len(WHOLE)), st.integers(0, 5), TRICKY)
def test_any_damage_gives_rows_or_a_dump_error(saved, at, removed, added):
    try:
        found = rows(saved(WHOLE[:at] + added + WHOLE[at + removed :]))
    except DumpError as error:
        assert "props.sql" in str(error)
    else:
        assert len(found) == len(ROWS)


def test_a_real_table(data):
    path = data / "wiki/formats/aawiki-20260101-categorylinks.sql.gz"
    text = gzip.decompress(path.read_bytes())
    expected = re.findall(rb",'(page|subcat|file)',\d+,(\d+)\)", text)
    assert table_name(path) == "categorylinks"
    assert len(expected) > 100
    assert rows(path, "cl_target_id", "cl_type") == [(int(id_), kind) for kind, id_ in expected]
    assert rows(path, "cl_from", "cl_sortkey")[:2] == [(1341, b"DIAGRAPH01"), (1343, b"SJ\nSJ")]
