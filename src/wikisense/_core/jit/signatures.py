"""A kernel's signature: the types of its arguments, written as text and read as Numba's types.

    ["int64", "float32[:,:]", "out int32[:]", {"module:Csr": ["int32[:]", ...]}]

An array is read-only unless its parameter is annotated `Out[...]`, and a number has the type that
its parameter is annotated with. So one compilation serves all of a kernel's calls.
"""

import inspect
import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core.typeconv import Conversion
from numba.extending import models, register_model

from wikisense._core.jit.names import name_of, named

_NUMBERS = {int: "int64", float: "float64", bool: "bool"}
_WRITTEN, _STRIDED = "out ", " strided"


def signature_of(function: Callable[..., Any], arguments: Sequence[Any]) -> str:
    annotations = [given.annotation for given in inspect.signature(function).parameters.values()]
    described = [
        _NUMBERS.get(annotation) or _described(value, hasattr(annotation, "__metadata__"))
        for annotation, value in zip(annotations, arguments, strict=True)
    ]
    return json.dumps(described, separators=(",", ":"))


def numba_types(signature: str) -> tuple[Any, ...]:
    return tuple(map(_numba_type, json.loads(signature)))


def _described(value: Any, is_written: bool) -> Any:
    if isinstance(value, np.ndarray):
        written = _WRITTEN if is_written and value.flags.writeable else ""
        strided = "" if value.flags.c_contiguous else _STRIDED
        return f"{written}{_dtype_name(value.dtype)}[{','.join(':' * value.ndim)}]{strided}"
    if isinstance(value, tuple):
        fields = [_described(field, is_written) for field in value]
        return {name_of(type(value)): fields} if hasattr(value, "_fields") else fields
    return str(numba.typeof(value))


def _dtype_name(dtype: np.dtype[Any]) -> str:
    """A record type goes by the constant that holds it."""
    if not dtype.names:
        return dtype.name
    ours = [module for name, module in sys.modules.copy().items() if name.startswith("wikisense.")]
    return min(
        f"{module.__name__}:{name}"
        for module in ours
        for name, value in vars(module).copy().items()
        if isinstance(value, np.dtype) and value == dtype
    )


def _numba_type(described: Any) -> Any:
    if isinstance(described, list):
        return types.Tuple(list(map(_numba_type, described)))
    if isinstance(described, dict):
        ((name, fields),) = described.items()
        return _Fields(list(map(_numba_type, fields)), named(name))
    dtype, _, shape = described.removeprefix(_WRITTEN).partition("[")
    element = numba.from_dtype(named(dtype) if ":" in dtype else np.dtype(dtype))
    if not shape:
        return element
    layout = "A" if shape.endswith(_STRIDED) else "C"
    return types.Array(element, shape.count(":"), layout, not described.startswith(_WRITTEN))


class _Fields(types.NamedTuple):  # type: ignore[misc]
    """A named tuple that takes writable arrays for read-only ones, as a plain parameter does."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        if getattr(other, "instance_class", None) is not self.instance_class:
            return None
        for given, own in zip(other, self, strict=True):
            has_arrays = isinstance(given, types.Array | types.BaseNamedTuple)
            if given != own and not (has_arrays and context.can_convert(given, own)):
                return None
        return Conversion.safe


register_model(_Fields)(models.TupleModel)
