"""The time of `corefer` on short texts and on prose that it has not seen; and how it grows.

    python -m benchmarks coref.speed KB [--growth]

It uses the public interface alone, so that it runs on earlier releases too.
"""

import argparse
import gzip
import re
import time

import wikisense
from benchmarks.timing import data_folder

SENTENCE = (
    "Kurt Cobain founded Nirvana in Seattle. The singer said that he loved the city, "
    "and the band recorded its album there."
)


def cpu_seconds(wiki: wikisense.Wiki, texts: list[str]) -> float:
    started = time.process_time()
    for text in texts:
        wiki.corefer(text)
    return time.process_time() - started


def show_growth(wiki: wikisense.Wiki, prose: str) -> None:
    texts = {
        "prose": prose,
        "one endless sentence": prose.replace("\n", " ").replace(".", ",").replace("?", ","),
        "one name repeated": "Kurt Cobain, ",
        "one endless name": "Cobain ",
        "pronouns alone": "he she it they ",
    }
    print(f"{'CPU microseconds a word, for':28} {'2,000':>8} {'20,000':>8} {'200,000':>8} words")
    for name, text in texts.items():
        words, costs = text.split(" "), []
        for size in (2_000, 20_000, 200_000):
            sized = " ".join((words * (size // len(words) + 1))[:size])
            costs.append(min(cpu_seconds(wiki, [sized]) for _ in range(2)) / size * 1e6)
        print(f"{name:28}", *(f"{cost:8.1f}" for cost in costs), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("--growth", action="store_true")
    arguments, folder = parser.parse_args(), data_folder() / "eval/coreference"
    gum = gzip.decompress((folder / "gum/dev.conllu.gz").read_bytes()).decode()
    first, *documents = (
        " ".join(re.findall("^# text = (.*)", part, re.M)) for part in gum.split("# newdoc")[1:]
    )
    rows = (folder / "gap/gap-validation.tsv").read_text("utf-8").splitlines()[1:]
    passages = [row.split("\t")[1] for row in rows]
    wiki = wikisense.open(arguments.kb)
    cpu_seconds(wiki, [first, SENTENCE])
    again = min(cpu_seconds(wiki, [SENTENCE] * 10) for _ in range(5)) / 10
    unseen = cpu_seconds(wiki, [" ".join(text.split()[:20]) for text in passages[:200]]) / 200
    print(f"CPU ms for 20 words: {again * 1e3:.1f} with known names, {unseen * 1e3:.1f} with new")
    joined = [" ".join(passages[at : at + 10]) for at in range(200, 400, 10)]
    for name, texts in (("GUM", documents), ("GAP", joined)):
        cost = cpu_seconds(wiki, texts) / sum(map(len, texts))
        print(f"CPU microseconds a character of {name}: {cost * 1e6:.1f}")
    if arguments.growth:
        show_growth(wiki, "\n".join(documents))


if __name__ == "__main__":
    main()
