"""Checks what a build is given for types and tagging, before it starts."""

from pathlib import Path

from wikisense.building.config import BuildConfig
from wikisense.errors import InputError
from wikisense.files.conll import read_conll
from wikisense.ner.rules import MOST_LABELS, load_rules
from wikisense.store.directory import KbDirectory


def check(config: BuildConfig) -> None:
    """Raise the error that the stages would raise later. Does not load Numba."""
    rules = load_rules("", config.type_rules)
    english, wiktionary = config.english, config.wiktionary
    labels = set(list(rules.labels)[1:])
    if english:
        lender = KbDirectory.at(english).open()
        if not lender.has("types"):
            raise InputError(f"{english} has no types to lend. Build it with the stage 'types'.")
        if not labels & set(lender.part("types").facts["labels"]):
            raise InputError(f"{english} has other labels. Build both with the same type rules.")
    if wiktionary and not KbDirectory.at(wiktionary).open().site.case_sensitive:
        raise InputError(f"{wiktionary} is no Wiktionary: its titles do not keep their case.")
    for path in config.ner_data:
        sentences = read_conll(Path(path), rules.labels)
        labels |= {name[2] for sentence in sentences for name in sentence.names}
        if len(labels) > MOST_LABELS:
            raise InputError(
                f"{path} brings the labels to {len(labels)}, and the limit is {MOST_LABELS}. "
                "The tag must be in the last column."
            )
