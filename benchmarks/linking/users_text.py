"""`link` on news, posts and biographies, judged on their labelled spans.

    WIKISENSE_DATA=... python -m benchmarks linking.users_text KB [--test]

The design was chosen on the development sets. `--test` scores others instead.
"""

import argparse
import lzma
import os
import tempfile
from pathlib import Path

import numpy as np

import wikisense
from wikisense.linking.evaluation.datasets import LabelledText, read_labelled
from wikisense.linking.evaluation.labelled_spans import on_labelled_spans
from wikisense.linking.evaluation.scoring import calibration_error

DEVELOPMENT = ("ace2004", "reuters128", "rss500", "oke2016", "zelda/reddit-comments.jsonl.xz")
TEST = ("kore50", "oke2015", "spotlight")


def labelled(path: Path) -> list[LabelledText]:
    if path.suffix != ".xz":
        return read_labelled(path)
    with tempfile.TemporaryDirectory() as scratch:
        plain = Path(scratch, path.stem)
        plain.write_bytes(lzma.decompress(path.read_bytes()))
        return read_labelled(plain)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb", type=Path)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    wiki, folder = wikisense.open(arguments.kb), Path(os.environ["WIKISENSE_DATA"], "eval")
    scores = []
    print(f"{'set':32}precision  recall      F1")
    for name in TEST if arguments.test else DEVELOPMENT:
        texts = labelled(folder / "entity-linking" / name)
        scores.append(on_labelled_spans(wiki.store, texts, wiki.link_many(t.text for t in texts)))
        print(f"{name:33}" + "".join(f"{figure:8.3f}" for figure in scores[-1][:3]))
    print(f"{'mean':33}" + "".join(f"{f:8.3f}" for f in np.mean([s[:3] for s in scores], 0)))
    confidences, are_right = (np.concatenate([s[column] for s in scores]) for column in (3, 4))
    print(f"calibration error {calibration_error(confidences, are_right):.3f}")


if __name__ == "__main__":
    main()
