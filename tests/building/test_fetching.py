"""`build CODE` and `update`, against a local download site."""

import bz2
import gzip
import hashlib
import json
import shutil
import sys
from types import SimpleNamespace

import pytest

import wikisense
from dump_server import DumpServer, Fault, sql_table
from wikis import dump, page, redirect
from wikisense.building import fetching, plan
from wikisense.dumps.catalog import find_dump
from wikisense.dumps.remote import Dump, DumpFile
from wikisense.errors import DownloadError, InputError, StoreError
from wikisense.store.directory import KbDirectory

NOVEMBER = [page("Kept", "[[Far]]"), page("Old name", "n"), page("Merged", "m"), page("Gone", "g")]
DECEMBER = [
    page("Kept", "edited [[Far]]", id=1),
    page("New name", "n", id=2),
    redirect("Merged", "Kept", id=3),
    redirect("Old name", "New name", id=5),
    page("Fresh", "f", id=6),
]


@pytest.fixture
def server():
    with DumpServer() as server:
        tables = {"page_props": sql_table("page_props", [(1, "wikibase_item", "Q5", None)])}
        server.add_run("simplewiki", "20261101", [bz2.compress(dump(*NOVEMBER))], tables=tables)
        yield server


def add_december(server):
    server.add_export("simplewiki", "2026-12-01", [bz2.compress(dump(p)) for p in DECEMBER])


def test_a_code_is_all_that_users_type(server, run, monkeypatch):
    monkeypatch.setenv("WIKISENSE_MIRROR", server.url)
    status, summary, messages = run("build", "simple")
    assert status == 0
    assert "Found simplewiki of 2026-11-01" in messages
    assert "a Wikidata id 25.0%" in summary
    assert json.loads(run("page", "Kept", "--json")[1])["qid"] == "Q5"
    assert not (wikisense.open().store.folder.parents[1] / "downloads").exists()


def test_update_keeps_settings_and_readers_and_lists_changes(server, run, tmp_path):
    kb = tmp_path / "kb"
    reader = wikisense.build("simple", kb, mirror=server.url, partial=True)
    assert not wikisense.update(kb).rebuilt
    add_december(server)
    status, changes, messages = run("update", "--kb", kb, "--json")
    assert (status, "1 articles added" in messages) == (0, True)
    assert [tuple(json.loads(line).values()) for line in changes.splitlines()] == [
        ("renamed", 2, "Old name", "New name"),
        ("deleted", 3, "Merged", "Kept"),
        ("deleted", 4, "Gone", None),
    ]
    fresh = wikisense.open(kb)
    assert (fresh.page("Kept").text, fresh.page("Kept").qid) == ("edited Far", "Q5")
    assert fresh.page("Far").id is None
    assert reader.page("Gone").text == "g"
    del reader
    wikisense.update(kb)
    assert [path.name for path in (kb / "generations").iterdir()] == ["2"]


def test_a_date_pins_the_dump(server, tmp_path):
    add_december(server)
    wiki = wikisense.build("simple", tmp_path / "kb", mirror=server.url, date="20261101")
    assert wiki.info().dump["date"] == "2026-11-01"


def test_a_failed_update_leaves_the_knowledge_base_as_it_was(server, tmp_path):
    wikisense.build("simple", tmp_path / "kb", mirror=server.url)
    add_december(server)
    server.fail(".xml.bz2", Fault(status=403))
    with pytest.raises(DownloadError, match="403"):
        wikisense.update(tmp_path / "kb")
    assert wikisense.open(tmp_path / "kb").page("Gone").text == "g"
    assert wikisense.update(tmp_path / "kb").rebuilt


def test_an_unknown_code_writes_nothing(server, tmp_path):
    with pytest.raises(DownloadError, match="no dumps of xxwiki"):
        wikisense.build("xx", tmp_path / "kb", mirror=server.url)
    assert not (tmp_path / "kb").exists()


@pytest.mark.parametrize(
    "options", [{"stages": ["magic"]}, {"lang": "?"}, {"templates": "no.toml"}]
)
def test_bad_settings_fail_before_the_download(server, tmp_path, options):
    with pytest.raises(InputError):
        wikisense.build("simple", tmp_path / "kb", mirror=server.url, **options)
    assert not server.gets(".bz2")


