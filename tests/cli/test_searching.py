"""The commands `index`, `search` and `evaluate retrieval`."""

import json
from pathlib import Path

import numpy as np
import pytest

from wikisense.search.evaluation import Judged, evaluate_retrieval, paired_p_value
from wikisense.search.index import index_files


@pytest.fixture
def cli(run, sample_kb, tmp_path, monkeypatch):
    """Runs a command in a folder of its own. Gives its JSON records, or else its error."""
    monkeypatch.chdir(tmp_path)

    def cli(*arguments, **options):
        status, out, err = run(*arguments, "--kb", sample_kb, "--json", **options)
        return err if status else [json.loads(line) for line in out.splitlines()]

    return cli


def files(**contents):
    for name, content in contents.items():
        path = Path(name.replace("__", "/").replace("_", "."))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def counts(changes):
    return [changes[name] for name in ("added", "replaced", "deleted", "files_read")]


def found(cli, query, index="ix"):
    return sorted(hit["id"] for hit in cli("search", query, "--index", index, "--method", "bm25"))


def test_indexing_a_folder_again_reads_only_what_changed(cli):
    files(d__a_txt="tiger", d__b_md="piano", d__c_csv="id,text\nx,bank\ny,loan", d__e_png=b"\x89")
    files(d__binary=b"\0\1", other_txt="moon")
    cli("index", "other.txt", "--index", "d/ix")
    [first] = cli("index", "d", "--index", "d/ix")
    assert counts(first) == [4, 0, 0, 3]
    assert [skipped["path"] for skipped in first["skipped"]] == ["d/e.png", "d/binary"]
    assert counts(cli("index", "d", "--index", "d/ix")[0]) == [0, 0, 0, 0]
    files(d__c_csv="id,text\nx,guitar", d__new_txt="lion")
    Path("d/b.md").unlink()
    [last] = cli("index", "d", "--index", "d/ix")
    assert (counts(last), last["files_unchanged"]) == ([1, 1, 2, 2], 1)
    every_word = "tiger piano bank loan guitar lion moon"
    assert found(cli, every_word, "d/ix") == ["d/a.txt", "d/new.txt", "other.txt", "x"]
    files(d__z_csv="id,text\nx,again")
    assert "d/z.csv, line 2: the id 'x' is a duplicate" in cli("index", "d", "--index", "d/ix")


def test_a_file_that_leaves_a_linked_folder_leaves_the_index(cli):
    files(d__a_txt="tiger", far__b_txt="lion")
    Path("d/link").symlink_to(Path("far").resolve(), target_is_directory=True)
    assert cli("index", "d", "--index", "ix")[0]["total"] == 2
    Path("far/b.txt").unlink()
    cli("index", "d", "--index", "ix")
    assert found(cli, "tiger lion") == ["d/a.txt"]


def test_a_file_does_not_replace_its_namesake_in_another_folder(cli, monkeypatch, tmp_path):
    files(d__a_txt="tiger", other__d__a_txt="piano music", copy__d__a_txt="tiger")
    index = tmp_path / "ix"
    cli("index", "d", "--index", index)
    monkeypatch.chdir(tmp_path / "other")
    assert "'d/a.txt' is taken by another file" in cli("index", "d", "--index", index)
    assert cli("index", Path("d").resolve(), "--index", index)[0]["total"] == 2
    monkeypatch.chdir(tmp_path / "copy")
    assert counts(cli("index", "d", "--index", index)[0]) == [0, 1, 0, 1]


def test_a_file_that_lost_a_document_to_another_is_read_again(cli):
    files(a_csv="id,text\nx,tiger", b_csv="id,text\nx,piano")
    cli("index", "a.csv", "--index", "ix")
    cli("index", "b.csv", "--index", "ix", "--replace")
    assert "is a duplicate" in cli("index", "a.csv", "b.csv", "--index", "ix")
    assert counts(cli("index", "a.csv", "--index", "ix", "--replace")[0]) == [0, 1, 0, 1]
    assert found(cli, "tiger") == ["x"]
    assert counts(cli("index", "a.csv", "--index", "ix")[0]) == [0, 0, 0, 0]


def test_a_file_that_can_no_longer_be_read_keeps_its_documents(cli):
    files(d__a_txt="tiger")
    cli("index", "d", "--index", "ix")
    files(d__a_txt=b"\xff\xfe")
    assert "not UTF-8" in cli("index", "d", "--index", "ix")[0]["skipped"][0]["reason"]
    assert found(cli, "tiger") == ["d/a.txt"]
    Path("d/a.txt").unlink()
    assert cli("index", "d", "--index", "ix", "--allow-empty")[0]["total"] == 0


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("id,text\n1,a\n1,b", "a.csv, line 3: the id '1' is a duplicate", None),
        ("id,text\n1,a\n,b", "a.csv, line 3: the record has no id", ["--skip-bad"]),
        ("text\na", "a.csv has no id column", ["--line-ids"]),
        ("id,words\n1,a", "has no column called text", ["--text-column", "words"]),
    ],
)
def test_bad_files_are_named(cli, content, message, remedy):
    files(a_csv=content)
    assert message in cli("index", "a.csv", "--index", "ix")
    assert "There is no index" in cli("search", "a", "--index", "ix")
    if remedy:
        assert cli("index", "a.csv", "--index", "ix", *remedy)[0]["total"] == 1


