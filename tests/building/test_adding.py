"""Stages added later, and builds for linking alone."""

import json

import pytest

import wikisense
from wikisense.errors import InputError, StoreError, UnsupportedError
from wikisense.linking.methods import METHODS
from wikisense.sample import SAMPLE_DUMP

TEXT = "Mercury sang with Queen in London. Mercury is the closest planet to the Sun."


@pytest.fixture
def bare(tmp_path):
    """Built with no optional stage, from a dump that is then gone."""
    dump = tmp_path / SAMPLE_DUMP.name
    dump.write_bytes(SAMPLE_DUMP.read_bytes())
    wikisense.build(dump, tmp_path / "kb", stages=[])
    dump.unlink()
    return tmp_path / "kb"


def test_stages_added_in_steps_equal_one_build(bare, sample):
    with pytest.raises(UnsupportedError, match="update --add-stages"):
        wikisense.open(bare).concepts("piano")
    assert wikisense.add_stages("esa", bare).concepts("piano") == sample.concepts("piano")
    whole = wikisense.add_stages(["default"], bare)
    for section in ("parts", "skipped", "stages", "sources"):
        assert whole.store.manifest[section] == sample.store.manifest[section]
    assert whole.link(TEXT) == sample.link(TEXT)
    whole.verify()
    assert len(list((bare / "generations").iterdir())) == 1


def test_a_reader_and_the_kept_aliases_outlast_an_addition(bare, run, write):
    run("update", "--kb", bare, "--add-stages", "phrases")
    run("aliases", "--kb", bare, "--add", write(b"name,title\nWolfie,Mozart\n", "a.csv"))
    reader = wikisense.open(bare)
    status, out, _ = run("update", "--kb", bare, "--add-stages", "Linker,types", "--json")
    assert status == 0
    assert {"linker", "types"} <= json.loads(out)["parts"].keys()
    assert reader.page("Lion").title == "Lion"
    assert wikisense.open(bare).link("Wolfie")[0].title == "Wolfgang Amadeus Mozart"


def test_an_update_keeps_the_added_stages(bare):
    wikisense.add_stages("esa", bare)
    wikisense.update(bare, SAMPLE_DUMP)
    parts = wikisense.open(bare).info().parts
    assert "esa" in parts
    assert "linker" not in parts


def test_adding_what_is_there_changes_nothing(bare):
    first = wikisense.add_stages("terms", bare)
    assert wikisense.add_stages("terms", bare).store.folder == first.store.folder


def test_an_interrupted_addition_leaves_the_old_build_and_resumes(bare, sample):
    def interrupt(step, done, total):
        if step.startswith("linker"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wikisense.add_stages("default", bare, progress=interrupt, workers=1)
    wikisense.open(bare).verify()
    resumed = wikisense.add_stages("default", bare)
    assert resumed.store.manifest["parts"] == sample.store.manifest["parts"]


def test_nothing_is_built_on_damaged_arrays(bare):
    (path,) = bare.glob("generations/*/links/spans.pages.npy")
    path.write_bytes(path.read_bytes()[:-4] + b"\xff\xff\xff\x7f")
    with pytest.raises(StoreError, match="checksum"):
        wikisense.add_stages("linker", bare)


def test_mistaken_additions_are_refused(bare, run, tmp_path):
    assert "no stage 'linkr'" in run("update", "--kb", bare, "--add-stages", "linkr")[2]
    assert "no source" in run("update", "--kb", bare, "--add-stages", "esa", SAMPLE_DUMP)[2]
    assert run("update", "--kb", tmp_path / "typo", "--add-stages", "esa")[0] == 1
    assert not (tmp_path / "typo").exists()
    for stages in (None, [5]):
        with pytest.raises(InputError, match="stage must be a str"):
            wikisense.add_stages(stages, bare)


@pytest.fixture(scope="module")
def slim(tmp_path_factory):
    return wikisense.build(SAMPLE_DUMP, tmp_path_factory.mktemp("slim"), linking_only=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_build_for_linking_alone_links_as_a_whole_one(slim, sample, method):
    assert slim.link(TEXT, method) == sample.link(TEXT, method) != []
    spans = [(0, 7), (18, 23), (8, 12)]
    assert slim.disambiguate(TEXT, spans, method) == sample.disambiguate(TEXT, spans, method)


@pytest.mark.parametrize(
    "call",
    "page lookup related concepts enrich senses passages ask snippets".split(),  # noqa: SIM905
)
def test_a_build_for_linking_alone_says_why_it_cannot_do_more(slim, call):
    with pytest.raises(UnsupportedError, match="built for linking alone"):
        getattr(slim, call)("Lion")


def test_a_refused_search_prints_no_heading(slim, run):
    assert run("search", "lion", "--kb", slim.info().path)[:2] == (1, "")


def test_a_build_for_linking_alone_is_whole_and_takes_no_other_stages(slim, tmp_path):
    slim.verify()
    files = slim.store.folder.rglob("*.npy")
    assert sum(path.stat().st_size for path in files) == slim.info().size
    with pytest.raises(InputError, match="without --linking-only"):
        wikisense.add_stages("esa", slim.info().path)
    with pytest.raises(InputError, match="Leave out --stages"):
        wikisense.build(SAMPLE_DUMP, tmp_path / "kb", linking_only=True, stages=["esa"])
