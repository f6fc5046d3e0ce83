"""A build replaces only an earlier build of the same thing, unless it is told to."""

import json

import pytest

import wikisense
from wikis import dump
from wikisense.errors import InputError

RIVERS = [{"title": name, "text": f"The {name} is a river."} for name in ("Aa", "Bode", "Cam")]
HILLS = [{"title": name, "text": f"{name} is a hill."} for name in ("Dun", "Edge", "Fell")]


def pages(documents):
    return [(document["title"], document["text"]) for document in documents]


def numbered(text):
    return [{"id": n, "text": text.format(river["title"])} for n, river in enumerate(RIVERS)]


@pytest.fixture
def sources(write):
    def table(name, documents):
        return write(
            "".join(f"{t},{x}\n" for t, x in [("title", "text"), *pages(documents)]).encode(), name
        )

    def nameless(name, documents):
        return write(dump(*pages(documents), base="").replace(b"testwiki", b""), name)

    other = dump(*pages(RIVERS), base="https://other.test/wiki/Main").replace(b"testwiki", b"other")
    return {
        "rivers.csv": table("rivers.csv", RIVERS),
        "more rivers.csv": table("more.csv", [*RIVERS[1:], *HILLS]),
        "hills.csv": table("hills.csv", HILLS),
        "river dicts": RIVERS,
        "numbered rivers": numbered("The {} is a river."),
        "numbered bills": numbered("Pay for {} by March."),
        "hill dicts": HILLS,
        "wiki": write(dump(*pages(RIVERS)), "wiki.xml"),
        "wiki later": write(dump(*pages([*RIVERS[1:], *HILLS])), "later.xml"),
        "another slice": write(dump(*pages(HILLS)), "slice.xml"),
        "another wiki": write(other, "other.xml"),
        "nameless rivers": nameless("a.xml", RIVERS),
        "nameless hills": nameless("b.xml", HILLS),
    }


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("rivers.csv", "hills.csv"),
        ("river dicts", "hill dicts"),
        ("numbered rivers", "numbered bills"),
        ("wiki", "rivers.csv"),
        ("rivers.csv", "wiki"),
        ("wiki", "another wiki"),
        ("wiki", "another slice"),
        ("nameless rivers", "nameless hills"),
    ],
)
def test_another_knowledge_base_is_kept_unless_replacing_is_asked(sources, tmp_path, first, second):
    kb = tmp_path / "kb"
    before = wikisense.build(sources[first], kb, stages=[]).info()
    with pytest.raises(InputError, match="--replace"):
        wikisense.build(sources[second], kb, stages=[])
    assert wikisense.open(kb).info() == before
    assert wikisense.build(sources[second], kb, stages=[], replace=True).info() != before


@pytest.mark.parametrize(
    ("first", "second"), [("rivers.csv", "more rivers.csv"), ("wiki", "wiki later")]
)
def test_a_later_state_of_the_same_thing_replaces_it(sources, tmp_path, first, second):
    wikisense.build(sources[first], tmp_path / "kb", stages=[])
    assert wikisense.build(sources[second], tmp_path / "kb", stages=[]).page("Fell")


def test_numbered_documents_may_be_edited(tmp_path):
    wikisense.build(numbered("The {} is a river."), tmp_path / "kb", stages=[])
    edited = wikisense.build(numbered("The {} is a long, slow river."), tmp_path / "kb", stages=[])
    assert edited.page("0").text == "The Aa is a long, slow river."


def test_the_commands_refuse_too(sources, tmp_path, run):
    kb = tmp_path / "kb"
    wikisense.build(sources["wiki"], kb, stages=[])
    for line in (["demo"], ["build", sources["hills.csv"]]):
        status, _, message = run(*line, "--out", kb)
        assert (status, "--replace" in message) == (1, True)
    assert wikisense.open(kb).page("Bode")
    assert run("build", sources["hills.csv"], "--out", kb, "--replace", "--stages", "")[0] == 0
    assert wikisense.open(kb).page("Bode") is None


def test_one_from_a_later_release_is_not_taken_for_damaged(sources, tmp_path):
    wikisense.build(sources["wiki"], kb := tmp_path / "kb", stages=[])
    (kb / "current.json").write_text(json.dumps({"format": 99, "generation": 1}))
    with pytest.raises(InputError, match=r"newer release.*--replace"):
        wikisense.build(sources["wiki"], kb, stages=[])
