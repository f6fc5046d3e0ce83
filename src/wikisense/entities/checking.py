"""Checks what a build is given for types and tagging, before it starts."""

from collections.abc import Iterable
from pathlib import Path

from wikisense.entities.rules import MOST_LABELS, load_rules
from wikisense.errors import InputError
from wikisense.files.conll import read_conll
from wikisense.store.home import Home


def check_choices(
    type_rules: str | None = None,
    ner_data: Iterable[str] = (),
    english: str | None = None,
    wiktionary: str | None = None,
) -> None:
    """Raise the error that the stages would raise later. Does not load Numba."""
    rules = load_rules("", type_rules)
    labels = set(list(rules.labels)[1:])
    if english:
        lender = Home.at(english).open()
        if not lender.has("types"):
            raise InputError(f"{english} has no types to lend. Build it with the stage 'types'.")
        if not labels & set(lender.part("types").facts["labels"]):
            raise InputError(f"{english} has other labels. Build both with the same type rules.")
    if wiktionary and not Home.at(wiktionary).open().site.case_sensitive:
        raise InputError(f"{wiktionary} is no Wiktionary: its titles do not keep their case.")
    for path in ner_data:
        sentences = read_conll(Path(path), rules.labels)
        labels |= {name[2] for sentence in sentences for name in sentence.names}
        if len(labels) > MOST_LABELS:
            raise InputError(
                f"{path} brings the labels to {len(labels)}, and the limit is {MOST_LABELS}. "
                "The tag must be in the last column."
            )