def test_only_a_download_that_cannot_fit_is_refused(server, tmp_path, monkeypatch):
    size = find_dump("simple", mirror=server.url).size
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size - 1))
    with pytest.raises(DownloadError, match="The download needs"):
        build_simple(server, tmp_path)
    assert not server.gets(".bz2")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=size))
    assert build_simple(server, tmp_path).page("Kept")


@pytest.mark.parametrize(("free", "warned"), [(150e9, False), (80e9, True)])
def test_room_for_english_is_estimated_from_its_articles(
    tmp_path, monkeypatch, caplog, free, warned
):
    export = Dump("enwiki", "2027-01-01", (DumpFile("p1.xml.bz2", "", int(46e9), "md5", ""),))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=int(free)))
    fetching._warn_of_room(export, KbDirectory.at(tmp_path))
    assert ("may need about" in caplog.text) == warned


def build_simple(server, tmp_path, **options):
    options = {"stages": [], "workers": 1, **options}
    return wikisense.build("simple", tmp_path / "kb", mirror=server.url, **options)


def interrupt_simple(server, tmp_path, at="links"):
    def progress(step, done, total):
        if step.startswith(at):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_simple(server, tmp_path, progress=progress)


def test_shards_are_deleted_as_they_are_read(server, tmp_path):
    add_december(server)
    held = []

    def progress(step, done, total):
        if step == "read: pages":
            held.append(len(list((tmp_path / "kb/downloads").glob("*.xml.bz2"))))

    wiki = build_simple(server, tmp_path, progress=progress)
    assert sorted(set(held)) == [1, 2, 3, 4, 5]
    shard = server.files[server.path("p1p100.xml.bz2")]
    first = wiki.info().sources[0]
    assert (first["size"], first["sha1"]) == (len(shard), hashlib.sha1(shard).hexdigest())


@pytest.mark.parametrize("at", ["read: pages", "links"])
def test_a_rerun_finishes_the_dump_that_was_begun(server, tmp_path, at):
    interrupt_simple(server, tmp_path, at)
    add_december(server)
    assert build_simple(server, tmp_path).info().dump["date"] == "2026-11-01"
    assert len(server.gets(".xml.bz2")) == 1


