"""Checks of the settings that the linking calls share."""

import numbers
from typing import Any

from wikisense._core.validation import one_method, shown
from wikisense.errors import InputError
from wikisense.linking.methods import DEFAULT_METHOD


def checked_method(method: Any, known: tuple[str, ...]) -> str:
    name = DEFAULT_METHOD if method is None else one_method(method).strip().lower()
    if name not in known:
        raise InputError(f"There is no method {method!r:.80}. Choose from: {', '.join(known)}.")
    return name


def checked_share(value: Any, role: str) -> float:
    if not isinstance(value, (float, numbers.Real)) or not 0 <= value <= 1:  # type: ignore[operator]
        raise InputError(f"The {role} must be a number from 0 to 1, not {shown(value)}.")
    return float(value)
