"""Words a CPU-second of `link_many` beside spaCy's NER alone, and the time for a long text.

    WIKISENSE_DATA=... python -m benchmarks linking.speed KB SPACY_PYTHON SPACY_MODEL

SPACY_PYTHON is a Python that has spaCy, and SPACY_MODEL the name or folder of `en_core_web_sm`.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import wikisense
from wikisense.linking.evaluation.datasets import read_labelled

ROUNDS = 3
RIVAL = """
import json, sys, time, spacy
ner, texts = spacy.load(sys.argv[1], enable=["ner"]), json.load(sys.stdin)
list(ner.pipe(texts[:5]))
start = time.process_time()
assert sum(len(doc.ents) for doc in ner.pipe(texts))
print(time.process_time() - start)
"""


def seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def main(kb: str, python: str, model: str) -> None:
    wiki = wikisense.open(kb)
    news = Path(os.environ["WIKISENSE_DATA"], "eval/entity-linking/news-fair")
    texts = [text.text for text in read_labelled(news)]
    words = sum(len(text.split()) for text in texts)
    wiki.link_many(texts[:5])
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(seconds(wiki.link_many, texts))
        theirs.append(
            float(
                subprocess.check_output(
                    [python, "-c", RIVAL, model], input=json.dumps(texts), text=True
                )
            )
        )
    print(f"link_many  {words / min(ours):9,.0f} words/s  {min(theirs) / min(ours):.1f}x")
    print(f"spaCy NER  {words / min(theirs):9,.0f} words/s")
    for copies in (1, 4, 16):
        taken = min(seconds(wiki.link, "\n".join(texts * copies)) for _ in range(2))
        print(f"one text of {words * copies:,} words: {words * copies / taken:,.0f} words/s")


if __name__ == "__main__":
    main(*sys.argv[1:])
