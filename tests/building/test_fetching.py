"""`build CODE` and `update`, against a local download site."""

import bz2
import json
import shutil
from types import SimpleNamespace

import pytest

import wikisense
from dump_server import DumpServer, Fault, sql_table
from wikis import dump, page, redirect
from wikisense.errors import DownloadError, InputError, StoreError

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


def test_room_for_the_build_is_checked_before_the_download(server, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2000))
    with pytest.raises(StoreError, match=r"needs about .* has 2\.0 kB free"):
        wikisense.build("simple", tmp_path / "kb", mirror=server.url)
    assert not server.gets(".bz2")


def test_a_knowledge_base_built_from_files_is_updated_from_files(build, write, tmp_path):
    build(*NOVEMBER)
    with pytest.raises(InputError, match="built from files"):
        wikisense.update(tmp_path / "kb")
    update = wikisense.update(tmp_path / "kb", write(dump(*DECEMBER), "new.xml"))
    assert [change.now for change in update.renamed] == ["New name"]
