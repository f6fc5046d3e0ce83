import gzip
import re

import pytest

from wikisense.errors import InputError
from wikisense.files.conll import read_conll

CLEAN = "Ada\tB-PER\nByron\tI-PER\nleft\tO\nBath\tB-LOC\n\n#\tO\nRome\tB-LOC\n"
WANTED = [
    (["Ada", "Byron", "left", "Bath"], [(0, 2, "PER"), (3, 4, "LOC")]),
    (["#", "Rome"], [(1, 2, "LOC")]),
]
FORMS = {
    "clean": CLEAN,
    "spaces": CLEAN.replace("\t", "  "),
    "commas": CLEAN.replace("\t", ",").replace("\n\n", "\n,\n"),
    "space after a comma": CLEAN.replace("\t", ", "),
    "spaces around a semicolon": CLEAN.replace("\t", " ; "),
    "quoted with spaces": re.sub(r"(\S+)", r'"\1"', CLEAN).replace("\t", ", "),
    "semicolons": CLEAN.replace("\t", ";"),
    "quoted": re.sub(r"(\S+)", r'"\1"', CLEAN),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "lower case": CLEAN.replace("B-PER", "b-per").replace("\tO", "\to"),
    "blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\t\n\n"),
    "header and comment": "token\ttag\n# sent_id = 1\n" + CLEAN,
    "iob1": CLEAN.replace("B-", "I-"),
    "bilou": CLEAN.replace("I-", "L-").replace("B-LOC", "U-LOC"),
    "io": CLEAN.replace("B-", "").replace("I-", ""),
    "long labels": CLEAN.replace("PER", "PERSON"),
    "more columns": "-DOCSTART- -X- O\n\n" + CLEAN.replace("\t", " NN I-NP "),
    "numbered": "1 Ada B-PER\n2 Byron I-PER\n3 left O\n4 Bath B-LOC\n\n1 # O\n2 Rome B-LOC",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(write, form):
    assert [s[:2] for s in read_conll(write(FORMS[form].encode(), "a.conll"))] == WANTED


def test_compressed_files_and_documents(write):
    text = CLEAN.replace("\n\n", "\n-DOCSTART-\tO\n")
    first, second = read_conll(write(gzip.compress(text.encode()), "a.conll.gz"))
    assert (first.document, second.document) == (0, 1)
    assert first.character_spans() == [(0, 9, "PER"), (15, 19, "LOC")]


@pytest.mark.parametrize(
    ("content", "tokens"),
    [
        (b"New York,B-LOC\nis,O\n", ["New York", "is"]),
        (b"Bath, B-LOC\nis O\n", ["Bath,", "is"]),
        (b"# text = USA\n#Bath LOC\nis O\n", ["#Bath", "is"]),
    ],
)
def test_tokens_with_spaces_commas_and_hashes(write, content, tokens):
    assert read_conll(write(content, "a.conll")) == [(tokens, [(0, 1, "LOC")], 0)]


def test_names_that_touch_stay_apart(write):
    (sentence,) = read_conll(write(b"A I-PER\nB B-PER\nC I-LOC\nD S-LOC\nE I-LOC", "a"))
    assert [name[:2] for name in sentence.names] == [(0, 1), (1, 2), (2, 3), (3, 4), (4, 5)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no tagged names"),
        (b"Ada B-PER\nleft\n", "line 2"),
        (b"Ada left for Bath\n", "line 1"),
        (b"Ada 1\n", "line 1"),
        (b"The DT\ncat NN\n", "parts of speech"),
        (b"Ada B-PER\n\xff O\n", "line 2: this is not UTF-8"),
        (b"a O\n" * 10_001, "blank line"),
    ],
    ids=range(7),
)
def test_bad_files_are_refused_with_the_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_conll(write(content, "a.conll"))
