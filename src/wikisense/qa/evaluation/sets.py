"""The question sets by name, parted into what the model is fitted on and what is only reported.

The public sets are read from a data folder. The model-written ones are in `data/`: list questions,
questions that have no answer, everyday questions, and trivia.
"""

import json
from importlib import resources
from pathlib import Path

from wikisense.files.lines import read_lines
from wikisense.qa.evaluation.datasets import KeyedQuestion, read_questions, read_texts

# Each set's file, and how the years or ids of its questions start.
DEVELOPMENT = {
    "trec": ("curated-trec/train.jsonl", ("",)),
    "nq": ("nq-open/dev.jsonl.gz", ("",)),
    "cmu": ("cmu-qa/questions.jsonl.gz", ("S08",)),
    "trec-lists": ("trec-list/questions.jsonl", ("2003", "2004")),
    "trivia": ("trivia.jsonl", ("train",)),
    "everyday": ("everyday.jsonl", ("train",)),
    "lists": ("lists.jsonl", ("train", "dev")),
    "unanswerable": ("unanswerable.jsonl", ("train", "dev")),
}
HELD_OUT = {
    "trec-test": ("curated-trec/test.jsonl", ("",)),
    "trec-lists-test": ("trec-list/questions.jsonl", ("2005", "2006")),
    "definitions": ("trec-definition/questions.jsonl", ("2003",)),
    "other": ("trec-definition/questions.jsonl", ("2005", "2006")),
    "cmu-test": ("cmu-qa/questions.jsonl.gz", ("S09", "S10")),
    "lists-test": ("lists.jsonl", ("test",)),
    "unanswerable-test": ("unanswerable.jsonl", ("test",)),
}

_XQUAD = "eval/retrieval/xquad-en"


def question_set(name: str, data: Path) -> list[KeyedQuestion]:
    """A set without its yes-or-no questions. `data` is the folder that holds `eval/qa`."""
    if name == "xquad":
        return _xquad(data)
    file, parts = (DEVELOPMENT | HELD_OUT)[name]
    folder = data / "eval/qa" if "/" in file else Path(str(resources.files(__package__))) / "data"
    items = list(map(json.loads, read_lines(folder / file)))
    marks = [str(item.get("year", item["id"])) for item in items]
    if name.startswith("unanswerable"):
        keys = [
            KeyedQuestion(file, line, item["question"], [], [], "factoid", [], None, None)
            for line, item in enumerate(items, 1)
        ]
    else:
        keys = read_questions(folder / file)
    return [key for key in keys if marks[key.line - 1].startswith(parts) and key.kind != "yes/no"]


def documents(data: Path) -> dict[str, str]:
    """The articles that the questions of CMU and XQuAD are about, by their ids."""
    texts = read_texts(data / "eval/qa/cmu-qa/articles.jsonl.gz")
    for paragraph in map(json.loads, read_lines(data / _XQUAD / "corpus.jsonl.gz")):
        article = _article_of(paragraph["_id"])
        texts[article] = texts.get(article, "") + paragraph["text"] + "\n\n"
    return texts


def _xquad(data: Path) -> list[KeyedQuestion]:
    """Each question is asked of its whole article, and not of the one paragraph."""
    paragraphs = dict(line.split()[:2] for line in read_lines(data / _XQUAD / "qrels.tsv"))
    keys = []
    for line, item in enumerate(map(json.loads, read_lines(data / _XQUAD / "queries.jsonl")), 1):
        asked = item["text"], item["metadata"]["answers"]
        article = _article_of(paragraphs[item["_id"]])
        keys.append(KeyedQuestion(_XQUAD, line, *asked, [], "factoid", [], article, None))
    return keys


def _article_of(paragraph: str) -> str:
    return "xquad-" + paragraph.partition("p")[0]
