"""The question sets, each parted into what may be fitted on and what is only reported."""

import functools
import json

from benchmarks.timing import data_folder
from wikisense.files.lines import read_lines
from wikisense.qa.evaluation.datasets import KeyedQuestion, read_questions, read_texts

# Each set's file, and how the ids or years of its questions start.
DEVELOPMENT = {
    "trec": ("curated-trec/train.jsonl", ("",)),
    "nq": ("nq-open/dev.jsonl.gz", ("",)),
    "lists": ("trec-list/questions.jsonl", ("2003", "2004")),
    "cmu": ("cmu-qa/questions.jsonl.gz", ("S08",)),
}
HELD_OUT = {
    "trec-test": ("curated-trec/test.jsonl", ("",)),
    "lists-test": ("trec-list/questions.jsonl", ("2005", "2006")),
    "definitions": ("trec-definition/questions.jsonl", ("2003",)),
    "other": ("trec-definition/questions.jsonl", ("2005", "2006")),
    "cmu-test": ("cmu-qa/questions.jsonl.gz", ("S09", "S10")),
}


def questions(name: str) -> list[KeyedQuestion]:
    file, parts = (DEVELOPMENT | HELD_OUT)[name]
    path = data_folder() / "eval/qa" / file
    marks = [str(item.get("year", item["id"])) for item in map(json.loads, read_lines(path))]
    keys = read_questions(path)
    return [key for key in keys if marks[key.line - 1].startswith(parts) and key.kind != "yes/no"]


@functools.cache
def documents() -> dict[str, str]:
    return read_texts(data_folder() / "eval/qa/cmu-qa/articles.jsonl.gz")
