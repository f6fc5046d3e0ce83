"""Checks the labels that a caller gives `classify`."""

from collections.abc import Iterable, Mapping
from typing import Any

from wikisense import limits
from wikisense._core.validation import many, one_text, shown
from wikisense.errors import InputError, LimitError

# Each label's name, and the texts that describe it, of which the name is the first.
CheckedLabels = tuple[tuple[str, tuple[str, ...]], ...]


def checked_labels(labels: Iterable[str] | Mapping[str, Any]) -> CheckedLabels:
    items = (
        labels.items() if isinstance(labels, Mapping) else ((n, ()) for n in many(labels, "labels"))
    )
    checked: dict[str, tuple[str, ...]] = {}
    count = 0
    for name, given in items:
        if not one_text(name, "label").strip():
            raise InputError("A label cannot be blank.")
        if name in checked:
            raise InputError(f"The label {shown(name)} is given twice.")
        role = f"example of {shown(name)}"
        texts = (
            [given]
            if isinstance(given, str)
            else many(() if given is None else given, f"examples of {shown(name)}")
        )
        checked[str(name)] = (
            name.replace("_", " "),
            *(text for text in texts if one_text(text, role).strip()),
        )
        count += len(checked[name])
        if len(checked) > limits.LABELS or count > limits.LABEL_TEXTS:
            raise LimitError(
                f"There can be at most {limits.LABELS:,} labels, and {limits.LABEL_TEXTS:,} names, "
                "descriptions and examples in all."
            )
    if not checked:
        raise InputError("Give at least one label.")
    return tuple(checked.items())
