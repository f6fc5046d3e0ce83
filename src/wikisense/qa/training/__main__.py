"""Fits the model of `ask`, and writes it to the package's `data` folder.

It reads only the sets in `evaluation.sets.DEVELOPMENT`, and the facts and links of the linked wiki.
The figures that it prints are cross-validated.
"""

import argparse
from pathlib import Path

from wikisense.qa.training.pipeline import PARTS, train
from wikisense.store.directory import KbDirectory

parser = argparse.ArgumentParser("python -m wikisense.qa.training", description=__doc__)
parser.add_argument("simple", help="the knowledge base of Simple English Wikipedia")
parser.add_argument("linked", help="an English knowledge base with links and infoboxes")
parser.add_argument("data", type=Path, help="the folder that holds eval/qa")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to fit")
arguments = parser.parse_args()
simple, linked = (KbDirectory.at(path).open() for path in (arguments.simple, arguments.linked))
train(simple, linked, arguments.data, arguments.only)
