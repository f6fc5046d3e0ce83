import hashlib
import json
import socket
import subprocess
import sys

import pytest

from dump_server import DumpServer, Fault
from wikisense import limits
from wikisense.dumps import http
from wikisense.dumps.catalog import database_name, find_dump, is_wiki_code
from wikisense.errors import DownloadError

TABLES = ["page_props", "langlinks", "categorylinks", "linktarget", "redirect"]
PAGES = "articlesmultistreamdump"


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(http, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setenv("no_proxy", "*")
    with DumpServer() as server:
        monkeypatch.setenv("WIKISENSE_MIRROR", server.url)
        server.add_run("dewiki", "20261001", [b"october"])
        yield server


def names(dump):
    return [file.name for file in dump.files]


def tables(date):
    return [f"dewiki-{date}-{table}.sql.gz" for table in TABLES]


def edit(server, ending, old, new):
    path = server.path(ending)
    assert old in server.files[path]
    server.files[path] = server.files[path].replace(old, new)


@pytest.mark.parametrize(
    ("code", "database"),
    [
        ("simple", "simplewiki"),
        ("DE", "dewiki"),
        ("zh-min-nan", "zh_min_nanwiki"),
        ("zh-classical", "zh_classicalwiki"),
        ("be-tarask", "be_x_oldwiki"),
        ("enwiki", "enwiki"),
        ("enwiktionary", "enwiktionary"),
        ("frwikivoyage", "frwikivoyage"),
        ("commonswiki", "commonswiki"),
    ],
)
def test_codes(code, database):
    assert is_wiki_code(code)
    assert database_name(code) == database


@pytest.mark.parametrize("text", ["", "wiki", "german", "en.xml", "../enwiki", "de/", "d e"])
def test_other_text_is_no_code(text):
    assert not is_wiki_code(text)
    with pytest.raises(DownloadError, match="language code"):
        find_dump(text)


def test_telling_a_code_imports_nothing_heavy():
    code = "import sys, wikisense.dumps.catalog as c; c.is_wiki_code('de'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "numba"} & set(loaded)


def test_the_newest_run_with_its_tables_and_no_index(server):
    server.add_run("dewiki", "20261101", [b"november"])
    dump = find_dump("de")
    assert (dump.wiki, dump.date) == ("dewiki", "2026-11-01")
    assert names(dump) == ["dewiki-20261101-pages-articles-multistream.xml.bz2", *tables(20261101)]
    pages = dump.files[0]
    assert pages.url == f"{server.url}/dewiki/20261101/{pages.name}"
    assert (pages.hash_name, pages.hash_value) == ("sha1", hashlib.sha1(b"november").hexdigest())
    assert dump.size == sum(len(server.files[server.path(name)]) for name in names(dump))


def test_a_big_wiki_comes_in_parts_in_page_order(server):
    parts = [b"x" * n for n in range(1, 13)]
    server.add_run("dewiki", "20261101", parts, unfinished=[f"{PAGES}recombine"])
    assert [file.size for file in find_dump("de").files[:-5]] == list(range(1, 13))


def test_the_joined_file_serves_where_a_mirror_lacks_the_parts(server):
    server.add_run("dewiki", "20261101", [b"one", b"two"])
    del server.files[server.path("multistream2.xml-p101p200.bz2")]
    assert names(find_dump("de"))[:-5] == ["dewiki-20261101-pages-articles-multistream.xml.bz2"]


def test_an_unfinished_run_is_passed_over(server):
    server.add_run("dewiki", "20261101", [b"november"], unfinished=[PAGES])
    assert names(find_dump("de"))[1:] == tables(20261001)
    with pytest.raises(DownloadError, match=f"not finished.*{PAGES} is 'in-progress'.*2026-10-01"):
        find_dump("de", date="20261101")


@pytest.mark.parametrize(
    ("job", "older"),
    [("pagepropstable", ["page_props"]), ("linktargettable", ["categorylinks", "linktarget"])],
)
def test_an_unfinished_table_comes_from_the_run_before(server, job, older):
    server.add_run("dewiki", "20261101", [b"november"], unfinished=[job])
    dump = find_dump("de")
    assert dump.date == "2026-11-01"
    assert dump.table_dates == {t: "2026-10-01" if t in older else "2026-11-01" for t in TABLES}


@pytest.mark.parametrize("content", [None, b"", b"half"])
def test_a_table_that_no_run_has_whole_is_left_out(server, content):
    server.files[server.path("langlinks.sql.gz")] = content
    assert list(find_dump("de").table_dates) == [t for t in TABLES if t != "langlinks"]


@pytest.mark.parametrize(
    ("closed", "date"),
    [("_current/dewiki/", "2026-10-01"), ("SHA256SUMS", "2026-10-01"), ("/dewiki/", "2026-11-01")],
)
def test_a_closed_folder_leaves_the_other_kind_of_dump(server, closed, date, caplog):
    server.add_export("dewiki", "2026-11-01", [b"one"])
    server.fail(closed, Fault(status=403))
    assert find_dump("de").date == date
    assert "403" in caplog.text


def test_a_site_that_refuses_everything_says_so(server):
    server.fail("/dewiki/", *[Fault(status=403)] * 3)
    with pytest.raises(DownloadError, match=r"403.*WIKISENSE_CONTACT"):
        find_dump("de")


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        ("20261101/dumpstatus.json", None),
        ("20261101/dumpstatus.json", b'{"jobs": {"artic'),
        ("20261101/dumpstatus.json", b"[]"),
        ("20261101/dumpstatus.json", json.dumps({"jobs": {PAGES: {"status": "done"}}}).encode()),
        ("20261101-pages-articles-multistream.xml.bz2", None),
        ("20261101-pages-articles-multistream.xml.bz2", b"half"),
    ],
)
def test_a_half_copied_run_is_passed_over(server, ending, content):
    server.add_run("dewiki", "20261101", [b"november"])
    server.files[server.path(ending)] = content
    assert find_dump("de").date == "2026-10-01"


