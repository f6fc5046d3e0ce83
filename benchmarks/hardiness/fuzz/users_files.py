"""Users' tables and documents, and the same as an index reads them."""

import io
import zipfile
from pathlib import Path
from random import Random

from benchmarks.hardiness.fuzz.mutating import mutated, pieces, repeated
from benchmarks.hardiness.fuzz.notes import MARKDOWN, NOTE
from benchmarks.hardiness.fuzz.stored import sample_wiki
from wikisense.files.conll import read_conll
from wikisense.files.documents import read_documents
from wikisense.files.pairs import read_pairs
from wikisense.files.topics import read_judgements, read_topics
from wikisense.linking.aliases.table import read_aliases

FILES = pieces(r"""
, ; → | " "" ' ␣ ¶ ␍ ␍¶ # sep= id text name title word1 word2 query 1 0,5 - = { } [ ] : "id": null
"text":"a" \ud800 1e999 <DOC> </DOC> <DOCNO> <top> <num> <title> < > B-PER O -DOCSTART- é ² ﻿
""")
USERS_FILES = {
    "a.csv": b'id,text,name,title\n1,"a, b",c,d\n2,"e\nf",g,h\n',
    "a.tsv": b"query\tdocument\tscore\n1\ta\t1\n2\tb\t0\n",
    "a.jsonl": b'{"id": 1, "text": "a", "name": "b", "title": "c"}\n{"id": 2, "text": "d"}\n',
    "a.trec": b"<DOC>\n<DOCNO>1</DOCNO>\n<TEXT>a</TEXT>\n</DOC>\n",
    "a.txt": b"<top>\n<num> 1\n<title> a\n</top>\n",
    "a.conll": b"Ada B-PER\nwrote O\n\nIt O\n",
}
MARKUP = pieces(r"""
< > </ <p> </p> <table> <tr> <td> <ul> <li> <h1> <title> <script> <!-- --> <a␣href=" " & &#0; é ␣ ¶
<w:p> </w:p> <w:r> <w:t> <w:tbl> obj endobj stream endstream << >> [ ] ( ) /Pages /Kids 1␣0␣R BT Tj
""")
HTML = b"<html><title>A</title><h1>Cats</h1><p>A <a href='b'>lion</a>.</p><table><tr><td>1</table>"
WORD = (
    b'<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    b"<w:body><w:p><w:r><w:t>A lion.</w:t></w:r></w:p></w:body></w:document>"
)
PDF = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj
4 0 obj <</Length 37>> stream
BT /F 12 Tf 50 700 Td (A lion.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""
INDEXED = {name: USERS_FILES[name] for name in ("a.csv", "a.jsonl", "a.trec")} | {"a.md": NOTE}


def read_file(chance: Random, path: Path, data: bytes) -> None:
    path.write_bytes(data)
    readers = read_documents, read_pairs, read_topics, read_judgements, read_conll, read_aliases
    list(chance.choice(readers)(path))


def files(chance: Random, folder: Path) -> None:
    name, data = chance.choice(list(USERS_FILES.items()))
    read_file(chance, folder / name, mutated(chance, data, FILES))


def file_repeats(chance: Random, folder: Path) -> None:
    name, data = chance.choice(list(USERS_FILES.items()))
    at = chance.randint(0, len(data))
    read_file(chance, folder / name, data[:at] + repeated(chance, FILES) + data[at:])


def word_file(content: bytes) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", content)
    return packed.getvalue()


def rich_files(chance: Random, folder: Path) -> None:
    """It needs the extra `documents`."""
    name, data = chance.choice(
        [
            ("a.html", mutated(chance, HTML, MARKUP)),
            ("a.pdf", mutated(chance, PDF, MARKUP)),
            ("a.docx", word_file(mutated(chance, WORD, MARKUP))),
            ("a.docx", mutated(chance, word_file(WORD), MARKUP)),
        ]
    )
    (folder / name).write_bytes(data)
    list(read_documents(folder / name))


def index_file(name: str, data: bytes, folder: Path) -> None:
    """What the index takes in, it must find again, with passages that are part of the text."""
    (folder / name).write_bytes(data)
    with sample_wiki().index([], folder / "index", replace=True) as index:
        index.sync(folder / name)
        index.verify()
        for passage in index.passages("a b d lion"):
            assert index.get(passage.id).text[passage.start : passage.end] == passage.text


def documents(chance: Random, folder: Path) -> None:
    name, data = chance.choice(list(INDEXED.items()))
    index_file(name, mutated(chance, data, FILES + MARKDOWN), folder)


def document_repeats(chance: Random, folder: Path) -> None:
    index_file("a.md", b"A lion.\n" + repeated(chance, MARKDOWN), folder)
