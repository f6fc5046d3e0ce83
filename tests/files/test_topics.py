"""Queries, judgements, and documents in markup."""

import io
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikisense.errors import InputError
from wikisense.files.document_markup import trec_records
from wikisense.files.documents import read_documents
from wikisense.files.topics import read_judgements, read_topics

TREC = """<top>
<num> Number: 051
<title> Topic: big, wild
  cats
<desc> Description:
Is 1 < 2?
</top>
<top><num>q2</num><EN-title>R&amp;D</EN-title></top>"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.txt", TREC),
        ("t.tsv", "\ufeff51\tbig, wild cats\r\n\r\nq2\tR&D\r\n"),
        ("t.tsv", "Query\tQID\nbig, wild cats\t51\nR&D\tq2\n"),
        ("t.tsv", '"51"\t"big, wild cats"\n"q2"\t"R&D"\n'),
        ("t.tsv", "51;big, wild cats\nq2;R&D\n"),
        ("t.csv", '"id","text"\n"51","big, wild cats"\n"q2","R&D"\n'),
        ("t.csv", '51,"big, wild cats"\nq2,R&D\n'),
        ("t.csv", "My topics\n\nid;text\n51;big, wild cats\nq2;R&D\n"),
        ("t.jsonl", '{"_id": 51, "text": "big, wild cats"}\n{"_id": "q2", "text": "R&D"}'),
        ("t.json", '[{"qid": 51, "query": "big, wild cats"}, {"qid": "q2", "query": "R&D"}]'),
    ],
)
def test_topics_in_any_form(write, name, content):
    assert read_topics(write(content.encode(), name)) == {"51": "big, wild cats", "q2": "R&D"}


def test_fields_and_plain_lines(write):
    assert read_topics(write(TREC.encode()), ["title", "desc"])["51"] == "big, wild cats Is 1 < 2?"
    lines = write(b'topic title\n\n"a, b\n', "q.txt")
    assert read_topics(lines) == {"1": "topic title", "3": '"a, b'}


@pytest.mark.parametrize(
    "content",
    [
        "1 0 a 2\n1  Q0 b -1\n\n2\t0\ta\t1\r\n",
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\tb\t-1\n2\ta\t1\n",
        "qid iter docno rel\n1 0 a 2\n1 0 b -1\n2 0 a 1\n",
        "Grade;Doc ID;Topic\n2.0;a;1\n-1;b;1\n1;a;2\n",
        "1,a,2\n1,b,-1\n2,a,1\n",
    ],
)
def test_judgements_in_any_form(write, content):
    assert read_judgements(write(content.encode())) == {"1": {"a": 2, "b": -1}, "2": {"a": 1}}


@pytest.mark.parametrize(
    ("read", "content", "message"),
    [
        (read_topics, "1\ta\n1\tb", "line 2: the id '1' is a duplicate"),
        (read_topics, "1\ta\nb", "line 2: there is no tab"),
        (read_topics, '{"text": "a"}', "needs an id and a text"),
        (read_topics, "\n<top><num>1<desc>a</top>", "line 2: the topic has no title"),
        (read_topics, "Report\t\n1\ta", "line 1: the query has no text"),
        (read_topics, "\n", "holds no queries"),
        (read_judgements, "1 0 a 0.5", "line 1: the grade '0.5'"),
        (read_judgements, "1 Q0 a 1 2.5 run", "line 1: a judgement is"),
        (read_judgements, "1 a 1\n1 a 0", "line 2: 'a' already has another grade"),
    ],
)
def test_faults_are_named(write, read, content, message):
    with pytest.raises(InputError, match=message):
        read(write(content.encode()))


def test_a_trec_collection(write):
    content = (
        b"<DOC>\n<DOCNO> AP-1 </DOCNO>\n<HEAD>Big\ncats</HEAD><TEXT><P>R&amp;D</P></TEXT>\n</DOC>"
        b"<doc><text>x</text></doc>\nstray\n<DOC><DOCNO>3</DOCNO>"
    )
    first, *bad = read_documents(write(content, "ap880212"))
    assert (first.id, first.title, first.text) == ("AP-1", "Big cats", "R&D")
    assert [(record.line, record.cause) for record in bad] == [
        (5, "this <DOC> has no <DOCNO>"),
        (6, "this text is outside any <DOC>"),
        (7, "this <DOC> has no </DOC>"),
    ]


@given(st.lists(st.sampled_from(["<DOC>", "</DOC>", "<DOCNO>1</DOCNO>", "<DOCNO>", "\n", "<P>"])))
def test_every_doc_gives_one_record(pieces):
    records = trec_records(iter("".join(pieces).splitlines(keepends=True)), "file")
    assert sum("outside" not in record.fault for record in records) == pieces.count("<DOC>")


def word_file():
    content, space = io.BytesIO(), "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(content, "w") as archive:
        body = "<w:body><w:p><w:r><w:t>Tigers hunt</w:t></w:r></w:p></w:body>"
        archive.writestr("word/document.xml", f'<w:document xmlns:w="{space}">{body}</w:document>')
    return content.getvalue()


PDF = b"""%PDF-1.4
1 0 obj
<</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj
<</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj
<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj
<</Length 40>> stream
BT /F 12 Tf 20 99 Td (Tigers hunt) Tj ET
endstream endobj
trailer
<</Root 1 0 R>>
"""
HTML = b'<title>T</title><script>x()</script><body><p>Tigers <a href="/far">hunt</a></body>'


def test_pdf_word_and_html(write):
    pytest.importorskip("markitdown")
    for name, content in {"a.pdf": PDF, "a.docx": word_file(), "a.HTML": HTML}.items():
        assert [document.text for document in read_documents(write(content, name))] == [
            "Tigers hunt"
        ]
    for name in ("b.pdf", "b.docx"):
        with pytest.raises(InputError, match=f"Cannot read .*{name}"):
            list(read_documents(write(b"plain", name)))


def test_without_the_extra_its_name_is_given(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "markitdown", None)
    with pytest.raises(InputError, match=r"pip install .*\[documents\]"):
        list(read_documents(write(PDF, "a.pdf")))