def test_a_rerun_amid_the_shards_fetches_none_again(server, tmp_path):
    add_december(server)
    seen = set()

    def progress(step, done, total):
        if step == "read: pages" and len(seen.add(done) or seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_simple(server, tmp_path, progress=progress)
    assert build_simple(server, tmp_path).page("Fresh").text == "f"
    assert len(server.gets(".xml.bz2")) == len(DECEMBER)


def test_other_settings_fetch_again_what_was_read_and_deleted(server, tmp_path):
    interrupt_simple(server, tmp_path)
    assert build_simple(server, tmp_path, namespaces="Main,Help").page("Gone").text == "g"
    assert len(server.gets(".xml.bz2")) == 2


def test_a_begun_dump_is_given_up_once_the_site_drops_it(server, tmp_path, caplog):
    server.fail(".xml.bz2", Fault(status=400))
    with pytest.raises(DownloadError):
        build_simple(server, tmp_path)
    server.files.clear()
    add_december(server)
    assert build_simple(server, tmp_path).info().dump["date"] == "2026-12-01"
    assert "no longer has the dump of 2026-11-01" in caplog.text


def test_an_older_dump_replaces_a_newer_only_by_its_date(server, tmp_path):
    add_december(server)
    build_simple(server, tmp_path)
    server.fail("_current/simplewiki/", Fault(status=403))
    with pytest.raises(InputError, match="pass --date 2026-11-01"):
        build_simple(server, tmp_path)
    assert build_simple(server, tmp_path, date="2026-11-01").page("Gone")


def test_a_begun_download_is_not_lost_to_another_build(server, tmp_path, write):
    interrupt_simple(server, tmp_path)
    for other in (write(dump(("A", "a"))), [{"title": "A", "text": "a"}]):
        with pytest.raises(InputError, match=r"unfinished download of simplewiki.*--replace"):
            wikisense.build(other, tmp_path / "kb")


@pytest.mark.parametrize("content", [gzip.compress(b""), gzip.compress(b"-- nothing\n"), None])
def test_a_build_goes_on_without_a_table_and_says_so(tmp_path, run, content):
    with DumpServer() as server:
        tables = {"linktarget": content}
        server.add_run("simplewiki", "20261101", [bz2.compress(dump(*NOVEMBER))], tables=tables)
        if content is None:
            server.fail("linktarget.sql.gz", Fault(status=404))
        status, summary, messages = run(
            "build", "simple", "--mirror", server.url, "--out", tmp_path / "kb", "--stages", ""
        )
    assert status == 0
    assert "without the table categorylinks" in messages
    assert "no categorylinks table, no linktarget table" in summary


def test_update_takes_tables_that_came_after_the_export(server, tmp_path):
    add_december(server)
    before = build_simple(server, tmp_path)
    assert before.info().dump["tables"]["page_props"] == "2026-11-01"
    assert before.page("Fresh").qid is None
    assert not wikisense.update(tmp_path / "kb").rebuilt
    tables = {"page_props": sql_table("page_props", [(6, "wikibase_item", "Q6", None)])}
    unfinished = ["articlesmultistreamdump"]
    server.add_run("simplewiki", "20261201", [b""], tables=tables, unfinished=unfinished)
    assert wikisense.update(tmp_path / "kb").rebuilt
    assert wikisense.open(tmp_path / "kb").page("Fresh").qid == "Q6"
    assert not wikisense.update(tmp_path / "kb").rebuilt


def test_the_newer_of_table_and_wikitext_wins(write, tmp_path):
    pages = [
        page("Edited", "e [[Category:Now]]", date="2026-11-20"),
        page("Untouched", "u [[de:Alt]]"),
        redirect("Moved", "Edited"),
        redirect("Away", "Edited"),
    ]
    tables = {
        "redirect": [(3, 0, "Untouched", "", ""), (4, 0, "Edited", "wikt", "")],
        "page_props": [(1, "disambiguation", "", None), (1, "wikibase_item", "Q1", None)],
        "categorylinks": [(page_id, "", "", "", "page", 1, 7) for page_id in (1, 2)],
        "linktarget": [(7, 14, "Then")],
        "langlinks": [],
    }
    files = [write(sql_table(t, rows), f"w-20261101-{t}.sql.gz") for t, rows in tables.items()]
    files.append(write(dump(*pages), "w-2026-12-01.xml"))
    wiki = wikisense.build(files, tmp_path / "kb", stages=[])
    edited, untouched = wiki.page("Moved"), wiki.page("Untouched")
    assert (edited.title, edited.categories, edited.qid) == ("Edited", ["Now"], "Q1")
    assert not edited.is_disambiguation
    assert (untouched.categories, untouched.languages) == (["Then"], {"de": "Alt"})
    assert wiki.page("Away") is None


def test_a_table_without_a_date_in_its_name_has_one_at_its_end(build):
    table = gzip.decompress(sql_table("redirect", [(3, 0, "A", "", "")]))
    table = table.replace(b"Dump completed", b"Dump completed on 2026-11-01 13:22:16")
    pages = ("A", "a"), ("B", "b"), redirect("R", "B", date="2026-11-02")
    assert build(*pages, tables=[table], stages=[]).page("R").title == "B"


@pytest.mark.parametrize("contact", ["", "you@example.org"])
def test_a_download_without_a_contact_says_so_first(server, tmp_path, monkeypatch, caplog, contact):
    monkeypatch.setenv("WIKISENSE_CONTACT", contact)
    with caplog.at_level("INFO", "wikisense"):
        build_simple(server, tmp_path)
    assert ("WIKISENSE_CONTACT is not set" in caplog.messages[0]) == (not contact)


def test_a_library_that_does_not_load_is_named_before_the_download(server, tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise OSError('Library not loaded: libomp.dylib')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    monkeypatch.setattr(plan, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(StoreError, match="brew install libomp"):
        build_simple(server, tmp_path, stages=None)
    assert not server.requests
    assert build_simple(server, tmp_path, stages=["terms"]).page("Kept")


def test_a_knowledge_base_built_from_files_is_updated_from_files(build, write, tmp_path):
    build(*NOVEMBER)
    with pytest.raises(InputError, match="built from files"):
        wikisense.update(tmp_path / "kb")
    update = wikisense.update(tmp_path / "kb", write(dump(*DECEMBER), "new.xml"))
    assert [change.now for change in update.renamed] == ["New name"]
