"""The command line as a whole: its output, its errors and its start-up."""

import json
import os
import subprocess
import sys

import pytest

from wikis import dump
from wikisense.cli.main import GROUPS

COMMAND = [sys.executable, "-m", "wikisense"]


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_demo_runs_every_step(run):
    status, shown, _ = run("demo")
    assert status == 0
    assert "not Wikipedia's text" in shown
    assert "Jaguar Cars" in shown
    assert shown.rstrip().endswith("wikisense build simple")


@pytest.mark.parametrize("name", [command.name for group in GROUPS.values() for command in group])
def test_every_command_has_help(run, name, capsys):
    with pytest.raises(SystemExit, match="0"):
        run(name, "--help")
    assert f"usage: wikisense {name}" in capsys.readouterr().out


@pytest.mark.parametrize("line", [["--help"], ["info"], ["page", "motor_car"]])
def test_quick_commands_do_not_load_numba(sample_kb, line):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "wikisense", *line],
        env=os.environ | {"WIKISENSE_KB": str(sample_kb)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "wikisense.cli.main" in done.stderr
    assert " numba" not in done.stderr


def test_build_then_use_the_only_knowledge_base(run, write):
    status, summary, _ = run("build", write(dump(("A", "apples [[X]]"), ("Talk:A", "t"))))
    assert status == 0
    for fact in ("1 articles", "1 in other namespaces", "100.0% of those read", "--partial"):
        assert fact in summary
    assert records(run("info", "--json")[1])[0]["pages_read"] == 2
    assert records(run("concepts", "--json", stdin=b"apple")[1]) == [{"title": "A", "weight": 1}]
    run("build", write(dump(("B", "b")), "other.xml"))
    status, _, message = run("info")
    assert (status, "There are several" in message) == (1, True)


def test_relate_prints_an_object_for_each_row(run, write, sample, sample_kb):
    pairs = write(b"word1;word2\r\nlion;tiger\r\nlion;zzzz\r\n", "pairs.csv")
    options = "--kb", sample_kb, "--json"
    scores = [record["score"] for record in records(run("relate", *options, "--pairs", pairs)[1])]
    assert scores == [pytest.approx(sample.relatedness("lion", "tiger")), 0]
    assert records(run("relate", *options, "lion", "tiger")[1])[0]["score"] == pytest.approx(
        scores[0]
    )


def test_wiki_text_steers_neither_a_spreadsheet_nor_a_terminal(run, write, tmp_path):
    xml = dump(("=1+1", "sum"), ("B", "text")).replace(b">B<", b">B&#27;[2J<")
    run("build", write(xml), "--out", tmp_path / "kb")
    shown = run("concepts", "--kb", tmp_path / "kb", "sum text")[1]
    assert "\n'=1+1\t" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["build", "missing.xml.bz2"], "missing.xml.bz2: there is no such file"),
        (["page", "Nothing at all"], "no page 'Nothing at all'"),
        (["relate", "one"], "Give two texts"),
        (["concepts", "--file", "missing.txt"], "Cannot read missing.txt"),
        (["info", "--kb", "nowhere"], "no knowledge base at"),
    ],
)
def test_errors_are_one_message_and_a_status(run, sample_kb, monkeypatch, line, message):
    monkeypatch.setenv("WIKISENSE_KB", str(sample_kb))
    status, shown, said = run(*line)
    assert (status, shown, len(said.splitlines())) == (1, "", 1)
    assert message in said


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_is_no_error(sample_kb):
    line = [*COMMAND, "relate", "--kb", sample_kb, "--method", "esa", "--pairs", "-"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, env=environment, **pipes) as process:
        process.stdin.write("Köln,tiger\n".encode() * 5000)
        process.stdin.close()
        process.stdout.readline()
        assert process.stdout.readline().decode().startswith("Köln\t")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0
