"""Names of the form module:attribute, by which signatures refer to kernels and their types."""

import importlib
from typing import Any


def name_of(defined: Any) -> str:
    return f"{defined.__module__}:{defined.__qualname__}"


def named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(importlib.import_module(module), attribute)
