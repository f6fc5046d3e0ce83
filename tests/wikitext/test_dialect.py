import pickle
import subprocess
import sys
from importlib import resources

import pytest

from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.parsed import parse
from wikisense.wikitext.scanner import scan

FILES = (resources.files("wikisense.wikitext") / "data").iterdir()
LANGUAGES = sorted(file.name[:-5] for file in FILES if len(file.name) <= len("abc.toml"))


@pytest.mark.parametrize(
    ("title", "normal"),
    [
        (" :_new__york #Parks", "New york"),
        ("caf%C3%A9&nbsp;&amp;\u200e bar", "Café & bar"),
        ("e\u0301cole", "École"),
        ("100% %C3", "100% %C3"),
        ("ɐ", "Ɐ"),
        ("ßa", "ßa"),
        ("ﬁn", "ﬁn"),
        ("ია", "ია"),
        ("", ""),
    ],
)
def test_titles(title, normal):
    assert Dialect().normalize_title(title) == normal


def test_a_case_sensitive_wiki():
    dialect = Dialect(case_sensitive=True)
    assert dialect.normalize_title("cat") == "cat"
    assert scan(Strings.from_texts(["[[cat]]"]), dialect).link_targets.texts() == ["cat"]


def test_namespaces():
    dialect = Dialect("de", {"": 0, "Kategorie": 14, "Rezept": 100})
    assert dialect.split_namespace("KATEGORIE: Berg") == (14, "Berg")
    assert dialect.split_namespace("bild:A.png") == (6, "A.png")
    assert dialect.split_namespace("User_talk:B") == (3, "B")
    assert dialect.split_namespace("Rezept:Brot") == (100, "Brot")
    assert dialect.split_namespace("Portal: Das Spiel") == (0, "Portal: Das Spiel")


def test_links_into_chosen_namespaces_have_the_wikis_own_prefix():
    dialect = Dialect("xx", {"Hilfe": 12, "Luokka": 14}, link_namespaces=(0, 12, 14))
    text = "[[help:editing|a]] [[User:B|b]] [[:category:c|c]] [[luokka:d]]"
    pages = scan(Strings.from_texts([text]), pickle.loads(pickle.dumps(dialect)))
    assert pages.link_targets.texts() == ["Hilfe:Editing", "Luokka:C", "D"]
    assert pages.link_kinds.tolist() == [0, 0, 5]


@pytest.mark.parametrize("lang", LANGUAGES)
def test_english_names_work_in_every_language(lang):
    page = parse("[[Image:A.png|thumb|b]]{{nowrap|c}}[[Category:D]]", lang)
    assert (page.text, page.captions, page.categories) == ("c", ["b"], ["D"])


def test_titles_and_stored_pages_need_no_numba():
    script = (
        "import sys; from wikisense.wikitext import dialect, parsed;"
        "assert dialect.Dialect().normalize_title('a&amp;b') == 'A&b';"
        "assert parsed.decode_page(b'a', 1, [0], [1], [0], ['A'], []).links[0].anchor == 'a';"
        "assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


USERS_FILE = """
infoboxes = ["product card"]

[inline]
"ticket|bug" = "ticket {1}< ({state:state})>"
"team *" = "<{?lead=yes}led by ||with >{* and }"
nowrap = '\\<{1}\\>'

[words.state]
"o|O" = "open"
"""


@pytest.mark.parametrize("saved", [USERS_FILE, "\ufeff" + USERS_FILE.replace("\n", "\r\n")])
def test_a_users_templates(tmp_path, saved):
    path = tmp_path / "templates.toml"
    path.write_bytes(saved.encode())
    wikitext = "{{Bug|7|state=o}}, {{ticket|8}} {{Team red|A|B}} {{nowrap|x}}{{Product card|a=b}}"
    page = parse(wikitext, templates=path)
    assert page.text == "ticket 7 (open), ticket 8 with A and B <x>"
    assert page.infoboxes[0].fields == [("a", "b")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[inline]\nbug = "<{1}"', "'bug'.*never closed"),
        (b'[inline]\nbug = "{1"', "'bug'.*no partner"),
        (b'[inline]\nbug = "{}"', "'bug'.*not an argument"),
        (b'[inline]\nbug = "{1:loud}"', "'bug'.*no filter 'loud'"),
        (b"[inline]\nbug = 3", "'bug'.*in quotes"),
        (b'[inline]\ndropped = ["a"]', "'dropped'.*above"),
        (b'bug = "{1}"', "'bug' is not known"),
        (b"[inline", "not valid TOML"),
        (b"\xff\xfe", "not UTF-8"),
        (None, "No such file"),
    ],
)
def test_a_bad_templates_file(tmp_path, content, cause):
    path = tmp_path / "mine.toml"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=f"mine.toml.*{cause}"):
        Dialect(templates=path)
