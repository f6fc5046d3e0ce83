"""How often the answer to a curated TREC question is in the best of `wiki.passages`.

    python -m benchmarks search.passages SIMPLE_KB [--tune]

`--tune` varies one setting at a time, on the train split alone.
"""

import json
import re
import sys
import time

import numpy as np

import wikisense
from benchmarks.timing import data_folder
from wikisense.search.wiki_passages import PassageSearch, PassageWeights
from wikisense.search.wiki_search import ArticleWeights, WikiSearch

DEPTHS = (1, 5, 20)
ARTICLE_CHOICES = {"title": (0.0, 0.3, 0.5, 0.8), "length": (0, 0.05, 0.1)}
PASSAGE_CHOICES = {
    "b": (0.0, 0.3, 0.6),
    "k1": (0.4, 0.9),
    "article": (0.2, 0.5, 1),
}


def report(
    wiki: wikisense.Wiki, split: str, articles: ArticleWeights, passages: PassageWeights
) -> str:
    lines = (data_folder() / f"eval/qa/curated-trec/{split}.jsonl").read_text().splitlines()
    search = WikiSearch(wiki.store, articles)
    finder, ranks, start = PassageSearch(search, passages), [], time.process_time()
    for item in map(json.loads, lines):
        hits = finder.find(search.query(item["question"]), max(DEPTHS))
        pattern = re.compile(item["answer_regex"], re.I)
        ranks.append(next((n for n, hit in enumerate(hits, 1) if pattern.search(hit.text)), np.inf))
    shares = "".join(f"  top {k}: {np.mean(np.array(ranks) <= k):.3f}" for k in DEPTHS)
    each = (time.process_time() - start) / len(lines)
    return f"{shares}  MRR: {np.mean(1 / np.array(ranks)):.3f}  {each * 1000:.1f} ms"


def main() -> None:
    wiki, defaults = wikisense.open(sys.argv[1]), (ArticleWeights(), PassageWeights())
    print(f"{'train':16}{report(wiki, 'train', *defaults)}")
    if "--tune" not in sys.argv:
        print(f"{'test':16}{report(wiki, 'test', *defaults)}")
        return
    for side, choices in enumerate((ARTICLE_CHOICES, PASSAGE_CHOICES)):
        for name, values in choices.items():
            for value in sorted({*values} - {getattr(defaults[side], name)}):
                varied = list(defaults)
                varied[side] = defaults[side]._replace(**{name: value})
                print(f"{f'{name}={value}':16}{report(wiki, 'train', *varied)}", flush=True)


if __name__ == "__main__":
    main()