def test_a_newer_export_takes_the_nearest_finished_tables(server):
    server.add_run("dewiki", "20261020", [b"late october"])
    server.add_run("dewiki", "20261101", [b"november"], unfinished=[PAGES, "redirecttable"])
    server.add_export("dewiki", "2026-11-01", [b"x" * n for n in range(1, 13)])
    server.add_export("dewiki", "2026-12-01", [b"december"], finished=False)
    dump = find_dump("de")
    assert dump.date == "2026-11-01"
    assert [file.size for file in dump.files[:-5]] == list(range(1, 13))
    assert dump.files[0].hash_value == hashlib.sha256(b"x").hexdigest()
    assert names(dump)[-5:] == [*tables(20261101)[:4], tables(20261020)[4]]

    server.add_run("dewiki", "20261101", [b"november"], unfinished=[PAGES])
    assert names(find_dump("de"))[-6:] == [
        "dewiki-2026-11-01-p1101p1200.xml.bz2",
        *tables(20261101),
    ]


def test_classic_wins_on_the_same_date(server):
    server.add_export("dewiki", "2026-10-01", [b"export"])
    assert "multistream" in names(find_dump("de"))[0]


def test_an_export_needs_every_shard_but_no_table(server):
    server.add_export("dewiki", "2026-11-01", [b"one", b"two"])
    del server.files[server.path("p101p200.xml.bz2")]
    assert find_dump("de").date == "2026-10-01"
    server.add_export("frwiki", "2026-11-01", [b"one"])
    assert names(find_dump("fr")) == ["frwiki-2026-11-01-p1p100.xml.bz2"]


@pytest.mark.parametrize("date", ["20261001", "2026-10-01"])
def test_a_date_pins_the_dump(server, date):
    server.add_run("dewiki", "20261101", [b"november"])
    assert find_dump("de", date=date).date == "2026-10-01"


def test_a_missing_or_mistyped_date(server):
    server.add_export("dewiki", "2026-11-01", [b"one"])
    with pytest.raises(DownloadError, match="dates are 2026-11-01, 2026-10-01"):
        find_dump("de", date="20200101")
    with pytest.raises(DownloadError, match="not a date such as"):
        find_dump("de", date="01.11.2026")


def test_a_mirror_with_runs_under_dumps_overrides_the_environment(server):
    with DumpServer(runs_under="/dumps") as mirror:
        mirror.add_run("dewiki", "20261020", [b"mirrored"])
        mirror.add_export("dewiki", "2026-11-01", [b"one"])
        dump = find_dump("de", mirror=f"{mirror.url}/")
    assert dump.files[0].url.startswith(f"{mirror.url}/other/")
    assert dump.files[1].url.startswith(f"{mirror.url}/dumps/dewiki/20261020/")
    assert not server.requests


def test_addresses_in_listings_are_not_followed(server):
    with DumpServer() as other:
        edit(server, "dumpstatus.json", b'"url": "', f'"url": "{other.url}'.encode())
        link = f"<A HREF='{other.url}/dewiki/20261001/'>x</A> <a href=\"99999999/\">y</a>"
        server.fail("/dewiki/", Fault(body=link.encode()))
        assert all(file.url.startswith(server.url) for file in find_dump("de").files)
        assert not other.requests


@pytest.mark.parametrize("prefix", [b"../", b"/etc/", b"C:", b"a\\\\", b"%2e%2e%2f"])
def test_names_cannot_leave_the_folder(server, prefix):
    edit(server, "dumpstatus.json", b'"dewiki-', b'"' + prefix + b"dewiki-")
    with pytest.raises(DownloadError, match="not the plain name"):
        find_dump("de")
    server.add_export("dewiki", "2026-11-01", [b"one"])
    edit(server, "SHA256SUMS", b"  ", b"  " + prefix)
    with pytest.raises(DownloadError, match=r"p1p100.*not the plain name"):
        find_dump("de")


def test_an_unknown_wiki():
    with pytest.raises(DownloadError, match=r"no dumps of xxwiki.*language code"):
        find_dump("xx")


def test_no_network():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(DownloadError, match=r"Cannot reach.*HTTPS_PROXY.*dump files"):
            find_dump("de", mirror=f"http://127.0.0.1:{closed.getsockname()[1]}")


def test_a_failing_site_is_not_taken_for_an_unfinished_run(server):
    server.add_run("dewiki", "20261101", [b"november"])
    server.fail("20261101/dumpstatus.json", *[Fault(status=503)] * 11, Fault(drop_after=9))
    with pytest.raises(DownloadError, match="10 attempts: HTTP 503"):
        find_dump("de")
    assert find_dump("de").date == "2026-11-01"


def test_a_listing_has_a_limit(monkeypatch):
    monkeypatch.setattr(limits, "LISTING_BYTES", 50)
    with pytest.raises(DownloadError, match="limit of 50 bytes"):
        find_dump("de")


@pytest.mark.parametrize(
    "mirror",
    ["{}", "ftp://{}", "http://", "http://{}x", "http://me:secret@{}", "http://{}/?secret"],
)
def test_a_bad_mirror_is_refused_unseen(server, mirror):
    with pytest.raises(DownloadError, match="address") as caught:
        find_dump("de", mirror=mirror.format(server.url.removeprefix("http://")))
    assert "secret" not in str(caught.value)
    assert not server.requests
