"""Lets a worker process keep an object that it is sent again with every task.

`pool.map(wiki.link, texts)` pickles the wiki for each text. Made anew each time, it would load its
tables and models for each.
"""

import os
import uuid
from collections.abc import Callable
from typing import Any

_MOST_KEPT = 16
_TOKEN = "_pickle_token"

# By token, the class and the attributes of the objects that other processes sent, oldest first.
_kept: dict[str, tuple[type, dict[str, Any]]] = {}


def reduce_once(target: object, make: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """A result for `__reduce__`. Another process calls `make(*arguments)` only the first time.

    The copies that it gets share their attributes, so `target` must never change.
    """
    token = vars(target).setdefault(_TOKEN, uuid.uuid4().hex)
    return _restored, (token, os.getpid(), make, arguments)


def forget(target: object) -> None:
    """Stop keeping what this object has loaded."""
    _kept.pop(vars(target).get(_TOKEN, ""), None)


def _restored(token: str, sender: int, make: Callable[..., Any], arguments: Any) -> Any:
    if sender == os.getpid():
        return make(*arguments)
    if (found := _kept.pop(token, None)) is None:
        made = make(*arguments)
        vars(made)[_TOKEN] = token
        found = type(made), vars(made)
    _kept[token] = found
    for oldest in list(_kept)[:-_MOST_KEPT]:
        _kept.pop(oldest, None)
    copy: Any = object.__new__(found[0])
    copy.__dict__ = found[1]
    return copy