def test_a_pipe_deleting_and_refreshing(cli, run):
    for text in (b"tiger", b"lion"):
        cli("index", "-", "--index", "ix", stdin=b'{"id": "%b", "text": "%b"}' % (text, text))
    assert "no document 'cat'" in cli("index", "--index", "ix", "--delete", "lion", "cat")
    assert cli("index", "--index", "ix", "--delete", "lion")[0]["total"] == 1
    assert cli("index", "--index", "ix", "--refresh")[0]["total"] == 1
    # The index knows its knowledge base.
    header, row = run("search", "tigers", "--index", "ix", "--explain")[1].splitlines()
    assert header == "id\tscore\tsnippet\tterms\tconcepts\taliases"
    assert row.split("\t")[2:4] == ["tiger", "tiger"]
    assert "Tiger" in row


def test_topics_give_a_trec_run(cli):
    files(a_csv="id,text\nd1,tiger\nd2,tiger lion\nd 3,bank", q_tsv="7\ttiger\n8\tqqq\n")
    cli("index", "a.csv", "--index", "ix")
    options = "--index", "ix", "--method", "bm25"
    hits = cli("search", "--topics", "q.tsv", *options)
    cli("search", "--topics", "q.tsv", "--run", "run.txt", *options)
    written = Path("run.txt").read_text()
    assert written.splitlines() == [
        f"7 Q0 d{n} {n} {hits[n - 1]['score']:.9g} wikisense-bm25" for n in (1, 2)
    ]
    assert "cannot hold the id 'd 3'" in cli("search", "bank", "--run", "run.txt", *options)
    assert Path("run.txt").read_text() == written
    assert "also an input" in cli("search", "--topics", "q.tsv", "--run", "q.tsv", *options)
    piped = {"stdin": Path("q.tsv").read_bytes()}
    assert "is no TREC run" in cli("search", "--topics", "-", "--run", "q.tsv", *options, **piped)
    cli("search", "--topics", "-", "--run", "run.txt", *options, **piped)
    assert (Path("q.tsv").read_bytes(), Path("run.txt").read_text()) == (piped["stdin"], written)


def test_without_an_index_the_wiki_is_searched(cli):
    assert cli("search", "black", "hole", "-k", "1")[0]["id"] == "Black hole"
    assert "Salzburg" in cli("search", "--passages", stdin=b"Where was Mozart born?")[0]["text"]


def test_a_beir_collection_is_scored(cli):
    pytest.importorskip("ir_measures")
    docs = {"a": "tiger tiger", "b": "tiger zib", "c": "guitar piano music"}
    queries = {"1": "tiger", "2": "beethoven", "3": "unjudged"}
    corpus, asked = (
        "\n".join(json.dumps({"_id": key, "text": text}) for key, text in items.items())
        for items in (docs, queries)
    )
    grades = "query-id\tcorpus-id\tscore\n1\tb\t1\n2\tc\t1\n"
    files(s__corpus_jsonl=corpus, s__queries_jsonl=asked, s__qrels__test_tsv=grades)
    lexical, fused = cli("evaluate", "retrieval", "s")
    assert (lexical["queries"], lexical["map"], lexical["gain"]) == (2, 0.25, None)
    assert (fused["map"], fused["gain"], fused["p_value"]) == (0.75, 2, 1)
    assert cli("index", "s", "--index", "ix")[0]["total"] == 3
    files(other_txt="1 0 z 1")
    own = "--index", "ix", "--topics", "s/queries.jsonl", "--qrels"
    assert cli("evaluate", "retrieval", *own, "s/qrels/test.tsv")[1]["map"] == 0.75
    assert "their ids differ" in cli("evaluate", "retrieval", *own, "other.txt")


@pytest.mark.parametrize("topics", ["<top><num>007<title>tiger</top>", "007\ttiger", "7\ttiger"])
@pytest.mark.parametrize("judged", ["007", "7"])
def test_zeros_before_a_topics_number_do_not_part_it_from_its_judgements(cli, topics, judged):
    files(t_txt=topics, q_txt=f"{judged} 0 a 1")
    read = Judged.read("s", Path("t.txt"), Path("q.txt"))
    assert [(read.topics[key], own) for key, own in read.grades.items()] == [("tiger", {"a": 1})]


def test_the_p_value_is_that_of_all_changes_of_sign():
    # Of 32 ways to sign five equal gains, two are as extreme as they.
    assert paired_p_value(np.full(5, 0.1)) == pytest.approx(2 / 32, abs=0.01)


def test_bm25_reaches_the_usual_figure_and_fused_passes_it(simple, data, tmp_path):
    pytest.importorskip("ir_measures")
    folder = data / "eval/retrieval/cranfield"
    index, _ = index_files(simple, [folder], tmp_path / "ix")
    lexical, fused = evaluate_retrieval(index, Judged.of_folder(folder), ["bm25", "fused"])
    assert lexical.map == pytest.approx(0.314, abs=0.005)
    assert fused.gain > 0.18


def test_filters_passages_documents_and_counts(cli):
    files(a_csv='id,text,year\nx,"# Diet\nTigers eat deer.",2023\ny,A tiger.,2024\nz,Tiger.,2025')
    cli("index", "a.csv", "--index", "ix")

    def among(*filters):
        flags = [part for each in filters for part in ("--where", each)]
        return sorted(hit["id"] for hit in cli("search", "tiger", "--index", "ix", *flags))

    assert among("year=2023", "year=2025") == among("year!=2024") == ["x", "z"]
    assert among("year>2023", '{"year": {"lt": 2025}}') == ["y"]
    assert cli("search", "deer", "--index", "ix", "--passages")[0]["section"] == "Diet"
    assert cli("get", "y", "--index", "ix")[0]["metadata"] == {"year": "2024"}
    assert "no document 'w'" in cli("get", "w", "--index", "ix")
    assert cli("counts", "year", "--index", "ix", "-k", "1") == [{"value": "2023", "count": 1}]
    assert "needs an --index" in cli("search", "tiger", "--where", "year=2023")
